//! Where each chunk came from, and which are in a file, so that no saved chunk is replaced unseen.

use super::{Revision, World};
use crate::ChunkPos;
use crate::space::ChunkSet;

/// How a chunk came into the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "store"), expect(dead_code, reason = "the store makes the others"))]
pub(crate) enum Origin {
    /// An edit made it out of nothing.
    Edit,
    Inserted,
    Generated,
    /// It is the air that stands for a chunk which was never saved.
    Absent,
    /// It was read from a file that held this world as of that revision.
    Read(Revision),
}

/// Which chunks exist in the files that a world has met.
#[derive(Default)]
pub(crate) struct Saves {
    pub held: ChunkSet,
    /// Those of them that this world has not seen, and so must not replace.
    pub unread: ChunkSet,
    /// Those that the game has allowed it to replace all the same.
    pub overwritable: ChunkSet,
    #[cfg(feature = "store")]
    pub link: crate::store::Link,
}

impl Saves {
    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn holds(&self, pos: ChunkPos) -> bool {
        self.held.contains(pos)
    }

    pub fn is_unread(&self, pos: ChunkPos) -> bool {
        self.unread.contains(pos) && !self.overwritable.contains(pos)
    }

    pub(super) fn chunk_came(&mut self, pos: ChunkPos, origin: Origin) {
        match origin {
            Origin::Read(_) => {
                self.held.insert(pos);
                self.unread.remove(pos);
                self.overwritable.remove(pos);
            }
            // Even if the world once had the saved chunk, this one holds nothing of it.
            Origin::Edit if self.holds(pos) => self.unread.insert(pos),
            _ => {}
        }
    }
}

impl World {
    /// Allows this world's chunk at a position, or the next that is inserted there, to replace a
    /// saved one that the world has never loaded.
    pub fn overwrite_saved(&mut self, pos: ChunkPos) {
        self.saves.overwritable.insert(pos);
    }

    /// Whether generating may put a chunk here: none is saved, and none is loaded but the air that
    /// stands for a gap.
    #[cfg(feature = "terrain")]
    pub(crate) fn is_gap(&self, pos: ChunkPos) -> bool {
        let is_air =
            |loaded: &super::Loaded| loaded.origin == Origin::Absent && loaded.is_untouched();
        !self.saves.holds(pos) && self.loaded(pos).is_none_or(is_air)
    }
}
