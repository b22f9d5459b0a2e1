//! `best` and `weighted`, beside hand-written comparisons.

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use CatEvent::{Roll, Think};
    let thoughts = [Think(0.1, 0.3), Think(0.9, 0.2), Think(0.4, 0.8), Think(0.7, 0.6)];
    features::race::<Cat, PlainCat, _>("choices/best", &thoughts, 0.9);
    let rolls = [Roll(0.05, 2.0), Roll(0.4, 1.0), Roll(0.6, 0.0), Roll(0.95, 4.0)];
    features::race::<Cat, PlainCat, _>("choices/weighted", &rolls, 0.9);
    harness::summary();
}

fsm! {
    machine Cat(tally: &mut u64) {
        states {
            Playing { enter { note(tally, 1); } },
            Eating { enter { note(tally, 2); } },
            Sleeping { enter { note(tally, 3); } },
        }
        #[derive(Clone, Copy)]
        events { Think(f32, f32), Roll(f32, f32) }
        transitions {
            _ + Think(hunger, tiredness)
                => best { 0.5 => Playing, hunger => Eating, tiredness => Sleeping };
            _ + Roll(roll, hunger)
                => weighted(roll) { 1.0 => Playing, hunger => Eating, 3.0 => Sleeping };
        }
    }
}

impl Contender<CatEvent> for Cat {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: CatEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum PlainCat {
    Playing,
    Eating,
    Sleeping,
}

impl PlainCat {
    #[inline(always)]
    fn enter(self, tally: &mut u64) -> Self {
        match self {
            Self::Playing => note(tally, 1),
            Self::Eating => note(tally, 2),
            Self::Sleeping => note(tally, 3),
        }
        self
    }
}

impl Contender<CatEvent> for PlainCat {
    fn new(tally: &mut u64) -> Self {
        Self::Playing.enter(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: CatEvent, tally: &mut u64) {
        match input {
            CatEvent::Think(hunger, tiredness) => {
                let mut best = (0.5, Self::Playing);
                for option in [(hunger, Self::Eating), (tiredness, Self::Sleeping)] {
                    if option.0 > best.0 {
                        best = option;
                    }
                }
                if best.1 != *self {
                    *self = best.1.enter(tally);
                }
            }
            CatEvent::Roll(roll, hunger) => {
                let next = match roll * (hunger + 4.0) {
                    ..1.0 => Self::Playing,
                    point if point < 1.0 + hunger => Self::Eating,
                    _ => Self::Sleeping,
                };
                *self = next.enter(tally);
            }
        }
    }
}
