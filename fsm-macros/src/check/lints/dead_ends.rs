//! `dead_end`: a leaf with nothing to do in itself, above it or in a region beside it.

use super::{Linter, hears_done};
use crate::chart::{Chart, Kind, ROOT, StateId};
use crate::syntax::Target;

impl Linter<'_, '_> {
    pub(super) fn dead_ends(&mut self, reached: &[bool]) {
        let chart = self.chart;
        let work = work_by_state(chart);
        let busy_beside = busy_beside(chart);
        for id in chart.ids() {
            let state = &chart.states[id];
            let is_dead = state.kind == Kind::Atomic
                && reached[id]
                && chart.lineage(id).map(|state| work[state]).sum::<isize>() == 0
                && chart
                    .lineage(id)
                    .all(|state| !chart.states[state].accept && !busy_beside[state]);
            if is_dead {
                let name = &state.name;
                let mark = if chart.is_region(id) { "accept" } else { "final" };
                let message = format!(
                    "once in `{name}`, the machine can never do anything again; add a row out of it, or mark it `{mark}`"
                );
                self.report_state("dead_end", id, message);
            }
        }
    }
}

/// How many rows and `update` hooks each state adds to those that can run in the leaves below it.
fn work_by_state(chart: &Chart) -> Vec<isize> {
    let mut work = vec![0; chart.states.len()];
    for (id, state) in chart.states.iter().enumerate() {
        work[id] += isize::from(state.hook("update").is_some());
        // While a leaf that is not final is active, nothing above it completes.
        let awaits_final = hears_done(chart, id);
        for (_, row) in chart.rows_of(id).filter(|(_, row)| !(row.is_done() && awaits_final)) {
            work[id] += 1;
            // `_ if hp == 0 => Dead` is no way out of `Dead`.
            if let (Target::To(_), [jump]) = (&row.syntax.target, &row.jumps[..])
                && chart.yields_to_target(row, jump)
                && chart.contains(id, jump.target)
            {
                work[jump.target] -= 1;
            }
        }
    }
    work
}

/// Whether each state is a region with a sibling that holds a row or an `update` hook.
fn busy_beside(chart: &Chart) -> Vec<bool> {
    let mut is_busy = vec![false; chart.states.len()];
    let mut busy_children = vec![0; chart.states.len()];
    for (id, state) in chart.states.iter().enumerate().skip(ROOT + 1).rev() {
        is_busy[id] =
            busy_children[id] > 0 || !state.rows.is_empty() || state.hook("update").is_some();
        busy_children[state.parent] += usize::from(is_busy[id]);
    }
    let has_busy_sibling =
        |id: StateId| busy_children[chart.states[id].parent] > usize::from(is_busy[id]);
    (0..chart.states.len()).map(|id| chart.is_region(id) && has_busy_sibling(id)).collect()
}
