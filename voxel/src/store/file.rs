//! Opens the database, and opens it again after the disk has failed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use redb::{
    Builder, CompactionMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction,
    ReadableDatabase, ReadableTable, StorageBackend, TableDefinition, TableError, WriteTransaction,
};

use tempfile::TempPath;

use super::recovery::CopyOnWrite;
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
    is_writable: bool,
}

enum Handle {
    Writable(Database),
    ReadOnly(ReadOnlyDatabase),
    /// For reading, from a file that was repaired only in memory.
    Recovered(Database),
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
        Self::new(move || open_read_only(&path))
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
        let handle = open()?;
        let is_writable = matches!(handle, Handle::Writable(_));
        Ok(Self {
            handle: Some(handle).into(),
            open: Box::new(open),
            failed: false.into(),
            is_writable,
        })
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Writes the last commit to a new file, which takes the place of any world at the path once it
    /// is whole.
    pub fn copy_to(&self, path: &Path) -> Result<(), StoreError> {
        let is_occupied = path.try_exists()? && path.metadata()?.len() > 0;
        // Holding the old one open keeps writers away from a file that is about to go.
        let _old = match is_occupied.then(|| open_read_only(path)) {
            None | Some(Err(StoreError::Damaged(_))) => None,
            Some(opened) => Some(opened?),
        };
        let source = self.read(Ok)?;
        let (draft, folder) = draft_beside(path)?;
        let copy = || {
            let mut database = builder().create(&draft)?;
            let transaction = begin_write(&database)?;
            copy_table(&source, &transaction, META)?;
            copy_table(&source, &transaction, CHUNKS)?;
            transaction.commit()?;
            database.compact(CompactionMode::Maximum)?;
            Ok::<_, redb::Error>(database.close()?)
        };
        self.watch(copy())?;
        draft.persist(path).map_err(|failure| failure.error)?;
        sync_folder(&folder)
    }

    pub fn read<T>(
        &self,
        work: impl FnOnce(ReadTransaction) -> Result<T, redb::Error>,
    ) -> Result<T, StoreError> {
        self.with_handle(|handle| {
            let transaction = match handle {
                Handle::Writable(database) | Handle::Recovered(database) => database.begin_read(),
                Handle::ReadOnly(database) => database.begin_read(),
            };
            self.watch(work(self.watch(transaction)?))
        })
    }

    pub fn begin_write(&self) -> Result<WriteTransaction, StoreError> {
        self.with_handle(|handle| match handle {
            Handle::Writable(database) => self.watch(begin_write(database)),
            Handle::ReadOnly(_) | Handle::Recovered(_) => Err(StoreError::ReadOnly),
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

fn open_read_only(path: &Path) -> Result<Handle, StoreError> {
    if !path.metadata()?.is_file() {
        return Err(StoreError::NotAWorld);
    }
    match builder().open_read_only(path) {
        // The last program did not close the file.
        Err(DatabaseError::RepairAborted) => {
            let backend = CopyOnWrite::new(File::open(path)?);
            let database = builder().create_with_backend(backend).map_err(fault)?;
            check_format(&database).map(|()| Handle::Recovered(database))
        }
        opened => {
            let database = opened.map_err(fault)?;
            check_format(&database).map(|()| Handle::ReadOnly(database))
        }
    }
}

fn copy_table<K: redb::Key + 'static>(
    from: &ReadTransaction,
    to: &WriteTransaction,
    table: TableDefinition<K, &[u8]>,
) -> Result<(), redb::Error> {
    let mut copy = to.open_table(table)?;
    for entry in from.open_table(table)?.iter()? {
        let (key, value) = entry?;
        copy.insert(key.value(), value.value())?;
    }
    Ok(())
}

fn check_format(database: &impl ReadableDatabase) -> Result<(), StoreError> {
    let meta = match database.begin_read().map_err(fault)?.open_table(META) {
        Err(TableError::Storage(error)) => return Err(fault(error)),
        table => table.map_err(|_| StoreError::NotAWorld)?,
    };
    let format = meta.get(FORMAT_KEY).map_err(fault)?;
    match format.and_then(|bytes| bytes.value().try_into().ok()).map(u32::from_le_bytes) {
        Some(1..=FORMAT) => Ok(()),
        Some(newer @ 1..) => Err(StoreError::NewerFormat(newer)),
        _ => Err(StoreError::NotAWorld),
    }
}

/// Makes the file under another name first, so that a kill never leaves half a world.
fn create(path: &Path) -> Result<(), StoreError> {
    let (draft, folder) = draft_beside(path)?;
    initialise(builder().create(&draft).map_err(fault)?)?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
            return Err(failure.error.into());
        }
        _ => {}
    }
    sync_folder(&folder)
}

/// An empty file in the folder of a path, and that folder.
fn draft_beside(path: &Path) -> Result<(TempPath, PathBuf), StoreError> {
    let folder = std::path::absolute(path)?.parent().ok_or(StoreError::NotAWorld)?.to_owned();
    // `make_in` gives the file the usual permissions, where `tempfile_in` would make it private.
    let draft = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
    Ok((draft.into_temp_path(), folder))
}

/// Makes a new name in a folder durable.
fn sync_folder(folder: &Path) -> Result<(), StoreError> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

fn initialise(database: Database) -> Result<(), redb::Error> {
    let transaction = begin_write(&database)?;
    transaction.open_table(META)?.insert(FORMAT_KEY, &FORMAT.to_le_bytes()[..])?;
    transaction.open_table(CHUNKS)?;
    transaction.commit()?;
    Ok(database.close()?)
}
