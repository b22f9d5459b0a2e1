//! What follows `if` in a row.

use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{BinOp, Expr, Token};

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
    let mut has_let = false;
    let mut bindings = Vec::new();
    for link in links(&condition) {
        if let Expr::Let(link) = link {
            has_let = true;
            bindings.append(&mut pattern::bindings(&link.pat));
        }
    }
    Ok(Some(Guard {
        code: Code::new(condition.to_token_stream(), span, errors),
        has_let,
        bindings,
    }))
}

/// The operands of a chain of `&&`, in order.
fn links(mut condition: &Expr) -> Vec<&Expr> {
    let mut links = Vec::new();
    while let Expr::Binary(chain) = condition
        && matches!(chain.op, BinOp::And(_))
    {
        links.push(&*chain.right);
        condition = &chain.left;
    }
    links.push(condition);
    links.reverse();
    links
}
