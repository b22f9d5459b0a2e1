//! Finds the rows that can fire together, in different regions.

use std::collections::BTreeMap;

use super::{Chart, Jump, Matches, ROOT, Row, RowId, StateId};
use crate::errors::Errors;
use crate::syntax::is_disjoint;

/// Past this many pairs of patterns, rows are taken to meet. That is always sound.
const MAX_COMPARISONS: usize = 2_000_000;

impl Chart<'_> {
    /// The innermost region around a state, or the root. A lane picks at most one row in a step.
    pub fn lane(&self, state: StateId) -> StateId {
        self.lineage(state).find(|&state| self.is_region(state)).unwrap_or(ROOT)
    }

    pub(super) fn find_joint_rows(&mut self, errors: &mut Errors) {
        // Rows meet only if both are conditions, or both match one event.
        let any = self.events.len();
        let conditions = any + 1;
        let mut groups = vec![BTreeMap::<StateId, Vec<RowId>>::new(); conditions + 1];
        for (id, row) in self.rows.iter().enumerate() {
            let lane = self.lane(row.source);
            let keys = match &row.matches {
                // A row that defers loses to any other, so it never fires with one.
                _ if lane == ROOT || row.defers() => continue,
                _ if row.is_condition() => vec![conditions],
                Matches::Any => (0..=any).collect(),
                Matches::Only(events) => events.clone(),
            };
            keys.into_iter().for_each(|key| groups[key].entry(lane).or_default().push(id));
        }

        let mut comparisons = 0;
        for lanes in &groups {
            for (&lane, rows) in lanes {
                for &id in rows {
                    let row = &self.rows[id];
                    // Comparing patterns takes quadratic time, and only pays where something moves.
                    let moves = !row.moved.is_empty() || !row.syntax.bindings().is_empty();
                    let mut beside = lanes
                        .iter()
                        .filter(|(other, _)| self.are_orthogonal(lane, **other))
                        .flat_map(|(_, rows)| rows);
                    let is_joint = beside.any(|&other| {
                        comparisons += usize::from(moves);
                        !moves
                            || comparisons > MAX_COMPARISONS
                            || self.can_meet(row, &self.rows[other])
                    });
                    self.rows[id].is_joint |= is_joint;
                }
            }
        }
        self.check_moves(errors);
    }

    /// The rows without a target whose actions may run after this row's, although it exits their source.
    pub fn bystanders(&self, row: &Row, jump: &Jump) -> Vec<RowId> {
        let later = self.states[self.lane(row.source)].end..self.within(jump.slot).end;
        let rows = later
            .filter(|&state| self.are_orthogonal(row.source, state))
            .flat_map(|state| self.rows_of(state));
        let acts =
            |other: &Row| other.is_joint && other.jumps.is_empty() && other.syntax.action.is_some();
        rows.filter(|(_, other)| acts(other) && self.can_meet(row, other))
            .map(|(id, _)| id)
            .collect()
    }

    fn are_orthogonal(&self, a: StateId, b: StateId) -> bool {
        !self.contains(a, b) && !self.contains(b, a) && self.can_coexist(a, b)
    }

    fn can_meet(&self, a: &Row, b: &Row) -> bool {
        match (a.pattern(), b.pattern(), &a.matches, &b.matches) {
            (Some(_), Some(_), Matches::Only(a), Matches::Only(b))
                if !a.iter().any(|event| b.contains(event)) =>
            {
                false
            }
            (Some(a), Some(b), ..) => !is_disjoint(a, b),
            _ => a.is_condition() && b.is_condition(),
        }
    }

    /// No action can use a field that an earlier action of the same step was given.
    fn check_moves(&mut self, errors: &mut Errors) {
        let mut unsound = Vec::new();
        for (id, row) in
            self.rows.iter().enumerate().filter(|(_, row)| row.is_joint && !row.moved.is_empty())
        {
            for other in row
                .jumps
                .iter()
                .flat_map(|jump| self.bystanders(row, jump))
                .map(|other| &self.rows[other])
            {
                let uses = |name| {
                    other.syntax.action.as_ref().is_some_and(|action| action.mentions(name))
                        && !other.syntax.bindings().iter().any(|binding| binding.name == *name)
                };
                for &(_, name) in row
                    .moved
                    .iter()
                    .filter(|(field, name)| self.contains(field.owner, other.source) && uses(name))
                {
                    let source = other.source_name;
                    errors.at(name.span(), format!("this row cannot take `{name}`, because a row of `{source}` can fire in the same step and uses it afterwards; declare that region first"));
                    unsound.push(id);
                }
            }
        }
        for id in unsound {
            self.states[self.rows[id].source].rows.retain(|&row| row != id);
        }
    }
}
