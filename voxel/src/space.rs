//! Coordinates of chunks, and boxes of blocks. Y is up.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use glam::{IVec3, ivec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The steps to a block's six neighbours.
pub const SIDES: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// Which column of 16 × 16 blocks: block coordinates divided by 16, rounded down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChunkPos {
    /// Along X.
    pub x: i32,
    /// Along Z.
    pub z: i32,
}

impl ChunkPos {
    /// The chunk with these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk that holds a block.
    #[inline]
    pub const fn of(block: IVec3) -> Self {
        Self::new(block.x >> 4, block.z >> 4)
    }

    /// Its block with the least X and Z, at Y = 0. For a chunk outside [`Bounds::WORLD`] this is
    /// some block outside it too.
    pub const fn origin(self) -> IVec3 {
        ivec3(self.x.saturating_mul(16), 0, self.z.saturating_mul(16))
    }

    /// The coordinates of its section that starts at the height `16 * y`.
    #[inline]
    pub const fn section(self, y: i32) -> IVec3 {
        ivec3(self.x, y, self.z)
    }

    /// The square of nine chunks that has this one in its middle.
    pub(crate) fn with_neighbours(self) -> impl Iterator<Item = Self> {
        let along = |middle: i32| [-1, 0, 1].map(|step| middle.saturating_add(step)).into_iter();
        along(self.x).flat_map(move |x| along(self.z).map(move |z| Self::new(x, z)))
    }

    /// All its blocks, over the whole height of the world.
    pub fn bounds(self) -> Bounds {
        Bounds {
            min: self.origin().with_y(Bounds::WORLD.min.y),
            max: self.origin().saturating_add(ivec3(15, Bounds::WORLD.max.y, 15)),
        }
    }
}

/// As one word, which halves the cost of finding a chunk.
impl Hash for ChunkPos {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.z as u32) << 32 | u64::from(self.x as u32));
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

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
    pub(crate) fn ordered(min: IVec3, max: IVec3) -> Self {
        debug_assert!(min.cmple(max).all());
        Self { min, max }
    }

    /// The blocks of a section inside the world, given as block coordinates divided by 16.
    #[inline]
    pub const fn of_section(section: IVec3) -> Self {
        let min = section.saturating_mul(IVec3::splat(16));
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

    /// The coordinates of the sections that it touches.
    #[inline]
    pub(crate) fn sections(self) -> Self {
        self.map(|corner| corner >> 4)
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

/// Coordinates of sections, in the order of their chunks.
#[derive(Default)]
pub(crate) struct SectionSet(BTreeSet<[i32; 3]>);

impl SectionSet {
    fn key(section: IVec3) -> [i32; 3] {
        [section.x, section.z, section.y]
    }

    fn section(&[x, z, y]: &[i32; 3]) -> IVec3 {
        ivec3(x, y, z)
    }

    pub fn insert(&mut self, section: IVec3) {
        self.0.insert(Self::key(section));
    }

    pub fn remove(&mut self, section: IVec3) {
        self.0.remove(&Self::key(section));
    }

    pub fn remove_chunk(&mut self, ChunkPos { x, z }: ChunkPos) {
        self.0.extract_if([x, z, i32::MIN]..=[x, z, i32::MAX], |_| true).for_each(drop);
    }

    pub fn iter(&self) -> impl Iterator<Item = IVec3> {
        self.0.iter().map(Self::section)
    }

    /// The section after this one, or else the first.
    pub fn after(&self, section: IVec3) -> Option<IVec3> {
        self.0.range(Self::key(section + IVec3::Y)..).next().or(self.0.first()).map(Self::section)
    }
}

/// A set of chunks, as one bit for each in squares of 8 × 8.
#[derive(Default)]
pub(crate) struct ChunkSet(FxHashMap<ChunkPos, u64>);

impl ChunkSet {
    fn locate(ChunkPos { x, z }: ChunkPos) -> (ChunkPos, u64) {
        (ChunkPos::new(x >> 3, z >> 3), 1 << ((z & 7) << 3 | x & 7))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, pos: ChunkPos) -> bool {
        let (square, bit) = Self::locate(pos);
        self.0.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    pub fn insert(&mut self, pos: ChunkPos) {
        let (square, bit) = Self::locate(pos);
        *self.0.entry(square).or_default() |= bit;
    }

    pub fn remove(&mut self, pos: ChunkPos) {
        let (square, bit) = Self::locate(pos);
        if let Some(bits) = self.0.get_mut(&square) {
            *bits &= !bit;
            if *bits == 0 {
                self.0.remove(&square);
            }
        }
    }
}
