//! Opens the database, and opens it again after the disk has failed.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use redb::{
    Builder, CompactionMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction,
    ReadableDatabase, StorageBackend, TableError, WriteTransaction,
};

use super::tables::{CHUNKS, FORMAT_KEY, META};
use super::{FORMAT, StoreError};

/// Enough for the branches of the tree; the system caches the rest. redb's default is a gigabyte.
const CACHE_BYTES: usize = 2 << 20;

type Opener = dyn Fn() -> Result<Handle, StoreError> + Send + Sync;

pub(super) struct Disk {
    open: Box<Opener>,
    handle: RwLock<Option<Handle>>,
    /// redb refuses all work after an I/O error, until it is opened again.
    failed: AtomicBool,
}

enum Handle {
    Writable(Database),
    ReadOnly(ReadOnlyDatabase),
}

impl Disk {
    pub fn writable(path: &Path) -> Result<Self, StoreError> {
        if !path.try_exists()? {
            create(path)?;
        }
        // A later change of the working directory must not change which file is reopened.
        let path = std::path::absolute(path)?;
        Self::new(move || {
            // A writable open changes the file, so a newer format must be found out before.
            drop(open_read_only(&path)?);
            Ok(Handle::Writable(builder().open(&path).map_err(fault)?))
        })
    }

    pub fn read_only(path: &Path) -> Result<Self, StoreError> {
        let path = std::path::absolute(path)?;
        Self::new(move || open_read_only(&path).map(Handle::ReadOnly))
    }

    pub fn on_backend<B: StorageBackend>(
        backend: impl Fn() -> B + Send + Sync + 'static,
    ) -> Result<Self, StoreError> {
        if backend().len().map_err(|error| fault(DatabaseError::from(error)))? == 0 {
            initialise(builder().create_with_backend(backend()).map_err(fault)?)?;
        }
        Self::new(move || {
            let database = builder().create_with_backend(backend()).map_err(fault)?;
            check_format(&database)?;
            Ok(Handle::Writable(database))
        })
    }

    fn new(
        open: impl Fn() -> Result<Handle, StoreError> + Send + Sync + 'static,
    ) -> Result<Self, StoreError> {
        Ok(Self { handle: Some(open()?).into(), open: Box::new(open), failed: false.into() })
    }

    pub fn read<T>(
        &self,
        work: impl FnOnce(ReadTransaction) -> Result<T, redb::Error>,
    ) -> Result<T, StoreError> {
        self.with_handle(|handle| {
            let transaction = match handle {
                Handle::Writable(database) => database.begin_read(),
                Handle::ReadOnly(database) => database.begin_read(),
            };
            self.watch(work(self.watch(transaction)?))
        })
    }

    pub fn begin_write(&self) -> Result<WriteTransaction, StoreError> {
        self.with_handle(|handle| match handle {
            Handle::Writable(database) => self.watch(begin_write(database)),
            Handle::ReadOnly(_) => Err(StoreError::ReadOnly),
        })
    }

    pub fn compact(&mut self) -> Result<(), StoreError> {
        self.with_handle(|_| Ok(()))?;
        let result = match self.handle.get_mut().unwrap_or_else(PoisonError::into_inner) {
            Some(Handle::Writable(database)) => database.compact(CompactionMode::Maximum),
            _ => return Err(StoreError::ReadOnly),
        };
        self.watch(result).map(drop)
    }

    /// Every result of redb's must pass through here.
    pub fn watch<T>(&self, result: Result<T, impl Into<redb::Error>>) -> Result<T, StoreError> {
        result.map_err(|error| {
            let error = error.into();
            if !matches!(error, redb::Error::Corrupted(_)) {
                self.failed.store(true, Ordering::Relaxed);
            }
            error.into()
        })
    }

    fn with_handle<T>(
        &self,
        work: impl FnOnce(&Handle) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        loop {
            if !self.failed.load(Ordering::Relaxed)
                && let Some(handle) = &*self.handle.read().unwrap_or_else(PoisonError::into_inner)
            {
                return work(handle);
            }
            let mut handle = self.handle.write().unwrap_or_else(PoisonError::into_inner);
            if self.failed.swap(false, Ordering::Relaxed) || handle.is_none() {
                // The old handle holds the file's lock.
                *handle = None;
                *handle = Some((self.open)()?);
            }
        }
    }
}

fn fault(error: impl Into<redb::Error>) -> StoreError {
    error.into().into()
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    // Without the check, a flipped bit can give a wrong value, a missing key or a panic.
    builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
    builder
}

fn begin_write(database: &Database) -> Result<WriteTransaction, redb::Error> {
    let mut transaction = database.begin_write()?;
    // With one phase, damage to the last save looks like a crash during it, and gives the one before.
    transaction.set_two_phase_commit(true);
    Ok(transaction)
}

fn open_read_only(path: &Path) -> Result<ReadOnlyDatabase, StoreError> {
    if !path.metadata()?.is_file() {
        return Err(StoreError::NotAWorld);
    }
    let database = match builder().open_read_only(path) {
        // The last program did not close the file, which only a writer can recover from.
        Err(DatabaseError::RepairAborted) => {
            builder().open(path).and_then(Database::close).map_err(fault)?;
            builder().open_read_only(path)
        }
        opened => opened,
    };
    let database = database.map_err(fault)?;
    check_format(&database)?;
    Ok(database)
}

fn check_format(database: &impl ReadableDatabase) -> Result<(), StoreError> {
    let meta = match database.begin_read().map_err(fault)?.open_table(META) {
        Err(TableError::Storage(error)) => return Err(fault(error)),
        table => table.map_err(|_| StoreError::NotAWorld)?,
    };
    let format = redb::ReadableTable::get(&meta, FORMAT_KEY).map_err(fault)?;
    match format.and_then(|bytes| bytes.value().try_into().ok()).map(u32::from_le_bytes) {
        Some(FORMAT) => Ok(()),
        Some(newer @ FORMAT..) => Err(StoreError::NewerFormat(newer)),
        _ => Err(StoreError::NotAWorld),
    }
}

/// Makes the file under another name first, so that a kill never leaves half a world.
fn create(path: &Path) -> Result<(), StoreError> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(StoreError::NotAWorld)?;
    // `make_in` gives the file the usual permissions, where `tempfile_in` would make it private.
    let draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_temp_path();
    initialise(builder().create(&draft).map_err(fault)?)?;
    match draft.persist_noclobber(&path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
            return Err(failure.error.into());
        }
        _ => {}
    }
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}

fn initialise(database: Database) -> Result<(), redb::Error> {
    let transaction = begin_write(&database)?;
    transaction.open_table(META)?.insert(FORMAT_KEY, &FORMAT.to_le_bytes()[..])?;
    transaction.open_table(CHUNKS)?;
    transaction.commit()?;
    Ok(database.close()?)
}
