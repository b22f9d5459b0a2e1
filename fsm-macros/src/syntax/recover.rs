//! Small tools for reading words, and for going on after an error.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::parse::ParseStream;

use crate::errors::Errors;

/// Whether the next token is this word.
pub fn peek_word(input: ParseStream, word: &str) -> bool {
    input
        .cursor()
        .ident()
        .is_some_and(|(ident, _)| ident == word)
}

/// Takes the next token if it is this word.
pub fn eat_word(input: ParseStream, word: &str) -> Option<Span> {
    let span = input.span();
    peek_word(input, word).then(|| skip(input)).map(|_| span)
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
        Err(input.error(format!("expected {expected}")))
    }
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
    while !input.is_empty() {
        let Err(error) = item(input, errors) else {
            continue;
        };
        errors.push(error);
        while let Some(token) = skip(input) {
            match token {
                TokenTree::Punct(punct) if punct.as_char() == separator => break,
                TokenTree::Group(group)
                    if ends_at_brace && group.delimiter() == Delimiter::Brace =>
                {
                    if input
                        .cursor()
                        .punct()
                        .is_some_and(|(punct, _)| punct.as_char() == separator)
                    {
                        skip(input);
                    }
                    break;
                }
                _ => {}
            }
        }
    }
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
