//! Boxes of blocks.

use std::fmt;

use glam::{IVec3, ivec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{ChunkPos, SectionPos, check_in_world};
use crate::Error;

/// A box of blocks that includes both corners, and so is never empty. It is saved as those two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[IVec3; 2]", into = "[IVec3; 2]")]
pub struct Bounds {
    min: IVec3,
    max: IVec3,
}

impl Bounds {
    /// Where blocks can be: X and Z in `-2³⁰..2³⁰`, Y in `-4096..4096`. All else reads as air, and
    /// cannot be written.
    pub const WORLD: Self = Self {
        min: ivec3(-(1 << 30), -4096, -(1 << 30)),
        max: ivec3((1 << 30) - 1, 4095, (1 << 30) - 1),
    };

    /// The box between two opposite corners, in any order.
    #[inline]
    pub fn new(a: impl Into<IVec3>, b: impl Into<IVec3>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box between corners that are known to be in order.
    #[inline]
    pub(crate) const fn ordered(min: IVec3, max: IVec3) -> Self {
        debug_assert!(min.x <= max.x && min.y <= max.y && min.z <= max.z);
        Self { min, max }
    }

    /// The blocks of a section.
    #[inline]
    pub fn of_section(section: impl Into<SectionPos>) -> Self {
        let min = section.into().origin();
        Self { min, max: min.saturating_add(IVec3::splat(15)) }
    }

    /// The corner with the least coordinates.
    #[inline]
    pub const fn min(self) -> IVec3 {
        self.min
    }

    /// The corner with the greatest coordinates.
    #[inline]
    pub const fn max(self) -> IVec3 {
        self.max
    }

    /// Whether the block is in the box.
    #[inline]
    pub fn contains(self, pos: IVec3) -> bool {
        (pos.cmpge(self.min) & pos.cmple(self.max)).all()
    }

    /// The blocks that are in both boxes.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with `margin` more blocks on every side.
    pub fn grown(self, margin: u16) -> Self {
        let margin = IVec3::splat(margin.into());
        Self { min: self.min.saturating_sub(margin), max: self.max.saturating_add(margin) }
    }

    /// How many blocks it holds.
    #[inline]
    pub fn volume(self) -> u128 {
        let side = |axis| u128::from(i32::abs_diff(self.max[axis], self.min[axis])) + 1;
        side(0) * side(1) * side(2)
    }

    /// Every block's position. X changes fastest, then Z, then Y.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = IVec3> + Clone {
        let Self { min, max } = self;
        (min.y..=max.y).flat_map(move |y| {
            (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| ivec3(x, y, z)))
        })
    }

    /// Every chunk that it touches.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> + Clone {
        let (min, max) = (ChunkPos::of(self.min), ChunkPos::of(self.max));
        (min.x..=max.x).flat_map(move |x| (min.z..=max.z).map(move |z| ChunkPos::new(x, z)))
    }

    /// Every section that it touches.
    pub fn sections(self) -> impl Iterator<Item = SectionPos> + Clone {
        self.in_sections().positions().map(SectionPos::from)
    }

    /// The same box, counted in sections.
    #[inline]
    pub(crate) fn in_sections(self) -> Self {
        self.map(|corner| corner >> 4)
    }

    /// The blocks that lie against one of its sides.
    pub(crate) fn layer_beside(self, side: IVec3) -> Self {
        let edge = IVec3::select(side.cmpgt(IVec3::ZERO), self.max, self.min) + side;
        self.map(|corner| IVec3::select(side.cmpeq(IVec3::ZERO), corner, edge))
    }

    /// Its layer at Y = 0, which touches the same chunks.
    pub(crate) fn footprint(self) -> Self {
        self.map(|corner| corner.with_y(0))
    }

    /// How many chunks it touches.
    pub(crate) fn chunk_count(self) -> u128 {
        self.footprint().in_sections().volume()
    }

    /// Those keys of a map that are chunks which it touches, in order. The time taken follows the
    /// smaller of the box and the map.
    pub(crate) fn chunks_among<T>(self, map: &FxHashMap<ChunkPos, T>) -> Vec<ChunkPos> {
        let columns = self.footprint().in_sections();
        if columns.volume() <= map.len() as u128 {
            return self.chunks().filter(|pos| map.contains_key(pos)).collect();
        }
        let is_touched = |pos: &ChunkPos| columns.contains(pos.section(0).into());
        let mut touched: Vec<_> = map.keys().copied().filter(is_touched).collect();
        touched.sort_unstable();
        touched
    }

    /// Refuses a box that reaches out of the world.
    #[inline]
    pub(crate) fn check_in_world(self) -> Result<(), Error> {
        check_in_world(self.min).and_then(|()| check_in_world(self.max))
    }

    /// The same box with both corners changed alike.
    #[inline]
    pub(crate) fn map(self, change: impl Fn(IVec3) -> IVec3) -> Self {
        Self::new(change(self.min), change(self.max))
    }
}

impl From<[IVec3; 2]> for Bounds {
    fn from([a, b]: [IVec3; 2]) -> Self {
        Self::new(a, b)
    }
}

impl From<Bounds> for [IVec3; 2] {
    fn from(bounds: Bounds) -> Self {
        [bounds.min, bounds.max]
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
}
