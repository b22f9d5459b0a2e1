//! Randomness that depends only on a seed, a name and a position.

use std::fmt;

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{IVec3, ivec3};

use crate::{Bounds, random};

/// A source of noises and dice, the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    /// The source that a [`Terrain`](super::Terrain) with this seed gives its biome.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An unrelated source for each name, so that adding one feature moves no other.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self, |seed, byte| seed.mix(byte.into()))
    }

    /// An unrelated source for each position.
    #[must_use]
    pub fn at(self, pos: IVec3) -> Self {
        pos.to_array().into_iter().fold(self, |seed, axis| seed.mix(axis as u64))
    }

    /// A number in `0.0..1.0`.
    pub fn roll(self) -> f32 {
        random::unit(self.mix(0).0)
    }

    /// Smooth noise whose features are about `size` blocks across.
    pub fn noise(self, name: &str, size: f32) -> Noise {
        let mut noise = FastNoiseLite::with_seed((self.named(name).mix(0).0 >> 34) as i32);
        noise.set_frequency(Some(1.0 / size));
        Noise(noise)
    }

    /// One spot at Y = 0 in each square of `spacing` blocks, as far as they are under or over `area`.
    ///
    /// Spots and their order do not depend on the area. A biome that asks for those within reach
    /// of its canvas, and paints each one whole, gets features that join up across chunks.
    pub fn spots(self, area: Bounds, spacing: u16) -> impl Iterator<Item = IVec3> {
        let spacing = i32::from(spacing.max(1));
        let squares = area.map(|pos| pos.with_y(0).div_euclid(IVec3::splat(spacing)));
        squares
            .positions()
            .map(move |square| {
                let offset = |axis| (self.at(square).mix(axis).0 % spacing as u64) as i32;
                (square.saturating_mul(IVec3::splat(spacing))).saturating_add(ivec3(
                    offset(1),
                    0,
                    offset(2),
                ))
            })
            .filter(move |spot| area.contains(spot.with_y(area.min().y)))
    }

    fn mix(self, value: u64) -> Self {
        Self(random::mix(self.0, value))
    }
}

/// Smooth noise in `-1.0..=1.0`: see [`Seed::noise`].
pub struct Noise(FastNoiseLite);

impl Noise {
    /// Adds detail: `count` layers in all, each half the size and strength of the last.
    #[must_use]
    pub fn octaves(mut self, count: u8) -> Self {
        self.0.set_fractal_type(Some(FractalType::FBm));
        self.0.set_fractal_octaves(Some(count.into()));
        self
    }

    /// The value at a block.
    pub fn at(&self, pos: IVec3) -> f32 {
        self.0.get_noise_3d(pos.x.into(), pos.y.into(), pos.z.into())
    }

    /// The value of a whole column, as for a height map.
    pub fn over(&self, x: i32, z: i32) -> f32 {
        self.0.get_noise_2d(x.into(), z.into())
    }
}

impl fmt::Debug for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Noise").finish_non_exhaustive()
    }
}
