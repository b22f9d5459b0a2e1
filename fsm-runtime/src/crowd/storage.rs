//! Keeps each agent in the array where it belongs, and its id pointing there.

use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::Crowd;
use super::ids::{Group, Place};
use super::wheel::{NEVER, Sleeper, Wheel};
use crate::{Machine, StateId, Wake};

#[derive(Clone)]
pub(super) struct Agent<M, D> {
    pub machine: M,
    pub data: D,
    pub slot: u32,
}

/// The agents that are awake in one leaf state, and the number that sleep in it.
#[derive(Clone)]
pub(super) struct Leaf<M, D> {
    pub awake: Vec<Agent<M, D>>,
    pub asleep: usize,
}

#[inline]
pub(super) fn leaf_of<M: Machine>(machine: &M) -> u16 {
    const {
        let states = M::CHART.states.len();
        assert!(states <= 1 << 16, "a crowd's machine has at most 65,536 states");
    }
    machine.leaf().index() as u16
}

/// Whether the machine belongs with those awake in `leaf`.
#[inline]
pub(super) fn is_awake_in<M: Machine>(machine: &M, leaf: u16) -> bool {
    leaf_of(machine) == leaf && matches!(machine.next_wake(), Wake::EveryFrame)
}

/// When a machine whose clocks have reached `since` is due, or `None` if it is awake.
#[inline]
pub(super) fn due_of<M: Machine>(machine: &M, since: u64) -> Option<u64> {
    match machine.next_wake() {
        Wake::EveryFrame => None,
        // A wait beyond the clock's end is worked out again when the clock is wound back.
        Wake::After(wait) => Some(since.saturating_add(nanos(wait))),
        Wake::Never => Some(NEVER),
    }
}

#[inline]
pub(super) fn nanos(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}

impl<M: Machine, D> Sleeper<M, D> {
    #[inline]
    pub fn catch_up(&mut self, now: u64) {
        let slept = now - mem::replace(&mut self.since, now);
        self.agent.machine.skip(Duration::from_nanos(slept));
    }
}

impl<M: Machine, D> Crowd<M, D> {
    #[inline]
    pub(super) fn awake_in(&mut self, leaf: u16) -> &mut Vec<Agent<M, D>> {
        &mut self.leaves[usize::from(leaf)].awake
    }

    #[inline]
    pub(super) fn asleep_in(&mut self, bucket: u16) -> &mut Vec<Sleeper<M, D>> {
        &mut self.wheel.buckets[usize::from(bucket)].sleepers
    }

    /// Files an agent whose clocks are up to date.
    #[inline]
    pub(super) fn put(&mut self, agent: Agent<M, D>) {
        self.put_behind(agent, self.now);
    }

    /// Files an agent whose clocks have reached `since`, which is now unless it sleeps.
    #[inline]
    pub(super) fn put_behind(&mut self, agent: Agent<M, D>, since: u64) {
        if self.leaves.is_empty() {
            self.add_leaves();
        }
        let (slot, leaf) = (agent.slot, leaf_of(&agent.machine));
        let Leaf { awake, asleep } = &mut self.leaves[usize::from(leaf)];
        let (group, position) = match due_of(&agent.machine, since) {
            None => {
                awake.push(agent);
                (Group::Awake(leaf), awake.len() - 1)
            }
            Some(due) => {
                *asleep += 1;
                let (bucket, position) =
                    self.wheel.push(Sleeper { agent, since, due: due.max(self.now), leaf });
                (Group::Asleep(bucket), position)
            }
        };
        let position = position as u32;
        self.ids.note_place(slot, Place { group, position });
    }

    #[cold]
    fn add_leaves(&mut self) {
        self.leaves.resize_with(M::CHART.states.len(), || Leaf { awake: Vec::new(), asleep: 0 });
    }

    /// Takes an agent out. The last of its array fills the gap.
    #[inline]
    pub(super) fn take(&mut self, place: Place) -> Agent<M, D> {
        let position = place.position as usize;
        let (agent, filler) = match place.group {
            Group::Awake(leaf) => {
                let agents = self.awake_in(leaf);
                let agent = agents.swap_remove(position);
                (agent, agents.get(position))
            }
            Group::Asleep(bucket) => {
                let sleepers = &mut self.wheel.buckets[usize::from(bucket)].sleepers;
                let Sleeper { agent, leaf, .. } = sleepers.swap_remove(position);
                self.leaves[usize::from(leaf)].asleep -= 1;
                (agent, sleepers.get(position).map(|next| &next.agent))
            }
        };
        if let Some(slot) = filler.map(|filler| filler.slot) {
            self.ids.note_place(slot, place);
        }
        agent
    }

    /// Moves an agent whose clocks are up to date to where it now belongs.
    #[inline]
    pub(super) fn refile(&mut self, place: Place) {
        let agent = self.take(place);
        self.put(agent);
    }

    /// Call after taking agents out of an array.
    #[inline]
    pub(super) fn tidy(&mut self, group: Group) {
        self.ids.apply_notes();
        match group {
            Group::Awake(leaf) => trim(self.awake_in(leaf)),
            Group::Asleep(bucket) => trim(self.asleep_in(bucket)),
        }
    }

    /// Brings every agent's clocks up to date, restarts the crowd's at zero, and files all anew.
    #[cold]
    pub(super) fn rebuild(&mut self) {
        let now = mem::take(&mut self.now);
        let leaves = mem::take(&mut self.leaves);
        let buckets = mem::replace(&mut self.wheel, Wheel::new()).buckets;
        for agent in leaves.into_iter().flat_map(|leaf| leaf.awake) {
            self.put(agent);
        }
        for mut sleeper in buckets.into_iter().flat_map(|bucket| bucket.sleepers) {
            sleeper.catch_up(now);
            self.put(sleeper.agent);
        }
        self.ids.apply_notes();
    }

    /// Call before lending agents to a closure, and clear `lent` once they are filed again.
    #[inline]
    pub(super) fn lend(&mut self) {
        if mem::replace(&mut self.lent, true) {
            self.rebuild();
        }
    }
}

/// Frees most of an array that has emptied. Otherwise a crowd that passes through many states and
/// buckets would keep room for all of itself in each.
#[inline]
fn trim<T>(items: &mut Vec<T>) {
    const SPARE: usize = 8;
    if items.len() + SPARE < items.capacity() / 4 {
        items.shrink_to(2 * items.len());
    }
}
