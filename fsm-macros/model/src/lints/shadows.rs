//! `shadowed_row`: a row whose every trigger is taken by an earlier row of its state.
//!
//! This must hold in every configuration, so it cannot run the step in one. It asks the questions
//! that the step asks instead.

use std::time::Duration;

use super::{Lint, Linter, Subject};
use crate::step::Turn;
use crate::{CaseId, Chart, ROOT, RowId, StateId, Trigger};

/// What the rows of one state compete for, other than a case of an event.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contest {
    AnyEvent,
    AnyError,
    Done,
    Condition(Turn),
    Deadline(Duration),
}

/// The first rows that are sure to take each trigger.
struct Winners {
    /// By case, for the whole chart: an entry counts only if its row has the source in hand.
    of_case: Vec<Option<RowId>>,
    of_contest: Vec<(Contest, RowId)>,
}

impl Linter<'_> {
    pub(super) fn shadowed_rows(&mut self) {
        let chart = self.chart;
        let mut winners =
            Winners { of_case: vec![None; chart.facts.cases.len()], of_contest: Vec::new() };
        let has_holder = holders_by_state(chart);
        for state in chart.subtree(ROOT).iter().filter(|&state| chart[state].rows.len() > 1) {
            winners.of_contest.clear();
            for &id in &chart[state].rows {
                if chart[id].else_of.is_some() {
                    continue;
                }
                if let Some(winner) = winners.over(chart, id) {
                    let (name, line) = (chart.source_name(id), chart.facts[winner].line);
                    let message = format!(
                        "this row never fires in `{name}`, because the row on line {line} always wins; put this one first, give that one a guard, or remove one"
                    );
                    self.report(Lint::ShadowedRow, Subject::Row(id), message);
                } else if always_wins(chart, id, has_holder[state.index()]) {
                    winners.add(chart, id);
                }
            }
        }
    }
}

impl Winners {
    fn of_contest(&self, contest: Contest) -> Option<RowId> {
        self.of_contest.iter().find(|(other, _)| *other == contest).map(|&(_, row)| row)
    }

    fn of_case(&self, chart: &Chart, state: StateId, case: CaseId) -> Option<RowId> {
        self.of_case[case.index()].filter(|&row| chart[row].source == state)
    }

    /// The row that beats the last alternative of this one, if every alternative is beaten.
    fn over(&self, chart: &Chart, id: RowId) -> Option<RowId> {
        let (row, facts) = (&chart[id], &chart.facts[id]);
        match row.trigger {
            Trigger::Event(_) => self.of_contest(Contest::AnyEvent).or_else(|| {
                let mut winner = None;
                for &case in &facts.cases {
                    let mut covering = chart.facts.covering(case);
                    winner = Some(covering.find_map(|case| self.of_case(chart, row.source, case))?);
                }
                winner.filter(|_| !facts.is_catch_all)
            }),
            Trigger::Error => self.of_contest(Contest::AnyError),
            _ => self.of_contest(contest(chart, id)?),
        }
    }

    fn add(&mut self, chart: &Chart, id: RowId) {
        for &case in &chart.facts[id].cases {
            if self.of_case(chart, chart[id].source, case).is_none() {
                self.of_case[case.index()] = Some(id);
            }
        }
        if let Some(contest) = contest(chart, id) {
            self.of_contest.push((contest, id));
        }
    }
}

fn contest(chart: &Chart, id: RowId) -> Option<Contest> {
    let (row, facts) = (&chart[id], &chart.facts[id]);
    match &row.trigger {
        Trigger::Event(_) => facts.is_catch_all.then_some(Contest::AnyEvent),
        Trigger::Error => facts.is_catch_all.then_some(Contest::AnyError),
        Trigger::Done => Some(Contest::Done),
        Trigger::Timer(_) => facts.length.as_ref()?.deadline().map(Contest::Deadline),
        Trigger::Condition => {
            let turn = Turn::of(row);
            let is_alike = chart.chain(id).all(|row| Turn::of(&chart[row]) == turn);
            is_alike.then_some(Contest::Condition(turn))
        }
    }
}

fn always_wins(chart: &Chart, id: RowId, has_holder: bool) -> bool {
    let source = chart[id].source;
    let ends_the_contest = match chart[id].trigger {
        // One that holds may hide this condition, and not a later one.
        Trigger::Condition => !has_holder,
        // Timers that are due together all fire, unless the first ends their state.
        Trigger::Timer(_) => chart.chain(id).all(|row| chart.always_exits(&chart[row], source)),
        _ => true,
    };
    ends_the_contest && chart.always_matches(id)
}

/// Whether each state, or a descendant, has a condition that can hold.
fn holders_by_state(chart: &Chart) -> Vec<bool> {
    let mut has_holder = vec![false; chart.states.len()];
    for row in chart.rows.iter().filter(|row| row.is_condition()) {
        if row.transitions.iter().any(|transition| chart.can_hold(row, transition)) {
            chart.lineage(row.source).for_each(|state| has_holder[state.index()] = true);
        }
    }
    has_holder
}
