//! Machines as arrays of state numbers, which vector instructions can work on.

use crate::Enumerable;

/// How many machines are moved at once.
pub(super) const LANES: usize = 64;

/// Replaces the state numbers of each group of machines. For a flat machine, the conversions
/// compile to a plain load and store.
#[inline(always)]
pub(super) fn map_states<M: Enumerable>(
    groups: &mut [[M; LANES]],
    next: impl Fn([u8; LANES]) -> [u8; LANES],
) {
    for machines in groups {
        let mut states = [0; LANES];
        for (state, machine) in states.iter_mut().zip(&*machines) {
            *state = machine.to_index() as u8;
        }
        for (machine, &state) in machines.iter_mut().zip(&next(states)) {
            *machine = numbered(usize::from(state));
        }
    }
}

/// The `min` changes nothing, but shows the compiler that there is no failure to branch to.
#[inline]
pub(super) fn numbered<M: Enumerable>(state: usize) -> M {
    M::from_index(state.min(M::COUNT - 1)).expect("each number below COUNT is a configuration")
}
