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

use crate::Outcome;

/// For each event and then each state: four times the next state, plus the `Outcome` as a number.
/// Plain numbers, because a large table of them is quick to compile.
pub type Steps<const STATES: usize, const EVENTS: usize> = [[u32; STATES]; EVENTS];

const OUTCOMES: [Outcome; 4] =
    [Outcome::Ignored, Outcome::Deferred, Outcome::Handled, Outcome::Transitioned];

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
                let step = steps[event][state] as usize;
                next[event][state] = states[step >> 2];
                outcomes[event][state] = OUTCOMES[step & 3];
                state += 1;
            }
            event += 1;
        }
        Self { next, outcomes }
    }

    /// The state after the event, and what became of the event.
    #[inline]
    pub fn step(&self, state: usize, event: usize) -> (State, Outcome) {
        (self.next[event][state], self.outcomes[event][state])
    }
}
