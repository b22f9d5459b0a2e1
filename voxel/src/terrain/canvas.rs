//! One chunk, unpacked for painting.

use std::fmt;
use std::ops::Range;

use glam::{IVec3, ivec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::field::STEP;
use super::{Field, Seed};
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error, Section};

const LAYER: usize = 16 * 16;

/// The chunk that a [`Biome`](super::Biome) paints, at first all air.
///
/// Positions are world coordinates. Whatever falls outside the canvas is cut off.
pub struct Canvas {
    seed: Seed,
    bounds: Bounds,
    /// Whole sections from the bottom up, each in the order of [`Section::index`].
    blocks: Vec<BlockId>,
    /// Holds only the game's own data until the painting is done.
    chunk: Chunk,
}

impl Canvas {
    pub(super) fn new(seed: Seed, pos: ChunkPos, heights: Range<i32>) -> Self {
        let bounds = painted_part(pos.bounds(), heights);
        Self {
            seed,
            bounds,
            blocks: vec![BlockId::AIR; bounds.volume() as usize],
            chunk: Chunk::new(),
        }
    }

    pub(super) fn into_chunk(self) -> Chunk {
        let mut chunk = self.chunk;
        for (y, blocks) in (self.bounds.min().y >> 4..).zip(self.blocks.as_chunks().0) {
            chunk
                .set_section(y, Section::from_blocks(blocks))
                .expect("a canvas lies inside the world");
        }
        chunk
    }

    /// The world's seed.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The blocks that it holds.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Where a feature that extends `reach` blocks must stand to show on this canvas.
    pub fn surroundings(&self, reach: u16) -> Bounds {
        self.bounds.grown(reach)
    }

    /// The block at a position, if that is on the canvas.
    pub fn get(&self, pos: IVec3) -> Option<BlockId> {
        self.bounds.contains(pos).then(|| self.blocks[self.index(pos)])
    }

    /// Paints one block.
    pub fn set(&mut self, pos: IVec3, block: BlockId) {
        if self.bounds.contains(pos) {
            let index = self.index(pos);
            self.blocks[index] = block;
        }
    }

    /// Gives the chunk a value of the game's own, such as its biome or its first mobs.
    ///
    /// # Errors
    /// As for [`Chunk::set_data`].
    pub fn set_data<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &T,
    ) -> Result<(), Error> {
        self.chunk.set_data(name, value)
    }

    /// Paints a box.
    pub fn fill(&mut self, bounds: Bounds, block: BlockId) {
        for pos in self.bounds.intersection(bounds).into_iter().flat_map(Bounds::positions) {
            self.set(pos, block);
        }
    }

    /// Turns each `from` inside the shape into `to`.
    pub fn replace(&mut self, shape: &mut Field, from: BlockId, to: BlockId) {
        let origin = self.bounds.min();
        for square in Bounds::new([0, 0, 0], [16 / STEP - 1, 0, 16 / STEP - 1]).positions() {
            let corner = origin + square * STEP;
            for (y, cube) in shape.cubes(corner.x, corner.z) {
                let (corner, all) = (corner.with_y(y), cube.all());
                if all == Some(false) || !self.bounds.contains(corner) {
                    continue;
                }
                for row in 0..STEP * STEP {
                    let start = corner + ivec3(0, row / STEP, row % STEP);
                    let index = self.index(start);
                    for (x, block) in (0..).zip(&mut self.blocks[index..index + STEP as usize]) {
                        if *block == from && (all.is_some() || cube.contains(start + IVec3::X * x))
                        {
                            *block = to;
                        }
                    }
                }
            }
        }
    }

    /// Covers the ground, under overhangs too, and returns where it put the first layer.
    ///
    /// Going down each column, the first blocks of `base` after any of `open` become `layers`.
    pub fn cover(&mut self, base: BlockId, open: &[BlockId], layers: &[BlockId]) -> Vec<IVec3> {
        let mut surface = Vec::with_capacity(LAYER);
        let mut depths = [0; LAYER];
        let heights = self.bounds.min().y..self.bounds.max().y + 1;
        for (y, layer) in heights.zip(self.blocks.as_chunks_mut::<LAYER>().0).rev() {
            // Most layers are all sky or all underground. These scans have no branch, so they vectorise.
            let count = |wanted: &BlockId| {
                layer.iter().map(|block| u16::from(block == wanted)).sum::<u16>()
            };
            if count(&base) == 0 && depths.iter().fold(0, |any, depth| any | depth) == 0
                || open.iter().all(|block| count(block) == 0)
                    && depths.iter().all(|&depth| depth == layers.len())
            {
                continue;
            }
            for (index, (block, depth)) in (0..).zip(layer.iter_mut().zip(&mut depths)) {
                if open.contains(block) {
                    *depth = 0;
                } else if *block == base && *depth < layers.len() {
                    if *depth == 0 {
                        surface
                            .push(self.bounds.min().with_y(y) + ivec3(index % 16, 0, index / 16));
                    }
                    *block = layers[*depth];
                    *depth += 1;
                }
            }
        }
        surface
    }

    fn index(&self, pos: IVec3) -> usize {
        ((pos.y - self.bounds.min().y) >> 4) as usize * Section::VOLUME + Section::index(pos)
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}

/// The part of a box's columns that a biome with these heights paints: whole sections, in the world.
pub(super) fn painted_part(area: Bounds, heights: Range<i32>) -> Bounds {
    let (floor, ceiling) = (Bounds::WORLD.min().y, Bounds::WORLD.max().y);
    let bottom = heights.start.clamp(floor, ceiling) & !15;
    let top = heights.end.saturating_sub(1).clamp(bottom, ceiling) | 15;
    Bounds::new(area.min().with_y(bottom), area.max().with_y(top))
}
