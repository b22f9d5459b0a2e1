//! When each block next needs time, over all chunks that run.
//!
//! Nothing is ever taken out early. An entry counts only if its block still has that deadline when
//! its turn comes, and the schedule is made afresh once most of it may be out of date.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::IVec3;

use super::clock::{EVERY_FRAME, NEVER};
use crate::space::Cell;
use crate::{ChunkPos, World};

/// Fewer entries than this are not worth clearing out.
const SLACK: usize = 1 << 14;
/// How many of the latest entries there is always room for.
const LATEST_KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Schedule {
    deadlines: BTreeMap<(u64, ChunkPos), Vec<Cell>>,
    /// The latest entries, while they have one key. Blocks that move in step are added in runs.
    latest: ((u64, ChunkPos), Vec<Cell>),
    /// The entries whose turn has come. Each list has its next cell last.
    due: VecDeque<(u64, ChunkPos, Vec<Cell>)>,
    pub every_frame: BTreeSet<(ChunkPos, Cell)>,
    len: usize,
    /// The length after it was last made afresh.
    live: usize,
}

impl Schedule {
    #[inline]
    pub fn add(&mut self, pos: IVec3, deadline: u64) {
        let (chunk, cell) = (ChunkPos::of(pos), Cell::of(pos));
        match deadline {
            NEVER => {}
            EVERY_FRAME => _ = self.every_frame.insert((chunk, cell)),
            _ => {
                if self.latest.0 != (deadline, chunk) {
                    self.file_latest();
                    self.latest.0 = (deadline, chunk);
                }
                self.latest.1.push(cell);
                self.len += 1;
            }
        }
    }

    fn file_latest(&mut self) {
        let (key, cells) = &mut self.latest;
        if !cells.is_empty() {
            self.deadlines.entry(*key).or_default().append(cells);
            cells.shrink_to(LATEST_KEPT);
        }
    }

    pub fn earliest(&mut self) -> Option<u64> {
        self.file_latest();
        let waiting = self.deadlines.first_key_value().map(|(&(deadline, _), _)| deadline);
        self.due.front().map(|&(deadline, ..)| deadline).or(waiting)
    }

    /// Lines up the entries until `horizon`, by deadline and then by position. Unlike the order in
    /// which they were added, that is the same after a load.
    pub fn line_up(&mut self, horizon: u64) {
        self.file_latest();
        while let Some(entry) =
            self.deadlines.first_entry().filter(|first| first.key().0 <= horizon)
        {
            let ((deadline, chunk), mut cells) = entry.remove_entry();
            self.len -= cells.len();
            cells.sort_unstable_by(|a, b| b.cmp(a));
            cells.dedup();
            self.due.push_back((deadline, chunk, cells));
        }
    }

    #[inline]
    pub fn next_due(&mut self) -> Option<(u64, IVec3)> {
        loop {
            let (deadline, chunk, cells) = self.due.front_mut()?;
            if let Some(cell) = cells.pop() {
                return Some((*deadline, chunk.origin() + cell.pos()));
            }
            self.due.pop_front();
        }
    }
}

impl World {
    /// Adds every deadline of a chunk that runs.
    pub(super) fn schedule_chunk(&mut self, pos: ChunkPos) {
        let mut schedule = std::mem::take(&mut self.activity.schedule);
        if let Some(machines) = self.machines_at(pos.origin()).filter(|_| self.is_running(pos)) {
            for (cell, deadline) in machines.deadlines() {
                schedule.add(pos.origin() + cell.pos(), deadline);
            }
        }
        self.activity.schedule = schedule;
    }

    /// Keeps timers that are restarted again and again from filling the schedule.
    pub(super) fn tidy_schedule(&mut self) {
        let schedule = &mut self.activity.schedule;
        if schedule.len > 2 * schedule.live + SLACK {
            *schedule = Schedule::default();
            let chunks: Vec<_> = self.chunks().map(|(pos, _)| pos).collect();
            chunks.into_iter().for_each(|pos| self.schedule_chunk(pos));
            self.activity.schedule.live = self.activity.schedule.len;
        }
    }
}
