//! The head of a machine: all that stands before its braces.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{GenericArgument, PathArguments, Token, Type, parenthesized, token};

use crate::attributes::{Attributes, Site, Unsorted};
use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::fragments::reveal_type;
use crate::recover::{
    broken_type, comma, each, eat_symbol, eat_word, error_here, name, peek_word, skip, take_until,
    ty,
};
use crate::tokens::is_among;
use crate::{Body, Events, Machine, Param, binds};

/// Every generated function repeats them.
const MAX_PARAMS: usize = 100;

const SHAPE: &str = "`machine Name { states { … } transitions { … } }`";

/// A machine with nothing in it yet. This fails only if it has no name.
pub fn head(input: ParseStream, errors: &mut Errors) -> syn::Result<Machine> {
    let attrs = Unsorted::parse(input)?.sort(Site::Machine, errors);
    let keyword = input.span();
    let vis = input.parse()?;
    let mut is_async = eat_word(input, "async").is_some();
    if eat_word(input, "machine").is_none() {
        let mistake = error_here(input, format!("expected {SHAPE}"));
        if peek_word(input, "states") || peek_word(input, "transitions") {
            return Err(mistake);
        }
        errors.push(mistake);
        while input.peek(Ident::peek_any) && input.peek2(Ident::peek_any) {
            skip(input);
        }
    }
    if let Some(late) = eat_word(input, "async") {
        errors.at(late, "`async` goes first: `async machine Name`");
        is_async = true;
    }
    let mut machine = Machine {
        attrs,
        state_attrs: Attributes::default(),
        keyword,
        vis,
        is_async,
        name: name(input, "the machine's name: `machine Name { … }`")?,
        generics: syn::Generics::default(),
        params: Vec::new(),
        output: None,
        body: Body::default(),
        events: Events::Declared(Box::default()),
        rows: Vec::new(),
        observers: Vec::new(),
        checks: Vec::new(),
    };
    errors.set_machine(&machine.name);
    if let Err(error) = signature(input, &mut machine, errors) {
        errors.push(error);
        take_until(input, |input| input.peek(token::Brace));
    }
    Ok(machine)
}

fn signature(input: ParseStream, machine: &mut Machine, errors: &mut Errors) -> syn::Result<()> {
    depth::check(input, Piece::Head)?;
    machine.generics = input.parse()?;
    if input.peek(token::Paren) {
        let list;
        parenthesized!(list in input);
        each(&list, ',', false, errors, |list, errors| param(list, &mut machine.params, errors));
    }
    if input.parse::<Option<Token![->]>>()?.is_some() {
        machine.output = output(reveal_type(input.parse()?), errors);
    }
    machine.generics.where_clause = input.parse()?;
    if !input.peek(token::Brace) {
        return Err(error_here(input, format!("expected the machine's braces: {SHAPE}")));
    }
    Ok(())
}

/// The type after `->`, unless it is plainly not a `Result<(), E>`. rustc judges an alias.
fn output(ty: Type, errors: &mut Errors) -> Option<Type> {
    let message = "a machine's return type is `Result<(), E>`, or there is none; to get a value out, keep it in a field or write it to the context";
    let last = match &ty {
        Type::Path(path) => path.path.segments.last()?,
        Type::Macro(_) | Type::Paren(_) => return Some(ty),
        _ => {
            errors.push(syn::Error::new_spanned(ty, message));
            return None;
        }
    };
    let error = syn::Error::new_spanned(&ty, message);
    if binds(&last.ident) || is_among(&last.ident, &["Option", "Outcome", "Self", "String"]) {
        errors.push(error);
        return None;
    }
    let gives_value = matches!(&last.arguments, PathArguments::AngleBracketed(list)
        if matches!(list.args.first(), Some(GenericArgument::Type(Type::Path(_) | Type::Reference(_)))));
    if last.ident == "Result" && gives_value {
        let broken = broken_type(error, errors);
        return Some(syn::parse_quote!(::core::result::Result<(), #broken>));
    }
    Some(ty)
}

fn param(list: ParseStream, params: &mut Vec<Param>, errors: &mut Errors) -> syn::Result<()> {
    let attrs = Unsorted::parse(list)?;
    if list.peek(Token![self])
        || list.peek2(Token![self])
        || list.peek3(Token![self]) && list.peek(Token![&])
    {
        return Err(list.error(
            "a machine has no `self`; its own data are fields in `states { }`, and these parameters are what callers lend it",
        ));
    }
    if let Some(mutable) = eat_word(list, "mut") {
        errors.at(
            mutable,
            "a context parameter is not `mut`; to change the caller's value, give it a `&mut` type",
        );
    }
    let name = name(list, "a named parameter, such as `npc: &mut Npc`")?;
    let ty = if eat_symbol(list, ":").is_some() {
        ty(list, errors)
    } else {
        take_until(list, |list| list.peek(Token![,]));
        let message = "a context parameter has a name and a type, such as `npc: &mut Npc`";
        broken_type(syn::Error::new(name.span(), message), errors)
    };
    if params.len() == MAX_PARAMS {
        while skip(list).is_some() {}
        let message =
            format!("a machine has at most {MAX_PARAMS} parameters; gather them in a struct");
        return Err(syn::Error::new(name.span(), message));
    }
    match params.iter().find(|earlier| earlier.name == name) {
        _ if attrs.is_off => {}
        Some(first) => errors.duplicate("parameter", &name, &first.name, "rename one"),
        None => params.push(Param { attrs: attrs.sort(Site::Param, errors).plain, name, ty }),
    }
    comma(list, false, errors)
}
