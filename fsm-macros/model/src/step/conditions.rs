//! Which conditions fire: those that are true, and that no other condition hides.
//!
//! A condition that has fired, or whose target is active, is passed over. Its guard runs only when
//! the answer can change the result.

use super::pick::{GuardFailed, Pick};
use super::{Effect, Mark, Offer, Step};
use crate::{Row, RowId, StateId};

/// Conditions that take turns. One that has fired hides the later ones while it stays true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Turn {
    source: StateId,
    has_target: bool,
}

impl Turn {
    pub fn of(condition: &Row) -> Self {
        Self { source: condition.source, has_target: !condition.transitions.is_empty() }
    }
}

/// A condition that was passed over, and may hide later ones.
struct Passed {
    pick: Pick,
    /// Whether its guard passes, once that is known.
    is_true: Option<bool>,
}

impl Step<'_> {
    /// Polls the conditions once. Returns whether there is more to do before the next event.
    pub fn poll(&mut self) -> bool {
        let Ok(mut picks) = self.pick_conditions(&self.offers.conditions) else {
            return self.offers_errors;
        };
        self.fire(&mut picks);
        !picks.is_empty()
    }

    pub fn forget_fired(&mut self) {
        self.configuration.unmark(|mark| matches!(mark, Mark::Fired(_) | Mark::Failed(_)));
    }

    pub(super) fn pick_conditions(
        &mut self,
        mut offers: &[Offer],
    ) -> Result<Vec<Pick>, GuardFailed> {
        let mut picks = Vec::new();
        let mut passed = Vec::new();
        while let [offer, rest @ ..] = self.chart.skip_inactive(self.configuration, offers) {
            offers = rest;
            if !self.has_pick_within(offer.source, &picks) {
                picks.extend(self.try_chain(offer.row, &mut passed)?);
            }
        }
        Ok(picks)
    }

    /// What a condition or one of its `else` rows would fire. One that is true ends the chain.
    fn try_chain(
        &mut self,
        first: RowId,
        passed: &mut Vec<Passed>,
    ) -> Result<Option<Pick>, GuardFailed> {
        let chart = self.chart;
        let mut rows = chart.chain(first).peekable();
        while let Some(row) = rows.next() {
            let has_else = rows.peek().is_some();
            if !self.stack_allows(row) {
                continue;
            }
            if let Some(pick) = self.passed_over(row) {
                let is_true = if has_else { Some(self.is_true_again(row)?) } else { None };
                self.pass_over(Passed { pick, is_true }, passed);
                if is_true == Some(true) {
                    break;
                }
                continue;
            }
            // What a guard with `let` takes must not be thrown away, so it runs last.
            let runs_last = chart.facts[row].guard_binds && !chart[row].chooses() && !has_else;
            if runs_last && self.is_hidden(Pick { row, option: 0 }, passed)? {
                break;
            }
            match self.try_row(row)? {
                Some(pick) if self.holds(pick) => {
                    self.pass_over(Passed { pick, is_true: Some(true) }, passed);
                    break;
                }
                Some(pick) => return Ok((!self.is_hidden(pick, passed)?).then_some(pick)),
                None => {}
            }
        }
        Ok(None)
    }

    /// If a condition cannot fire, what it would hold or repeat. A choice must first be made.
    fn passed_over(&self, row: RowId) -> Option<Pick> {
        let mut options = (0..self.chart[row].transitions.len()).map(|option| Pick { row, option });
        let has_fired = self.configuration.has(Mark::Fired(row));
        if self.chart[row].chooses() && !has_fired {
            return None;
        }
        options.find(|&pick| self.holds(pick)).or(has_fired.then_some(Pick { row, option: 0 }))
    }

    /// Keeps the conditions in the order of their states, in which their guards run.
    fn pass_over(&mut self, new: Passed, passed: &mut Vec<Passed>) {
        if new.is_true == Some(true) && self.holds(new.pick) {
            self.oracle.hear(Effect::Hold(new.pick.row));
        }
        let source = |condition: &Passed| self.chart[condition.pick.row].source;
        passed.insert(passed.partition_point(|old| source(old) <= source(&new)), new);
    }

    /// Runs the guard of a condition that was passed over, unless it counts as true.
    fn is_true_again(&mut self, row: RowId) -> Result<bool, GuardFailed> {
        let has_taken =
            self.chart.facts[row].guard_binds && self.configuration.has(Mark::Fired(row));
        Ok(has_taken || self.configuration.has(Mark::Failed(row)) || self.guard_passes(row)?)
    }

    /// Whether a true condition finds its target active already.
    fn holds(&self, pick: Pick) -> bool {
        pick.transition(self.chart).is_some_and(|transition| {
            self.is_at(transition) && self.chart.can_hold(&self.chart[pick.row], transition)
        })
    }

    fn is_hidden(&mut self, later: Pick, passed: &mut [Passed]) -> Result<bool, GuardFailed> {
        for Passed { pick, is_true } in passed {
            if !self.would_hide(*pick, later) {
                continue;
            }
            if is_true.is_none() {
                *is_true = Some(self.is_true_again(pick.row)?);
            }
            if *is_true == Some(true) {
                if self.holds(*pick) {
                    self.oracle.hear(Effect::Hold(pick.row));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a condition that holds or has fired keeps a later one from matching, if it is true.
    fn would_hide(&self, earlier: Pick, later: Pick) -> bool {
        let chart = self.chart;
        let row = &chart[earlier.row];
        let source = chart[later.row].source;
        match (earlier.transition(chart), later.transition(chart)) {
            (Some(held), transition) if self.holds(earlier) => {
                chart.contains(source, row.source)
                    && transition.is_some_and(|transition| chart.undoes(transition, row, held))
            }
            _ => Turn::of(row) == Turn::of(&chart[later.row]),
        }
    }
}
