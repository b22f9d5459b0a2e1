//! One frame: run a batch of agents where they lie, then move those that belong elsewhere.
//!
//! Agents move out from the back of each array to its front. So the agent that fills a gap is
//! never one that has yet to run or to leave, and the size of the batches changes nothing.

use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;
use core::{mem, slice};

use super::agent::{Agent, NEVER, Sleeper, Status};
use super::ids::{Group, Place};
use super::{Crowd, OnDrop};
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
    Awake(&'a mut [Agent<M, D>]),
    Asleep(&'a mut [Sleeper<M, D>]),
}

/// What running a batch has found so far. It is right after a panic too.
#[derive(Clone)]
pub(super) struct Progress {
    /// How many agents have had their turn.
    turns: u32,
    /// The offsets of those among them that must move, in order.
    leavers: Vec<u32>,
    /// When the first of the sleepers that stay is due.
    earliest: u64,
}

impl Progress {
    pub const NONE: Self = Self { turns: 0, leavers: Vec::new(), earliest: NEVER };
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
        let (mut spans, progress) = mem::replace(&mut self.scratch, (Vec::new(), Progress::NONE));
        let batch_len = BATCH_BYTES.div_ceil(size_of::<Agent<M, D>>());
        self.for_each_batch(frame, batch_len, |span, _| spans.push(span));

        let mut work = OnDrop::new((self, spans, progress), |(crowd, spans, progress)| {
            // Spans are left over only after a panic.
            while let Some(span) = spans.pop() {
                crowd.finish_batch(frame, &span, progress);
            }
            crowd.wheel.end_frame();
            crowd.scratch = (mem::take(spans), mem::replace(progress, Progress::NONE));
        });
        let (crowd, spans, progress) = &mut work.value;
        while let Some(span) = spans.last().cloned() {
            crowd.batch(&span).run(frame, &mut update, progress);
            spans.pop();
            crowd.finish_batch(frame, &span, progress);
        }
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
        let mut work = OnDrop::new((self, Vec::new()), |(crowd, jobs)| {
            for (span, progress) in jobs.iter_mut().rev() {
                crowd.finish_batch(frame, span, progress);
            }
            crowd.wheel.end_frame();
        });
        let (crowd, jobs) = &mut work.value;
        let mut batches = Vec::new();
        crowd.for_each_batch(frame, batch_len, |span, batch| {
            jobs.push((span, Progress::NONE));
            batches.push(batch);
        });
        let batches = batches.into_par_iter().zip(jobs);
        batches.for_each(|(batch, (_, progress))| batch.run(frame, &mut &update, progress));
    }

    fn begin_frame(&mut self, dt: Duration) -> Frame {
        let length = dt.as_nanos().min(u128::from(NEVER - 1)) as u64;
        if length >= NEVER - self.now {
            self.wind_back();
        }
        let start = self.now;
        self.now += length;
        Frame { start, end: self.now, dt }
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
                visit((Group::Awake(index), range), Batch::Awake(agents));
            }
        }
        for (index, sleepers) in self.wheel.due_in(frame.start..frame.end) {
            for (range, sleepers) in chunks(sleepers, max_len) {
                visit((Group::Asleep(index), range), Batch::Asleep(sleepers));
            }
        }
    }

    fn batch(&mut self, (group, range): &Span) -> Batch<'_, M, D> {
        match *group {
            Group::Awake(leaf) => Batch::Awake(&mut self.awake_in(leaf)[range.clone()]),
            Group::Asleep(bucket) => Batch::Asleep(&mut self.asleep_in(bucket)[range.clone()]),
        }
    }

    /// Moves the batch's leavers, and resets `progress` for the next one.
    fn finish_batch(&mut self, frame: Frame, &(group, ref range): &Span, progress: &mut Progress) {
        let place = |offset| Place { group, position: range.start as u32 + offset };
        for offset in (mem::take(&mut progress.turns)..range.len() as u32).rev() {
            self.carry_over(frame, place(offset));
        }
        for offset in progress.leavers.drain(..).rev() {
            self.refile(place(offset));
        }
        if let Group::Asleep(bucket) = group {
            self.wheel.note_due(bucket, mem::replace(&mut progress.earliest, NEVER));
            self.wheel.recycle(bucket);
        }
        if range.start == 0 {
            self.tidy(group);
        }
    }

    /// Keeps for the next frame the time of an agent that a panic has cost its turn.
    #[cold]
    fn carry_over(&mut self, frame: Frame, place: Place) {
        let mut sleeper = self.take(place);
        sleeper.since = sleeper.since.min(frame.start);
        sleeper.catch_up(frame.start);
        self.put(sleeper.agent, sleeper.since);
    }
}

fn chunks<T>(items: &mut [T], max_len: usize) -> impl Iterator<Item = (Range<usize>, &mut [T])> {
    let chunks = items.chunks_mut(max_len).enumerate();
    chunks.map(move |(index, chunk)| (index * max_len..index * max_len + chunk.len(), chunk))
}

impl<M: Machine, D> Batch<'_, M, D> {
    /// Updates the agents that are awake or due.
    fn run(
        self,
        frame: Frame,
        update: &mut impl FnMut(&mut M, &mut D, Duration),
        progress: &mut Progress,
    ) {
        match self {
            Self::Awake(agents) => run_agents(agents, true, frame.dt, update, progress),
            Self::Asleep(sleepers) => {
                for sleeper in sleepers {
                    let due = sleeper.due();
                    if due <= frame.end {
                        let slept = frame.start - mem::replace(&mut sleeper.since, frame.end);
                        let dt = Duration::from_nanos(slept).saturating_add(frame.dt);
                        run_agents(
                            slice::from_mut(&mut sleeper.agent),
                            false,
                            dt,
                            update,
                            progress,
                        );
                    } else {
                        progress.earliest = progress.earliest.min(due);
                        progress.turns += 1;
                    }
                }
            }
        }
    }
}

/// Updates the batch's next agents. Those that `were_awake`, and still are in the same leaf, stay.
// The only call of the user's closure, so that the compiler inlines it here however large it is.
#[inline(never)]
fn run_agents<M: Machine, D>(
    agents: &mut [Agent<M, D>],
    were_awake: bool,
    dt: Duration,
    update: &mut impl FnMut(&mut M, &mut D, Duration),
    progress: &mut Progress,
) {
    let (first, end) = (progress.turns, progress.turns + agents.len() as u32);
    let mut work = OnDrop::new((progress, first), |(progress, offset)| {
        progress.turns = *offset;
        if *offset < end {
            // This agent has panicked.
            progress.leavers.push(*offset);
            progress.turns += 1;
        }
    });
    let (progress, offset) = &mut work.value;
    for agent in agents {
        let _label = agent.name.label();
        update(&mut agent.machine, &mut agent.data, dt);
        let Status { leaf, is_busy, .. } = Status::of(&agent.machine);
        if !(were_awake && is_busy && leaf == agent.leaf) {
            progress.leavers.push(*offset);
        }
        *offset += 1;
    }
}
