//! Large tables, for which the macro writes other code to keep the build quick.

use std::time::Duration;

use fsm_runtime::chart::{Place, Row, Target, Trigger};
use fsm_runtime::{Outcome, Wake, fsm};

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
    let Row { index, source, trigger, guard, target, .. } = rows[2 * 33];
    assert_eq!((index, source, guard), (2 * 33, Some(DialId::None as usize), None));
    assert_eq!(trigger, Trigger::Event("1"));
    assert_eq!(target, Target::To(Place::State(DialId::B as usize)));
    assert!(matches!(rows[rows.len() - 1].target, Target::Best([_, _])));
}

/// A machine with a region for each of these blinkers. One `match` on all would never compile.
macro_rules! sign {
    ($($region:ident $dark:ident $lit:ident $millis:literal,)*) => {
        fsm! {
            machine Sign(order: &mut Vec<u64>) {
                states { parallel Lamps { $($region { $dark, $lit }),* } }
                transitions {
                    $($dark + after(Duration::from_millis($millis)) => $lit do { order.push($millis); };)*
                    $($lit + after(1s) if false => $dark;)*
                }
            }
        }
    };
}

sign! {
    A A0 A1 9, B B0 B1 8, C C0 C1 7, D D0 D1 6, E E0 E1 5, F F0 F1 4, G G0 G1 3, H H0 H1 2,
    I I0 I1 1, J J0 J1 19, K K0 K1 18, L L0 L1 17, M M0 M1 16, N N0 N1 15, O O0 O1 14, P P0 P1 13,
    Q Q0 Q1 12, R R0 R1 11, S S0 S1 10, T T0 T1 29, U U0 U1 28, V V0 V1 27, W W0 W1 26, X X0 X1 25,
    Y Y0 Y1 24, Z Z0 Z1 23, Aa Aa0 Aa1 22, Bb Bb0 Bb1 21, Cc Cc0 Cc1 20, Dd Dd0 Dd1 30,
}

#[test]
fn thirty_regions_have_timers() {
    let mut order = Vec::new();
    let mut sign = Sign::start(&mut order);
    sign.update(Duration::from_secs(2), &mut order);
    assert_eq!(order, Vec::from_iter(1..=30));
    assert_eq!(sign.next_wake(), Wake::Never);
}
