//! `dead_end`: a leaf with nothing to do in itself, above it or in a region beside it.

use super::rows::hears_done;
use super::{Lint, Linter, Subject};
use crate::{Chart, Kind, ROOT, StateId, Trigger};

/// A leaf under more conditions is taken to have a way out. Trying their guards could be slow.
const MAX_CONDITIONS: usize = 8;

impl Linter<'_> {
    pub(super) fn dead_ends(&mut self, reached: &[bool]) {
        let chart = self.chart;
        let is_alive = alive_by_state(chart);
        for id in chart.ids() {
            let is_dead = chart[id].kind == Kind::Atomic
                && reached[id.index()]
                && !is_alive[id.index()]
                && !chart.can_poll_fire(id);
            if is_dead {
                let name = &chart[id].name;
                let mark = if chart.is_region(id) { "accept" } else { "final" };
                let message = format!(
                    "once in `{name}`, the machine can never do anything again; add a row out of it, or mark it `{mark}`"
                );
                self.report(Lint::DeadEnd, Subject::State(id), message);
            }
        }
    }
}

fn works_without_rows(chart: &Chart, state: StateId) -> bool {
    chart.facts[state].update.is_some() || chart[state].has_machine
}

/// Whether each state accepts, waits for an event or a time, or has work, in itself or around it.
///
/// What is left to any other state is a condition, which only the step can judge.
fn alive_by_state(chart: &Chart) -> Vec<bool> {
    let mut is_alive = busy_beside(chart);
    let mut conditions = vec![0; chart.states.len()];
    for state in chart.subtree(ROOT).iter() {
        let own = state.index();
        let parent = chart[state].parent.index();
        conditions[own] = conditions[parent];
        for (_, row) in chart.rows_of(state) {
            conditions[own] += usize::from(row.is_condition());
            is_alive[own] |= match row.trigger {
                // Nothing here says what is paused.
                Trigger::Condition => row.uses_stack(),
                // `never_done` speaks of a `done` that never comes, and one mistake gets one warning.
                Trigger::Done => !hears_done(chart, state),
                Trigger::Event(_) | Trigger::Timer(_) | Trigger::Error => true,
            };
        }
        is_alive[own] |= is_alive[parent]
            || chart[state].accept
            || works_without_rows(chart, state)
            || conditions[own] > MAX_CONDITIONS;
    }
    is_alive
}

/// Whether each state is a region with a sibling that holds a row or other work.
fn busy_beside(chart: &Chart) -> Vec<bool> {
    let mut is_busy = vec![false; chart.states.len()];
    let mut busy_children = vec![0; chart.states.len()];
    for state in chart.ids().rev() {
        is_busy[state.index()] = busy_children[state.index()] > 0
            || !chart[state].rows.is_empty()
            || works_without_rows(chart, state);
        busy_children[chart[state].parent.index()] += usize::from(is_busy[state.index()]);
    }
    let has_busy_sibling = |state: StateId| {
        busy_children[chart[state].parent.index()] > usize::from(is_busy[state.index()])
    };
    chart.subtree(ROOT).iter().map(|it| chart.is_region(it) && has_busy_sibling(it)).collect()
}
