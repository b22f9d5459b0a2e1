//! Which sections need a new mesh.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::brick::FACES;
use crate::{Bounds, ChunkPos, SectionPos, World};

/// Nothing is recorded until someone asks, so a world that is never drawn pays nothing.
#[derive(Default)]
pub(crate) struct Stale(Option<FxHashSet<SectionPos>>);

impl Stale {
    /// Records a change of the blocks in a box.
    #[inline]
    pub fn mark(&mut self, blocks: Bounds) {
        if let Some(stale) = &mut self.0 {
            Self::insert(stale, blocks);
        }
    }

    fn insert(stale: &mut FxHashSet<SectionPos>, blocks: Bounds) {
        stale.extend(blocks.grown(1).sections());
    }

    /// Records a change of light in some cells of a brick, whose position counts bricks.
    #[inline]
    pub fn mark_cells(&mut self, world: &World, brick: IVec3, cells: u64) {
        if self.0.is_some() {
            let touched = |sides: [usize; 3]| {
                IVec3::from(sides.map(|side| i32::from(cells & FACES[side] != 0)))
            };
            let bricks = Bounds::new(brick - touched([0, 2, 4]), brick + touched([1, 3, 5]));
            self.mark_drawn(world, bricks.map(|brick| brick * 4));
        }
    }

    /// Records a change of light in those sections of a chunk for whose Y `has_changed` holds.
    pub fn mark_around_chunk(
        &mut self,
        world: &World,
        pos: ChunkPos,
        has_changed: impl Fn(i32) -> bool,
    ) {
        if self.0.is_none() {
            return;
        }
        let heights =
            pos.with_neighbours().flat_map(|pos| world.sections_of(pos)).map(|section| section.y);
        let (low, high) =
            heights.fold((i32::MAX, i32::MIN), |(low, high), y| (low.min(y - 1), high.max(y + 1)));
        for section in (low..=high).filter(|&y| has_changed(y)).map(|y| pos.section(y)) {
            self.mark_drawn(world, Bounds::of_section(section).grown(1));
        }
    }

    /// Light changes no mesh of air.
    fn mark_drawn(&mut self, world: &World, blocks: Bounds) {
        if let Some(stale) = &mut self.0 {
            stale.extend(blocks.sections().filter(|&at| !world.section(at).is_air()));
        }
    }
}

impl World {
    /// The sections whose mesh may have changed since the last call. The first call gives all that
    /// have blocks.
    ///
    /// An edit at a section's border names its neighbours too, as does a chunk that comes or goes.
    /// In a lit world, so does a change of light.
    /// The sections of a removed chunk are named, and mesh to nothing.
    pub fn take_stale_sections(&mut self) -> Vec<SectionPos> {
        let mut sections: Vec<_> = match self.stale.0.replace(FxHashSet::default()) {
            Some(stale) => stale.into_iter().collect(),
            None => self.chunks().flat_map(|(pos, _)| self.sections_of(pos)).collect(),
        };
        sections.sort_unstable();
        sections
    }

    /// Records that a chunk has just come, or is about to go.
    pub(crate) fn mark_chunk_stale(&mut self, pos: ChunkPos) {
        let Some(mut stale) = self.stale.0.take() else {
            return;
        };
        // Only light reaches across a chunk's corner.
        let is_reached = |other: &ChunkPos| self.is_lit() || other.x == pos.x || other.z == pos.z;
        stale
            .extend(pos.with_neighbours().filter(is_reached).flat_map(|pos| self.sections_of(pos)));
        self.stale.0 = Some(stale);
    }

    pub(crate) fn mark_all_stale(&mut self) {
        if let Some(mut stale) = self.stale.0.take() {
            stale.extend(self.chunks().flat_map(|(pos, _)| self.sections_of(pos)));
            self.stale.0 = Some(stale);
        }
    }

    fn sections_of(&self, pos: ChunkPos) -> impl Iterator<Item = SectionPos> {
        self.chunk(pos)
            .into_iter()
            .flat_map(move |chunk| chunk.sections().map(move |(y, _)| pos.section(y)))
    }
}
