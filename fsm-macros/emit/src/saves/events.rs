//! The enums through which serde writes and reads deferred events.
//!
//! They list every declared event, so that an event's number in a format without names does not
//! depend on which rows defer. Format 1 listed only the deferred ones.

use fsm_model::{EventId, ROOT};
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{Events, mentioned_names, text};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Fields, Variant};

use super::Side;
use super::attributes::{Adapters, inferred_bound};
use super::options::SerdeOptions;
use crate::plan::{Plan, angled, generated, plain};
use crate::types::events::{conversions, deferred_generics, deferred_type, payload};
use crate::{ident, when};

/// The machine's serde options that spell the names of events.
const SPELLING: [&str; 3] = ["rename_all", "rename_all_fields", "deny_unknown_fields"];

/// Those that shaped the events in format 1 too. Not every event can be saved with them.
const TAGGING: [&str; 3] = ["tag", "content", "untagged"];

/// The derives of a machine that its queue must have too.
const DERIVES: [&str; 11] = [
    "Clone",
    "Copy",
    "Debug",
    "PartialEq",
    "Eq",
    "Hash",
    "PartialOrd",
    "Ord",
    "Serialize",
    "Deserialize",
    "Format",
];

/// Types that have all of those.
const PLAIN_TYPES: [&str; 14] = [
    "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize",
];

/// Adds to the events that rows defer the others that the queue must be able to hold.
///
/// A save may have an event that no row defers any more. So a machine that can be loaded makes room
/// for each event whose payload is sure to have the machine's traits.
pub fn add_loadable_events(chart: &Resolved, queued: &mut Vec<EventId>) {
    let Events::Declared(declared) = &chart.machine.events else { return };
    if queued.is_empty() || Side::Deserialize.derive(chart.machine).is_none() {
        return;
    }
    let deferred = std::mem::take(queued);
    let asked = |name: &str| chart.machine.attrs.derives.iter().any(|own| own.is_any_of(&[name]));
    let events_have = |name: &str| declared.attrs.derives.iter().any(|own| own.is_any_of(&[name]));
    let payloads = || deferred.iter().flat_map(|event| &chart.events[event.index()].fields);
    // A machine without any data has more traits than it asked for.
    let has_data = payloads().next().is_some()
        || chart.subtree(ROOT).iter().any(|state| !chart.state(state).fields.is_empty());
    let generics = chart.machine.generics.params.iter().chain(&declared.lifetimes.params);
    let generics = mentioned_names(quote!(#(#generics)*));

    let has_the_traits = |field: &syn::Field| {
        let ty = text(&field.ty);
        let is_known = match ty.as_str() {
            "f32" | "f64" => !["Eq", "Ord", "Hash"].into_iter().any(asked),
            "String" => !["Copy", "Format"].into_iter().any(asked),
            _ => payloads().any(|other| other.attrs.is_empty() && text(&other.ty) == ty),
        };
        let is_derived = DERIVES.into_iter().all(|name| !asked(name) || events_have(name))
            && mentioned_names(field.ty.to_token_stream()).is_disjoint(&generics)
            && !ty.contains('&');
        PLAIN_TYPES.contains(&ty.as_str()) || has_data && (is_known || is_derived)
    };
    let is_loadable = |event: &EventId| {
        deferred.contains(event) || chart.events[event.index()].fields.iter().all(has_the_traits)
    };
    queued.extend((0..chart.events.len()).map(EventId::new).filter(is_loadable));
}

/// Whether the machine has a queue of events that it declares itself.
fn has_own_enums(plan: &Plan) -> bool {
    plan.layout.defers && plan.chart.declares_events()
}

fn is_tagged(plan: &Plan) -> bool {
    SerdeOptions::new(&plan.machine.attrs.plain).has(&TAGGING)
}

/// What the machine's impl must ask of generic events.
pub fn needs(plan: &Plan, side: Side) -> Vec<TokenStream> {
    let bound = side.bound();
    let is_generic = plan.layout.defers
        && !if has_own_enums(plan) {
            deferred_generics(plan).is_empty()
        } else {
            plan.generics.event.is_empty()
        };
    match side {
        _ if !is_generic => Vec::new(),
        Side::Serialize if has_own_enums(plan) => {
            let ty = enum_type(plan, "__Event", side);
            vec![quote!(for<'__save> #ty: #bound)]
        }
        _ => read_types(plan).iter().map(|ty| quote!(#ty: #bound)).collect(),
    }
}

fn enum_type(plan: &Plan, name: &str, side: Side) -> TokenStream {
    let name = ident(name);
    let generics = deferred_generics(plan);
    let arguments = angled(side.loan().into_iter().chain(plan.generics.arguments(&generics)));
    quote!(#name #arguments)
}

/// The enum for writing, and a closure that gives the queue's events as values of it.
pub fn writer(plan: &Plan) -> (TokenStream, TokenStream) {
    let queue = &plan.names.deferred;
    let events = quote!(__fsm::Queue::items(&self.#queue));
    if !plan.layout.defers {
        return (TokenStream::new(), quote!(__fsm::save::no_events));
    } else if !has_own_enums(plan) {
        return (TokenStream::new(), quote!(|| #events));
    }
    let all = (0..plan.chart.events.len()).map(EventId::new);
    let definition = event_enum(plan, "__Event", Side::Serialize, all.collect(), &SPELLING);
    let arms = conversions(plan, &plan.names.deferred_event, &ident("__Event"));
    let turbofish = plan.generics.turbofish(&deferred_generics(plan));
    let ty = quote!(__Event #turbofish);
    (definition, quote!(|| __fsm::Iterator::map(#events, |event| -> #ty { match event { #arms } })))
}

/// The types that events are read as: in format 1, since then, and while the format is unknown.
pub fn read_types(plan: &Plan) -> [TokenStream; 3] {
    let either = if is_tagged(plan) { "__EitherEvent" } else { "__Event" };
    ["__OldEvent", "__Event", either].map(|name| match name {
        _ if !plan.layout.defers => quote!(__fsm::save::NoEvent),
        _ if !has_own_enums(plan) => plan.event_type(),
        name => enum_type(plan, name, Side::Deserialize),
    })
}

/// The definitions of the [`read_types`], each of which converts to an event of the queue.
pub fn readers(plan: &Plan) -> TokenStream {
    if !has_own_enums(plan) {
        return TokenStream::new();
    }
    let chart = plan.chart;
    let all: Vec<_> = (0..chart.events.len()).map(EventId::new).collect();
    let mut old = plan.layout.deferred_events.clone();
    // serde refuses to tag a tuple, so format 1 cannot have had one.
    let can_be_tagged = |event: &EventId| chart.events[event.index()].fields.len() < 2;
    let rest = all.iter().filter(|event| !plan.layout.deferred_events.contains(event));
    old.extend(rest.filter(|event| !is_tagged(plan) || can_be_tagged(event)));

    let side = Side::Deserialize;
    let mut items = event_enum(plan, "__Event", side, all, &SPELLING);
    items.extend(event_enum(plan, "__OldEvent", side, old, &[&SPELLING[..], &TAGGING].concat()));
    if is_tagged(plan) {
        let attributes = side.derive_attributes();
        let generics = deferred_generics(plan);
        let params = plan.generics.declare(&generics);
        let bounds = plan.generics.bounds(&generics);
        let [old, new, _] = read_types(plan);
        let needs =
            quote!(#old: __fsm::serde::Deserialize<'de>, #new: __fsm::serde::Deserialize<'de>);
        let needs = needs.to_string();
        let arms = quote!(__EitherEvent::New(event) => event.into(), __EitherEvent::Old(event) => event.into());
        let conversion = conversion(plan, "__EitherEvent", arms);
        items.extend(quote! {
            #attributes
            #[serde(untagged, bound = #needs)]
            pub enum __EitherEvent #params #bounds { New(#new), Old(#old) }
            #conversion
        });
    }
    items
}

/// An enum of these events. One that the queue cannot hold only keeps its place and its name.
///
/// ```text
/// #[derive(Serialize)]
/// pub enum __Event<'__save> { #[serde(skip)] Peek, Order(&'__save u32), … }
/// ```
fn event_enum(
    plan: &Plan,
    name: &str,
    side: Side,
    events: Vec<EventId>,
    shared_options: &[&str],
) -> TokenStream {
    let owner = ident(name);
    let generics = deferred_generics(plan);
    let mut adapters = Adapters::new(plan, &owner, &generics);
    let mut variants = TokenStream::new();
    let mut arms = TokenStream::new();
    for id in events {
        let event = plan.chart.events[id.index()];
        let variant = generated(&event.ident);
        let options = SerdeOptions::new(&event.attrs);
        let is_kept = plan.layout.queued_events.contains(&id);
        // serde would leave a skipped variant out of its numbering as it reads, but not as it writes.
        if side == Side::Deserialize && (!is_kept || options.skips(side)) {
            let names = options.only(&["rename", "alias"]);
            let refuse = adapters.refusing(&plain(&variant));
            variants.extend(quote!(#names #variant(#refuse __fsm::Infallible),));
            arms.extend(quote!(#owner::#variant(never) => match never {},));
        } else if is_kept {
            variants.extend(kept_variant(plan, event, options, side, &mut adapters));
            let payload = payload(event);
            let queued = &plan.names.deferred_event;
            arms.extend(quote!(#owner::#variant #payload => #queued::#variant #payload,));
        } else {
            variants.extend(quote!(#[serde(skip)] #variant,));
        }
    }
    let attributes = side.derive_attributes();
    let saved_name = plain(&plan.names.deferred_event);
    let shared = SerdeOptions::new(&plan.machine.attrs.plain).only(shared_options);
    let params = plan.generics.declare_after(side.loan(), &generics);
    let bounds = plan.generics.bounds(&generics);
    let loan = side.loan().into_iter();
    let adapters = adapters.finish(side);
    let conversion = when(side == Side::Deserialize, || conversion(plan, name, arms));
    quote! {
        #attributes
        #[serde(rename = #saved_name)]
        #shared
        pub enum #owner #params #bounds { #variants #(#[serde(skip)] __Loan(&#loan ()),)* }
        #adapters
        #conversion
    }
}

fn kept_variant(
    plan: &Plan,
    event: &Variant,
    mut options: SerdeOptions,
    side: Side,
    adapters: &mut Adapters,
) -> TokenStream {
    let mut fields = Vec::new();
    for field in &event.fields {
        let name = field.ident.iter().map(generated);
        let ty = &field.ty;
        let mut own = SerdeOptions::new(&field.attrs);
        if matches!(&event.fields, Fields::Unnamed(all) if all.unnamed.len() == 1) {
            options.move_to(&mut own, &["with", "serialize_with", "deserialize_with", "bound"]);
        }
        let bound = inferred_bound(plan, ty, false, &own, side);
        let attrs = if side == Side::Serialize {
            adapters.for_reference(ty, &own)
        } else {
            own.except(&[])
        };
        let loan = side.loan().into_iter();
        fields.push(quote!(#attrs #bound #(#name:)* #(&#loan)* #ty));
    }
    let attrs = options.except(&[]);
    let name = generated(&event.ident);
    match event.fields {
        Fields::Unit => quote!(#attrs #name,),
        Fields::Unnamed(_) => quote!(#attrs #name(#(#fields),*),),
        Fields::Named(_) => quote!(#attrs #name { #(#fields),* },),
    }
}

/// `impl From<__Event> for __MachineDeferred`
fn conversion(plan: &Plan, name: &str, arms: TokenStream) -> TokenStream {
    let generics = deferred_generics(plan);
    let params = plan.generics.declare(&generics);
    let bounds = plan.generics.bounds(&generics);
    let from = enum_type(plan, name, Side::Deserialize);
    let to = deferred_type(plan);
    quote! {
        impl #params ::core::convert::From<#from> for #to #bounds {
            fn from(event: #from) -> Self { match event { #arms } }
        }
    }
}
