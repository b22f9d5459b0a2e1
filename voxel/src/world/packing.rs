//! Packs edited sections again, a little at a time.

use std::collections::BTreeSet;

use glam::IVec3;

use super::World;
use crate::ChunkPos;

/// Packing a section costs as much as some hundred edits, so this adds a tenth to their time, and
/// keeps up with a caller who sets every block.
const EDITS_PER_PACK: u32 = 2048;

/// Sections in the order of their chunks.
#[derive(Default)]
pub(super) struct SectionSet(BTreeSet<(ChunkPos, i32)>);

impl SectionSet {
    pub fn insert(&mut self, section: IVec3) {
        self.0
            .insert((ChunkPos::new(section.x, section.z), section.y));
    }

    pub fn forget(&mut self, chunk: ChunkPos) {
        self.0
            .extract_if((chunk, i32::MIN)..=(chunk, i32::MAX), |_| true)
            .for_each(drop);
    }
}

#[derive(Default)]
pub(super) struct Packer {
    loose: SectionSet,
    /// The section packed last. Going round keeps one busy section from taking every turn.
    cursor: (ChunkPos, i32),
    edits: u32,
}

impl Packer {
    pub fn add(&mut self, section: IVec3) {
        self.loose.insert(section);
    }

    pub fn forget(&mut self, chunk: ChunkPos) {
        self.loose.forget(chunk);
    }

    fn next(&mut self) -> Option<(ChunkPos, i32)> {
        let loose = &mut self.loose.0;
        let after = (
            std::ops::Bound::Excluded(self.cursor),
            std::ops::Bound::Unbounded,
        );
        self.cursor = *loose.range(after).next().or(loose.first())?;
        loose.take(&self.cursor)
    }
}

impl World {
    /// Packs every edited section now. Edits and updates do so anyway, a few at a time.
    pub fn compact(&mut self) {
        while self.pack_one() {}
    }

    #[inline]
    pub(super) fn count_edits(&mut self, edits: u32) {
        self.packer.edits += edits;
        if self.packer.edits >= EDITS_PER_PACK {
            self.packer.edits = 0;
            self.pack_one();
        }
    }

    #[cold]
    pub(super) fn pack_one(&mut self) -> bool {
        let Some((pos, y)) = self.packer.next() else {
            return false;
        };
        let loaded = self
            .chunks
            .get_mut(&pos)
            .expect("a removed chunk's sections are forgotten");
        loaded.chunk.section_mut(y).compact();
        true
    }
}
