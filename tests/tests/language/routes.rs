//! A machine with many rows finds them from its leaf, which it must never lose track of.

use std::time::Duration;

use fsm_runtime::{Machine, Outcome, fsm};
use fsm_tests::Log;

/// The same machine twice. Only the second has enough rows for routes, in a state that is never active.
macro_rules! knight {
    ($Knight:ident $($more:tt)*) => {
        fsm! {
            #[fsm(allow(all))]
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            machine $Knight(log: &Log) {
                states {
                    Calm {
                        Idle { exit { log.push("exit Idle"); } },
                        Walking { steps: u32 = 0, exit { log.push(steps); } },
                    },
                    Alert {
                        anger: u32 = 1,
                        Looking,
                        Fighting { Swing { exit { log.push(anger); } }, Block },
                    },
                    Stunned { enter { log.push("stunned"); } },
                    Asleep,
                }
                events { Step, Noise(u32), Hit, Stun, Rest }
                transitions {
                    Idle     + Step                       => Walking;
                    Walking  + Step if *steps < 2         do { *steps += 1; };
                    Walking  + Noise(0)                   => Idle;
                    Calm     + Noise(volume) if volume > 1 => Alert { anger: volume };
                    Calm     + Hit                        => Fighting;
                    Looking  + Step | Hit                 => Fighting;
                    Swing    + Step                       => Block;
                    Block    + Hit                        => defer;
                    Block    + after(1s)                  => Swing;
                    Fighting + Noise(volume)              do { *anger += volume; };
                    Alert    if *anger > 6                => history(Calm);
                    Stunned  + Step                       => pop;
                    _        + Stun                       => push Stunned;
                    _        + Rest                       => deep_history(Alert);
                    _        + Step                       do { log.push("stumble"); };
                    $($more)*
                }
            }
        }
    };
}

knight!(Small);
knight!(Large
    Asleep + Step => Calm;
    Asleep + Hit => Calm;
    Asleep + Rest => Calm;
    Asleep + Noise(_) => Calm;
);

#[test]
fn routes_do_what_a_descent_does_also_after_loading() {
    let (small_log, large_log) = (&Log::default(), &Log::default());
    let (mut small, mut large) = (Small::start(small_log), Large::start(large_log));
    assert!(format!("{large:?}").contains("leaf") && !format!("{small:?}").contains("leaf"));

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        macro_rules! both {
            ($($event:tt)*) => {
                assert_eq!(
                    small.handle(SmallEvent::$($event)*, small_log),
                    large.handle(LargeEvent::$($event)*, large_log),
                )
            };
        }
        let volume = rng.u32(..4);
        match rng.u8(..12) {
            0..3 => both!(Step),
            3..6 => both!(Noise(volume)),
            6 => both!(Hit),
            7 => both!(Stun),
            8 => both!(Rest),
            9 => large = serde_json::from_value(serde_json::to_value(&large).unwrap()).unwrap(),
            _ => {
                let dt = Duration::from_millis(600);
                assert_eq!(small.update(dt, small_log), large.update(dt, large_log));
            }
        }
        assert_eq!(small.leaf().name(), large.leaf().name());
        assert_eq!(small_log.take(), large_log.take());
    }
}

#[test]
fn stopped_machines_are_equal_whatever_their_last_leaves() {
    fsm! {
        #[fsm(allow(all))]
        machine Dial(turns: &mut u32) {
            states { Low { A, B, C, D, E, F, G, H, I }, High }
            events { Turn, Reset }
            transitions {
                A | B | C | D | E | F | G | H | I + Turn  => High do { *turns += 1; };
                A | B | C | D | E | F | G | H | I + Reset => A;
            }
        }
    }
    let (mut low, mut high) = (Dial::start(&mut 0), Dial::start(&mut 0));
    high.handle(DialEvent::Turn, &mut 0);
    assert_ne!(low, high);
    low.stop_mut(&mut 0);
    high.stop_mut(&mut 0);
    assert_eq!(low, high);
    assert_eq!(low.handle(DialEvent::Turn, &mut 0), Outcome::Ignored);
}

#[test]
fn a_start_is_const_whatever_the_fields_hold() {
    fsm! {
        #[fsm(allow(all))]
        machine Shelf<T> {
            states { Empty { A, B, C, D, E, F, G, H, I }, Full { item: T } }
            events { Put(T), Wipe }
            transitions {
                A | B | C | D | E | F | G | H | I + Put(item) => Full { item };
                A | B | C | D | E | F | G | H | I + Wipe      => A;
            }
        }
    }
    type Item = std::sync::Mutex<String>;
    let empty = const { Shelf::<Item>::start() };
    let full = const { Shelf::start_in(ShelfState::Full { item: Item::new(String::new()) }) };
    assert_eq!([empty.leaf(), full.leaf()], [ShelfId::A, ShelfId::Full]);
}
