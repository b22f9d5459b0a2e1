//! Terrain from a seed.
//!
//! A [`Biome`] paints one chunk at a time on a [`Canvas`], and sees no other chunk. So chunks can
//! be made in any order and on any thread, and a seed always gives the same world.

mod canvas;
mod field;
mod meadow;
mod seed;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use canvas::Canvas;
pub use field::Field;
pub use meadow::{Meadow, MeadowBlocks};
pub use seed::{Noise, Seed};

use crate::world::{Origin, check_size};
use crate::{Bounds, Chunk, ChunkPos, Error, World};

/// A kind of landscape. Any `Fn(&mut Canvas)` is one.
pub trait Biome: Send + Sync + 'static {
    /// Paints one chunk. The result must depend on nothing but the canvas's seed and position.
    fn paint(&self, canvas: &mut Canvas);

    /// The heights that it paints. They are widened to whole sections.
    fn heights(&self) -> Range<i32> {
        0..128
    }
}

impl<F: Fn(&mut Canvas) + Send + Sync + 'static> Biome for F {
    fn paint(&self, canvas: &mut Canvas) {
        self(canvas);
    }
}

/// A biome with a seed: an endless world.
///
/// ```
/// use voxel::terrain::{Meadow, Terrain};
/// use voxel::{Bounds, Registry, World, ivec3};
///
/// let mut world = World::new(Registry::new());
/// let terrain = Terrain::new(7, Meadow::new(world.registry())?);
/// terrain.generate(&mut world, Bounds::new([-16, 0, -16], [15, 0, 15]))?;
/// assert_eq!(world.registry().name(world.get(ivec3(0, 0, 0))), "stone");
/// # Ok::<(), voxel::Error>(())
/// ```
#[derive(Clone)]
pub struct Terrain {
    seed: u64,
    biome: Arc<dyn Biome>,
}

impl Terrain {
    /// The world that this biome paints from this seed.
    pub fn new(seed: u64, biome: impl Biome) -> Self {
        Self { seed, biome: Arc::new(biome) }
    }

    /// The seed that it was given.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Makes one chunk. Outside [`Bounds::WORLD`] it is air.
    pub fn chunk(&self, pos: ChunkPos) -> Chunk {
        if !pos.is_in_world() {
            return Chunk::new();
        }
        let mut canvas = Canvas::new(Seed::new(self.seed), pos, self.biome.heights());
        self.biome.paint(&mut canvas);
        canvas.into_chunk()
    }

    /// Makes, on all cores, each chunk that the box touches and that is neither loaded nor saved.
    ///
    /// If the world meets its store only later, the saved chunks take the place of these.
    ///
    /// # Errors
    /// If the box reaches outside the world, or is too large to [fill](World::fill) at the biome's
    /// heights.
    pub fn generate(&self, world: &mut World, area: Bounds) -> Result<(), Error> {
        area.footprint().check_in_world()?;
        check_size(canvas::painted_part(area, self.biome.heights()))?;
        let missing: Vec<_> = area.chunks().filter(|&pos| world.is_gap(pos)).collect();
        let chunks: Vec<_> = missing.into_par_iter().map(|pos| (pos, self.chunk(pos))).collect();
        let arrivals =
            chunks.into_iter().map(|(pos, it)| world.arrival(pos, it, Origin::Generated));
        let arrivals = arrivals.collect::<Result<_, _>>()?;
        world.admit(arrivals);
        Ok(())
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("seed", &self.seed).finish_non_exhaustive()
    }
}
