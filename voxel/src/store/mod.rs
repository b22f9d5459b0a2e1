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

mod check;
mod codec;
mod delta;
mod error;
mod file;
mod history;
mod link;
mod load;
mod recovery;
mod save;
mod tables;
mod values;

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use redb::ReadableTable;
use serde::de::DeserializeOwned;

pub use codec::{decode_chunk, encode_chunk};
pub use error::StoreError;
pub(crate) use history::Stamp;
pub(crate) use link::{Baseline, Link, Purpose};
pub use redb;
pub use save::Save;
pub use values::Values;

use crate::cbor::from_cbor;
use crate::random::unique_id;
use crate::{BlockId, Chunk, ChunkPos, Error, Registry, World};
use file::Disk;
use history::History;
use tables::{CHUNKS, HISTORY_KEY, META, SEED_KEY, VALUE_PREFIX};

/// The version of the format that this release writes.
pub const FORMAT: u32 = 2;

/// How many chunks the cores are given at once.
const BATCH: usize = 256;

/// An open world file. Threads can share it, and dropping it closes the file.
///
/// Every call can fail with [`StoreError::Io`], after which the store can be used again.
pub struct Store {
    disk: Disk,
    id: u64,
    /// Stands for the unknown writer of a file without a history, as those of format 1 are.
    fingerprint: OnceLock<u64>,
}

impl Store {
    fn new(disk: Disk) -> Self {
        Self { disk, id: unique_id(), fingerprint: OnceLock::new() }
    }

    /// Opens a world, or creates it if there is no such file. Reads the whole file, to verify it.
    ///
    /// # Errors
    /// If the file is open already, damaged, no world, or of a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        Disk::writable(path.as_ref()).map(Self::new)
    }

    /// Opens a world that exists, beside any other readers. It never changes the file.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        Disk::read_only(path.as_ref()).map(Self::new)
    }

    /// Keeps a world in storage of your own; empty storage becomes a new world. Every call of
    /// `backend` must give a handle to the same storage.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn with_backend<B: redb::StorageBackend>(
        backend: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Self, StoreError> {
        Disk::on_backend(backend).map(Self::new)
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
        let intern = |name: &str| self.intern(name, registry);
        bytes.map(|bytes| codec::decode(pos, &bytes, &intern)).transpose()
    }

    /// Saves, in one durable commit, the values and all that this file lacks of the loaded chunks.
    /// What was saved to another store makes no difference.
    ///
    /// # Errors
    /// If the disk fails, something could not be loaded again, or with [`StoreError::NeverLoaded`]
    /// or [`StoreError::OtherWorld`]. The file and the world lose nothing.
    pub fn save(&self, world: &mut World, values: Values) -> Result<(), StoreError> {
        let registry = world.registry().clone();
        let (mut baseline, mut unsaved) = (Baseline::Nothing, Vec::new());
        let ((), stamp) = self.commit(&registry, |save| {
            baseline = self.reconcile(world, Purpose::Save)?.ok_or(StoreError::OtherWorld)?;
            let positions = world.chunks().map(|(pos, _)| pos);
            unsaved.extend(positions.filter(|&pos| baseline.lacks(world, pos)));
            unsaved.sort_unstable();
            for batch in unsaved.chunks(BATCH) {
                let chunks = batch.iter().map(|&pos| Ok((pos, world.snapshot_to_save(pos)?)));
                save.put_all(&chunks.collect::<Result<Vec<_>, StoreError>>()?)?;
            }
            save.put_activity(&world.save_activity()?)?;
            save.put_values(values)?;
            Ok::<_, StoreError>(((), Some(world.next_stamp())))
        })?;
        baseline.advance(world, stamp, unsaved);
        Ok(())
    }

    /// [Saves](Self::save) the world, and then [copies](Self::copy_to) the whole file to a path.
    ///
    /// # Errors
    /// As for those two.
    pub fn backup(
        &self,
        world: &mut World,
        values: Values,
        path: impl AsRef<Path>,
    ) -> Result<(), StoreError> {
        self.save(world, values)?;
        self.copy_to(path)
    }

    /// Writes the whole of the last save to another file. An older world at that path is replaced,
    /// but only once the copy is whole and on the disk.
    ///
    /// # Errors
    /// If the disk fails, or the path is a file that is being written, of a newer format, or no world.
    pub fn copy_to(&self, path: impl AsRef<Path>) -> Result<(), StoreError> {
        self.disk.copy_to(path.as_ref())
    }

    /// Makes one save without a world in memory. It is committed if `work` succeeds, and leaves no
    /// trace otherwise. Other saves wait for it.
    pub fn write<T, E: From<StoreError>>(
        &self,
        registry: &Registry,
        work: impl FnOnce(&mut Save) -> Result<T, E>,
    ) -> Result<T, E> {
        self.commit(registry, |save| Ok((work(save)?, None))).map(|(result, _)| result)
    }

    /// Commits what `work` writes, under the stamp of the world that it gives, or else of this store.
    pub(crate) fn commit<T, E: From<StoreError>>(
        &self,
        registry: &Registry,
        work: impl FnOnce(&mut Save) -> Result<(T, Option<Stamp>), E>,
    ) -> Result<(T, Stamp), E> {
        let transaction = self.disk.begin_write()?;
        let mut history = self.history()?;
        let mut save = Save::new(&self.disk, &transaction, registry)?;
        let (result, stamp) = work(&mut save)?;
        let revision = history.revision_of(self.id).unwrap_or(0) + 1;
        let stamp = stamp.unwrap_or(Stamp { writer: self.id, revision });
        history.add(stamp);
        save.finish(&history)?;
        self.disk.watch(transaction.commit())?;
        Ok((result, stamp))
    }

    /// Makes the file as small as it can be. Saves reuse free space without this.
    pub fn compact(&mut self) -> Result<(), StoreError> {
        self.disk.compact()
    }

    fn history(&self) -> Result<History, StoreError> {
        if let Some(bytes) = self.meta(HISTORY_KEY)? {
            return from_cbor(&bytes)
                .map_err(|cause| StoreError::Damaged(format!("its list of writers: {cause}")));
        }
        let writer = match self.fingerprint.get() {
            Some(&known) => known,
            None => self.disk.read(|file| {
                let chunks = tables::fingerprint(&file.open_table(CHUNKS)?)?;
                let whole = chunks ^ tables::fingerprint(&file.open_table(META)?)?;
                Ok(*self.fingerprint.get_or_init(|| whole))
            })?,
        };
        let mut history = History::default();
        history.add(Stamp { writer, revision: 0 });
        Ok(history)
    }

    /// Finds a saved block, or registers it with the properties that it was saved with.
    fn intern(&self, name: &str, registry: &Registry) -> Result<BlockId, Error> {
        let looks = || self.disk.read(|file| Ok(tables::looks(&file.open_table(META)?, name)?));
        registry.intern_saved(name, || looks().ok()?)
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
