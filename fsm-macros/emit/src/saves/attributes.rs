//! Makes a field's serde attributes mean on a `&T` or a `Field<T>` what they would on a `T`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};
use syn::Type;

use super::Side;
use super::options::{SerdeOptions, code};
use crate::plan::{Chosen, Plan, angled};
use crate::when;

/// The options that [`Adapters`] rewrites, or that generated code acts on.
const REWRITTEN: [&str; 5] =
    ["default", "with", "serialize_with", "deserialize_with", "skip_serializing_if"];

/// The bound for a type such as `C::Item`, which serde infers only where the type stands alone.
pub fn inferred_bound(
    plan: &Plan,
    ty: &Type,
    is_machine: bool,
    options: &SerdeOptions,
    side: Side,
) -> TokenStream {
    let is_generic = |tokens: &dyn ToTokens| !plan.generics.named_by([tokens]).is_empty();
    let is_projection = matches!(ty, Type::Path(ty) if ty.qself.is_some()
        || ty.path.segments.len() > 1 && is_generic(&ty.path.segments[0].ident));
    let is_inferred =
        !options.skips(side) && options.function(side).is_none() && !options.has(&["bound"]);
    when(is_inferred && (is_projection || is_machine) && is_generic(ty), || {
        let bound = side.bound();
        let bound = quote!(#ty: #bound).to_string();
        quote!(#[serde(bound = #bound)])
    })
}

/// The functions of one type that pass a field on to the user's functions as its own type.
pub struct Adapters<'p> {
    plan: &'p Plan<'p>,
    owner: &'p Ident,
    generics: &'p Chosen,
    functions: Vec<TokenStream>,
}

impl<'p> Adapters<'p> {
    pub fn new(plan: &'p Plan<'p>, owner: &'p Ident, generics: &'p Chosen) -> Self {
        Self { plan, owner, generics, functions: Vec::new() }
    }

    /// The attributes of a member that is a reference to a field of this type.
    pub fn for_reference(&mut self, ty: &Type, options: &SerdeOptions) -> TokenStream {
        let mut attrs = options.except(&REWRITTEN);
        let bounds = options.value_for("bound", Side::Serialize).map(|bounds| code(&bounds));
        if let Some(function) = options.code("skip_serializing_if") {
            let path = self.add(quote!((value: &&#ty) -> bool where #bounds { #function(*value) }));
            attrs.extend(quote!(#[serde(skip_serializing_if = #path)]));
        }
        if let Some(function) = options.function(Side::Serialize) {
            let path = self.add(quote! {
                <__S: __fsm::serde::Serializer>(value: &&#ty, to: __S) -> __fsm::Result<__S::Ok, __S::Error>
                where #bounds { #function(*value, to) }
            });
            attrs.extend(quote!(#[serde(serialize_with = #path)]));
        }
        attrs
    }

    /// The attributes of a member that is a `Field` of this type.
    pub fn for_field(&mut self, ty: &Type, options: &SerdeOptions) -> TokenStream {
        let generics = &self.plan.generics;
        let mut attrs = options.except(&REWRITTEN);
        attrs.extend(quote!(#[serde(default = "__fsm::save::Field::missing")]));

        let mut lifetimes = generics.named_by([ty]).only(&|param| generics.is_lifetime(param));
        let is_reference = matches!(option_of(ty).unwrap_or(ty), Type::Reference(_));
        if !(is_reference || options.has(&["borrow"])) || options.skips(Side::Deserialize) {
            lifetimes = Chosen::default();
        }
        if !lifetimes.is_empty() && !options.has(&["borrow"]) {
            attrs.extend(quote!(#[serde(borrow)]));
        }
        if let Some(function) = options.function(Side::Deserialize) {
            let lifetimes = generics.arguments(&lifetimes);
            let bounds = options.value_for("bound", Side::Deserialize).map(|bounds| code(&bounds));
            let path = self.add(quote! {
                <'de, __D: __fsm::serde::Deserializer<'de>>(from: __D)
                    -> __fsm::Result<__fsm::save::Field<#ty>, __D::Error>
                where #('de: #lifetimes,)* #bounds
                { #function(from).map(__fsm::save::Field::present) }
            });
            attrs.extend(quote!(#[serde(deserialize_with = #path)]));
        }
        attrs
    }

    /// The attribute of a payload that stands for an event which cannot be loaded.
    pub fn refusing(&mut self, event: &str) -> TokenStream {
        let path = self.add(quote! {
            <'de, __D: __fsm::serde::Deserializer<'de>>(_: __D) -> __fsm::Result<__fsm::Infallible, __D::Error>
            { __fsm::save::unkept_event(#event) }
        });
        quote!(#[serde(deserialize_with = #path)])
    }

    /// Adds a function, given all that follows its name. Gives its path as serde wants it.
    fn add(&mut self, rest: TokenStream) -> String {
        let name = format_ident!("__adapter{}", self.functions.len());
        self.functions.push(quote!(fn #name #rest));
        let owner = self.owner;
        let turbofish = self.plan.generics.turbofish(self.generics);
        quote!(#owner #turbofish::#name).to_string()
    }

    /// The impl with all the functions.
    pub fn finish(self, side: Side) -> TokenStream {
        let Self { plan, owner, generics, functions } = self;
        let params = plan.generics.declare(generics);
        let loan = side.loan().map(|_| quote!('_));
        let arguments = angled(loan.into_iter().chain(plan.generics.arguments(generics)));
        let bounds = plan.generics.bounds(generics);
        when(
            !functions.is_empty(),
            || quote!(impl #params #owner #arguments #bounds { #(#functions)* }),
        )
    }
}

/// The `T` of `Option<T>`.
pub fn option_of(ty: &Type) -> Option<&Type> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let last = path.segments.last().filter(|last| last.ident == "Option")?;
    let is_of_std = |module: &syn::PathSegment| module.ident == "option";
    match &last.arguments {
        syn::PathArguments::AngleBracketed(arguments)
            if path.segments.iter().nth_back(1).is_none_or(is_of_std)
                && let Some(syn::GenericArgument::Type(inner)) = arguments.args.first() =>
        {
            Some(inner)
        }
        _ => None,
    }
}
