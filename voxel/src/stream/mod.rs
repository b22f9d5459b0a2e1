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

mod ledger;
mod life;
mod view;
mod workers;

use std::fmt;
use std::time::{Duration, Instant};

pub use life::{ChunkLife, ChunkLifeEvent, ChunkLifeId, ChunkLifeState};
pub use view::Viewer;

use crate::store::{Store, StoreError, Values};
use crate::terrain::Terrain;
use crate::{ChunkPos, Revision, World};
use ledger::Ledger;
use view::View;
use workers::{Batch, Fetch, Workers};

/// Few enough that a turning viewer soon gets what is near it, and that no frame takes in more.
const MAX_FETCHING: usize = 64;
/// So many parked chunks start a save.
const PARKED_TO_SAVE: usize = 128;
/// So many stop the loading of others, so that a slow or failing disk cannot fill the memory.
const MAX_PARKED: usize = 2048;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Loads, generates, saves and drops the chunks of one world, on threads of its own.
///
/// Dropping it closes the file, which then holds the last save: call [`flush`](Self::flush) first.
pub struct Streamer {
    workers: Workers,
    ledger: Ledger,
    view: View,
    /// Whether the ledger's plan must be made again though no viewer has moved.
    is_stale: bool,
    /// The world's revision when the save that is under way began.
    saving: Option<Revision>,
    last_save: Instant,
    has_save_failed: bool,
    autosave: Duration,
}

impl Streamer {
    /// Makes the world [streamed](World::set_streamed). Chunks that the store lacks come from the
    /// terrain; with `None` they are air.
    ///
    /// # Errors
    /// If the store has another seed, or the world has written over a chunk that it has not loaded.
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
        let mut ledger = Ledger::default();
        ledger.observe(world);
        for (pos, _) in world.chunks() {
            match store.contains(pos)? {
                true if world.began_empty(pos) => return Err(StoreError::NeverLoaded(pos)),
                true => {}
                false => _ = ledger.tell(pos, ChunkLifeEvent::Edited),
            }
        }
        // A world that is running has a later clock than its last save.
        if world.time().is_zero() {
            store.load_activity(world)?;
        }
        world.set_streamed(true);
        Ok(Self {
            workers: Workers::start(store, terrain, world.registry())?,
            ledger,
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
            self.ledger.report(error);
        }
        if self.ledger.parked.len() < MAX_PARKED {
            self.dispatch(world);
        }
        let waited = self.last_save.elapsed();
        let is_due = if self.has_save_failed {
            waited >= PAUSE_AFTER_FAILURE
        } else {
            waited >= self.autosave || self.ledger.parked.len() >= PARKED_TO_SAVE
        };
        if is_due
            && self.saving.is_none()
            && let Err(error) = self.begin_save(world, values())
        {
            self.ledger.report(error);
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
        while !self.ledger.fetching.is_empty() && self.take_fetched(world, true) {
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

    /// The chunks that the last [`update`](Self::update) or [`settle`](Self::settle) put into the world.
    pub fn entered(&self) -> &[ChunkPos] {
        &self.ledger.entered
    }

    /// The chunks that it took out.
    pub fn left(&self) -> &[ChunkPos] {
        &self.ledger.left
    }

    /// A chunk's machine as of the last call, unless the chunk is unloaded.
    pub fn life(&self, pos: ChunkPos) -> Option<&ChunkLife> {
        self.ledger.lives.get(&pos)
    }

    /// The store, for reading. Its calls wait for the disk.
    pub fn store(&self) -> &Store {
        &self.workers.store
    }

    fn follow(&mut self, world: &mut World, viewers: impl IntoIterator<Item = Viewer>) {
        self.ledger.entered.clear();
        self.ledger.left.clear();
        self.ledger.observe(world);
        self.is_stale |= self.saving.is_none() && self.ledger.forget_removed(world);
        self.is_stale |= self.view.follow(viewers);
        self.ledger.release(world, &self.view);
        self.replan(world);
    }

    fn replan(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_stale) {
            self.ledger.plan(world, &self.view);
        }
    }

    fn dispatch(&mut self, world: &mut World) {
        self.replan(world);
        while self.ledger.fetching.len() < MAX_FETCHING
            && let Some(pos) = self.ledger.dispatch()
        {
            self.workers.fetchers.send(pos);
        }
    }

    /// Whether a worker had something to say.
    fn take_fetched(&mut self, world: &mut World, wait: bool) -> bool {
        match self.workers.fetchers.reply(wait) {
            Some((pos, Fetch::Absent)) => _ = self.ledger.tell(pos, ChunkLifeEvent::Absent),
            Some((pos, Fetch::Done(chunk))) => self.ledger.receive(world, pos, chunk),
            None => return false,
        }
        true
    }

    fn begin_save(&mut self, world: &World, values: Values) -> Result<(), StoreError> {
        // Until it is known to have worked.
        (self.last_save, self.has_save_failed) = (Instant::now(), true);
        self.is_stale |= self.ledger.forget_removed(world);
        let activity = world.save_activity()?;
        self.workers.saver.send(Batch { chunks: self.ledger.begin_save(world)?, activity, values });
        self.saving = Some(world.revision());
        Ok(())
    }

    /// Takes the result of the save that is under way, if there is one.
    fn end_save(&mut self, world: &mut World, wait: bool) -> Result<(), StoreError> {
        let Some(result) = self.saving.and_then(|_| self.workers.saver.reply(wait)) else {
            return Ok(());
        };
        self.ledger.end_save(world, self.saving.take().filter(|_| result.is_ok()));
        (self.last_save, self.has_save_failed, self.is_stale) =
            (Instant::now(), result.is_err(), true);
        result
    }

    fn first_error(&mut self) -> Result<(), StoreError> {
        self.ledger.errors.pop_front().map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Streamer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamer")
            .field("chunks", &self.ledger.lives.len())
            .field("parked", &self.ledger.parked.len())
            .field("is_saving", &self.saving.is_some())
            .finish_non_exhaustive()
    }
}
