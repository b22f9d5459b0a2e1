//! The Pick phase for the events of a large machine: one jump, by a table, to the rows that matter.
//!
//! A descent costs a jump for each level and one for the event, and the processor foresees few of them.
//!
//! ```text
//! let mut route = routes.find(self.leaf.0 as usize, kind);
//! match route {
//!     __Route::CalmRow1 => { …; return Transitioned; }
//!     __Route::SuspectRow1 => { …; route = routes.find(SentryId::Alert as usize, kind); }
//!     _ => {}
//! }
//! match route {
//!     __Route::AlertRow1 => { … }
//!     _ => {}
//! }
//! ```
//!
//! A loop around one `match` would be shorter, but the optimizer then makes the tests of all its
//! arms beforehand.

use fsm_model::{ROOT, StateId, TransitionKind};
use proc_macro2::TokenStream;

use super::arms::{Arm, is_one_variant, try_in_order};
use super::dispatch::{open_arms, reborrowing};
use super::inner;
use super::transition::Way;
use crate::code::{Access, Frame};
use crate::plan::{Plan, Route, generated};
use crate::{number, when};

/// A state's line in the table.
fn line(plan: &Plan, state: StateId) -> TokenStream {
    let top = number(plan.chart.ids().len());
    if state == ROOT { quote!(#top) } else { plan.position(state) }
}

/// Returns if a row takes `event`.
pub fn pick<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let routes = plan.routes();
    let mut cells = TokenStream::new();
    for Route { name, state, kinds, .. } in &routes {
        let line = line(plan, *state);
        let kinds = kinds.iter().map(|&kind| number(kind));
        cells.extend(quote!((__Route::#name, #line, &[#(#kinds),*]),));
    }
    let last_stage = routes.iter().map(|route| route.stage).max().unwrap_or(0);

    let jumps = Frame::method(plan, Access::Write).if_running(&mut |frame| {
        let member = &plan.names.leaf;
        let leaf = match plan.layout.keeps_leaf {
            true => quote!(self.#member.0),
            false => quote!(Self::__leaf_of(state)),
        };
        let mutable = when(routes.iter().any(|route| route.passes_on), || quote!(mut));
        let mut statements = quote!(let #mutable route = routes.find(#leaf as usize, kind););
        for stage in 0..last_stage + 1 {
            let arms =
                routes.iter().filter(|route| route.stage == stage).map(|route| arm(frame, route));
            statements.extend(quote!(match route { #(#arms)* _ => {} }));
        }
        statements
    });
    let names = routes.iter().map(|route| &route.name);
    let lines = number(plan.chart.states.len());
    let kinds = number(plan.event_kinds());
    let kind = kind(plan);
    quote! {
        #[derive(::core::clone::Clone, ::core::marker::Copy)]
        enum __Route { #(#names,)* Nowhere }
        let routes: &__fsm::Routes<__Route, #lines, #kinds> =
            &const { __fsm::Routes::new(Self::CHART, __Route::Nowhere, &[#cells]) };
        let kind = #kind;
        #jumps
    }
}

/// The kind of `event`.
fn kind(plan: &Plan) -> TokenStream {
    let count = plan.event_kinds();
    if count == 1 {
        return quote!(0);
    }
    let owner = &plan.names.event;
    let variants = plan.chart.events.iter().map(|event| generated(&event.ident));
    let kinds = (0..count).map(number);
    quote!(match event { #(#owner::#variants { .. } => #kinds,)* })
}

fn arm(frame: &Frame, route: &Route) -> TokenStream {
    let plan = frame.plan;
    let rows = frame.down_to(route.state, &mut |frame| {
        let mut arms = open_arms(frame, &route.rows);
        let offer = inner::offer(frame);
        // The table has matched the event already.
        let is_matched = arms.len() == 1 && offer.is_empty() && plan.event_kinds() > 1;
        let is_bare =
            |arm: &mut Arm| is_matched && is_one_variant(plan, arm.row) && arm.is_bare(plan);
        let rows = arms.pop_if(is_bare).map_or_else(|| try_in_order(frame, &arms), |arm| arm.body);
        [offer, reborrowing(plan, rows)].into_iter().collect()
    });
    let parent = line(plan, plan.chart[route.state].parent);
    let onward = when(route.passes_on, || quote!(route = routes.find(#parent, kind);));
    let name = &route.name;
    quote!(__Route::#name => { #rows #onward })
}

/// The statement that notes the new leaf after a transition, if the machine keeps it.
pub fn note_leaf(plan: &Plan, way: Way) -> TokenStream {
    when(plan.layout.keeps_leaf, || {
        let entries = way.transition.entries();
        let is_fixed = way.transition.kind != TransitionKind::Pop && !way.transition.uses_history();
        let member = &plan.names.leaf;
        let state = &plan.names.state;
        let leaf = match entries.iter().map(|entry| entry.state).max().filter(|_| is_fixed) {
            Some(leaf) => plan.id(leaf),
            None => quote!(Self::__leaf_of(self.#state.state())),
        };
        quote!(self.#member.0 = #leaf;)
    })
}
