//! `dead_end`: a leaf with nothing to do in itself, above it or in a region beside it.

use super::rows::hears_done;
use super::{Lint, Linter, Subject};
use crate::{Chart, Kind, ROOT, StateId, Target, Trigger};

impl Linter<'_> {
    pub(super) fn dead_ends(&mut self, reached: &[bool]) {
        let chart = self.chart;
        let (work, busy_beside) = (work_by_state(chart), busy_beside(chart));
        for id in chart.ids() {
            let is_dead = chart[id].kind == Kind::Atomic
                && reached[id.index()]
                && chart.lineage(id).map(|state| work[state.index()]).sum::<isize>() == 0
                && chart
                    .lineage(id)
                    .all(|state| !chart[state].accept && !busy_beside[state.index()]);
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

/// How many rows and `update` hooks each state adds to those that can run in the leaves below it.
fn work_by_state(chart: &Chart) -> Vec<isize> {
    let mut work = vec![0; chart.states.len()];
    for state in chart.subtree(ROOT).iter() {
        work[state.index()] += isize::from(works_without_rows(chart, state));
    }
    for row in &chart.rows {
        // While a leaf that is not final is active, nothing above it completes.
        if matches!(row.trigger, Trigger::Done) && hears_done(chart, row.source) {
            continue;
        }
        work[row.source.index()] += 1;
        // `_ if hp == 0 => Dead` is no way out of `Dead`.
        if let (Target::Fixed, [transition]) = (row.target, row.transitions.as_slice())
            && chart.can_hold(row, transition)
            && let [place] = transition.places[..]
            && chart.contains(row.source, place.state)
        {
            work[place.state.index()] -= 1;
        }
    }
    work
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
