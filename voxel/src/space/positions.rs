//! The positions of chunks and of sections.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, RangeInclusive};

use glam::{IVec3, ivec3};
use serde::{Deserialize, Serialize};

use super::Bounds;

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

    /// Its section that starts at the height `16 * y`.
    #[inline]
    pub const fn section(self, y: i32) -> SectionPos {
        SectionPos::new(self.x, y, self.z)
    }

    /// All its sections, as a range in their order.
    pub(crate) fn all_sections(self) -> RangeInclusive<SectionPos> {
        self.section(i32::MIN)..=self.section(i32::MAX)
    }

    pub(crate) fn is_in_world(self) -> bool {
        Bounds::WORLD.contains(self.origin())
    }

    /// The square of nine chunks that has this one in its middle.
    pub(crate) fn with_neighbours(self) -> impl Iterator<Item = Self> {
        let along = |middle: i32| [-1, 0, 1].map(|step| middle.saturating_add(step)).into_iter();
        along(self.x).flat_map(move |x| along(self.z).map(move |z| Self::new(x, z)))
    }

    /// All its blocks, over the whole height of the world.
    pub fn bounds(self) -> Bounds {
        let (bottom, top) = (Bounds::WORLD.min().y, Bounds::WORLD.max().y);
        Bounds::ordered(
            self.origin().with_y(bottom),
            self.origin().saturating_add(ivec3(15, top, 15)),
        )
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

/// Which cube of 16³ blocks: block coordinates divided by 16, rounded down.
///
/// ```
/// use voxel::{ChunkPos, SectionPos, ivec3};
///
/// let section = SectionPos::of(ivec3(20, -1, 5));
/// assert_eq!(section, SectionPos::new(1, -1, 0));
/// assert_eq!(section.origin(), ivec3(16, -16, 0));
/// assert_eq!(section.chunk(), ChunkPos::new(1, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SectionPos {
    /// Along X.
    pub x: i32,
    /// Along Y.
    pub y: i32,
    /// Along Z.
    pub z: i32,
}

impl SectionPos {
    /// The section with these coordinates.
    #[inline]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The section that holds a block.
    #[inline]
    pub const fn of(block: IVec3) -> Self {
        Self::new(block.x >> 4, block.y >> 4, block.z >> 4)
    }

    /// Its block with the least coordinates. For a section outside [`Bounds::WORLD`] this is some
    /// block outside it too.
    #[inline]
    pub const fn origin(self) -> IVec3 {
        ivec3(self.x, self.y, self.z).saturating_mul(IVec3::splat(16))
    }

    /// The chunk that it is part of.
    #[inline]
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x, self.z)
    }

    /// The position of its first brick, counted in bricks.
    #[inline]
    pub(crate) fn first_brick(self) -> IVec3 {
        IVec3::from(self) * 4
    }
}

/// By chunk, and then from the bottom up.
impl Ord for SectionPos {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.chunk(), self.y).cmp(&(other.chunk(), other.y))
    }
}

impl PartialOrd for SectionPos {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The section that is so many sections away.
impl Add<IVec3> for SectionPos {
    type Output = Self;

    #[inline]
    fn add(self, step: IVec3) -> Self {
        (IVec3::from(self) + step).into()
    }
}

/// From coordinates that count sections. For those of a block, see [`SectionPos::of`].
impl From<IVec3> for SectionPos {
    #[inline]
    fn from(IVec3 { x, y, z }: IVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<SectionPos> for IVec3 {
    #[inline]
    fn from(SectionPos { x, y, z }: SectionPos) -> Self {
        Self { x, y, z }
    }
}

impl fmt::Display for SectionPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}
