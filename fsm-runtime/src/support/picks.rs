//! Pick and Resolve, where rows of several regions can fire on one event.

use crate::{Outcome, StateId};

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
    /// What the inner machines did with the event.
    pub inner: Outcome,
}

impl Picks {
    /// Nothing is picked.
    pub const NONE: Self = Self {
        picked_below: 0,
        exited_below: 0,
        outcome: Outcome::Ignored,
        inner: Outcome::Ignored,
    };

    /// Whether neither this state nor a descendant has picked a row.
    #[inline(always)]
    pub fn is_open(&self, state: impl StateId) -> bool {
        self.picked_below <= state.index()
    }

    /// Whether no state has picked a row, so that those from `_` are tried.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.picked_below == 0
    }

    /// The state picked a row, which hides its later rows and those of its ancestors.
    #[inline(always)]
    pub fn close(&mut self, state: impl StateId) {
        self.picked_below = state.index() + 1;
    }

    /// A row from `_` was picked.
    #[inline(always)]
    pub fn close_all(&mut self) {
        self.picked_below = usize::MAX;
    }

    /// A picked row has no target.
    #[inline(always)]
    pub fn stay(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
    }

    /// Whether a row that exits the states from `first` on could still win them.
    #[inline(always)]
    pub fn can_leave(&self, first: impl StateId) -> bool {
        self.exited_below <= first.index()
    }

    /// A picked row would exit the states from `first` to `last`. Returns whether it wins them.
    #[inline(always)]
    pub fn leave<Id: StateId>(&mut self, first: Id, last: Id) -> bool {
        let wins = self.can_leave(first);
        if wins {
            self.exited_below = last.index() + 1;
            self.outcome = Outcome::Transitioned;
        }
        wins
    }

    /// Notes what an inner machine did with the event, and says whether it took it.
    #[inline(always)]
    pub fn note_inner(&mut self, outcome: Outcome) -> bool {
        self.inner = self.inner.max(outcome);
        !matches!(outcome, Outcome::Ignored)
    }

    /// Whether a row runs, rather than the event being deferred or ignored.
    #[inline(always)]
    pub fn any_row_runs(&self) -> bool {
        matches!(self.outcome, Outcome::Handled | Outcome::Transitioned)
    }

    /// What became of the event, inner machines included.
    #[inline(always)]
    pub fn total(&self) -> Outcome {
        self.outcome.max(self.inner)
    }
}
