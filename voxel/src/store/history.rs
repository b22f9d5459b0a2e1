//! Who has written to a file. It travels with a copy, so each copy knows what it holds.

use serde::{Deserialize, Serialize};

/// How many writers a file remembers.
const WRITERS: usize = 256;

/// One commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// The id of a world, or of a store that wrote without one.
    pub writer: u64,
    /// The world's revision, or the count of the store's commits.
    pub revision: u64,
}

/// The last commit of each of the latest writers, newest last.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct History(Vec<Stamp>);

impl History {
    pub fn last(&self) -> Option<Stamp> {
        self.0.last().copied()
    }

    pub fn revision_of(&self, writer: u64) -> Option<u64> {
        self.0.iter().find(|stamp| stamp.writer == writer).map(|stamp| stamp.revision)
    }

    pub fn add(&mut self, stamp: Stamp) {
        self.0.retain(|earlier| earlier.writer != stamp.writer);
        self.0.push(stamp);
        self.0.drain(..self.0.len().saturating_sub(WRITERS));
    }
}
