//! When each chunk last changed.

use super::{Loaded, World};
use crate::ChunkPos;

/// A moment in a world's history of changes: see [`World::mark_saved`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(pub(crate) u64);

impl Revision {
    #[inline]
    pub(super) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

impl World {
    /// The present moment.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn advance_revision(&mut self) -> Revision {
        self.revision.advance()
    }

    /// Records a change to a loaded chunk.
    #[inline]
    pub(crate) fn touch(&mut self, pos: ChunkPos) {
        self.loaded_mut(pos).changed = self.revision.advance();
    }

    pub(crate) fn note_time_passing(&mut self) {
        self.aged = self.revision.advance();
    }

    /// Records, as a chunk stops running, what the time until now has done to it.
    pub(crate) fn count_ageing_as_change(&mut self, pos: ChunkPos) {
        let loaded = &self.chunks[&pos];
        if self.aged > loaded.changed && loaded.ages() {
            self.loaded_mut(pos).changed = self.aged;
        }
    }

    /// Whether a chunk has changed after a moment. Time is a change to a running clock.
    pub(crate) fn has_changed_since(&self, loaded: &Loaded, moment: Revision) -> bool {
        loaded.changed > moment || self.aged > moment && loaded.ages()
    }

    /// Whether the chunk is loaded and has changes that no save holds. Time is a change to a chunk
    /// with a running clock.
    pub fn is_dirty(&self, pos: ChunkPos) -> bool {
        self.loaded(pos).is_some_and(|loaded| self.has_changed_since(loaded, loaded.saved))
    }

    /// Every dirty chunk, in no particular order.
    pub fn dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks.keys().copied().filter(|&pos| self.is_dirty(pos))
    }

    /// Records that a save holds the chunk as it was at `revision`. Later edits keep it dirty.
    ///
    /// This is for saves of your own. A store knows by itself what its file lacks.
    pub fn mark_saved(&mut self, pos: ChunkPos, revision: Revision) {
        if let Some(loaded) = self.chunks.get_mut(&pos) {
            loaded.saved = loaded.saved.max(revision);
        }
    }
}

impl Loaded {
    /// Whether it is as it came, apart from its clocks.
    #[cfg(feature = "terrain")]
    pub fn is_untouched(&self) -> bool {
        self.changed == self.arrived
    }

    fn ages(&self) -> bool {
        self.paused_at.is_none() && self.machines.as_ref().is_some_and(|machines| machines.ages())
    }
}
