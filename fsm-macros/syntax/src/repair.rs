//! Completes code that is half typed.
//!
//! One message then says what is missing, rustc says no more, and an editor still sees the tokens
//! where they were.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;

use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::recover::{attempt, previous, skip_item, take_until};
use crate::tokens::{ends_operand, is_punct, opens_macro, regroup};

/// Parses an expression. One that does not parse runs up to where `is_end` holds.
///
/// One that cannot be completed gives a verbatim stand-in.
pub fn expression(
    input: ParseStream,
    is_end: impl Fn(ParseStream) -> bool,
    errors: &mut Errors,
) -> syn::Expr {
    let broken = |error, errors: &mut Errors| syn::Expr::Verbatim(errors.stand_in(error));
    if is_end(input) {
        return broken(syn::Error::new(previous(input), "expected a value after this"), errors);
    }
    if let Err(error) = depth::check(input, Piece::Item) {
        skip_item(input, is_end);
        return broken(error, errors);
    }
    attempt(input, |input| input.parse())
        .or_else(|error| {
            let tokens = take_until(input, is_end);
            let mut gaps = Vec::new();
            let mut repaired = fill_gaps(tokens.iter().cloned().collect(), errors, &mut gaps);
            if let Some(operator @ TokenTree::Punct(_)) = tokens.last().filter(|_| gaps.is_empty())
            {
                gaps.push(syn::Error::new(operator.span(), "expected a value after this"));
                repaired.extend(errors.broken_value());
            }
            // `take_until` may have gone further than the first check.
            let parser = |input: ParseStream| depth::parse(input);
            let whole =
                syn::parse::Parser::parse2(parser, repaired).ok().filter(|_| !gaps.is_empty());
            let whole = whole.ok_or(error)?;
            report(gaps, errors);
            Ok(whole)
        })
        .unwrap_or_else(|error| broken(error, errors))
}

/// The contents of a block.
pub fn block(tokens: TokenStream, errors: &mut Errors) -> TokenStream {
    let mut gaps = Vec::new();
    let repaired = fill_gaps(tokens.clone(), errors, &mut gaps);
    if gaps.is_empty() {
        return tokens;
    }
    report(gaps, errors);
    repaired
}

fn report(gaps: Vec<syn::Error>, errors: &mut Errors) {
    for gap in gaps {
        errors.stand_in(gap);
    }
}

/// Continues each `value.` and `path::` that stops short with a call whose result is an error.
fn fill_gaps(tokens: TokenStream, errors: &Errors, gaps: &mut Vec<syn::Error>) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut output = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = &tokens[..at];
        output.extend([match token {
            TokenTree::Group(group) if !opens_macro(before) => {
                regroup(group, fill_gaps(group.stream(), errors, gaps))
            }
            _ => token.clone(),
        }]);
        let next = tokens.get(at + 1);
        if !next.is_none_or(|next| ";,&|=>".chars().any(|symbol| is_punct(next, symbol))) {
            continue;
        }
        let mut gap = |message| {
            gaps.push(syn::Error::new(token.span(), message));
            errors.broken_value()
        };
        if is_punct(token, '.') && ends_operand(before) {
            let error = gap("expected a field or a method after `.`");
            output.extend(quote!(into()[#error]));
        } else if is_punct(token, ':') && before.last().is_some_and(|last| is_punct(last, ':')) {
            let error = gap("expected a name after `::`");
            output.extend(quote!(into(#error)[#error]));
        }
    }
    output
}
