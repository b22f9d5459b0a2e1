//! Refuses tokens that nest so deep that reading them would overflow the compiler's stack.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::parse::ParseStream;

use crate::tokens::{ends_operand, is_among, is_macro_input, is_punct, upcoming};

/// How deep brackets nest, anywhere in a machine.
const MAX_BRACKETS: usize = 100;

/// How many operators and brackets can enclose or precede a token of one expression, type or
/// pattern. syn may recurse on each of them.
const MAX_OPERATORS: usize = 400;

/// What a bracket or an operator counts if it can nest types, for which syn needs far more stack.
const TYPE_WEIGHT: usize = 4;

/// The keywords that take an operand.
const OPERATOR_WORDS: [&str; 12] = [
    "as", "become", "box", "break", "dyn", "for", "if", "impl", "match", "return", "while", "yield",
];

pub fn check_brackets(tokens: &TokenStream) -> syn::Result<()> {
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > MAX_BRACKETS => {
                let message = format!(
                    "brackets nest at most {MAX_BRACKETS} deep in a machine; move this code into a function"
                );
                return Err(syn::Error::new(group.span_open(), message));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Ok(())
}

/// What syn is about to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    /// An expression, a type or a variant, which a separator ends.
    Item,
    /// A trigger. Its alternatives are a flat list.
    Pattern,
    Attributes,
    /// The rest of a block.
    Statements,
    /// Generics, parameters and bounds, which a block ends.
    Head,
}

/// Checks the piece that `input` starts with. Call it before syn reads one.
pub fn check(input: ParseStream, piece: Piece) -> syn::Result<()> {
    walk(upcoming(input), piece, 0, true)
}

/// Reads an expression, a type or a variant.
pub fn parse<T: syn::parse::Parse>(input: ParseStream) -> syn::Result<T> {
    check(input, Piece::Item)?;
    input.parse()
}

fn walk(
    tokens: impl Iterator<Item = TokenTree>,
    piece: Piece,
    outer: usize,
    is_outermost: bool,
) -> syn::Result<()> {
    let mut depth = outer;
    // Inside `<…>` and a closure's `|…|`, a comma goes back only to the depth of the opening.
    let mut lists: Vec<(char, usize)> = Vec::new();
    let mut before: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let joins = |symbol| matches!(before.last(), Some(TokenTree::Punct(last)) if last.as_char() == symbol && last.spacing() == Spacing::Joint);
        let is_attribute =
            is_punct(&token, '#') || before.last().is_some_and(|last| is_punct(last, '#'));
        let is_last = match (piece, &token) {
            (Piece::Attributes, _) => !is_attribute,
            (Piece::Statements, _) => false,
            (_, TokenTree::Punct(punct)) if punct.as_char() == ';' => true,
            (Piece::Head, TokenTree::Group(group)) => {
                lists.is_empty() && group.delimiter() == Delimiter::Brace
            }
            (Piece::Head, _) => false,
            (Piece::Pattern, TokenTree::Ident(word)) => word == "if" || word == "do",
            _ => is_punct(&token, ',') && lists.is_empty() || is_punct(&token, '>') && joins('='),
        };
        if is_outermost && is_last {
            break;
        }
        match &token {
            TokenTree::Punct(punct) => match (punct.as_char(), lists.last()) {
                ('#', _) => {}
                (';', _) => (depth, lists) = (outer, Vec::new()),
                ('>', _) if joins('=') => (depth, lists) = (outer, Vec::new()),
                (',', list) => depth = list.map_or(outer, |&(_, opening)| opening),
                ('|', list) if piece == Piece::Pattern => {
                    depth = list.map_or(outer, |&(_, opening)| opening);
                }
                (symbol @ ('>' | '|'), Some(&(closer, _))) if symbol == closer && !joins('-') => {
                    lists.pop();
                }
                ('<', _) => {
                    depth += TYPE_WEIGHT;
                    lists.push(('>', depth));
                }
                ('|', _) if !ends_operand(&before) => {
                    depth += 2;
                    lists.push(('|', depth));
                }
                ('&', _) if joins('&') && ends_operand(&before[..before.len() - 1]) => {}
                ('&' | '*', _) if !ends_operand(&before) => depth += TYPE_WEIGHT,
                ('>', _) if joins('-') => depth += TYPE_WEIGHT,
                _ => depth += 1,
            },
            TokenTree::Ident(word) => {
                depth += 2 * usize::from(is_among(word, &OPERATOR_WORDS));
            }
            TokenTree::Group(group) => {
                depth += usize::from(!is_attribute);
                // A constant block inside a pattern is an expression again.
                let is_pattern = piece == Piece::Pattern && group.delimiter() != Delimiter::Brace;
                if !is_macro_input(&before) {
                    let inner = if is_pattern { piece } else { Piece::Item };
                    walk(group.stream().into_iter(), inner, depth + TYPE_WEIGHT - 1, false)?;
                }
            }
            TokenTree::Literal(_) => {}
        }
        if depth > MAX_OPERATORS {
            let message =
                "too many operators are chained here; move a part into a function or a type alias";
            return Err(syn::Error::new(token.span(), message));
        }
        before.push(token);
    }
    Ok(())
}
