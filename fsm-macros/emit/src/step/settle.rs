//! The Settle phase: errors, then conditions, then raised and `done` events, then deferred ones.

use proc_macro2::TokenStream;

use super::passage::finished_mark;
use super::table::table_step;
use super::{deferral, dispatch, inner, timers};
use crate::code::{Access, Frame};
use crate::plan::Plan;
use crate::{inline, when};

/// The statement that settles `machine`, if anything can follow a transition.
pub fn settle(plan: &Plan, machine: TokenStream) -> TokenStream {
    when(plan.layout.settles(), || {
        let call = plan.call_private(quote!(#machine.__settle), &plan.generics.call, quote!());
        let layout = &plan.layout;
        if layout.has_conditions || layout.catches {
            return quote!(#call;);
        }
        let queue = &plan.names.deferred;
        let signals = layout.has_signals().then(|| quote!(!step.signals.is_empty()));
        let offers = layout.defers.then(|| quote!(step.must_offer(&#machine.#queue)));
        let reasons = signals.into_iter().chain(offers);
        quote!(if #(#reasons)||* { #call; })
    })
}

/// The statements that tell a new step which states are active, if its code asks.
pub fn marks<'p>(plan: &'p Plan<'p>) -> TokenStream {
    when(plan.layout.has_marks, || {
        let finished = inner::for_each_inner(
            &Frame::method(plan, Access::Read),
            &mut |state, inner| {
                let mark = finished_mark(plan, state);
                mark.map(|mark| quote!(if __fsm::Machine::__has_finished(#inner) { step.active.insert(#mark); })).unwrap_or_default()
            },
        );
        quote! {
            __fsm::Machine::__visit_active(self, |id| step.active.insert(id as usize));
            #finished
        }
    })
}

/// `__handle`, which is a whole step for one event. If that is more than picking a row, the picking
/// is `__dispatch`.
pub fn handle_function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let generics = &plan.generics.event_call;
    let event = plan.event_type();
    let mutable = when(!plan.layout.holders.is_empty(), || quote!(mut));
    let params = quote!(&mut self, #mutable event: #event, sender: __fsm::Sender<'_, #event>,);
    let outcome = quote!(__fsm::Outcome);
    let picking = table_step(plan).unwrap_or_else(|| dispatch::dispatch(plan));

    let before = [marks(plan), timers::start_late(plan)].into_iter().collect::<TokenStream>();
    if before.is_empty() && !plan.layout.settles() && !plan.is_fallible() {
        let handle = plan.private("__handle", generics, params, outcome, picking);
        return quote!(#[inline] #handle);
    }
    let call =
        plan.record(plan.call_private(quote!(self.__dispatch), generics, quote!(event, sender,)));
    let settle = settle(plan, quote!(self));
    let handle = plan.private(
        "__handle",
        generics,
        params.clone(),
        outcome.clone(),
        quote!(#before #call #settle outcome),
    );
    let dispatch = plan.private("__dispatch", generics, params, plan.result(outcome), picking);
    let inline = inline(plan.inlining.settling);
    quote!(#inline #handle #inline #dispatch)
}

pub fn settle_function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let layout = &plan.layout;
    let generics = &plan.generics;
    if !layout.settles() {
        return TokenStream::new();
    }
    let are_tracked = plan.conditions.are_tracked();
    let forget_fired = when(are_tracked, || quote!(conditions = __fsm::Conditions::NEW;));
    let dispatch = |sender: TokenStream| {
        let arguments = quote!(event, __fsm::Sender::#sender,);
        plan.record(plan.call_private(quote!(self.__dispatch), &generics.event_call, arguments))
    };

    let errors = when(layout.catches, || {
        let recover =
            plan.record(plan.call_private(quote!(self.__recover), &generics.call, quote!(error,)));
        quote! {
            if let __fsm::Some(error) = __fsm::Errors::next(&mut step.caught) {
                step.caught.is_recovering = true;
                #recover
                step.caught.is_recovering = false;
                continue;
            }
        }
    });
    let signals = when(layout.has_signals(), || {
        let raised = when(layout.raises, || dispatch(quote!(Itself)));
        let done = when(layout.has_done, || {
            plan.record(plan.call_private(quote!(self.__complete), &generics.call, quote!(state,)))
        });
        quote! {
            if let __fsm::Some(signal) = step.signals.next(self) {
                match signal {
                    __fsm::Signal::Raised(event) => { #raised }
                    __fsm::Signal::Done(state) => { #done }
                }
                #forget_fired
                continue;
            }
        }
    });
    let deferred = when(layout.defers, || {
        let offer = dispatch(quote!(Queue));
        // An event that is only deferred again must not let two conditions take turns for ever.
        let forget_fired = when(
            are_tracked,
            || quote!(if !__fsm::matches!(outcome, __fsm::Outcome::Deferred) { #forget_fired }),
        );
        deferral::offer_next(plan, quote!(#offer #forget_fired continue;))
    });

    let conditions = when(are_tracked, || quote!(let mut conditions = __fsm::Conditions::NEW;));
    let stop = Frame::method(plan, Access::Read).is_finished().then(|| quote!(break;));
    let poll = when(layout.has_conditions, || poll(plan));
    let body = quote!(#conditions loop { #stop #errors #poll #signals #deferred break; });
    let function = plan.private("__settle", &generics.call, quote!(&mut self,), quote!(), body);
    let inline = inline(plan.inlining.settling);
    quote!(#inline #function)
}

/// Polls the conditions, and goes round again if one fires.
fn poll(plan: &Plan) -> TokenStream {
    let conditions = when(plan.conditions.are_tracked(), || quote!(conditions.begin_poll(),));
    let call = plan.call_private(quote!(self.__poll), &plan.generics.call, conditions);
    // A guard that fails counts as fired, so that an `error` row cannot bring it round for ever.
    let failure = when(plan.layout.catches, || {
        quote!(if outcome.is_err() {
            conditions.give_up();
            step.try_record(outcome);
            continue;
        })
    });
    let record = if plan.is_fallible() { quote!(try_record) } else { quote!(record) };
    quote! {
        let outcome = #call;
        #failure
        if !__fsm::matches!(step.#record(outcome), __fsm::Outcome::Ignored) {
            continue;
        }
    }
}
