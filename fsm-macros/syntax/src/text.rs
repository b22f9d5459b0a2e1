//! The user's tokens as text, for `CHART` and for messages.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Group, LineColumn, TokenStream, TokenTree};
use quote::ToTokens;

/// The tokens on one line, spaced as they were written.
pub fn text(tokens: &impl ToTokens) -> String {
    let mut writer = Writer::default();
    writer.stream(tokens.to_token_stream());
    writer.text
}

/// As [`text`], for tokens that are not in a stream.
pub fn tokens_text(tokens: &[TokenTree]) -> String {
    let mut writer = Writer::default();
    for token in tokens {
        writer.tree(token);
    }
    writer.text
}

/// How many tokens these are, with those inside brackets.
pub fn count_tokens(tokens: &impl ToTokens) -> usize {
    let each = tokens.to_token_stream().into_iter().map(|token| match token {
        TokenTree::Group(group) => 1 + count_tokens(&group.stream()),
        _ => 1,
    });
    each.sum()
}

/// The names and lifetimes in a type or a bound.
pub fn mentioned_names(tokens: TokenStream) -> HashSet<String> {
    let mut names = HashSet::new();
    let mut prefix = "";
    for token in tokens {
        match &token {
            TokenTree::Group(group) => names.extend(mentioned_names(group.stream())),
            TokenTree::Ident(name) => _ = names.insert(format!("{prefix}{name}")),
            _ => {}
        }
        prefix = if matches!(token, TokenTree::Punct(punct) if punct.as_char() == '\'') {
            "'"
        } else {
            ""
        };
    }
    names
}

#[derive(Default)]
struct Writer {
    text: String,
    /// Where the latest token ended in the source.
    end: Option<LineColumn>,
}

impl Writer {
    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            self.tree(&token);
        }
    }

    fn tree(&mut self, token: &TokenTree) {
        let span = token.span();
        let start = span.start();
        // Asking rustc where a token ends is slow, and a name or a symbol shows it.
        let after = |letters| LineColumn { column: start.column + letters, ..start };
        match token {
            TokenTree::Punct(punct) => {
                self.token(punct.as_char().encode_utf8(&mut [0; 4]), start, after(1));
            }
            TokenTree::Ident(name) => {
                let name = name.to_string();
                self.token(&name, start, after(name.chars().count()));
            }
            // A string may run over several lines.
            TokenTree::Literal(literal) => {
                self.token(&literal.to_string().replace('\n', "\\n"), start, span.end());
            }
            TokenTree::Group(group) => self.group(group, start, span.end()),
        }
    }

    fn group(&mut self, group: &Group, start: LineColumn, end: LineColumn) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => return self.stream(group.stream()),
        };
        // syn forgets the spans of the two brackets, but keeps that of the whole.
        self.token(open, start, LineColumn { column: start.column + 1, ..start });
        self.stream(group.stream());
        self.token(close, LineColumn { column: end.column.saturating_sub(1), ..end }, end);
    }

    fn token(&mut self, token: &str, start: LineColumn, end: LineColumn) {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';

        // A method chain that was wrapped reads better closed up.
        let is_tight =
            || token.starts_with(['.', ',', ')', ']']) || self.text.ends_with(['(', '[']);
        let had_space =
            self.end.is_some_and(|end| end != start && (end.line == start.line || !is_tight()));
        if had_space || self.text.ends_with(is_word) && token.starts_with(is_word) {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.end = Some(end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_spacing_and_drops_the_line_breaks() {
        let source = "*hp <= max::<u8>(-1, 2) // why\n && !npc\n    .sees(&world)";
        let tokens: TokenStream = source.parse().unwrap();
        assert_eq!(text(&tokens), "*hp <= max::<u8>(-1, 2) && !npc.sees(&world)");
    }
}
