//! Timers, `update` and `next_wake`.

use std::time::Duration;

use fsm_runtime::{Machine, Outcome, Wake, fsm};
use fsm_tests::Log;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fsm! {
    #[fsm(allow(all))]
    machine Chain(log: &Log) {
        states {
            A { update(dt) { log.push(format!("A {dt:?}")); } },
            B { wait: Duration = 1s, enter { *wait /= 2; } },
            C { update(dt) { log.push(format!("C {dt:?} {:?}", elapsed!())); } },
            final Over,
        }
        events { End }
        transitions {
            A + after(1s)        => B;
            B + after(2 * *wait) => C;
            _ + End              => Over;
            _ + after(1h);
        }
    }
}

#[test]
fn each_state_is_given_exactly_its_share_of_dt() {
    let log = &Log::default();
    assert_eq!(Chain::start(log).update(millis(2500), log), Outcome::Transitioned);
    assert_eq!(log.take(), "A 1s, C 500ms 500ms");
}

#[test]
fn no_empty_piece_follows_a_deadline_at_the_end() {
    let log = &Log::default();
    let mut chain = Chain::start(log);
    chain.update(millis(2000), log);
    assert_eq!(log.take(), "A 1s");
    assert_eq!(chain.update(Duration::ZERO, log), Outcome::Ignored);
    assert_eq!(log.take(), "C 0ns 0ns");
}

#[test]
fn next_wake_says_when_update_has_work() {
    let log = &Log::default();
    let mut chain = Chain::start(log);
    assert_eq!(chain.next_wake(), Wake::EveryFrame);
    chain.update(millis(1250), log);
    assert_eq!(chain.next_wake(), Wake::After(millis(750)));
    assert_eq!(chain.timers().collect::<Vec<_>>(), [(1, millis(750)), (3, millis(3_598_750))]);
    chain.handle(ChainEvent::End, log);
    assert_eq!((chain.next_wake(), chain.timers().count()), (Wake::Never, 0));
}

#[test]
fn skipping_time_equals_an_update_that_has_no_work() {
    let log = &Log::default();
    let [mut updated, mut skipped] =
        [(); 2].map(|()| Chain::start_in(ChainState::B { wait: millis(1000) }, log));
    updated.update(millis(400), log);
    skipped.skip(millis(400));
    assert!(updated.timers().eq(skipped.timers()));
}

#[test]
fn a_condition_that_cannot_match_lets_the_machine_sleep() {
    fsm! {
        machine Mortal(dead: bool) {
            states { Alive, Dead }
            transitions {
                _    if dead     => Dead;
                Dead + after(3s) => Alive;
            }
        }
    }
    assert_eq!(Mortal::start(false).next_wake(), Wake::EveryFrame);
    assert_eq!(Mortal::start(true).next_wake(), Wake::After(millis(3000)));
}

#[test]
fn after_rolls_once_and_is_spent_by_a_failed_guard_while_every_rolls_again() {
    fsm! {
        #[fsm(allow(all))]
        machine Dice(rolls: &mut u64, log: &Log) {
            states { Rolling }
            transitions {
                Rolling + after(1.5s)
                    if {
                        log.push("guard");
                        false
                    };
                Rolling + every({
                    *rolls += 1;
                    millis(1000 * *rolls)
                })
                    do { log.push(elapsed!().as_secs()); };
            }
        }
    }
    let (rolls, log) = (&mut 0, &Log::default());
    Dice::start(rolls, log).update(millis(7000), rolls, log);
    assert_eq!(log.take(), "1, guard, 3, 6");
}

#[test]
fn many_timers_in_one_update_are_not_an_endless_step() {
    fsm! {
        machine Buzz {
            states { ticks: u32 = 0, Buzzing }
            transitions { Buzzing + every(1ms) do { *ticks += 1; }; }
        }
    }
    let mut buzz = Buzz::start();
    buzz.update(millis(30_000));
    assert_eq!(buzz.ticks, 30_000);
}
