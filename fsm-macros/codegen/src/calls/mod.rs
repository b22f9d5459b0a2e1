//! The public calls, and the traits that a machine implements.

mod accessors;
mod chart;
mod enumerable;
mod queries;
mod run;
mod start;

use fsm_emit::plan::{Chosen, Plan, clause, plain};
use fsm_emit::step::{has_notices, table};
use fsm_emit::types::constant_checks;
use fsm_emit::{number, when};
use fsm_model::{ROOT, Slot};
use proc_macro2::TokenStream;

pub use start::{machine_value, start_values, starts};

/// The rest of the machine's inherent impl. Most of it comes from the runtime's macros.
pub fn calls<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let vis = &plan.machine.vis;
    let id = &plan.names.id;
    let member = &plan.names.state;
    let state = plan.slot_type(Slot::Child(ROOT));
    let captured = plan.generics.arguments(&plan.generics.machine);
    let captured = when(!plan.generics.machine.is_empty(), || quote!(, use<#(#captured),*>));
    let accessors = accessors::accessors(plan);
    let leaf_of = when(!plan.layout.lists_leaves(), || queries::leaf_function(plan));
    let column = table::column_function(plan);
    let context = plan.context_params();
    let event = plan.event_type();
    let options = options(plan);
    quote! {
        #accessors
        #leaf_of
        #column
        __fsm::calls! { #vis fn(#context); events #event; #options }
        __fsm::queries!(#vis #id, #member: #state #captured);
    }
}

/// The optional lines of `calls!`.
fn options<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let machine = plan.machine;
    let generics = &plan.generics;
    let signature = |chosen: &Chosen| {
        let declared = generics.declare(chosen);
        let turbofish = generics.turbofish(chosen);
        let bounds = clause(generics.method_predicates(chosen));
        quote!([#declared] [#turbofish] [#bounds])
    };
    let mut options = when(machine.is_async, || quote!(async await;));
    if plan.is_fallible() {
        let error = plan.error_type();
        options.extend(quote!(error #error;));
    }
    if !generics.event_call.is_empty() {
        let plain = signature(&generics.call);
        let with_event = signature(&generics.event_call);
        options.extend(quote!(generics #plain #with_event;));
    }
    options.extend(when(plan.inlining.handle, || quote!(handle inlined;)));
    options.extend(plan.tick().map(|tick| quote!(tick #tick;)));
    options.extend(when(plan.layout.keeps_time(), || quote!(time __update;)));
    let clocks = &plan.names.clocks;
    let inlined = when(plan.inlining.pieces, || quote!(inlined));
    options.extend(when(plan.layout.cuts_time(), || quote!(pieces #clocks #inlined;)));
    options.extend(when(!plan.layout.holders.is_empty(), || quote!(holds machines;)));
    options.extend(when(has_notices(plan), || quote!(hooks __notify;)));
    options.extend(when(machine.attrs.can.is_some(), || quote!(can __can;)));
    options.extend(when(table::is_packed(plan), || quote!(packed __PACKED;)));
    options.extend(when(!plan.chart.start_params().is_empty(), || quote!(start takes_values;)));
    let mut checks = TokenStream::new();
    for param in 0..machine.params.len() {
        checks.extend(plan.context_check(param));
    }
    options.extend(when(!checks.is_empty(), || quote!(check [#checks];)));
    options
}

/// The impls of the runtime's traits.
pub fn traits<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let machine = queries::machine_impl(plan);
    let vis = &plan.machine.vis;
    let id = &plan.names.id;
    let name = plain(&plan.machine.name);
    let variants = plan.chart.ids().map(|state| plan.names.of(state));
    let names = plan.chart.ids().map(|state| plain(plan.names.of(state)));
    let leaves = when(plan.layout.lists_leaves(), || leaves(plan));
    let enumerable =
        when(!plan.layout.is_listed_with_numbers(), || enumerable::enumerable_impl(plan));
    let run = run::run_impl(plan);
    let event = &plan.names.event;
    let no_events = when(
        plan.chart.declares_events() && plan.chart.events.is_empty(),
        || quote!(impl __fsm::NoEvents for #event {}),
    );
    let table = table::table_items(plan);
    let checks = constant_checks(plan);
    quote! {
        #machine
        __fsm::state_id!(#vis #id of #name { #(#variants #names),* });
        #leaves
        #enumerable
        #run
        #no_events
        #table
        #checks
    }
}

fn leaves(plan: &Plan) -> TokenStream {
    let numbered = plan.layout.is_listed_with_numbers();
    let mut list = TokenStream::new();
    for (position, leaf) in plan.leaves().enumerate() {
        let position = number(position);
        let name = plan.names.of(leaf);
        let value = plan.pattern(Slot::Child(ROOT), leaf);
        list.extend(quote!(#position #name [#value];));
    }
    let id = &plan.names.id;
    let state = plan.names.children_enum(ROOT);
    let numbered = when(numbered, || quote!(numbered));
    // Deferred events can make even such a machine generic.
    let params = plan.generics.declare(&plan.generics.machine);
    let bounds = plan.generics.bounds(&plan.generics.machine);
    let machine = plan.machine_type();
    quote!(__fsm::leaves! { #numbered [#params #machine #bounds], #id, #state; #list })
}
