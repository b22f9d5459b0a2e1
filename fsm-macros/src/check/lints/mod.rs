//! The six lints. Each errs towards silence, and takes time in proportion to the table.
//!
//! One mistake gives one warning: a row that a lint reports still counts as a way in and out.

mod dead_ends;
mod reach;
mod rings;
mod shadows;
#[cfg(test)]
mod tests;

use proc_macro2::Span;

use crate::chart::{Chart, Kind, Matches, ROOT, Row, StateId};
use crate::errors::Errors;
use crate::syntax::{Attributes, Events, Trigger};

pub struct Warning {
    pub lint: &'static str,
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Allow,
    Warn,
    Deny,
}

struct Linter<'c, 'a> {
    chart: &'c Chart<'a>,
    found: Vec<(Level, Warning)>,
}

/// Returns the warnings in the order of the source, and makes errors of those that are denied.
pub fn run(chart: &Chart, errors: &mut Errors) -> Vec<Warning> {
    let mut linter = Linter { chart, found: Vec::new() };
    let reached = linter.unreachable_states();
    linter.dead_ends(&reached);
    linter.unused_events();
    linter.shadowed_rows();
    linter.endless_loops();
    linter.never_done();

    linter.found.sort_by_cached_key(|(_, found)| found.span.start());
    let mut warnings = Vec::new();
    for (level, warning) in linter.found {
        match level {
            Level::Allow => {}
            Level::Warn => warnings.push(warning),
            Level::Deny => {
                errors.at(warning.span, format!("{}: {}", warning.lint, warning.message))
            }
        }
    }
    warnings
}

/// What the innermost of these scopes says about a lint; within one, the last word.
fn level<'a>(lint: &str, scopes: impl IntoIterator<Item = &'a Attributes>) -> Level {
    let mut settings = scopes.into_iter().flat_map(|attrs| attrs.lints.iter().rev());
    match settings.find(|(_, name)| name == lint || name == "all") {
        Some((word, _)) if word == "allow" => Level::Allow,
        Some(_) => Level::Deny,
        None => Level::Warn,
    }
}

impl<'a> Linter<'_, 'a> {
    /// The attributes of a state and its ancestors, with the machine's last.
    fn scopes(&self, state: StateId) -> impl Iterator<Item = &'a Attributes> {
        let chart = self.chart;
        chart.lineage(state).map(|state| chart.states[state].attrs)
    }

    fn row_level(&self, lint: &str, row: &Row) -> Level {
        level(lint, [&row.syntax.attrs].into_iter().chain(self.scopes(row.source)))
    }

    fn report(&mut self, lint: &'static str, level: Level, span: Span, message: String) {
        self.found.push((level, Warning { lint, span, message }));
    }

    fn report_state(&mut self, lint: &'static str, state: StateId, message: String) {
        let span = self.chart.states[state].name.span();
        self.report(lint, level(lint, self.scopes(state)), span, message);
    }

    fn unused_events(&mut self) {
        const LINT: &str = "unused_event";
        let chart = self.chart;
        let Events::Declared(declared) = &chart.machine.events else {
            return;
        };
        let mut is_used = vec![false; chart.events.len()];
        for row in &chart.rows {
            match &row.matches {
                Matches::Any => return,
                Matches::Only(events) => events.iter().for_each(|&event| is_used[event] = true),
            }
        }
        for event in (0..is_used.len()).filter(|&event| !is_used[event]) {
            let name = &chart.events[event].ident;
            let scopes = [&declared.options[event], &declared.attrs, &chart.machine.attrs];
            let message = format!(
                "no row matches `{name}`, so it is always ignored; add a row for it, or remove it"
            );
            self.report(LINT, level(LINT, scopes), name.span(), message);
        }
    }

    fn never_done(&mut self) {
        const LINT: &str = "never_done";
        let chart = self.chart;
        for (id, state) in chart.states.iter().enumerate() {
            let rows = chart.rows_of(id).filter_map(|(_, row)| match row.syntax.trigger {
                Trigger::Done(span) => Some((row, span)),
                _ => None,
            });
            let rows: Vec<_> = rows.collect();
            if rows.is_empty() || hears_done(chart, id) {
                continue;
            }
            let name = &state.name;
            let reason = match state.kind {
                _ if id == ROOT => {
                    "a finished machine fires no row; name the state that completes".to_owned()
                }
                Kind::Atomic => format!(
                    "`{name}` has no children; give it some, one of them `final`, or use an event or a timer"
                ),
                _ => format!(
                    "`{}` has no `final` child; mark one",
                    chart.states[blocker(chart, id)].name
                ),
            };
            for (row, span) in rows {
                let message = format!("`{}` is never done, because {reason}", row.source_name);
                self.report(LINT, self.row_level(LINT, row), span, message);
            }
        }
    }
}

/// Whether a `done` row of this state could fire.
fn hears_done(chart: &Chart, state: StateId) -> bool {
    state != ROOT && chart.can_complete(state)
}

/// The state or region whose lack of a `final` child keeps this state from completing.
fn blocker(chart: &Chart, state: StateId) -> StateId {
    let mut regions = chart.states[state].children.iter().copied();
    regions
        .find(|&region| chart.is_region(region) && !chart.can_complete(region))
        .map_or(state, |region| blocker(chart, region))
}
