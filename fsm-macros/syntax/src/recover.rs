//! Small tools for reading words, and for going on after an error.

use proc_macro2::{Ident, Span, TokenTree};
use quote::ToTokens;
use syn::buffer::Cursor;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::{Token, Type};

use crate::depth;
use crate::errors::Errors;
use crate::fragments::reveal_type;
use crate::tokens::{ends_operand, is_among, is_block, is_punct};

/// Whether the next token is this word.
pub fn peek_word(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(ident, _)| ident == word)
}

/// Whether the next token is one of these words.
pub fn peek_any_word(input: ParseStream, words: &[&str]) -> bool {
    input.cursor().ident().is_some_and(|(ident, _)| is_among(&ident, words))
}

/// Takes the next token if it is this word.
pub fn eat_word(input: ParseStream, word: &str) -> Option<Span> {
    let span = input.span();
    peek_word(input, word).then(|| skip(input)).map(|_| span)
}

/// Takes the next token if it is one of these symbols.
pub fn eat_symbol(input: ParseStream, symbols: &str) -> Option<Span> {
    let (punct, _) = input.cursor().punct()?;
    symbols.contains(punct.as_char()).then(|| skip(input))?;
    Some(punct.span())
}

/// Takes the next token, looking through the invisible group that a `macro_rules!` fragment leaves.
pub fn skip(input: ParseStream) -> Option<TokenTree> {
    input
        .step(|cursor| match (cursor.ident(), cursor.token_tree()) {
            (Some((ident, rest)), _) => Ok((ident.into(), rest)),
            (None, token) => token.ok_or_else(|| cursor.error("nothing is left")),
        })
        .ok()
}

/// Takes the tokens before the place where `is_end` holds.
pub fn take_until(input: ParseStream, is_end: impl Fn(ParseStream) -> bool) -> Vec<TokenTree> {
    let mut taken = Vec::new();
    while !is_end(input)
        && let Ok(token) = input.parse()
    {
        taken.push(token);
    }
    taken
}

/// Skips to where `is_end` holds, but not for a comma inside `<…>` or `|…|`.
pub fn skip_item(input: ParseStream, is_end: impl Fn(ParseStream) -> bool) {
    let mut angles = 0usize;
    let mut in_params = false;
    let mut skipped = Vec::new();
    while (!is_end(input) || input.peek(Token![,]) && (angles > 0 || in_params))
        && let Some(token) = skip(input)
    {
        angles = (angles + usize::from(is_punct(&token, '<')))
            .saturating_sub(is_punct(&token, '>').into());
        if is_punct(&token, '|') {
            in_params = !in_params && !ends_operand(&skipped);
        }
        skipped.push(token);
    }
}

/// Runs a parser, and takes nothing if it fails.
pub fn attempt<T>(
    input: ParseStream,
    parse: impl FnOnce(ParseStream) -> syn::Result<T>,
) -> syn::Result<T> {
    let fork = input.fork();
    let parsed = parse(&fork)?;
    input.advance_to(&fork);
    Ok(parsed)
}

/// The place of the token that was taken last.
pub fn previous(input: ParseStream) -> Span {
    input.cursor().prev_span()
}

/// An error on the next token, or on the last if none is left.
pub fn error_here(input: ParseStream, message: impl std::fmt::Display) -> syn::Error {
    let span = if input.is_empty() { previous(input) } else { input.span() };
    syn::Error::new(span, message)
}

/// Takes a name or `_`, or says what was `expected`.
pub fn name_or_wildcard(input: ParseStream, expected: &str) -> syn::Result<Ident> {
    match eat_word(input, "_") {
        Some(span) => Ok(Ident::new("_", span)),
        None => name(input, expected),
    }
}

/// Takes a name, or says what was `expected`.
pub fn name(input: ParseStream, expected: &str) -> syn::Result<Ident> {
    if input.peek(syn::Ident) {
        input.parse()
    } else {
        Err(error_here(input, format!("expected {expected}")))
    }
}

/// Takes a type. One with an error is skipped, and a stand-in is given.
pub fn ty(input: ParseStream, errors: &mut Errors) -> Type {
    let is_end = |input: ParseStream| {
        input.is_empty() || input.peek(Token![,]) || input.peek(Token![;]) || input.peek(Token![=])
    };
    if is_end(input) {
        let error = syn::Error::new(previous(input), "expected a type after this");
        return broken_type(error, errors);
    }
    attempt(input, depth::parse).map(reveal_type).unwrap_or_else(|error| {
        skip_item(input, is_end);
        broken_type(error, errors)
    })
}

/// Reports a stored reference without a lifetime, which rustc would add to a generated type.
pub fn refuse_elided(ty: &mut Type, fix: &str, errors: &mut Errors) {
    if matches!(ty, Type::Reference(reference) if reference.lifetime.is_none()) {
        let message = format!("this reference needs a lifetime; {fix}");
        *ty = broken_type(syn::Error::new_spanned(&ty, message), errors);
    }
}

/// Reports an error, and gives a type about which rustc says nothing more.
pub fn broken_type(error: syn::Error, errors: &mut Errors) -> Type {
    errors.stand_in(error);
    Type::Verbatim(errors.broken_type().into_token_stream())
}

/// Parses the items of a list. After an error it goes on behind the next `separator`, or behind a
/// closing brace where that `ends_at_brace`.
pub fn each(
    input: ParseStream,
    separator: char,
    ends_at_brace: bool,
    errors: &mut Errors,
    mut item: impl FnMut(ParseStream, &mut Errors) -> syn::Result<()>,
) {
    while !input.is_empty() && !errors.is_full() {
        let start = input.cursor();
        let Err(error) = item(input, errors) else {
            continue;
        };
        errors.push(error);
        while let Some(token) = skip(input) {
            if ends_at_brace && is_block(&token) {
                eat_symbol(input, ",;");
                break;
            } else if is_punct(&token, separator) {
                break;
            }
        }
        errors.suppress(between(start, input.cursor()));
    }
}

/// The tokens from one place up to another.
pub fn between(mut start: Cursor, end: Cursor) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    while start < end
        && let Some((token, rest)) = start.token_tree()
    {
        tokens.push(token);
        start = rest;
    }
    tokens
}

/// Takes the `,` after an item of a list, which a closing brace makes optional.
pub fn comma(input: ParseStream, ends_in_brace: bool, errors: &mut Errors) -> syn::Result<()> {
    if let Some(semicolon) = eat_symbol(input, ";") {
        errors.at(semicolon, "this list is separated by `,`, not `;`");
    } else if eat_symbol(input, ",").is_none() && !input.is_empty() && !ends_in_brace {
        if input.cursor().ident().is_none() && !input.peek(Token![#]) {
            return Err(input.error("unexpected token; expected `,`"));
        }
        errors.at(previous(input), "expected `,` after this");
    }
    Ok(())
}

/// Parses a list with commas between its items, stopping at the first error.
pub fn comma_separated<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<syn::Token![,]>()?;
        }
    }
    Ok(items)
}
