//! Conditions that meet each other, `else`, and history.

use std::time::Duration;

use fsm_runtime::{Outcome, Wake, fsm};

const FRAME: Duration = Duration::from_millis(16);

#[test]
fn a_true_condition_keeps_its_target() {
    fsm! {
        machine Coward(hp: u32) {
            states { Brave, Flee, Dead }
            transitions {
                _ if hp == 0 => Dead;
                _ if hp < 20 => Flee;
            }
        }
    }
    let mut coward = Coward::start(0);
    for _ in 0..3 {
        assert_eq!(coward.update(FRAME, 0), Outcome::Ignored);
        assert!(coward.is_in(CowardId::Dead));
    }
    coward.update(FRAME, 5);
    assert!(coward.is_in(CowardId::Flee));
}

#[test]
fn a_holder_does_not_keep_its_own_source() {
    fsm! {
        machine Hero(slow: bool, grounded: bool) {
            states { Ground { Run, Idle }, final Air }
            transitions {
                Ground if slow      => Idle;
                Ground if !grounded => Air;
            }
        }
    }
    let mut hero = Hero::start(true, true);
    assert!(hero.is_in(HeroId::Idle));
    hero.update(FRAME, true, false);
    assert!(hero.is_in(HeroId::Air));
}

#[test]
fn nothing_that_a_guard_takes_is_thrown_away() {
    fsm! {
        machine Worker(jobs: &mut Vec<u8>) {
            states { Idle, Busy { pub job: u8 } }
            transitions {
                _    if let Some(job) = jobs.pop() => Busy { job };
                Busy + after(1s)                   => Idle;
            }
        }
    }
    let mut jobs = vec![1, 2, 3];
    let mut worker = Worker::start(&mut jobs);
    worker.update(FRAME, &mut jobs);
    assert_eq!((worker.job(), &jobs[..]), (Some(&3), &[1, 2][..]));
    worker.update(Duration::from_secs(1), &mut jobs);
    assert_eq!((worker.job(), &jobs[..]), (Some(&2), &[1][..]));
}

#[test]
fn a_condition_on_states_alone_lets_the_machine_sleep() {
    fsm! {
        machine Fridge {
            states { parallel On { Door { Shut, Open }, Light { Dark, Lit } } }
            events { Pull }
            transitions {
                Shut + Pull          => Open;
                Dark if is_in!(Open) => Lit;
            }
        }
    }
    let mut fridge = Fridge::start();
    assert_eq!(fridge.next_wake(), Wake::Never);
    fridge.handle(FridgeEvent::Pull);
    assert!(fridge.is_in(FridgeId::Lit));
}

#[test]
fn else_shares_the_timer_of_its_row() {
    fsm! {
        machine Retry(sent: &mut u32) {
            states { Wait { tries: u8 = 0 }, final Failed }
            transitions {
                Wait + every(1s) if *tries < 3 do { *tries += 1; *sent += 1; };
                else                           => Failed;
            }
        }
    }
    let mut sent = 0;
    let mut retry = Retry::start(&mut sent);
    retry.update(Duration::from_secs(3), &mut sent);
    assert!(retry.is_in(RetryId::Wait));
    retry.update(Duration::from_secs(1), &mut sent);
    assert_eq!((retry.is_in(RetryId::Failed), sent), (true, 3));
}

#[test]
fn the_history_of_a_finished_state_starts_afresh() {
    fsm! {
        machine Errand {
            states { Working { Fetch, final Fetched }, Resting }
            events { Next }
            transitions {
                Fetch   + Next => Fetched;
                Working + done => Resting;
                Resting + Next => history(Working);
            }
        }
    }
    let mut errand = Errand::start();
    errand.handle_all([ErrandEvent::Next; 2]);
    assert!(errand.is_in(ErrandId::Fetch));
}
