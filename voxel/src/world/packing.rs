//! Packs edited sections again, a little at a time.
//!
//! The world goes round them, and packs each that has had no edit since the round before.

use std::collections::BTreeSet;

use glam::IVec3;

use super::World;
use crate::{BlockId, ChunkPos, Section, SectionPos};

/// Packing a section costs as much as some hundred edits. This keeps up with a caller who sets
/// every block, and adds a tenth to the time at most.
const EDITS_PER_VISIT: u32 = 1024;
const VISITS_PER_UPDATE: usize = 8;

#[derive(Default)]
pub(super) struct Packer {
    loose: BTreeSet<SectionPos>,
    /// The section visited last.
    cursor: SectionPos,
    edits: u32,
}

impl Packer {
    pub fn add(&mut self, section: SectionPos) {
        self.loose.insert(section);
    }

    /// Sets a block in its section, and adds the section if that loosens it.
    #[inline(never)]
    pub fn set(&mut self, section: &mut Section, pos: IVec3, block: BlockId) -> BlockId {
        let (was_loose, old) = (section.is_loose(), section.set_in_any_form(pos, block));
        if old != block && !was_loose {
            self.add(SectionPos::of(pos));
        }
        old
    }

    pub fn forget(&mut self, chunk: ChunkPos) {
        self.loose.extract_if(chunk.all_sections(), |_| true).for_each(drop);
    }

    /// The loose section after the one visited last, or else the first.
    fn next(&self) -> Option<SectionPos> {
        self.loose.range(self.cursor + IVec3::Y..).next().or(self.loose.first()).copied()
    }
}

impl World {
    /// Packs every edited section now. Edits and updates do so anyway, a few at a time.
    pub fn compact(&mut self) {
        while self.visit_loose_section() {}
    }

    pub(crate) fn pack_some(&mut self) {
        for _ in 0..VISITS_PER_UPDATE {
            self.visit_loose_section();
        }
    }

    #[inline]
    pub(super) fn count_edits(&mut self, edits: u32) {
        self.packer.edits += edits;
        if self.packer.edits >= EDITS_PER_VISIT {
            self.packer.edits = 0;
            self.visit_loose_section();
        }
    }

    #[cold]
    fn visit_loose_section(&mut self) -> bool {
        let Some(at) = self.packer.next() else {
            return false;
        };
        let loaded =
            self.chunks.get_mut(&at.chunk()).expect("a removed chunk's sections are forgotten");
        let section = loaded.chunk.section_mut(at.y);
        if !section.take_busy() {
            section.compact();
            self.packer.loose.remove(&at);
        }
        self.packer.cursor = at;
        true
    }
}
