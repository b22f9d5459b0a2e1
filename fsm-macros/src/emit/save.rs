//! `Serialize` and `Deserialize` for the machine. The runtime knows the format; this supplies the
//! fields, and the tables that give timers and history their names.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::frame::{Access, Part};
use super::generics::{Chosen, angled, clause};
use super::names::{field_local, generated, plain};
use super::shape::Members;
use super::types::SERDE;
use super::{Emitter, number, when};
use crate::chart::{ROOT, Slot, StateId};
use crate::syntax::{Derive, text};

impl Emitter<'_> {
    pub(super) fn save_impls(&self) -> TokenStream {
        let asked: Vec<_> =
            self.machine.attrs.derives.iter().filter(|derive| derive.is_any_of(&SERDE)).collect();
        let each = asked.iter().map(|derive| {
            let condition = derive.condition.iter();
            let items = self.save_impl(derive);
            quote!(#(#[cfg(#condition)])* const _: () = { #items };)
        });
        let conditions = asked
            .iter()
            .map(|derive| derive.condition.as_ref())
            .collect::<Option<Vec<_>>>()
            .into_iter();
        let tables = when(!asked.is_empty() && cfg!(feature = "serde"), || {
            let tables = self.saved_tables();
            quote!(#(#[cfg(any(#(#conditions),*))])* #tables)
        });
        quote!(#tables #(#each)*)
    }

    fn save_impl(&self, derive: &Derive) -> TokenStream {
        if !cfg!(feature = "serde") {
            let message =
                "saving a machine needs the `serde` feature of `fsm-runtime`; add it in Cargo.toml";
            return syn::Error::new_spanned(&derive.path, message).into_compile_error();
        }
        if derive.is_any_of(&["Serialize"]) {
            self.serialize_impl()
        } else {
            self.deserialize_impl()
        }
    }

    fn saved_tables(&self) -> TokenStream {
        let position = |state: StateId| super::chart_data::option(state.checked_sub(1).map(number));
        let mut seen = BTreeMap::new();
        let timers = self.timers().into_iter().filter_map(|(id, slot)| {
            let row = &self.chart.rows[id];
            let timer = row.syntax.timer()?;
            let (source, slot, repeats) = (position(row.source), number(slot), timer.repeats);
            let mut key = format!("{} + {}({})", self.saved_name(row.source), if repeats { "every" } else { "after" }, text(&timer.length));
            let place = seen.entry(key.replace(' ', "")).and_modify(|count| *count += 1).or_insert(1);
            if *place > 1 {
                key = format!("{key} #{place}");
            }
            Some(quote!(__fsm::save::Timer { key: #key, source: #source, slot: #slot, repeats: #repeats }))
        });
        let watches = self
            .watched()
            .map(|(state, slot)| (position(state), number(slot)))
            .map(|(state, slot)| quote!((#state, #slot)));
        let remembered = self.layout.remembered.iter().map(|state| number(state - 1));
        let header = self.impl_header(Some(quote!(__fsm::save::Saved)));
        quote! {
            #header {
                const TIMERS: &'static [__fsm::save::Timer] = &[#(#timers),*];
                const WATCHES: &'static [(__fsm::Option<usize>, usize)] = &[#(#watches),*];
                const REMEMBERED: &'static [usize] = &[#(#remembered),*];
            }
        }
    }

    fn watched(&self) -> impl Iterator<Item = (StateId, usize)> {
        (0..self.chart.states.len())
            .flat_map(|state| self.layout.watches.of(state).map(move |slot| (state, slot)))
    }

    fn saved_name(&self, state: StateId) -> String {
        match self.serde_names(state, "rename").pop() {
            Some(name) => name,
            None if state == ROOT => "_".to_owned(),
            None => plain(&self.chart.states[state].name),
        }
    }

    /// The states that have fields, the machine included.
    fn owners(&self) -> impl Iterator<Item = StateId> + Clone {
        (0..self.chart.states.len()).filter(|&state| !self.chart.states[state].fields.is_empty())
    }

    fn generics_of_fields(&self, state: StateId) -> Chosen {
        self.generics.named_by(self.chart.states[state].fields.iter().map(|field| &field.ty))
    }

    /// A struct of each state's fields, owned or behind a `lifetime`, and `__Fields` to hold them all.
    fn field_structs(&self, derive: TokenStream, lifetime: Option<TokenStream>) -> TokenStream {
        let attributes = quote!(#[derive(__fsm::serde::#derive)] #[serde(crate = "__fsm::serde")]);
        let reference = lifetime.as_ref().map(|lifetime| quote!(&#lifetime));
        let structs = self.owners().map(|state| {
            let fields = self.chart.states[state].fields.iter().map(|field| {
                let (attrs, name, ty) =
                    (field.attrs.named(&["serde"]), generated(&field.name), &field.ty);
                quote!(#(#attrs)* #name: #reference #ty,)
            });
            let (name, generics) = (fields_struct(state), self.generics_of_fields(state));
            let (params, bounds) = (
                self.generics.declare_after(lifetime.clone(), &generics),
                self.generics.bounds(&generics),
            );
            quote!(#attributes pub struct #name #params #bounds { #(#fields)* })
        });
        let members = self.owners().map(|state| {
            let (name, member, ty) =
                (self.saved_name(state), fields_member(state), format_ident!("S{state}"));
            let aliases = self.serde_names(state, "alias");
            quote!(#[serde(rename = #name #(, alias = #aliases)*)] #member: __fsm::Option<#ty>,)
        });
        let params =
            angled(self.owners().map(|state| format_ident!("S{state}")).map(|ty| quote!(#ty)));
        quote!(#(#structs)* #attributes struct __Fields #params { #(#members)* })
    }

    /// The names that `#[serde(key = "…")]` gives a state.
    fn serde_names(&self, state: StateId, key: &str) -> Vec<String> {
        let attrs = self.chart.states[state].attrs.named(&["serde"]).filter(|_| state != ROOT);
        let options = attrs.filter_map(|attr| {
            attr.parse_args_with(
                syn::punctuated::Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated,
            )
            .ok()
        });
        let name = |option: syn::Meta| {
            if let syn::Meta::NameValue(option) = &option
                && option.path.is_ident(key)
                && let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. }) = &option.value
            {
                return Some(name.value());
            }
            None
        };
        options.flatten().filter_map(name).collect()
    }

    fn fields_type(&self, state: StateId, lifetime: Option<TokenStream>) -> TokenStream {
        let (name, generics) = (fields_struct(state), self.generics_of_fields(state));
        let arguments = angled(lifetime.into_iter().chain(self.generics.arguments(&generics)));
        quote!(#name #arguments)
    }

    /// `impl … for Machine where …`, asking of generic parts just what serde's derives ask of them.
    fn save_header(
        &self,
        lifetime: Option<TokenStream>,
        implemented: TokenStream,
        fields: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let own = &self.generics.machine;
        let generic =
            self.owners().filter(|&state| !self.generics_of_fields(state).is_empty()).map(fields);
        let deferred = (self.layout.defers && !own.is_empty()).then(|| self.deferred_type());
        let needs = generic.chain(deferred).map(|part| quote!(#part: #implemented));
        let (params, ty, bounds) = (
            self.generics.declare_after(lifetime, own),
            self.machine_type(),
            clause(self.generics.predicates(own).chain(needs)),
        );
        quote!(#[allow(private_bounds)] impl #params #implemented for #ty #bounds)
    }

    fn serialize_impl(&self) -> TokenStream {
        let (frame, layout) = (&self.reading_frame(), &self.layout);
        let structs = self.field_structs(quote!(Serialize), Some(quote!('__save)));
        let header = self.save_header(None, quote!(__fsm::serde::Serialize), |state| {
            let ty = self.fields_type(state, Some(quote!('__save)));
            quote!(for<'__save> #ty)
        });
        let gather = self.for_active(frame, ROOT, &|state| {
            let fields: Vec<_> = self
                .chart
                .fields_of(state)
                .map(|field| (Part::Field(field), generated(&self.chart.field(field).name)))
                .collect();
            when(!fields.is_empty(), || {
                let (loans, names) = (
                    self.lend(frame, &fields, Access::Read).statements(),
                    fields.iter().map(|(_, name)| name),
                );
                let (member, ty) = (fields_member(state), fields_struct(state));
                quote!(fields.#member = { #loans __fsm::Some(#ty { #(#names),* }) };)
            })
        });
        let (members, queue) = (self.owners().map(fields_member), &self.names.deferred);
        let clocks = if layout.has_clocks() {
            frame.clocks.clone()
        } else {
            quote!(__fsm::Clocks::<0, 0>::STOPPED)
        };
        let history = if layout.remembered.is_empty() { quote!([]) } else { frame.history.clone() };
        let deferred = if layout.defers {
            quote!(self.#queue)
        } else {
            quote!(<__fsm::Ring<(), 0> as __fsm::Queue>::EMPTY)
        };
        quote! {
            #structs
            #header {
                fn serialize<__S: __fsm::serde::Serializer>(&self, serializer: __S) -> __fsm::Result<__S::Ok, __S::Error> {
                    let mut fields = __Fields { #(#members: __fsm::None),* };
                    #gather
                    __fsm::save::store::<Self, __S, _, _, _>(self.__active(), fields, &#clocks, &#history, &#deferred, serializer)
                }
            }
        }
    }

    fn deserialize_impl(&self) -> TokenStream {
        let (names, layout) = (&self.names, &self.layout);
        let structs = self.field_structs(quote!(Deserialize), None);
        let header = self.save_header(
            Some(quote!('__de)),
            quote!(__fsm::serde::Deserialize<'__de>),
            |state| self.fields_type(state, None),
        );
        let fields = angled(self.owners().map(|state| self.fields_type(state, None)));
        let queue = if layout.defers {
            self.queue_type(&quote!(__fsm))
        } else {
            quote!(__fsm::Ring<__fsm::serde::de::IgnoredAny, 0>)
        };
        let [rows, watched, words, timers, watches, history] = [
            self.timers().len(),
            self.watched().count(),
            self.state_words(),
            layout.timers.total(),
            layout.watches.total(),
            layout.remembered.len(),
        ]
        .map(number);

        let (unpack, _) = self.unpack(ROOT);
        let machine = self.machine_value(self.loaded_child(ROOT));
        let deferred = when(layout.defers, || {
            let member = &names.deferred;
            quote!(machine.#member = loaded.deferred;)
        });
        quote! {
            #structs
            #header {
                fn deserialize<__D: __fsm::serde::Deserializer<'__de>>(deserializer: __D) -> __fsm::Result<Self, __D::Error> {
                    let loaded = __fsm::save::load::<Self, #rows, #watched, __Fields #fields, #queue, __D, #words, #timers, #watches, #history>(deserializer)?;
                    let (clocks, history) = (loaded.clocks, loaded.history);
                    #unpack
                    let mut machine = #machine;
                    #deferred
                    __fsm::Ok(machine)
                }
            }
        }
    }

    /// The statement that puts a loaded state's fields in locals, and those as members.
    fn unpack(&self, state: StateId) -> (TokenStream, Members) {
        let members = self.field_members(state);
        let statement = when(!members.is_empty(), || {
            let (ty, member) = (fields_struct(state), fields_member(state));
            let id = super::chart_data::option((state != ROOT).then(|| self.id(state)));
            let (names, locals) = (
                members.iter().map(|(name, _)| name),
                self.chart.fields_of(state).map(|field| field_local(self.chart, field)),
            );
            quote!(let #ty { #(#names: #locals),* } = __fsm::save::fields_of::<Self, _, __D::Error>(loaded.fields.#member, #id)?;)
        });
        (statement, members)
    }

    fn loaded_state(&self, state: StateId) -> TokenStream {
        let (unpack, mut members) = self.unpack(state);
        members.extend(self.slots_of(state).into_iter().map(|slot| match slot {
            Slot::Child(_) => (self.member_of(slot), self.loaded_child(state)),
            Slot::Region(region) => (self.member_of(slot), self.loaded_state(region)),
        }));
        let value = self.shape(state, members);
        if unpack.is_empty() { value } else { quote!({ #unpack #value }) }
    }

    fn loaded_child(&self, parent: StateId) -> TokenStream {
        let node = &self.chart.states[parent];
        let arms = node.children.iter().map(|&child| {
            let (position, value) = (self.position(child), self.loaded_state(child));
            let test = when(
                node.children.last() != Some(&child),
                || quote!(if loaded.active.contains(#position)),
            );
            quote!(() #test => #value,)
        });
        quote!(match () { #(#arms)* })
    }
}

fn fields_struct(state: StateId) -> Ident {
    format_ident!("__Fields{state}")
}

fn fields_member(state: StateId) -> Ident {
    format_ident!("of_{state}")
}
