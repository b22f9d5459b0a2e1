//! The deadlines of the stateful blocks of one chunk.
//!
//! A block has an entry for each timer of its present state, once that has started. A state without
//! timers takes none.

use std::time::Duration;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::clock::{NEVER, deadline, time_left};
use crate::bits::rank;
use crate::chunk::SavedTimers;
use crate::space::Cell;
use crate::{BlockId, ChunkPos, World};

/// The timers of one row in [a strip](Cell::in_strip) of cells.
struct Strip {
    cells: u64,
    deadlines: Deadlines,
}

enum Deadlines {
    /// As in a flood, whose blocks move in step.
    Shared(u64),
    /// One for each cell, in order.
    Each(Vec<u64>),
}

impl Strip {
    #[inline]
    fn get(&self, bit: u64) -> Option<u64> {
        (self.cells & bit != 0).then(|| match &self.deadlines {
            Deadlines::Shared(deadline) => *deadline,
            Deadlines::Each(deadlines) => deadlines[rank(self.cells, bit)],
        })
    }

    /// Says whether that changed anything.
    #[inline]
    fn set(&mut self, bit: u64, deadline: u64) -> bool {
        if matches!(self.deadlines, Deadlines::Shared(shared) if shared == deadline) {
            let before = self.cells;
            self.cells |= bit;
            return self.cells != before;
        }
        let is_new = self.get(bit) != Some(deadline);
        if is_new {
            self.set_apart(bit, deadline);
        }
        is_new
    }

    /// Gives a cell a deadline that the others may not share.
    fn set_apart(&mut self, bit: u64, deadline: u64) {
        self.remove(bit);
        let (rank, count) = (rank(self.cells, bit), self.cells.count_ones() as usize);
        match &mut self.deadlines {
            _ if count == 0 => self.deadlines = Deadlines::Shared(deadline),
            Deadlines::Shared(shared) => {
                let mut each = vec![*shared; count + 1];
                each[rank] = deadline;
                self.deadlines = Deadlines::Each(each);
            }
            Deadlines::Each(deadlines) => deadlines.insert(rank, deadline),
        }
        self.cells |= bit;
    }

    #[inline]
    fn remove(&mut self, bit: u64) {
        if let Deadlines::Each(deadlines) = &mut self.deadlines
            && self.cells & bit != 0
        {
            deadlines.remove(rank(self.cells, bit));
        }
        self.cells &= !bit;
    }
}

/// Strips by their first cell and the row of their timer.
#[derive(Default)]
pub(crate) struct Timers(FxHashMap<(Cell, u16), Strip>);

impl Timers {
    /// A timer's strip, and its bit there.
    #[inline]
    fn locate(pos: IVec3, row: u16) -> ((Cell, u16), u64) {
        let (first, bit) = Cell::of(pos).in_strip();
        ((first, row), bit)
    }

    /// `None` if the timer has not started, and [`NEVER`] if it is spent.
    #[inline(always)]
    pub fn get(&self, pos: IVec3, row: u16) -> Option<u64> {
        let (key, bit) = Self::locate(pos, row);
        self.0.get(&key)?.get(bit)
    }

    #[inline(always)]
    pub fn earliest(&self, pos: IVec3, rows: &[u16]) -> u64 {
        let mut earliest = NEVER;
        for &row in rows {
            earliest = earliest.min(self.get(pos, row).unwrap_or(NEVER));
        }
        earliest
    }

    /// Says whether that changed anything.
    #[inline]
    pub fn set(&mut self, pos: IVec3, row: u16, deadline: u64) -> bool {
        let (key, bit) = Self::locate(pos, row);
        let empty = || Strip { cells: 0, deadlines: Deadlines::Shared(deadline) };
        self.0.entry(key).or_insert_with(empty).set(bit, deadline)
    }

    /// Ends those timers of a block's old state that its new one lacks.
    #[inline]
    pub fn end(&mut self, pos: IVec3, old_rows: &[u16], new_rows: &[u16]) {
        for &row in old_rows {
            if !new_rows.contains(&row) {
                self.remove(pos, row);
            }
        }
    }

    #[inline]
    fn remove(&mut self, pos: IVec3, row: u16) {
        let (key, bit) = Self::locate(pos, row);
        let Some(strip) = self.0.get_mut(&key) else {
            return;
        };
        strip.remove(bit);
        if strip.cells == 0 {
            self.0.remove(&key);
            // A flood that has come to rest gives its memory back.
            if self.0.len() <= self.0.capacity() / 16 {
                self.0.shrink_to_fit();
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any_runs(&self) -> bool {
        self.iter().any(|(_, deadline)| deadline != NEVER)
    }

    /// Each timer's cell and deadline, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u64)> {
        self.0.iter().flat_map(|(&(first, _), strip)| {
            first
                .strip_cells(strip.cells)
                .filter_map(|cell| Some((cell, strip.get(cell.in_strip().1)?)))
        })
    }

    pub fn delay(&mut self, pause: Duration) {
        let deadlines = self.0.values_mut().flat_map(|strip| match &mut strip.deadlines {
            Deadlines::Shared(deadline) => std::slice::from_mut(deadline),
            Deadlines::Each(deadlines) => deadlines,
        });
        deadlines.filter(|due| **due != NEVER).for_each(|due| *due = deadline(*due, pause));
    }
}

impl World {
    /// Stores the timers of a stateful block whose step has led from one state to another. `left`
    /// gives the time left on the timer of a row, and the deadline `scheduled` needs no new entry.
    #[inline]
    pub(super) fn store_timers(
        &mut self,
        pos: IVec3,
        [old, new]: [BlockId; 2],
        scheduled: u64,
        left: impl Fn(usize) -> Option<Duration>,
    ) {
        self.remember(pos);
        let (old_rows, new_rows) = (self.registry.timers(old), self.registry.timers(new));
        if old_rows.is_empty() && new_rows.is_empty() {
            return;
        }
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos)).expect("the block has taken a step");
        let paused_at = loaded.paused_at;
        let (now, timers) =
            (paused_at.unwrap_or(self.activity.clock), &mut loaded.machines_mut().timers);
        timers.end(pos, old_rows, new_rows);
        let (mut earliest, mut has_changed) = (NEVER, false);
        for &row in new_rows {
            let deadline = left(row.into()).map_or(NEVER, |left| deadline(now, left));
            has_changed |= timers.set(pos, row, deadline);
            earliest = earliest.min(deadline);
        }
        if earliest != scheduled && paused_at.is_none() {
            self.activity.schedule.add(pos, earliest);
        }
        // A new state has been written, which is a change already.
        if has_changed && old == new {
            self.touch(ChunkPos::of(pos));
        }
    }

    /// The live timers of a block, by key and time left.
    pub(crate) fn copy_timers(&self, pos: IVec3, block: BlockId) -> SavedTimers {
        let (Some(vtable), Some(machines)) = (self.registry().vtable(block), self.machines_at(pos))
        else {
            return SavedTimers::new();
        };
        let now = self.clock_in(ChunkPos::of(pos));
        let timers = vtable.timer_keys.iter().filter_map(|(row, key)| {
            let deadline = machines.timers.get(pos, *row)?;
            Some((key.clone(), time_left(now, deadline)))
        });
        timers.collect()
    }

    /// Gives a stateful block those of the timers that its state has. It starts the others itself.
    pub(crate) fn restore_timers(&mut self, pos: IVec3, block: BlockId, timers: &SavedTimers) {
        let (registry, now) = (self.registry().clone(), self.clock_in(ChunkPos::of(pos)));
        let rows = registry.timers(block);
        let keys = registry.vtable(block).into_iter().flat_map(|vtable| &vtable.timer_keys);
        for (row, key) in keys.filter(|(row, _)| rows.contains(row)) {
            if let Some((_, left)) = timers.iter().find(|(saved, _)| saved == key) {
                let deadline = left.map_or(NEVER, |left| deadline(now, left));
                self.machines_mut(pos).timers.set(pos, *row, deadline);
                self.schedule(pos, deadline);
            }
        }
    }

    /// Adds a block's deadline to the schedule. A chunk that does not run adds its own when it does.
    #[inline]
    pub(super) fn schedule(&mut self, pos: IVec3, deadline: u64) {
        if deadline != NEVER && self.is_running(ChunkPos::of(pos)) {
            self.activity.schedule.add(pos, deadline);
        }
    }
}
