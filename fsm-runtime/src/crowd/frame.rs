//! One frame: run the agents where they lie, then move those that belong elsewhere.

use alloc::vec::Vec;
use core::time::Duration;
use core::{mem, slice};

use super::Crowd;
use super::ids::{Group, Place};
use super::storage::{Agent, is_awake_in, nanos};
use super::wheel::{NEVER, Sleeper};
use crate::Machine;

/// A stretch of time on the crowd's clock.
#[derive(Clone, Copy)]
struct Frame {
    start: u64,
    end: u64,
    dt: Duration,
}

/// Neighbouring agents: the index of their leaf or bucket, the position of the first, and them.
enum Batch<'a, M, D> {
    Awake(u16, u32, &'a mut [Agent<M, D>]),
    Asleep(u16, u32, &'a mut [Sleeper<M, D>]),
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
        let mut leavers = mem::take(&mut self.leavers);
        self.for_each_batch(frame, usize::MAX, |batch| {
            batch.run(frame, &mut update, &mut leavers);
        });
        self.end_frame(leavers.drain(..));
        self.leavers = leavers;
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
        self.for_each_batch(frame, batch_len, |batch| batches.push(batch));
        let run = |mut leavers, batch: Batch<'_, M, D>| {
            batch.run(frame, &mut &update, &mut leavers);
            leavers
        };
        let leavers: Vec<_> = batches.into_par_iter().fold(Vec::new, run).collect();
        self.end_frame(leavers.into_iter().flatten());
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

    fn for_each_batch<'a>(
        &'a mut self,
        frame: Frame,
        max_len: usize,
        mut visit: impl FnMut(Batch<'a, M, D>),
    ) {
        for (index, leaf) in self.leaves.iter_mut().enumerate() {
            for (first, agents) in chunks(&mut leaf.awake, max_len) {
                visit(Batch::Awake(index as u16, first, agents));
            }
        }
        for (index, bucket) in self.wheel.passed(frame.start..frame.end) {
            if bucket.ring(frame.end) {
                for (first, sleepers) in chunks(&mut bucket.sleepers, max_len) {
                    visit(Batch::Asleep(index, first, sleepers));
                }
            }
        }
    }

    fn end_frame(&mut self, leavers: impl DoubleEndedIterator<Item = Place>) {
        // Backwards, so that the agent which fills a gap is never one that has yet to leave.
        leavers.rev().for_each(|place| self.refile(place));
        self.lent = false;
    }
}

fn chunks<T>(items: &mut [T], max_len: usize) -> impl Iterator<Item = (u32, &mut [T])> {
    let chunks = items.chunks_mut(max_len).enumerate();
    chunks.map(move |(index, chunk)| ((index * max_len) as u32, chunk))
}

impl<M: Machine, D> Batch<'_, M, D> {
    /// Updates the agents that are awake or due, and lists in order those that must move.
    fn run(
        self,
        frame: Frame,
        update: &mut impl FnMut(&mut M, &mut D, Duration),
        leavers: &mut Vec<Place>,
    ) {
        match self {
            Self::Awake(leaf, first, agents) => {
                let group = Group::Awake(leaf);
                let mut done = 0;
                while let Some(stayed) = run_to_leaver(&mut agents[done..], leaf, frame.dt, update)
                {
                    let position = first + (done + stayed) as u32;
                    leavers.push(Place { group, position });
                    done += stayed + 1;
                }
            }
            Self::Asleep(bucket, first, sleepers) => {
                let group = Group::Asleep(bucket);
                for (position, sleeper) in (first..).zip(sleepers) {
                    if sleeper.due <= frame.end {
                        let slept = frame.start - mem::replace(&mut sleeper.since, frame.end);
                        let dt = Duration::from_nanos(slept).saturating_add(frame.dt);
                        run_to_leaver(slice::from_mut(&mut sleeper.agent), 0, dt, update);
                        leavers.push(Place { group, position });
                    }
                }
            }
        }
    }
}

/// Updates agents until one is no longer awake in `leaf`, and returns its position.
// The only call of the user's closure, so that the compiler inlines it here however large it is.
#[inline(never)]
fn run_to_leaver<M: Machine, D>(
    agents: &mut [Agent<M, D>],
    leaf: u16,
    dt: Duration,
    update: &mut impl FnMut(&mut M, &mut D, Duration),
) -> Option<usize> {
    agents.iter_mut().position(|agent| {
        update(&mut agent.machine, &mut agent.data, dt);
        !is_awake_in(&agent.machine, leaf)
    })
}
