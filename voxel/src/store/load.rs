//! Brings saved chunks into a world.

use rayon::prelude::*;

use super::{Baseline, Purpose, Store, StoreError};
use crate::world::{Arrival, Origin};
use crate::{Bounds, Chunk, ChunkPos, Error, World};

impl Store {
    /// Loads every saved chunk that the world lacks, or has only generated.
    ///
    /// The first saved world that a world meets also gives it its clock and its waiting changes.
    /// From any other it takes only chunks, where it has none of its own, loaded or saved.
    ///
    /// # Errors
    /// If a chunk is damaged or a tile entity does not fit its machine, or with
    /// [`StoreError::NeverLoaded`]. No missing chunk is loaded then.
    pub fn load_all(&self, world: &mut World) -> Result<(), StoreError> {
        let arrivals = self.read_missing(world, self.positions()?)?;
        world.admit(arrivals);
        Ok(())
    }

    /// Loads the chunks that a box touches and one ring around them, so that the blocks in the box
    /// [run](World::is_running). Those never saved are air. The world becomes
    /// [streamed](World::set_streamed), so it refuses writes anywhere else.
    ///
    /// # Errors
    /// As for [`load_all`](Self::load_all), or if the box is past [`World::CHUNK_LIMIT`].
    pub fn load(&self, world: &mut World, area: Bounds) -> Result<(), StoreError> {
        if area.chunk_count() > World::CHUNK_LIMIT.into() {
            return Err(Error::TooManyChunks(area).into());
        }
        area.footprint().check_in_world()?;
        let positions = area.grown(16).chunks().filter(|pos| pos.is_in_world());
        let arrivals = self.read_missing(world, positions.collect())?;
        world.set_streamed(true);
        world.admit(arrivals);
        Ok(())
    }

    /// Reads those of these chunks that a world should take from this file.
    fn read_missing(
        &self,
        world: &mut World,
        mut positions: Vec<ChunkPos>,
    ) -> Result<Vec<Arrival>, StoreError> {
        let baseline = self.reconcile(world, Purpose::Load)?;
        match baseline {
            Some(_) => positions.retain(|&pos| world.chunk(pos).is_none()),
            None => positions.retain(|&pos| world.is_gap(pos)),
        }
        self.read_chunks(world, positions, baseline.map_or(Origin::Generated, Baseline::origin))
    }

    pub(super) fn read_chunks(
        &self,
        world: &World,
        positions: Vec<ChunkPos>,
        origin: Origin,
    ) -> Result<Vec<Arrival>, StoreError> {
        positions.into_par_iter().map(|pos| self.read_chunk(world, pos, origin)).collect()
    }

    pub(super) fn read_chunk(
        &self,
        world: &World,
        pos: ChunkPos,
        origin: Origin,
    ) -> Result<Arrival, StoreError> {
        Ok(match self.chunk(pos, world.registry())? {
            Some(chunk) => world.arrival(pos, chunk, origin),
            None => world.arrival(pos, Chunk::new(), Origin::Absent),
        }?)
    }
}
