//! The limits of a chart's size, which keep the time and memory of a build bounded.

use crate::errors::Errors;
use crate::{self as syntax, count_tokens};
use fsm_model::{Kind, Matches, ROOT, StateId, Trigger};
use proc_macro2::Span;

use super::Resolved;

/// Counting a row once for each source.
const MAX_ROWS: usize = 100_000;
/// The fields that one state sees.
pub const MAX_FIELDS: usize = 1_000;
/// See [`Resolved::weight`].
const MAX_WEIGHT: usize = 2_000_000;

/// What the rows so far have taken.
#[derive(Default)]
pub struct Budget {
    rows: usize,
    weight: usize,
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.rows > MAX_ROWS || self.weight > MAX_WEIGHT
    }

    pub fn add_row(&mut self, weight: usize, span: Span, errors: &mut Errors) {
        self.rows += 1;
        if self.rows > MAX_ROWS && self.weight <= MAX_WEIGHT {
            errors.at(span, format!("a machine has at most {MAX_ROWS} rows, counting one for each source; split it, or give the sources a common parent"));
        }
        self.add(weight, span, errors);
    }

    pub fn add(&mut self, weight: usize, span: Span, errors: &mut Errors) {
        let was_spent = self.is_spent();
        self.weight += weight;
        if self.is_spent() && !was_spent {
            errors.at(span, format!("this machine is too large: its rows add up to more than {MAX_WEIGHT} tokens of code, states and fields, counting them for each source and target; give the sources a common parent, or move code into functions"));
        }
    }
}

impl Resolved<'_> {
    /// What is generated again for each source of a row, whatever it leads to.
    pub(super) fn weight(&self, source: StateId, row: &syntax::Row) -> usize {
        let mut once = row.pattern().map_or(0, count_tokens);
        once += row.timer().map_or(0, |timer| timer.length.size);
        for code in row.code() {
            once += code.size;
        }
        let mut each_option = row.action.as_ref().map_or(0, |action| action.size);
        for state in self.lineage(source) {
            each_option += 1 + self.state(state).fields.len();
        }
        once + row.destinations().len().max(1) * each_option
    }

    /// Adds what a row repeats of other rows and of other regions, once all rows are known.
    pub(super) fn weigh_neighbours(&self, budget: &mut Budget, errors: &mut Errors) {
        // A call with its arguments.
        const CALL: usize = 4;
        let regions = |state: StateId| match self[state].kind {
            Kind::Parallel => self[state].children.len(),
            _ => 0,
        };
        // Entering starts the timers, and a final state asks whether all regions are done.
        let mut entry_weights = Vec::new();
        // A row that takes a field carries the actions that later regions may run in the same step.
        let mut actions_before = vec![0];
        for state in self.subtree(ROOT).iter() {
            let mut entry = 0;
            if self[state].kind == Kind::Final {
                entry = self.lineage(state).map(regions).sum();
            }
            let mut actions = actions_before[state.index()];
            for (id, row) in self.rows_of(state) {
                entry += CALL * usize::from(row.timer().is_some());
                if let (Some(action), []) = (&self.row(id).syntax.action, &row.transitions[..]) {
                    actions += CALL + action.size;
                }
            }
            entry_weights.push(entry);
            actions_before.push(actions);
        }

        for id in self.row_ids() {
            let row = &self[id];
            let tokens = self.row(id);
            let takes_any = row.trigger == Trigger::Event(Matches::Any);
            let mut weight = if takes_any { self.events.len() / 8 } else { 0 };
            for transition in &row.transitions {
                let exited = self.within(transition.slot);
                for state in self.lineage(row.source).filter(|&state| exited.contains(state)) {
                    weight += CALL * regions(state);
                }
                for entry in transition.entries() {
                    weight += entry_weights[entry.state.index()];
                }
                if !tokens.moved.is_empty() {
                    let region_end = self[self.enclosing_region(row.source)].end;
                    weight += actions_before[exited.end.index()]
                        .saturating_sub(actions_before[region_end.index()]);
                }
            }
            budget.add(weight, tokens.source_name.span(), errors);
        }
    }
}
