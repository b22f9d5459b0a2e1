//! Questions about Rust that is not parsed.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use syn::parse::ParseStream;

/// The keywords that an expression can follow.
const BEFORE_EXPRESSION: [&str; 15] = [
    "async", "become", "break", "const", "let", "static", "else", "if", "in", "match", "move",
    "mut", "return", "while", "yield",
];

/// The tokens that are left, without taking them.
pub fn upcoming<'a>(input: ParseStream<'a>) -> impl Iterator<Item = TokenTree> + use<'a> {
    std::iter::successors(input.cursor().token_tree(), |(_, rest)| rest.token_tree())
        .map(|(token, _)| token)
}

/// A group with other contents.
pub fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    let mut regrouped = Group::new(group.delimiter(), contents);
    regrouped.set_span(group.span());
    regrouped.into()
}

/// Whether a token is this symbol.
pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn is_any_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(ident) if is_among(ident, words))
}

pub fn is_among(name: &Ident, words: &[&str]) -> bool {
    words.contains(&name.to_string().as_str())
}

/// Whether a token is a pair of braces.
pub fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// Whether an expression can follow this word.
pub fn starts_expression(word: &Ident) -> bool {
    is_among(word, &BEFORE_EXPRESSION)
}

/// Whether the tokens end in a value, so that a `|` after them is no closure.
pub fn ends_operand(before: &[TokenTree]) -> bool {
    match before {
        [earlier @ .., TokenTree::Punct(bar)] if bar.as_char() == '|' => {
            // The second half of `a || b`.
            let is_bar = |token| is_punct(token, '|');
            bar.spacing() == Spacing::Joint
                && !earlier.last().is_some_and(is_bar)
                && ends_operand(earlier)
        }
        [.., TokenTree::Punct(punct)] => punct.as_char() == '?',
        [.., quote, TokenTree::Ident(_)] if is_punct(quote, '\'') => false,
        [.., TokenTree::Ident(word)] => !starts_expression(word),
        [.., hash, TokenTree::Group(_)] => !is_punct(hash, '#'),
        _ => !before.is_empty(),
    }
}

/// Whether the tokens end in `name!`, so that a group after them is a macro's input.
pub fn is_macro_input(before: &[TokenTree]) -> bool {
    match before {
        // `break 'label !(…)`
        [.., quote, _, _] if is_punct(quote, '\'') => false,
        [.., TokenTree::Ident(name), bang] => is_punct(bang, '!') && !starts_expression(name),
        _ => false,
    }
}

/// Whether a group after these tokens is a macro's input, or the rules of a `macro_rules!`.
pub fn opens_macro(before: &[TokenTree]) -> bool {
    is_macro_input(before) || matches!(before, [.., word, _, _] if is_word(word, "macro_rules"))
}

/// Whether the tokens end in `::`, so that a name after them is a later part of a path.
pub fn continues_path(before: &[TokenTree]) -> bool {
    matches!(before, [.., a, b] if is_punct(a, ':') && is_punct(b, ':'))
}

/// Whether the name here is no part of a path, no macro, and no field of a struct around it.
pub fn is_plain_use(tokens: &[TokenTree], at: usize, in_struct: bool) -> bool {
    let starts_member = in_struct && tokens[..at].last().is_none_or(|last| is_punct(last, ','));
    let starts_path =
        matches!(&tokens[at + 1..], [a, b, ..] if is_punct(a, ':') && is_punct(b, ':'));
    let is_macro =
        matches!(&tokens[at + 1..], [bang, TokenTree::Group(_), ..] if is_punct(bang, '!'));
    !(starts_member || continues_path(&tokens[..at]) || starts_path || is_macro)
}

/// Whether a name after these tokens is a field or a method, as in `npc.name` but not `0..name`.
pub fn is_member(before: &[TokenTree]) -> bool {
    matches!(before, [.., receiver, dot] if is_punct(dot, '.') && !is_punct(receiver, '.'))
}
