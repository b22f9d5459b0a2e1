//! Tells the `observe` block, the listener, `tracing` and the recorder what happens.

use fsm_model::{ROOT, RowId, Slot, Transition};
use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;

use crate::code::{Access, Frame, Part, observer};
use crate::plan::{Plan, generated, plain};
use crate::{ident, number, when};

/// Calls the observer of this name, and the function of `trace` that has it.
fn tell(frame: &Frame, what: &str, traced: TokenStream, observed: TokenStream) -> TokenStream {
    let function = ident(what);
    let traces = frame.plan.options.traces && !frame.is_const;
    let trace = when(traces, || quote!(__fsm::trace::#function::<Self>(#traced);));
    let observe = observer(frame, what, observed);
    quote!(#trace #observe)
}

/// The frame's state is entered, exited, paused or resumed.
pub fn state(frame: &Frame, what: &str) -> TokenStream {
    when(frame.state != ROOT && frame.plan.is_observed(what), || {
        let id = frame.plan.id(frame.state);
        let change = ident(&what.to_upper_camel_case());
        let listener = frame.plan.machine.attrs.listener.iter();
        let tell = tell(frame, what, id.clone(), quote!(#id,));
        quote!(#(#listener(__fsm::Change::#change, #id);)* #tell)
    })
}

/// A row fires, or with `refused` its guard fails.
pub fn row(frame: &Frame, what: &str, row: RowId) -> TokenStream {
    when(frame.plan.is_observed(what), || {
        let index = number(row.index());
        let row = quote!(&Self::CHART.rows[#index]);
        tell(frame, what, row.clone(), quote!(#row,))
    })
}

/// A row's exits have run, and the exited states are still in the machine.
pub fn transition(frame: &Frame, transition: &Transition) -> TokenStream {
    let plan = frame.plan;
    if !plan.is_observed("transition") {
        return TokenStream::new();
    }
    let source = if frame.state == ROOT {
        let (loans, state) = frame.borrow(&[(Part::Slot(Slot::Child(ROOT)), Access::Read)]);
        loans.around(quote!(Self::__leaf_of(#(#state)*)))
    } else {
        plan.id(frame.state)
    };
    let target = transition
        .targets()
        .next()
        .map_or_else(|| resumed(frame, transition.slot), |state| plan.id(state));
    let tell = tell(frame, "transition", quote!(source, target), quote!(source, target,));
    quote!(let (source, target) = (#source, #target); #tell)
}

/// The id of the state that `pop` is about to resume.
fn resumed(frame: &Frame, slot: Slot) -> TokenStream {
    let plan = frame.plan;
    let parent = plan.chart.owner_of(slot);
    let stack = frame.receiver(Part::Stack(parent), Access::Read);
    let patterns = plan.chart[parent].children.iter().map(|&child| plan.pattern(slot, child));
    let ids = plan.chart[parent].children.iter().map(|&child| plan.id(child));
    quote!(match #stack.top() { #(#patterns => #ids,)* })
}

/// `event` is about to be offered to the rows.
pub fn event(frame: &Frame) -> TokenStream {
    when(frame.plan.is_observed("event"), || {
        let name = event_name(frame.plan);
        let record = when(frame.plan.options.records, || {
            quote!({
                use __fsm::record::describing::*;
                __fsm::record::event((&__fsm::record::Described(&event)).as_debug(), #name);
            })
        });
        let tell = tell(frame, "event", name, quote!(&event,));
        quote!(#record #tell)
    })
}

/// A row defers the event. No observer hears of that, but coverage counts it.
pub fn deferred(plan: &Plan, row: RowId) -> TokenStream {
    let index = number(row.index());
    when(plan.options.records, || quote!(__fsm::record::fired(Self::CHART, #index);))
}

/// Statements whose value is a new machine, as the first step of its recording.
pub fn recorded_start(plan: &Plan, statements: TokenStream) -> TokenStream {
    if !plan.options.records {
        return statements;
    }
    let wait = when(plan.machine.is_async, || quote!(await));
    quote!(__fsm::recorded!([#wait] "start", __fsm::Duration::ZERO, { #statements }))
}

/// No row took `event`. An outer machine gets it back, and otherwise the observer gets it.
pub fn ignored(frame: &Frame) -> TokenStream {
    if !frame.plan.is_observed("ignored") {
        return quote!(sender.give_back(event););
    }
    let tell = tell(frame, "ignored", event_name(frame.plan), quote!(event,));
    quote!(if let __fsm::Some(event) = sender.give_back(event) { #tell })
}

/// The name of `event`, as an `Option<&str>`.
fn event_name(plan: &Plan) -> TokenStream {
    let owner = &plan.names.event;
    let variants = plan.chart.events.iter().map(|event| generated(&event.ident));
    let names = plan.chart.events.iter().map(|event| plain(&event.ident));
    quote!(match &event { #(#owner::#variants { .. } => __fsm::Some(#names),)* _ => __fsm::None })
}
