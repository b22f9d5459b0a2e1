//! One frame: run a batch of agents where they lie, then move those that belong elsewhere.
//!
//! Agents move out from the back of each array to its front. So the agent that fills a gap is
//! never one that has yet to run or to leave, and the size of the batches changes nothing.

use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;
use core::{mem, slice};

use super::Crowd;
use super::ids::{Group, Place};
use super::storage::{Agent, is_awake_in, nanos};
use super::wheel::{NEVER, Sleeper};
use crate::Machine;

/// A batch of about this many bytes is still in the cache when its leavers are moved.
const BATCH_BYTES: usize = 64 << 10;

/// A stretch of time on the crowd's clock.
#[derive(Clone, Copy)]
struct Frame {
    start: u64,
    end: u64,
    dt: Duration,
}

/// Where a batch lies: its array, and its positions there.
pub(super) type Span = (Group, Range<usize>);

/// Neighbouring agents of one array.
enum Batch<'a, M, D> {
    Awake(u16, &'a mut [Agent<M, D>]),
    Asleep(&'a mut [Sleeper<M, D>]),
}

impl<M: Machine, D> Crowd<M, D> {
    /// Lets `dt` pass: calls `update` for each agent that is awake or has a timer due.
    ///
    /// A sleeper is given all the time since its clocks last moved. So where the closure only
    /// passes its `dt` on to the machine, every agent ends as if it had been updated each frame.
    /// Anything else in the closure is skipped while an agent sleeps.
    ///
    /// The order is not that of the ids, but is the same on every run.
    pub fn update(&mut self, dt: Duration, mut update: impl FnMut(&mut M, &mut D, Duration)) {
        let frame = self.begin_frame(dt);
        let (mut spans, mut leavers) = mem::take(&mut self.scratch);
        let batch_len = BATCH_BYTES.div_ceil(size_of::<Agent<M, D>>());
        self.for_each_batch(frame, batch_len, |span, _| spans.push(span));
        for span in spans.drain(..).rev() {
            self.batch(&span).run(frame, &mut update, &mut leavers);
            self.move_out(&span, &leavers);
            leavers.clear();
        }
        self.scratch = (spans, leavers);
        self.lent = false;
    }

    /// [`update`](Self::update) on rayon's threads. It leaves the crowd exactly as `update` would,
    /// whatever their number.
    #[cfg(feature = "rayon")]
    pub fn par_update(&mut self, dt: Duration, update: impl Fn(&mut M, &mut D, Duration) + Sync)
    where
        M: Send,
        D: Send,
    {
        use rayon::prelude::*;

        // Several batches for each thread, since the hooks of some states cost more than others.
        let batch_len = self.len() / (16 * rayon::current_num_threads()) + 1;
        let frame = self.begin_frame(dt);
        let mut batches = Vec::new();
        self.for_each_batch(frame, batch_len, |span, batch| batches.push((span, batch)));
        let run = |(span, batch): (Span, Batch<'_, M, D>)| {
            let mut leavers = Vec::new();
            batch.run(frame, &mut &update, &mut leavers);
            (span, leavers)
        };
        let done: Vec<_> = batches.into_par_iter().map(run).collect();
        for (span, leavers) in done.iter().rev() {
            self.move_out(span, leavers);
        }
        self.lent = false;
    }

    fn begin_frame(&mut self, dt: Duration) -> Frame {
        self.lend();
        let length = nanos(dt).min(NEVER - 1);
        if length >= NEVER - self.now {
            self.rebuild();
        }
        let start = self.now;
        self.now += length;
        let end = self.now;
        Frame { start, end, dt }
    }

    /// Cuts into batches the agents that are awake, and the buckets that may have some due.
    fn for_each_batch<'a>(
        &'a mut self,
        frame: Frame,
        max_len: usize,
        mut visit: impl FnMut(Span, Batch<'a, M, D>),
    ) {
        for (index, leaf) in (0..=u16::MAX).zip(&mut self.leaves) {
            for (range, agents) in chunks(&mut leaf.awake, max_len) {
                visit((Group::Awake(index), range), Batch::Awake(index, agents));
            }
        }
        for (index, bucket) in self.wheel.passed(frame.start..frame.end) {
            if bucket.ring(frame.end) {
                for (range, sleepers) in chunks(&mut bucket.sleepers, max_len) {
                    visit((Group::Asleep(index), range), Batch::Asleep(sleepers));
                }
            }
        }
    }

    fn batch(&mut self, (group, range): &Span) -> Batch<'_, M, D> {
        match *group {
            Group::Awake(leaf) => Batch::Awake(leaf, &mut self.awake_in(leaf)[range.clone()]),
            Group::Asleep(bucket) => Batch::Asleep(&mut self.asleep_in(bucket)[range.clone()]),
        }
    }

    fn move_out(&mut self, &(group, ref range): &Span, leavers: &[u32]) {
        for offset in leavers.iter().rev() {
            let position = range.start as u32 + offset;
            self.refile(Place { group, position });
        }
        self.tidy(group);
    }
}

fn chunks<T>(items: &mut [T], max_len: usize) -> impl Iterator<Item = (Range<usize>, &mut [T])> {
    let chunks = items.chunks_mut(max_len).enumerate();
    chunks.map(move |(index, chunk)| (index * max_len..index * max_len + chunk.len(), chunk))
}

impl<M: Machine, D> Batch<'_, M, D> {
    /// Updates the agents that are awake or due, and lists in order those that must move.
    fn run(
        self,
        frame: Frame,
        update: &mut impl FnMut(&mut M, &mut D, Duration),
        leavers: &mut Vec<u32>,
    ) {
        match self {
            Self::Awake(leaf, agents) => run_agents(agents, Some(leaf), frame.dt, update, leavers),
            Self::Asleep(sleepers) => {
                for (offset, sleeper) in (0..).zip(sleepers) {
                    if sleeper.due <= frame.end {
                        let slept = frame.start - mem::replace(&mut sleeper.since, frame.end);
                        let dt = Duration::from_nanos(slept).saturating_add(frame.dt);
                        run_agents(slice::from_mut(&mut sleeper.agent), None, dt, update, leavers);
                        leavers.push(offset);
                    }
                }
            }
        }
    }
}

/// Updates the agents, and lists those that are no longer awake in `leaf`, if that is given.
// The only call of the user's closure, so that the compiler inlines it here however large it is.
#[inline(never)]
fn run_agents<M: Machine, D>(
    agents: &mut [Agent<M, D>],
    leaf: Option<u16>,
    dt: Duration,
    update: &mut impl FnMut(&mut M, &mut D, Duration),
    leavers: &mut Vec<u32>,
) {
    for (offset, agent) in (0..).zip(agents) {
        update(&mut agent.machine, &mut agent.data, dt);
        if leaf.is_some_and(|leaf| !is_awake_in(&agent.machine, leaf)) {
            leavers.push(offset);
        }
    }
}
