//! Which row of one state takes a trigger, whatever the user's code decides.

use super::{AlwaysNo, Configuration, Offer, Step, offers};
use crate::{Chart, RowId};

/// A row that matches even if all that can refuse does.
pub(crate) struct SurePick {
    /// The row, or for an `else` row the first of its chain.
    pub winner: RowId,
    /// The offers that come after it, and so are never reached.
    pub untried: Vec<Offer>,
}

impl SurePick {
    /// Picks among some offers of one trigger to one state, while no descendant is active.
    pub fn among(chart: &Chart, mut offers: Vec<Offer>) -> Option<Self> {
        offers::sort(chart, &mut offers);
        offers.dedup_by_key(|offer| offer.row);
        let first = offers.first()?;
        let mut configuration = Configuration::resting_in(chart, first.source);
        let mut oracle = AlwaysNo;
        let mut step = Step::new(chart, &mut configuration, &mut oracle);
        step.doubts_stack = true;
        let picks = match chart[first.row].is_condition() {
            true => step.pick_conditions(&offers),
            false => step.pick(&offers, &[]),
        };
        let picked = picks.ok()?.first()?.row;
        let winner = chart[picked].else_of.unwrap_or(picked);
        let position = offers.iter().position(|offer| offer.row == winner)?;
        Some(Self { winner, untried: offers.split_off(position + 1) })
    }
}
