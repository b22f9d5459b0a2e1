//! The changes that some feed has yet to read.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use super::{Change, Feed};

/// The number of the next change that a feed will read. The log watches it, and so learns when the
/// feed has been dropped.
pub(super) type Cursor = Arc<AtomicU64>;

/// How often a world that nobody reads looks whether its feeds are still there.
const CHANGES_PER_TRIM: usize = 4096;

#[derive(Default)]
pub(crate) struct Log {
    changes: VecDeque<Change>,
    /// The number of the first of them.
    first: u64,
    readers: Vec<Weak<AtomicU64>>,
}

impl Log {
    #[inline]
    pub fn is_read(&self) -> bool {
        !self.readers.is_empty()
    }

    /// Makes the change only if there is a reader.
    #[inline]
    pub fn push_with(&mut self, change: impl FnOnce() -> Change) {
        if self.is_read() {
            self.append(change());
        }
    }

    #[cold]
    fn append(&mut self, change: Change) {
        if self.changes.len() == Feed::LIMIT {
            self.changes.pop_front();
            self.first += 1;
        }
        self.changes.push_back(change);
        if self.end().is_multiple_of(CHANGES_PER_TRIM as u64) {
            self.trim();
        }
    }

    pub(super) fn add_reader(&mut self) -> Cursor {
        self.trim();
        let cursor = Arc::new(AtomicU64::new(self.end()));
        self.readers.push(Arc::downgrade(&cursor));
        cursor
    }

    /// Moves a cursor to the end. Gives the changes that it passed, unless some are gone.
    pub(super) fn read(&mut self, cursor: &Cursor) -> Option<Vec<Change>> {
        let skipped = cursor.swap(self.end(), Relaxed).checked_sub(self.first);
        let changes =
            skipped.map(|skipped| self.changes.range(skipped as usize..).copied().collect());
        // With many readers, the last of a round is the one that lets anything go.
        if skipped.is_none_or(|skipped| skipped == 0) && !self.changes.is_empty() {
            self.trim();
        }
        changes
    }

    fn end(&self) -> u64 {
        self.first + self.changes.len() as u64
    }

    fn trim(&mut self) {
        self.readers.retain(|reader| reader.strong_count() > 0);
        let cursors = self.readers.iter().filter_map(Weak::upgrade);
        let slowest = cursors.map(|cursor| cursor.load(Relaxed)).min().unwrap_or(self.end());
        let read = slowest.saturating_sub(self.first);
        self.changes.drain(..read as usize);
        self.first += read;
        if self.changes.is_empty() {
            self.changes.shrink_to(CHANGES_PER_TRIM);
        }
    }
}
