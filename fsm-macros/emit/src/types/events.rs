//! The event enum, the enum of deferred events, and patterns over them.

use fsm_model::{EventId, insert_sorted};
use fsm_syntax::{Derive, Events, binds, constants, is_named};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Fields, Pat, Variant};

use super::attributes::{
    Contents, SERDE, declared_name, derives, doc_if_missing, inherited, keyword,
};
use crate::plan::{Chosen, Plan, generated, plain};
use crate::{at, concat, number, when};

/// The event enum's name, placed so that errors about a path that it starts point to the user's token.
pub fn event_enum_at(plan: &Plan, span: Span) -> Ident {
    let mut name = plan.names.event.clone();
    name.set_span(at(span));
    name
}

pub fn event_enums(plan: &Plan) -> TokenStream {
    let Events::Declared(declared) = &plan.machine.events else {
        return TokenStream::new();
    };
    let machine = plan.machine;
    let events = &plan.chart.events;
    let has_data = events.iter().any(|event| !event.fields.is_empty());
    let derives = derives(plan, &declared.attrs.derives, Contents::of(has_data));
    let doc = format!(" The events of `{}`.", plain(&machine.name));
    let doc = when(declared.attrs.named(&["doc"]).next().is_none(), || quote!(#[doc = #doc]));
    let attrs = &declared.attrs.plain;
    let shared = machine.attrs.named(&["allow"]);
    let head = keyword(&machine.vis, "enum", declared.keyword.unwrap_or(machine.keyword));
    let name = &plan.names.event;
    let params = plan.generics.declare_type(&plan.generics.event);
    let bounds = plan.generics.bounds(&plan.generics.event);
    // Where only the machine derives serde's traits, the events' serde attributes serve its saves.
    let has_serde = |derives: &[Derive]| derives.iter().any(|derive| derive.is_any_of(&SERDE));
    let keeps_serde = has_serde(&declared.attrs.derives) || !has_serde(&machine.attrs.derives);
    let variants = events.iter().map(|event| variant(plan, event, keeps_serde));
    let deferred = when(plan.layout.defers, || deferred_enum(plan));
    quote! {
        #doc
        #derives
        #(#attrs)*
        #(#shared)*
        #head #name #params #bounds { #(#variants,)* }
        #deferred
    }
}

/// An event as the user wrote it, with names that are exempt from lints.
fn variant(plan: &Plan, event: &Variant, keeps_serde: bool) -> TokenStream {
    let is_kept = |attr: &&syn::Attribute| keeps_serde || !is_named(attr, "serde");
    let mut fields = TokenStream::new();
    for syn::Field { attrs, ident, ty, .. } in &event.fields {
        let doc = ident
            .as_ref()
            .map(|name| doc_if_missing(plan, attrs, || format!("The event's `{}`.", plain(name))));
        let attrs = attrs.iter().filter(is_kept);
        fields.extend(match ident.as_ref().map(|name| declared_name(plan, name)) {
            Some(name) => quote!(#doc #(#attrs)* #name: #ty,),
            // The brackets make the field the macro's own.
            None if plan.has_hints => quote_spanned!(at(event.ident.span())=> #(#attrs)* (#ty),),
            None => quote!(#(#attrs)* #ty,),
        });
    }
    let span = at(event.ident.span());
    let payload = match event.fields {
        Fields::Named(_) => quote_spanned!(span=> { #fields }),
        Fields::Unnamed(_) => quote_spanned!(span=> (#fields)),
        Fields::Unit => fields,
    };
    let attrs = event.attrs.iter().filter(is_kept);
    let doc =
        doc_if_missing(plan, &event.attrs, || format!("The event `{}`.", plain(&event.ident)));
    let name = declared_name(plan, &event.ident);
    let discriminant = event.discriminant.iter().map(|(_, value)| value);
    quote!(#doc #(#attrs)* #name #payload #(= #discriminant)*)
}

fn deferred_events<'p>(plan: &'p Plan) -> impl Iterator<Item = &'p Variant> {
    plan.layout.queued_events.iter().map(|event| plan.chart.events[event.index()])
}

/// The generic parameters that the queue's events name.
pub fn deferred_generics(plan: &Plan) -> Chosen {
    plan.generics.named_by(deferred_events(plan).map(|event| &event.fields))
}

/// Only the events that can be deferred are stored, so the others may borrow, and need none of the
/// machine's derives.
fn deferred_enum(plan: &Plan) -> TokenStream {
    let variants = deferred_events(plan).map(bare_variant);
    let own_derives =
        plan.machine.attrs.derives.iter().filter(|derive| derive.is_any_of(&["Format"]));
    let inherited = inherited(plan).filter(|derive| !derive.is_any_of(&SERDE));
    let derives = derives(plan, inherited.chain(own_derives), Contents::of(defers_user_data(plan)));
    let shared = plan.machine.attrs.named(&["allow"]);
    let name = &plan.names.deferred_event;
    let generics = deferred_generics(plan);
    let params = plan.generics.declare(&generics);
    let bounds = plan.generics.bounds(&generics);
    quote!(#derives #(#shared)* enum #name #params #bounds { #(#variants,)* })
}

/// An event's declaration without its attributes and its discriminant.
fn bare_variant(event: &Variant) -> TokenStream {
    let name = generated(&event.ident);
    let mut fields = TokenStream::new();
    for syn::Field { ident, colon_token, ty, .. } in &event.fields {
        fields.extend(quote!(#ident #colon_token #ty,));
    }
    match event.fields {
        Fields::Named(_) => quote!(#name { #fields }),
        Fields::Unnamed(_) => quote!(#name(#fields)),
        Fields::Unit => quote!(#name),
    }
}

pub fn defers_user_data(plan: &Plan) -> bool {
    // The other events of the queue have every trait that the machine has without them.
    let has_payload = |event: &EventId| !plan.chart.events[event.index()].fields.is_empty();
    plan.layout.defers
        && (!plan.chart.declares_events() || plan.layout.deferred_events.iter().any(has_payload))
}

/// The type that deferred events are stored as.
pub fn deferred_type(plan: &Plan) -> TokenStream {
    let name = &plan.names.deferred_event;
    let arguments = plan.generics.apply(&deferred_generics(plan));
    if plan.chart.declares_events() { quote!(#name #arguments) } else { plan.event_type() }
}

/// The type of the machine's queue of deferred events.
pub fn queue_type(plan: &Plan, support: &TokenStream) -> TokenStream {
    let item = deferred_type(plan);
    // Without `alloc` or a length there has been an error, and any length will do.
    match plan.machine.attrs.queue.or((!plan.options.has_alloc).then_some(1)).map(number) {
        Some(length) => quote!(#support::Ring<#item, #length>),
        None => quote!(#support::VecDeque<#item>),
    }
}

/// `event` as the queue stores it.
pub fn to_deferred(plan: &Plan) -> TokenStream {
    convert(plan, &plan.names.event, &plan.names.deferred_event)
}

/// `event`, which came from the queue, as an event again.
pub fn from_deferred(plan: &Plan) -> TokenStream {
    convert(plan, &plan.names.deferred_event, &plan.names.event)
}

fn convert(plan: &Plan, from: &Ident, to: &Ident) -> TokenStream {
    if !plan.chart.declares_events() {
        return quote!(event);
    }
    let arms = conversions(plan, from, to);
    quote!(match event { #arms _ => __fsm::interrupted() })
}

/// The arms that turn each event of the queue from one enum into another.
pub fn conversions(plan: &Plan, from: &Ident, to: &Ident) -> TokenStream {
    let mut arms = TokenStream::new();
    for event in deferred_events(plan) {
        let name = generated(&event.ident);
        let payload = payload(event);
        arms.extend(quote!(#from::#name #payload => #to::#name #payload,));
    }
    arms
}

/// An event's payload with a local for each field, as a pattern or a value.
pub fn payload(event: &Variant) -> TokenStream {
    let members = event.fields.iter().filter_map(|field| field.ident.as_ref()).map(generated);
    let values = (0..event.fields.len()).map(|position| format_ident!("value{position}"));
    match event.fields {
        Fields::Unit => TokenStream::new(),
        Fields::Unnamed(_) => quote!((#(#values),*)),
        Fields::Named(_) => quote!({ #(#members: #values),* }),
    }
}

/// A trigger with the enum's name before each declared event.
pub fn qualified(plan: &Plan, pattern: &Pat) -> TokenStream {
    if !plan.chart.declares_events() {
        return pattern.to_token_stream();
    }
    let (path, payload) = match pattern {
        Pat::Or(or) => {
            let cases = or.cases.iter().map(|case| qualified(plan, case));
            return quote!(#(#cases)|*);
        }
        Pat::Paren(paren) => {
            let inner = qualified(plan, &paren.pat);
            return quote!((#inner));
        }
        Pat::Ident(syn::PatIdent {
            by_ref, mutability, ident, subpat: Some((at, inner)), ..
        }) => {
            let inner = qualified(plan, inner);
            return quote!(#by_ref #mutability #ident #at #inner);
        }
        Pat::Ident(name) if !binds(&name.ident) => {
            (Some(&name.ident), &name.ident as &dyn ToTokens)
        }
        Pat::TupleStruct(syn::PatTupleStruct { path, .. })
        | Pat::Struct(syn::PatStruct { path, .. }) => (path.get_ident(), pattern as &dyn ToTokens),
        _ => (None, pattern as &dyn ToTokens),
    };
    let owner = path.map(|name| event_enum_at(plan, name.span())).into_iter();
    quote!(#(#owner::)* #payload)
}

/// Makes it an error if a capitalised name in a trigger is not in scope. Rust would bind it, and
/// the row would match everything.
pub fn constant_checks(plan: &Plan) -> TokenStream {
    // A row with an unknown event is not in the chart, and has its error already.
    let mut names = Vec::new();
    for pattern in plan.chart.row_ids().filter_map(|id| plan.chart.row(id).syntax.pattern()) {
        for name in constants(pattern) {
            if name != "None" && plan.chart.find_event(name).is_none() {
                insert_sorted(&mut names, name);
            }
        }
    }
    let names = names.into_iter().map(|name| {
        let name = declared_name(plan, name);
        quote_spanned!(at(name.span())=> use #name as _;)
    });
    plan.hint(|| concat(names))
}
