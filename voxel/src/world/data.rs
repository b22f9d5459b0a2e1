//! The game's own data for each chunk.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::World;
use crate::{Bounds, Chunk, ChunkPos, Error};

impl World {
    /// A value of the game's own that belongs to a chunk: see [`Chunk::data`].
    ///
    /// # Errors
    /// If the value is no `T`, or a streamed world has not loaded the chunk.
    pub fn chunk_data<T: DeserializeOwned>(
        &self,
        pos: ChunkPos,
        name: &str,
    ) -> Result<Option<T>, Error> {
        match self.chunk(pos) {
            Some(chunk) => chunk.data(name),
            None if self.streamed => Err(Error::NotLoaded(pos)),
            None => Ok(None),
        }
    }

    /// Gives a chunk a value of the game's own, such as its mobs or its biome. It leaves, comes back
    /// and is saved with the chunk.
    ///
    /// # Errors
    /// As for [`Chunk::set_data`], or if a block of that chunk could not be [set](Self::set).
    pub fn set_chunk_data<T: Serialize + DeserializeOwned>(
        &mut self,
        pos: ChunkPos,
        name: &str,
        value: &T,
    ) -> Result<(), Error> {
        let bytes = Chunk::encode_data(name, value)?;
        self.ensure_chunks(Bounds::new(pos.origin(), pos.origin()), true)?;
        if self.loaded_mut(pos).chunk.put_data(name, bytes) {
            self.touch(pos);
        }
        Ok(())
    }

    /// Takes a value away from a chunk.
    ///
    /// # Errors
    /// As for [`chunk_data`](Self::chunk_data). The value stays then.
    pub fn take_chunk_data<T: DeserializeOwned>(
        &mut self,
        pos: ChunkPos,
        name: &str,
    ) -> Result<Option<T>, Error> {
        let value = self.chunk_data(pos, name)?;
        if value.is_some() {
            self.loaded_mut(pos).chunk.remove_data(name);
            self.touch(pos);
        }
        Ok(value)
    }
}
