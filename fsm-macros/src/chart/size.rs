//! The limits of a chart's size, which keep the time and memory of a build bounded.

use proc_macro2::Span;

use super::{Chart, Kind, Matches, Row, StateId};
use crate::errors::Errors;
use crate::syntax::{Target, count_tokens};

/// Counting a row once for each source.
const MAX_ROWS: usize = 100_000;
/// The fields that one state sees.
pub const MAX_FIELDS: usize = 1_000;
/// See [`Chart::weight`].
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

impl Chart<'_> {
    /// What is generated again for each source of a row, whatever it leads to.
    pub(super) fn weight(&self, row: &Row) -> usize {
        let syntax = row.syntax;
        let copies = match &syntax.target {
            Target::Choice { options, .. } => options.len(),
            _ => 1,
        };
        let code = syntax.deciding_code().into_iter().chain(syntax.running_code());
        let once = code.chain(syntax.timer().map(|timer| &timer.length)).map(|code| code.size);
        let action = syntax.action.as_ref().map_or(0, |action| action.size);
        let seen = self.lineage(row.source).map(|state| 1 + self.states[state].fields.len());
        once.sum::<usize>()
            + row.pattern().map_or(0, count_tokens)
            + copies * (action + seen.sum::<usize>())
    }

    /// Adds what a row repeats of other rows and of other regions, once all rows are known.
    pub(super) fn weigh_neighbours(&self, budget: &mut Budget, errors: &mut Errors) {
        // A call with its arguments.
        const CALL: usize = 4;
        let regions = |state: StateId| match self.states[state].kind {
            Kind::Parallel => self.states[state].children.len(),
            _ => 0,
        };
        // Entering starts the timers, and a final state asks whether all regions are done.
        let arrivals: Vec<_> = self
            .states
            .iter()
            .enumerate()
            .map(|(id, state)| {
                let timers = self.rows_of(id).filter(|(_, row)| row.syntax.timer().is_some());
                let asked = self.lineage(id).filter(|_| state.kind == Kind::Final).map(regions);
                CALL * timers.count() + asked.sum::<usize>()
            })
            .collect();
        // A row that takes a field carries the actions that later regions may run in the same step.
        let mut actions_before = vec![0];
        for state in 0..self.states.len() {
            let staying = self.rows_of(state).filter(|(_, row)| row.jumps.is_empty());
            let sizes =
                staying.filter_map(|(_, row)| Some(CALL + row.syntax.action.as_ref()?.size));
            actions_before.push(actions_before[state] + sizes.sum::<usize>());
        }

        for row in &self.rows {
            let mut weight = if row.matches == Matches::Any { self.events.len() / 8 } else { 0 };
            for jump in &row.jumps {
                let exited = self.within(jump.slot);
                let around = self.lineage(row.source).filter(|state| exited.contains(state));
                weight += CALL * around.map(regions).sum::<usize>();
                weight += jump.entry.states().iter().map(|&state| arrivals[state]).sum::<usize>();
                if !row.moved.is_empty() {
                    let lane_end = self.states[self.lane(row.source)].end;
                    weight += actions_before[exited.end].saturating_sub(actions_before[lane_end]);
                }
            }
            budget.add(weight, row.source_name.span(), errors);
        }
    }
}
