//! The attributes that a machine gains in Bevy.

use fsm_syntax::{Machine, is_named, mentioned_names};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Attribute;

use crate::derives;

/// The machine's tokens with these attributes, as far as they apply:
///
/// ```text
/// #[fsm(listener = listen, derive_parts(Reflect))]
/// #[component(map_entities)]
/// ```
pub fn add(bevy: &TokenStream, machine: &Machine, tokens: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(tokens);
    let mut head = quote!(#[fsm(listener = #bevy::__private::listen)]);
    if maps_entities(machine) {
        head.extend(quote!(#[component(map_entities)]));
    }
    let reflect = machine.attrs.derives.iter().find(|derive| derive.is_any_of(&["Reflect"]));
    if let Some(reflect) =
        reflect.filter(|_| !has_option(&machine.attrs.plain, "reflect", "opaque"))
    {
        let path = &reflect.path;
        head.extend(quote!(#[fsm(derive_parts(#path))]));
    }
    // After the user's attributes, since `component` must follow its derive.
    let is_attribute =
        |pair: &&[TokenTree]| matches!(&pair[0], TokenTree::Punct(it) if it.as_char() == '#');
    let end = 2 * tokens.chunks_exact(2).take_while(is_attribute).count();
    tokens.splice(end..end, head);
    tokens.into_iter().collect()
}

/// Whether the machine's entities are remapped through reflection, and not in a way of the user's own.
pub fn maps_entities(machine: &Machine) -> bool {
    derives(machine, "Component")
        && derives(machine, "Reflect")
        && !has_option(&machine.attrs.plain, "component", "map_entities")
}

/// Whether there is an attribute such as `#[name(option)]`.
fn has_option(attrs: &[Attribute], name: &str, option: &str) -> bool {
    let mut named = attrs.iter().filter(|attr| is_named(attr, name));
    named.any(|attr| mentioned_names(attr.meta.to_token_stream()).iter().any(|word| word == option))
}
