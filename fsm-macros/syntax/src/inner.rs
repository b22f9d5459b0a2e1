//! A machine inside a state: `machine name: Type(arguments)`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Token, Type, Visibility, parenthesized, token};

use crate::errors::Errors;
use crate::fragments::reveal_type;
use crate::recover::{broken_type, comma, eat_symbol, eat_word, name, peek_word, take_until};
use crate::tokens::is_punct;
use crate::{Attributes, Body, Code, Field, InnerMachine, attributes, depth};

const FORM: &str = "`machine name: Type(arguments)`";

/// Whether an inner machine follows. `machine: u8` is an ordinary field.
pub fn peek(input: ParseStream) -> bool {
    let ahead = input.fork();
    eat_word(&ahead, "async");
    peek_word(&ahead, "machine") && ahead.peek2(Ident::peek_any)
}

pub fn parse(
    input: ParseStream,
    attrs: Attributes,
    vis: Visibility,
    errors: &mut Errors,
) -> syn::Result<Field> {
    let is_async = eat_word(input, "async").is_some();
    eat_word(input, "machine");
    let name = name(input, &format!("a name: {FORM}"))?;
    let misshapen = syn::Error::new(name.span(), format!("an inner machine is written {FORM}"));
    let has_colon = !input.peek(Token![::]) && eat_symbol(input, ":").is_some();
    let ty = if has_colon { machine_type(input) } else { None };

    let mut arguments = Vec::new();
    if ty.is_some() && input.peek(token::Paren) {
        let list;
        parenthesized!(list in input);
        while !list.is_empty() {
            let is_on = attributes::is_on(&list, errors)?;
            let argument = Code::expression(&list, errors);
            arguments.extend(is_on.then_some(argument));
            comma(&list, false, errors)?;
        }
    }
    let machine = Some(InnerMachine { is_async, arguments });
    let error = match ty {
        Some(_) if input.peek(Token![=]) => input
            .error(format!("an inner machine starts by itself, so it has no value; write {FORM}")),
        Some(Type::Path(ty))
            if ty.path.segments.last().is_some_and(|last| last.ident == "start") =>
        {
            let message =
                format!("an inner machine starts by itself, so remove `::start`; write {FORM}");
            syn::Error::new_spanned(ty, message)
        }
        Some(ty) => return Ok(Field { attrs, vis, name, ty, default: None, machine }),
        None => misshapen,
    };
    take_until(input, |input| input.peek(Token![,]));
    let ty = broken_type(error.clone(), errors);
    let mut field = Field { attrs, vis, name, ty, default: None, machine };
    demote(&mut field, error, errors);
    Ok(field)
}

/// The type, which ends before the parentheses of the arguments.
fn machine_type(input: ParseStream) -> Option<Type> {
    let mut tokens = TokenStream::new();
    let mut angles = 0usize;
    let is_end = |input: ParseStream| {
        input.peek(token::Paren)
            || input.peek(Token![,])
            || input.peek(Token![=])
            || input.peek(Token![;])
    };
    while !input.is_empty() && (angles > 0 || !is_end(input)) {
        if let Ok(Some(arrow)) = input.parse::<Option<Token![->]>>() {
            quote::ToTokens::to_tokens(&arrow, &mut tokens);
            continue;
        }
        let token = input.parse().ok()?;
        angles += usize::from(is_punct(&token, '<'));
        angles = angles.saturating_sub(is_punct(&token, '>').into());
        tokens.extend([token]);
    }
    depth::parse::<Type>.parse2(tokens).ok().map(reveal_type)
}

/// Moves the inner machine of a body behind its fields, and refuses one that cannot stand there.
///
/// `owner` is the body's state, or nothing for the machine itself.
pub fn place(body: &mut Body, owner: Option<&Ident>, is_final: bool, errors: &mut Errors) {
    let mut first: Option<usize> = None;
    for at in 0..body.fields.len() {
        let Field { name, machine: Some(_), .. } = &body.fields[at] else {
            continue;
        };
        let message = match (owner, first) {
            (None, _) => format!(
                "an inner machine is a member of a state; put it in one: `Running {{ machine {name}: … }}`"
            ),
            (Some(owner), _) if is_final => format!(
                "`{owner}` is `final`, so it has no inner machine; remove `final`, and `{owner}` is complete once `{name}` has finished"
            ),
            (Some(owner), _) if !body.states.is_empty() => format!(
                "an inner machine stands where children would, and `{owner}` has children; move `{name}` into a child, or into a region of a `parallel` state"
            ),
            (Some(owner), Some(first)) => format!(
                "`{owner}` already holds the machine `{}`; to run both, make it `parallel`, with a region for each",
                body.fields[first].name
            ),
            (Some(_), None) => {
                first = Some(at);
                continue;
            }
        };
        let error = syn::Error::new(name.span(), message);
        demote(&mut body.fields[at], error, errors);
    }
    if let Some(at) = first {
        body.fields[at..].rotate_left(1);
    }
}

/// Refuses the inner machines in `body` that the machine `outer` cannot run.
pub fn check_runnable(body: &mut Body, outer: &Ident, is_async: bool, errors: &mut Errors) {
    for field in &mut body.fields {
        let Some(machine) = &field.machine else {
            continue;
        };
        let is_outer = matches!(&field.ty, Type::Path(ty) if ty.qself.is_none()
            && ty.path.segments.len() == 1
            && ty.path.segments.iter().any(|only| only.ident == *outer || only.ident == "Self"));
        if is_outer {
            let message = "a machine cannot hold itself, since it would have no end; to come back to a state later, use `push` and `pop`";
            let error = syn::Error::new_spanned(&field.ty, message);
            field.ty = broken_type(error.clone(), errors);
            demote(field, error, errors);
        } else if machine.is_async && !is_async {
            let message = format!(
                "an async inner machine needs an async machine around it; declare this one as `async machine {outer}`"
            );
            demote(field, syn::Error::new(field.name.span(), message), errors);
        }
    }
    for state in &mut body.states {
        check_runnable(&mut state.body, outer, is_async, errors);
    }
}

/// Reports an inner machine, and makes it an ordinary field, so that code can still name it.
fn demote(field: &mut Field, error: syn::Error, errors: &mut Errors) {
    field.machine = None;
    field.default = Some(Code::broken(error, errors));
}
