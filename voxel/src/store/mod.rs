//! Saved worlds: one file, whose every save is whole or absent.
//!
//! ```
//! use voxel::store::{Store, Values};
//! use voxel::{Registry, World, ivec3};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("my.world");
//! let store = Store::open(path)?;
//! let mut world = World::new(Registry::new());
//! store.load_all(&mut world)?;
//! world.set(ivec3(1, 2, 3), world.registry().intern("stone")?)?;
//! store.save(&mut world, Values::new().with("score", &12))?;
//! assert_eq!(store.value("score")?, Some(12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod codec;
mod error;
mod file;
mod save;
mod tables;
mod values;

use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use redb::ReadableTable;
use serde::de::{DeserializeOwned, IgnoredAny};

pub use codec::{decode_chunk, encode_chunk};
pub use error::StoreError;
pub use redb;
pub use save::Save;
pub use values::Values;

use crate::behaviour::from_cbor;
use crate::{Bounds, Chunk, ChunkPos, Error, Registry, World};
use file::Disk;
use tables::{ACTIVITY_KEY, CHUNKS, META, SEED_KEY, VALUE_PREFIX};

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;

/// The most chunks that one [`Store::load`] may cover.
const LOAD_LIMIT: u128 = 1 << 20;

/// How many chunks the cores are given at once.
const BATCH: usize = 256;

/// An open world file. Threads can share it, and dropping it closes the file.
///
/// Every call can fail with [`StoreError::Io`], after which the store can be used again.
pub struct Store {
    disk: Disk,
}

impl Store {
    /// Opens a world, or creates it if there is no such file. Reads the whole file, to verify it.
    ///
    /// # Errors
    /// If the file is open already, damaged, no world, or of a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        Disk::writable(path.as_ref()).map(|disk| Self { disk })
    }

    /// Opens a world that exists, beside any other readers. The file is changed only if the last
    /// program to write it was killed, to recover its last save.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        Disk::read_only(path.as_ref()).map(|disk| Self { disk })
    }

    /// Keeps a world in storage of your own; empty storage becomes a new world. Every call of
    /// `backend` must give a handle to the same storage.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn with_backend<B: redb::StorageBackend>(
        backend: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Self, StoreError> {
        Disk::on_backend(backend).map(|disk| Self { disk })
    }

    /// The seed of the world's terrain, if it has any.
    pub fn seed(&self) -> Result<Option<u64>, StoreError> {
        self.meta(SEED_KEY)?.map(|bytes| parse_seed(&bytes)).transpose()
    }

    /// One of the game's [`Values`].
    ///
    /// # Errors
    /// If it is no `T`.
    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, StoreError> {
        let bytes = self.meta(&format!("{VALUE_PREFIX}{name}"))?;
        let value = bytes.map(|bytes| from_cbor(&bytes)).transpose();
        value.map_err(|cause| StoreError::Value { name: name.into(), cause })
    }

    /// Every saved chunk, sorted.
    pub fn positions(&self) -> Result<Vec<ChunkPos>, StoreError> {
        self.disk.read(|file| Ok(tables::positions(&file.open_table(CHUNKS)?)?))
    }

    /// Whether the chunk is saved.
    pub fn contains(&self, pos: ChunkPos) -> Result<bool, StoreError> {
        self.disk.read(|file| Ok(tables::has_chunk(&file.open_table(CHUNKS)?, pos)?))
    }

    /// Reads one chunk, and registers the blocks that the registry lacks.
    ///
    /// # Errors
    /// If it is damaged. `None` means that it was never saved.
    pub fn chunk(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, StoreError> {
        let bytes =
            self.disk.read(|file| Ok(tables::read_chunk(&file.open_table(CHUNKS)?, pos)?))?;
        bytes.map(|bytes| decode_chunk(pos, &bytes, registry)).transpose()
    }

    /// Loads every saved chunk that the world lacks.
    ///
    /// # Errors
    /// If a chunk is damaged, or a tile entity does not fit its machine.
    pub fn load_all(&self, world: &mut World) -> Result<(), StoreError> {
        self.load_each(world, self.positions()?)
    }

    /// Loads the chunks that a box touches, with air for those never saved. The world becomes
    /// [streamed](World::set_streamed), so it refuses writes anywhere else.
    ///
    /// # Errors
    /// As for [`load_all`](Self::load_all), or if the box touches more than 2²⁰ chunks.
    pub fn load(&self, world: &mut World, area: Bounds) -> Result<(), StoreError> {
        if area.map(|pos| pos.with_y(0) >> 4).volume() > LOAD_LIMIT {
            return Err(Error::TooLarge(area).into());
        }
        world.set_streamed(true);
        self.load_each(world, area.chunks().collect())
    }

    /// Saves, in one durable commit, the values and each chunk that is dirty or not in the file.
    ///
    /// # Errors
    /// If the disk fails, or with [`StoreError::NeverLoaded`]. The chunks stay dirty.
    pub fn save(&self, world: &mut World, values: Values) -> Result<(), StoreError> {
        let mut positions: Vec<_> = world.chunks().map(|(pos, _)| pos).collect();
        positions.sort_unstable();
        self.write(world.registry(), |save| {
            for batch in positions.chunks(BATCH) {
                let mut unsaved = Vec::new();
                for &pos in batch {
                    let is_saved = save.contains(pos)?;
                    if is_saved && world.began_empty(pos) {
                        return Err(StoreError::NeverLoaded(pos));
                    }
                    // A world that came from another file is clean, and yet is not in this one.
                    if world.is_dirty(pos) || !is_saved && world.snapshot(pos)? != Chunk::new() {
                        unsaved.push((pos, world.snapshot(pos)?));
                    }
                }
                save.put_all(&unsaved)?;
            }
            save.put_activity(&world.save_activity()?)?;
            save.put_values(values)
        })?;
        let now = world.revision();
        positions.into_iter().for_each(|pos| world.mark_saved(pos, now));
        Ok(())
    }

    /// Makes one save without a world in memory. It is committed if `work` succeeds, and leaves no
    /// trace otherwise. Other saves wait for it.
    pub fn write<T, E: From<StoreError>>(
        &self,
        registry: &Registry,
        work: impl FnOnce(&mut Save) -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = self.disk.begin_write()?;
        let result = work(&mut Save::new(&self.disk, &transaction, registry)?)?;
        self.disk.watch(transaction.commit())?;
        Ok(result)
    }

    /// Makes the file as small as it can be. Saves reuse free space without this.
    pub fn compact(&mut self) -> Result<(), StoreError> {
        self.disk.compact()
    }

    /// Reads everything, and returns each fault. `progress` is told the chunks done, and their total.
    pub fn check(
        &self,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<StoreError>, StoreError> {
        let keys: Vec<String> = self.disk.read(|file| {
            file.open_table(META)?.iter()?.map(|entry| Ok(entry?.0.value().to_owned())).collect()
        })?;
        let names = keys.iter().filter_map(|key| key.strip_prefix(VALUE_PREFIX));
        let mut faults: Vec<_> =
            names.filter_map(|name| self.value::<IgnoredAny>(name).err()).collect();
        faults.extend(self.seed().err());
        let (positions, registry) = (self.positions()?, Registry::new());
        for (done, batch) in (0..).step_by(BATCH).zip(positions.chunks(BATCH)) {
            progress(done, positions.len());
            faults.par_extend(batch.par_iter().filter_map(|&pos| self.chunk(pos, &registry).err()));
        }
        Ok(faults)
    }

    /// Gives a world the tick count and the waiting changes of the last save.
    pub(crate) fn load_activity(&self, world: &mut World) -> Result<(), StoreError> {
        Ok(self.meta(ACTIVITY_KEY)?.map_or(Ok(()), |bytes| world.load_activity(&bytes))?)
    }

    fn load_each(&self, world: &mut World, mut positions: Vec<ChunkPos>) -> Result<(), StoreError> {
        if world.chunks().len() == 0 {
            self.load_activity(world)?;
        }
        positions.retain(|&pos| world.chunk(pos).is_none());
        let registry = world.registry();
        let chunks: Vec<_> =
            positions.par_iter().map(|&pos| self.chunk(pos, registry)).collect::<Result<_, _>>()?;
        for (pos, chunk) in positions.into_iter().zip(chunks) {
            world.insert_chunk(pos, chunk.unwrap_or_default())?;
            world.mark_saved(pos, world.revision());
        }
        Ok(())
    }

    fn meta(&self, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.disk
            .read(|file| Ok(file.open_table(META)?.get(key)?.map(|bytes| bytes.value().to_vec())))
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}

fn parse_seed(bytes: &[u8]) -> Result<u64, StoreError> {
    let bytes =
        bytes.try_into().map_err(|_| StoreError::Damaged("its seed is not eight bytes".into()))?;
    Ok(u64::from_le_bytes(bytes))
}
