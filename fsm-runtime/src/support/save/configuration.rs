//! Fits the saved states to today's chart, in which they may have moved or gained relatives.

use super::refusal::Refusal;
use super::snapshot::{Group, Snapshot};
use crate::chart::Kind;

/// The states that a save names.
pub struct SavedStates<const STATES: usize> {
    /// Those under `active`.
    pub active: [bool; STATES],
    /// The last of those, which had no children when it was saved.
    pub last_active: Option<usize>,
    /// The group of each leaf, active or paused.
    pub leaves: [Group; STATES],
    pub is_stopped: bool,
}

impl<const STATES: usize, const TIMERS: usize, const WATCHES: usize>
    Snapshot<STATES, TIMERS, WATCHES>
{
    /// Makes a legal configuration around the saved leaves, or says why there is none.
    pub(super) fn configure(&mut self, saved: &SavedStates<STATES>) -> Result<(), Refusal> {
        let has_leaves = |group| saved.leaves.contains(&group);
        let last_group = saved.leaves.iter().copied().max().unwrap_or(Group::NONE);
        if saved.is_stopped {
            let has_states = last_group != Group::NONE || saved.last_active.is_some();
            return if has_states { Err(Refusal::ActiveAndStopped) } else { Ok(()) };
        }
        let is_stray = |&leaf: &usize| saved.leaves[leaf] == Group::ACTIVE && !saved.active[leaf];
        if let Some(leaf) = (0..STATES).find(is_stray) {
            return Err(Refusal::LeafNotActive(self.name(leaf)));
        }
        if let Some(state) = saved.last_active.filter(|_| !self.lists_leaf_last(saved)) {
            return Err(Refusal::NoChild(self.name(state)));
        }
        if !has_leaves(Group::ACTIVE) {
            return Err(Refusal::NoState);
        }
        while self.last_group < last_group {
            let group = self.open_group();
            self.add_saved_leaves(saved, group)?;
            self.add_defaults(saved, group);
        }
        self.check_stacks()
    }

    /// Parents are listed before their children, so a last state that leads to no leaf has lost one.
    fn lists_leaf_last(&self, saved: &SavedStates<STATES>) -> bool {
        let mut leaves = (0..STATES).filter(|&leaf| saved.leaves[leaf] == Group::ACTIVE);
        leaves.any(|leaf| {
            let mut lineage = [leaf].into_iter().chain(self.schema.chart.ancestors(leaf));
            lineage.any(|state| Some(state) == saved.last_active)
        })
    }

    fn add_saved_leaves(
        &mut self,
        saved: &SavedStates<STATES>,
        group: Group,
    ) -> Result<(), Refusal> {
        for leaf in (0..STATES).filter(|&leaf| saved.leaves[leaf] == group) {
            if ![Group::NONE, group].contains(&self.groups[leaf]) {
                return Err(Refusal::PausedTwice(self.name(leaf)));
            }
            self.add_leaf(leaf, group);
        }
        let mut outermost = None;
        for state in (0..STATES).filter(|&state| self.groups[state] == group) {
            let parent = self.schema.chart.states[state].parent;
            if self.group(parent) != group {
                if let Some(other) = outermost.replace(state) {
                    return Err(Refusal::PausedApart(self.name(other), self.name(state)));
                }
            } else if !self.is_region(state)
                && let Some(first) = self.find_child(parent).filter(|&first| first != state)
            {
                return Err(Refusal::Siblings(self.name(first), self.name(state)));
            }
        }
        Ok(())
    }

    /// Adds each region, and a child to each state that lacks one: a saved one, or the initial one.
    fn add_defaults(&mut self, saved: &SavedStates<STATES>, group: Group) {
        let chart = self.schema.chart;
        for (state, info) in chart.states.iter().enumerate() {
            if self.groups[state] != group {
                continue;
            }
            let children = || chart.children(Some(state));
            if info.kind == Kind::Parallel {
                children().for_each(|region| self.groups[region] = group);
            } else if self.find_child(Some(state)).is_none()
                && let Some(child) = children()
                    .find(|&child| saved.active[child])
                    .or_else(|| children().find(|&child| chart.states[child].initial))
            {
                self.groups[child] = group;
            }
        }
    }

    /// Only `push` puts a state on top of another, and generated code relies on that.
    fn check_stacks(&self) -> Result<(), Refusal> {
        for state in (0..STATES).filter(|&state| self.groups[state] > Group::ACTIVE) {
            let parent = self.schema.chart.states[state].parent;
            if self.groups[state] == self.group(parent) {
                continue;
            }
            let is_above = |&sibling: &usize| {
                self.groups[sibling] == self.group(parent)
                    || self.groups[sibling] > self.groups[state]
            };
            let mut above = self.schema.chart.children(parent).filter(is_above);
            if above.any(|sibling| !self.schema.pushed.contains(&sibling)) {
                return Err(Refusal::NotPushedOver(self.name(state)));
            }
        }
        Ok(())
    }

    /// Notes a saved child of `parent`, which is `None` if that state is gone.
    ///
    /// States may have been put between the two since, and each of those remembers the way too. A
    /// child that has moved out of its parent is forgotten.
    pub(super) fn remember(&mut self, parent: Option<usize>, mut child: usize) {
        let chart = self.schema.chart;
        let Some(parent) = parent else {
            if let Some(parent) = chart.states[child].parent {
                self.remembered[parent].get_or_insert(child as u32);
            }
            return;
        };
        if let Some(depth) = chart.ancestors(child).position(|ancestor| ancestor == parent) {
            for ancestor in chart.ancestors(child).take(depth + 1) {
                self.remembered[ancestor] = Some(child as u32);
                child = ancestor;
            }
        }
    }

    fn is_region(&self, state: usize) -> bool {
        let states = self.schema.chart.states;
        states[state].parent.is_some_and(|parent| states[parent].kind == Kind::Parallel)
    }

    fn name(&self, state: usize) -> &'static str {
        self.schema.written_name(Some(state))
    }
}
