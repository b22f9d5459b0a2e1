//! What `#[serde(…)]` attributes say.

use fsm_syntax::is_named;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Meta, Token};

use super::Side;
use crate::when;

/// The options of all the `#[serde(…)]` attributes in one place.
#[derive(Clone, Default)]
pub struct SerdeOptions {
    options: Vec<Meta>,
    /// The attributes that do not parse. They are passed on, for serde to report.
    malformed: Vec<Attribute>,
}

impl SerdeOptions {
    pub fn new(attrs: &[Attribute]) -> Self {
        let mut all = Self::default();
        for attr in attrs.iter().filter(|attr| is_named(attr, "serde")) {
            match attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) {
                Ok(options) => all.options.extend(options),
                Err(_) => all.malformed.push(attr.clone()),
            }
        }
        all
    }

    /// Whether there is an option with any of these names.
    pub fn has(&self, names: &[&str]) -> bool {
        self.options.iter().any(|option| is_any_of(option, names))
    }

    /// The string of each `name = "…"`.
    pub fn values(&self, name: &str) -> Vec<LitStr> {
        self.options.iter().filter_map(|option| value(option, name)).collect()
    }

    pub fn value(&self, name: &str) -> Option<LitStr> {
        self.values(name).pop()
    }

    /// The string of `name = "…"`, or of `name(serialize = "…")` for that side.
    pub fn value_for(&self, name: &str, side: Side) -> Option<LitStr> {
        let of_one_side = |option: &Meta| {
            let list = option.require_list().ok().filter(|list| list.path.is_ident(name))?;
            let sides = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            sides.ok()?.iter().find_map(|own| value(own, side.pick("serialize", "deserialize")))
        };
        self.value(name).or_else(|| self.options.iter().find_map(of_one_side))
    }

    /// The name that something is saved under, and then the others that load as it.
    pub fn names(&self, written: String) -> Vec<String> {
        let renamed = |side| self.value_for("rename", side).map(|name| name.value());
        let mut names = vec![renamed(Side::Serialize).unwrap_or(written)];
        let others = self.values("alias").into_iter().map(|alias| alias.value());
        for name in renamed(Side::Deserialize).into_iter().chain(others) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The Rust code in the string of `name = "…"`.
    pub fn code(&self, name: &str) -> Option<TokenStream> {
        self.value(name).map(|text| code(&text))
    }

    /// The function that stands in for the trait of one side.
    pub fn function(&self, side: Side) -> Option<TokenStream> {
        let name = side.pick(quote!(serialize), quote!(deserialize));
        let in_module = || self.code("with").map(|module| quote!(#module::#name));
        self.code(side.pick("serialize_with", "deserialize_with")).or_else(in_module)
    }

    /// Whether one side leaves this out.
    pub fn skips(&self, side: Side) -> bool {
        self.has(&["skip", side.pick("skip_serializing", "skip_deserializing")])
    }

    /// Moves the options with these names to another place.
    pub fn move_to(&mut self, other: &mut Self, names: &[&str]) {
        other.options.extend(self.options.extract_if(.., |option| is_any_of(option, names)));
    }

    /// The options with these names, as an attribute.
    pub fn only(&self, names: &[&str]) -> TokenStream {
        attribute(self.options.iter().filter(|option| is_any_of(option, names)).collect())
    }

    /// All the other options, as attributes.
    pub fn except(&self, names: &[&str]) -> TokenStream {
        let kept = attribute(self.options.iter().filter(|own| !is_any_of(own, names)).collect());
        let malformed = &self.malformed;
        quote!(#kept #(#malformed)*)
    }
}

/// The Rust code in a string.
pub fn code(text: &LitStr) -> TokenStream {
    text.parse().unwrap_or_else(syn::Error::into_compile_error)
}

fn is_any_of(option: &Meta, names: &[&str]) -> bool {
    names.iter().any(|name| option.path().is_ident(name))
}

fn value(option: &Meta, name: &str) -> Option<LitStr> {
    let pair = option.require_name_value().ok().filter(|pair| pair.path.is_ident(name))?;
    syn::parse2(pair.value.to_token_stream()).ok()
}

fn attribute(options: Vec<&Meta>) -> TokenStream {
    when(!options.is_empty(), || quote!(#[serde(#(#options),*)]))
}
