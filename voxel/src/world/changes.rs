//! The one place that tells the rest of the crate what has changed.
//!
//! Every edit calls one of these after it has written its blocks, and before any machine runs.

use glam::IVec3;

use super::World;
use crate::{BlockId, Bounds, ChunkPos};

impl World {
    /// One block has taken the place of another.
    #[inline(always)]
    pub(super) fn block_changed(&mut self, pos: IVec3, old: BlockId, new: BlockId) {
        self.stale.mark(pos >> 4, Bounds::new(pos & 15, pos & 15));
        if self.is_lit() {
            self.relight_block(pos, old, new);
        }
        self.count_edits(1);
    }

    /// The edit of a box has changed some blocks in a part of a section, which is a box in `0..16`.
    /// Its other parts may be still to come: [`box_changed`](Self::box_changed) follows the last.
    pub(super) fn part_changed(&mut self, section: IVec3, part: Bounds) {
        self.stale.mark(section, part);
    }

    /// The edit of a box is complete, and has changed at least one block.
    pub(super) fn box_changed(&mut self, bounds: Bounds) {
        self.relight_box(bounds);
    }

    /// A chunk has entered the world. One that an edit makes is still all air.
    pub(super) fn chunk_came(&mut self, pos: ChunkPos) {
        self.extent = Some(self.extent.map_or(pos.bounds(), |extent| extent.union(pos.bounds())));
        self.mark_chunk_stale(pos);
        self.light_chunk(pos);
    }

    /// A chunk is about to leave the world.
    pub(super) fn chunk_going(&mut self, pos: ChunkPos) {
        self.mark_chunk_stale(pos);
        self.unlight_chunk(pos);
        self.packer.forget(pos);
    }

    /// A missing chunk has come to mean "unknown" in the place of "air", or the other way round.
    pub(super) fn streaming_changed(&mut self) {
        self.mark_all_stale();
        self.light_afresh();
    }
}
