//! Lookup tables, which `fsm!` chooses for a machine that runs no user code.
//!
//! A `match` on an event that the processor cannot foresee costs a mispredicted branch. A table
//! has no branch. Both kinds here are built at compile time from the machine's [`Steps`], in
//! which states are numbered as by [`Enumerable`](crate::Enumerable).

mod lanes;
mod packed;
#[cfg(feature = "simd")]
mod vector;

pub use packed::Packed;

use crate::{Enumerable, Outcome};

/// For each event and then each state: the next state, or [`HANDLED`], or [`IGNORED`]. They are
/// plain numbers, because a large table of those is quick to compile.
pub type Steps<const STATES: usize, const EVENTS: usize> = [[u16; STATES]; EVENTS];

/// A row without a target takes the event.
pub const HANDLED: u16 = u16::MAX - 1;
/// No row takes the event.
pub const IGNORED: u16 = u16::MAX;

/// The state after a step from `state`, and what became of the event.
const fn decode(step: u16, state: usize) -> (usize, Outcome) {
    match step {
        HANDLED => (state, Outcome::Handled),
        IGNORED => (state, Outcome::Ignored),
        next => (next as usize, Outcome::Transitioned),
    }
}

/// A machine that is one of a few configurations, or stopped.
pub trait Tabled: Enumerable {
    /// [`to_index`](Enumerable::to_index), or `COUNT` if the machine is in no state.
    fn number(&self) -> usize;

    /// The machine with this number, or a stopped one.
    fn numbered(number: usize) -> Self;
}

/// Serves `handle`. It holds the states themselves, so one load separates a step from the next.
pub struct Table<State, const STATES: usize, const EVENTS: usize> {
    next: [[State; STATES]; EVENTS],
    outcomes: [[Outcome; STATES]; EVENTS],
}

impl<State: Copy, const STATES: usize, const EVENTS: usize> Table<State, STATES, EVENTS> {
    /// The table of these steps between these states.
    pub const fn new(states: &[State; STATES], steps: &Steps<STATES, EVENTS>) -> Self {
        let mut next = [*states; EVENTS];
        let mut outcomes = [[Outcome::Ignored; STATES]; EVENTS];
        let mut event = 0;
        while event < EVENTS {
            let mut state = 0;
            while state < STATES {
                let (target, outcome) = decode(steps[event][state], state);
                next[event][state] = states[target];
                outcomes[event][state] = outcome;
                state += 1;
            }
            event += 1;
        }
        Self { next, outcomes }
    }

    /// The state after the event, and what became of the event. A stopped machine has neither.
    #[inline(always)]
    pub fn step(&self, state: usize, event: usize) -> Option<(State, Outcome)> {
        Some((*self.next[event].get(state)?, self.outcomes[event][state]))
    }
}
