//! Reading the blocks of a box. The time taken follows what is loaded there, not the box's size.

use std::collections::BTreeMap;

use glam::IVec3;

use super::World;
use super::fill::parts;
use crate::section::runs;
use crate::{BlockId, Bounds, ChunkPos, Section};

impl World {
    /// Every block in a box but air, with its position, one section after another.
    ///
    /// `for_each`, `sum` and the like are several times faster than a `for` loop over it.
    #[inline]
    pub fn blocks(&self, bounds: Bounds) -> impl Iterator<Item = (IVec3, BlockId)> {
        self.parts(bounds).flat_map(|(origin, section, part)| {
            let mut blocks = Box::new([BlockId::AIR; Section::VOLUME]);
            section.unpack_part(part, &mut blocks);
            PartBlocks { origin, blocks, runs: runs(part), run: 0..0 }
        })
    }

    /// Every wanted block in a box, with its position. Air is never wanted.
    ///
    /// Sections and bricks without such a block are skipped, so a search for something rare is
    /// far quicker than a filter on [`blocks`](Self::blocks).
    pub fn find(&self, bounds: Bounds, wanted: impl Fn(BlockId) -> bool) -> Vec<(IVec3, BlockId)> {
        let mut found = Vec::new();
        for (origin, section, part) in self.parts(bounds) {
            section.find(
                part,
                |block| !block.is_air() && wanted(block),
                |pos, block| found.push((origin + pos, block)),
            );
        }
        // The order in a section depends on how it is stored, which nothing should.
        found.sort_unstable_by_key(|&(pos, _)| (pos.y, pos.z, pos.x));
        found
    }

    /// How many of one block a box holds. A count of air stops at `u64::MAX`.
    pub fn count(&self, bounds: Bounds, block: BlockId) -> u64 {
        // Air is what is left over, since most of it is not stored.
        let counted = |other: BlockId| (other == block) != block.is_air();
        let mut total = 0;
        for (_, section, part) in
            self.parts(bounds).filter(|(_, section, _)| section.may_hold(counted))
        {
            section.count(part, |other, count| total += u64::from(counted(other)) * count);
        }
        if block.is_air() {
            (bounds.volume() - u128::from(total)).try_into().unwrap_or(u64::MAX)
        } else {
            total
        }
    }

    /// How many of each block but air a box holds.
    pub fn counts(&self, bounds: Bounds) -> BTreeMap<BlockId, u64> {
        let mut counts = vec![0; self.registry.len()];
        for (_, section, part) in self.parts(bounds) {
            section.count(part, |block, count| counts[block.index()] += count);
        }
        self.registry
            .ids()
            .zip(counts)
            .filter(|&(block, count)| count > 0 && !block.is_air())
            .collect()
    }

    /// The height of the highest wanted block at an X and Z, with that block. Air is never wanted.
    pub fn top(
        &self,
        x: i32,
        z: i32,
        wanted: impl FnMut(BlockId) -> bool,
    ) -> Option<(i32, BlockId)> {
        self.chunk(ChunkPos::of(IVec3::new(x, 0, z)))?.top(x, z, wanted)
    }

    /// The origin of each section in a box that is not plain air, the section, and the box's part of it.
    #[inline]
    pub(super) fn parts(&self, bounds: Bounds) -> impl Iterator<Item = (IVec3, &Section, Bounds)> {
        let parts = self.loaded_in(bounds).into_iter().flat_map(move |pos| {
            let chunk = &self.chunks[&pos].chunk;
            parts(pos, chunk, bounds).map(|(at, part)| (at.origin(), chunk.section(at.y), part))
        });
        parts.filter(|(_, section, _)| !section.is_air())
    }

    /// The loaded chunks that a box touches, in order.
    pub(crate) fn loaded_in(&self, bounds: Bounds) -> Vec<ChunkPos> {
        bounds.chunks_among(&self.chunks)
    }
}

/// The blocks of one part, unpacked.
struct PartBlocks<R> {
    origin: IVec3,
    blocks: Box<[BlockId; Section::VOLUME]>,
    runs: R,
    run: std::ops::Range<usize>,
}

impl<R: Iterator<Item = std::ops::Range<usize>>> Iterator for PartBlocks<R> {
    type Item = (IVec3, BlockId);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.run.find(|&index| !self.blocks[index].is_air()) {
                Some(index) => {
                    return Some((self.origin + Section::position(index), self.blocks[index]));
                }
                None => self.run = self.runs.next()?,
            }
        }
    }

    /// Plain loops over slices, which the compiler can vectorize together with `step`.
    #[inline]
    fn fold<T, F: FnMut(T, Self::Item) -> T>(self, mut result: T, mut step: F) -> T {
        for run in std::iter::once(self.run).chain(self.runs) {
            for (offset, &block) in self.blocks[run.clone()].iter().enumerate() {
                if !block.is_air() {
                    result =
                        step(result, (self.origin + Section::position(run.start + offset), block));
                }
            }
        }
        result
    }
}
