//! One commit.

use rayon::prelude::*;
use redb::{ReadableTable, Table, WriteTransaction};

use super::file::Disk;
use super::tables::{self, ACTIVITY_KEY, CHUNKS, Key, META, SEED_KEY, VALUE_PREFIX};
use super::{StoreError, Values, decode_chunk, encode_chunk};
use crate::{Bounds, Chunk, ChunkPos, Error, Registry};

/// A save in progress: see [`Store::write`](super::Store::write).
///
/// What it is given goes to the disk as it comes, so a save may be far larger than memory.
pub struct Save<'a> {
    disk: &'a Disk,
    registry: &'a Registry,
    meta: Table<'a, &'static str, &'static [u8]>,
    chunks: Table<'a, Key, &'static [u8]>,
}

impl<'a> Save<'a> {
    pub(super) fn new(
        disk: &'a Disk,
        transaction: &'a WriteTransaction,
        registry: &'a Registry,
    ) -> Result<Self, StoreError> {
        let meta = disk.watch(transaction.open_table(META))?;
        let chunks = disk.watch(transaction.open_table(CHUNKS))?;
        Ok(Self { disk, registry, meta, chunks })
    }

    /// Whether the file, or this save, has the chunk.
    pub fn contains(&self, pos: ChunkPos) -> Result<bool, StoreError> {
        self.disk.watch(tables::has_chunk(&self.chunks, pos))
    }

    /// The chunk as this save has it, or else as the file does.
    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, StoreError> {
        let bytes = self.disk.watch(tables::read_chunk(&self.chunks, pos))?;
        bytes.map(|bytes| decode_chunk(pos, &bytes, self.registry)).transpose()
    }

    /// Adds a chunk, in the place of any that is there.
    pub fn put(&mut self, pos: ChunkPos, chunk: &Chunk) -> Result<(), StoreError> {
        self.put_encoded(pos, &encode_chunk(pos, chunk, self.registry)?)
    }

    /// Like [`put`](Self::put) for each, but compresses them on all cores.
    pub fn put_all(&mut self, chunks: &[(ChunkPos, Chunk)]) -> Result<(), StoreError> {
        let registry = self.registry;
        let encoded: Vec<_> =
            chunks.par_iter().map(|(pos, chunk)| encode_chunk(*pos, chunk, registry)).collect();
        chunks.iter().zip(encoded).try_for_each(|(&(pos, _), bytes)| self.put_encoded(pos, &bytes?))
    }

    fn put_encoded(&mut self, pos: ChunkPos, bytes: &[u8]) -> Result<(), StoreError> {
        if !Bounds::WORLD.contains(pos.origin()) {
            return Err(Error::OutOfRange(pos.origin()).into());
        }
        self.disk.watch(tables::write_chunk(&mut self.chunks, pos, bytes))
    }

    /// Adds the game's values.
    pub fn put_values(&mut self, values: Values) -> Result<(), StoreError> {
        values.into_bytes().try_for_each(|value| {
            let (name, bytes) = value?;
            self.put_meta(&format!("{VALUE_PREFIX}{name}"), &bytes)
        })
    }

    /// The seed of the world's terrain, if it has any.
    pub fn seed(&self) -> Result<Option<u64>, StoreError> {
        let bytes = self.disk.watch(self.meta.get(SEED_KEY))?;
        bytes.map(|bytes| super::parse_seed(bytes.value())).transpose()
    }

    /// Records the seed of the world's terrain.
    ///
    /// # Errors
    /// If the world has another one.
    pub fn put_seed(&mut self, seed: u64) -> Result<(), StoreError> {
        match self.seed()? {
            Some(saved) if saved != seed => Err(StoreError::OtherSeed { saved, given: seed }),
            _ => self.put_meta(SEED_KEY, &seed.to_le_bytes()),
        }
    }

    pub(crate) fn put_activity(&mut self, activity: &[u8]) -> Result<(), StoreError> {
        self.put_meta(ACTIVITY_KEY, activity)
    }

    fn put_meta(&mut self, key: &str, bytes: &[u8]) -> Result<(), StoreError> {
        self.disk.watch(self.meta.insert(key, bytes)).map(drop)
    }
}
