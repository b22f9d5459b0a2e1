//! Finds the machines in Rust source, without building it.

mod modules;
mod workspace;

use std::fmt::{self, Display};
use std::ops::Range;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use serde::Serialize;

pub use workspace::{SourceFile, Workspace};

/// Brackets nested deeper than this are not searched. The macro's own limit is 100.
const MAX_DEPTH: usize = 256;

/// An error in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl Mistake {
    pub(crate) fn at(span: Span, message: impl Display) -> Self {
        let start = span.start();
        Self { line: start.line, column: start.column + 1, message: message.to_string() }
    }

    pub(crate) fn all(errors: &fsm_syntax::errors::Errors) -> Vec<Self> {
        errors.iter().cloned().map(Self::from).collect()
    }
}

impl From<syn::Error> for Mistake {
    fn from(error: syn::Error) -> Self {
        Self::at(error.span(), error)
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

/// One use of `fsm!`.
pub(crate) struct Invocation {
    /// The macro's name.
    pub name: Span,
    /// The machine, with the macro's brackets.
    pub group: Group,
    /// It stands inside another macro, which may fill in parts of it.
    pub is_template: bool,
    /// It is marked `#[rustfmt::skip]`, or an item around it is.
    pub is_skipped: bool,
}

/// The tokens of a file.
pub(crate) fn tokenize(text: &str) -> Result<TokenStream, Mistake> {
    text.parse().map_err(|error: proc_macro2::LexError| {
        Mistake::at(error.span(), "a bracket, a string or a comment is not closed, or is not Rust")
    })
}

/// Every use of `fsm!` in a file, also under a name that the file gives it with `as`.
pub(crate) fn invocations(text: &str) -> Result<Vec<Invocation>, Mistake> {
    let mut search = Search { names: vec!["fsm".to_owned()], invocations: Vec::new() };
    if text.contains("fsm") {
        search.scan(tokenize(text)?, Scope::default());
    }
    Ok(search.invocations)
}

struct Search {
    names: Vec<String>,
    invocations: Vec<Invocation>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    depth: usize,
    is_template: bool,
    is_skipped: bool,
}

impl Search {
    fn scan(&mut self, tokens: TokenStream, mut scope: Scope) {
        use TokenTree::{Group, Ident, Punct};

        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut skips_item = false;
        for end in 1..=tokens.len() {
            let is_skipped = scope.is_skipped || skips_item;
            match &tokens[..end] {
                [.., Ident(name), Ident(word), Ident(alias)] if name == "fsm" && word == "as" => {
                    self.names.push(alias.to_string());
                }
                [.., hash, Group(attribute)] if is_punct(hash, '#') => {
                    skips_item |= is_skip(attribute);
                    continue;
                }
                [.., hash, bang, Group(attribute)]
                    if is_punct(hash, '#') && is_punct(bang, '!') =>
                {
                    scope.is_skipped |= is_skip(attribute);
                }
                [.., Ident(name), bang, Group(group)]
                    if is_punct(bang, '!') && self.names.iter().any(|known| name == known) =>
                {
                    let (name, group, is_template) =
                        (name.span(), group.clone(), scope.is_template);
                    self.invocations.push(Invocation { name, group, is_template, is_skipped });
                }
                [before @ .., Group(group)] if scope.depth < MAX_DEPTH => {
                    let is_macro = match before {
                        [.., Ident(_), Punct(bang)] => bang.as_char() == '!',
                        [.., Ident(word), _, Ident(_)] => word == "macro_rules",
                        _ => false,
                    };
                    let is_template = scope.is_template || is_macro;
                    let inner = Scope { depth: scope.depth + 1, is_template, is_skipped };
                    self.scan(group.stream(), inner);
                }
                _ => {}
            }
            skips_item &= !is_punct(&tokens[end - 1], ';') && !is_block(&tokens[end - 1]);
        }
    }
}

fn is_skip(attribute: &Group) -> bool {
    attribute.stream().to_string().replace(' ', "") == "rustfmt::skip"
}

pub(crate) fn is_punct(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

pub(crate) fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Brace)
}

/// What stands between a group's brackets, in bytes.
pub(crate) fn inside(group: &Group) -> Range<usize> {
    let range = group.span().byte_range();
    range.start + 1..range.end - 1
}

/// Runs work that reads tokens.
///
/// It gets a thread of its own, because a thread keeps the text of all its tokens until it ends,
/// and because parsing deeply nested code needs a large stack.
pub(crate) fn with_tokens<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work);
        thread
            .expect("a thread starts")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
