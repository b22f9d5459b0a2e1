//! Decides what a world takes from a file, and what the file lacks. Loading, saving and streaming
//! all begin with [`Store::reconcile`].
//!
//! A file is *related* to a world if the world has saved to it or to its original, or it is the
//! world's *home*: the one file whose clock and waiting changes the world has taken over.

use super::history::{History, Stamp};
use super::tables::ACTIVITY_KEY;
use super::{Store, StoreError};
use crate::behaviour::LoadedActivity;
use crate::world::{Loaded, Origin};
use crate::{Chunk, ChunkPos, Revision, World};

/// What a world remembers of the files that it has met.
#[derive(Default)]
pub(crate) struct Link {
    /// The store of its home, and the last commit there when they met.
    home: Option<(u64, Stamp)>,
    has_saved: bool,
    /// The commit whose chunks were last listed.
    listed: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Load,
    Save,
    Stream,
}

/// How much of a world a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Baseline {
    /// Nothing: the file is empty, or is another world.
    Nothing,
    /// The chunks that were read from it, and those that were loaded at this revision, as they
    /// were then. Before the first save it is revision 0.
    Holds(Revision),
}

impl Store {
    /// Brings a world up to date with what this file holds, before it is read or written.
    ///
    /// The first file with a world in it gives the world its clock and waiting changes. Its chunks
    /// take the place of generated ones. `None` is for any later file that is not related.
    pub(crate) fn reconcile(
        &self,
        world: &mut World,
        purpose: Purpose,
    ) -> Result<Option<Baseline>, StoreError> {
        let (history, link) = (self.history()?, &world.saves.link);
        let is_related = self.is_related(&history, world);
        let revision = Revision(history.revision_of(world.id).unwrap_or(0));
        let is_own = history.last().is_some_and(|last| last.writer == world.id);
        if is_related && (is_own || history.last() == link.listed) {
            return Ok(Some(Baseline::Holds(revision)));
        }

        let mut news = self.positions()?;
        let mut activity = None;
        if is_related {
            news.retain(|&pos| !world.saves.holds(pos));
        } else {
            let bytes = self.meta(ACTIVITY_KEY)?;
            if news.is_empty() && bytes.is_none() {
                return Ok(Some(Baseline::Nothing));
            }
            if link.home.is_some() || link.has_saved && purpose == Purpose::Save {
                return if purpose == Purpose::Load {
                    Ok(None)
                } else {
                    Err(StoreError::OtherWorld)
                };
            }
            activity =
                bytes.map(|bytes| self.read_activity(&bytes, world.registry())).transpose()?;
        }

        let mut stand_ins = Vec::new();
        for &pos in news.iter().filter(|&&pos| !world.saves.overwritable.contains(pos)) {
            match world.loaded(pos) {
                Some(loaded) if is_stand_in(loaded) => stand_ins.push(pos),
                // Better now than at the first save, after an hour of play.
                Some(_) if self.disk.is_writable() => return Err(StoreError::NeverLoaded(pos)),
                _ => {}
            }
        }
        let arrivals = self.read_chunks(world, stand_ins, Origin::Read(revision))?;

        // Nothing can fail from here on.
        for pos in news {
            world.saves.held.insert(pos);
            world.saves.unread.insert(pos);
        }
        world.saves.link.listed = history.last();
        if !is_related {
            world.saves.link.home = history.last().map(|last| (self.id, last));
        }
        activity.into_iter().for_each(|activity| world.add_activity(activity));
        world.review_all_chunks();
        world.admit(arrivals);
        Ok(Some(Baseline::Holds(revision)))
    }

    fn is_related(&self, history: &History, world: &World) -> bool {
        let is_home = |(store, stamp): (u64, Stamp)| {
            store == self.id || history.revision_of(stamp.writer) == Some(stamp.revision)
        };
        history.revision_of(world.id).is_some() || world.saves.link.home.is_some_and(is_home)
    }

    pub(super) fn read_activity(
        &self,
        bytes: &[u8],
        registry: &crate::Registry,
    ) -> Result<LoadedActivity, StoreError> {
        let intern = |name: &str| self.intern(name, registry);
        Ok(LoadedActivity::read(bytes, registry, &intern)?)
    }
}

/// Whether a chunk only stands in for whatever is saved there.
fn is_stand_in(loaded: &Loaded) -> bool {
    matches!(loaded.origin, Origin::Generated | Origin::Absent) && loaded.is_untouched()
}

impl Baseline {
    /// The origin of a chunk that is read from the file.
    pub fn origin(self) -> Origin {
        match self {
            Self::Holds(revision) => Origin::Read(revision),
            Self::Nothing => Origin::Inserted,
        }
    }

    /// Whether a chunk is loaded, and the file lacks something of it.
    pub fn lacks(self, world: &World, pos: ChunkPos) -> bool {
        let Some(loaded) = world.loaded(pos) else {
            return false;
        };
        let saved = match self {
            Self::Holds(revision) => revision,
            Self::Nothing => Revision::default(),
        };
        let came_saved = loaded.origin == Origin::Absent
            || self != Self::Nothing && loaded.origin == self.origin();
        world.has_changed_since(loaded, if came_saved { saved.max(loaded.arrived) } else { saved })
    }

    /// Follows the commit of a save, which has written these chunks.
    pub fn advance(
        &mut self,
        world: &mut World,
        stamp: Stamp,
        written: impl IntoIterator<Item = ChunkPos>,
    ) {
        let (revision, saves) = (Revision(stamp.revision), &mut world.saves);
        (saves.link.has_saved, saves.link.listed) = (true, Some(stamp));
        for pos in written {
            saves.held.insert(pos);
            saves.unread.remove(pos);
            saves.overwritable.remove(pos);
        }
        let before = std::mem::replace(self, Self::Holds(revision));
        for pos in world.chunks().map(|(pos, _)| pos).collect::<Vec<_>>() {
            world.mark_saved(pos, revision);
            // One that was read while the save was under way is still as the file has it.
            let loaded = world.loaded_mut(pos);
            if before != Self::Nothing
                && loaded.origin == before.origin()
                && loaded.arrived > revision
            {
                loaded.origin = Origin::Read(revision);
            }
        }
    }
}

impl World {
    /// The stamp of a save that begins now. No two are equal.
    pub(crate) fn next_stamp(&mut self) -> Stamp {
        Stamp { writer: self.id, revision: self.advance_revision().0 }
    }

    /// A snapshot of a chunk, unless saving it would destroy one that was never loaded.
    pub(crate) fn snapshot_to_save(&self, pos: ChunkPos) -> Result<Chunk, StoreError> {
        if self.saves.is_unread(pos) {
            return Err(StoreError::NeverLoaded(pos));
        }
        Ok(self.snapshot(pos)?)
    }
}
