//! Lends agents to a closure where they lie, and afterwards moves those that it changed.

use alloc::vec::Vec;

use super::agent::{Agent, Status};
use super::ids::{Group, Place};
use super::{AgentId, Crowd, OnDrop};
use crate::Machine;

impl<M: Machine, D> Crowd<M, D> {
    /// Brings the agent's clocks up to date and lends it to `visit`, to handle an event, say.
    /// Returns `None` if it was removed.
    pub fn with<R>(&mut self, id: AgentId, visit: impl FnOnce(&mut M, &mut D) -> R) -> Option<R> {
        let (place, now) = (self.ids.place(id)?, self.now);
        let mut loan = OnDrop::new((self, false), |(crowd, has_changed)| {
            if *has_changed {
                crowd.refile(place);
                crowd.tidy(place.group);
            }
        });
        let (crowd, has_changed) = &mut loan.value;
        let agent = match place.group {
            Group::Awake(leaf) => &mut crowd.awake_in(leaf)[place.position as usize],
            Group::Asleep(bucket) => {
                let sleeper = &mut crowd.asleep_in(bucket)[place.position as usize];
                sleeper.catch_up(now);
                &mut sleeper.agent
            }
        };
        Some(agent.lend(visit, || *has_changed = true))
    }

    /// Does [`with`](Self::with) for every agent, sleepers included, in the order of
    /// [`iter`](Self::iter). It leaves out those that are [`interrupted`](Self::interrupted).
    pub fn with_each(&mut self, mut visit: impl FnMut(AgentId, &mut M, &mut D)) {
        self.visit_all(|id, machine, data| {
            if !machine.is_interrupted() {
                visit(id, machine, data);
            }
        });
    }

    /// Does [`with`](Self::with) for every agent, and then drops those for which `keep` said `false`.
    pub fn retain(&mut self, mut keep: impl FnMut(AgentId, &mut M, &mut D) -> bool) {
        let mut unwanted = Vec::new();
        self.visit_all(|id, machine, data| {
            if !keep(id, machine, data) {
                unwanted.push(id);
            }
        });
        for id in unwanted {
            self.remove(id);
        }
    }

    #[inline]
    fn visit_all(&mut self, mut visit: impl FnMut(AgentId, &mut M, &mut D)) {
        let mut loan = OnDrop::new((self, Vec::<Place>::new()), |(crowd, changed)| {
            // From the back, so that an agent which fills a gap is not one that has yet to move.
            for places in changed.chunk_by(|a, b| a.group == b.group).rev() {
                places.iter().rev().for_each(|&place| crowd.refile(place));
                crowd.tidy(places[0].group);
            }
        });
        let (Self { ids, leaves, wheel, now, .. }, changed) = &mut loan.value;
        let now = *now;
        let mut lend = |agent: &mut Agent<M, D>, group, position| {
            let id = ids.id(agent.slot);
            let on_change = || changed.push(Place { group, position });
            agent.lend(|machine, data| visit(id, machine, data), on_change);
        };
        for (index, leaf) in (0..=u16::MAX).zip(leaves) {
            for (position, agent) in leaf.awake.iter_mut().enumerate() {
                lend(agent, Group::Awake(index), position as u32);
            }
        }
        for (index, bucket) in (0..).zip(&mut wheel.buckets) {
            let may_be_due = bucket.may_be_due(now);
            for (position, sleeper) in bucket.sleepers.iter_mut().enumerate() {
                if may_be_due {
                    sleeper.catch_up(now);
                } else {
                    sleeper.skip_to(now);
                }
                lend(&mut sleeper.agent, Group::Asleep(index), position as u32);
            }
        }
    }
}

impl<M: Machine, D> Agent<M, D> {
    /// Calls `visit`, and then `on_change` if the agent must be filed anew or `visit` has panicked.
    // Where `visit` leaves the machine alone, the compiler sees that the two statuses are equal.
    #[inline(always)]
    fn lend<R>(
        &mut self,
        visit: impl FnOnce(&mut M, &mut D) -> R,
        mut on_change: impl FnMut(),
    ) -> R {
        let before = Status::of(&self.machine);
        let mut has_changed = OnDrop::new(true, |has_changed| {
            if *has_changed {
                on_change();
            }
        });
        let _label = self.name.label();
        let result = visit(&mut self.machine, &mut self.data);
        has_changed.value = Status::of(&self.machine) != before;
        result
    }
}
