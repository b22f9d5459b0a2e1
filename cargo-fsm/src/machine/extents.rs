//! Finds the lines on which states and rows end, which the syntax tree does not keep.

use std::collections::HashMap;

use proc_macro2::{LineColumn, Span, TokenStream, TokenTree};

use super::Lines;
use crate::source::{is_block, is_punct};

/// For each word, the line of the braces right after it, and of the next `;` beside it.
#[derive(Default)]
pub struct Extents {
    braces: HashMap<LineColumn, usize>,
    semicolons: HashMap<LineColumn, usize>,
}

impl Extents {
    pub fn of(tokens: TokenStream) -> Self {
        let mut extents = Self::default();
        let mut waiting = vec![tokens];
        while let Some(tokens) = waiting.pop() {
            let (mut braces, mut semicolon) = (None, None);
            for token in tokens.into_iter().collect::<Vec<_>>().into_iter().rev() {
                let (start, end) = (token.span().start(), token.span().end());
                match &token {
                    TokenTree::Ident(_) => {
                        extents.braces.extend(braces.map(|line| (start, line)));
                        extents.semicolons.extend(semicolon.map(|line| (start, line)));
                    }
                    TokenTree::Group(group) => waiting.push(group.stream()),
                    _ if is_punct(&token, ';') => semicolon = Some(end.line),
                    _ => {}
                }
                braces = is_block(&token).then_some(end.line);
            }
        }
        extents
    }

    /// The lines of the state with this name.
    pub fn state(&self, name: Span) -> Lines {
        lines(&self.braces, name.start())
    }

    /// The lines of the row that starts with this word.
    pub fn row(&self, first: Span) -> Lines {
        lines(&self.semicolons, first.start())
    }
}

fn lines(ends: &HashMap<LineColumn, usize>, start: LineColumn) -> Lines {
    start.line..=ends.get(&start).copied().unwrap_or(start.line)
}
