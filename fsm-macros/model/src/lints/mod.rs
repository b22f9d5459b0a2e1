//! The lints. Each errs towards silence.
//!
//! Without the graph of a search, which only a small machine gets for free, each takes time in
//! proportion to the table.

mod dead_ends;
mod levels;
mod loops;
mod reach;
mod rows;
mod shadows;

use crate::search::Graph;
use crate::{Chart, Claim, EventId, RowId, StateId, Transition};
use levels::level;
pub use levels::{Level, Levels, Lint};
pub(crate) use reach::starts;

/// What a lint found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// The lint.
    pub lint: Lint,
    /// Whether it is a warning or an error.
    pub level: Level,
    /// The part of the chart that it is about.
    pub subject: Subject,
    /// What is wrong, and the fix.
    pub message: String,
}

/// A part of a chart that a lint can mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A state, or for the root the machine.
    State(StateId),
    /// A row.
    Row(RowId),
    /// A declared event.
    Event(EventId),
}

struct Linter<'c> {
    chart: &'c Chart,
    warnings: Vec<Warning>,
}

pub(crate) fn run(chart: &Chart, graph: Option<&Graph>) -> Vec<Warning> {
    let mut linter = Linter { chart, warnings: Vec::new() };
    linter.shadowed_rows();
    linter.never_done();
    // One mistake gives one warning, so these rows still count as ways in.
    let mut reported = linter.reported_rows();
    reported.extend(rows_to_forbidden_states(chart));
    let reached = linter.unreachable_states(graph, &reported);
    linter.dead_ends(&reached);
    linter.unused_events();
    linter.condition_rings();
    linter.racing_timers();
    linter.history_from_inside();
    if let Some(graph) = graph {
        linter.endless_steps(graph);
        linter.dead_rows(graph, &reported);
    }
    linter.warnings
}

/// A row to a state that a claim rules out is meant never to fire.
fn rows_to_forbidden_states(chart: &Chart) -> Vec<RowId> {
    let mut rows = Vec::new();
    for claim in &chart.facts.claims {
        if let Claim::Never { active, inactive } = claim
            && let (&[forbidden], []) = (&active[..], &inactive[..])
        {
            let leads_there = |transition: &Transition| {
                transition.targets().any(|target| chart.contains(forbidden, target))
            };
            rows.extend(
                chart.row_ids().filter(|&row| chart[row].transitions.iter().any(leads_there)),
            );
        }
    }
    rows
}

impl Linter<'_> {
    fn report(&mut self, lint: Lint, subject: Subject, message: String) {
        self.report_at(level(self.chart, lint, subject), lint, subject, message);
    }

    fn report_at(&mut self, level: Level, lint: Lint, subject: Subject, message: String) {
        if level != Level::Allow {
            self.warnings.push(Warning { lint, level, subject, message });
        }
    }

    fn reported_rows(&self) -> Vec<RowId> {
        let rows = self.warnings.iter().filter_map(|warning| match warning.subject {
            Subject::Row(row) => Some(row),
            _ => None,
        });
        rows.collect()
    }

    fn unused_events(&mut self) {
        let facts = &self.chart.facts;
        let has_other_users = facts.observers.use_events
            || !facts.catch_alls.is_empty()
            || facts.states.iter().any(|state| state.machine.is_some_and(|it| it.takes_events));
        let mut is_used = vec![has_other_users; facts.events.len()];
        for case in facts.cases.iter().filter(|case| !case.rows.is_empty()) {
            if let Some(event) = case.event {
                is_used[event.index()] = true;
            }
        }
        for (index, event) in facts.events.iter().enumerate().filter(|&(index, _)| !is_used[index])
        {
            let message = format!(
                "no row matches `{}`, so it is always ignored; add a row for it, or remove it",
                event.name
            );
            self.report(Lint::UnusedEvent, Subject::Event(EventId::new(index)), message);
        }
    }
}
