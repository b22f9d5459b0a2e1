//! One frame: the backlog, then timers in the order of time, then what runs in every frame.

use std::time::Duration;

use glam::IVec3;

use super::clock::{EVERY_FRAME, NEVER, nanos};
use super::vtable::{Input, Target};
use crate::{ChunkPos, Tile, World};

/// An update is cut into this many rounds, and a block's timers fire once in each. So timers that
/// start each other with no delay cannot hang a frame, and any longer than a round are exact.
const ROUNDS: u64 = 1024;

/// The messages that each step of a timer or a random tick may set off without drawing on the
/// update's budget, so that a great flood is not slower than a small one.
const MESSAGES_PER_STEP: usize = 64;

/// The most that one update moves the clock of deadlines: 36 years, of the 584 that it holds.
const LONGEST_UPDATE: u64 = 1 << 60;

impl World {
    /// Lets time pass: delivers the messages that were waiting, and runs the timers, the tile
    /// entities that have work to do and the random ticks. Call it once a frame.
    ///
    /// Returns the tile entities whose blocks hooks or imported models have replaced since the last update.
    pub fn update(&mut self, dt: Duration) -> Vec<(IVec3, Tile)> {
        let before = self.activity.time;
        self.activity.updates += 1;
        self.activity.outbox.trim();
        self.start_woken_chunks();
        self.deliver_backlog();

        if !dt.is_zero() {
            self.note_time_passing();
        }
        let mut budget = self.activity.budget;
        self.run_timers(nanos(dt).min(LONGEST_UPDATE), &mut budget);
        self.activity.time = before.saturating_add(dt);
        self.run_every_frame(&mut budget);
        self.run_random_ticks(before, &mut budget);
        self.tidy_schedule();
        self.pack_some();
        let dropped = std::mem::take(&mut self.activity.dropped).into_iter();
        dropped.map(|(pos, _, tile)| (pos, tile.into())).collect()
    }

    /// The sum of all updates.
    pub fn time(&self) -> Duration {
        self.activity.time
    }

    fn deliver_backlog(&mut self) {
        // A hook that panicked may have left a chain behind.
        self.deliver_chain(0);
        std::mem::swap(&mut self.activity.chain, &mut self.activity.backlog);
        self.deliver_messages();
    }

    fn run_timers(&mut self, length: u64, budget: &mut usize) {
        let start = self.activity.clock;
        let end = start.saturating_add(length).min(EVERY_FRAME - 2);
        let round = length.div_ceil(ROUNDS).max(1);
        let mut horizon = None;
        while horizon != Some(end)
            && let Some(earliest) = self.activity.schedule.earliest().filter(|&due| due <= end)
        {
            let first = horizon.map_or(earliest, |last: u64| earliest.max(last + 1));
            let rounds = first.saturating_sub(start).div_ceil(round);
            let until = start.saturating_add(rounds * round).min(end);
            horizon = Some(until);
            self.activity.schedule.line_up(until);
            while let Some((deadline, pos)) = self.activity.schedule.next_due() {
                if let Some(target) = self.block_due(pos, deadline) {
                    self.move_clock_to(deadline);
                    self.step_by_itself(target, Input::Time, budget);
                }
            }
        }
        self.move_clock_to(end);
    }

    #[inline]
    fn move_clock_to(&mut self, instant: u64) {
        let activity = &mut self.activity;
        if instant > activity.clock {
            let passed = Duration::from_nanos(instant - activity.clock);
            (activity.time, activity.clock) = (activity.time.saturating_add(passed), instant);
        }
    }

    fn run_every_frame(&mut self, budget: &mut usize) {
        let blocks: Vec<_> = self.activity.schedule.every_frame.iter().copied().collect();
        for (chunk, cell) in blocks {
            match self.block_due(chunk.origin() + cell.pos(), EVERY_FRAME) {
                Some(target) => self.step_by_itself(target, Input::Time, budget),
                None => _ = self.activity.schedule.every_frame.remove(&(chunk, cell)),
            }
        }
    }

    /// The block at a position, if it runs and this is its next deadline.
    #[inline(always)]
    fn block_due(&self, pos: IVec3, deadline: u64) -> Option<Target> {
        let loaded = self.loaded(ChunkPos::of(pos)).filter(|loaded| loaded.paused_at.is_none())?;
        let (block, machines) = (loaded.chunk.get(pos), loaded.machines.as_deref()?);
        let next = match self.registry().timers(block) {
            [] => machines.tile(pos).map_or(NEVER, |slot| slot.deadline),
            rows => machines.timers.earliest(pos, rows),
        };
        (next == deadline).then_some(Target { pos, source: pos, block })
    }

    #[inline]
    pub(super) fn step_by_itself(&mut self, target: Target, input: Input, budget: &mut usize) {
        self.step(target, input);
        if !self.activity.chain.is_empty() {
            let free = MESSAGES_PER_STEP.min(self.activity.budget);
            *budget -= self.deliver_chain(budget.saturating_add(free)).saturating_sub(free);
        }
    }
}
