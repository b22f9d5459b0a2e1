//! `#[fsm(typestate)]`: a wrapper that has the state in its type. Each method calls `handle`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::generics::angled;
use super::names::{free_name, generated, plain, snake_case};
use super::signature::ident;
use super::types::{Contents, derives};
use super::{Emitter, when};
use crate::chart::StateId;
use crate::check::typestate::{self, Landing};

impl Emitter<'_> {
    pub(super) fn typestate(&self) -> TokenStream {
        when(self.machine.attrs.typestate.is_some(), || {
            let mut taken = BTreeSet::from(["into_inner".to_owned()]);
            let names: Vec<_> = (self.chart.events.iter())
                .map(|event| {
                    free_name(&snake_case(&plain(&event.ident)), |name| {
                        !taken.insert(name.to_owned())
                    })
                })
                .collect();
            let states = self.chart.ids().map(|state| {
                self.typed_methods(
                    state,
                    &names,
                    typestate::landings(self.chart, state, self.layout.defers),
                )
            });
            let shared = self.typed_impls();
            self.configured([self.typed_types()], quote!(#shared #(#states)*))
        })
    }

    fn typed_name(&self, prefix: &str) -> Ident {
        ident(&format!("{prefix}{}", plain(&self.machine.name)))
    }

    fn marker_module(&self) -> Ident {
        ident(&format!("{}_state", snake_case(&plain(&self.machine.name))))
    }

    /// The wrapper, in a state or in the parameter that stands for one.
    fn typed(&self, marker: TokenStream) -> TokenStream {
        let (name, arguments) = (
            self.typed_name("Typed"),
            angled(self.generics.arguments(&self.generics.machine).chain([marker])),
        );
        quote!(#name #arguments)
    }

    fn typed_in(&self, state: StateId) -> TokenStream {
        let (module, name) = (self.marker_module(), self.names.of(state));
        self.typed(quote!(#module::#name))
    }

    fn any_type(&self) -> TokenStream {
        let (name, arguments) =
            (self.typed_name("Any"), self.generics.apply(&self.generics.machine));
        quote!(#name #arguments)
    }

    /// The machine's generic parameters, and `InState`.
    fn typed_params(&self) -> TokenStream {
        angled(self.generics.declarations(&self.generics.machine).chain([quote!(InState)]))
    }

    fn typed_types(&self) -> TokenStream {
        let (machine, own) = (self.machine, &self.generics.machine);
        let (vis, inner, name) = (&machine.vis, self.machine_type(), plain(&machine.name));
        let (typed, any, module) =
            (self.typed_name("Typed"), self.typed_name("Any"), self.marker_module());
        let (params, typed_params, bounds) =
            (self.generics.declare(own), self.typed_params(), self.generics.bounds(own));
        let shared = machine.attrs.named(&["cfg", "allow"]);
        let shared = quote!(#(#shared)* #[allow(dead_code, missing_docs)]);
        let asked = machine
            .attrs
            .derives
            .iter()
            .filter(|derive| derive.is_any_of(&["Clone", "Debug", "PartialEq", "Eq", "Hash"]));
        let (derived, marker_derives) =
            (derives(asked, self.machine_contents()), derives([], Contents::Plain));
        let states: Vec<_> = self.chart.ids().map(|state| self.names.of(state)).collect();
        let wrappers = self.chart.ids().map(|state| self.typed_in(state));
        let docs = [
            format!(" The states of `{name}` as types, for `{typed}`."),
            format!(
                " A `{name}` whose state is in its type, with a method for each event that the state takes."
            ),
            format!(" A `{typed}` in a state that is known only at run time."),
        ];
        let [module_doc, typed_doc, any_doc] = docs;
        quote! {
            #[doc = #module_doc]
            #shared
            #vis mod #module { #(#marker_derives pub struct #states;)* }
            #[doc = #typed_doc]
            #derived
            #shared
            #[must_use]
            #vis struct #typed #typed_params #bounds { inner: #inner, in_state: ::core::marker::PhantomData<InState> }
            #[doc = #any_doc]
            #derived
            #shared
            #[must_use]
            #vis enum #any #params #bounds { #(#states(#wrappers),)* }
        }
    }

    fn typed_impls(&self) -> TokenStream {
        let (vis, own, inner) = (&self.machine.vis, &self.generics.machine, self.machine_type());
        let (params, typed_params, bounds) =
            (self.generics.declare(own), self.typed_params(), self.generics.bounds(own));
        let (typed, any, header) =
            (self.typed(quote!(InState)), self.any_type(), self.impl_header(None));
        let arms = self.chart.ids().map(|state| {
            let (id, name, (_, wrapped)) =
                (self.id(state), self.names.of(state), self.landed(Some(state)));
            quote!(#id => Self::#name(#wrapped),)
        });
        let (output, wrapped) = self.landed(typestate::start(self.chart));
        let head = self.public("start_typed", &self.generics.call, TokenStream::new(), output);
        let start = self.call_public(quote!(Self::start), &self.generics.call, TokenStream::new());
        let (or_fail, started) = (when(self.is_fallible(), || quote!(?)), self.ok(wrapped));
        quote! {
            #header {
                /// Starts a machine whose state is in its type.
                #head { let inner = #start #or_fail; #started }
            }
            impl #typed_params #typed #bounds {
                /// The plain machine.
                #[inline]
                #vis fn into_inner(self) -> #inner { self.inner }
            }
            impl #typed_params ::core::ops::Deref for #typed #bounds {
                type Target = #inner;
                #[inline]
                fn deref(&self) -> &#inner { &self.inner }
            }
            impl #params ::core::convert::From<#inner> for #any #bounds {
                #[inline]
                fn from(inner: #inner) -> Self { match __fsm::Machine::leaf(&inner) { #(#arms)* } }
            }
        }
    }

    /// The type of the machine `inner` once it has landed, and its value.
    fn landed(&self, landing: Landing) -> (TokenStream, TokenStream) {
        let typed = self.typed_name("Typed");
        match landing {
            Some(state) => (
                self.typed_in(state),
                quote!(#typed { inner, in_state: ::core::marker::PhantomData }),
            ),
            None => (self.any_type(), quote!(::core::convert::From::from(inner))),
        }
    }

    fn typed_methods(
        &self,
        state: StateId,
        names: &[Ident],
        landings: BTreeMap<usize, Landing>,
    ) -> TokenStream {
        let (own, typed) = (&self.generics.machine, self.typed_in(state));
        let (params, bounds) = (self.generics.declare(own), self.generics.bounds(own));
        let methods = landings.into_iter().map(|(event, landing)| {
            self.typed_method(&names[event], self.chart.events[event], landing)
        });
        quote!(impl #params #typed #bounds { #(#methods)* })
    }

    fn typed_method(&self, name: &Ident, event: &syn::Variant, landing: Landing) -> TokenStream {
        let (vis, generics, owner, variant) = (
            &self.machine.vis,
            &self.generics.event_call,
            &self.names.event,
            generated(&event.ident),
        );
        let values: Vec<_> = (event.fields.iter().enumerate())
            .map(|(position, field)| {
                field.ident.as_ref().map_or_else(|| format_ident!("value{position}"), generated)
            })
            .collect();
        let (types, members) = (event.fields.iter().map(|field| &field.ty), event.fields.members());
        let (mut output, wrapped) = self.landed(landing);
        let handle = self.call_public(quote!(inner.handle), generics, quote!(event,));
        let mut body = quote!(#handle; #wrapped);
        let mut doc = format!(" Gives the machine `{}`.", plain(&event.ident));
        if self.is_fallible() {
            let (error, inner) = (self.error_type(), self.machine_type());
            output = quote!(__fsm::Result<#output, (#error, #inner)>);
            body = quote!(match #handle { __fsm::Ok(_) => __fsm::Ok(#wrapped), __fsm::Err(error) => __fsm::Err((error, inner)) });
            doc += "\n\n # Errors\n\n The first error of the step, and the machine.";
        }
        let (asyncness, context) = (self.asyncness(), self.context_params());
        let head =
            self.function(name, generics, quote!(self, #(#values: #types,)* #context), output);
        quote! {
            #[doc = #doc]
            #[inline]
            #[allow(clippy::style, clippy::result_large_err)]
            #vis #asyncness #head {
                let event = #owner::#variant { #(#members: #values),* };
                let mut inner = self.inner;
                #body
            }
        }
    }
}
