//! Shares out the slots of the clocks.

use std::ops::Range;

use fsm_model::{Chart, ROOT, Slot, StateId};

/// Slots of one kind, shared between states that exclude each other.
pub struct Slots {
    /// For each state, its own slots.
    own: Vec<Range<usize>>,
    /// For each state, one past the last slot of its subtree.
    end: Vec<usize>,
}

impl Slots {
    /// Gives each state as many slots as `count` says.
    pub fn new(chart: &Chart, count: &dyn Fn(StateId) -> usize) -> Self {
        let states = chart.states.len();
        let mut slots = Self { own: vec![0..0; states], end: vec![0; states] };
        slots.assign(chart, ROOT, 0, count);
        slots
    }

    fn assign(
        &mut self,
        chart: &Chart,
        state: StateId,
        first: usize,
        count: &dyn Fn(StateId) -> usize,
    ) {
        let after_own = first + count(state);
        let mut end = after_own;
        for &child in &chart[state].children {
            self.assign(chart, child, if chart.is_region(child) { end } else { after_own }, count);
            end = end.max(self.end[child.index()]);
        }
        self.own[state.index()] = first..after_own;
        self.end[state.index()] = end;
    }

    pub fn total(&self) -> usize {
        self.end[ROOT.index()]
    }

    pub fn of(&self, state: StateId) -> Range<usize> {
        self.own[state.index()].clone()
    }

    /// Those that the states in a slot of the chart can use.
    pub fn within(&self, slot: Slot) -> Range<usize> {
        match slot {
            Slot::Child(parent) => self.of(parent).end..self.end[parent.index()],
            Slot::Region(region) => self.of(region).start..self.end[region.index()],
        }
    }
}
