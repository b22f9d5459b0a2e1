//! Pick and Resolve, where rows of several regions can fire on one event.

use core::ops::Range;

use crate::Outcome;

/// What the rows tried so far mean for the rest.
///
/// States are numbered in the order of declaration and tried children first, so one number tells
/// whether a descendant picked a row, and another whether exits overlap.
pub struct Picks {
    /// One past the latest state that picked a row.
    picked_below: usize,
    /// One past the last state that a winning row exits.
    exited_below: usize,
    /// What the winning rows amount to.
    pub outcome: Outcome,
}

impl Picks {
    /// Nothing is picked.
    pub const NONE: Self = Self { picked_below: 0, exited_below: 0, outcome: Outcome::Ignored };

    /// Whether neither this state nor a descendant has picked a row.
    #[inline]
    pub fn is_open(&self, state: usize) -> bool {
        self.picked_below <= state
    }

    /// The state picked a row, which hides its later rows and those of its ancestors.
    #[inline]
    pub fn close(&mut self, state: usize) {
        self.picked_below = state + 1;
    }

    /// A picked row has no target.
    #[inline]
    pub fn stay(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
    }

    /// A picked row would exit these states. Returns whether it wins them.
    #[inline]
    pub fn leave(&mut self, states: Range<usize>) -> bool {
        let wins = self.exited_below <= states.start;
        if wins {
            self.exited_below = states.end;
            self.outcome = Outcome::Transitioned;
        }
        wins
    }
}
