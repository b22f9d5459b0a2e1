//! Lays out lists and lines.
//!
//! A list or a block stays on one line if it was begun on one and fits there. Otherwise each of
//! its items gets a line.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::comments::Comments;
use super::lists::starts_with_line_break;
use super::piece::Piece;
use super::rustfmt::{Pieces, Style};
use super::tree::{Content, Item, List, Node, Syntax};

/// The level at which a piece is tried on one line, the same for all so that they share the answer.
const FLAT_LEVEL: usize = 2;

pub struct Printer<'a> {
    pub text: &'a str,
    pub comments: &'a Comments,
    pub style: Style,
    pub pieces: &'a mut Pieces,
    /// The first piece that rustfmt refused: its byte in the file, and the complaint.
    pub refusal: Option<(usize, String)>,
}

impl<'a> Printer<'a> {
    /// The brackets of `fsm!` and what they hold, for an invocation that starts at this byte.
    pub fn invocation(&mut self, list: &List, start: usize) -> String {
        let margin = self.margin(start);
        let mut out = String::from(list.brackets[0]);
        self.items(&mut out, &list.items, self.width(margin) / self.style.tab_spaces + 1);
        format!("{out}\n{margin}{}", list.brackets[1])
    }

    fn items(&mut self, out: &mut String, items: &[Item], level: usize) {
        let columns = self.columns(items, level);
        for (position, (item, columns)) in items.iter().zip(columns).enumerate() {
            if item.follows_blank_line && position > 0 {
                out.push('\n');
            }
            self.new_line(out, level);
            match &item.content {
                Content::Line(nodes) => self.line(out, nodes, level, item.separator.len()),
                Content::Row(row) => self.row(out, row, columns, level),
                Content::AsWritten(bytes) => self.as_written(out, bytes, level),
            }
            out.extend([item.separator, &item.remark]);
        }
    }

    /// Prints nodes, each on one line if that leaves room for what must follow it there.
    pub fn line(&mut self, out: &mut String, nodes: &[Node], level: usize, suffix: usize) {
        for (position, node) in nodes.iter().enumerate() {
            let rest = &nodes[position + 1..];
            let mut room =
                if rest.iter().all(|node| matches!(node, Node::Text(_))) { suffix } else { 1 };
            for node in rest {
                let Node::Text(text) = node else { break };
                room += text.width();
            }
            match self.flat(node, level).filter(|flat| self.fits(out, flat.width() + room)) {
                Some(flat) => *out += &flat,
                None => self.tall(out, node, level),
            }
        }
    }

    /// Prints a node over as many lines as it needs.
    pub fn tall(&mut self, out: &mut String, node: &Node, level: usize) {
        match node {
            Node::Text(text) => *out += text,
            Node::List(list) => {
                out.push(list.brackets[0]);
                if !list.items.is_empty() {
                    self.items(out, &list.items, level + 1);
                    self.new_line(out, level);
                }
                out.push(list.brackets[1]);
            }
            Node::Rust(syntax, bytes) => {
                let lead = self.column(out).saturating_sub(level * self.style.tab_spaces);
                let (level, lead) = match syntax {
                    Syntax::Expression | Syntax::Cell | Syntax::Type => (level, lead),
                    Syntax::Pattern => (level + 1, 0),
                    _ => (level, 0),
                };
                let text = self.piece(*syntax, bytes, level, lead, false);
                if text.starts_with('\n') && lead > 0 {
                    out.truncate(out.trim_end_matches(' ').len());
                    *out += &text;
                } else {
                    *out += text.trim_start();
                }
            }
        }
    }

    /// Nodes on one line, however long, if they can stand on one.
    pub fn flat_line(&mut self, nodes: &[Node], level: usize) -> Option<String> {
        // Every node is visited, so that rustfmt is asked for all their pieces at once.
        let parts: Vec<_> = nodes.iter().map(|node| self.flat(node, level)).collect();
        parts.into_iter().collect()
    }

    pub fn flat(&mut self, node: &Node, level: usize) -> Option<String> {
        let text = match node {
            Node::Text(text) => text.clone(),
            Node::List(list) => self.flat_list(list, level)?,
            Node::Rust(Syntax::Block, bytes) => self.flat_block(bytes, level)?,
            Node::Rust(syntax @ (Syntax::Attribute | Syntax::Head { .. }), bytes) => {
                self.piece(*syntax, bytes, level, 0, false)
            }
            Node::Rust(syntax @ (Syntax::Expression | Syntax::Variant), bytes) => {
                self.piece(*syntax, bytes, FLAT_LEVEL, 0, false)
            }
            Node::Rust(Syntax::Guard, bytes) if self.is_plain(bytes) => {
                // rustfmt breaks every chain with `let`, but a row reads better whole.
                let guard = self.piece(Syntax::Guard, bytes, FLAT_LEVEL, 0, true);
                let links: Vec<_> = guard.lines().map(str::trim).collect();
                links.iter().skip(1).all(|link| link.starts_with("&& ")).then(|| links.join(" "))?
            }
            Node::Rust(syntax, bytes) => self.piece(*syntax, bytes, FLAT_LEVEL, 0, true),
        };
        (!text.contains('\n')).then_some(text)
    }

    fn flat_list(&mut self, list: &List, level: usize) -> Option<String> {
        let [open, close] = list.brackets;
        if list.items.is_empty() {
            return Some(format!("{open}{close}"));
        }
        if list.is_tall {
            return None;
        }
        let mut items = Vec::new();
        for item in &list.items {
            let flat = match &item.content {
                Content::Line(nodes) => self.flat_line(nodes, level + 1),
                Content::Row(row) => self.flat_row(row, level + 1),
                Content::AsWritten(_) => None,
            };
            items.push(flat.map(|flat| flat + item.separator));
        }
        let items = items.into_iter().collect::<Option<Vec<_>>>()?.join(" ");
        let gap = if open == '{' { " " } else { "" };
        Some(format!("{open}{gap}{}{gap}{close}", items.trim_end_matches(',')))
    }

    /// A block fits on one line if rustfmt gives each of its statements one line.
    fn flat_block(&mut self, bytes: &Range<usize>, level: usize) -> Option<String> {
        let inside = &self.text[bytes.start + 1..bytes.end - 1];
        if inside.trim().is_empty() {
            return Some("{}".to_owned());
        }
        if starts_with_line_break(inside) || !self.is_plain(bytes) {
            return None;
        }
        let block = self.piece(Syntax::Block, bytes, level, 0, false);
        let lines: Vec<_> = block.lines().map(str::trim).collect();
        let indent = self.indent(level + 1);
        let statements = block.lines().skip(1).take(lines.len().saturating_sub(2));
        let mut statements = statements.map(|line| line.strip_prefix(&indent));
        let is_simple = |line: &str| !line.is_empty() && !line.starts_with(char::is_whitespace);
        (lines[0] == "{" && statements.all(|line| line.is_some_and(is_simple)) || lines.len() == 1)
            .then(|| lines.join(" "))
    }

    /// Whether the lines of this code can be joined: no comment or literal depends on their ends.
    fn is_plain(&self, bytes: &Range<usize>) -> bool {
        let mut breaks = self.text[bytes.clone()].match_indices('\n');
        self.comments.within(bytes).is_empty()
            && !breaks.any(|(offset, _)| self.comments.protects(bytes.start + offset))
    }

    fn piece(
        &mut self,
        syntax: Syntax,
        bytes: &Range<usize>,
        level: usize,
        lead: usize,
        is_unlimited: bool,
    ) -> String {
        let text = &self.text[bytes.clone()];
        let piece = Piece { syntax, text: text.to_owned(), level, lead, is_unlimited };
        self.pieces.get(piece).unwrap_or_else(|complaint| {
            self.refusal.get_or_insert((bytes.start, complaint));
            text.to_owned()
        })
    }

    /// Prints source text, with its later lines moved sideways as far as its first.
    fn as_written(&mut self, out: &mut String, bytes: &Range<usize>, level: usize) {
        let old_margin = self.margin(bytes.start);
        let mut start = bytes.start;
        for line in self.text[bytes.clone()].trim_end().split('\n') {
            let is_protected = start > bytes.start && self.comments.protects(start - 1);
            let bare = line.strip_suffix('\r').unwrap_or(line);
            if start == bytes.start {
                *out += bare;
            } else if is_protected || bare.is_empty() {
                out.extend(["\n", bare]);
            } else {
                self.new_line(out, level);
                *out += bare.strip_prefix(old_margin).unwrap_or(bare.trim_start());
            }
            start += line.len() + 1;
        }
    }

    pub fn new_line(&self, out: &mut String, level: usize) {
        out.extend(["\n", &self.indent(level)]);
    }

    /// Whether so many more columns fit on the last line.
    pub fn fits(&self, out: &str, columns: usize) -> bool {
        self.column(out) + columns <= self.style.max_width
    }

    fn indent(&self, level: usize) -> String {
        match self.style.hard_tabs {
            true => "\t".repeat(level),
            false => " ".repeat(level * self.style.tab_spaces),
        }
    }

    fn column(&self, out: &str) -> usize {
        self.width(out.rsplit('\n').next().unwrap_or(out))
    }

    fn width(&self, line: &str) -> usize {
        let rest = line.trim_start_matches('\t');
        (line.len() - rest.len()) * self.style.tab_spaces + rest.width()
    }

    /// The indentation of the source line that holds this byte.
    fn margin(&self, byte: usize) -> &'a str {
        let line = self.text[..byte].rsplit('\n').next().unwrap_or("");
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}
