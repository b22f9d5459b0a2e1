//! Offers the outer machine's events to an inner one.

use fsm_model::{StateId, Trigger};
use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::{Inner, done_after_call};
use crate::code::{Access, Frame, Function, Part};
use crate::plan::Plan;
use crate::step::concurrent::close;
use crate::{at, when};

impl Inner<'_> {
    /// The statement that makes `place`, from which the inner machine takes the `offered` event.
    fn place(&self) -> TokenStream {
        let span = at(self.declared.name.span());
        quote_spanned!(span=> let empty = &mut __fsm::None; let place = __fsm::InnerEvents::place(offered, empty);)
    }
}

/// The outcome of offering an event. One that other regions share is lent, and copied. Any other is
/// in a `&mut Option`, which keeps it if it is ignored.
fn offer_call<'p>(frame: &Frame<'p>, inner: &Inner<'p>, offered: TokenStream) -> TokenStream {
    let ty = frame.plan.event_type();
    inner.call(frame, "offer", quote!(#offered,), |frame| {
        let (ty, place) = if shares_events(frame.plan, frame.state) {
            let copy =
                quote_spanned!(at(inner.declared.name.span())=> __fsm::InnerEvents::copy(offered));
            (quote!(&#ty), quote!(let place = &mut #copy;))
        } else {
            (quote!(&mut __fsm::Option<#ty>), inner.place())
        };
        let local = inner.local(frame);
        let step = frame.step();
        let result = inner.serve(frame, quote!(Offer(&mut *#local, place)));
        let done = done_after_call(frame, &local);
        Function {
            params: quote!(offered: #ty,),
            output: quote!(__fsm::Outcome),
            body: quote! {
                if __fsm::has_ended(&*#local) { return __fsm::Outcome::Ignored; }
                #step.commit();
                #place
                let result = #result;
                let outcome = #step.record_inner(result);
                #done
                outcome
            },
            takes_event: true,
            is_inlined: frame.plan.inlining.inner_calls,
            ..Function::default()
        }
    })
}

/// Whether a state holds a machine that gets the outer events.
pub fn takes_events(plan: &Plan, state: StateId) -> bool {
    Inner::of(plan, state).is_some_and(|inner| inner.takes_events(plan))
}

/// Whether a state's inner machine gets events that another region could take too.
pub fn shares_events(plan: &Plan, state: StateId) -> bool {
    let chart = plan.chart;
    let takes_events = |state| takes_events(plan, state);
    let listens = |other| {
        takes_events(other)
            || chart.rows_of(other).any(|(_, row)| matches!(row.trigger, Trigger::Event(_)))
    };
    takes_events(state)
        && chart.ids().any(|other| chart.are_orthogonal(state, other) && listens(other))
}

pub fn any_shares_events(plan: &Plan) -> bool {
    plan.layout.holders.iter().any(|&state| shares_events(plan, state))
}

/// In the descent, before the rows of the frame's state: what its inner machine does with `event`.
pub fn offer(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let Some(inner) = Inner::of(plan, frame.state).filter(|inner| inner.takes_events(plan)) else {
        return TokenStream::new();
    };
    if shares_events(plan, frame.state) {
        let is_taken = plan.names.about("is_taken_in", frame.state);
        let close = close(plan, frame.state);
        return quote!(if #is_taken { #close });
    }
    let call = offer_call(frame, &inner, quote!(offered));
    take_back(quote!(let outcome = #call;), plan.ok(quote!(outcome)))
}

/// Lends `event` to these statements as `offered`, and returns a value if they take it.
fn take_back(statements: TokenStream, if_taken: TokenStream) -> TokenStream {
    quote! {
        let mut left = __fsm::Some(event);
        let offered = &mut left;
        #statements
        event = match left { __fsm::Some(event) => event, __fsm::None => return #if_taken };
    }
}

/// Before any row is tried: gives a copy of `event` to each inner machine that shares it.
pub fn offer_copies(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let sharing = plan.layout.holders.iter().filter(|&&state| shares_events(plan, state));
    let flags = sharing.map(|&state| plan.names.about("is_taken_in", state));
    let offers = frame.if_running(&mut |frame| {
        frame.for_active(&mut |frame| {
            let Some(inner) =
                Inner::of(plan, frame.state).filter(|_| shares_events(plan, frame.state))
            else {
                return TokenStream::new();
            };
            let call = offer_call(frame, &inner, quote!(&event));
            let is_taken = plan.names.about("is_taken_in", frame.state);
            quote!(let outcome = #call; #is_taken = picks.note_inner(outcome);)
        })
    });
    quote!(#(let mut #flags = false;)* #offers)
}

/// In `can`: returns if the inner machine of the frame's state would take `event`.
pub fn can(frame: &Frame) -> TokenStream {
    let plan = frame.plan;
    let Some(inner) = Inner::of(plan, frame.state).filter(|inner| inner.takes_events(plan)) else {
        return TokenStream::new();
    };
    let (loans, machine) = frame.borrow(&[(Part::Field(inner.field), Access::Read)]);
    let place = inner.place();
    let result = inner.serve(frame, quote!(Can(#(#machine)*, place)));
    let error = plan.error_type();
    let loans = loans.statements();
    let or_fail = when(plan.is_fallible(), || quote!(?));
    let ask = quote!(#loans #place let result: __fsm::Result<_, #error> = #result; let _ = result #or_fail;);
    let statements = take_back(ask, plan.ok(quote!(true)));
    quote!({ #statements })
}
