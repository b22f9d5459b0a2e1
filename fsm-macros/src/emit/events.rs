//! The event enum, the enum of deferred events, and patterns over them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Fields, Pat};

use super::generics::Chosen;
use super::names::{generated, plain};
use super::types::{Contents, derives};
use super::user_code::at;
use super::{Emitter, number, when};
use crate::syntax::{Events, binds, constants, is_named};

impl Emitter<'_> {
    pub(super) fn event_type(&self) -> TokenStream {
        match &self.machine.events {
            Events::Outside { ty, .. } => ty.to_token_stream(),
            Events::Declared(_) => {
                let (name, arguments) =
                    (&self.names.event, self.generics.apply(&self.generics.event));
                quote!(#name #arguments)
            }
        }
    }

    /// The event enum's name, placed so that errors about a path that it starts point to the user's token.
    pub(super) fn event_enum_at(&self, span: Span) -> Ident {
        let mut name = self.names.event.clone();
        name.set_span(at(span));
        name
    }

    pub(super) fn event_enums(&self) -> TokenStream {
        let Events::Declared(declared) = &self.machine.events else {
            return TokenStream::new();
        };
        let (vis, name, events) = (&self.machine.vis, &self.names.event, &self.chart.events);
        let derives = derives(
            &declared.attrs.derives,
            Contents::of(events.iter().any(|event| !event.fields.is_empty())),
        );
        let doc = format!(" The events of `{}`.", plain(&self.machine.name));
        let doc = when(declared.attrs.named(&["doc"]).next().is_none(), || quote!(#[doc = #doc]));
        let (attrs, shared) = (&declared.attrs.plain, self.machine.attrs.named(&["cfg", "allow"]));
        let (params, bounds) = (
            self.generics.declare_type(&self.generics.event),
            self.generics.bounds(&self.generics.event),
        );
        let deferred = when(self.layout.defers, || self.deferred_enum());
        quote! {
            #doc
            #derives
            #(#attrs)*
            #(#shared)*
            #[allow(dead_code, missing_docs)]
            #vis enum #name #params #bounds { #(#events,)* }
            #deferred
        }
    }

    fn deferred_events(&self) -> impl Iterator<Item = &syn::Variant> {
        self.layout.deferred_events.iter().map(|&event| self.chart.events[event])
    }

    fn deferred_generics(&self) -> Chosen {
        self.generics.named_by(self.deferred_events().map(|event| &event.fields))
    }

    /// Only the events that can be deferred are stored, so the others may borrow, and need none of
    /// the machine's derives.
    fn deferred_enum(&self) -> TokenStream {
        let saves =
            self.machine.attrs.derives.iter().any(|derive| derive.is_any_of(&super::types::SERDE));
        let variants = self.deferred_events().cloned().map(|mut event| {
            let all_attrs = std::iter::once(&mut event.attrs)
                .chain(event.fields.iter_mut().map(|field| &mut field.attrs));
            all_attrs.for_each(|attrs| attrs.retain(|attr| saves && is_named(attr, "serde")));
            (event.ident, event.discriminant) = (generated(&event.ident), None);
            event
        });
        let (attributes, name, generics) = (
            self.part_attributes(Contents::of(self.defers_user_data())),
            &self.names.deferred_event,
            self.deferred_generics(),
        );
        let (params, bounds) = (self.generics.declare(&generics), self.generics.bounds(&generics));
        quote!(#attributes enum #name #params #bounds { #(#variants,)* })
    }

    pub(super) fn defers_user_data(&self) -> bool {
        self.layout.defers
            && (!self.chart.declares_events()
                || self.deferred_events().any(|event| !event.fields.is_empty()))
    }

    /// The type that deferred events are stored as.
    pub(super) fn deferred_type(&self) -> TokenStream {
        let name = &self.names.deferred_event;
        let arguments = self.generics.apply(&self.deferred_generics());
        if self.chart.declares_events() { quote!(#name #arguments) } else { self.event_type() }
    }

    /// The type of the machine's queue of deferred events.
    pub(super) fn queue_type(&self, support: &TokenStream) -> TokenStream {
        let item = self.deferred_type();
        // Without `alloc` or a length there has been an error, and any length will do.
        match self.machine.attrs.queue.or((!cfg!(feature = "alloc")).then_some(1)).map(number) {
            Some(length) => quote!(#support::Ring<#item, #length>),
            None => quote!(#support::VecDeque<#item>),
        }
    }

    /// `event` as the queue stores it.
    pub(super) fn to_deferred(&self) -> TokenStream {
        self.convert(&self.names.event, &self.names.deferred_event)
    }

    /// `event`, which came from the queue, as an event again.
    pub(super) fn deferred_to_event(&self) -> TokenStream {
        self.convert(&self.names.deferred_event, &self.names.event)
    }

    fn convert(&self, from: &Ident, to: &Ident) -> TokenStream {
        if !self.chart.declares_events() {
            return quote!(event);
        }
        let arms = self.deferred_events().map(|event| {
            let (name, members) = (generated(&event.ident), event.fields.members());
            let values = (0..event.fields.len()).map(|position| format_ident!("value{position}"));
            let payload = match event.fields {
                Fields::Unit => TokenStream::new(),
                Fields::Unnamed(_) => quote!((#(#values),*)),
                Fields::Named(_) => quote!({ #(#members: #values),* }),
            };
            quote!(#from::#name #payload => #to::#name #payload,)
        });
        quote!(match event { #(#arms)* _ => __fsm::interrupted() })
    }

    /// The name of `event`, as an `Option<&str>`.
    pub(super) fn event_name(&self) -> TokenStream {
        let owner = &self.names.event;
        let arms = self.chart.events.iter().map(|event| {
            let (variant, name) = (generated(&event.ident), plain(&event.ident));
            quote!(#owner::#variant { .. } => __fsm::Some(#name),)
        });
        quote!(match &event { #(#arms)* _ => __fsm::None })
    }

    /// A trigger with the enum's name before each declared event.
    pub(super) fn qualified(&self, pattern: &Pat) -> TokenStream {
        if !self.chart.declares_events() {
            return pattern.to_token_stream();
        }
        let (path, payload) = match pattern {
            Pat::Or(or) => {
                let cases = or.cases.iter().map(|case| self.qualified(case));
                return quote!(#(#cases)|*);
            }
            Pat::Paren(paren) => {
                let inner = self.qualified(&paren.pat);
                return quote!((#inner));
            }
            Pat::Ident(syn::PatIdent {
                by_ref,
                mutability,
                ident,
                subpat: Some((at, inner)),
                ..
            }) => {
                let inner = self.qualified(inner);
                return quote!(#by_ref #mutability #ident #at #inner);
            }
            Pat::Ident(name) if !binds(&name.ident) => {
                (Some(&name.ident), &name.ident as &dyn ToTokens)
            }
            Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. }) => {
                (path.get_ident(), pattern as &dyn ToTokens)
            }
            _ => (None, pattern as &dyn ToTokens),
        };
        let owner = path.map(|name| self.event_enum_at(name.span())).into_iter();
        quote!(#(#owner::)* #payload)
    }

    /// Makes it an error if a capitalised name in a trigger is not in scope. Rust would bind it,
    /// and the row would match everything.
    pub(super) fn constant_checks(&self) -> TokenStream {
        let patterns = self.chart.rows.iter().filter_map(|row| row.pattern());
        let names = patterns
            .flat_map(constants)
            .filter(|name| *name != "None" && self.chart.find_event(name).is_none());
        let names: std::collections::BTreeSet<_> = names.collect();
        names
            .into_iter()
            .map(|name| quote::quote_spanned!(name.span()=> #[allow(unused_imports)] use #name as _;))
            .collect()
    }
}
