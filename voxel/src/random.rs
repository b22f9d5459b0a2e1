//! SplitMix64. Saved worlds go on with its numbers, so they must be the same in every release.

use serde::{Deserialize, Serialize};

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The number that follows a state, stirred with a value.
#[inline]
pub(crate) fn mix(state: u64, value: u64) -> u64 {
    let mut bits = state.wrapping_add(GAMMA) ^ value;
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number in `0.0..1.0` from the highest bits.
pub(crate) fn unit(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// A stream of random numbers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Random(pub u64);

impl Random {
    pub fn next_unit(&mut self) -> f32 {
        let bits = mix(self.0, 0);
        self.0 = self.0.wrapping_add(GAMMA);
        unit(bits)
    }
}

/// A number that no other call, in this process or another, is likely to give.
pub(crate) fn unique_id() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}
