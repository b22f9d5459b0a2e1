//! What follows `=>` in a row.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Token, braced, parenthesized, token};

use crate::errors::{Errors, nearest};
use crate::recover::{
    comma, eat_symbol, eat_word, error_here, name, peek_any_word, peek_word, skip,
};
use crate::tokens::upcoming;
use crate::{Code, History, Place, Target, attributes};

const HISTORIES: [(&str, History); 2] =
    [("history", History::Shallow), ("deep_history", History::Deep)];

pub fn parse(input: ParseStream, arrow: Span, errors: &mut Errors) -> syn::Result<Target> {
    const STAYS: &str = "a row that stays in its state has no `=>`";
    if input.is_empty() || input.peek(Token![;]) || input.peek(Token![do]) {
        return Err(syn::Error::new(arrow, format!("expected a target after `=>`; {STAYS}")));
    }
    if input.peek(Token![_]) || input.peek(Token![self]) || input.peek(Token![Self]) {
        return Err(input.error(format!("{STAYS}; to enter the state again, name it")));
    }
    if input.peek(token::Brace) {
        return Err(input.error("an action is written `do { … }`, and needs no `=>`"));
    }
    if input.peek(Token![if]) || input.peek(Token![match]) {
        return Err(input.error("a target is one state; write a row for each case, with a guard: `From + Event if condition => To;`"));
    }
    if let Some(span) = eat_word(input, "defer") {
        return Ok(Target::Defer(span));
    }
    let keyword = input.span();
    if eat_word(input, "weighted").is_some() {
        let message = "`weighted` takes one random `f32` in `0.0..1.0`: `weighted(roll) { … }`";
        let roll = argument(input, syn::Error::new(keyword, message), errors)?;
        choice(input, keyword, Some(roll), errors)
    } else if eat_word(input, "best").is_some() {
        choice(input, keyword, None, errors)
    } else if peek_push(input) {
        skip(input);
        if peek_any_word(input, &["best", "weighted"]) {
            return Err(input.error(
                "`push` takes a state or a fork, and no choice; write a row with a guard for each",
            ));
        }
        Ok(Target::Push(keyword, places(input, errors)?))
    } else if peek_word(input, "pop") && (input.peek2(syn::Ident) || input.peek2(token::Paren)) {
        Err(input.error("`pop` stands alone: it resumes the state that was paused last"))
    } else {
        places(input, errors).map(Target::To)
    }
}

/// Whether `push` and its target follow. Alone, the word is the name of a state.
fn peek_push(input: ParseStream) -> bool {
    peek_word(input, "push") && (input.peek2(syn::Ident) || input.peek2(token::Paren))
}

/// A place, or those of a fork. One place in parentheses, as in `push(Menu)`, is just that place.
fn places(input: ParseStream, errors: &mut Errors) -> syn::Result<Vec<Place>> {
    if !input.peek(token::Paren) {
        return Ok(vec![place(input, errors)?]);
    }
    const SHAPE: &str = "a fork lists states in different regions: `(Lit, Wiping)`";
    let list;
    let parentheses = parenthesized!(list in input);
    let mut places = Vec::new();
    while !list.is_empty() {
        let is_on = attributes::is_on(&list, errors)?;
        if !list.peek(syn::Ident) {
            return Err(error_here(&list, SHAPE));
        } else if peek_push(&list) {
            return Err(list.error("`push` goes before the whole fork: `push (A, B)`"));
        }
        places.extend(is_on.then_some(place(&list, errors)?));
        if eat_symbol(&list, ",").is_none() && !list.is_empty() {
            return Err(list.error(SHAPE));
        }
    }
    if places.is_empty() {
        return Err(syn::Error::new(parentheses.span.join(), SHAPE));
    } else if input.peek(token::Brace) {
        return Err(input.error("in a fork, each state has its own values: `(A { field: value }, B)`; an action needs `do` before its block"));
    }
    Ok(places)
}

/// One expression in parentheses, or else the error.
pub fn argument(input: ParseStream, error: syn::Error, errors: &mut Errors) -> syn::Result<Code> {
    if !input.peek(token::Paren) {
        return Err(error);
    }
    let content;
    parenthesized!(content in input);
    if content.is_empty() {
        return Err(error);
    }
    let code = Code::expression(&content, errors);
    eat_symbol(&content, ",");
    content.is_empty().then_some(code).ok_or(error)
}

fn choice(
    input: ParseStream,
    keyword: Span,
    roll: Option<Code>,
    errors: &mut Errors,
) -> syn::Result<Target> {
    let score = if roll.is_some() { "weight" } else { "score" };
    let shape = format!("list the options in braces, as `{score} => State, …`");
    if !input.peek(token::Brace) {
        return Err(error_here(input, shape));
    }
    let content;
    braced!(content in input);
    let mut options = Vec::new();
    while !content.is_empty() {
        let is_on = attributes::is_on(&content, errors)?;
        let code = Code::expression(&content, errors);
        let has_arrow = content.parse::<Option<Token![=>]>>()?.is_some();
        if !has_arrow || !content.peek(syn::Ident) && !content.peek(token::Paren) {
            return Err(error_here(&content, format!("an option is written `{score} => State`")));
        }
        if peek_push(&content) {
            return Err(content.error(
                "an option is a state or a fork; give `push` a row of its own, with a guard",
            ));
        }
        let places = places(&content, errors)?;
        let ends_in_brace = matches!(&places[..], [place] if !place.values.is_empty());
        if eat_symbol(&content, ",").is_none() && !content.is_empty() && !ends_in_brace {
            return Err(content.error("expected `,` between the options"));
        }
        options.extend(is_on.then_some((code, places)));
    }
    if options.is_empty() {
        return Err(syn::Error::new(keyword, format!("there is nothing to choose from; {shape}")));
    }
    Ok(Target::Choice { roll, options })
}

/// A state's name. A path before it is reported and skipped.
pub fn state_name(input: ParseStream, errors: &mut Errors) -> syn::Result<Ident> {
    const EXPECTED: &str = "the name of a state";
    let first = name(input, EXPECTED)?;
    let mut last = None;
    while input.peek(Token![::]) || input.peek(Token![.]) {
        while eat_symbol(input, ":.").is_some() {}
        last = Some(name(input, EXPECTED)?);
    }
    if let Some(last) = &last {
        errors.at(first.span(), format!("a row names a state without its path; write `{last}`"));
    }
    Ok(last.unwrap_or(first))
}

fn place(input: ParseStream, errors: &mut Errors) -> syn::Result<Place> {
    let history = HISTORIES.iter().find(|(word, _)| peek_word(input, word));
    let history = history.filter(|_| input.peek2(token::Paren) || input.peek2(syn::Ident));
    let name = match history {
        Some((word, _)) => {
            let misshapen =
                input.error(format!("this takes one state, in parentheses: `{word}(State)`"));
            skip(input);
            if !input.peek(token::Paren) {
                return Err(misshapen);
            }
            let content;
            parenthesized!(content in input);
            let name = state_name(&content, errors).ok();
            name.filter(|_| content.is_empty()).ok_or(misshapen)?
        }
        None => state_name(input, errors)?,
    };
    if input.peek(token::Paren) {
        return Err(match nearest(&name.to_string(), HISTORIES.map(|(word, _)| word)) {
            Some(word) => syn::Error::new(
                name.span(),
                format!("unknown target `{name}(…)`; did you mean `{word}(…)`?"),
            ),
            None => {
                input.error(format!("a target gives values by name: `{name} {{ field: value }}`"))
            }
        });
    }
    let values = if input.peek(token::Brace) { values(input, errors)? } else { Vec::new() };
    Ok(Place { name, history: history.map(|&(_, history)| history), values })
}

/// `{ field: value, field }`
fn values(input: ParseStream, errors: &mut Errors) -> syn::Result<Vec<(Ident, Code)>> {
    let list;
    let braces = braced!(list in input);
    let mut values = Vec::new();
    while !list.is_empty() {
        let is_on = attributes::is_on(&list, errors)?;
        if list.peek(Token![..]) {
            return Err(
                list.error("remove this; the fields that a target leaves out take their defaults")
            );
        }
        let has_colon = list.peek2(Token![:]) && !list.peek2(Token![::]);
        let is_lone = list.peek2(Token![,]) || upcoming(&list).nth(1).is_none();
        if !(list.peek(syn::Ident) && (has_colon || is_lone || list.peek2(Token![=]))) {
            let message = "braces after a target hold `field: value` pairs; an action needs `do` before its block";
            return Err(syn::Error::new(braces.span.join(), message));
        }
        let field: Ident = list.parse()?;
        if list.peek(Token![=]) {
            return Err(list.error(format!("a target's value is written `{field}: value`")));
        }
        let value = match eat_symbol(&list, ":") {
            Some(_) => Code::expression(&list, errors),
            None => Code::new(field.to_token_stream(), field.span(), errors),
        };
        values.extend(is_on.then_some((field, value)));
        comma(&list, false, errors)?;
    }
    Ok(values)
}
