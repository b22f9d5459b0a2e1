//! `can`: the Pick phase alone, which stops at the first row that matches.

use fsm_model::{ROOT, Trigger};
use proc_macro2::TokenStream;

use super::arms::{Arm, deciding_links, is_possible, require, try_in_order};
use super::dispatch::is_heeded;
use super::{deferral, inner};
use crate::code::{Access, Frame, use_bindings};
use crate::ident;
use crate::plan::Plan;

pub fn function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    if plan.machine.attrs.can.is_none() {
        return TokenStream::new();
    }
    let frame = Frame::method(plan, Access::Read);
    let mut trying = is_heeded(&frame).then(|| frame.if_running(&mut try_state));
    if plan.layout.defers {
        trying = quote!('__rows: { #trying });
    }
    let event = plan.event_type();
    let context = plan.context_params();
    let params = quote!(&self, mut event: #event, sender: __fsm::Sender<'_, #event>, #context);
    let head = plan.function(
        &ident("__can"),
        &plan.generics.event_call,
        params,
        plan.result(quote!(bool)),
    );
    let asyncness = plan.asyncness();
    let uses = plan.use_context();
    let no = plan.ok(quote!(false));
    let state = &plan.names.state;
    quote!(#[inline] #asyncness #head { #uses self.#state.running(); #trying sender.give_back(event); #no })
}

fn try_state(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let mut statements = frame.for_children(&mut try_state);
    statements.extend(inner::can(frame));
    let mut arms = Vec::new();
    for (id, row) in
        plan.chart.rows_of(frame.state).filter(|(_, row)| matches!(row.trigger, Trigger::Event(_)))
    {
        let mut links = Vec::new();
        require(&mut links, is_possible(frame, id));
        // What a `let` took would be thrown away, so such a guard can only look.
        let has_let = plan.chart.row(id).syntax.has_let();
        links.extend(deciding_links(frame, id, has_let));
        // An event that finds the queue full is ignored, unless another region takes it.
        if row.defers() && plan.layout.defers {
            let has_room = deferral::has_room(plan);
            links.push(match plan.chart.enclosing_region(frame.state) {
                ROOT => quote!((#has_room || break '__rows)),
                _ => has_room,
            });
        }
        let uses = use_bindings(plan, &plan.chart.row(id).syntax.bindings());
        let verdict = plan.ok(quote!(true));
        arms.push(Arm { row: id, links, body: quote!(#uses return #verdict;) });
    }
    statements.extend(try_in_order(frame, &arms));
    statements
}
