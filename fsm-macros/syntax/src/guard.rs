//! What follows `if` in a row.

use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, Pat, Token};

use crate::errors::Errors;
use crate::{Code, Guard, pattern, repair};

pub fn is_end(input: ParseStream) -> bool {
    input.is_empty()
        || input.peek(Token![=>])
        || input.peek(Token![->])
        || input.peek(Token![do])
        || input.peek(Token![;])
}

/// The guard, unless it has an error that was reported.
pub fn parse(input: ParseStream, keyword: Span, errors: &mut Errors) -> syn::Result<Option<Guard>> {
    if is_end(input) {
        return Err(syn::Error::new(keyword, "expected a condition after `if`"));
    }
    let span = input.span();
    let condition = repair::expression(input, is_end, errors);
    if matches!(condition, Expr::Verbatim(_)) && !errors.is_empty() {
        // What it binds is unknown, so the rest of the row would only bring more errors.
        return Ok(None);
    }
    let patterns = let_patterns(&condition);
    Ok(Some(Guard {
        code: Code::new(condition.to_token_stream(), span, errors),
        has_let: !patterns.is_empty(),
        bindings: patterns.into_iter().flat_map(pattern::bindings).collect(),
    }))
}

/// The patterns of the `let`s in a chain of `&&`.
fn let_patterns(mut condition: &Expr) -> Vec<&Pat> {
    let mut links = Vec::new();
    while let Expr::Binary(chain) = condition
        && matches!(chain.op, BinOp::And(_))
    {
        links.push(&*chain.right);
        condition = &chain.left;
    }
    links.push(condition);
    links
        .into_iter()
        .rev()
        .filter_map(|link| if let Expr::Let(link) = link { Some(&*link.pat) } else { None })
        .collect()
}
