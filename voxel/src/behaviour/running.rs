//! Which chunks run: those whose eight neighbours are known, so that hooks can trust what they read.
//!
//! No time passes in any other. Its deadlines are moved on by the length of the pause when it ends.

use glam::IVec3;

use super::mailbox::Notice;
use super::vtable::Target;
use crate::{BlockId, Bounds, ChunkPos, World};

impl World {
    /// Whether a chunk's blocks run by themselves: it is loaded, and its eight neighbours are too,
    /// or are known to be air. Elsewhere timers stand still, and messages wait.
    pub fn is_running(&self, pos: ChunkPos) -> bool {
        self.loaded(pos).is_some_and(|loaded| loaded.paused_at.is_none())
    }

    /// Whether a chunk that is not loaded is known to be air.
    pub(crate) fn is_void(&self, pos: ChunkPos) -> bool {
        !pos.is_in_world() || !self.is_streamed() && !self.saves.holds(pos)
    }

    /// The block at a position, unless it is in a chunk that has yet to be loaded.
    #[inline(always)]
    pub(super) fn known_block(&self, pos: IVec3) -> Option<BlockId> {
        match self.chunk(ChunkPos::of(pos)) {
            Some(chunk) => Some(chunk.get(pos)),
            None => self.is_void(ChunkPos::of(pos)).then_some(BlockId::AIR),
        }
    }

    /// The block at a position, unless messages for it have to wait.
    #[inline]
    pub(super) fn running_block(&self, pos: IVec3) -> Option<BlockId> {
        match self.loaded(ChunkPos::of(pos)) {
            Some(loaded) => loaded.paused_at.is_none().then(|| loaded.chunk.get(pos)),
            None => self.is_void(ChunkPos::of(pos)).then_some(BlockId::AIR),
        }
    }

    /// The time in a chunk, on the clock of deadlines.
    #[inline]
    pub(crate) fn clock_in(&self, pos: ChunkPos) -> u64 {
        self.loaded(pos).and_then(|loaded| loaded.paused_at).unwrap_or(self.activity.clock)
    }

    /// Follows the coming or going of a chunk. No hook runs until
    /// [`start_woken_chunks`](Self::start_woken_chunks).
    pub(crate) fn review_chunks_around(&mut self, pos: ChunkPos) {
        // Writes wait only for the chunk itself. Whatever else is still early is parked again.
        self.unpark(pos);
        if self.is_streamed() || !self.saves.is_empty() {
            pos.with_neighbours().for_each(|pos| self.review_chunk(pos));
        } else {
            self.review_chunk(pos);
        }
    }

    /// Follows a change in which of the missing chunks are known to be air.
    pub(crate) fn review_all_chunks(&mut self) {
        self.loaded_in(Bounds::WORLD).into_iter().for_each(|pos| self.review_chunk(pos));
        let parked = self.activity.parked.lens().map(|(pos, _)| pos);
        let void = parked.filter(|&pos| self.chunk(pos).is_none() && self.is_void(pos));
        void.collect::<Vec<_>>().into_iter().for_each(|pos| self.unpark(pos));
    }

    fn review_chunk(&mut self, pos: ChunkPos) {
        let Some(paused_at) = self.loaded(pos).map(|loaded| loaded.paused_at) else {
            return;
        };
        let is_known = |pos| self.is_void(pos) || self.chunk(pos).is_some();
        let should_run = !self.activity.is_replica && pos.with_neighbours().all(is_known);
        let now = self.activity.clock;
        match paused_at {
            None if !should_run => {
                self.count_ageing_as_change(pos);
                self.loaded_mut(pos).paused_at = Some(now);
            }
            Some(paused_at) if should_run => {
                let loaded = self.loaded_mut(pos);
                loaded.paused_at = None;
                if let Some(machines) = &mut loaded.machines {
                    machines.delay(now - paused_at);
                }
                self.schedule_chunk(pos);
                self.unpark(pos);
                self.activity.woken.push(pos);
            }
            _ => {}
        }
    }

    fn unpark(&mut self, pos: ChunkPos) {
        if let Some(messages) = self.activity.parked.take(pos) {
            self.add_to_backlog(messages);
        }
    }

    /// Tells the world that a chunk was made empty, so that nothing in it needs waking.
    pub(crate) fn skip_waking(&mut self, pos: ChunkPos) {
        self.activity.woken.retain(|&woken| woken != pos);
    }

    /// Starts the machines that the chunks which have begun to run lack, as generated ones do.
    /// The messages that follow are left to the next update.
    pub(crate) fn start_woken_chunks(&mut self) {
        if self.activity.woken.is_empty() {
            return;
        }
        let mut woken = std::mem::take(&mut self.activity.woken);
        woken.retain(|&pos| self.registry().has_machines() && self.is_running(pos));
        woken.sort_unstable();
        woken.dedup();
        let registry = self.registry().clone();
        let hears = |block| registry.vtable(block).is_some_and(|vtable| vtable.hears_chunk_start);
        for chunk in woken {
            for (pos, _) in
                self.find(chunk.bounds(), |block| registry.starts(block) || hears(block))
            {
                // An earlier block's hooks may have replaced this one.
                let block = self.get(pos);
                if !self.has_started(pos, block) {
                    self.start_block(pos, block);
                }
                if hears(block) {
                    self.post_notice(Target { pos, source: pos, block }, Notice::ChunkStart);
                }
            }
        }
        self.deliver_chain(0);
    }

    fn has_started(&self, pos: IVec3, block: BlockId) -> bool {
        let Some(machines) = self.machines_at(pos) else {
            return false;
        };
        match self.registry().timers(block) {
            [] => machines.tile(pos).is_some(),
            rows => rows.iter().all(|&row| machines.timers.get(pos, row).is_some()),
        }
    }
}
