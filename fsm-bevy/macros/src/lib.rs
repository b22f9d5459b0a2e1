//! The macro behind `fsm_bevy::fsm!`. Depend on `fsm-bevy`, which exports it.
//!
//! It passes the machine on to `fsm_runtime::fsm!` with some attributes added, and writes beside it
//! the code that fetches the machine's parameters.

mod attributes;
mod component;

use fsm_syntax::errors::Errors;
use fsm_syntax::{Machine, cfg};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// Takes the path of `fsm-bevy`, a `;` and a machine. `fsm!` calls this with `$crate`.
#[doc(hidden)]
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut tokens = TokenStream::from(input).into_iter();
    let is_end = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ';');
    let bevy: TokenStream = tokens.by_ref().take_while(|token| !is_end(token)).collect();
    match cfg::expand(&bevy, tokens.collect()) {
        Ok(tokens) => expand(&bevy, tokens).into(),
        Err(items) => items.into(),
    }
}

fn expand(bevy: &TokenStream, tokens: TokenStream) -> TokenStream {
    // `fsm_runtime::fsm!` finds the same mistakes, and reports them.
    let Some(machine) = fsm_syntax::parse(tokens.clone(), &mut Errors::default()) else {
        return quote!(#bevy::__private::fsm! { #tokens });
    };
    let tokens = attributes::add(bevy, &machine, tokens);
    let component = derives(&machine, "Component").then(|| component::expand(bevy, &machine));
    quote! {
        #bevy::__private::fsm! { #tokens }
        #component
    }
}

fn derives(machine: &Machine, name: &str) -> bool {
    machine.attrs.derives.iter().any(|derive| derive.is_any_of(&[name]))
}
