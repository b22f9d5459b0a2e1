//! `push` and `pop` with inner machines, regions and history.

use fsm_runtime::{Change, Inspection, Machine, StateId, Wake, fsm};
use fsm_tests::Log;

use crate::Input::{self, *};
use crate::ms;

thread_local! {
    static CHANGES: Log = Log::default();
}

fn note(change: Change, state: impl StateId) {
    CHANGES.with(|log| log.push(format!("{change:?} {state}")));
}

fn changes() -> String {
    CHANGES.with(Log::take)
}

fsm! {
    #[fsm(allow(all))]
    machine Stunnable<M>
    where
        M: fsm_runtime::Run<(), Input, Error = std::convert::Infallible>,
    {
        states { Busy { machine work: M() }, Stunned, Rested, Gone }
        events = Input;
        transitions {
            Busy    + Stun => push Stunned;
            Stunned + Wake => pop;
            Busy    + done => Rested;
            _       + Quit => Gone;
        }
    }
}

#[test]
fn a_paused_inner_machine_takes_no_event_that_its_pause_hook_raises() {
    fsm! {
        #[fsm(listener = note, allow(all))]
        machine Swing {
            states { Strike { pause { raise!(Go); } }, Recover }
            events = Input;
            transitions { Strike + Go => Recover; }
        }
    }
    let mut orc = Stunnable::<Swing>::start();
    orc.handle_all([Stun, Input::Wake]);
    assert_eq!(changes(), "Enter Strike, Pause Strike, Resume Strike");
}

#[test]
fn an_inner_machine_may_finish_as_it_resumes() {
    fsm! {
        #[fsm(listener = note)]
        machine Swing {
            states { Strike { resume { raise!(Go); } }, final Over }
            events = Input;
            transitions { Strike + Go => Over; }
        }
    }
    let mut orc = Stunnable::<Swing>::start();
    orc.handle_all([Stun, Input::Wake]);
    assert!(orc.is_in(StunnableId::Rested));
    assert_eq!(
        changes(),
        "Enter Strike, Pause Strike, Resume Strike, Exit Strike, Enter Over, Exit Over"
    );
}

fsm! {
    #[fsm(listener = note, allow(all))]
    machine Core {
        states { parallel Both { Left { L1, L2 }, Right { R1, final R2 } } }
        events = Input;
        transitions {
            L1 + Go           => push L2;
            R1 + after(100ms) => R2;
        }
    }
}

fsm! {
    #[fsm(listener = note, allow(all))]
    machine Shell {
        states { Holding { machine core: Core() } }
        events = Input;
        transitions {}
    }
}

#[test]
fn a_pause_reaches_every_level_but_not_what_is_paused_already() {
    let mut orc = Stunnable::<Shell>::start();
    orc.handle(Go);
    orc.update(ms(60));
    changes();

    orc.handle(Stun);
    assert_eq!(changes(), "Pause R1, Pause Right, Pause L2, Pause Left, Pause Both, Pause Holding");
    assert_eq!(orc.next_wake(), Wake::Never);
    assert_eq!(Inspection::of(&orc).inner, []);
    orc.update(ms(1000));

    orc.handle(Input::Wake);
    assert_eq!(
        changes(),
        "Resume Holding, Resume Both, Resume Left, Resume L2, Resume Right, Resume R1"
    );
    assert_eq!(orc.next_wake(), Wake::After(ms(40)));

    orc.handle(Stun);
    changes();
    orc.handle(Quit);
    assert_eq!(
        changes(),
        "Exit R1, Exit Right, Exit L2, Exit L1, Exit Left, Exit Both, Exit Holding"
    );
}

#[test]
fn deep_history_restores_the_bottom_of_each_stack() {
    fsm! {
        #[fsm(allow(all))]
        machine Game {
            states {
                parallel On { Legs { Walk, Run { Jog, Dash }, Trip }, Hands { Empty, Full, Numb } },
                Off,
            }
            events = Input;
            transitions {
                Walk  + Go   => (Dash, Full);
                Legs  + Stun => push Trip;
                Hands + Stun => push Numb;
                On    + Quit => Off;
                Off   + Go   => deep_history(On);
                Off   + Wake => (history(Legs), Numb);
                Trip  + Wake => pop;
            }
        }
    }
    use GameId::*;
    let mut game = Game::start();
    game.handle_all([Go, Stun, Quit, Go]);
    assert!(game.active().eq([On, Legs, Run, Dash, Hands, Full]));
    assert_eq!(game.paused().count(), 0);
    game.handle_all([Stun, Quit, Input::Wake]);
    assert!(game.active().eq([On, Legs, Run, Jog, Hands, Numb]));
}

#[test]
fn a_region_whose_final_state_is_paused_is_not_complete() {
    fsm! {
        #[fsm(allow(all))]
        machine Race {
            states {
                parallel On { Hare { final Home, Asleep }, Tortoise { Slow, final There } },
                Over,
            }
            events = Input;
            transitions {
                Hare   + Stun => push Asleep;
                Asleep + Wake => pop;
                Slow   + Go   => There;
                On     + done => Over;
            }
        }
    }
    let mut race = Race::start();
    race.handle_all([Stun, Go]);
    assert!(race.is_in(RaceId::There));
    race.handle(Input::Wake);
    assert!(race.is_in(RaceId::Over));
}

#[test]
fn a_state_is_active_in_its_pause_and_resume_hooks_and_not_between_them() {
    fsm! {
        #[fsm(allow(all))]
        machine Lamp(log: &Log) {
            states {
                Lit { pause { log.push(is_in!(Lit)); } resume { log.push(is_in!(Lit)); } },
                Dark { enter { log.push(is_in!(Lit)); } },
            }
            events = Input;
            transitions {
                Lit  + Stun => push Dark do { log.push(is_in!(Lit)); };
                Dark + Wake => pop do { log.push(is_in!(Lit)); };
            }
        }
    }
    let log = &Log::default();
    Lamp::start(log).handle_all([Stun, Input::Wake], log);
    assert_eq!(log.take(), "true, false, false, false, true");
}
