//! The fieldless enum of all states.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::names::plain;
use super::types::{Contents, SERDE, derives};

impl Emitter<'_> {
    pub(super) fn id_enum(&self) -> TokenStream {
        let (machine, id) = (self.machine, &self.names.id);
        let variants = self.chart.states[1..].iter().map(|state| {
            let (attrs, name) = (state.attrs.named(&["doc", "allow", "serde"]), &state.name);
            quote!(#(#attrs)* #name,)
        });
        let doc = format!(" The name of a state of `{}`.", plain(&machine.name));
        let derives = derives(
            machine.attrs.derives.iter().filter(|derive| derive.is_any_of(&SERDE)),
            Contents::Plain,
        );
        let (vis, shared) = (&machine.vis, machine.attrs.named(&["cfg", "serde", "allow"]));
        quote! {
            #[doc = #doc]
            #derives
            #[derive(::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #(#shared)*
            #[allow(dead_code, missing_docs)]
            #vis enum #id { #(#variants)* }
        }
    }

    pub(super) fn id_impls(&self) -> TokenStream {
        let (vis, id, machine) = (&self.machine.vis, &self.names.id, plain(&self.machine.name));
        let (all, names) = (
            self.chart.ids().map(|state| self.id(state)),
            self.chart.states[1..].iter().map(|state| plain(&state.name)),
        );
        // A state called `ALL` hides the inherent constant, so the trait's holds the list.
        quote! {
            impl #id {
                /// Every state, in the order of declaration.
                #vis const ALL: &'static [Self] = <Self as __fsm::StateId>::ALL;
                /// The state's name as written.
                #[inline]
                #[must_use]
                #vis const fn name(self) -> &'static str {
                    const NAMES: &[&str] = &[#(#names),*];
                    NAMES[self as usize]
                }
            }
            impl __fsm::StateId for #id {
                const ALL: &'static [Self] = &[#(#all),*];
                #[inline]
                fn name(self) -> &'static str { self.name() }
                #[inline]
                fn index(self) -> usize { self as usize }
            }
            impl __fsm::fmt::Display for #id {
                fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result { f.pad(self.name()) }
            }
            impl __fsm::FromStr for #id {
                type Err = __fsm::UnknownState;
                fn from_str(name: &str) -> __fsm::Result<Self, __fsm::UnknownState> { __fsm::parse_id(#machine, name) }
            }
        }
    }
}
