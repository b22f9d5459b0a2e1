//! Lets time pass, in one piece or in several.

use proc_macro2::TokenStream;

use super::settle::{marks, settle};
use super::{inner, timers};
use crate::emit::code::{Access, Frame, Test, hook};
use crate::emit::plan::Plan;
use crate::emit::{number, when};

/// `__update` for a frame without a deadline, and `__update_in_pieces` for the others.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let layout = &plan.layout;
    if !layout.keeps_time() {
        return TokenStream::new();
    }
    let clocks = &plan.names.clocks;
    let has_timers = !layout.timers.is_empty();
    let has_inner = !layout.holders.is_empty();
    let watches =
        when(layout.has_clocks() && !layout.cuts_time(), || quote!(self.#clocks.pass(dt);));
    // Settling may start a timer that has no length, or resume one that was due.
    let may_be_due =
        has_timers && (layout.has_instant_timers || !layout.stacks.is_empty()) && layout.settles();
    let fire = when(may_be_due, || {
        let fired = when(layout.has_instant_timers, || quote!(&mut { __fsm::Set::EMPTY },));
        let fire = plan.call_private(quote!(self.__fire_due_timers), &plan.generics.call, fired);
        quote!(#fire;)
    });
    let unpark = unpark(plan);
    let after_settling = when(
        may_be_due || has_inner,
        || quote!(if !__fsm::matches!(step.outcome, __fsm::Outcome::Ignored) { #fire #unpark }),
    );

    let marks = marks(plan);
    let piece = [hooks(plan), settle(plan, quote!(self))].into_iter().collect();
    let call = |name: TokenStream| {
        let call = plan.call_private(quote!(self.#name), &plan.generics.call, quote!(dt,));
        quote!(#call;)
    };
    // A quiet frame is often no more than one piece.
    let is_piece = marks.is_empty() && after_settling.is_empty();
    let (update, run_piece) = if is_piece || !layout.cuts_time() {
        let update = timed(plan, "__update", quote!(#marks #watches #piece #after_settling));
        (quote!(#[inline(always)] #update), call(quote!(__update)))
    } else {
        let run_piece = call(quote!(__run_piece));
        let update = timed(plan, "__update", quote!(#marks #run_piece #after_settling));
        let piece = timed(plan, "__run_piece", piece);
        (quote!(#[inline(always)] #update #[inline(always)] #piece), run_piece)
    };
    let in_pieces = when(layout.cuts_time(), || in_pieces(plan, run_piece, may_be_due));
    let fire_due = when(may_be_due, || {
        let fired = timers::fired_param(plan);
        let body = fire_due(plan);
        plan.private(
            "__fire_due_timers",
            &plan.generics.call,
            quote!(&mut self, #fired),
            quote!(),
            body,
        )
    });
    let timers = when(has_timers, || timers::functions(plan));
    quote!(#update #in_pieces #fire_due #timers)
}

/// A private method that takes `dt`.
fn timed(plan: &Plan, name: &str, body: TokenStream) -> TokenStream {
    let time = plan.time_type();
    plan.private(name, &plan.generics.call, quote!(&mut self, dt: #time,), quote!(), body)
}

/// `dt` as a `Duration`.
fn as_duration(plan: &Plan) -> TokenStream {
    plan.tick().map_or_else(|| quote!(dt), |tick| quote!(__fsm::duration_of_ticks(dt, #tick)))
}

/// Runs the `update` hooks and the inner machines for `dt`, which holds no deadline.
fn hooks<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let dt = as_duration(plan);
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

/// Ends a frame: timers that were due twice at one instant may fire again.
fn unpark(plan: &Plan) -> TokenStream {
    let may_park = plan.layout.has_instant_timers || !plan.layout.holders.is_empty();
    when(may_park, || {
        quote!(if !step.is_piece {
            __fsm::Machine::__unpark(self);
        })
    })
}

fn begin_step(plan: &Plan) -> TokenStream {
    when(plan.layout.has_signals(), || quote!(step.signals.begin_step();))
}

/// Fires the timers that are due, each as a step.
fn fire_due<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let clocks = &plan.names.clocks;
    let stop = Frame::method(plan, Access::Read).is_finished().then(|| quote!(break;));
    let fired = when(plan.layout.has_instant_timers, || quote!(fired,));
    let mut fire =
        plan.record(plan.call_private(quote!(self.__fire_timer), &plan.generics.call, fired));
    if plan.layout.has_instant_timers {
        // A timer that is only parked is no event, so conditions may not fire again after it.
        fire = quote!(let fired_before = *fired; #fire if *fired == fired_before { continue; });
    }
    let begin = begin_step(plan);
    let rewind = timers::rewind(plan);
    let settle = settle(plan, quote!(self));
    quote!(while self.#clocks.any_due() { #stop #begin #fire #rewind #settle })
}

/// `update` for a frame with a deadline in it, which runs `piece` for each `dt` between two.
fn in_pieces<'p>(plan: &'p Plan<'p>, piece: TokenStream, has_fire_function: bool) -> TokenStream {
    let layout = &plan.layout;
    let clocks = &plan.names.clocks;
    let is_zero = |time: TokenStream| {
        if plan.tick().is_some() { quote!(#time == 0) } else { quote!(#time.is_zero()) }
    };
    let is_empty = is_zero(quote!(dt));
    let is_over = is_zero(quote!(left));

    let mut locals = quote!(let mut left = dt;);
    let mut cut = quote!(let dt = self.#clocks.cut(&mut left););
    if !layout.holders.is_empty() {
        // Inner machines that finish at once and start each other must not keep time from passing.
        let holders = number(layout.holders.len());
        locals.extend(quote!(let mut empty_pieces = 0_usize;));
        cut = quote! {
            let inner = if empty_pieces <= #holders { __fsm::Machine::__inner_deadline(self) } else { __fsm::NEVER };
            let dt = self.#clocks.cut_before(&mut left, inner);
            empty_pieces = if #is_empty { empty_pieces + 1 } else { 0 };
        };
    }
    if layout.has_instant_timers && !layout.timers.is_empty() {
        locals.extend(quote!(let fired = &mut { __fsm::Set::EMPTY };));
        cut.extend(quote!(if !(#is_empty) { *fired = __fsm::Set::EMPTY; }));
    }
    let fire = if has_fire_function {
        let fired = when(layout.has_instant_timers, || quote!(fired,));
        let call = plan.call_private(quote!(self.__fire_due_timers), &plan.generics.call, fired);
        quote!(#call;)
    } else {
        when(!layout.timers.is_empty(), || fire_due(plan))
    };
    let is_finished = Frame::method(plan, Access::Read).is_finished();
    let ends = Test::If(is_over).or(is_finished);
    let marks = marks(plan);
    let late = timers::start_late(plan);
    let begin = begin_step(plan);
    let unpark = unpark(plan);
    let pieces = quote!(loop { #cut #piece #fire if #ends { break; } #begin });
    let body = quote!(step.commit(); #marks #late #locals #pieces #unpark);
    let function = timed(plan, "__update_in_pieces", body);
    quote!(#[inline] #function)
}
