//! A machine as the formatter sees it: lists of lines, with pieces of Rust left to rustfmt.

use std::ops::Range;

/// A part of a line.
pub enum Node {
    /// Words and signs of the language, with their spaces.
    Text(String),
    /// Rust, by its bytes in the file.
    Rust(Syntax, Range<usize>),
    List(List),
}

/// What a piece of Rust is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Attribute,
    Block,
    /// A field's default.
    Expression,
    /// An expression in a row, which stays on one line if that fits.
    Cell,
    /// `if` and its condition.
    Guard,
    /// A machine's head, with the offsets of the word `machine`, of the end of the name, and of
    /// the place of the parameters if it has none.
    Head {
        keyword: usize,
        name_end: usize,
        no_parameters: Option<usize>,
    },
    Pattern,
    Type,
    Variant,
}

/// Items in brackets.
pub struct List {
    pub brackets: [char; 2],
    /// The bytes between the brackets.
    pub inside: Range<usize>,
    pub items: Vec<Item>,
    /// It has a line for each item, even if all would fit on one.
    pub is_tall: bool,
}

/// A member of a list.
pub struct Item {
    pub content: Content,
    /// What ends it: `,`, `;` or nothing.
    pub separator: &'static str,
    /// The comments after it on its line, each with a space before it.
    pub remark: String,
    pub follows_blank_line: bool,
}

pub enum Content {
    Line(Vec<Node>),
    Row(Row),
    /// A comment, or an item with a comment in a place that has no layout.
    AsWritten(Range<usize>),
}

/// A row of the table, or an option of a choice, in the columns that are aligned.
#[derive(Default)]
pub struct Row {
    pub source: Vec<Node>,
    pub trigger: Vec<Node>,
    pub guard: Option<Node>,
    /// The target and the action.
    pub effect: Vec<Node>,
}

impl Row {
    pub fn is_else(&self) -> bool {
        matches!(&self.source[..], [Node::Text(word)] if word == "else")
    }
}

impl Content {
    pub fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Line(nodes) => nodes.iter().collect(),
            Self::Row(Row { source, trigger, guard, effect }) => {
                source.iter().chain(trigger).chain(guard).chain(effect).collect()
            }
            Self::AsWritten(_) => Vec::new(),
        }
    }
}

pub fn text(text: impl Into<String>) -> Node {
    Node::Text(text.into())
}
