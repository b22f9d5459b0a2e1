//! The generated machines behind one interface.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

/// After this many rows, a step is taken to be endless.
const MAX_ROWS: usize = 40;

pub struct Case {
    pub start: fn(&Dice) -> Box<dyn Subject>,
    pub source: &'static str,
    /// The lint, the token that it marks, and its line.
    pub warnings: &'static [(&'static str, &'static str, usize)],
    /// Each claim, with the error's message if it fails.
    pub verdicts: &'static [(&'static str, Option<&'static str>)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Go,
    Stop,
    Key(u8),
    Update(Duration),
}

pub trait Subject: std::fmt::Debug {
    fn after(&self, input: Input, dice: &Dice) -> (Box<dyn Subject>, Outcome);
    fn active(&self) -> Vec<&'static str>;
    fn leaves(&self) -> Vec<&'static str>;
    fn is_finished(&self) -> bool;
}

/// Answers a machine's questions from a script, then with `false`, and notes what it does.
#[derive(Default)]
pub struct Dice {
    pub script: Vec<bool>,
    pub flips: Cell<usize>,
    /// The lines of the rows that fired, and 0 for an `update` hook.
    pub fired: RefCell<Vec<usize>>,
    pub entered: RefCell<Vec<&'static str>>,
}

impl Dice {
    fn flip(&self) -> bool {
        self.script.get(self.flips.replace(self.flips.get() + 1)) == Some(&true)
    }

    fn score(&self) -> f32 {
        if self.flip() { 1.0 } else { f32::NAN }
    }

    fn fired(&self, line: usize) {
        self.fired.borrow_mut().push(line);
        if self.fired.borrow().len() > MAX_ROWS {
            std::panic::resume_unwind(Box::new(Endless));
        }
    }

    fn entered(&self, state: &'static str) {
        self.entered.borrow_mut().push(state);
    }
}

pub struct Endless;

macro_rules! subject {
    () => {
        pub fn start(dice: &Dice) -> Box<dyn Subject> {
            Box::new(M::start(dice))
        }

        impl Subject for M {
            fn after(&self, input: Input, dice: &Dice) -> (Box<dyn Subject>, Outcome) {
                let mut next = self.clone();
                let outcome = match input {
                    Input::Go => next.handle(MEvent::Go, dice),
                    Input::Stop => next.handle(MEvent::Stop, dice),
                    Input::Key(key) => next.handle(MEvent::Key(key), dice),
                    Input::Update(dt) => next.update(dt, dice),
                };
                (Box::new(next), outcome)
            }

            fn active(&self) -> Vec<&'static str> {
                self.active().map(MId::name).collect()
            }

            fn leaves(&self) -> Vec<&'static str> {
                let is_leaf = |id: &MId| M::CHART.children(Some(*id as usize)).next().is_none();
                self.active().filter(is_leaf).map(MId::name).collect()
            }

            fn is_finished(&self) -> bool {
                self.is_finished()
            }
        }
    };
}

#[allow(clippy::all, reason = "random guards are often silly")]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/cases.rs"));
}
pub use generated::CASES;
