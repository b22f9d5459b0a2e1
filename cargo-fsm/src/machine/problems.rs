//! What the compiler would say of a machine, tied to its states and rows.

use fsm_model::{Failure, Level, Subject, Warning};
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use serde::Serialize;

use super::{Machine, counterexample, position};
use crate::source::Mistake;
use crate::step::Explanation;

/// A mistake, a lint's finding or a claim that fails.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    title: String,
    message: String,
    line: usize,
    /// It keeps the machine from compiling.
    is_error: bool,
    states: Vec<usize>,
    rows: Vec<usize>,
    counterexample: Option<Vec<Explanation>>,
}

impl From<&Mistake> for Problem {
    fn from(Mistake { line, message, .. }: &Mistake) -> Self {
        let (title, message) = ("error".to_owned(), message.clone());
        Self { title, message, line: *line, is_error: true, ..Self::default() }
    }
}

/// Runs the checks, which also complete the chart.
pub fn find(resolved: &mut Resolved, machine: &Machine) -> Vec<Problem> {
    let mut errors = Errors::default();
    let report = fsm_check::run(resolved, &mut errors).report;
    let failures = report.failures.iter().map(|found| failure(found, resolved, machine));
    let warnings = report.warnings.iter().map(|found| warning(found, resolved, machine));
    let mut problems: Vec<_> = failures.chain(warnings).collect();
    let mut others = Mistake::all(&errors);
    others.retain(|other| !problems.iter().any(|known| known.is_error && known.line == other.line));
    problems.extend(others.iter().map(Problem::from));
    problems.sort_by_key(|problem| (!problem.is_error, problem.line));
    problems
}

fn warning(warning: &Warning, resolved: &Resolved, machine: &Machine) -> Problem {
    let (line, state, row) = match warning.subject {
        Subject::State(state) => {
            (resolved.state(state).name.span().start().line, position(state), None)
        }
        Subject::Row(row) => (machine.table.rows[row.index()].line, None, Some(row.index())),
        Subject::Event(event) => {
            (resolved.events[event.index()].ident.span().start().line, None, None)
        }
    };
    Problem {
        title: warning.lint.name().to_owned(),
        message: warning.message.clone(),
        line,
        is_error: warning.level == Level::Deny,
        states: state.into_iter().collect(),
        rows: row.into_iter().collect(),
        counterexample: None,
    }
}

fn failure(failure: &Failure, resolved: &Resolved, machine: &Machine) -> Problem {
    let claim = &resolved.machine.checks[failure.claim];
    Problem {
        title: format!("broken claim: {}", claim.keyword),
        message: failure.summary.clone(),
        line: claim.keyword.span().start().line,
        is_error: true,
        states: claim
            .states
            .iter()
            .filter_map(|state| position(resolved.find(&state.name)?))
            .collect(),
        rows: Vec::new(),
        counterexample: Some(counterexample::explain(&machine.table, resolved, &failure.trace)),
    }
}
