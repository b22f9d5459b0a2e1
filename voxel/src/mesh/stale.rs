//! Which sections need a new mesh.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::{Bounds, ChunkPos, World};

/// Nothing is recorded until someone asks, so a world that is never drawn pays nothing.
#[derive(Default)]
pub(crate) struct Stale(Option<FxHashSet<IVec3>>);

impl Stale {
    /// Records a change in a part of a section, which is a box in `0..16`.
    #[inline]
    pub fn mark(&mut self, section: IVec3, part: Bounds) {
        if let Some(stale) = &mut self.0 {
            Self::insert(stale, section, part);
        }
    }

    fn insert(stale: &mut FxHashSet<IVec3>, section: IVec3, part: Bounds) {
        stale.insert(section);
        for (axis, side) in IVec3::AXES.into_iter().enumerate() {
            stale.extend((part.min()[axis] == 0).then_some(section - side));
            stale.extend((part.max()[axis] == 15).then_some(section + side));
        }
    }
}

impl World {
    /// The sections whose mesh may have changed since the last call, as block coordinates divided
    /// by 16. The first call gives all that have blocks.
    ///
    /// An edit at a section's border names its neighbour too, as does a chunk that comes or goes.
    /// The sections of a removed chunk are named, and mesh to nothing.
    pub fn take_stale_sections(&mut self) -> Vec<IVec3> {
        let mut sections: Vec<_> = match self.stale.0.replace(FxHashSet::default()) {
            Some(stale) => stale.into_iter().collect(),
            None => self.chunks().flat_map(|(pos, _)| self.sections_of(pos)).collect(),
        };
        sections.sort_unstable_by_key(|section| (section.x, section.z, section.y));
        sections
    }

    /// Records that a chunk has just come, or is about to go.
    pub(crate) fn mark_chunk_stale(&mut self, pos: ChunkPos) {
        let Some(mut stale) = self.stale.0.take() else {
            return;
        };
        for (x, z) in [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)] {
            stale.extend(self.sections_of(ChunkPos::new(pos.x + x, pos.z + z)));
        }
        self.stale.0 = Some(stale);
    }

    fn sections_of(&self, pos: ChunkPos) -> impl Iterator<Item = IVec3> {
        self.chunk(pos)
            .into_iter()
            .flat_map(move |chunk| chunk.sections().map(move |(y, _)| pos.section(y)))
    }
}
