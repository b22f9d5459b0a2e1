//! The generated code of a few machines, to read, and to notice when it grows.

use fsm_runtime::fsm;

#[test]
fn flat() {
    fsm! {
        #[fsm(expansion)]
        pub machine Turnstile(takings: &mut u32) {
            states { Locked, Unlocked { enter { *takings += 1; } } }
            events { Coin, Push }
            transitions {
                Locked + Coin => Unlocked;
                Unlocked + Push => Locked;
            }
        }
    }
    insta::assert_snapshot!(Turnstile::EXPANSION);
}

#[test]
fn nested_with_data_and_time() {
    fsm! {
        #[fsm(expansion)]
        pub machine Sentry(sees: bool) {
            states {
                Calm,
                Alert {
                    last_seen: u32,
                    Suspect { doubt: f32 = 0.0, update(dt) { *doubt += dt.as_secs_f32(); } },
                    Searching,
                },
            }
            events { Noise(u32) }
            transitions {
                Calm + Noise(at) => Alert { last_seen: at };
                Alert + Noise(at) do { *last_seen = at; };
                Suspect if *doubt > 1.0 && !sees => Searching;
                Searching + after(5s) => Calm;
            }
        }
    }
    insta::assert_snapshot!(Sentry::EXPANSION);
}

#[test]
fn regions() {
    fsm! {
        #[fsm(expansion)]
        pub machine Keyboard(presses: &mut u32) {
            states { parallel Plugged { Caps { Lower, Upper }, Light { Dark, Lit } } }
            events { Press }
            transitions {
                Lower + Press => Upper do { *presses += 1; };
                Upper + Press => Lower;
                Dark + Press => Lit;
            }
        }
    }
    insta::assert_snapshot!(Keyboard::EXPANSION);
}

#[test]
fn a_machine_without_code_becomes_a_table() {
    fsm! {
        #[fsm(expansion)]
        machine Switch {
            states { Off, On }
            events { Flip }
            transitions { Off + Flip => On; On + Flip => Off; }
        }
    }
    for call in ["__TABLE.step", "__PACKED.handle_all", "__PACKED.handle_each", ".follow("] {
        let code: String = Switch::EXPANSION.split_whitespace().collect();
        assert!(code.contains(call), "{call}");
    }
}
