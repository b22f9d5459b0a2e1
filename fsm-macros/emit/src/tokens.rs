//! Small pieces of generated code.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;

/// A number without a type suffix.
pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A name of the macro's own.
pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The macro's own hygiene, at the place of the user's token.
pub fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The tokens, or none.
pub fn when(condition: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if condition { tokens() } else { TokenStream::new() }
}

/// The parts, one after another. `collect` gives the same, but rustc takes far longer to compile it.
pub fn concat(parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for part in parts {
        tokens.extend([part]);
    }
    tokens
}

/// `Some(value)` or `None`.
pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(__fsm::Some(#value)),
        None => quote!(__fsm::None),
    }
}

/// The attribute of a function that is inlined always, or where the optimizer chooses to.
pub fn inline(is_forced: bool) -> TokenStream {
    if is_forced { quote!(#[inline(always)]) } else { quote!(#[inline]) }
}
