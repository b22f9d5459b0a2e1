//! The machine's struct, and the types that mirror its chart.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::generics::Chosen;
use super::names::{plain, region_struct};
use super::{Emitter, number, when};
use crate::chart::{Kind, ROOT, Slot, StateId};
use crate::syntax::Derive;

/// The derives that a type gets unasked if it holds no user data, with their modules in `core`.
const UNASKED: [(&str, &str); 6] = [
    ("Clone", "clone"),
    ("Copy", "marker"),
    ("Debug", "fmt"),
    ("PartialEq", "cmp"),
    ("Eq", "cmp"),
    ("Hash", "hash"),
];

pub const SERDE: [&str; 2] = ["Serialize", "Deserialize"];

/// The derives on a machine that reach its parts.
const INHERITED: [&str; 10] = [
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
];

/// What a generated type holds, which decides what it derives unasked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    UserData,
    /// No user data, but a copy would be a second machine.
    Machine,
    Plain,
}

impl Contents {
    pub fn of(has_data: bool) -> Self {
        if has_data { Self::UserData } else { Self::Plain }
    }
}

/// The `derive` attributes of a type.
pub fn derives<'d>(asked: impl IntoIterator<Item = &'d Derive>, contents: Contents) -> TokenStream {
    let unasked = UNASKED.iter().filter(|(name, _)| {
        contents == Contents::Plain || contents == Contents::Machine && *name != "Copy"
    });
    let names: Vec<_> = unasked.clone().map(|(name, _)| *name).collect();
    let mut paths: Vec<_> = unasked
        .map(|pair| [pair.0, pair.1].map(super::signature::ident))
        .map(|[name, module]| quote!(::core::#module::#name))
        .collect();
    let mut conditional = TokenStream::new();
    for Derive { path, condition } in asked.into_iter().filter(|derive| !derive.is_any_of(&names)) {
        match condition {
            Some(condition) => conditional.extend(quote!(#[cfg_attr(#condition, derive(#path))])),
            None => paths.push(quote!(#path)),
        }
    }
    let always = when(!paths.is_empty(), || quote!(#[derive(#(#paths),*)]));
    quote!(#always #conditional)
}

impl Emitter<'_> {
    pub(super) fn machine_struct(&self) -> TokenStream {
        let (machine, names, layout, runtime) =
            (self.machine, &self.names, &self.layout, self.runtime);
        let support = quote!(#runtime::__private);
        let fields = self.chart.states[ROOT].fields.iter().map(
            |crate::syntax::Field { attrs, vis, name, ty, .. }| {
                let attrs = attrs.except(&["serde"]);
                quote!(#(#attrs)* #vis #name: #ty,)
            },
        );

        let (state, clocks, history, deferred) =
            (&names.state, &names.clocks, &names.history, &names.deferred);
        let ty = self.slot_type(Slot::Child(ROOT));
        let mut members = if layout.can_be_apart {
            quote!(#state: ::core::option::Option<#ty>,)
        } else {
            quote!(#state: #ty,)
        };
        let (clocks_type, history_type) = (self.clocks_type(support.clone()), self.history_type());
        members.extend(when(layout.has_clocks(), || quote!(#clocks: #clocks_type,)));
        members.extend(when(!layout.remembered.is_empty(), || quote!(#history: #history_type,)));
        members.extend(when(layout.defers, || {
            let queue = self.queue_type(&support);
            quote!(#deferred: #queue,)
        }));

        let (contents, table) = (self.machine_contents(), when(self.hints, || self.table_doc()));
        let derives = derives(
            machine.attrs.derives.iter().filter(|derive| !derive.is_any_of(&SERDE)),
            contents,
        );
        let (attrs, vis, name) = (machine.attrs.except(&["serde"]), &machine.vis, &machine.name);
        let (params, bounds) = (
            self.generics.declare_type(&self.generics.machine),
            self.generics.bounds(&self.generics.machine),
        );
        quote! {
            #derives
            #(#attrs)*
            #table
            #[allow(dead_code, missing_docs)]
            #vis struct #name #params #bounds { #(#fields)* #members }
        }
    }

    pub(super) fn machine_contents(&self) -> Contents {
        if self.layout.has_data[ROOT] || self.defers_user_data() {
            Contents::UserData
        } else {
            Contents::Machine
        }
    }

    pub(super) fn clocks_type(&self, support: TokenStream) -> TokenStream {
        let (timers, watches) =
            (number(self.layout.timers.total()), number(self.layout.watches.total()));
        quote!(#support::Clocks<#timers, #watches>)
    }

    pub(super) fn history_type(&self) -> TokenStream {
        let (id, count) = (&self.names.id, number(self.layout.remembered.len()));
        quote!([::core::option::Option<#id>; #count])
    }

    /// The attributes of a type that is a part of the machine.
    pub(super) fn part_attributes(&self, contents: Contents) -> TokenStream {
        let attrs = &self.machine.attrs;
        let (derives, shared) = (
            derives(attrs.derives.iter().filter(|derive| derive.is_any_of(&INHERITED)), contents),
            attrs.named(&["cfg", "serde", "allow"]),
        );
        quote!(#derives #(#shared)* #[allow(dead_code, missing_docs)])
    }

    pub(super) fn state_types(&self) -> TokenStream {
        let states = 0..self.chart.states.len();
        let enums = states
            .filter(|&state| self.chart.states[state].kind == Kind::Compound)
            .map(|state| self.children_enum(state));
        let regions = self
            .chart
            .ids()
            .filter(|&state| self.chart.is_region(state) && !self.is_bare_region(state));
        enums.chain(regions.map(|region| self.region_struct(region))).collect()
    }

    fn children_enum(&self, parent: StateId) -> TokenStream {
        let node = &self.chart.states[parent];
        let variants = node.children.iter().map(|&child| {
            let (attrs, name, members) = (
                &self.chart.states[child].attrs.plain,
                &self.chart.states[child].name,
                self.members(child, None),
            );
            if members.is_empty() {
                quote!(#(#attrs)* #name,)
            } else {
                quote!(#(#attrs)* #name { #members },)
            }
        });
        let doc = match parent {
            ROOT => format!(" The active states of a `{}`, with their fields.", plain(&node.name)),
            _ => format!(" The active child of `{}`.", plain(&node.name)),
        };
        let head = self.type_head(Slot::Child(parent), quote!(enum));
        quote!(#[doc = #doc] #head { #(#variants)* })
    }

    fn region_struct(&self, region: StateId) -> TokenStream {
        let doc = format!(" The region `{}`.", plain(&self.chart.states[region].name));
        let (head, members) = (
            self.type_head(Slot::Region(region), quote!(struct)),
            self.members(region, Some(&self.machine.vis)),
        );
        if members.is_empty() {
            quote!(#[doc = #doc] #head;)
        } else {
            quote!(#[doc = #doc] #head { #members })
        }
    }

    fn type_head(&self, slot: Slot, keyword: TokenStream) -> TokenStream {
        let has_data = self.chart.within(slot).any(|state| self.layout.has_data[state]);
        let (attributes, vis) = (self.part_attributes(Contents::of(has_data)), &self.machine.vis);
        let (name, generics) = self.slot_name(slot);
        let (params, bounds) =
            (self.generics.declare_type(&generics), self.generics.bounds(&generics));
        quote!(#attributes #vis #keyword #name #params #bounds)
    }

    /// A state's fields and slots, as members of a struct or a variant.
    fn members(&self, state: StateId, vis: Option<&syn::Visibility>) -> TokenStream {
        let fields = self.chart.states[state].fields.iter().map(
            |crate::syntax::Field { attrs, name, ty, .. }| {
                let attrs = &attrs.plain;
                quote!(#(#attrs)* #vis #name: #ty,)
            },
        );
        let slots = self.slots_of(state).into_iter().map(|slot| {
            let (name, ty) = (self.member_of(slot), self.slot_type(slot));
            let docs = if let Slot::Region(region) = slot {
                self.chart.states[region].attrs.plain.as_slice()
            } else {
                &[]
            };
            quote!(#(#docs)* #vis #name: #ty,)
        });
        fields.chain(slots).collect()
    }

    /// The type of what stands in a slot.
    pub(super) fn slot_type(&self, slot: Slot) -> TokenStream {
        let (name, generics) = self.slot_name(slot);
        let arguments = self.generics.apply(&generics);
        quote!(#name #arguments)
    }

    fn slot_name(&self, slot: Slot) -> (Ident, Chosen) {
        let name = match slot {
            Slot::Region(region) if !self.is_bare_region(region) => {
                region_struct(self.chart, region)
            }
            Slot::Region(state) | Slot::Child(state) => self.names.children_enum(state).clone(),
        };
        let fields = self.chart.within(slot).flat_map(|state| &self.chart.states[state].fields);
        (name, self.generics.named_by(fields.map(|field| &field.ty)))
    }
}
