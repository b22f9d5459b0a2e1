//! Moves chunks in and out of the world, as each one's [`ChunkLife`] decides.

use std::collections::VecDeque;
use std::sync::Arc;

use fsm_runtime::Outcome;
use rustc_hash::{FxHashMap, FxHashSet};

use super::life::{ChunkLife, ChunkLifeEvent as Event, ChunkLifeId as Id};
use super::view::View;
use crate::store::{Baseline, Stamp, StoreError};
use crate::world::Origin;
use crate::{Chunk, ChunkPos, Error, World};

/// A fault that repeats in every frame must not pile up.
const MAX_ERRORS: usize = 16;

pub(super) struct ChunkTracker {
    baseline: Baseline,
    /// Every chunk that is not `Unloaded`.
    pub lives: FxHashMap<ChunkPos, ChunkLife>,
    /// The blocks of those that are `Parked`.
    pub parked: FxHashMap<ChunkPos, Arc<Chunk>>,
    /// Those that are `Wanted`, nearest last.
    queue: Vec<ChunkPos>,
    /// Those that a worker will answer about, even if they are no longer wanted.
    pub fetching: FxHashSet<ChunkPos>,
    pub entered: Vec<ChunkPos>,
    pub left: Vec<ChunkPos>,
    pub errors: VecDeque<StoreError>,
}

impl ChunkTracker {
    pub fn new(baseline: Baseline) -> Self {
        Self {
            baseline,
            lives: FxHashMap::default(),
            parked: FxHashMap::default(),
            queue: Vec::new(),
            fetching: FxHashSet::default(),
            entered: Vec::new(),
            left: Vec::new(),
            errors: VecDeque::new(),
        }
    }

    /// Whether the event changed the chunk's state.
    pub fn handle(&mut self, pos: ChunkPos, event: Event) -> bool {
        let life = self.lives.entry(pos).or_insert_with(ChunkLife::start);
        let outcome = life.handle(event);
        if !life.is_in(Id::Parked) {
            self.parked.remove(&pos);
        }
        if life.is_in(Id::Unloaded) {
            self.lives.remove(&pos);
        }
        outcome == Outcome::Transitioned
    }

    fn is_in(&self, pos: ChunkPos, state: Id) -> bool {
        self.lives.get(&pos).is_some_and(|life| life.is_in(state))
    }

    fn all_in(&self, state: Id) -> Vec<ChunkPos> {
        let mut all: Vec<_> =
            self.lives.iter().filter(|(_, life)| life.is_in(state)).map(|(&pos, _)| pos).collect();
        all.sort_unstable();
        all
    }

    pub fn report(&mut self, error: impl Into<StoreError>) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push_back(error.into());
        }
    }

    /// Catches up with what the game has done to the world.
    pub fn observe(&mut self, world: &World) {
        for (pos, _) in world.chunks() {
            let is_new = !self.is_in(pos, Id::Ready) && self.handle(pos, Event::Inserted);
            // The file lacks a chunk's changes all through their save.
            if (is_new || self.is_in(pos, Id::Clean)) && self.baseline.lacks(world, pos) {
                self.handle(pos, Event::Edited);
            }
        }
    }

    /// Forgets the chunks that the game has removed, and says whether there were any. No save may
    /// be under way, or they could be read back from before it.
    pub fn forget_removed(&mut self, world: &World) -> bool {
        let before = self.lives.len();
        self.lives.retain(|&pos, life| !life.is_in(Id::Ready) || world.chunk(pos).is_some());
        self.lives.len() < before
    }

    /// Takes out of the world each chunk that no viewer is near.
    pub fn release(&mut self, world: &mut World, view: &View) {
        let far = self
            .lives
            .iter()
            .filter(|(pos, life)| !life.is_in(Id::Parked) && !view.kept.contains(pos));
        let mut far: Vec<_> = far.map(|(&pos, _)| pos).collect();
        far.sort_unstable();
        for pos in far {
            if self.is_in(pos, Id::Ready) && !self.is_in(pos, Id::Clean) {
                match world.snapshot_to_save(pos) {
                    Ok(chunk) => {
                        self.handle(pos, Event::Edited);
                        self.handle(pos, Event::Left);
                        self.parked.insert(pos, chunk.into());
                        world.saves.held.insert(pos);
                    }
                    Err(StoreError::World(Error::NotLoaded(_))) => continue,
                    Err(error) => {
                        self.report(error);
                        continue;
                    }
                }
            } else {
                self.handle(pos, Event::Left);
            }
            if world.remove_chunk(pos) {
                self.left.push(pos);
            }
        }
    }

    /// Brings back the parked chunks that are wanted, and queues the missing ones.
    pub fn plan(&mut self, world: &mut World, view: &View) {
        self.queue.clear();
        for &pos in view.wanted.iter().rev() {
            if let Some(chunk) = self.parked.get(&pos).map(|chunk| Chunk::clone(chunk))
                && let Err(error) = self.enter(world, pos, chunk, Origin::Inserted)
            {
                self.report(error);
                continue;
            }
            self.handle(pos, Event::Approached);
            if self.is_in(pos, Id::Wanted) {
                self.queue.push(pos);
            }
        }
    }

    /// The nearest chunk that a worker should fetch.
    pub fn dispatch(&mut self) -> Option<ChunkPos> {
        loop {
            let pos = self.queue.pop()?;
            if !self.fetching.contains(&pos) && self.handle(pos, Event::Dispatched) {
                self.fetching.insert(pos);
                return Some(pos);
            }
        }
    }

    pub fn receive(
        &mut self,
        world: &mut World,
        pos: ChunkPos,
        fetched: Result<Chunk, StoreError>,
    ) {
        self.fetching.remove(&pos);
        let is_generated = self.is_in(pos, Id::Generating);
        if !is_generated && !self.is_in(pos, Id::Loading) {
            // The viewer has left. If it is back, what was read may be out of date.
            self.queue.push(pos);
            return;
        }
        let origin = match &fetched {
            // Generated air says no more than the file's lack of a chunk does.
            Ok(chunk) if is_generated && *chunk == Chunk::new() => Origin::Absent,
            _ if is_generated => Origin::Generated,
            _ => self.baseline.origin(),
        };
        match fetched.and_then(|chunk| Ok(self.enter(world, pos, chunk, origin)?)) {
            Ok(()) => {
                self.handle(pos, Event::Arrived);
                if self.baseline.lacks(world, pos) {
                    self.handle(pos, Event::Edited);
                }
            }
            Err(error) => {
                self.handle(pos, Event::Failed);
                self.report(error);
            }
        }
    }

    fn enter(
        &mut self,
        world: &mut World,
        pos: ChunkPos,
        chunk: Chunk,
        origin: Origin,
    ) -> Result<(), Error> {
        let arrival = world.arrival(pos, chunk, origin)?;
        world.admit(vec![arrival]);
        self.entered.push(pos);
        Ok(())
    }

    /// Every dirty chunk as it is now.
    pub fn begin_save(&mut self, world: &World) -> Result<Vec<(ChunkPos, Arc<Chunk>)>, StoreError> {
        self.observe(world);
        let copy = |pos| {
            self.parked
                .get(&pos)
                .cloned()
                .map_or_else(|| world.snapshot_to_save(pos).map(Arc::new), Ok)
        };
        let chunks: Vec<_> = self
            .all_in(Id::Dirty)
            .into_iter()
            .map(|pos| Ok((pos, copy(pos)?)))
            .collect::<Result<_, StoreError>>()?;
        for &(pos, _) in &chunks {
            self.handle(pos, Event::SaveBegan);
        }
        Ok(chunks)
    }

    /// `committed` is the stamp of the save, unless it has failed.
    pub fn end_save(&mut self, world: &mut World, committed: Option<Stamp>, chunks: Vec<ChunkPos>) {
        if let Some(stamp) = committed {
            self.baseline.advance(world, stamp, chunks);
        }
        for pos in self.all_in(Id::Saving) {
            self.handle(pos, committed.map_or(Event::SaveFailed, |_| Event::Committed));
        }
        for pos in self.all_in(Id::Unreadable) {
            self.handle(pos, Event::Retry);
        }
        // An edit during the save leaves its chunk dirty.
        self.observe(world);
    }
}
