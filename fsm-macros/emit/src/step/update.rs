//! Lets time pass that holds no deadline: a quiet frame, or one piece of another.

use proc_macro2::TokenStream;

use super::settle::{marks, settle};
use super::{inner, pieces, timers};
use crate::code::{Access, Frame, hook};
use crate::plan::Plan;
use crate::when;

/// `__update` for a frame without a deadline, and the functions for the other frames.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let layout = &plan.layout;
    if !layout.keeps_time() {
        return TokenStream::new();
    }
    let clocks = &plan.names.clocks;
    let watches =
        when(layout.has_clocks() && !layout.cuts_time(), || quote!(self.#clocks.pass(dt);));
    let marks = marks(plan);
    let piece: TokenStream = [hooks(plan), settle(plan, quote!(self))].into_iter().collect();
    let after_settling = after_settling(plan);

    // A quiet frame is often no more than one piece.
    let is_piece = marks.is_empty() && after_settling.is_empty();
    let call = |name: TokenStream| {
        let call = plan.call_private(quote!(self.#name), &plan.generics.call, quote!(dt,));
        when(!piece.is_empty(), || quote!(#call;))
    };
    let (update, run_piece) = if is_piece || layout.hands_time_on || !layout.cuts_time() {
        let update = timed(plan, "__update", quote!(#marks #watches #piece #after_settling));
        (update, call(quote!(__update)))
    } else {
        let run_piece = call(quote!(__run_piece));
        let update = timed(plan, "__update", quote!(#marks #run_piece #after_settling));
        let piece = when(!piece.is_empty(), || timed(plan, "__run_piece", piece.clone()));
        (quote!(#update #piece), run_piece)
    };
    let in_pieces = when(layout.cuts_time(), || pieces::functions(plan, run_piece));
    let timers = when(!layout.timers.is_empty(), || timers::functions(plan));
    quote!(#update #in_pieces #timers)
}

/// A private method that takes `dt`.
fn timed(plan: &Plan, name: &str, body: TokenStream) -> TokenStream {
    let time = plan.time_type();
    let params = quote!(&mut self, dt: #time,);
    let function = plan.private(name, &plan.generics.call, params, quote!(), body);
    quote!(#[inline(always)] #function)
}

/// Runs the `update` hooks and the inner machines for `dt`, which holds no deadline.
fn hooks<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let dt =
        plan.tick().map_or_else(|| quote!(dt), |tick| quote!(__fsm::duration_of_ticks(dt, #tick)));
    // An inner machine must not miss time that the outer one has had.
    let commit = when(!plan.layout.holders.is_empty(), || quote!(step.commit();));
    let walk = Frame::method(plan, Access::Write).if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let code = plan.chart.state(frame.state).hook("update").map(|hook| &hook.body);
            let own = inner::watching(frame, code, hook(frame, "update", quote!(#dt,)));
            [own, inner::update(frame, &dt)].into_iter().collect()
        })
    });
    quote!(#commit #walk)
}

/// Ends a quiet frame in which a row has fired after all.
fn after_settling(plan: &Plan) -> TokenStream {
    let may_be_due = plan.layout.settling_may_make_timers_due();
    when(may_be_due || !plan.layout.holders.is_empty(), || {
        let fire =
            when(may_be_due, || pieces::call_fire_due(plan, quote!(&mut { __fsm::Set::EMPTY })));
        let unpark = pieces::unpark(plan);
        quote!(if !__fsm::matches!(step.outcome, __fsm::Outcome::Ignored) { #fire #unpark })
    })
}
