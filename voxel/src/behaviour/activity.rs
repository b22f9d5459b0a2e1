//! All that goes on in a world outside its chunks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use glam::IVec3;

use super::mailbox::{Mailbox, Parked};
use super::outbox::Outbox;
use super::schedule::Schedule;
use super::site::Request;
use crate::random::Random;
use crate::tile::LooseTile;
use crate::{BlockId, ChunkPos, SectionPos};

pub(crate) struct Activity {
    /// The messages that follow from the call that is under way.
    pub(super) chain: Mailbox,
    /// What chains have left over, for the next update.
    pub(super) backlog: Mailbox,
    pub(super) parked: Parked,
    pub(super) budget: usize,
    /// Empty between steps, and kept for its capacity.
    pub(super) requests: Vec<Request>,
    /// Tile entities that hooks removed, with their blocks, for the next update to hand over.
    pub(super) dropped: Vec<(IVec3, BlockId, LooseTile)>,
    pub(super) outbox: Outbox,
    pub(super) time: Duration,
    /// The nanoseconds that deadlines are measured in. Unlike `time`, no load changes it.
    pub(super) clock: u64,
    /// How many updates there have been.
    pub(super) updates: u64,
    pub(super) schedule: Schedule,
    /// The chunks that have begun to run, and whose blocks have yet to hear of it.
    pub(super) woken: Vec<ChunkPos>,
    pub(super) seed: u64,
    pub(super) random: Random,
    pub(super) tick_interval: Duration,
    /// Holds every section with a block that hears random ticks.
    pub ticking: BTreeSet<SectionPos>,
    /// No block runs in a replica.
    pub is_replica: bool,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            chain: Mailbox::default(),
            backlog: Mailbox::default(),
            parked: Parked::default(),
            budget: 16_384,
            requests: Vec::new(),
            dropped: Vec::new(),
            outbox: Outbox::default(),
            time: Duration::ZERO,
            clock: 0,
            updates: 0,
            schedule: Schedule::default(),
            woken: Vec::new(),
            seed: 0,
            random: Random::default(),
            tick_interval: Duration::from_secs(60),
            ticking: BTreeSet::new(),
            is_replica: false,
        }
    }
}

/// How long each queue was at some moment, so that an undo can take back what has joined it.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    updates: u64,
    random: Random,
    backlog: usize,
    parked: BTreeMap<ChunkPos, usize>,
    dropped: usize,
    outbox: Vec<usize>,
}

impl Activity {
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// Keeps the tile entity of a `block` that is gone, for the next update to hand over.
    pub fn drop_tile(&mut self, pos: IVec3, block: BlockId, tile: Option<LooseTile>) {
        self.dropped.extend(tile.map(|tile| (pos, block, tile)));
    }

    pub fn mark(&self) -> Mark {
        Mark {
            updates: self.updates,
            random: self.random,
            backlog: self.backlog.len(),
            parked: self.parked.lens().collect(),
            dropped: self.dropped.len(),
            outbox: self.outbox.lens(),
        }
    }

    /// Whether an update has worked on the queues since the mark.
    pub fn has_moved_on(&self, mark: &Mark) -> bool {
        self.updates != mark.updates
    }

    /// Takes back all that was queued since the mark, and says whether there was anything.
    pub fn rewind(&mut self, mark: &Mark) -> bool {
        let queued = |mark: &Mark| {
            let parked = mark.parked.values().sum::<usize>();
            mark.backlog + parked + mark.dropped + mark.outbox.iter().sum::<usize>()
        };
        let before = queued(&self.mark());
        self.random = mark.random;
        self.backlog.truncate(mark.backlog);
        self.parked.truncate(&mark.parked);
        self.dropped.truncate(mark.dropped);
        self.outbox.truncate(&mark.outbox);
        queued(&self.mark()) < before
    }
}
