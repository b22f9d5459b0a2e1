//! `endless_loop`: conditions without a guard that lead back to each other.

use super::{Level, Linter};
use crate::chart::{Chart, Entry, Jump, Kind, ROOT, RowId, StateId};

const LINT: &str = "endless_loop";

/// The rows without trigger or guard, by state.
struct Reflexes<'c, 'a> {
    chart: &'c Chart<'a>,
    of_state: Vec<Vec<RowId>>,
}

impl Linter<'_, '_> {
    pub(super) fn endless_loops(&mut self) {
        let reflexes = Reflexes::new(self.chart);
        // Each row has at most one successor, so a walk that meets its own track has found a ring.
        let mut walked_from = vec![None; self.chart.rows.len()];
        for &first in reflexes.of_state.iter().flatten() {
            let (mut track, mut next) = (Vec::new(), Some(first));
            while let Some(row) = next.filter(|&row| walked_from[row].is_none()) {
                walked_from[row] = Some(first);
                track.push(row);
                next = reflexes.successor(row);
            }
            if let Some(start) = track.iter().position(|&row| Some(row) == next) {
                self.report_ring(&mut track[start..]);
            }
        }
    }

    fn report_ring(&mut self, ring: &mut [RowId]) {
        let earliest = (0..ring.len()).min_by_key(|&at| ring[at]);
        ring.rotate_left(earliest.unwrap_or(0));
        let rows: Vec<_> = ring.iter().map(|&row| &self.chart.rows[row]).collect();
        let levels: Vec<_> = rows.iter().map(|row| self.row_level(LINT, row)).collect();
        let mut spoken = [Level::Allow, Level::Deny].into_iter();
        let level = spoken.find(|level| levels.contains(level));

        let links: Vec<_> = rows
            .iter()
            .map(|row| format!("`{} => {}`", row.source_name, row.jumps[0].place.name))
            .collect();
        let message = format!(
            "nothing holds back {}, so the machine goes round on every call; add a trigger or a guard",
            links.join(" then ")
        );
        self.report(LINT, level.unwrap_or(Level::Warn), rows[0].source_name.span(), message);
    }
}

impl<'c, 'a> Reflexes<'c, 'a> {
    fn new(chart: &'c Chart<'a>) -> Self {
        let of_state = (0..chart.states.len()).map(|state| {
            let rows =
                chart.rows_of(state).filter(|(_, row)| row.is_condition() && row.is_unguarded());
            rows.map(|(id, _)| id).collect()
        });
        Self { chart, of_state: of_state.collect() }
    }

    /// The row that is sure to be picked after this one, if no guard passes.
    fn successor(&self, row: RowId) -> Option<RowId> {
        let chart = self.chart;
        let jump = chart.rows[row].jumps.first()?;
        let entered = &chart.states[jump.entry.state];
        if entered.kind == Kind::Final && entered.parent == ROOT {
            return None;
        }
        let mut above = chart.lineage(entered.parent);
        self.pick_in(&jump.entry, jump)
            .or_else(|| above.find_map(|state| self.pick(state, jump)))?
    }

    /// `Some(None)` if the pick depends on what history remembers, or on another region.
    fn pick_in(&self, entry: &Entry, after: &Jump) -> Option<Option<RowId>> {
        match entry.children.iter().find_map(|child| self.pick_in(child, after)) {
            Some(_) if entry.from_history => Some(None),
            below => below.or_else(|| self.pick(entry.state, after)),
        }
    }

    fn pick(&self, state: StateId, after: &Jump) -> Option<Option<RowId>> {
        let chart = self.chart;
        self.of_state[state].iter().find_map(|&id| {
            let row = &chart.rows[id];
            match row.jumps.first().filter(|jump| chart.yields_to_target(row, jump)) {
                None => Some(Some(id)),
                Some(jump) if chart.contains(jump.target, after.target) => None,
                Some(jump) => (!chart.can_coexist(jump.target, after.target)).then_some(id).into(),
            }
        })
    }
}
