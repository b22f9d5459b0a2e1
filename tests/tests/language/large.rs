//! Large tables, for which the macro writes other code to keep the build quick.

use fsm_runtime::chart::{Place, Row, Target, Trigger};
use fsm_runtime::{Outcome, fsm};

/// A machine with a row from each of 33 states for each of these numbers.
macro_rules! dial {
    ($($number:literal)*) => {
        fsm! {
            #[fsm(allow(all))]
            machine Dial(turns: &mut u32, limit: &u32) {
                states {
                    A, B { enter { *turns += 1; } }, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R,
                    S, T, U, V, W, X, Y, Z, Aa, Bb, Cc, Dd, Ee, Some, None,
                }
                events = u32;
                transitions {
                    B + 0 if *turns >= *limit => None;
                    $(A | B | C | D | E | F | G | H | I | J | K | L | M | N | O | P | Q | R | S | T | U
                        | V | W | X | Y | Z | Aa | Bb | Cc | Dd | Ee | Some | None + $number => B;)*
                    _ + 99 => best { *turns as f32 => C, 1.5 => D };
                }
            }
        }
    };
}

dial!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30);

#[test]
fn each_state_and_its_ancestors_get_the_context() {
    let mut turns = 0;
    let mut dial = Dial::start(&mut turns, &2);
    assert_eq!(dial.handle_all([30, 0, 0, 31], &mut turns, &2), 1);
    assert!(dial.is_in(DialId::None));
    assert_eq!(dial.handle(99, &mut turns, &2), Outcome::Transitioned);
    assert!(dial.is_in(DialId::C));
}

#[test]
fn the_chart_has_every_row_in_its_place() {
    let rows = Dial::CHART.rows;
    assert_eq!(rows.len(), 2 + 33 * 31);
    assert_eq!(rows[0].guard, Some("*turns >= *limit"));
    let plain = Row {
        source: Some(DialId::None as usize),
        trigger: Trigger::Event("1"),
        guard: None,
        target: Target::To(Place::State(DialId::B as usize)),
    };
    assert_eq!(rows[2 * 33], plain);
    assert!(matches!(rows[rows.len() - 1].target, Target::Best([_, _])));
}
