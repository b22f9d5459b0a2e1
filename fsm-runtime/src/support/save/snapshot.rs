//! All of a machine that is not the user's data.

use super::Schema;
use super::clocks::{FirstSlots, Reading, SavedClocks};
use crate::__private::present;
use crate::StateId;

/// States that run together: the active ones, or one paused state with its descendants.
///
/// Paused groups are numbered after the group of their parent, and from the bottom of a stack up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group(pub(super) u32);

impl Group {
    /// Stands for the states that are neither active nor paused.
    pub(super) const NONE: Self = Self(0);
    /// The active states.
    pub const ACTIVE: Self = Self(1);

    pub(super) fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// The states, history and clocks of a machine. The lengths are those of its [`Schema`]'s lists.
#[derive(Debug)]
pub struct Snapshot<const STATES: usize, const TIMERS: usize, const WATCHES: usize> {
    pub(super) schema: &'static Schema,
    pub(super) groups: [Group; STATES],
    /// The highest group in use, which is `NONE` in a stopped machine.
    pub(super) last_group: Group,
    /// The child that each state remembers.
    pub(super) remembered: [Option<u32>; STATES],
    pub(super) timers: [Reading; TIMERS],
    pub(super) elapsed: [u64; WATCHES],
}

impl<const STATES: usize, const TIMERS: usize, const WATCHES: usize>
    Snapshot<STATES, TIMERS, WATCHES>
{
    /// The snapshot of a machine that is stopped, and remembers nothing.
    pub fn new(schema: &'static Schema) -> Self {
        Self {
            schema,
            groups: [Group::NONE; STATES],
            last_group: Group::NONE,
            remembered: [None; STATES],
            timers: [Reading::Unstarted; TIMERS],
            elapsed: [0; WATCHES],
        }
    }

    /// Opens the next group: first the active one, and then those that are paused.
    pub fn open_group(&mut self) -> Group {
        self.last_group = self.last_group.next();
        self.last_group
    }

    /// Puts a leaf in a group, with those of its ancestors that are in none yet.
    pub fn add_leaf(&mut self, leaf: usize, group: Group) {
        for state in [leaf].into_iter().chain(self.schema.chart.ancestors(leaf)) {
            if self.groups[state] != Group::NONE {
                break;
            }
            self.groups[state] = group;
        }
    }

    /// Notes the children that the machine remembers.
    pub fn add_history<Id: StateId>(&mut self, history: &[Option<Id>]) {
        for child in history.iter().flatten().map(|child| child.index()) {
            if let Some(parent) = self.schema.chart.states[child].parent {
                self.remembered[parent] = Some(child as u32);
            }
        }
    }

    /// Reads the timers and stopwatches of a group whose leaves have been added.
    pub fn add_clocks(&mut self, group: Group, clocks: &impl SavedClocks, first: FirstSlots) {
        for (row, timer) in self.schema.timers.iter().enumerate() {
            if self.group(timer.source) == group {
                self.timers[row] = clocks.timer(timer.slot - first.timer);
            }
        }
        for (watch, &(state, slot)) in self.schema.watches.iter().enumerate() {
            if self.group(state) == group {
                self.elapsed[watch] = clocks.stopwatch(slot - first.watch);
            }
        }
    }

    /// Whether the machine has no active state.
    pub fn is_stopped(&self) -> bool {
        self.last_group == Group::NONE
    }

    /// The child of a compound state that is active or paused, leaving out those on its stack.
    pub fn child<Id: StateId>(&self, parent: Option<usize>) -> Id {
        Id::ALL[present(self.find_child(parent))]
    }

    /// The stack of a state from the bottom up: each paused child with its group.
    pub fn paused<Id: StateId>(&self, parent: Option<usize>) -> impl Iterator<Item = (Id, Group)> {
        let after = move |below: Group| {
            let children = self.schema.chart.children(parent);
            let above = children.filter(|&child| self.groups[child] > below);
            above.map(|child| (Id::ALL[child], self.groups[child])).min_by_key(|&(_, group)| group)
        };
        core::iter::successors(after(self.group(parent)), move |&(_, below)| after(below))
    }

    /// The child that a state remembers.
    pub fn remembered<Id: StateId>(&self, state: Id) -> Option<Id> {
        self.remembered[state.index()].map(|child| Id::ALL[child as usize])
    }

    /// The timers and stopwatches of a group.
    pub fn clocks<C: SavedClocks>(&self, group: Group, first: FirstSlots) -> C {
        let mut clocks = C::STOPPED;
        for (timer, reading) in self.schema.timers.iter().zip(self.timers) {
            if self.group(timer.source) == group {
                clocks.set_timer(timer.slot - first.timer, reading);
            }
        }
        for (&(state, slot), elapsed) in self.schema.watches.iter().zip(self.elapsed) {
            if self.group(state) == group {
                clocks.set_stopwatch(slot - first.watch, elapsed);
            }
        }
        clocks
    }

    /// The first child of a state that is in the same group.
    pub(super) fn find_child(&self, parent: Option<usize>) -> Option<usize> {
        let group = self.group(parent);
        self.schema.chart.children(parent).find(|&child| self.groups[child] == group)
    }

    /// The group of a state, or of the machine itself.
    pub(super) fn group(&self, state: Option<usize>) -> Group {
        state.map_or(self.last_group.min(Group::ACTIVE), |state| self.groups[state])
    }
}
