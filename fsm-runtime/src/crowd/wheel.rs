//! Sleeping agents, in buckets by the time at which they are due.

use alloc::vec::Vec;
use core::ops::Range;

use super::storage::Agent;

/// A tick is 2^22 ns, a quarter of a frame at 60 Hz, so most buckets fall due whole.
const TICK_BITS: u32 = 22;
/// The ticks of one turn, 4.3 s. A longer sleep shares its bucket with those of other turns.
const TICKS: u64 = 1024;
/// The bucket of those who wait for an event. It comes first, so they need no others.
const UNTIMED: u16 = 0;

/// The `due` of a sleeper without a timer. The crowd's clock stays below it.
pub(super) const NEVER: u64 = u64::MAX;

#[derive(Clone)]
pub(super) struct Sleeper<M, D> {
    pub agent: Agent<M, D>,
    /// The time on the crowd's clock that the machine's clocks have reached.
    pub since: u64,
    pub due: u64,
    /// The leaf state under which it is counted.
    pub leaf: u16,
}

#[derive(Clone)]
pub(super) struct Bucket<M, D> {
    pub sleepers: Vec<Sleeper<M, D>>,
    /// No sleeper is due before this, so most turns need not look at a long sleep.
    earliest: u64,
}

impl<M, D> Bucket<M, D> {
    /// Whether a sleeper may be due. The caller must move all that are.
    pub fn ring(&mut self, now: u64) -> bool {
        let rings = self.earliest <= now;
        if rings {
            let dues = self.sleepers.iter().map(|sleeper| sleeper.due);
            let later = dues.map(|due| if due > now { due } else { NEVER });
            self.earliest = later.min().unwrap_or(NEVER);
        }
        rings
    }
}

/// A hashed timer wheel. It holds the agents themselves, so those due together lie together, and
/// has one level, so no frame pays for moving a coarse bucket into fine ones.
#[derive(Clone)]
pub(super) struct Wheel<M, D> {
    pub buckets: Vec<Bucket<M, D>>,
}

impl<M, D> Wheel<M, D> {
    pub const fn new() -> Self {
        Self { buckets: Vec::new() }
    }

    /// Adds a sleeper that is not overdue, and returns its bucket and its position there.
    #[inline]
    pub fn push(&mut self, sleeper: Sleeper<M, D>) -> (u16, usize) {
        let index = match sleeper.due {
            NEVER => UNTIMED,
            due => bucket_at(due),
        };
        if usize::from(index) >= self.buckets.len() {
            self.grow_to(index);
        }
        let bucket = &mut self.buckets[usize::from(index)];
        bucket.earliest = bucket.earliest.min(sleeper.due);
        bucket.sleepers.push(sleeper);
        (index, bucket.sleepers.len() - 1)
    }

    #[cold]
    fn grow_to(&mut self, index: u16) {
        self.buckets.resize_with(usize::from(index) + 1, || Bucket {
            sleepers: Vec::new(),
            earliest: NEVER,
        });
    }

    /// The buckets that the clock points at during this span, its end included.
    pub fn passed(&mut self, span: Range<u64>) -> impl Iterator<Item = (u16, &mut Bucket<M, D>)> {
        let ticks = ((span.end >> TICK_BITS) - (span.start >> TICK_BITS) + 1).min(TICKS) as usize;
        let first = usize::from(bucket_at(span.start));
        let wrapped = (first + ticks).saturating_sub(TICKS as usize + 1);
        let (low, high) = {
            let split = first.min(self.buckets.len());
            self.buckets.split_at_mut(split)
        };
        let high = (first as u16..).zip(high).take(ticks);
        high.chain((0..).zip(low).skip(1).take(wrapped))
    }
}

#[inline]
fn bucket_at(time: u64) -> u16 {
    1 + ((time >> TICK_BITS) % TICKS) as u16
}
