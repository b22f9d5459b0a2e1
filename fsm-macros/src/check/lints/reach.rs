//! `unreachable_state`: a search over states, in which any row of an entered state may fire.

use super::{Level, Linter, level};
use crate::chart::{Chart, Entry, StateId};
use crate::syntax::History;

const LINT: &str = "unreachable_state";

struct Search<'c, 'a> {
    chart: &'c Chart<'a>,
    reached: Vec<bool>,
    /// Reached, with rows that have yet to be followed.
    fresh: Vec<StateId>,
    /// For each state, what history would enter there, once it has something to remember.
    if_remembered: Vec<Option<&'c Entry>>,
}

impl Linter<'_, '_> {
    /// Returns whether each state is reached.
    pub(super) fn unreachable_states(&mut self) -> Vec<bool> {
        let chart = self.chart;
        let mut search = Search {
            chart,
            reached: vec![false; chart.states.len()],
            fresh: Vec::new(),
            if_remembered: vec![None; chart.states.len()],
        };
        search.enter(&chart.start, None);
        // As with `allow(dead_code)`, such a state is taken to be in use, here through `start_in`.
        for state in chart.ids() {
            if level(LINT, [chart.states[state].attrs]) == Level::Allow {
                chart.lineage(state).for_each(|state| search.reach(state));
                chart.subtree(state).for_each(|state| search.reach(state));
            }
        }
        search.follow_rows();

        let reached = search.reached;
        for id in chart.ids() {
            let state = &chart.states[id];
            if !reached[id] && reached[state.parent] && !chart.is_region(id) {
                let name = &state.name;
                let message = format!(
                    "no path from the start enters `{name}`; add a row that leads to it, or remove it"
                );
                self.report_state(LINT, id, message);
            }
        }
        reached
    }
}

impl<'c> Search<'c, '_> {
    fn reach(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.reached[state], true) {
            self.fresh.push(state);
        }
    }

    fn follow_rows(&mut self) {
        let chart = self.chart;
        while let Some(state) = self.fresh.pop() {
            if let Some(entry) = self.if_remembered[state] {
                self.enter(entry, None);
            }
            for jump in chart.rows_of(state).flat_map(|(_, row)| &row.jumps) {
                self.enter(&jump.entry, jump.place.history);
            }
        }
    }

    fn enter(&mut self, entry: &'c Entry, history: Option<History>) {
        self.reach(entry.state);
        let initial = self.chart.states[entry.state].initial;
        for child in &entry.children {
            match history {
                _ if !entry.from_history || child.state == initial => self.enter(child, history),
                // Deep history restores only what was active before.
                Some(History::Deep) => {}
                _ if self.reached[child.state] => self.enter(child, None),
                _ => self.if_remembered[child.state] = Some(child),
            }
        }
    }
}
