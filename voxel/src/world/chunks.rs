//! Whole chunks coming and going, and which of them need saving.

use super::{Loaded, World};
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error};

/// A moment in a world's history of changes: see [`World::mark_saved`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

impl Revision {
    #[inline]
    pub(super) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

impl World {
    /// Says whether there are chunks that are not in memory. If so, a write to a missing chunk is
    /// refused; if not, as at first, it makes the chunk.
    pub fn set_streamed(&mut self, streamed: bool) {
        if std::mem::replace(&mut self.streamed, streamed) != streamed {
            self.streaming_changed();
        }
    }

    /// What [`set_streamed`](Self::set_streamed) was last told.
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// A loaded chunk's blocks and opaque tile entities.
    #[inline]
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.get(&pos).map(|loaded| &loaded.chunk)
    }

    /// Every loaded chunk, in no particular order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (ChunkPos, &Chunk)> {
        self.chunks.iter().map(|(&pos, loaded)| (pos, &loaded.chunk))
    }

    /// Puts a whole chunk in the place of whatever was there. It is dirty until it is
    /// [marked as saved](Self::mark_saved).
    ///
    /// Each block that was registered with a tile entity gets its machine: the saved one, or a new one
    /// if the chunk has no data for it. All other data is kept as it is.
    ///
    /// # Errors
    /// If it is outside the world, holds an id of another registry, or a saved machine that no longer
    /// fits its type.
    pub fn insert_chunk(&mut self, pos: ChunkPos, mut chunk: Chunk) -> Result<(), Error> {
        if !Bounds::WORLD.contains(pos.origin()) {
            return Err(Error::OutOfRange(pos.origin()));
        }
        let mut highest = BlockId::AIR;
        for (_, section) in chunk.sections() {
            section.may_hold(|block| {
                highest = highest.max(block);
                false
            });
        }
        self.check_known(highest)?;
        let revived = self.revive_tiles(pos, &mut chunk)?;

        self.remove_chunk(pos);
        for (y, _) in chunk.sections().filter(|(_, section)| section.is_loose()) {
            self.packer.add(pos.section(y));
        }
        let changed = self.revision.advance();
        self.put(pos, Loaded { chunk, changed, ..Loaded::default() });
        if self.registry.has_machines() {
            self.bring_to_life(pos, revived);
        }
        Ok(())
    }

    pub(super) fn put(&mut self, pos: ChunkPos, loaded: Loaded) {
        self.chunks.insert(pos, loaded);
        self.chunk_came(pos);
        self.activity.unpark(pos);
    }

    /// Drops a chunk with its tile entities, and says whether it was loaded.
    pub fn remove_chunk(&mut self, pos: ChunkPos) -> bool {
        if self.chunks.contains_key(&pos) {
            self.chunk_going(pos);
        }
        let Some(loaded) = self.chunks.remove(&pos) else {
            return false;
        };
        self.activity.ticking.remove_chunk(pos);
        self.dismiss_tiles(pos, &loaded);
        true
    }

    /// A copy of a loaded chunk for another thread, with its machines as data.
    ///
    /// # Errors
    /// If it is not loaded, or a machine refuses to be serialized.
    pub fn snapshot(&self, pos: ChunkPos) -> Result<Chunk, Error> {
        let loaded = self.chunks.get(&pos).ok_or(Error::NotLoaded(pos))?;
        let mut copy = loaded.chunk.clone();
        self.save_tiles(pos, loaded, &mut copy)?;
        Ok(copy)
    }

    /// The present moment.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn note_time_passing(&mut self) {
        self.aged = self.revision.advance();
    }

    /// Whether the chunk is loaded and has changes that no save holds. Time is a change to a
    /// tile entity with a running clock.
    pub fn is_dirty(&self, pos: ChunkPos) -> bool {
        self.chunks.get(&pos).is_some_and(|loaded| {
            loaded.changed > loaded.saved
                || self.aged > loaded.saved && self.has_ageing_tiles(pos, loaded)
        })
    }

    /// Every dirty chunk, in no particular order.
    pub fn dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks.keys().copied().filter(|&pos| self.is_dirty(pos))
    }

    /// Whether an edit made the chunk out of nothing, and no save holds it yet. Such a chunk must
    /// not be saved over another.
    pub fn began_empty(&self, pos: ChunkPos) -> bool {
        self.chunks.get(&pos).is_some_and(|loaded| loaded.began_empty)
    }

    /// Records that a save holds the chunk as it was at `revision`. Later edits keep it dirty.
    pub fn mark_saved(&mut self, pos: ChunkPos, revision: Revision) {
        if let Some(loaded) = self.chunks.get_mut(&pos) {
            loaded.saved = loaded.saved.max(revision);
            loaded.began_empty = false;
        }
    }
}
