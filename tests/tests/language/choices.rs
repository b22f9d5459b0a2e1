//! `best`, `weighted`, and recognisers.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

fsm! {
    #[fsm(allow(all))]
    machine Mind(hunger: f32, sleep: f32) {
        states { Idle, Eating { meal: u8 }, Sleeping, Fallback }
        events { Think, Roll(f32) }
        transitions {
            _    + Think      => best { hunger => Eating { meal: 1 }, sleep => Sleeping };
            Idle + Roll(roll) => weighted(roll) { hunger => Eating { meal: 2 }, sleep => Sleeping };
            Idle + Roll(_)    => Fallback;
        }
    }
}

fn after(event: MindEvent, hunger: f32, sleep: f32) -> MindId {
    let mut mind = Mind::start(0.0, 0.0);
    mind.handle(event, hunger, sleep);
    mind.active().next().unwrap()
}

#[test]
fn best_takes_the_highest_score_and_the_first_on_a_tie() {
    assert_eq!(after(MindEvent::Think, 0.2, 0.7), MindId::Sleeping);
    assert_eq!(after(MindEvent::Think, 0.5, 0.5), MindId::Eating);
    assert_eq!(after(MindEvent::Think, f32::NAN, -1.0), MindId::Sleeping);
    assert_eq!(after(MindEvent::Think, f32::NAN, f32::NAN), MindId::Idle);
}

#[test]
fn best_does_not_match_while_its_winner_is_active() {
    let mut mind = Mind::start(0.0, 0.0);
    let outcomes = [(); 2].map(|()| mind.handle(MindEvent::Think, 1.0, 0.0));
    assert_eq!(outcomes, [Outcome::Transitioned, Outcome::Ignored]);
}

#[test]
fn weighted_picks_in_proportion_or_passes_to_the_next_row() {
    assert_eq!(after(MindEvent::Roll(0.24), 1.0, 3.0), MindId::Eating);
    assert_eq!(after(MindEvent::Roll(0.26), 1.0, 3.0), MindId::Sleeping);
    assert_eq!(after(MindEvent::Roll(0.5), 0.0, f32::NAN), MindId::Fallback);
}

#[test]
fn conditions_choose_in_two_regions_at_once() {
    fsm! {
        #[fsm(allow(all))]
        machine Pair(lean: f32) {
            states {
                parallel Both {
                    Head { bias: f32 = 0.5, Left, Right { by: f32 } },
                    Feet { Still, Moving },
                },
            }
            transitions {
                Head if let half = lean / 2.0 => best { *bias => Left, lean => Right { by: half } };
                Feet => weighted(0.5) { 1.0 - lean => Still, lean => Moving };
            }
        }
    }
    let mut pair = Pair::start(0.0);
    assert_eq!(pair.update(Duration::ZERO, 0.1), Outcome::Ignored);
    assert_eq!(pair.update(Duration::ZERO, 1.0), Outcome::Transitioned);
    let PairState::Both { head, feet } = pair.state();
    assert!(matches!(
        (&head.child, feet),
        (PairHeadState::Right { by: 0.5 }, PairFeetState::Moving)
    ));
}

#[test]
fn a_recogniser_accepts_whole_inputs_only() {
    fsm! {
        machine Number {
            states { Start, Digits { accept Whole, Point, accept Fraction } }
            events = u8;
            transitions {
                Start | Whole    + b'0'..=b'9' => Whole;
                Whole            + b'.'        => Point;
                Point | Fraction + b'0'..=b'9' => Fraction;
            }
        }
    }
    let verdicts = ["12", "1.5", "", "1.", "1x", "1.5.2"].map(|text| Number::accepts(text.bytes()));
    assert_eq!(verdicts, [true, true, false, false, false, false]);
}

#[test]
fn a_parallel_state_accepts_when_all_its_regions_do() {
    fsm! {
        machine EvenBoth {
            states { parallel Counting { As { accept EvenA, OddA }, Bs { accept EvenB, OddB } } }
            events = char;
            transitions {
                EvenA + 'a' => OddA;
                OddA  + 'a' => EvenA;
                EvenB + 'b' => OddB;
                OddB  + 'b' => EvenB;
            }
        }
    }
    let verdicts = ["", "abab", "aab", "ab"].map(|text| EvenBoth::accepts(text.chars()));
    assert_eq!(verdicts, [true, true, false, false]);
}
