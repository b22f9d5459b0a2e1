//! Tells the model what the user's code can do, runs its checks, and puts what they find on spans.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

mod builtins;
mod cases;
mod code;
mod facts;
mod formula;
mod patterns;
#[cfg(test)]
mod tests;
mod typestate;

use fsm_model::{Level, Lint, Subject, insert_sorted};
use fsm_syntax::Trigger;
use fsm_syntax::errors::Errors;
use proc_macro2::Span;

use fsm_syntax::resolve::{Findings, Resolved, Warning};

/// Fills in the chart's facts, and checks it. Denied lints and failed claims become errors.
pub fn run(chart: &mut Resolved, errors: &mut Errors) -> Findings {
    typestate::check(chart, errors);
    chart.chart.facts = facts::gather(chart, errors);
    // A chart with errors lacks parts, and what followed from their absence would only be noise.
    if !errors.is_empty() {
        return Findings::default();
    }
    let report = fsm_model::check(chart);

    let mut in_source_order = Vec::new();
    for (position, warning) in report.warnings.iter().enumerate() {
        insert_sorted(&mut in_source_order, (span_of(chart, warning).start(), position));
    }
    let mut warnings = Vec::new();
    for (_, position) in in_source_order {
        let warning = &report.warnings[position];
        let span = span_of(chart, warning);
        let lint = warning.lint.name();
        let message = warning.message.clone();
        match warning.level {
            Level::Deny => errors.at(span, format!("{lint}: {message}")),
            _ => warnings.push(Warning { lint, span, message }),
        }
    }

    let claim_span = |claim: usize| chart.machine.checks[claim].keyword.span();
    if let Some(limit) = report.limit {
        let message = format!(
            "`checks` stopped, because this machine has {limit}; split it into smaller machines, or remove the block"
        );
        errors.at(claim_span(0), message);
    }
    for failure in &report.failures {
        errors.at(claim_span(failure.claim), &failure.message);
    }
    Findings { warnings, coverages: report.coverages.clone(), report }
}

fn span_of(chart: &Resolved, warning: &fsm_model::Warning) -> Span {
    match warning.subject {
        Subject::State(state) => chart.state(state).name.span(),
        Subject::Event(event) => chart.events[event.index()].ident.span(),
        Subject::Row(row) => {
            let row = chart.row(row);
            match (warning.lint, &row.syntax.trigger) {
                (Lint::NeverDone, Trigger::Done(span)) => *span,
                _ => row.span(),
            }
        }
    }
}
