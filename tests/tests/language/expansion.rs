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
                Locked   + Coin => Unlocked;
                Unlocked + Push => Locked;
            }
        }
    }
    insta::assert_snapshot!(Turnstile::EXPANSION);
    assert!(Turnstile::EXPANSION.lines().count() <= 120);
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
                Calm      + Noise(at)              => Alert { last_seen: at };
                Alert     + Noise(at)              do { *last_seen = at; };
                Suspect   if *doubt > 1.0 && !sees => Searching;
                Searching + after(5s)              => Calm;
            }
        }
    }
    insta::assert_snapshot!(Sentry::EXPANSION);
    assert!(Sentry::EXPANSION.lines().count() <= 300);
}

#[test]
fn one_more_row_is_a_small_diff() {
    macro_rules! sentry {
        ($($row:tt)*) => {{
            fsm! {
                #[fsm(expansion)]
                machine Sentry(sees: bool) {
                    states { Calm, Alert { Suspect { doubt: f32 = 0.0 }, Searching } }
                    events { Noise(u32), Whistle }
                    transitions {
                        Calm      + Noise(_) => Alert;
                        Alert     + Whistle  => Calm;
                        Suspect   if !sees   => Searching;
                        Searching + after(5s) => Calm;
                        $($row)*
                    }
                }
            }
            Sentry::EXPANSION
        }};
    }
    let before = sentry!();
    for after in [
        sentry!(Searching + Noise(at) if at > 3 => Suspect { doubt: 0.5 };),
        sentry!(Suspect if true => Calm;),
    ] {
        let diff = similar::TextDiff::from_lines(before, after);
        let is_changed = |line: &similar::Change<_>| line.tag() != similar::ChangeTag::Equal;
        let changed = diff.iter_all_changes().filter(is_changed).count();
        assert!(changed < 30, "{changed} lines:\n{}", diff.unified_diff());
    }
}

#[test]
fn routes() {
    fsm! {
        #[fsm(expansion)]
        machine Gearbox(clutch: bool) {
            states { Parked, Reverse, Driving { First, Second, Third, Fourth } }
            events { Up, Down, Back, Park }
            transitions {
                Parked + Up if clutch   => First;
                Parked + Back if clutch => Reverse;
                Reverse + Up            => First;
                Reverse + Park          => Parked;
                First + Up              => Second;
                First + Back if clutch  => Reverse;
                First + Park            => Parked;
                Second + Up             => Third;
                Second + Down           => First;
                Third + Up              => Fourth;
                Third + Down            => Second;
                Fourth + Down           => Third;
                Second | Third | Fourth + Park;
                Driving + Back          => First;
                _ + Down                => Parked;
            }
        }
    }
    insta::assert_snapshot!(Gearbox::EXPANSION);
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
                Dark  + Press => Lit;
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
            transitions {
                Off + Flip => On;
                On  + Flip => Off;
            }
        }
    }
    insta::assert_snapshot!(Switch::EXPANSION);
}

#[test]
fn saved() {
    fsm! {
        #[fsm(expansion)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub machine Lamp {
            states { Off, On { level: u8 = 3 } }
            events { Press }
            transitions {
                Off + Press     => On;
                On  + after(5s) => Off;
            }
        }
    }
    insta::assert_snapshot!(Lamp::EXPANSION);
}

#[test]
fn async_with_errors() {
    fsm! {
        #[fsm(expansion)]
        pub async machine Link(
            dial: &mut impl AsyncFnMut() -> std::io::Result<()>,
        ) -> std::io::Result<()> {
            states { Down, Up { enter { dial().await?; } } }
            events { Connect }
            transitions {
                Down + Connect  => Up;
                Up   + error(_) => Down;
            }
        }
    }
    insta::assert_snapshot!(Link::EXPANSION);
}

#[test]
fn typestate() {
    fsm! {
        #[fsm(expansion, typestate)]
        pub machine Door {
            states { Shut, Open }
            events { Pull, Slam }
            transitions {
                Shut + Pull => Open;
                Open + Slam => Shut;
            }
        }
    }
    insta::assert_snapshot!(Door::EXPANSION);
}
