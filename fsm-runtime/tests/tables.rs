//! Holds machines that `fsm!` turns into tables to twins that it cannot, because they have a hook.
//! With the `simd` feature this tests the vector path, and without it the scalar one.

use fsm_runtime::{Enumerable, Outcome, fsm};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Past the longest block that the vector path takes, and a second one.
const LONGEST: usize = 1150;

/// Declares the two machines in a module, with the tests that compare them.
macro_rules! twins {
    ($name:ident, $bytes:expr, states $states:tt events = u8; transitions $rows:tt) => {
        mod $name {
            twins!(@tests $bytes, $states { events = u8; } u8, $rows);
        }
    };
    ($name:ident, $all:expr, states $states:tt events $events:tt transitions $rows:tt) => {
        mod $name {
            use TabledEvent::*;
            twins!(@tests $all, $states { events $events } TabledEvent, $rows);
        }
    };
    (@tests $alphabet:expr, { $($states:tt)* } { $($events:tt)* } $event:ident, $rows:tt) => {
        use super::*;

        fsm! {
            #[fsm(allow(all))]
            machine Tabled { states { $($states)* } $($events)* transitions $rows }
        }
        fsm! {
            #[fsm(allow(all))]
            machine Matched { states { enter {} $($states)* } events = $event; transitions $rows }
        }

        fn machines(index: usize) -> (Tabled, Matched) {
            (Tabled::from_index(index).unwrap(), Matched::from_index(index).unwrap())
        }

        #[test]
        fn handle_agrees_on_every_state_and_event() {
            for index in 0..Tabled::COUNT {
                for event in $alphabet {
                    let (mut tabled, mut matched) = machines(index);
                    assert_eq!(tabled.handle(event), matched.handle(event));
                    assert_eq!(tabled.to_index(), matched.to_index());
                }
            }
        }

        #[test]
        fn handle_all_agrees_at_every_length_and_alignment() {
            let (mut rng, alphabet) = (rng(), Vec::from_iter($alphabet));
            let events: Vec<_> = (0..LONGEST).map(|_| alphabet[rng.random_range(..alphabet.len())]).collect();
            for offset in 0..64 {
                let (start, mut matched) = machines(offset % Tabled::COUNT);
                let mut ignored = 0;
                for end in offset..if offset == 0 { LONGEST } else { 200 } {
                    let mut tabled = start.clone();
                    assert_eq!(tabled.handle_all(events[offset..end].iter().copied()), ignored);
                    assert_eq!(tabled.to_index(), matched.to_index());
                    ignored += usize::from(matched.handle(events[end]) == Outcome::Ignored);
                }
            }
        }

        #[test]
        fn accepts_agrees_at_every_length_and_place_of_refusal() {
            let (mut rng, alphabet) = (rng(), Vec::from_iter($alphabet));
            let mut pick = |machine: &Matched, taken: bool| {
                let fits = |event: &_| (machine.clone().handle(*event) != Outcome::Ignored) == taken;
                let first = rng.random_range(..alphabet.len());
                alphabet[first..].iter().chain(&alphabet).copied().find(fits)
            };
            // A walk in which no event is ignored, and beside each step one that would be.
            let (mut matched, mut walk, mut refused) = (Matched::start(), Vec::new(), Vec::new());
            while walk.len() < LONGEST && let Some(event) = pick(&matched, true) {
                assert_eq!(Tabled::accepts(walk.iter().copied()), matched.is_accepting());
                refused.push(pick(&matched, false));
                walk.push(event);
                matched.handle(event);
            }
            for (at, event) in refused.into_iter().enumerate() {
                let Some(event) = event else { continue };
                walk.insert(at, event);
                assert!(!Tabled::accepts(walk.iter().copied()), "at {at}");
                walk.remove(at);
            }
        }

        #[test]
        fn handle_each_agrees_at_every_length_and_alignment() {
            let (mut rng, alphabet) = (rng(), Vec::from_iter($alphabet));
            let (before, matched): (Vec<_>, Vec<_>) = (0..200).map(|_| machines(rng.random_range(..Tabled::COUNT))).unzip();
            for start in 0..64 {
                let event = alphabet[rng.random_range(..alphabet.len())];
                let mut expected: Vec<_> = matched.iter().map(Matched::to_index).collect();
                for end in start..before.len() {
                    let mut tabled = before.clone();
                    Tabled::handle_each(&mut tabled[start..end], event);
                    assert!(tabled.iter().map(Tabled::to_index).eq(expected.iter().copied()));
                    let mut next = matched[end].clone();
                    next.handle(event);
                    expected[end] = next.to_index();
                }
            }
        }
    };
}

fn rng() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::XorShift)
}

const SEPARATOR: u8 = b',';

twins! { numbers, 0..=u8::MAX,
    states { Start, Sign, accept Whole, Point, accept Fraction }
    events = u8;
    transitions {
        Start + b'-' | b'+' => Sign;
        Whole + b'0' => Start;
        Start | Sign | Whole + b'0'..=b'9' => Whole;
        Whole + b'.' => Point;
        Point | Fraction + b'0'..=b'9' => Fraction;
        Whole | Fraction + SEPARATOR => Start;
        Start + _high @ 200..;
    }
}

twins! { sixteen_states, 0..=u8::MAX,
    states { A, accept B, C, D, accept E, F, G, H, accept I, J, K, accept L, M, N, O, accept P }
    events = u8;
    transitions {
        A + ..100 => B; B + ..110 => C; C + ..120 => D; D + ..130 => E;
        E + ..140 => F; F + ..150 => G; G + ..160 => H; H + ..170 => I;
        I + ..180 => J; J + ..190 => K; K + ..200 => L; L + ..210 => M;
        M + ..220 => N; N + ..230 => O; O + ..240 => P; P + ..250 => A;
        _ + 255;
    }
}

twins! { seventeen_states, 0..4_u8,
    states { A, accept B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, accept Q }
    events = u8;
    transitions {
        A + 0 => B; B + 1 => C; C + 2 => D; D + 0 => E; E + 1 => F; F + 2 => G;
        G + 0 => H; H + 1 => I; I + 2 => J; J + 0 => K; K + 1 => L; L + 2 => M;
        M + 0 => N; N + 1 => O; O + 2 => P; P + 0 => Q; Q + _ => A;
    }
}

twins! { nested, [Next, Up, Out, Stay],
    states {
        Left { A, initial Inner { B, accept C }, final Spent },
        accept Right { D, E },
    }
    events { Next, Up, Out, Stay }
    transitions {
        A + Next => C;
        B + Next => C;
        C + Next | Stay => Spent;
        Inner + Up => Left;
        B + Out;
        Left + Out => Right;
        Right + Next => E;
        E + Up => A;
        D + _any => B;
        _ + Out => Inner;
    }
}

twins! { finishing, [Go, End],
    states { Off, On, accept final Over }
    events { Go = 7, End = 3 }
    transitions {
        Off + Go => On;
        On + End => Over;
        _ + Go => Off;
    }
}
