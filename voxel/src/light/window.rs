//! The part of the world that one change of light can reach, as a grid of bricks.

use glam::{IVec3, ivec3};

use super::Channel;
use super::levels::{Column, Planes};
use super::optics::{EMITS, Optics};
use crate::shape::Cover;
use crate::{BlockId, Bounds, Chunk, ChunkPos, SIDES, World, brick};

/// A brick's place in a window: `256 y + 16 z + x`.
pub(super) type Place = usize;

/// What to add to a place, wrapping, to get its neighbour on each side.
const STEPS: [usize; 6] = [!0, 1, !0 - 255, 256, !0 - 15, 16];

#[inline(always)]
pub(super) const fn beside(place: Place, side: usize) -> Place {
    place.wrapping_add(STEPS[side])
}

/// The cells of a brick that have each flag of [`Optics`].
#[derive(Clone, Copy, Default)]
pub(super) struct Masks {
    pub open: u64,
    pub dims: u64,
    pub shaped: u64,
    pub emits: u64,
}

/// Up to 4 × 4 chunks: those of an edit, and one more all round, since light goes 15 blocks.
///
/// It has a section of wall below its floor, and another above its ceiling.
pub(super) struct Window<'a> {
    pub world: &'a World,
    pub optics: &'a Optics,
    /// The position of the brick at place 0, counted in bricks.
    origin: IVec3,
    /// The lowest section with light. It stands for all below it.
    pub floor: i32,
    pub ceiling: i32,
    /// `None` is a wall: a chunk that is unknown, waits for its light, or is out of reach.
    chunks: [Option<(&'a Chunk, &'a Column)>; 16],
}

impl<'a> Window<'a> {
    /// Whether the surroundings of an edit fit in a window.
    pub fn fits(edit: Bounds) -> bool {
        let span = edit.in_sections().max() - edit.in_sections().min();
        span.x < 2 && span.z < 2
    }

    pub fn around(
        edit: Bounds,
        world: &'a World,
        optics: &'a Optics,
        channel: &'a Channel,
        blocks_of: impl Fn(ChunkPos) -> Option<&'a Chunk>,
    ) -> Self {
        let [first, last] = edit.in_sections().grown(1).into();
        let (mut floor, mut ceiling) = (first.y - 1, last.y + 1);
        let mut chunks = [None; 16];
        for (x, z) in (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
            let pos = ChunkPos::new(x, z);
            let Some(chunk) = blocks_of(pos) else {
                continue;
            };
            let (column, heights) = (channel.column(pos), chunk.heights());
            // Light reaches one section past the blocks, and the next no longer depends on height.
            let blocks = (!heights.is_empty()).then_some((heights.start - 2, heights.end + 1));
            for (low, high) in [blocks, column.span()].into_iter().flatten() {
                (floor, ceiling) = (floor.min(low), ceiling.max(high));
            }
            chunks[(4 * (z - first.z) + x - first.x) as usize] = Some((chunk, column));
        }
        Self { world, optics, origin: first.with_y(floor - 1) * 4, floor, ceiling, chunks }
    }

    /// How many places it has.
    pub fn len(&self) -> usize {
        (self.ceiling - self.floor + 3) as usize * 4 * 256
    }

    #[inline(always)]
    pub fn place(&self, brick: IVec3) -> Place {
        let at = brick - self.origin;
        (at.y << 8 | at.z << 4 | at.x) as usize
    }

    #[inline(always)]
    pub fn brick(&self, place: Place) -> IVec3 {
        let place = place as i32;
        self.origin + ivec3(place & 15, place >> 8, place >> 4 & 15)
    }

    /// Which of its 16 chunks a place is in.
    #[inline(always)]
    pub fn chunk_number(place: Place) -> usize {
        place >> 4 & 12 | place >> 2 & 3
    }

    /// Which of its sections a place is in.
    #[inline(always)]
    pub fn section_number(place: Place) -> usize {
        place >> 10 << 4 | Self::chunk_number(place)
    }

    /// Whether the section of a place may hold a block that shines.
    pub fn may_have_lamps(&self, place: Place) -> bool {
        let section = self.chunk(place).map(|(chunk, _)| chunk.section(self.brick(place).y >> 2));
        section.is_some_and(|it| it.may_hold(|block| self.optics.flags(block) & EMITS != 0))
    }

    #[inline(always)]
    pub fn chunk(&self, place: Place) -> Option<(&'a Chunk, &'a Column)> {
        let y = self.brick(place).y >> 2;
        self.chunks[Self::chunk_number(place)].filter(|_| y >= self.floor && y <= self.ceiling)
    }

    #[inline(always)]
    pub fn stored(&self, place: Place) -> Planes {
        self.chunk(place).map_or(Planes::DARK, |(_, column)| column.brick(self.brick(place)))
    }

    #[inline(never)]
    pub fn masks(&self, place: Place) -> Masks {
        let at = self.brick(place);
        let Some((chunk, _)) = self.chunk(place) else {
            return Masks::default();
        };
        let flags = |block| self.optics.flags(block);
        let [open, dims, shaped, emits] = chunk.section(at.y >> 2).masks(brick::index(at), flags);
        Masks { open, dims, shaped, emits }
    }

    pub fn cell(&self, place: Place, cell: u32) -> IVec3 {
        self.brick(place) * 4 + brick::position(cell)
    }

    pub fn block(&self, pos: IVec3) -> BlockId {
        self.chunk(self.place(pos >> 2)).map_or(BlockId::AIR, |(chunk, _)| chunk.get(pos))
    }

    /// Whether the shapes of a block and of its neighbour together close the side between them.
    pub fn is_sealed(&self, pos: IVec3, side: usize) -> bool {
        let cover = |pos, side| self.optics.cover(self.world.registry(), self.block(pos), side);
        cover(pos, side).union(cover(pos + SIDES[side], side ^ 1)) == Cover::WHOLE
    }
}
