//! Sleeping agents, in buckets by the time at which they are due.

use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::agent::{NEVER, Sleeper};
use super::capacity::{reserve_one, trim};
use super::ids::{Group, Place};

/// A tick is 2^22 ns, a quarter of a frame at 60 Hz, so most buckets fall due whole.
const TICK_BITS: u32 = 22;
/// The ticks of one turn, 4.3 s. A longer sleep shares its bucket with those of other turns.
const TICKS: u64 = 1024;
/// The bucket of those who wait for an event. It comes first, so they need no others.
const UNTIMED: u16 = 0;

/// A bucket that is due within this time, 134 ms, is about to be as full as it gets.
const SOON: u64 = 32 << TICK_BITS;

#[derive(Clone)]
pub(super) struct Bucket<M, D> {
    pub sleepers: Vec<Sleeper<M, D>>,
    /// No sleeper is due before this, so most turns need not look at a long sleep.
    earliest: u64,
}

impl<M, D> Bucket<M, D> {
    pub fn may_be_due(&self, now: u64) -> bool {
        self.earliest <= now
    }
}

/// A hashed timer wheel. It holds the agents themselves, so those due together lie together, and
/// has one level, so no frame pays for moving a coarse bucket into fine ones.
#[derive(Clone)]
pub(super) struct Wheel<M, D> {
    pub buckets: Vec<Bucket<M, D>>,
    /// The arrays of the buckets that this frame has emptied. Empty between frames.
    spare: Vec<Vec<Sleeper<M, D>>>,
}

impl<M, D> Wheel<M, D> {
    pub const fn new() -> Self {
        Self { buckets: Vec::new(), spare: Vec::new() }
    }

    /// Finds a place for a sleeper at the end of its bucket.
    #[inline(always)]
    pub fn make_room(&mut self, due: u64, now: u64) -> Place {
        let due = due.max(now);
        let index = if due == NEVER { UNTIMED } else { bucket_at(due) };
        if usize::from(index) >= self.buckets.len() {
            self.grow_to(index);
        }
        self.note_due(index, due);
        let sleepers = &mut self.buckets[usize::from(index)].sleepers;
        if sleepers.len() == sleepers.capacity() {
            Self::grow_bucket(sleepers, &mut self.spare, due - now < SOON);
        }
        Place { group: Group::Asleep(index), position: sleepers.len() as u32 }
    }

    #[cold]
    fn grow_bucket(
        sleepers: &mut Vec<Sleeper<M, D>>,
        spare: &mut Vec<Vec<Sleeper<M, D>>>,
        is_due_soon: bool,
    ) {
        match spare.pop_if(|array| is_due_soon && array.capacity() > 2 * sleepers.len()) {
            Some(mut array) => {
                array.append(sleepers);
                *sleepers = array;
            }
            None => reserve_one(sleepers),
        }
    }

    /// Offers an empty bucket's array to the buckets that fill during the rest of this frame. So
    /// short sleeps do not allocate, and touch, fresh memory in every frame.
    pub fn recycle(&mut self, bucket: u16) {
        let sleepers = &mut self.buckets[usize::from(bucket)].sleepers;
        if sleepers.is_empty() {
            self.spare.push(mem::take(sleepers));
        }
    }

    pub fn end_frame(&mut self) {
        self.spare.clear();
    }

    /// Notes that a sleeper of this bucket is due then.
    #[inline]
    pub fn note_due(&mut self, bucket: u16, due: u64) {
        let earliest = &mut self.buckets[usize::from(bucket)].earliest;
        *earliest = due.min(*earliest);
    }

    /// The sleepers that wait for no timer.
    pub fn untimed(&self) -> &[Sleeper<M, D>] {
        self.buckets.get(usize::from(UNTIMED)).map_or(&[], |bucket| &bucket.sleepers)
    }

    #[cold]
    fn grow_to(&mut self, index: u16) {
        self.buckets.resize_with(usize::from(index) + 1, || Bucket {
            sleepers: Vec::new(),
            earliest: NEVER,
        });
    }

    /// The buckets that may have sleepers due in this span, its end included. The caller must move
    /// those, and call [`note_due`](Self::note_due) for the others.
    pub fn due_in(
        &mut self,
        span: Range<u64>,
    ) -> impl Iterator<Item = (u16, &mut [Sleeper<M, D>])> {
        let ticks = ((span.end >> TICK_BITS) - (span.start >> TICK_BITS) + 1).min(TICKS) as usize;
        let first = usize::from(bucket_at(span.start));
        let wrapped = (first + ticks).saturating_sub(TICKS as usize + 1);
        let split = first.min(self.buckets.len());
        let (low, high) = self.buckets.split_at_mut(split);
        let high = (first as u16..).zip(high).take(ticks);
        let passed = high.chain((0..).zip(low).skip(1).take(wrapped));
        passed.filter(move |(_, bucket)| bucket.may_be_due(span.end)).map(|(index, bucket)| {
            bucket.earliest = NEVER;
            trim(&mut bucket.sleepers);
            (index, &mut bucket.sleepers[..])
        })
    }
}

#[inline]
fn bucket_at(time: u64) -> u16 {
    1 + ((time >> TICK_BITS) % TICKS) as u16
}
