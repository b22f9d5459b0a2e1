//! Machines as arrays of state numbers, which vector instructions can work on.

use super::Tabled;

/// How many machines are moved at once.
pub(super) const LANES: usize = 64;

/// Replaces the state numbers of each group of machines. For a flat machine, the conversions
/// compile to a plain load and store.
#[inline(always)]
pub(super) fn map_states<M: Tabled>(
    groups: &mut [[M; LANES]],
    next: impl Fn([u8; LANES]) -> [u8; LANES],
) {
    for machines in groups {
        let mut states = [0; LANES];
        for (state, machine) in states.iter_mut().zip(&*machines) {
            *state = machine.number() as u8;
        }
        for (machine, (&before, &after)) in
            machines.iter_mut().zip(states.iter().zip(&next(states)))
        {
            // A stopped machine stays stopped.
            let state = if usize::from(before) < M::COUNT { after } else { before };
            *machine = M::numbered(usize::from(state).min(M::COUNT));
        }
    }
}

/// The `min` changes nothing, but shows the compiler that the machine is running.
#[inline]
pub(super) fn numbered<M: Tabled>(state: usize) -> M {
    M::numbered(state.min(M::COUNT - 1))
}
