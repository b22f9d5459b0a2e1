//! `forbid` refuses any `allow` below it, so generated code must be clean without one.

#![forbid(unused, nonstandard_style, rust_2018_idioms, future_incompatible, deprecated)]
#![forbid(missing_docs, missing_debug_implementations, unreachable_pub, unsafe_code)]
#![forbid(unused_qualifications, trivial_casts, trivial_numeric_casts, unused_lifetimes)]
// An `allow` below a forbidden group only warns, so the likely lints are named as well.
#![forbid(dead_code, unreachable_code, unreachable_patterns, irrefutable_let_patterns)]
#![forbid(unused_variables, unused_mut, unused_assignments, unused_imports, unused_macros)]
#![forbid(unused_parens, unused_braces, unused_labels, non_snake_case, non_camel_case_types)]

use core::time::Duration;

use renamed::fsm;

fsm! {
    /// Is public, so all that is generated for it needs docs.
    #[derive(Debug)]
    #[fsm(typestate, can)]
    pub machine Latch {
        states { Shut, accept Open { pub turns: u8 = 1 } }
        events { Turn { by: u8 }, Slam }
        transitions {
            Shut + Turn { by } if by > 0 => Open { turns: by };
            Open + Slam                  => Shut;
        }
    }
}

fsm! {
    machine Blink {
        states { Lit, final Dark }
        transitions { Lit + after(1s) => Dark; }
    }
}

fsm! {
    /// Is private, and most of its calls are never made.
    #[fsm(queue = 2)]
    machine Lift(floor: &mut u8) -> Result<(), u8> {
        states {
            parallel Working {
                Car { Standing, Moving { goal: u8 = 0, update(_) { *floor = *goal; } } },
                Lamp { Off, Blinking { machine blink: Blink() } },
            },
            Halted,
        }
        events { Call(u8), Alarm }
        transitions {
            Standing + Call(goal)       => Moving { goal };
            Moving   + Call(_)          => defer;
            Moving   if *floor == *goal => Standing;
            Off      + Call(_)          => Blinking;
            Blinking + done             => Off;
            Working  + Alarm            => push Halted;
            Working  + error(_)         => deep_history(Working);
            #[fsm(timer = rest)]
            Halted   + after(2s)        => pop;
            Halted   + Alarm            do { restart!(rest); Err(*floor)?; };
        }
        checks { never(Halted, Moving); }
    }
}

#[test]
fn machines_run_where_every_lint_is_forbidden() {
    assert!(Latch::accepts([LatchEvent::Turn { by: 2 }]));

    let mut floor = 0;
    let mut lift = Lift::start(&mut floor).unwrap();
    lift.handle_all([LiftEvent::Call(3), LiftEvent::Alarm], &mut floor).unwrap();
    lift.update(Duration::from_secs(3), &mut floor).unwrap();
    assert_eq!(floor, 3);
}
