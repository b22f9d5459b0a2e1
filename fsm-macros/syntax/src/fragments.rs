//! Expressions that a `macro_rules!` macro puts into a machine.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::{Expr, ExprUnary};

use crate::depth;
use crate::tokens::{is_punct, regroup};

/// The tokens with parentheses around each fragment that needs them, if any does.
///
/// rustc ignores the invisible brackets around `$sum` once a procedural macro has handed it on,
/// so `$sum * 2` would multiply only its last term.
pub fn keep_precedence(tokens: &TokenStream) -> Option<TokenStream> {
    let mut tokens: Vec<_> = tokens.clone().into_iter().collect();
    let mut is_changed = false;
    for at in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[at] else {
            continue;
        };
        let inside = keep_precedence(&group.stream());
        let mut neighbours = tokens[..at].last().into_iter().chain(tokens.get(at + 1));
        let is_operand = neighbours.any(|token| !is_punct(token, ',') && !is_punct(token, ';'));
        tokens[at] = if group.delimiter() == Delimiter::None && is_operand && has_operator(group) {
            let inside = inside.unwrap_or_else(|| group.stream());
            let mut visible = Group::new(Delimiter::Parenthesis, inside);
            visible.set_span(Span::call_site().located_at(group.span()));
            visible.into()
        } else if let Some(inside) = inside {
            regroup(group, inside)
        } else {
            continue;
        };
        is_changed = true;
    }
    is_changed.then(|| tokens.into_iter().collect())
}

fn has_operator(fragment: &Group) -> bool {
    match depth::parse::<Expr>.parse2(fragment.stream()) {
        // `-1` may be the end of a range in a pattern, where parentheses cannot stand.
        Ok(Expr::Unary(ExprUnary { expr, .. })) => !matches!(*expr, Expr::Lit(_)),
        Ok(
            Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::Reference(_),
        ) => true,
        _ => false,
    }
}
