//! The one place that tells the rest of the crate what has changed.
//!
//! Every edit calls one of these after it has written its blocks, and before any machine runs.

use glam::IVec3;

use super::{Origin, World};
use crate::{BlockId, Bounds, Change, ChunkPos, SectionPos};

impl World {
    /// One block has taken the place of another.
    #[inline(always)]
    pub(super) fn block_changed(&mut self, pos: IVec3, old: BlockId, new: BlockId) {
        self.log.push_with(|| Change::Block { pos, old, new });
        self.stale.mark(Bounds::ordered(pos, pos));
        if self.is_lit() {
            self.relight_block(pos, old, new);
        }
        self.count_edits(1);
    }

    /// The edit of a box has changed some blocks in a part of a section, which is a box in `0..16`.
    /// Its other parts may be still to come.
    pub(super) fn part_changed(&mut self, section: SectionPos, part: Bounds) {
        self.stale.mark(part.map(|corner| section.origin() + corner));
    }

    /// The parts of a fill or of a pasted section have all changed, as these changes sum up.
    pub(super) fn box_changed(
        &mut self,
        bounds: Bounds,
        changes: impl IntoIterator<Item = Change>,
    ) {
        self.relight_box(bounds);
        changes.into_iter().for_each(|change| self.log.push_with(|| change));
    }

    /// The tile entity at a position has come, gone or taken a step.
    #[inline]
    pub(crate) fn tile_changed(&mut self, pos: IVec3) {
        self.touch(ChunkPos::of(pos));
        self.log.push_with(|| Change::Tile(pos));
    }

    /// A chunk has entered the world. One that an edit makes is still all air.
    pub(super) fn chunk_came(&mut self, pos: ChunkPos, origin: Origin) {
        if origin != Origin::Edit {
            self.log.push_with(|| Change::ChunkCame(pos));
        }
        self.saves.chunk_came(pos, origin);
        self.extent = Some(self.extent.map_or(pos.bounds(), |extent| extent.union(pos.bounds())));
        self.mark_chunk_stale(pos);
        self.light_chunk(pos);
    }

    /// A chunk is about to leave the world.
    pub(super) fn chunk_going(&mut self, pos: ChunkPos) {
        self.mark_chunk_stale(pos);
        self.unlight_chunk(pos);
        self.packer.forget(pos);
        self.activity.ticking.extract_if(pos.all_sections(), |_| true).for_each(drop);
        self.log.push_with(|| Change::ChunkLeft(pos));
    }

    /// A missing chunk has come to mean "unknown" in the place of "air", or the other way round.
    pub(super) fn streaming_changed(&mut self) {
        self.mark_all_stale();
        self.light_afresh();
        self.review_all_chunks();
    }
}
