//! Lets a reader open the file of a writer that was killed, without changing it.
//!
//! redb repairs such a file by writing to it. Here those writes stay in memory, and the locks are
//! shared, so any number of readers can do so at once, with or without the right to write.

use std::collections::HashMap;
use std::fs::File;
use std::ops::{Bound, Range, RangeBounds};
use std::sync::{Mutex, MutexGuard, PoisonError};

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

const PAGE: u64 = 4096;

#[derive(Debug)]
pub(super) struct CopyOnWrite {
    file: FileBackend,
    changes: Mutex<Changes>,
}

#[derive(Debug, Default)]
struct Changes {
    pages: HashMap<u64, Vec<u8>>,
    /// `None` while it is the file's own, which must not be asked before the file is locked.
    len: Option<u64>,
    /// The shortest that it has been. The file's bytes past this read as zeros.
    cut: Option<u64>,
}

impl CopyOnWrite {
    pub fn new(file: File) -> Self {
        Self { file: FileBackend::new(file), changes: Mutex::default() }
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_page(&self, changes: &Changes, page: u64) -> Result<Vec<u8>, BackendError> {
        if let Some(bytes) = changes.pages.get(&page) {
            return Ok(bytes.clone());
        }
        let end = self.file.len()?.min(changes.cut.unwrap_or(u64::MAX));
        let mut bytes = vec![0; PAGE as usize];
        let stored = end.saturating_sub(page * PAGE).min(PAGE);
        self.file.read(page * PAGE, &mut bytes[..stored as usize])?;
        Ok(bytes)
    }
}

/// Each page that some bytes touch, with their range in that page and among the bytes.
fn pieces(offset: u64, len: usize) -> impl Iterator<Item = (u64, Range<usize>, Range<usize>)> {
    let end = offset + len as u64;
    (offset / PAGE..end.div_ceil(PAGE)).map(move |page| {
        let (from, to) = (offset.max(page * PAGE), end.min((page + 1) * PAGE));
        let after = |start: u64| (from - start) as usize..(to - start) as usize;
        (page, after(page * PAGE), after(offset))
    })
}

impl StorageBackend for CopyOnWrite {
    fn len(&self) -> Result<u64, BackendError> {
        self.changes().len.map_or_else(|| self.file.len(), Ok)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        if offset.saturating_add(out.len() as u64) > self.len()? {
            return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
        }
        let changes = self.changes();
        for (page, in_page, in_out) in pieces(offset, out.len()) {
            out[in_out].copy_from_slice(&self.read_page(&changes, page)?[in_page]);
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        let mut changes = self.changes();
        (changes.len, changes.cut) = (Some(len), Some(changes.cut.map_or(len, |cut| cut.min(len))));
        changes.pages.retain(|&page, bytes| {
            bytes[len.saturating_sub(page * PAGE).min(PAGE) as usize..].fill(0);
            page * PAGE < len
        });
        Ok(())
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let mut changes = self.changes();
        for (page, in_page, in_data) in pieces(offset, data.len()) {
            let mut bytes = self.read_page(&changes, page)?;
            bytes[in_page].copy_from_slice(&data[in_data]);
            changes.pages.insert(page, bytes);
        }
        Ok(())
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    /// Shares the lock on the file's own bytes, which keeps writers out. redb's further ranges lie
    /// far past the end, and holding those would tell other readers that a writer is there.
    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        if (start, end).contains(&0) {
            self.file.try_lock_shared_range(start, end)
        } else {
            Ok(true)
        }
    }

    /// Closing releases the lock.
    fn unlock_range(&self, _: Bound<u64>, _: Bound<u64>) -> Result<(), BackendError> {
        Ok(())
    }
}
