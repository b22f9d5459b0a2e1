//! One commit.

use std::fmt;

use rayon::prelude::*;
use redb::{ReadableTable, Table, WriteTransaction};
use rustc_hash::FxHashSet;

use super::codec::{decode, encode};
use super::file::Disk;
use super::history::History;
use super::tables::{
    self, ACTIVITY_KEY, CHUNKS, FORMAT_KEY, HISTORY_KEY, Key, LOOKS_PREFIX, META, SEED_KEY,
    VALUE_PREFIX,
};
use super::{FORMAT, StoreError, Values};
use crate::cbor::to_cbor;
use crate::registry::Source;
use crate::space::check_in_world;
use crate::{BlockId, Chunk, ChunkPos, Registry};

/// A save in progress: see [`Store::write`](super::Store::write).
///
/// What it is given goes to the disk as it comes, so a save may be far larger than memory.
pub struct Save<'a> {
    disk: &'a Disk,
    registry: &'a Registry,
    meta: Table<'a, &'static str, &'static [u8]>,
    chunks: Table<'a, Key, &'static [u8]>,
    /// The blocks that the chunks of this save name.
    blocks: FxHashSet<BlockId>,
}

impl<'a> Save<'a> {
    pub(super) fn new(
        disk: &'a Disk,
        transaction: &'a WriteTransaction,
        registry: &'a Registry,
    ) -> Result<Self, StoreError> {
        let meta = disk.watch(transaction.open_table(META))?;
        let chunks = disk.watch(transaction.open_table(CHUNKS))?;
        Ok(Self { disk, registry, meta, chunks, blocks: FxHashSet::default() })
    }

    /// Whether the file, or this save, has the chunk.
    pub fn contains(&self, pos: ChunkPos) -> Result<bool, StoreError> {
        self.disk.watch(tables::has_chunk(&self.chunks, pos))
    }

    /// The chunk as this save has it, or else as the file does.
    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, StoreError> {
        let bytes = self.disk.watch(tables::read_chunk(&self.chunks, pos))?;
        let intern = |name: &str| {
            self.registry.intern_saved(name, || tables::looks(&self.meta, name).ok()?)
        };
        bytes.map(|bytes| decode(pos, &bytes, &intern)).transpose()
    }

    /// Adds a chunk, in the place of any that is there.
    pub fn put(&mut self, pos: ChunkPos, chunk: &Chunk) -> Result<(), StoreError> {
        self.put_encoded(pos, encode(pos, chunk, self.registry)?)
    }

    /// Like [`put`](Self::put) for each, but compresses them on all cores.
    pub fn put_all(&mut self, chunks: &[(ChunkPos, Chunk)]) -> Result<(), StoreError> {
        let registry = self.registry;
        let encoded: Vec<_> =
            chunks.par_iter().map(|(pos, chunk)| encode(*pos, chunk, registry)).collect();
        chunks.iter().zip(encoded).try_for_each(|(&(pos, _), bytes)| self.put_encoded(pos, bytes?))
    }

    fn put_encoded(
        &mut self,
        pos: ChunkPos,
        (bytes, blocks): (Vec<u8>, Vec<BlockId>),
    ) -> Result<(), StoreError> {
        check_in_world(pos.origin())?;
        self.blocks.extend(blocks);
        self.disk.watch(tables::write_chunk(&mut self.chunks, pos, &bytes))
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

    /// Adds what every commit holds.
    pub(super) fn finish(mut self, history: &History) -> Result<(), StoreError> {
        std::mem::take(&mut self.blocks).into_iter().try_for_each(|block| self.put_looks(block))?;
        self.put_meta(FORMAT_KEY, &FORMAT.to_le_bytes())?;
        self.put_meta(HISTORY_KEY, &to_cbor(history).map_err(StoreError::Damaged)?)
    }

    /// Keeps a block's properties for a program that lacks its name. Only those that a game has
    /// registered itself replace what is kept.
    fn put_looks(&mut self, block: BlockId) -> Result<(), StoreError> {
        let source = self.registry.source(block);
        if source == Source::Guessed || block.is_air() {
            return Ok(());
        }
        let name = self.registry.name(block);
        let looks = to_cbor(self.registry.properties(block))
            .map_err(|cause| StoreError::Value { name: name.into(), cause })?;
        let key = format!("{LOOKS_PREFIX}{name}");
        let kept = self.disk.watch(self.meta.get(&*key))?;
        if kept.is_some_and(|kept| source == Source::Interned || kept.value() == looks) {
            return Ok(());
        }
        self.put_meta(&key, &looks)
    }

    fn put_meta(&mut self, key: &str, bytes: &[u8]) -> Result<(), StoreError> {
        self.disk.watch(self.meta.insert(key, bytes)).map(drop)
    }
}

impl fmt::Debug for Save<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").finish_non_exhaustive()
    }
}
