//! The `events` section.

use std::collections::HashSet;
use std::mem;

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Fields, GenericParam, Generics, Pat, Token, Type, Variant, parse_quote, token};

use crate::attributes::{Attributes, Site, Unsorted};
use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::fragments::reveal_type;
use crate::machine::contents;
use crate::recover::{
    attempt, broken_type, comma, each, eat_symbol, name, previous, refuse_elided, take_until, ty,
};
use crate::tokens::{is_block, is_punct};
use crate::{DeclaredEvents, Events, Machine, Trigger, binds, cfg, constants};

const LIFETIME: &str = "declare one that lasts a call, with `events<'a>`, and write `&'a`";

/// What follows the word `events`.
pub fn section(input: ParseStream, attrs: Unsorted, errors: &mut Errors) -> syn::Result<Events> {
    let keyword = Some(previous(input));
    depth::check(input, Piece::Head)?;
    let mut lifetimes: Generics = input.parse()?;
    let is_lifetime = |param: &GenericParam| matches!(param, GenericParam::Lifetime(_));
    if let Some(param) = lifetimes.params.iter().find(|param| !is_lifetime(param)) {
        let message = "`events` declares only lifetimes; put this parameter on the machine: `machine Name<T>`";
        let error = syn::Error::new_spanned(param, message);
        lifetimes.params = lifetimes.params.into_iter().filter(is_lifetime).collect();
        errors.push(error);
    }
    let opens_list =
        input.peek2(token::Brace) || input.peek2(token::Bracket) && input.peek(Token![:]);
    if (input.peek(Token![=]) || input.peek(Token![:])) && !opens_list {
        return Ok(outside(input, attrs, lifetimes, errors));
    }

    let attrs = attrs.sort(Site::Events, errors);
    let content = contents(input, "events", errors)?;
    let mut variants = Vec::new();
    let mut options = Vec::new();
    each(&content, ',', false, errors, |content, errors| {
        let mut variant = match attempt(content, depth::parse::<Variant>) {
            Ok(variant) if !content.peek(Token![:]) => variant,
            Ok(variant) => misshapen(content, variant.ident, None, errors),
            Err(error) => {
                Unsorted::parse(content)?;
                let name = name(content, "an event, such as `Push` or `Hit(u32)`")?;
                misshapen(content, name, Some(error), errors)
            }
        };
        remove_fields_that_are_off(&mut variant.fields);
        for field in &mut variant.fields {
            field.ty = reveal_type(mem::replace(&mut field.ty, Type::Verbatim(TokenStream::new())));
            refuse_elided(&mut field.ty, LIFETIME, errors);
        }
        let ends_in_brace = matches!(variant.fields, Fields::Named(_));
        let attrs = Unsorted::new(mem::take(&mut variant.attrs));
        if !attrs.is_off {
            let attrs = options.push_mut(attrs.sort(Site::Event, errors));
            variant.attrs = mem::take(&mut attrs.plain);
            variants.push(variant);
        }
        comma(content, ends_in_brace, errors)
    });
    Ok(Events::Declared(Box::new(DeclaredEvents { keyword, attrs, lifetimes, variants, options })))
}

fn remove_fields_that_are_off(fields: &mut Fields) {
    let list = match fields {
        Fields::Named(fields) => &mut fields.named,
        Fields::Unnamed(fields) => &mut fields.unnamed,
        Fields::Unit => return,
    };
    let is_on = |field: &syn::Field| !field.attrs.iter().any(cfg::is_off);
    if !list.iter().all(is_on) {
        *list = mem::take(list).into_iter().filter(is_on).collect();
    }
}

/// `= Type;`
fn outside(
    input: ParseStream,
    attrs: Unsorted,
    lifetimes: Generics,
    errors: &mut Errors,
) -> Events {
    let attrs = attrs.sort(Site::Events, errors);
    if let Some(derive) = attrs.derives.first() {
        let message = "derive this where the event type is declared";
        errors.push(syn::Error::new_spanned(&derive.path, message));
    } else if let Some(attr) = attrs.except(&["doc"]).next() {
        let message = "put this attribute where the event type is declared";
        errors.push(syn::Error::new_spanned(attr, message));
    } else if let Some((level, _)) = attrs.lints.first() {
        errors.at(
            level.span(),
            "no lint is about an event type of your own; put this before `machine`",
        );
    }
    if let Some(colon) = eat_symbol(input, ":") {
        errors.at(colon, "an event type of your own is written `events = Type;`");
    }
    eat_symbol(input, "=");
    let mut ty = Box::new(ty(input, errors));
    refuse_elided(&mut ty, LIFETIME, errors);
    if eat_symbol(input, ";").is_none() {
        errors.at(previous(input), "expected `;` after the event type");
    }
    Events::Outside { lifetimes, ty }
}

/// Reports a payload that is not Rust, and gives an event with as many values.
fn misshapen(
    input: ParseStream,
    name: syn::Ident,
    error: Option<syn::Error>,
    errors: &mut Errors,
) -> Variant {
    let payload = take_until(input, |input| input.peek(Token![,]));
    let inside: Vec<_> = match &payload[..] {
        [TokenTree::Group(group), ..] => group.stream().into_iter().collect(),
        _ => payload.clone(),
    };
    let is_named = payload.first().is_some_and(is_block);
    let has_colon = inside.iter().take(2).any(|token| is_punct(token, ':'));
    let error = error.filter(|_| is_named || !has_colon).unwrap_or_else(|| {
        let message = format!(
            "an event's data are written as in an enum: `{name}(Type)` or `{name} {{ field: Type }}`"
        );
        syn::Error::new(payload.first().map_or(name.span(), TokenTree::span), message)
    });
    let ty = broken_type(error, errors);
    let values = inside.split(|token| is_punct(token, ',')).filter_map(<[_]>::first);
    let mut variant: Variant = parse_quote!(#name);
    if is_named {
        let names = values
            .filter_map(|first| syn::parse2::<syn::Ident>(TokenStream::from(first.clone())).ok());
        variant.fields = Fields::Named(parse_quote!({ #(#names: #ty),* }));
    } else {
        let types = values.map(|_| &ty);
        variant.fields = Fields::Unnamed(parse_quote!((#(#types),*)));
    }
    variant
}

/// Reports rows that name events in a machine without the section, once, and declares them.
pub fn infer(machine: &mut Machine, is_whole: bool, errors: &mut Errors) {
    let mut first = None;
    let mut declared = DeclaredEvents::default();
    let mut names = HashSet::from(["Self".to_owned()]);
    for row in machine.rows.iter().filter(|row| row.is_whole) {
        let Trigger::Event(pattern) = &row.trigger else {
            continue;
        };
        match &**pattern {
            Pat::Wild(_) => continue,
            Pat::Ident(name) if binds(&name.ident) => continue,
            _ => first = first.or(Some(pattern)),
        }
        for name in constants(pattern) {
            if names.insert(name.to_string()) {
                declared.variants.push(parse_quote!(#name));
                declared.options.push(Attributes::default());
            }
        }
    }
    let Some(first) = first else {
        return;
    };
    if is_whole {
        let message = "this machine has no events; declare them with `events { First, Second }`, or name a type of your own with `events = Type;`";
        errors.push(syn::Error::new_spanned(first, message));
    }
    machine.events = Events::Declared(Box::new(declared));
    machine.rows.iter_mut().for_each(|row| row.is_whole = false);
}
