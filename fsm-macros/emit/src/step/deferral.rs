//! Keeps deferred events, and offers them again.

use fsm_model::{CaseId, EventId, ROOT, RowId, StateId, Trigger};
use fsm_syntax::text;
use proc_macro2::TokenStream;

use crate::code::{Access, Frame, Test};
use crate::plan::Plan;
use crate::types::{from_deferred, to_deferred};
use crate::when;

pub fn has_room(plan: &Plan) -> TokenStream {
    let queue = &plan.names.deferred;
    quote!(__fsm::Queue::has_room(&self.#queue))
}

/// Keeps `event`, and returns.
pub fn defer(plan: &Plan) -> TokenStream {
    let queue = &plan.names.deferred;
    let event = to_deferred(plan);
    let deferred = plan.ok(quote!(__fsm::Outcome::Deferred));
    quote!(step.offers.defer(&mut self.#queue, #event, &sender); return #deferred;)
}

/// In the loop that settles: runs `offer` with `event`, if a deferred one is to be offered again.
pub fn offer_next(plan: &Plan, offer: TokenStream) -> TokenStream {
    let queue = &plan.names.deferred;
    let event = from_deferred(plan);
    let would_defer_all =
        if sure_to_defer(plan).is_empty() { quote!(false) } else { quote!(self.__defers_all()) };
    let begin_chain = when(plan.layout.has_signals(), || quote!(step.signals.begin_chain();));
    quote! {
        if step.take_has_moved() {
            let would_defer_all = #would_defer_all;
            step.offers.begin(&mut self.#queue, would_defer_all);
        }
        if let __fsm::Some(event) = step.offers.next(&mut self.#queue) {
            let event = #event;
            #begin_chain
            #offer
        }
    }
}

/// `__defers_all`, which spares a long queue a pass after each transition.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let leaves = sure_to_defer(plan);
    when(!leaves.is_empty(), || {
        let frame = Frame::method(plan, Access::Read);
        let is_in_one = leaves.iter().fold(Test::No, |any, &leaf| any.or(frame.is_active(leaf)));
        quote!(#[inline] fn __defers_all(&self) -> bool { #is_in_one })
    })
}

/// The leaves that would defer every kept event again, with nothing to show for it.
fn sure_to_defer(plan: &Plan) -> Vec<StateId> {
    let chart = plan.chart;
    let is_watched = ["event", "row", "refused"].iter().any(|what| plan.is_observed(what));
    if !plan.layout.defers || is_watched {
        return Vec::new();
    }
    let mut deferring = Vec::new();
    for leaf in plan.leaves() {
        let mut rows = chart.rows_tried(leaf);
        rows.retain(|&row| matches!(chart[row].trigger, Trigger::Event(_)));
        while rows.pop_if(|row| !chart[*row].defers()).is_some() {}
        deferring.extend((!rows.is_empty()).then_some((leaf, rows)));
    }
    let is_alone = |leaf: StateId| chart.enclosing_region(leaf) == ROOT && !chart[leaf].has_machine;
    // Only rustc knows what patterns over an outside type match. But if all leaves that defer have
    // the same rows for it, and none can refuse, each defers again whatever one of them has deferred.
    let spelling = |rows: &[RowId]| -> Option<Vec<_>> {
        let spell = |&row: &RowId| {
            let (syntax, row) = (chart.row(row).syntax, &chart[row]);
            let can_refuse = syntax.guard.is_some() || row.chooses() || row.uses_stack();
            (!can_refuse).then(|| (syntax.pattern().map(text), row.defers()))
        };
        rows.iter().map(spell).collect()
    };
    let first = deferring.first().and_then(|(_, rows)| spelling(rows));
    let are_alike = first.is_some() && deferring.iter().all(|(_, rows)| spelling(rows) == first);
    let defers_each = |rows: &[RowId]| {
        chart.declares_events()
            && plan.layout.deferred_events.iter().all(|&event| {
                let matches = |&&row: &&RowId| matches!(&chart[row].trigger, Trigger::Event(events) if chart.matched(events).contains(&event));
                rows.iter().find(matches).is_some_and(|&row| chart[row].defers() && always_takes(plan, row, event))
            })
    };
    let is_sure =
        |rows: &[RowId]| if chart.declares_events() { defers_each(rows) } else { are_alike };
    deferring
        .iter()
        .filter(|(leaf, rows)| is_alone(*leaf) && is_sure(rows))
        .map(|(leaf, _)| *leaf)
        .collect()
}

/// Whether a row takes an event whatever its payload.
fn always_takes(plan: &Plan, row: RowId, event: EventId) -> bool {
    let facts = &plan.chart.facts;
    let Some(own) = facts.rows.get(row.index()) else {
        // A chart with errors has no facts.
        return false;
    };
    let is_whole_event =
        |&case: &CaseId| facts[case].event == Some(event) && facts.plain_case(case) == case;
    own.guard.is_none() && (own.is_catch_all || own.cases.iter().any(is_whole_event))
}
