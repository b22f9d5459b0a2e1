//! Packs edited sections again, a little at a time.

use glam::IVec3;

use super::World;
use crate::ChunkPos;
use crate::space::SectionSet;

/// Packing a section costs as much as some hundred edits, so this adds a tenth to their time, and
/// keeps up with a caller who sets every block.
const EDITS_PER_PACK: u32 = 2048;

const PACKS_PER_UPDATE: usize = 4;

#[derive(Default)]
pub(super) struct Packer {
    loose: SectionSet,
    /// The section packed last. Going round keeps one busy section from taking every turn.
    cursor: IVec3,
    edits: u32,
}

impl Packer {
    pub fn add(&mut self, section: IVec3) {
        self.loose.insert(section);
    }

    pub fn forget(&mut self, chunk: ChunkPos) {
        self.loose.remove_chunk(chunk);
    }

    fn next(&mut self) -> Option<IVec3> {
        self.cursor = self.loose.after(self.cursor)?;
        self.loose.remove(self.cursor);
        Some(self.cursor)
    }
}

impl World {
    /// Packs every edited section now. Edits and updates do so anyway, a few at a time.
    pub fn compact(&mut self) {
        while self.pack_one() {}
    }

    pub(crate) fn pack_some(&mut self) {
        for _ in 0..PACKS_PER_UPDATE {
            self.pack_one();
        }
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
    fn pack_one(&mut self) -> bool {
        let Some(at) = self.packer.next() else {
            return false;
        };
        let loaded = self
            .chunks
            .get_mut(&ChunkPos::new(at.x, at.z))
            .expect("a removed chunk's sections are forgotten");
        loaded.chunk.section_mut(at.y).compact();
        true
    }
}
