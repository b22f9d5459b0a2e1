//! Finds the rows that can fire together, in different regions.

use crate::errors::Errors;
use crate::is_disjoint;
use fsm_model::{Matches, ROOT, RowId, StateId, StateRange, Transition, Trigger};

use super::Resolved;

/// Past this many pairs of patterns, rows are taken to meet. That is always sound.
const MAX_COMPARISONS: usize = 2_000_000;

/// The rows that one kind of trigger can fire, sorted by their enclosing region.
#[derive(Clone, Default)]
struct RowsByRegion(Vec<(StateId, Vec<RowId>)>);

impl RowsByRegion {
    fn add(&mut self, region: StateId, row: RowId) {
        match self.0.binary_search_by_key(&region, |&(known, _)| known) {
            Ok(position) => self.0[position].1.push(row),
            Err(position) => self.0.insert(position, (region, vec![row])),
        }
    }
}

impl Resolved<'_> {
    pub(super) fn find_concurrent_rows(&mut self, errors: &mut Errors) {
        let mut comparisons = 0;
        for RowsByRegion(regions) in &self.rows_by_trigger() {
            for &(region, ref rows) in regions {
                for &id in rows {
                    let tokens = self.row(id);
                    // Comparing patterns takes quadratic time, and only pays where something moves.
                    let moves = !tokens.moved.is_empty() || !tokens.syntax.bindings().is_empty();
                    let mut meets = |other: &RowId| {
                        comparisons += usize::from(moves);
                        !moves || comparisons > MAX_COMPARISONS || self.can_meet(id, *other)
                    };
                    let is_concurrent = regions.iter().any(|&(other, ref rows)| {
                        self.are_orthogonal(region, other) && rows.iter().any(&mut meets)
                    });
                    self.chart[id].is_concurrent |= is_concurrent;
                }
            }
        }
        self.find_rows_beside_machines();
        self.check_concurrent_moves(errors);
    }

    /// Rows meet only if both are conditions, both take errors, or both match one event.
    fn rows_by_trigger(&self) -> Vec<RowsByRegion> {
        let any_event = self.events.len();
        let conditions = any_event + 1;
        let failures = any_event + 2;
        let mut groups = vec![RowsByRegion::default(); failures + 1];
        for id in self.row_ids() {
            let row = &self[id];
            let region = self.enclosing_region(row.source);
            let mut add = |group: usize| groups[group].add(region, id);
            match &row.trigger {
                // A row that defers loses to any other, so it never fires with one.
                _ if region == ROOT || row.defers() => {}
                Trigger::Condition => add(conditions),
                Trigger::Error => add(failures),
                Trigger::Event(Matches::Any) => (0..=any_event).for_each(add),
                Trigger::Event(Matches::Only(events)) => {
                    events.iter().for_each(|event| add(event.index()));
                }
                Trigger::Timer(_) | Trigger::Done => {}
            }
        }
        groups
    }

    /// An inner machine may take any event, so the rows of other regions share theirs with it.
    fn find_rows_beside_machines(&mut self) {
        // For each state, how many machines that take the outer events are declared before it.
        let mut before = vec![0];
        for state in self.subtree(ROOT).iter() {
            let machine = self.inner_machine(state).map(|field| self.field(field));
            let takes_events = machine.is_some_and(|field| field.attrs.own_events.is_none());
            before.push(before[state.index()] + usize::from(takes_events));
        }
        for id in self.row_ids() {
            let count = |state: StateId| before[self[state].end.index()] - before[state.index()];
            let has_one_beside =
                |state| self.is_region(state) && count(self[state].parent) > count(state);
            let row = &self[id];
            if matches!(row.trigger, Trigger::Event(_))
                && !row.defers()
                && self.lineage(row.source).any(has_one_beside)
            {
                self.chart[id].is_concurrent = true;
            }
        }
    }

    /// The rows without a target whose actions may run after this row's, although it exits their source.
    pub fn concurrent_actions(&self, id: RowId, transition: &Transition) -> Vec<RowId> {
        let source = self[id].source;
        let start = self[self.enclosing_region(source)].end;
        let later = StateRange { start, end: self.within(transition.slot).end };
        let mut found = Vec::new();
        for state in later.iter().filter(|&state| self.are_orthogonal(source, state)) {
            for (other, row) in self.rows_of(state) {
                let only_acts =
                    row.transitions.is_empty() && self.row(other).syntax.action.is_some();
                if row.is_concurrent && only_acts && self.can_meet(id, other) {
                    found.push(other);
                }
            }
        }
        found
    }

    /// Whether one event or error can match both rows, or both are conditions.
    pub fn can_meet(&self, a: RowId, b: RowId) -> bool {
        let patterns = self.row(a).syntax.pattern().zip(self.row(b).syntax.pattern());
        let overlap = || patterns.is_some_and(|(a, b)| !is_disjoint(a, b));
        match (&self[a].trigger, &self[b].trigger) {
            (Trigger::Event(Matches::Only(a)), Trigger::Event(Matches::Only(b))) => {
                a.iter().any(|event| b.contains(event)) && overlap()
            }
            (Trigger::Event(_), Trigger::Event(_)) | (Trigger::Error, Trigger::Error) => overlap(),
            (Trigger::Condition, Trigger::Condition) => true,
            _ => false,
        }
    }

    /// No action can use a field that an earlier action of the same step was given.
    fn check_concurrent_moves(&mut self, errors: &mut Errors) {
        let mut unsound = Vec::new();
        for id in self.row_ids() {
            let row = &self[id];
            let moved = &self.row(id).moved;
            if !row.is_concurrent || moved.is_empty() {
                continue;
            }
            for other in row
                .transitions
                .iter()
                .flat_map(|transition| self.concurrent_actions(id, transition))
            {
                let tokens = self.row(other);
                for &(field, name) in moved {
                    let uses_it = self.contains(field.owner, self[other].source)
                        && tokens
                            .syntax
                            .action
                            .as_ref()
                            .is_some_and(|action| action.mentions(name))
                        && !tokens.syntax.bindings().iter().any(|binding| binding.name == *name);
                    if uses_it {
                        let source = tokens.source_name;
                        errors.at(name.span(), format!("this row cannot take `{name}`, because a row of `{source}` can fire in the same step and uses it afterwards; declare that region first"));
                        unsound.extend(self.chain(row.else_of.unwrap_or(id)));
                    }
                }
            }
        }
        for id in unsound {
            let source = self[id].source;
            self.chart[source].rows.retain(|&row| row != id);
        }
    }
}
