//! Reads lists, and gives each comment its place in them.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Result, Token};

use super::comments::{Comments, is_comment};
use super::tree::{Content, Item, List, Node, Syntax, text};
use crate::source::inside;

/// Reads a machine that the compiler's parser has accepted.
pub struct Reader<'a> {
    pub text: &'a str,
    pub comments: &'a Comments,
}

/// Reads one item, and says what separator it takes.
pub type ReadItem<'a> = fn(&Reader<'a>, ParseStream) -> Result<(Content, &'static str)>;

impl<'a> Reader<'a> {
    /// The list in the brackets that come next.
    pub fn list(&self, input: ParseStream, read: ReadItem<'a>) -> Result<List> {
        self.list_in(&input.parse()?, read)
    }

    pub fn list_in(&self, group: &Group, read: ReadItem<'a>) -> Result<List> {
        let brackets = match group.delimiter() {
            Delimiter::Parenthesis => ['(', ')'],
            Delimiter::Bracket => ['[', ']'],
            Delimiter::Brace | Delimiter::None => ['{', '}'],
        };
        let inside = inside(group);
        let is_tall = starts_with_line_break(&self.text[inside.clone()]);
        let mut list = List { brackets, inside, items: Vec::new(), is_tall };
        (|input: ParseStream| self.items(input, read, &mut list)).parse2(group.stream())?;
        Ok(list)
    }

    fn items(&self, input: ParseStream, read: ReadItem<'a>, list: &mut List) -> Result<()> {
        let mut end = list.inside.start;
        while !input.is_empty() {
            if is_comment(&self.text[input.span().byte_range()]) {
                attribute(input)?;
                continue;
            }
            let start = input.span().byte_range().start;
            self.add_comments(&mut end, start, list);
            let (mut content, mut separator) = if input.peek(Token![#]) {
                list.is_tall = true;
                (Content::Line(attribute_line(input)?), "")
            } else {
                read(self, input)?
            };
            let bytes = start..input.cursor().prev_span().byte_range().end;
            if !self.keeps_comments(&content, &bytes) {
                content = Content::AsWritten(bytes.clone());
            }
            if input.parse::<Option<Token![;]>>()?.is_some() {
                separator = ";";
            }
            input.parse::<Option<Token![,]>>()?;
            let follows_blank_line = has_blank_line(&self.text[end..start]);
            list.items.push(Item { content, separator, remark: String::new(), follows_blank_line });
            end = bytes.end;
        }
        self.add_comments(&mut end, list.inside.end, list);
        Ok(())
    }

    /// Adds the comments between `end`, which it moves past them, and `next`.
    fn add_comments(&self, end: &mut usize, next: usize, list: &mut List) {
        for comment in self.comments.within(&(*end..next)) {
            let (before, wording) = (&self.text[*end..comment.start], &self.text[comment.clone()]);
            let is_doc = wording.starts_with("///") || wording.starts_with("/**");
            match list.items.last_mut() {
                Some(last) if !before.contains('\n') && !is_doc => {
                    last.remark += " ";
                    last.remark += &wording.trim_end().replace("\r\n", "\n");
                }
                _ => list.items.push(Item {
                    content: Content::AsWritten(comment.clone()),
                    separator: "",
                    remark: String::new(),
                    follows_blank_line: has_blank_line(before),
                }),
            }
            list.is_tall = true;
            *end = comment.end;
        }
    }

    /// Whether each comment in an item's bytes is inside one of its lists or pieces of Rust.
    fn keeps_comments(&self, content: &Content, bytes: &Range<usize>) -> bool {
        let kept = content.nodes().into_iter().map(|node| match node {
            Node::Text(_) => 0,
            Node::Rust(_, range) | Node::List(List { inside: range, .. }) => {
                self.comments.within(range).len()
            }
        });
        kept.sum::<usize>() == self.comments.within(bytes).len()
    }
}

/// rustfmt leaves options such as `timer = hold` alone in an attribute, but formats them in a call.
fn attribute_line(input: ParseStream) -> Result<Vec<Node>> {
    let brackets = attribute(&input.fork())?;
    let whole = range(input, attribute)?;
    let tokens: Vec<_> = brackets.stream().into_iter().collect();
    Ok(match &tokens[..] {
        [TokenTree::Ident(name), TokenTree::Group(options)]
            if name == "fsm" && syn::parse2::<syn::ExprCall>(brackets.stream()).is_ok() =>
        {
            let call = name.span().byte_range().start..options.span().byte_range().end;
            vec![text("#["), Node::Rust(Syntax::Cell, call), text("]")]
        }
        _ => vec![Node::Rust(Syntax::Attribute, whole)],
    })
}

/// Skips an attribute, or the one that stands for a doc comment.
fn attribute(input: ParseStream) -> Result<Group> {
    input.parse::<Token![#]>()?;
    input.parse()
}

/// The bytes that `read` takes.
pub fn range<T>(
    input: ParseStream,
    read: impl FnOnce(ParseStream) -> Result<T>,
) -> Result<Range<usize>> {
    let (before, start) = (input.cursor(), input.span().byte_range().start);
    read(input)?;
    if input.cursor() == before {
        return Err(input.error("expected something here"));
    }
    Ok(start..input.cursor().prev_span().byte_range().end)
}

/// A piece of Rust that syn reads as a `T`.
pub fn rust<T: Parse>(input: ParseStream, syntax: Syntax) -> Result<Node> {
    Ok(Node::Rust(syntax, range(input, T::parse)?))
}

/// A piece of Rust that goes on until `ends`.
pub fn rust_until(
    input: ParseStream,
    syntax: Syntax,
    mut ends: impl FnMut(ParseStream) -> bool,
) -> Result<Node> {
    let skip = |input: ParseStream| {
        while !input.is_empty() && !ends(input) {
            input.parse::<TokenTree>()?;
        }
        Ok(())
    };
    Ok(Node::Rust(syntax, range(input, skip)?))
}

pub fn starts_with_line_break(text: &str) -> bool {
    text[..text.len() - text.trim_start().len()].contains('\n')
}

fn has_blank_line(gap: &str) -> bool {
    let lines: Vec<_> = gap.split('\n').collect();
    matches!(&lines[..], [_, between @ .., _] if between.iter().any(|line| line.trim().is_empty()))
}
