//! Lets time pass, in one piece or in several.

use proc_macro2::TokenStream;
use quote::quote;

use super::settle::{marks, settle};
use super::{inner, timers};
use crate::emit::code::{Access, Frame, hook};
use crate::emit::plan::Plan;
use crate::emit::{number, when};

/// `__update`, and what it calls for a frame with a deadline in it.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let layout = &plan.layout;
    if !layout.keeps_time() {
        return TokenStream::new();
    }
    let clocks = &plan.names.clocks;
    let has_timers = !layout.timers.is_empty();
    let has_inner = !layout.holders.is_empty();
    let cuts = has_timers || has_inner;

    let advance = if cuts {
        let length = as_duration(plan);
        let inner_is_due = when(has_inner, || quote!(self.__inner_may_be_due(#length) ||));
        let in_pieces =
            plan.call_private(quote!(self.__update_in_pieces), &plan.generics.call, quote!(dt,));
        quote!(if #inner_is_due !self.#clocks.pass_quietly(dt) { return #in_pieces; })
    } else {
        when(layout.has_clocks(), || quote!(self.#clocks.cut(&mut { dt });))
    };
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

    let stop = Frame::method(plan, Access::Read).is_finished().then(|| quote!(return;));
    let (marks, piece) = (marks(plan), piece(plan));
    let update = timed(plan, "__update", quote!(#stop #marks #advance #piece #after_settling));
    let in_pieces = when(cuts, || in_pieces(plan, may_be_due));
    let fire_due = when(may_be_due, || {
        let (fired, body) = (timers::fired_param(plan), fire_due(plan));
        plan.private(
            "__fire_due_timers",
            &plan.generics.call,
            quote!(&mut self, #fired),
            quote!(),
            body,
        )
    });
    let run_hooks = when(cuts && has_hooks(plan), || {
        let function = timed(plan, "__run_update_hooks", hooks(plan));
        quote!(#[inline(always)] #function)
    });
    let timers = when(has_timers, || timers::functions(plan));
    let deadline = when(has_inner, || inner::deadline_functions(plan));
    quote!(#[inline(always)] #update #in_pieces #run_hooks #fire_due #timers #deadline)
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

fn has_hooks(plan: &Plan) -> bool {
    plan.layout.has_update_hooks || !plan.layout.holders.is_empty()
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

/// Runs the hooks for `dt`, and settles.
fn piece<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let is_written_twice = !plan.layout.timers.is_empty() || !plan.layout.holders.is_empty();
    let hooks = if is_written_twice && has_hooks(plan) {
        let call =
            plan.call_private(quote!(self.__run_update_hooks), &plan.generics.call, quote!(dt,));
        quote!(#call;)
    } else {
        hooks(plan)
    };
    [hooks, settle(plan, quote!(self))].into_iter().collect()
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
    let (begin, rewind, settle) =
        (begin_step(plan), timers::rewind(plan), settle(plan, quote!(self)));
    quote!(while self.#clocks.any_due() { #stop #begin #fire #rewind #settle })
}

/// `update` for a frame with a deadline in it. Few have one, so this stays out of the caller's loop.
fn in_pieces<'p>(plan: &'p Plan<'p>, has_fire_function: bool) -> TokenStream {
    let (layout, clocks) = (&plan.layout, &plan.names.clocks);
    let is_zero = |time: TokenStream| {
        if plan.tick().is_some() { quote!(#time == 0) } else { quote!(#time.is_zero()) }
    };
    let (is_empty, is_over) = (is_zero(quote!(dt)), is_zero(quote!(left)));

    let (mut locals, mut cut) =
        (quote!(let mut left = dt;), quote!(let dt = self.#clocks.cut(&mut left);));
    if !layout.holders.is_empty() {
        // Inner machines that finish at once and start each other must not keep time from passing.
        let holders = number(layout.holders.len());
        locals.extend(quote!(let mut empty_pieces = 0_usize;));
        cut = quote! {
            let inner = self.__inner_deadline().filter(|_| empty_pieces <= #holders);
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
    let ends = crate::emit::code::Test::If(is_over).or(is_finished);
    let (late, piece, begin, unpark) =
        (timers::start_late(plan), piece(plan), begin_step(plan), unpark(plan));
    let body = quote!(step.commit(); #late #locals loop { #cut #piece #fire if #ends { break; } #begin } #unpark);
    let function = timed(plan, "__update_in_pieces", body);
    quote!(#[cold] #function)
}
