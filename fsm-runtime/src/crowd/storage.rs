//! Keeps each agent in the array where it belongs, and its id pointing there.

use alloc::vec::Vec;
use core::mem;

use super::Crowd;
use super::agent::{Agent, Sleeper, Status};
use super::capacity::{reserve_one, trim};
use super::ids::{Group, Place};
use super::wheel::Wheel;
use crate::Machine;

/// The agents that are awake in one leaf state, and the number that sleep in it.
#[derive(Clone)]
pub(super) struct Leaf<M, D> {
    pub awake: Vec<Agent<M, D>>,
    pub asleep: usize,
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

    /// Files an agent whose clocks have reached `since`.
    #[inline]
    pub(super) fn put(&mut self, agent: Agent<M, D>, since: u64) {
        if self.leaves.is_empty() {
            self.add_leaves();
        }
        let status = Status::of(&agent.machine);
        let (slot, place) = (agent.slot, self.make_room(status, since));
        self.push(place.group, agent, since).leaf = status.leaf;
        self.ids.note_place(slot, place);
    }

    /// Moves an agent to where it now belongs.
    // The agent is read where it lies, copied whole, and only then written to. In any other order
    // the copy waits for the processor's store buffer.
    #[inline(always)]
    pub(super) fn refile(&mut self, from: Place) {
        let (agent, since) = self.agent_at(from);
        let (slot, old_leaf, status) = (agent.slot, agent.leaf, Status::of(&agent.machine));
        self.uncount(from.group, old_leaf);
        let to = self.make_room(status, since);
        if to.group == from.group {
            self.agent_at(from).0.leaf = status.leaf;
        } else {
            let agent = self.swap_remove(from);
            self.push(to.group, agent, since).leaf = status.leaf;
            self.ids.note_place(slot, to);
        }
    }

    /// Takes an agent out, with the time that its clocks have reached.
    pub(super) fn take(&mut self, place: Place) -> Sleeper<M, D> {
        let since = self.agent_at(place).1;
        let agent = self.swap_remove(place);
        self.uncount(place.group, agent.leaf);
        Sleeper { agent, since }
    }

    #[inline(always)]
    fn agent_at(&mut self, Place { group, position }: Place) -> (&mut Agent<M, D>, u64) {
        let now = self.now;
        match group {
            Group::Awake(leaf) => (&mut self.awake_in(leaf)[position as usize], now),
            Group::Asleep(bucket) => {
                let sleeper = &mut self.asleep_in(bucket)[position as usize];
                (&mut sleeper.agent, sleeper.since)
            }
        }
    }

    /// Counts an agent, and finds it a place at the end of the array where it belongs.
    ///
    /// An agent that has missed a frame goes among the sleepers that are due next, since only
    /// sleepers have a time of their own.
    #[inline(always)]
    fn make_room(&mut self, status: Status, since: u64) -> Place {
        if status.is_busy && since == self.now {
            let leaf = status.leaf as u16;
            let agents = self.awake_in(leaf);
            reserve_one(agents);
            return Place { group: Group::Awake(leaf), position: agents.len() as u32 };
        }
        if let Some(leaf) = self.leaves.get_mut(status.leaf as usize) {
            leaf.asleep += 1;
        }
        self.wheel.make_room(status.due(since), self.now)
    }

    #[inline(always)]
    fn uncount(&mut self, group: Group, leaf: u32) {
        if let (Group::Asleep(_), Some(leaf)) = (group, self.leaves.get_mut(leaf as usize)) {
            leaf.asleep -= 1;
        }
    }

    #[inline(always)]
    fn push(&mut self, group: Group, agent: Agent<M, D>, since: u64) -> &mut Agent<M, D> {
        match group {
            Group::Awake(leaf) => self.awake_in(leaf).push_mut(agent),
            Group::Asleep(bucket) => {
                &mut self.asleep_in(bucket).push_mut(Sleeper { agent, since }).agent
            }
        }
    }

    /// The last agent of the array fills the gap.
    #[inline(always)]
    fn swap_remove(&mut self, place: Place) -> Agent<M, D> {
        let position = place.position as usize;
        let (agent, filler) = match place.group {
            Group::Awake(leaf) => {
                let agents = self.awake_in(leaf);
                (agents.swap_remove(position), agents.get(position))
            }
            Group::Asleep(bucket) => {
                let sleepers = self.asleep_in(bucket);
                (sleepers.swap_remove(position).agent, sleepers.get(position).map(|s| &s.agent))
            }
        };
        if let Some(slot) = filler.map(|filler| filler.slot) {
            self.ids.note_place(slot, place);
        }
        agent
    }

    #[cold]
    fn add_leaves(&mut self) {
        self.leaves.resize_with(M::CHART.states.len(), || Leaf { awake: Vec::new(), asleep: 0 });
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
    pub(super) fn wind_back(&mut self) {
        let now = mem::take(&mut self.now);
        let leaves = mem::take(&mut self.leaves);
        let buckets = mem::replace(&mut self.wheel, Wheel::new()).buckets;
        for agent in leaves.into_iter().flat_map(|leaf| leaf.awake) {
            self.put(agent, 0);
        }
        for mut sleeper in buckets.into_iter().flat_map(|bucket| bucket.sleepers) {
            sleeper.skip_to(now);
            self.put(sleeper.agent, 0);
        }
        self.ids.apply_notes();
    }
}
