//! Finds comments, which are the text between tokens.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use crate::source::tokenize;

/// Where the comments of some code are, and its literals that span lines. Doc comments count.
#[derive(Default)]
pub struct Comments {
    pub all: Vec<Range<usize>>,
    long_literals: Vec<Range<usize>>,
}

impl Comments {
    /// `tokens` are those of `text[range]`.
    pub fn find(text: &str, range: Range<usize>, tokens: TokenStream) -> Self {
        let mut found = Self::default();
        let mut end = range.start;
        let mut open = vec![(tokens.into_iter(), range.end)];
        while let Some((tokens, close)) = open.last_mut() {
            let Some(token) = tokens.next() else {
                found.read_gap(text, end..*close);
                end = *close + 1;
                open.pop();
                continue;
            };
            let span = token.span().byte_range();
            if is_comment(&text[span.clone()]) {
                continue;
            }
            found.read_gap(text, end..span.start);
            end = span.end;
            if let TokenTree::Group(group) = token {
                end = span.start + 1;
                open.push((group.stream().into_iter(), span.end - 1));
            } else if text[span.clone()].contains('\n') {
                found.long_literals.push(span);
            }
        }
        found
    }

    /// Those of a whole text, or none if it is not Rust.
    pub fn of(text: &str) -> Self {
        tokenize(text).map(|tokens| Self::find(text, 0..text.len(), tokens)).unwrap_or_default()
    }

    /// The comments in a range.
    pub fn within(&self, range: &Range<usize>) -> &[Range<usize>] {
        let position = |byte| self.all.partition_point(|comment| comment.start < byte);
        &self.all[position(range.start)..position(range.end)]
    }

    /// Whether this byte is in a literal or a comment, whose lines must not be indented anew.
    pub fn protects(&self, byte: usize) -> bool {
        [&self.all, &self.long_literals].into_iter().any(|ranges| {
            let next = ranges.partition_point(|range| range.end <= byte);
            ranges.get(next).is_some_and(|range| range.contains(&byte))
        })
    }

    fn read_gap(&mut self, text: &str, gap: Range<usize>) {
        let mut from = gap.start;
        while let Some(offset) = text.get(from..gap.end).and_then(|rest| rest.find('/')) {
            let start = from + offset;
            from = start + comment_length(&text[start..gap.end]);
            self.all.push(start..from);
        }
    }
}

/// Whether a token with this text stands for a doc comment.
pub fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

/// What the comments of a text say, however they are wrapped and indented.
pub fn wording(text: &str) -> String {
    let comments = if text.contains('/') { Comments::of(text).all } else { Vec::new() };
    let letters = comments.into_iter().flat_map(|comment| text[comment].chars());
    letters.filter(|&letter| !letter.is_whitespace() && letter != '/' && letter != '*').collect()
}

fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.lines().next().map_or(0, str::len);
    }
    let (mut depth, mut end) = (1, 2);
    while depth > 0 && end < text.len() {
        (depth, end) = match text.as_bytes().get(end..end + 2) {
            Some(b"/*") => (depth + 1, end + 2),
            Some(b"*/") => (depth - 1, end + 2),
            _ => (depth, end + 1),
        };
    }
    end.min(text.len())
}
