//! `unreachable_state`: by the search, or else by a walk in which any row of an entered state fires.

use super::{Level, Lint, Linter, Subject};
use crate::search::Graph;
use crate::{Chart, Entry, History, RowId, StateId};

/// As with `allow(dead_code)`, such a state is taken to be in use, here through `start_in`.
fn is_started_in(chart: &Chart, state: StateId) -> bool {
    chart.facts[state].levels.of(Lint::UnreachableState) == Some(Level::Allow)
}

/// Where the lints take a machine to begin, unless there are too many such places to search from.
pub(crate) fn starts(chart: &Chart) -> Option<Vec<Entry>> {
    let mut starts = vec![chart.start.clone()];
    for state in chart.ids().filter(|&state| is_started_in(chart, state)) {
        starts.extend(chart.starts_with(state)?);
    }
    Some(starts)
}

struct Walk<'c> {
    chart: &'c Chart,
    reached: Vec<bool>,
    /// Reached, with rows that have yet to be followed.
    fresh: Vec<StateId>,
    /// For each state, what history would enter there, once it has something to remember.
    if_remembered: Vec<Option<&'c Entry>>,
}

impl Linter<'_> {
    /// Returns whether each state is reached. The `reported` rows count as if they could fire.
    pub(super) fn unreachable_states(
        &mut self,
        graph: Option<&Graph>,
        reported: &[RowId],
    ) -> Vec<bool> {
        let (chart, count) = (self.chart, self.chart.states.len());
        let reached = graph.map_or_else(|| vec![false; count], |graph| graph.is_entered.clone());
        let mut walk = Walk { chart, reached, fresh: Vec::new(), if_remembered: vec![None; count] };
        walk.enter(&chart.start, false);
        for state in chart.ids().filter(|&state| is_started_in(chart, state)) {
            chart.lineage(state).for_each(|state| walk.reach(state));
            chart.subtree(state).iter().for_each(|state| walk.reach(state));
        }
        for &row in reported {
            if walk.reached[chart[row].source.index()] {
                chart.chain(row).for_each(|row| walk.follow(row));
            }
        }
        walk.follow_all();

        let reached = walk.reached;
        for id in chart.ids() {
            if !reached[id.index()] && reached[chart[id].parent.index()] && !chart.is_region(id) {
                let message = format!(
                    "no path from the start enters `{}`; add a row that leads to it, or remove it",
                    chart[id].name
                );
                self.report(Lint::UnreachableState, Subject::State(id), message);
            }
        }
        reached
    }
}

impl<'c> Walk<'c> {
    fn reach(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.reached[state.index()], true) {
            self.fresh.push(state);
        }
    }

    fn follow_all(&mut self) {
        while let Some(state) = self.fresh.pop() {
            if let Some(entry) = self.if_remembered[state.index()] {
                self.enter(entry, false);
            }
            for &row in &self.chart[state].rows {
                self.follow(row);
            }
        }
    }

    fn follow(&mut self, row: RowId) {
        for transition in &self.chart[row].transitions {
            if let Some(entry) = &transition.entry {
                let mut places = transition.places.iter();
                self.enter(entry, places.any(|place| place.history == Some(History::Shallow)));
            }
        }
    }

    fn enter(&mut self, entry: &'c Entry, is_shallow: bool) {
        self.reach(entry.state);
        // Until a state has exited, history remembers its initial child.
        let initial = self.chart[entry.state].initial;
        for child in &entry.children {
            if entry.enters(child, initial) {
                self.enter(child, is_shallow);
            } else if !is_shallow {
                // Deep history restores only what was active before.
            } else if self.reached[child.state.index()] {
                self.enter(child, false);
            } else {
                self.if_remembered[child.state.index()] = Some(child);
            }
        }
    }
}
