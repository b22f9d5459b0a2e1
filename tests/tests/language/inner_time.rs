//! How time reaches an inner machine.

use std::time::Duration;

use fsm_runtime::{Machine, Outcome, fsm};
use fsm_tests::Log;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Stimulus {
    Seen,
    Hit,
    Stun,
}

fsm! {
    machine Melee(log: &Log) {
        states {
            Windup { update(dt) { log.push(format!("wind up {dt:?}")); } },
            Strike { enter { log.push("strike"); } exit { log.push("recover"); } },
            final Over,
        }
        events = Stimulus;
        transitions {
            Windup + Stimulus::Hit => Strike;
            Windup + after(30ms)   => Strike;
            Strike + every(0s)     do { log.push("spark"); };
            Strike + after(20ms)   => Over;
        }
    }
}

/// The same table twice. A machine that has an `update` hook cuts time for its inner machines, and
/// one that has none lets them cut it.
macro_rules! grunt {
    ($Grunt:ident { $($hook:tt)* }) => {
        fsm! {
            machine $Grunt(log: &Log) {
                states {
                    Calm,
                    Combat { machine melee: Melee(log) },
                    Stunned,
                    $($hook)*
                }
                events = Stimulus;
                transitions {
                    Calm    + Stimulus::Seen => Combat;
                    Calm    + after(25ms)    => Combat;
                    Combat  + every(25ms)    do { log.push(format!("shout {:?}", elapsed!())); };
                    Combat  + done           => Calm do { log.push(format!("done {:?}", elapsed!())); };
                    _       + Stimulus::Stun => push Stunned;
                    Stunned + after(10ms)    => pop;
                }
            }
        }
    };
}

grunt!(Plain {});
grunt!(Hooked { update(_dt) {} });

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), ..ProptestConfig::default() })]

    #[test]
    fn an_empty_update_hook_changes_nothing(calls in vec((0..6_usize, 0..30_u64), 0..40)) {
        let logs = [Log::default(), Log::default()];
        let (mut plain, mut hooked) = (Plain::start(&logs[0]), Hooked::start(&logs[1]));
        for (kind, length) in calls {
            let dt = Duration::from_millis(5 * length);
            let outcomes = match [Stimulus::Seen, Stimulus::Hit, Stimulus::Stun].get(kind) {
                Some(&event) => [plain.handle(event, &logs[0]), hooked.handle(event, &logs[1])],
                None => [plain.update(dt, &logs[0]), hooked.update(dt, &logs[1])],
            };
            prop_assert_eq!(outcomes[0], outcomes[1]);
            prop_assert_eq!(logs[0].take(), logs[1].take());
            prop_assert!(plain.timers().eq(hooked.timers()));
        }
    }
}

fsm! {
    machine Fuse {
        states { Burning, final Spent }
        transitions { Burning + after(2s) => Spent; }
    }
}

#[test]
fn the_longest_frame_stops_where_the_inner_machine_finishes() {
    fsm! {
        machine Bomb(burnt: &mut Duration) {
            states { Lit { machine fuse: Fuse() }, final Gone }
            transitions { Lit + done => Gone do { *burnt = elapsed!(); }; }
        }
    }
    let mut burnt = Duration::ZERO;
    Bomb::start(&mut burnt).update(Duration::MAX, &mut burnt);
    assert_eq!(burnt, Duration::from_secs(2));
}

#[test]
fn inner_machines_that_finish_at_once_let_time_pass() {
    fsm! {
        machine Flash {
            states { On, final Off }
            transitions { On + after(0s) => Off; }
        }
    }
    fsm! {
        machine Strobe {
            states { Flashing { machine flash: Flash() }, Dark }
            transitions {
                Flashing + done      => Flashing;
                _        + after(1s) => Dark;
            }
        }
    }
    let mut strobe = Strobe::start();
    strobe.update(Duration::from_secs(1));
    assert!(strobe.is_in(StrobeId::Dark));
}

#[test]
fn timers_without_a_length_lose_no_time() {
    fsm! {
        machine Charge {
            states { Priming, Charging, final Full }
            transitions {
                Priming  + after(0s) => Charging;
                Charging + after(1s) => Full;
            }
        }
    }
    fsm! {
        machine Gun(ready_for: &mut Duration) {
            states {
                Empty,
                Loading { machine charge: Charge() },
                Ready { update(dt) { *ready_for += dt; } },
            }
            transitions {
                Empty   + after(0s) => Loading;
                Loading + done      => Ready;
            }
        }
    }
    let mut ready_for = Duration::ZERO;
    Gun::start(&mut ready_for).update(Duration::from_secs(3), &mut ready_for);
    assert_eq!(ready_for, Duration::from_secs(2));
}

#[test]
fn a_timer_that_a_hook_starts_fires_in_the_same_frame() {
    fsm! {
        machine Coach(log: &Log) {
            states {
                Training {
                    machine melee: Melee(log),
                    update(_dt) { melee.handle(Stimulus::Hit, log); }
                },
            }
            events = Stimulus;
            transitions {}
        }
    }
    let log = Log::default();
    Coach::start(&log).update(Duration::from_millis(25), &log);
    assert_eq!(log.take(), "strike, spark, recover");
}

#[test]
fn a_stopped_machine_runs_no_code() {
    fsm! {
        machine Watched(log: &Log) {
            states { On { update(_dt) { log.push("update"); } } }
            events = Stimulus;
            transitions {}
            observe {
                event(_event) { log.push("event"); }
                ignored(_event) { log.push("ignored"); }
            }
        }
    }
    let log = Log::default();
    let mut watched = Watched::start(&log);
    watched.stop_mut(&log);
    assert_eq!(watched.handle(Stimulus::Hit, &log), Outcome::Ignored);
    assert_eq!(watched.update(Duration::ZERO, &log), Outcome::Ignored);
    assert!(log.take().is_empty());
}
