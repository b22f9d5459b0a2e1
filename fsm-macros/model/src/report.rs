//! Runs all the checks on a chart.

use crate::search::{Graph, Limits, Plan};
use crate::{Chart, Coverage, Failure, Limit, Warning, claims, lints};

/// What the checks found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What the lints found, but for those that are allowed.
    pub warnings: Vec<Warning>,
    /// The claims that do not hold.
    pub failures: Vec<Failure>,
    /// The limit that kept the claims from being judged.
    pub limit: Option<Limit>,
    /// What `exhaustive` leaves for rustc to judge.
    pub coverages: Vec<Coverage>,
}

/// Runs the lints and judges the claims of a chart whose facts are filled in.
pub fn check(chart: &Chart) -> Report {
    check_within(chart, usize::MAX)
}

/// [`check`] for a caller that would rather give the claims up than wait for more than so many
/// moves of the search.
pub fn check_within(chart: &Chart, moves: usize) -> Report {
    let mut report = Report::default();
    let unnoticed = Limits::unnoticed(chart);
    let has_claims = !chart.facts.claims.is_empty();
    if unnoticed.is_none() && !has_claims {
        report.warnings = lints::run(chart, None);
        return report;
    }

    let plan = Plan::new(chart);
    let mut graph = None;
    if has_claims {
        match Graph::explore(
            chart,
            &plan,
            std::slice::from_ref(&chart.start),
            Limits::of_claims(moves),
        ) {
            Ok(found) => claims::judge(chart, &plan, graph.insert(found), &mut report),
            Err(limit) => report.limit = Some(limit),
        }
    }
    let starts = lints::starts(chart);
    if !has_claims || starts.as_ref().is_none_or(|starts| starts.len() > 1) {
        let search = starts.zip(unnoticed);
        graph =
            search.and_then(|(starts, limits)| Graph::explore(chart, &plan, &starts, limits).ok());
    }
    report.warnings = lints::run(chart, graph.as_ref());
    report
}
