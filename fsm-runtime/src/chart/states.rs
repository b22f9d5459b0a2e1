//! A set of states that needs no heap.

use crate::__private::Set;

/// Enough for the 20,000 states that `fsm!` allows.
const WORDS: usize = 320;

/// Some states, with `None` for the top level.
pub struct States(Set<WORDS>);

impl States {
    pub const EMPTY: Self = Self(Set::EMPTY);

    /// Adds a state, and says whether it is new.
    pub fn insert(&mut self, state: Option<usize>) -> bool {
        self.0.insert_new(bit(state))
    }

    pub fn contains(&self, state: Option<usize>) -> bool {
        self.0.contains(bit(state))
    }
}

fn bit(state: Option<usize>) -> usize {
    state.map_or(0, |state| state + 1)
}
