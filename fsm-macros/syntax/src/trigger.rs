//! What follows `+` in a row.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Pat, PatIdent, Token};

use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::fragments::reveal;
use crate::recover::{attempt, eat_symbol, eat_word, peek_word, previous, take_until};
use crate::{Timer, Trigger, guard, target};

pub const ONE_TRIGGER: &str =
    "a row has one trigger; join events with `|`, and give a timer or `done` a row of its own";

/// The trigger. `error(…)` is read as an event, until it is known which events are declared.
pub fn parse(input: ParseStream, errors: &mut Errors) -> syn::Result<Trigger> {
    let Some(plus) = eat_symbol(input, "+") else {
        return Ok(Trigger::Condition);
    };
    if is_end(input) {
        Err(missing(plus))
    } else if peek_timer(input) {
        timer(input, errors).map(Trigger::Timer)
    } else if let Some(span) = eat_word(input, "done") {
        Ok(Trigger::Done(span))
    } else {
        event(input, plus).map(|pattern| Trigger::Event(Rc::new(pattern)))
    }
}

fn is_end(input: ParseStream) -> bool {
    guard::is_end(input) || input.peek(Token![if])
}

fn peek_timer(input: ParseStream) -> bool {
    peek_word(input, "after") || peek_word(input, "every")
}

fn missing(plus: Span) -> syn::Error {
    let message =
        "expected a trigger after `+`: an event, `after(…)`, `every(…)`, `done` or `error(…)`";
    syn::Error::new(plus, message)
}

fn event(input: ParseStream, plus: Span) -> syn::Result<Pat> {
    if let Some(name) = lone_name(input) {
        return Ok(name);
    }
    depth::check(input, Piece::Pattern)?;
    refuse_joined_timer(input)?;
    let written: TokenStream = take_until(&input.fork(), is_end).into_iter().collect();
    let revealed = reveal(&written).map(|tokens| Pat::parse_multi_with_leading_vert.parse2(tokens));
    let mut pattern = match revealed {
        Some(Ok(pattern)) => {
            take_until(input, is_end);
            pattern
        }
        _ => attempt(input, Pat::parse_multi_with_leading_vert)?,
    };
    // The name was the next row's source.
    if input.peek(Token![+]) && previous(input).start().line > plus.start().line {
        return Err(missing(plus));
    }
    // `A + (X | Y)` reads better, but rustc warns of the parentheses in an arm.
    while let Pat::Paren(outer) = pattern {
        pattern = *outer.pat;
    }
    Ok(pattern)
}

/// Takes a trigger that is only a name. Most are, and syn is slow to find that out.
fn lone_name(input: ParseStream) -> Option<Pat> {
    let (_, rest) = input.cursor().ident()?;
    let is_lone = rest.punct().is_some_and(|(next, _)| next.as_char() == '=');
    let ident = is_lone.then(|| input.parse().ok())??;
    let attrs = Vec::new();
    Some(Pat::Ident(PatIdent { attrs, by_ref: None, mutability: None, ident, subpat: None }))
}

/// `Nak | after(1s)` would be read as two events, and `Nak | done` as a name for every event.
fn refuse_joined_timer(input: ParseStream) -> syn::Result<()> {
    let ahead = input.fork();
    loop {
        take_until(&ahead, |ahead| is_end(ahead) || ahead.peek(Token![|]));
        if eat_symbol(&ahead, "|").is_none() {
            return Ok(());
        } else if peek_timer(&ahead) || peek_word(&ahead, "done") {
            return Err(ahead.error(ONE_TRIGGER));
        }
    }
}

fn timer(input: ParseStream, errors: &mut Errors) -> syn::Result<Timer> {
    let word: syn::Ident = input.parse()?;
    let message =
        format!("a timer has one length, in parentheses: `{word}(2s)` or `{word}(1.5min)`");
    let length = target::argument(input, syn::Error::new(word.span(), message), errors)?;
    if length.is_literal() && length.builtins.is_empty() {
        let number = length.tokens.to_string();
        let message = match number.parse::<f64>() {
            Ok(number) if number >= 0.0 => {
                format!("a timer's length needs a unit: `{number}s` or `{number}ms`")
            }
            _ => "a timer's length is a `Duration`, such as `2s` or `500ms`".to_owned(),
        };
        return Err(syn::Error::new(length.span, message));
    }
    Ok(Timer { repeats: word == "every", length })
}
