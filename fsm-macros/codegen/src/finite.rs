//! `#[derive(Finite)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Fields, ItemEnum};

/// The impl of `Finite` for an enum without fields, or an error.
pub fn derive_finite(item: TokenStream) -> TokenStream {
    let is_plain = |item: &ItemEnum| {
        let are_units = item.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit));
        are_units && !item.variants.is_empty() && item.generics.params.is_empty()
    };
    let Some(ItemEnum { ident, variants, .. }) = syn::parse2(item).ok().filter(is_plain) else {
        let message = "`Finite` is derived for an enum whose variants have no fields; for another type, implement it";
        return quote!(::core::compile_error!(#message););
    };
    let count = variants.len();
    let numbers: Vec<_> = (0..count).collect();
    let variants: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let names = variants.iter().map(|variant| variant.unraw().to_string());
    quote! {
        impl ::fsm_runtime::Finite for #ident {
            const COUNT: usize = #count;

            fn to_index(&self) -> usize {
                match self { #(Self::#variants => #numbers,)* }
            }

            fn from_index(index: usize) -> ::core::option::Option<Self> {
                match index {
                    #(#numbers => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }

            fn write_name(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(match self { #(Self::#variants => #names,)* })
            }
        }
    }
}
