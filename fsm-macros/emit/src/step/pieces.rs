//! Cuts a frame into pieces at its deadlines, and fires the timers between them.
//!
//! ```text
//! loop {
//!     let piece = self.clocks.cut(&mut left);
//!     let dt = duration_of_nanos(piece);
//!     self.__update(dt, step, body);
//!     while self.clocks.any_due() { … }
//!     if left == 0 { break; }
//! }
//! ```

use proc_macro2::TokenStream;

use super::settle::{marks, settle};
use super::{inner, timers};
use crate::code::{Access, Frame, Test};
use crate::plan::Plan;
use crate::{inline, number, when};

/// `__update_in_pieces`, which has `run_piece` for each `dt` and gives the time that is left when
/// the machine finishes. If a quiet frame may need it too, there is also `__fire_due_timers`.
pub fn functions<'p>(plan: &'p Plan<'p>, run_piece: TokenStream) -> TokenStream {
    let layout = &plan.layout;
    let generics = &plan.generics.call;
    let mut locals = TokenStream::new();
    let mut piece = if layout.hands_time_on { hand_on(plan) } else { cut(plan, run_piece) };
    if !layout.holders.is_empty() {
        // Inner machines that finish at once and start each other must not keep time from passing.
        locals.extend(quote!(let mut empty_pieces = 0_usize;));
    }
    if layout.has_instant_timers && !layout.timers.is_empty() {
        locals.extend(quote!(let fired = &mut { __fsm::Set::EMPTY };));
        piece.extend(quote!(if piece > 0 {
            *fired = __fsm::Set::EMPTY;
        }));
    }
    let (fire, fire_function) = if layout.settling_may_make_timers_due() {
        let fired = timers::fired_param(plan);
        let params = quote!(&mut self, #fired);
        let function =
            plan.private("__fire_due_timers", generics, params, quote!(), fire_due(plan));
        (call_fire_due(plan, quote!(fired)), function)
    } else {
        (when(!layout.timers.is_empty(), || fire_due(plan)), TokenStream::new())
    };

    let ends = Test::If(quote!(left == 0)).or(Frame::method(plan, Access::Read).is_finished());
    let marks = marks(plan);
    let late = timers::start_late(plan);
    let begin = begin_step(plan);
    let unpark = unpark(plan);
    let pieces = quote!(loop { #piece #fire if #ends { break; } #begin });
    let body = quote!(step.commit(); #marks #late #locals #pieces #unpark left);
    let count = if plan.tick().is_some() { quote!(u32) } else { quote!(u128) };
    let params = quote!(&mut self, mut left: #count,);
    let function = plan.private("__update_in_pieces", generics, params, count, body);
    let inline = inline(plan.inlining.pieces);
    quote!(#inline #function #fire_function)
}

/// Takes the next `piece` from `left`, and runs it.
fn cut(plan: &Plan, run_piece: TokenStream) -> TokenStream {
    let clocks = &plan.names.clocks;
    let holders = number(plan.layout.holders.len());
    let cut = match plan.layout.holders.is_empty() {
        true => quote!(let piece = self.#clocks.cut(&mut left);),
        false => quote! {
            let inner = if empty_pieces <= #holders { __fsm::Machine::__inner_deadline(self) } else { __fsm::NEVER };
            empty_pieces = if inner == 0 { empty_pieces + 1 } else { 0 };
            let piece = self.#clocks.cut_before(&mut left, inner);
        },
    };
    let dt =
        if plan.tick().is_some() { quote!(piece) } else { quote!(__fsm::duration_of_nanos(piece)) };
    let run = when(!run_piece.is_empty(), || quote!(let dt = #dt; #run_piece));
    quote!(#cut #run)
}

/// Lets the inner machine spend the next `piece` of `left`. If it completes its state sooner, the
/// piece ends there.
fn hand_on<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let clocks = &plan.names.clocks;
    let holders = number(plan.layout.holders.len());
    let spend = Frame::method(plan, Access::Write)
        .if_running(&mut |frame| frame.for_active(&mut inner::spend));
    let shorten = when(plan.layout.has_signals(), || {
        quote! {
            if !step.signals.is_empty() {
                empty_pieces = if unused == piece { empty_pieces + 1 } else { 0 };
                piece -= if empty_pieces <= #holders { unused } else { 0 };
            }
        }
    });
    let settle = settle(plan, quote!(self));
    quote! {
        let mut piece = self.#clocks.next_piece(left);
        let mut unused = piece;
        #spend
        #shorten
        self.#clocks.pass_piece(piece);
        left -= piece;
        #settle
    }
}

/// The statement that calls `__fire_due_timers`, given the set of those that have `fired` at this instant.
pub fn call_fire_due(plan: &Plan, fired: TokenStream) -> TokenStream {
    let fired = when(plan.layout.has_instant_timers, || quote!(#fired,));
    let call = plan.call_private(quote!(self.__fire_due_timers), &plan.generics.call, fired);
    quote!(#call;)
}

/// Ends a frame: timers that were due twice at one instant may fire again.
pub fn unpark(plan: &Plan) -> TokenStream {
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
