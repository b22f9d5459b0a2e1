//! Which sections need a new mesh.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::brick::FACES;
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
        stale.extend(part.grown(1).sections().positions().map(|step| section + step));
    }

    /// Records a change of light in some cells of a brick, whose position counts bricks.
    #[inline]
    pub fn mark_cells(&mut self, world: &World, brick: IVec3, cells: u64) {
        if self.0.is_some() {
            let touched = |sides: [usize; 3]| {
                IVec3::from(sides.map(|side| i32::from(cells & FACES[side] != 0)))
            };
            let bricks = Bounds::new(brick - touched([0, 2, 4]), brick + touched([1, 3, 5]));
            self.mark_drawn(world, bricks.map(|brick| brick >> 2));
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
        let heights = around(pos).flat_map(|pos| world.sections_of(pos)).map(|section| section.y);
        let (low, high) =
            heights.fold((i32::MAX, i32::MIN), |(low, high), y| (low.min(y - 1), high.max(y + 1)));
        for section in (low..=high).filter(|&y| has_changed(y)).map(|y| pos.section(y)) {
            self.mark_drawn(world, Bounds::new(section - 1, section + 1));
        }
    }

    /// Light changes no mesh of air.
    fn mark_drawn(&mut self, world: &World, sections: Bounds) {
        if let Some(stale) = &mut self.0 {
            stale.extend(sections.positions().filter(|&at| !world.section(at).is_air()));
        }
    }
}

/// A chunk and its eight neighbours.
fn around(pos: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    (-1..=1).flat_map(move |x| (-1..=1).map(move |z| ChunkPos::new(pos.x + x, pos.z + z)))
}

impl World {
    /// The sections whose mesh may have changed since the last call, as block coordinates divided
    /// by 16. The first call gives all that have blocks.
    ///
    /// An edit at a section's border names its neighbours too, as does a chunk that comes or goes.
    /// In a lit world, so does a change of light.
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
        // Only light reaches across a chunk's corner.
        let is_reached = |other: &ChunkPos| self.is_lit() || other.x == pos.x || other.z == pos.z;
        stale.extend(around(pos).filter(is_reached).flat_map(|pos| self.sections_of(pos)));
        self.stale.0 = Some(stale);
    }

    pub(crate) fn mark_all_stale(&mut self) {
        if let Some(mut stale) = self.stale.0.take() {
            stale.extend(self.chunks().flat_map(|(pos, _)| self.sections_of(pos)));
            self.stale.0 = Some(stale);
        }
    }

    fn sections_of(&self, pos: ChunkPos) -> impl Iterator<Item = IVec3> {
        self.chunk(pos)
            .into_iter()
            .flat_map(move |chunk| chunk.sections().map(move |(y, _)| pos.section(y)))
    }
}
