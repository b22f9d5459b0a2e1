//! Steps as byte shuffles, with the widest instructions that the processor has.
//!
//! An event's row of 16 next states, shuffled by a vector of states, moves all of those at once.

use core::iter::zip;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use super::Tabled;
use super::lanes::{LANES, map_states};

/// The bits of a row's byte that hold the next state.
const STATE: u8 = 0x0f;
/// The bit of a row's byte that says that the event is ignored.
const IGNORED: u8 = 0x10;

/// A block of events is cut into this many runs, one for each 16 lanes.
const RUNS: usize = LANES / 16;
/// The events of a run are loaded this many at a time.
const WORD: usize = 4;
/// The longest block. A byte must be able to count the events of one run.
const MAX_BLOCK: usize = RUNS * 240;
/// Below this, setting up a block takes longer than it saves.
pub(super) const MIN_BLOCK: usize = 96;

/// A row for every `u8`, however few events there are, so that no lookup needs a bounds check.
#[repr(align(16))]
pub(super) struct Shuffles([[u8; 16]; 256]);

impl Shuffles {
    pub const EMPTY: Self = Self([[0; 16]; 256]);

    pub const fn set(&mut self, event: usize, state: usize, next: u8, ignored: bool) {
        self.0[event][state] = next | if ignored { IGNORED } else { 0 };
    }

    /// Takes blocks of events while the iterator promises enough. Returns the state after them,
    /// and how many were ignored. Without `COUNT`, which is slower, it stops after a block in
    /// which any is, and the number only tells none from some.
    // Inlined, the iterator stays in registers, and filling a block from a slice is a plain copy.
    #[inline(always)]
    pub fn take_blocks<const COUNT: bool>(
        &self,
        mut state: usize,
        events: &mut impl Iterator<Item = u8>,
    ) -> (usize, usize) {
        let mut buffer = [0; MAX_BLOCK];
        let mut ignored = 0;
        while (COUNT || ignored == 0) && events.size_hint().0 >= MIN_BLOCK {
            let len = events.size_hint().0.min(MAX_BLOCK);
            let block = &mut buffer[..len - len % (RUNS * WORD)];
            for event in &mut *block {
                *event = events.next().expect("the events end before their `size_hint`");
            }
            let (ends, counts) = self.follow_runs::<COUNT>(block);
            for run in 0..RUNS {
                let lane = 16 * run + state;
                state = usize::from(ends[lane]);
                ignored += usize::from(counts[lane]);
            }
        }
        (state, ignored)
    }

    /// Follows the runs of a block side by side. Where a run starts is not known until the one
    /// before it ends, so each is followed from all 16 states.
    fn follow_runs<const COUNT: bool>(&self, block: &[u8]) -> ([u8; LANES], [u8; LANES]) {
        dispatch!(Level::new(), simd => self.follow_runs_with::<COUNT, _>(simd, block))
    }

    #[inline(always)]
    fn follow_runs_with<const COUNT: bool, S: Simd>(
        &self,
        simd: S,
        block: &[u8],
    ) -> ([u8; LANES], [u8; LANES]) {
        let words = block.as_chunks::<WORD>().0;
        let (front, back) = words.split_at(words.len() / 2);
        let ((a, b), (c, d)) = (front.split_at(front.len() / 2), back.split_at(back.len() / 2));
        let mut states = u8x64::from_fn(simd, |lane| lane as u8 & STATE);
        let mut ignored = u8x64::splat(simd, 0);
        for ((a, b), (c, d)) in zip(zip(a, b), zip(c, d)) {
            let words = [*a, *b, *c, *d].map(u32::from_le_bytes);
            for shift in [0, 8, 16, 24] {
                let [a, b, c, d] = words.map(|word| (word >> shift) as u8);
                let low = self.row(simd, a).combine(self.row(simd, b));
                let high = self.row(simd, c).combine(self.row(simd, d));
                let steps = low.combine(high).swizzle_dyn_within_blocks(states);
                states = steps & STATE;
                ignored = if COUNT { ignored + (steps >> 4) } else { ignored | steps };
            }
        }
        let ignored = if COUNT { ignored } else { ignored & IGNORED };
        (states.into(), ignored.into())
    }

    #[inline]
    pub fn handle_each<M: Tabled>(&self, machines: &mut [[M; LANES]], event: u8) {
        dispatch!(Level::new(), simd => self.handle_each_with(simd, machines, event));
    }

    #[inline(always)]
    fn handle_each_with<S: Simd, M: Tabled>(
        &self,
        simd: S,
        machines: &mut [[M; LANES]],
        event: u8,
    ) {
        let row = u8x64::block_splat(self.row(simd, event) & STATE);
        map_states(
            machines,
            #[inline(always)]
            |states| row.swizzle_dyn_within_blocks(u8x64::simd_from(simd, states)).into(),
        );
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, event: u8) -> u8x16<S> {
        u8x16::simd_from(simd, self.0[usize::from(event)])
    }
}
