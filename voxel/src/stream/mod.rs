//! Keeps in memory the chunks around moving viewers, and the rest in a [`Store`].
//!
//! ```
//! use voxel::store::{Store, Values};
//! use voxel::stream::{Streamer, Viewer};
//! use voxel::terrain::{Meadow, Terrain};
//! use voxel::{Registry, World, ivec3};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("my.world");
//! let mut world = World::new(Registry::new());
//! let terrain = Terrain::new(7, Meadow::new(world.registry())?);
//! let mut streamer = Streamer::new(&mut world, Store::open(path)?, terrain)?;
//! for x in 0..100 {
//!     let player = ivec3(x, 70, 0);
//!     streamer.update(&mut world, [Viewer::new(player, 2)], || Values::new().with("player", &player))?;
//! }
//! streamer.flush(&mut world, Values::new().with("player", &ivec3(99, 70, 0)))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod life;
mod tracker;
mod view;
mod workers;

use std::fmt;
use std::panic::resume_unwind;
use std::path::Path;
use std::time::{Duration, Instant};

pub use life::{ChunkLife, ChunkLifeEvent, ChunkLifeId, ChunkLifeState};
pub use view::Viewer;

use crate::store::{Purpose, Stamp, Store, StoreError, Values};
use crate::terrain::Terrain;
use crate::{ChunkPos, World};
use tracker::ChunkTracker;
use view::View;
use workers::{Batch, Fetch, Workers};

/// Few enough that a turning viewer soon gets what is near it, and that no frame takes in more.
const MAX_FETCHING: usize = 64;
/// With this many chunks waiting to be saved, a save starts.
const PARKED_TO_SAVE: usize = 128;
/// With this many, no more are loaded, so that a slow or failing disk cannot fill the memory.
const MAX_PARKED: usize = 2048;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Loads, generates, saves and drops the chunks of one world, on threads of its own.
///
/// Dropping it closes the file, which then holds the last save: call [`flush`](Self::flush) first.
pub struct Streamer {
    workers: Workers,
    tracker: ChunkTracker,
    view: View,
    /// Whether the tracker's plan must be made again though no viewer has moved.
    is_stale: bool,
    /// The stamp and the chunks of the save that is under way.
    saving: Option<(Stamp, Vec<ChunkPos>)>,
    last_save: Instant,
    has_save_failed: bool,
    autosave: Duration,
}

impl Streamer {
    /// Makes the world [streamed](World::set_streamed). Chunks that the store lacks come from the
    /// terrain; with `None` they are air.
    ///
    /// # Errors
    /// If the store has another seed, or with [`StoreError::NeverLoaded`] or
    /// [`StoreError::OtherWorld`].
    pub fn new(
        world: &mut World,
        store: Store,
        terrain: impl Into<Option<Terrain>>,
    ) -> Result<Self, StoreError> {
        let terrain = terrain.into();
        if let (Some(saved), Some(given)) = (store.seed()?, terrain.as_ref().map(Terrain::seed))
            && saved != given
        {
            return Err(StoreError::OtherSeed { saved, given });
        }
        let baseline = store.reconcile(world, Purpose::Stream)?.ok_or(StoreError::OtherWorld)?;
        let positions: Vec<_> = world.chunks().map(|(pos, _)| pos).collect();
        let mut unsaved = positions.iter().filter(|&&pos| baseline.lacks(world, pos));
        if let Some(&pos) = unsaved.find(|&&pos| world.saves.is_unread(pos)) {
            return Err(StoreError::NeverLoaded(pos));
        }
        world.set_streamed(true);
        // The air that `Store::load` has put into gaps makes way for the terrain.
        for pos in positions.into_iter().filter(|_| terrain.is_some()) {
            if world.is_gap(pos) {
                world.remove_chunk(pos);
            }
        }
        let mut tracker = ChunkTracker::new(baseline);
        tracker.observe(world);
        Ok(Self {
            workers: Workers::start(store, terrain, world.registry())?,
            tracker,
            view: View::default(),
            is_stale: false,
            saving: None,
            last_save: Instant::now(),
            has_save_failed: false,
            autosave: Duration::from_secs(30),
        })
    }

    /// Sets the longest time between saves, which is 30 seconds at first.
    pub fn set_autosave(&mut self, interval: Duration) {
        self.autosave = interval;
    }

    /// Follows the viewers. Call it once a frame; it never waits for the disk.
    ///
    /// When it starts a save it calls `values`, so that the game's own data is of the same instant
    /// as the chunks. A game that has none passes [`Values::new`].
    ///
    /// # Errors
    /// Once for each chunk that could not be read and each save that failed. Nothing is lost, and
    /// later calls try again, so a game can show the error and go on.
    pub fn update(
        &mut self,
        world: &mut World,
        viewers: impl IntoIterator<Item = Viewer>,
        values: impl FnOnce() -> Values,
    ) -> Result<(), StoreError> {
        self.follow(world, viewers);
        while self.take_fetched(world, false) {}
        if let Err(error) = self.end_save(world, false) {
            self.tracker.report(error);
        }
        if self.tracker.parked.len() < MAX_PARKED {
            self.dispatch(world);
        }
        let waited = self.last_save.elapsed();
        let is_due = if self.has_save_failed {
            waited >= PAUSE_AFTER_FAILURE
        } else {
            waited >= self.autosave || self.tracker.parked.len() >= PARKED_TO_SAVE
        };
        if is_due
            && self.saving.is_none()
            && let Err(error) = self.begin_save(world, values())
        {
            self.tracker.report(error);
        }
        self.first_error()
    }

    /// Waits until every chunk that the viewers want is there, as behind a loading screen. It starts
    /// no save.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn settle(
        &mut self,
        world: &mut World,
        viewers: impl IntoIterator<Item = Viewer>,
    ) -> Result<(), StoreError> {
        self.follow(world, viewers);
        self.dispatch(world);
        while !self.tracker.fetching.is_empty() && self.take_fetched(world, true) {
            self.dispatch(world);
        }
        self.first_error()
    }

    /// Saves everything now, and waits until it is on the disk.
    ///
    /// # Errors
    /// If this save fails. Everything is still in memory, so it can be called again.
    pub fn flush(&mut self, world: &mut World, values: Values) -> Result<(), StoreError> {
        // Whatever became of an earlier save, this one holds all that it did.
        _ = self.end_save(world, true);
        self.begin_save(world, values)?;
        self.end_save(world, true)
    }

    /// [Saves](Self::flush) everything, and then [copies](Store::copy_to) the whole file to a path.
    ///
    /// # Errors
    /// As for those two.
    pub fn backup(
        &mut self,
        world: &mut World,
        values: Values,
        path: impl AsRef<Path>,
    ) -> Result<(), StoreError> {
        self.flush(world, values)?;
        self.store().copy_to(path)
    }

    /// The chunks that the next [`update`](Self::update) or [`settle`](Self::settle) with these
    /// viewers will take out of the world. Put their mobs into [their data](World::set_chunk_data)
    /// before that call.
    pub fn leaving(
        &mut self,
        world: &World,
        viewers: impl IntoIterator<Item = Viewer>,
    ) -> Vec<ChunkPos> {
        self.is_stale |= self.view.follow(viewers);
        let loaded = world.chunks().map(|(pos, _)| pos);
        let mut leaving: Vec<_> = loaded.filter(|pos| !self.view.kept.contains(pos)).collect();
        leaving.sort_unstable();
        leaving
    }

    /// The chunks that the last [`update`](Self::update) or [`settle`](Self::settle) put into the world.
    pub fn entered(&self) -> &[ChunkPos] {
        &self.tracker.entered
    }

    /// The chunks that it took out.
    pub fn left(&self) -> &[ChunkPos] {
        &self.tracker.left
    }

    /// A chunk's machine as of the last call, unless the chunk is unloaded.
    pub fn life(&self, pos: ChunkPos) -> Option<&ChunkLife> {
        self.tracker.lives.get(&pos)
    }

    /// The store, for reading. Its calls wait for the disk.
    pub fn store(&self) -> &Store {
        &self.workers.store
    }

    fn follow(&mut self, world: &mut World, viewers: impl IntoIterator<Item = Viewer>) {
        self.tracker.entered.clear();
        self.tracker.left.clear();
        self.tracker.observe(world);
        self.is_stale |= self.saving.is_none() && self.tracker.forget_removed(world);
        self.is_stale |= self.view.follow(viewers);
        self.tracker.release(world, &self.view);
        self.replan(world);
    }

    fn replan(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_stale) {
            self.tracker.plan(world, &self.view);
        }
    }

    fn dispatch(&mut self, world: &mut World) {
        self.replan(world);
        while self.tracker.fetching.len() < MAX_FETCHING
            && let Some(pos) = self.tracker.dispatch()
        {
            self.workers.fetchers.send(pos);
        }
    }

    /// Whether a worker had something to say.
    fn take_fetched(&mut self, world: &mut World, wait: bool) -> bool {
        match self.workers.fetchers.reply(wait) {
            Some((pos, Fetch::Absent)) => _ = self.tracker.handle(pos, ChunkLifeEvent::Absent),
            Some((pos, Fetch::Done(chunk))) => self.tracker.receive(world, pos, chunk),
            Some((pos, Fetch::Panicked(payload))) => {
                self.tracker.fetching.remove(&pos);
                self.tracker.handle(pos, ChunkLifeEvent::Failed);
                resume_unwind(payload);
            }
            None => return false,
        }
        true
    }

    fn begin_save(&mut self, world: &mut World, values: Values) -> Result<(), StoreError> {
        // Until it is known to have worked.
        (self.last_save, self.has_save_failed) = (Instant::now(), true);
        self.is_stale |= self.tracker.forget_removed(world);
        let activity = world.save_activity()?;
        let (chunks, stamp) = (self.tracker.begin_save(world)?, world.next_stamp());
        self.saving = Some((stamp, chunks.iter().map(|&(pos, _)| pos).collect()));
        self.workers.saver.send(Batch { chunks, activity, values, stamp });
        Ok(())
    }

    /// Takes the result of the save that is under way, if there is one.
    fn end_save(&mut self, world: &mut World, wait: bool) -> Result<(), StoreError> {
        let reply = self.saving.as_ref().and_then(|_| self.workers.saver.reply(wait));
        let Some((reply, (stamp, chunks))) = reply.and_then(|it| Some((it, self.saving.take()?)))
        else {
            return Ok(());
        };
        let is_committed = matches!(reply, Ok(Ok(())));
        self.tracker.end_save(world, is_committed.then_some(stamp), chunks);
        (self.last_save, self.has_save_failed, self.is_stale) =
            (Instant::now(), !is_committed, true);
        reply.unwrap_or_else(|payload| resume_unwind(payload))
    }

    fn first_error(&mut self) -> Result<(), StoreError> {
        self.tracker.errors.pop_front().map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Streamer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamer")
            .field("chunks", &self.tracker.lives.len())
            .field("parked", &self.tracker.parked.len())
            .field("is_saving", &self.saving.is_some())
            .finish_non_exhaustive()
    }
}
