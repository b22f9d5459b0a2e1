//! The machine's struct, and the enums that mirror its chart.

mod attributes;
pub mod events;
mod states;
mod table_doc;

use fsm_model::{ROOT, Slot};
use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};

use super::plan::{Plan, plain};
use super::{ident, when};
pub use attributes::{Contents, SERDE, declared_name, derives, doc_if_missing, keyword};
pub use events::{
    constant_checks, event_enum_at, from_deferred, qualified, queue_type, to_deferred,
};

/// The types that every machine declares.
pub fn types(plan: &Plan) -> TokenStream {
    let machine = machine_struct(plan);
    let id = id_enum(plan);
    let events = events::event_enums(plan);
    let states = states::state_types(plan);
    let timers = timer_enum(plan);
    quote!(#machine #id #events #states #timers)
}

/// Whether the machine's struct holds any of the user's data.
pub fn machine_contents(plan: &Plan) -> Contents {
    let has_data = plan.layout.has_data[ROOT.index()] || events::defers_user_data(plan);
    if has_data { Contents::UserData } else { Contents::Machine }
}

/// `pub struct Sentry { state: Life<SentryState>, clocks: Clocks<1, 0> }`
fn machine_struct(plan: &Plan) -> TokenStream {
    let machine = plan.machine;
    let names = &plan.names;
    let layout = &plan.layout;
    let support = &plan.support();
    let mut members = TokenStream::new();
    for field in &plan.chart.state(ROOT).fields {
        let fsm_syntax::Field { attrs, vis, name, ty, .. } = field;
        let doc =
            doc_if_missing(plan, &attrs.plain, || format!("The machine's `{}`.", plain(name)));
        let attrs = attrs.except(&["serde"]);
        let name = declared_name(plan, name);
        members.extend(quote!(#doc #(#attrs)* #vis #name: #ty,));
    }
    let mut add = |name: &Ident, ty: TokenStream| members.extend(quote!(#name: #ty,));
    let state = plan.slot_type(Slot::Child(ROOT));
    add(&names.state, quote!(#support::Life<#state>));
    if layout.keeps_leaf {
        let id = &names.id;
        add(&names.leaf, quote!(#support::Leaf<#id>));
    }
    if layout.has_clocks() {
        add(&names.clocks, plan.clocks_type(support));
    }
    if !layout.remembered.is_empty() {
        add(&names.history, plan.history_type());
    }
    if layout.defers {
        add(&names.deferred, queue_type(plan, support));
    }
    for &parent in &layout.stacks {
        add(&names.stack(parent), plan.stack_type(support, parent));
    }

    let asked = machine.attrs.derives.iter().filter(|derive| !derive.is_any_of(&SERDE));
    let derives = derives(plan, asked, machine_contents(plan));
    let attrs = machine.attrs.except(&["serde"]);
    let table = plan.hint(|| table_doc::table_doc(machine));
    let head = keyword(&machine.vis, "struct", machine.keyword);
    let name = declared_name(plan, &machine.name);
    let params = plan.generics.declare_type(&plan.generics.machine);
    let bounds = plan.generics.bounds(&plan.generics.machine);
    quote!(#derives #(#attrs)* #table #head #name #params #bounds { #members })
}

/// The fieldless enum of all states.
fn id_enum(plan: &Plan) -> TokenStream {
    let machine = plan.machine;
    let mut variants = TokenStream::new();
    for state in plan.chart.ids().map(|state| plan.chart.state(state)) {
        let doc = doc_if_missing(plan, &state.attrs.plain, || {
            format!("The state `{}`.", plain(&state.name))
        });
        let attrs = state.attrs.named(&["doc", "allow", "serde"]);
        let name = declared_name(plan, &state.name);
        variants.extend(quote!(#doc #(#attrs)* #name,));
    }
    let doc = format!(" The name of a state of `{}`.", plain(&machine.name));
    let asked = machine.attrs.derives.iter().filter(|derive| derive.is_any_of(&SERDE));
    let derives = derives(plan, asked.chain(&machine.attrs.part_derives), Contents::Ordered);
    let shared = machine.attrs.named(&["serde", "allow"]);
    let own = &machine.attrs.id_attributes;
    let vis = &machine.vis;
    let id = &plan.names.id;
    quote!(#[doc = #doc] #derives #(#own)* #(#shared)* #vis enum #id { #variants })
}

/// The variant for a timer's name: `hold_time` is `HoldTime`.
pub fn timer_variant(name: &str) -> Ident {
    let camel = name.trim_start_matches("r#").to_upper_camel_case();
    let is_name = camel.starts_with(char::is_alphabetic) && camel != "Self";
    ident(&if is_name { camel } else { format!("Timer{camel}") })
}

/// The variants of the timer enum, in table order.
pub fn timer_variants(plan: &Plan) -> Vec<Ident> {
    let mut variants = Vec::new();
    for name in plan.chart.rows.iter().filter_map(|row| row.timer()?.name.as_ref()) {
        let variant = timer_variant(name);
        variants.extend((!variants.contains(&variant)).then_some(variant));
    }
    variants
}

/// The enum of the named timers, if there are any.
fn timer_enum(plan: &Plan) -> TokenStream {
    let variants = timer_variants(plan);
    when(!variants.is_empty(), || {
        let doc = format!(" A named timer of `{}`.", plain(&plan.machine.name));
        let derives = derives(plan, [], Contents::Ordered);
        let docs = variants
            .iter()
            .map(|variant| doc_if_missing(plan, &[], || format!("The timer `{variant}`.")));
        let vis = &plan.machine.vis;
        let name = &plan.names.timer;
        quote!(#[doc = #doc] #derives #vis enum #name { #(#docs #variants,)* })
    })
}
