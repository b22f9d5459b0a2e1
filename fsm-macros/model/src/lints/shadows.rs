//! `shadowed_row`: a row whose every trigger is taken by an earlier row of its state.
//!
//! The lint groups a state's rows by what they compete for, and lets the step pick in each group.

use std::time::Duration;

use super::{Lint, Linter, Subject};
use crate::step::{Offer, SurePick, Turn};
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

struct Shadows<'c> {
    chart: &'c Chart,
    /// By case, the offers to those rows of the state in hand that have the case as a pattern.
    of_case: Vec<Vec<Offer>>,
    /// By row, how many of its cases it loses, and the row that takes the last of them.
    lost_cases: Vec<(usize, RowId)>,
    /// By row, the row that always wins over it.
    winners: Vec<Option<RowId>>,
}

impl Linter<'_> {
    pub(super) fn shadowed_rows(&mut self) {
        let chart = self.chart;
        let mut shadows = Shadows {
            chart,
            of_case: vec![Vec::new(); chart.facts.cases.len()],
            lost_cases: vec![Default::default(); chart.rows.len()],
            winners: vec![None; chart.rows.len()],
        };
        let has_holder = holders_by_state(chart);
        for state in chart.subtree(ROOT).iter().filter(|&state| chart[state].rows.len() > 1) {
            shadows.pick_by_case(state);
            shadows.pick_by_contest(state, has_holder[state.index()]);
            for &id in &chart[state].rows {
                if let Some(winner) = shadows.winners[id.index()] {
                    let name = chart.source_name(id);
                    let line = chart.facts[winner].line;
                    let message = format!(
                        "this row never fires in `{name}`, because the row on line {line} always wins; put this one first, give that one a guard, or remove one"
                    );
                    self.report(Lint::ShadowedRow, Subject::Row(id), message);
                }
            }
        }
    }
}

impl Shadows<'_> {
    fn pick_by_case(&mut self, source: StateId) {
        let chart = self.chart;
        let mut cases = Vec::new();
        for &row in chart[source].rows.iter().filter(|&&row| chart[row].else_of.is_none()) {
            for &case in &chart.facts[row].cases {
                let offers = &mut self.of_case[case.index()];
                if offers.is_empty() {
                    cases.push(case);
                }
                offers.push(Offer { row, source, is_sure: true });
            }
        }
        for &case in &cases {
            let is_alone =
                self.of_case[case.index()].len() == 1 && chart.facts[case].covered_by.is_none();
            if !is_alone {
                self.pick_for(case);
            }
        }
        for case in cases {
            self.of_case[case.index()].clear();
        }
    }

    /// A row is shadowed once it has lost each of its cases.
    fn pick_for(&mut self, case: CaseId) {
        let facts = &self.chart.facts;
        let mut offers = Vec::new();
        for covering in facts.covering(case) {
            offers.extend_from_slice(&self.of_case[covering.index()]);
        }
        let Some(SurePick { winner, untried }) = SurePick::among(self.chart, offers) else {
            return;
        };
        for Offer { row, .. } in untried {
            let cases = &facts[row].cases;
            let (lost, last_winner) = &mut self.lost_cases[row.index()];
            *lost += cases.iter().filter(|&&own| own == case).count();
            if cases.last() == Some(&case) {
                *last_winner = winner;
            }
            if *lost == cases.len() {
                self.winners[row.index()] = Some(*last_winner);
            }
        }
    }

    fn pick_by_contest(&mut self, source: StateId, has_holder: bool) {
        let chart = self.chart;
        let mut contests: Vec<(Contest, Vec<Offer>)> = Vec::new();
        for &row in &chart[source].rows {
            let Some((contest, is_sure)) = contest(chart, row, has_holder) else {
                continue;
            };
            let offer = Offer { row, source, is_sure };
            match contests.iter_mut().find(|(known, _)| *known == contest) {
                Some((_, offers)) => offers.push(offer),
                // The rows before the first that could win have no part in it.
                None if is_sure => contests.push((contest, vec![offer])),
                None => {}
            }
        }
        for (_, offers) in contests.into_iter().filter(|(_, offers)| offers.len() > 1) {
            if let Some(SurePick { winner, untried }) = SurePick::among(chart, offers) {
                untried.iter().for_each(|offer| self.winners[offer.row.index()] = Some(winner));
            }
        }
    }
}

/// What a row competes for, and whether it ends the contest unless its guard or its choice refuses.
fn contest(chart: &Chart, id: RowId, has_holder: bool) -> Option<(Contest, bool)> {
    let row = &chart[id];
    let facts = &chart.facts[id];
    match &row.trigger {
        _ if row.else_of.is_some() => None,
        Trigger::Event(_) => Some((Contest::AnyEvent, facts.is_catch_all)),
        Trigger::Error => Some((Contest::AnyError, facts.is_catch_all)),
        Trigger::Done => Some((Contest::Done, true)),
        // Timers that are due together all fire, unless the first ends their state.
        Trigger::Timer(_) => {
            let deadline = facts.length.as_ref()?.deadline()?;
            let exits = chart.chain(id).all(|link| chart.always_exits(&chart[link], row.source));
            Some((Contest::Deadline(deadline), exits))
        }
        // One that holds may hide this condition, and not a later one.
        Trigger::Condition if has_holder => None,
        Trigger::Condition => {
            let turn = Turn::of(row);
            let is_alike = chart.chain(id).all(|row| Turn::of(&chart[row]) == turn);
            is_alike.then_some((Contest::Condition(turn), true))
        }
    }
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
