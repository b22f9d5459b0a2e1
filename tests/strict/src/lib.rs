//! That this crate builds, and is silent under clippy, is the test.

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs, unused, unreachable_pub, rust_2018_idioms, clippy::pedantic)]

#[cfg(feature = "defmt")]
pub mod logged;

/// Machines among names that would capture any path that generated code left relative.
#[no_implicit_prelude]
pub mod hostile {
    #[expect(dead_code)]
    mod shadows {
        pub(super) struct Result;
        pub(super) struct Option;
        pub(super) struct Outcome;
        pub(super) struct Duration;
        pub(super) struct Some;
        pub(super) struct None;
        pub(super) struct Ok;
        pub(super) struct Err;
        pub(super) trait Clone {}
        pub(super) trait Iterator {}
    }
    #[allow(unused_imports, clippy::wildcard_imports)]
    use self::shadows::*;

    ::renamed::fsm! {
        /// Has nothing but states, so it is also a table.
        pub machine Plain {
            states { Off, accept On }
            events { Flip }
            transitions {
                Off + Flip => On;
                On  + Flip => Off;
            }
        }
    }

    ::renamed::fsm! {
        machine Unused(flag: bool) {
            states { parallel Both { Left { Up, Down }, Right } }
            events = u8;
            transitions {
                Up   + 1 if flag => Down;
                Down + _         => Up;
            }
        }
    }

    ::renamed::fsm! {
        /// Has everything.
        #[derive(::core::clone::Clone)]
        #[fsm(queue = 4)]
        pub async machine Rich<T: ::core::marker::Copy>(
            total: &mut u32,
            item: T,
        ) -> ::core::result::Result<(), u8> {
            states {
                pub count: u32 = 0,
                update(_) { *count += 1; }
                Idle { exit { *total += 1; } },
                parallel Busy {
                    Left { First { held: T = item }, Second { held: T }, final LeftDone },
                    Right { Third { enter { raise!(Next(1)); } }, final RightDone },
                },
                final Over,
            }
            events { Go(::core::result::Result<bool, u8>), Next(u32), Rest }
            transitions {
                Idle + Go(verdict) if verdict? => Busy;
                Idle + Next(_)                 => defer;
                Idle + after(1min)             => best { 1.0 => Over, 2.0 => history(Right) };
                First { held } + Next(by)      => Second { held } do { *total += by; };
                Third  + Next(by) if by > 1 && !is_in!(First) => RightDone;
                Second if elapsed!() > 1s                     => LeftDone;
                Busy   + done                                 => weighted(0.5) { 1.0 => Idle };
                _      + Rest                                 => Idle;
            }
            observe {
                transition(_, _) { *total += 1; }
                ignored(_) { *count += 1; }
            }
        }
    }
}

renamed::fsm! {
    /// Is saved, and raises events, without a heap.
    #[derive(serde::Serialize, serde::Deserialize)]
    pub machine Burst {
        states { pub sparks: u8 = 0, Ready { Warm { heat: u8 = 0 }, Cold }, Away }
        events { Fire, Spark }
        transitions {
            Warm + Fire => Cold do {
                for _ in 0..8 {
                    raise!(Spark);
                }
            };
            Cold + after(1s) => Away;
            Away + Fire      => history(Ready);
            Cold + Fire      => Warm;
            _    + Spark     do { *sparks += 1; };
        }
    }
}

#[test]
fn eight_raised_events_wait_without_a_heap() {
    let mut burst = Burst::start();
    burst.handle(BurstEvent::Fire);
    assert_eq!(burst.sparks, 8);
}
