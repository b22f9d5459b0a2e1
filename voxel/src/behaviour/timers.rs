//! The deadlines of the stateful blocks of one chunk.
//!
//! A block has an entry for each timer of its present state, once that has started. A state without
//! timers takes none.

use std::time::Duration;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::schedule::NEVER;
use super::update::deadline;
use crate::chunk::{Cell, SavedTimers};
use crate::{BlockId, ChunkPos, World};

/// How many bits of a key are the timer's row. The cell takes the other 21.
const ROW_BITS: u32 = 11;

/// Packed, so that an entry takes 12 bytes.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Deadline(u64);

#[derive(Default)]
pub(crate) struct Timers(FxHashMap<i32, Deadline>);

impl Timers {
    /// A timer's row must come before this one.
    pub const ROW_LIMIT: usize = 1 << ROW_BITS;

    #[inline]
    fn key(pos: IVec3, row: u16) -> i32 {
        Cell::of(pos).0 << ROW_BITS | i32::from(row)
    }

    /// `None` if the timer has not started, and [`NEVER`] if it is spent.
    #[inline]
    pub fn get(&self, pos: IVec3, row: u16) -> Option<u64> {
        self.0.get(&Self::key(pos, row)).map(|deadline| deadline.0)
    }

    #[inline]
    pub fn earliest(&self, pos: IVec3, rows: &[u16]) -> u64 {
        rows.iter().filter_map(|&row| self.get(pos, row)).min().unwrap_or(NEVER)
    }

    /// Says whether that changed anything.
    #[inline]
    pub fn set(&mut self, pos: IVec3, row: u16, deadline: u64) -> bool {
        self.0
            .insert(Self::key(pos, row), Deadline(deadline))
            .is_none_or(|old| { old.0 } != deadline)
    }

    #[inline]
    pub fn remove(&mut self, pos: IVec3, row: u16) {
        self.0.remove(&Self::key(pos, row));
        // A flood that has come to rest gives its memory back.
        if self.0.len() < self.0.capacity() / 16 || self.0.is_empty() {
            self.0.shrink_to_fit();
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
        self.0.iter().map(|(key, deadline)| (Cell(key >> ROW_BITS), deadline.0))
    }

    pub fn delay(&mut self, pause: Duration) {
        for entry in self.0.values_mut().filter(|entry| { entry.0 } != NEVER) {
            entry.0 = deadline(entry.0, pause);
        }
    }
}

impl World {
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

#[inline]
pub(super) fn time_left(now: u64, deadline: u64) -> Option<Duration> {
    (deadline != NEVER).then(|| Duration::from_nanos(deadline.saturating_sub(now)))
}
