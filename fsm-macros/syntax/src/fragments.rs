//! The fragments that a `macro_rules!` macro puts into a machine.
//!
//! A fragment arrives in invisible brackets. They would hide its contents from the compiler, and
//! rustc ignores them once a procedural macro has handed them on, so `$sum * 2` would multiply only
//! the last term. So they become parentheses where those matter, and are removed elsewhere.

use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Expr, Path, PathArguments, Type};

use crate::depth;
use crate::tokens::{is_any_word, is_block, is_punct, is_word, opens_macro, regroup};

/// The tokens at the top level, with the contents of each fragment in its place.
pub fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.append(&mut flatten(group.stream()));
            }
            token => flat.push(token),
        }
    }
    flat
}

/// Rust that means the same without invisible brackets, if it has any.
pub fn reveal(tokens: &TokenStream) -> Option<TokenStream> {
    reveal_in(tokens, false)
}

/// A type without invisible brackets.
pub fn reveal_type(ty: Type) -> Type {
    let revealed = reveal(&ty.to_token_stream());
    revealed.and_then(|tokens| syn::parse2(tokens).ok()).unwrap_or(ty)
}

fn reveal_in(tokens: &TokenStream, in_macro: bool) -> Option<TokenStream> {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let mut output: Vec<TokenTree> = Vec::new();
    let mut is_changed = false;
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            output.push(token.clone());
            continue;
        };
        let inside = reveal_in(&group.stream(), in_macro || opens_macro(&output));
        if group.delimiter() != Delimiter::None {
            is_changed |= inside.is_some();
            output.push(inside.map_or_else(|| token.clone(), |inside| regroup(group, inside)));
            continue;
        }
        is_changed = true;
        let inside = inside.unwrap_or_else(|| group.stream());
        let after = &tokens[at + 1..];
        if needs_parentheses(&inside, &output, after) {
            let mut visible = Group::new(Delimiter::Parenthesis, inside);
            // This span keeps rustc from calling the parentheses needless.
            visible.set_span(Span::call_site().located_at(group.span()));
            output.push(visible.into());
        } else if in_macro {
            // Another macro may take the fragment as one token.
            output.push(regroup(group, inside));
        } else if needs_semicolon(&inside, &output, after) {
            output.extend(inside);
            output.push(Punct::new(';', Spacing::Alone).into());
        } else if matches!(after.first(), Some(TokenTree::Group(_))) {
            output.extend(with_turbofish(inside));
        } else {
            output.extend(inside);
        }
    }
    is_changed.then(|| output.into_iter().collect())
}

/// Whether the tokens around a fragment would take it apart.
fn needs_parentheses(fragment: &TokenStream, before: &[TokenTree], after: &[TokenTree]) -> bool {
    let tokens: Vec<_> = fragment.clone().into_iter().collect();
    if tokens.len() < 2 {
        return false;
    }
    let follows_operator = ends_in_operator(before);
    let precedes_operator = starts_with_operator(after);
    let is_operand = follows_operator || precedes_operator;
    let has = |symbol| tokens.iter().any(|token| is_punct(token, symbol));
    let Ok(expression) = depth::parse::<Expr>.parse2(fragment.clone()) else {
        let is_sum_of_bounds = has('+') && is_any_word(&tokens[0], &["dyn", "impl"]);
        let is_behind_pointer =
            follows_operator && !before.last().is_some_and(|last| is_punct(last, '<'));
        let is_bound_pattern =
            before.last().is_some_and(|last| is_punct(last, '@') || is_punct(last, '&'));
        return is_sum_of_bounds && is_behind_pointer || has('|') && is_bound_pattern;
    };
    // In `if $value { … }` the braces of a struct would open the block.
    let precedes_block = after.first().is_some_and(is_block) && tokens.iter().any(is_block);
    match expression {
        // `-1` may be the end of a range in a pattern, where parentheses cannot stand.
        Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_) => starts_with_postfix(after),
        Expr::Field(_) => {
            matches!(after.first(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
        }
        Expr::Assign(_)
        | Expr::Binary(_)
        | Expr::Break(_)
        | Expr::Cast(_)
        | Expr::Closure(_)
        | Expr::Range(_)
        | Expr::Return(_) => is_operand || precedes_block,
        Expr::Struct(_) | Expr::MethodCall(_) => {
            let is_tested = before
                .last()
                .is_some_and(|last| is_any_word(last, &["if", "while", "match", "in"]));
            tokens.iter().any(is_block) && (is_tested || is_operand || precedes_block)
        }
        _ => false,
    }
}

/// Whether a fragment is a statement that only its invisible brackets end, as in `$($statement)*`.
fn needs_semicolon(fragment: &TokenStream, before: &[TokenTree], after: &[TokenTree]) -> bool {
    let next = after.first();
    if fragment.clone().into_iter().next().is_some_and(|first| is_word(&first, "let")) {
        return !next.is_some_and(|next| is_punct(next, ';'));
    }
    let starts_statement = before.last().is_none_or(|last| is_punct(last, ';') || is_block(last));
    let precedes_statement = match next {
        // `if` may start the guard of an arm, after a pattern.
        Some(TokenTree::Ident(word)) => word != "as" && word != "if",
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::None,
        _ => false,
    };
    let ends_in_block = fragment.clone().into_iter().last().is_some_and(|last| is_block(&last));
    starts_statement
        && precedes_statement
        && !ends_in_block
        && depth::parse::<Expr>.parse2(fragment.clone()).is_ok()
}

/// Whether the tokens end in an operator that binds tighter than an assignment.
fn ends_in_operator(before: &[TokenTree]) -> bool {
    let is_joint = |token: &TokenTree, symbols: &str| matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint && symbols.contains(punct.as_char()));
    match before {
        [.., first, last] if is_punct(last, '>') && is_joint(first, "=-") => false,
        [.., first, last] if is_punct(last, '=') => is_joint(first, "=!<>."),
        [.., TokenTree::Punct(last)] => !",;:=".contains(last.as_char()),
        [.., quote, TokenTree::Ident(_)] if is_punct(quote, '\'') => true,
        [.., last] => is_word(last, "mut") || is_word(last, "const"),
        [] => false,
    }
}

/// Whether the tokens start with an operator that binds tighter than an assignment.
fn starts_with_operator(after: &[TokenTree]) -> bool {
    match after {
        [first, second, ..] if is_punct(first, '=') => is_punct(second, '='),
        [TokenTree::Punct(first), ..] => !",;:=#".contains(first.as_char()),
        [first, ..] => is_word(first, "as") || starts_with_postfix(after),
        [] => false,
    }
}

/// Whether the tokens start with a member, a call, an index or `?`.
fn starts_with_postfix(after: &[TokenTree]) -> bool {
    match after {
        [first, second, ..] if is_punct(first, '.') => !is_punct(second, '.'),
        [TokenTree::Group(group), ..] => {
            matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
        }
        [first, ..] => is_punct(first, '?'),
        [] => false,
    }
}

/// Turns the path `Wrapper<u8>` into `Wrapper::<u8>`, which may also start an expression.
fn with_turbofish(fragment: TokenStream) -> TokenStream {
    let Ok(mut path) = depth::parse::<Path>.parse2(fragment.clone()) else {
        return fragment;
    };
    for segment in &mut path.segments {
        if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
            arguments.colon2_token.get_or_insert_default();
        }
    }
    path.into_token_stream()
}
