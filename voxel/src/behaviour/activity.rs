//! The chain of changes that blocks set off in each other.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use fsm_runtime::Outcome;
use glam::IVec3;

use super::Message;
use super::ticks::Random;
use crate::space::SectionSet;
use crate::{BlockId, Bounds, ChunkPos, SIDES, Tile, World};

pub(super) struct Change {
    pub pos: IVec3,
    pub source: IVec3,
    pub action: Action,
}

pub(super) enum Action {
    Set(BlockId),
    Tell(Message),
}

pub(crate) struct Activity {
    pub(super) queue: VecDeque<Change>,
    /// Changes that wait for a chunk to be loaded.
    pub(super) parked: BTreeMap<ChunkPos, Vec<Change>>,
    /// Whether the budget ran out, so that the queue waits for the next update.
    pub(super) behind: bool,
    budget: usize,
    /// Tile entities that hooks removed, for the next update to hand over.
    pub(super) dropped: Vec<(IVec3, Tile)>,
    pub(super) time: Duration,
    pub(super) seed: u64,
    pub(super) random: Random,
    pub(super) tick_interval: Duration,
    /// Holds every section with a block that hears random ticks.
    pub ticking: SectionSet,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            queue: VecDeque::new(),
            parked: BTreeMap::new(),
            behind: false,
            budget: 16_384,
            dropped: Vec::new(),
            time: Duration::ZERO,
            seed: 0,
            random: Random::default(),
            tick_interval: Duration::from_secs(60),
            ticking: SectionSet::default(),
        }
    }
}

impl Activity {
    pub fn tell(&mut self, pos: IVec3, source: IVec3, message: Message) {
        self.queue.push_back(Change { pos, source, action: Action::Tell(message) });
    }

    /// Queues the changes that waited for a chunk.
    pub fn unpark(&mut self, chunk: ChunkPos) {
        self.queue.extend(self.parked.remove(&chunk).into_iter().flatten());
    }
}

impl World {
    /// Runs the machine of the block at a position with an event, and then the changes that follow.
    ///
    /// The event is ignored if the block has no machine, or one with another type of events.
    pub fn send(&mut self, pos: IVec3, event: impl Any + Send + Sync) -> Outcome {
        let outcome = self.deliver(pos, pos, Message::Event(Box::new(event)));
        self.settle();
        outcome
    }

    /// Sets how long a chain of changes may run at once: at first 16,384 changes and messages.
    /// What is left waits for the next [`update`](Self::update), which has the same budget.
    pub fn set_change_budget(&mut self, budget: usize) {
        self.activity.budget = budget;
    }

    /// How many changes wait for the next update, or for a chunk.
    pub fn waiting_changes(&self) -> usize {
        self.activity.queue.len() + self.activity.parked.values().map(Vec::len).sum::<usize>()
    }

    fn deliver(&mut self, pos: IVec3, source: IVec3, message: Message) -> Outcome {
        self.role_at(pos)
            .map(|role| role.deliver)
            .map_or(Outcome::Ignored, |deliver| deliver(self, pos, source, message))
    }

    /// Makes the changes in the queue, as far as the budget goes.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if !self.activity.queue.is_empty() && !self.activity.behind {
            for _ in 0..self.activity.budget {
                let Some(change) = self.activity.queue.pop_front() else {
                    break;
                };
                self.make(change);
            }
            self.activity.behind = !self.activity.queue.is_empty();
        }
    }

    fn make(&mut self, change: Change) {
        let (pos, chunk) = (change.pos, ChunkPos::of(change.pos));
        match change.action {
            _ if !Bounds::WORLD.contains(pos) => {}
            _ if self.is_streamed() && self.chunk(chunk).is_none() => {
                self.activity.parked.entry(chunk).or_default().push(change)
            }
            Action::Set(block) => {
                let tile = self.place(pos, block).expect("the place and the block were checked");
                self.activity.dropped.extend(tile.map(|tile| (pos, tile)));
            }
            Action::Tell(message) => _ = self.deliver(pos, change.source, message),
        }
    }

    /// Does what follows from one block having taken the place of another.
    pub(crate) fn announce(&mut self, pos: IVec3, old: BlockId, new: BlockId) {
        if self.hears_random_ticks(new) {
            self.activity.ticking.insert(pos >> 4);
        }
        if !self.registry().same_kind(old, new) {
            self.greet(pos);
        }
        if self.registry().any_hears_neighbours() {
            for neighbour in SIDES.map(|side| pos + side) {
                if self.role_at(neighbour).is_some_and(|role| role.hears_neighbours) {
                    self.activity.tell(neighbour, pos, Message::Neighbour);
                }
            }
        }
    }

    /// Starts the machine of a block that is new at its position.
    pub(crate) fn greet(&mut self, pos: IVec3) {
        let Some(role) = self.role_at(pos) else {
            return;
        };
        let hears_placing = role.hears_placing;
        if let Some(tile) = role.tile {
            tile.start(self, pos);
        }
        if hears_placing {
            self.activity.tell(pos, pos, Message::Placed);
        }
    }

    /// Each block in or beside a box that hears of its neighbours, with itself and those as they are.
    pub(crate) fn listeners(&self, bounds: Bounds) -> Vec<(IVec3, BlockId, [BlockId; 6])> {
        if !self.registry().any_hears_neighbours() {
            return Vec::new();
        }
        let hears = |block| self.registry().role(block).is_some_and(|role| role.hears_neighbours);
        let found = self.find(bounds.grown(1), hears).into_iter();
        found.map(|(pos, block)| (pos, block, SIDES.map(|side| self.get(pos + side)))).collect()
    }

    /// Tells the [`listeners`](Self::listeners) that outlived an edit of each neighbour that it changed.
    pub(crate) fn tell_listeners(&mut self, listeners: Vec<(IVec3, BlockId, [BlockId; 6])>) {
        for (pos, block, neighbours) in listeners {
            for (side, old) in SIDES.into_iter().zip(neighbours) {
                if self.get(pos + side) != old && self.registry().same_kind(block, self.get(pos)) {
                    self.activity.tell(pos, pos + side, Message::Neighbour);
                }
            }
        }
    }
}
