//! Timers with `push`, inner machines, ticks and crowds.

use fsm_runtime::{Crowd, Wake, fsm};
use fsm_tests::Log;

use crate::Input::{self, *};
use crate::ms;

fsm! {
    #[fsm(allow(all))]
    machine Fuse(log: &Log) {
        states {
            Burning { resume { log.push(format!("{:?}", time_left!(burn))); } },
            Wet,
            Burnt,
        }
        events = Input;
        transitions {
            #[fsm(timer = burn)]
            Burning + after(100ms) => Burnt;
            Burning + Job(0)
                => push Wet do { log.push(format!("{:?} {:?}", time_left!(burn), elapsed!())); };
            Burning + Job(1)       => push Wet do { restart!(burn); };
            Burning + Job(2)       => push Wet do { cancel!(burn); };
            Wet     + after(7ms)   => pop do { log.push(format!("{:?}", elapsed!())); };
        }
    }
}

#[test]
fn the_action_of_a_push_reads_and_changes_the_clocks_that_it_pauses() {
    let log = &Log::default();
    for (job, expected) in
        [(0, "Some(70ms) 30ms, 7ms, Some(70ms)"), (1, "7ms, Some(100ms)"), (2, "7ms, None")]
    {
        let mut fuse = Fuse::start(log);
        fuse.update(ms(30), log);
        fuse.handle(Job(job), log);
        assert_eq!(fuse.time_left(FuseTimer::Burn), None);
        fuse.update(ms(7), log);
        assert_eq!(log.take(), expected);
    }
}

#[test]
fn pause_and_resume_hooks_may_restart_a_timer() {
    fsm! {
        #[fsm(allow(all))]
        machine Guard(on_pause: bool) {
            states {
                Aiming {
                    pause {
                        if on_pause {
                            restart!(aim, 5ms);
                        }
                    }
                    resume {
                        if !on_pause {
                            restart!(aim, 9ms);
                        }
                    }
                },
                Stunned,
            }
            events = Input;
            transitions {
                #[fsm(timer = aim)]
                Aiming  + after(1s)   => Aiming;
                Aiming  + Stun        => push Stunned;
                Stunned + after(20ms) => pop;
            }
        }
    }
    for (on_pause, left) in [(true, 4), (false, 8)] {
        let mut guard = Guard::start(on_pause);
        guard.handle(Stun, on_pause);
        guard.update(ms(21), on_pause);
        assert_eq!(guard.next_wake(), Wake::After(ms(left)));
    }
}

#[test]
fn a_timer_that_is_due_as_its_state_is_paused_fires_when_it_resumes() {
    fsm! {
        machine Clock(log: &Log) {
            states { Running, Held }
            transitions {
                Running + after(10ms) => push Held do { log.push("held"); };
                Running + every(10ms) do { log.push("tick"); };
                Held    + after(5ms)  => pop do { log.push("freed"); };
            }
        }
    }
    let log = &Log::default();
    let mut clock = Clock::start(log);
    clock.update(ms(15), log);
    assert_eq!(log.take(), "held, freed, tick");
    assert_eq!(clock.next_wake(), Wake::After(ms(10)));
}

fsm! {
    #[fsm(tick = 5ms)]
    #[derive(Clone, Debug, PartialEq)]
    machine Blink(log: &Log) {
        states { On { left: u8 = 3 }, final Out }
        transitions {
            On + every(12ms) if *left > 0 do { *left -= 1; log.push("blink"); };
            else                          => Out;
        }
    }
}

fsm! {
    #[fsm(tick = 10ms)]
    #[derive(Clone, Debug, PartialEq)]
    machine Beacon(log: &Log) {
        states { Lit { machine blink: Blink(log) }, Covered, final Dark }
        events = Input;
        transitions {
            Lit     + Stun        => push Covered;
            Covered + after(25ms) => pop do { log.push("uncovered"); };
            Lit     + done        => Dark do { log.push("dark"); };
        }
    }
}

#[test]
fn ticks_of_two_lengths_give_the_same_in_one_update_as_in_many() {
    let log = &Log::default();
    let mut beacon = Beacon::start(log);
    beacon.update(1, log);
    beacon.handle(Stun, log);
    let mut twin = beacon.clone();
    beacon.update(u32::MAX, log);
    assert_eq!(log.take(), "uncovered, blink, blink, blink, dark");

    let mut ticks = 0;
    while let Some(next) = twin.next_tick() {
        twin.update(next, log);
        ticks += next;
    }
    assert_eq!(log.take(), "uncovered, blink, blink, blink, dark");
    // Three ticks of cover, and four periods of 15 ms less the tick before it.
    assert_eq!(ticks, 3 + 6 - 1);
}

#[test]
fn an_inner_machine_that_finishes_in_time_beats_the_outer_timeout() {
    fsm! {
        machine Errand {
            states { Out, final Back }
            transitions { Out + after(10ms) => Back; }
        }
    }
    fsm! {
        machine Boss {
            states { Waiting { machine errand: Errand() }, final Angry, final Glad }
            transitions {
                Waiting + after(10ms) => Angry;
                Waiting + done        => Glad;
            }
        }
    }
    let mut boss = Boss::start();
    boss.update(ms(10));
    assert!(boss.is_in(BossId::Glad));
}

#[test]
fn an_inner_timer_of_no_length_fires_once_in_an_instant_of_the_outer_machine() {
    fsm! {
        machine Spin(count: &mut u32) {
            states { On }
            transitions { On + every(0s) do { *count += 1; }; }
        }
    }
    fsm! {
        machine Top(count: &mut u32) {
            states { On { machine spin: Spin(count) } }
            transitions { On + every(1ms) do {}; }
        }
    }
    let mut count = 0;
    let mut top = Top::start(&mut count);
    top.update(ms(10), &mut count);
    top.update(ms(10), &mut count);
    assert_eq!(count, 2);
}

#[test]
fn a_sleeping_agent_that_is_paused_keeps_its_inner_timer() {
    fsm! {
        machine Nap {
            states { Asleep, final Up }
            transitions { Asleep + after(10s) => Up; }
        }
    }
    fsm! {
        machine Cat {
            states { Napping { machine nap: Nap() }, Held, final Hungry }
            events = Input;
            transitions {
                Napping + Stun => push Held;
                Held    + Wake => pop;
                Napping + done => Hungry;
            }
        }
    }
    let mut crowd = Crowd::new();
    let cat = crowd.insert(Cat::start(), ());
    for (millis, event) in [(4000, Stun), (60_000, Input::Wake), (5999, Go)] {
        crowd.update(ms(millis), |cat, (), dt| _ = cat.update(dt));
        crowd.with(cat, |cat, ()| cat.handle(event));
    }
    assert_eq!(crowd.count_in(CatId::Napping), 1);
    crowd.update(ms(1), |cat, (), dt| _ = cat.update(dt));
    assert_eq!(crowd.count_in(CatId::Hungry), 1);
}
