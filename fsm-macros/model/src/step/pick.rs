//! Which rows take an event, a timer, a `done` or an error.

use super::{Effect, Mark, Offer, Question, Signal, Step};
use crate::{Chart, RowId, StateId, Target, Transition, TransitionKind};

/// A row that matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pick {
    pub row: RowId,
    /// The option of its choice, or 0.
    pub option: usize,
}

/// A guard has ended in an error, so nothing is picked.
pub(super) struct GuardFailed;

impl Pick {
    pub fn transition(self, chart: &Chart) -> Option<&Transition> {
        chart[self.row].transitions.get(self.option)
    }
}

/// Removes the picks that defer the event, and returns the first one's row.
pub(super) fn take_deferring(chart: &Chart, picks: &mut Vec<Pick>) -> Option<RowId> {
    let first = picks.iter().find(|pick| chart[pick.row].defers())?.row;
    picks.retain(|pick| !chart[pick.row].defers());
    Some(first)
}

impl Step<'_> {
    pub(super) fn pick_and_fire(&mut self, offers: &[Offer]) {
        if let Ok(mut picks) = self.pick(offers, &[]) {
            self.fire(&mut picks);
        }
    }

    /// At most one row for each region. The `takers` are states whose inner machine took the event.
    pub(super) fn pick(
        &mut self,
        mut offers: &[Offer],
        takers: &[StateId],
    ) -> Result<Vec<Pick>, GuardFailed> {
        let chart = self.chart;
        let mut picks = Vec::new();
        while let [offer, rest @ ..] = chart.skip_inactive(self.configuration, offers) {
            offers = rest;
            let is_taken = self.has_pick_within(offer.source, &picks)
                || !takers.is_empty()
                    && takers.iter().any(|&taker| chart.contains(offer.source, taker));
            if !is_taken
                && (offer.is_sure || self.ask(Question::Matches(offer.row)))
                && let Some(pick) = self.first_match(offer.row)?
            {
                picks.push(pick);
            }
        }
        Ok(picks)
    }

    /// A state comes right after its descendants, so only the last pick can lie within it.
    pub(super) fn has_pick_within(&self, state: StateId, picks: &[Pick]) -> bool {
        matches!(picks, [.., last] if self.chart.contains(state, self.chart[last.row].source))
    }

    /// The row if it matches, or else the first of its `else` rows that does.
    fn first_match(&mut self, first: RowId) -> Result<Option<Pick>, GuardFailed> {
        if self.chart.cannot_refuse(first) {
            return Ok(Some(Pick { row: first, option: 0 }));
        }
        for row in self.chart.chain(first) {
            if self.stack_allows(row)
                && let Some(pick) = self.try_row(row)?
            {
                return Ok(Some(pick));
            }
        }
        Ok(None)
    }

    /// Whether there is something to pop, or the state to push is not paused.
    pub(super) fn stack_allows(&self, row: RowId) -> bool {
        let chart = self.chart;
        let stack = &self.configuration.stack;
        match &chart[row].transitions[..] {
            _ if self.doubts_stack => !chart[row].uses_stack(),
            [Transition { kind: TransitionKind::Pop, slot, .. }] => {
                stack.iter().any(|&paused| chart.slot_of(paused) == *slot)
            }
            [Transition { kind: TransitionKind::Push, entry: Some(entry), .. }] => {
                !stack.contains(&entry.state)
            }
            _ => true,
        }
    }

    /// Runs a row's guard, and makes its choice.
    pub(super) fn try_row(&mut self, id: RowId) -> Result<Option<Pick>, GuardFailed> {
        let row = &self.chart[id];
        let pick = match self.guard_passes(id)? {
            true if row.chooses() => self.choose(id),
            true => Some(Pick { row: id, option: 0 }),
            false => None,
        };
        if pick.is_none() && self.chart.facts[id].guard.is_some() && !row.is_condition() {
            self.oracle.hear(Effect::Refuse(id));
            self.run(self.chart.facts.observers.refused);
        }
        Ok(pick)
    }

    pub(super) fn guard_passes(&mut self, id: RowId) -> Result<bool, GuardFailed> {
        let facts = &self.chart.facts;
        if let Some(code) = facts[id].deciding
            && facts[code].can_fail
            && self.ask(Question::Fails(code))
        {
            // Otherwise an `error` row would bring the same poll round for ever.
            if self.chart[id].is_condition() && self.offers_errors {
                self.configuration.mark(Mark::Fired(id));
                self.configuration.mark(Mark::Failed(id));
            }
            self.queue_error(Signal::Error);
            return Err(GuardFailed);
        }
        Ok(facts[id].guard.is_none() || self.ask(Question::Guard(id)))
    }

    fn choose(&mut self, id: RowId) -> Option<Pick> {
        let row = &self.chart[id];
        let option =
            (0..row.transitions.len()).find(|&option| self.ask(Question::Wins(id, option)))?;
        let winner = &row.transitions[option];
        let changes_nothing =
            row.target == Target::Best && self.is_at(winner) && !self.chart.can_hold(row, winner);
        (!changes_nothing).then_some(Pick { row: id, option })
    }

    /// Whether all the targets of a transition are active.
    pub(super) fn is_at(&self, transition: &Transition) -> bool {
        transition.targets().all(|target| self.configuration.is_active(target))
    }
}
