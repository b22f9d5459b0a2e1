//! `unreachable_state`: by the search, or else by a walk in which any row of an entered state fires.

use super::{Level, Lint, Linter, Subject};
use crate::search::Graph;
use crate::step::Step;
use crate::{Chart, Configuration, Effect, Entry, History, Oracle, Question, RowId, StateId};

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

/// The states that the walk has entered.
struct Reached {
    is_reached: Vec<bool>,
    /// Those whose rows have yet to be followed.
    fresh: Vec<StateId>,
}

impl Reached {
    fn add(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.is_reached[state.index()], true) {
            self.fresh.push(state);
        }
    }

    fn has_all(&self, entry: &Entry) -> bool {
        self.is_reached[entry.state.index()] && entry.children.iter().all(|it| self.has_all(it))
    }
}

impl Oracle for Reached {
    fn decide(&mut self, _: Question, _: &Configuration) -> bool {
        false
    }

    fn hear(&mut self, effect: Effect) {
        if let Effect::Enter(state) = effect {
            self.add(state);
        }
    }
}

struct Walk<'c> {
    chart: &'c Chart,
    reached: Reached,
    /// What the step works on. States are only ever added to it.
    scratch: Configuration,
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
        let chart = self.chart;
        let count = self.chart.states.len();
        let is_reached = graph.map_or_else(|| vec![false; count], |graph| graph.is_entered.clone());
        let mut walk = Walk {
            chart,
            reached: Reached { is_reached, fresh: Vec::new() },
            scratch: Configuration::new(chart),
            if_remembered: vec![None; count],
        };
        walk.enter(&chart.start);
        for state in chart.ids().filter(|&state| is_started_in(chart, state)) {
            chart.lineage(state).for_each(|state| walk.reached.add(state));
            chart.subtree(state).iter().for_each(|state| walk.reached.add(state));
        }
        for &row in reported {
            if walk.reached.is_reached[chart[row].source.index()] {
                chart.chain(row).for_each(|row| walk.follow(row));
            }
        }
        walk.follow_all();

        let reached = walk.reached.is_reached;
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
    fn follow_all(&mut self) {
        while let Some(state) = self.reached.fresh.pop() {
            if let Some(entry) = self.if_remembered[state.index()] {
                self.enter(entry);
            }
            for &row in &self.chart[state].rows {
                self.follow(row);
            }
        }
    }

    fn follow(&mut self, row: RowId) {
        for transition in &self.chart[row].transitions {
            let Some(entry) = &transition.entry else {
                continue;
            };
            self.enter(entry);
            // Deep history restores only what was active before, and so reaches nothing new.
            for place in transition.places.iter().filter(|it| it.history == Some(History::Shallow))
            {
                let named = entry.entries().into_iter().find(|entry| entry.state == place.state);
                for child in named.map_or(&[][..], |named| &named.children) {
                    self.enter_if_remembered(child);
                }
            }
        }
    }

    fn enter_if_remembered(&mut self, child: &'c Entry) {
        match self.reached.is_reached[child.state.index()] {
            true => self.enter(child),
            false => self.if_remembered[child.state.index()] = Some(child),
        }
    }

    /// Lets the step make an entry, with nothing in its history.
    fn enter(&mut self, entry: &Entry) {
        if !self.reached.has_all(entry) {
            let mut step = Step::new(self.chart, &mut self.scratch, &mut self.reached);
            step.enter(entry, &[]);
            step.rest();
        }
    }
}
