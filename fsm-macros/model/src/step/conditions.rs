//! Which conditions fire: those that are true, and that no other condition hides.

use super::pick::{GuardFailed, Pick};
use super::{Effect, Mark, Offer, Step};
use crate::RowId;

/// A condition that comes before the one in hand, and did not fire.
struct Passed {
    /// The first row of its chain.
    first: RowId,
    /// Which of its rows matches. It is `None` until that can change the result.
    result: Option<Option<Pick>>,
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

    fn pick_conditions(&mut self, mut offers: &[Offer]) -> Result<Vec<Pick>, GuardFailed> {
        let (chart, mut picks, mut passed) = (self.chart, Vec::new(), Vec::new());
        while let [offer, rest @ ..] = chart.skip_inactive(self.configuration, offers) {
            offers = rest;
            if self.has_pick_within(offer.source, &picks) {
                continue;
            }
            if !chart.chain(offer.row).any(|row| self.could_fire(row)) {
                passed.push(Passed { first: offer.row, result: None });
                continue;
            }
            let Some(pick) = self.first_match(offer.row)? else {
                continue;
            };
            if self.holds(pick) || self.has_fired(pick.row) {
                passed.push(Passed { first: offer.row, result: Some(Some(pick)) });
            } else if !self.is_hidden(pick, &mut passed)? {
                picks.push(pick);
            }
        }
        Ok(picks)
    }

    fn could_fire(&self, row: RowId) -> bool {
        !self.has_fired(row) && self.options(row).any(|pick| !self.holds(pick))
    }

    fn options(&self, row: RowId) -> impl Iterator<Item = Pick> + use<> {
        (0..self.chart[row].transitions.len().max(1)).map(move |option| Pick { row, option })
    }

    fn has_fired(&self, row: RowId) -> bool {
        self.configuration.has(Mark::Fired(row))
    }

    /// Whether a true condition finds its target active already.
    fn holds(&self, pick: Pick) -> bool {
        pick.transition(self.chart).is_some_and(|transition| {
            self.is_at(transition) && self.chart.can_hold(&self.chart[pick.row], transition)
        })
    }

    /// Runs the guard of an earlier condition only if it would hide this one.
    fn is_hidden(&mut self, later: Pick, passed: &mut [Passed]) -> Result<bool, GuardFailed> {
        let chart = self.chart;
        for earlier in passed {
            if earlier.result.is_none() {
                let mut options = chart.chain(earlier.first).flat_map(|row| self.options(row));
                if !options.any(|pick| self.hides(pick, later)) {
                    continue;
                }
                drop(options);
                earlier.result = Some(self.first_match(earlier.first)?);
            }
            if let Some(Some(pick)) = earlier.result
                && self.hides(pick, later)
            {
                if self.holds(pick) {
                    self.oracle.hear(Effect::Hold(pick.row));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a true condition that holds or has fired keeps a later one from matching.
    fn hides(&self, earlier: Pick, later: Pick) -> bool {
        let chart = self.chart;
        let (row, source) = (&chart[earlier.row], chart[later.row].source);
        match (earlier.transition(chart), later.transition(chart)) {
            (Some(held), transition) if self.holds(earlier) => {
                chart.contains(source, row.source)
                    && transition.is_some_and(|transition| chart.undoes(transition, row, held))
            }
            (first, second) => row.source == source && first.is_some() == second.is_some(),
        }
    }
}
