//! Dresses a piece of a machine as ordinary Rust for rustfmt, and takes it out again.

use super::tree::Syntax;

/// Stands for the parameters of a machine that has none.
const NO_PARAMETERS: &str = "(_: __)";
/// Makes `fn Name` as wide as `machine Name`.
const HEAD_PADDING: &str = "fn _fsm_";
/// A pattern so long that rustfmt starts a broken guard on a line of its own.
const ARM: &str = "xxxxxxxxx";

/// Some Rust, and the place where it is to stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub syntax: Syntax,
    pub text: String,
    /// How many times its first line is indented.
    pub level: usize,
    /// The columns between that indentation and the piece.
    pub lead: usize,
    /// Lines are not to be broken for their width.
    pub is_unlimited: bool,
}

impl Piece {
    /// Whether it is one word, which rustfmt would leave alone.
    pub fn is_word(&self) -> bool {
        self.text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    }

    /// The level of the statement that holds it.
    pub fn statement_level(&self) -> usize {
        let is_nested = matches!(self.syntax, Syntax::Guard | Syntax::Pattern | Syntax::Variant);
        self.level.saturating_sub(is_nested.into()).max(1)
    }

    /// A statement that holds it.
    pub fn wrap(&self) -> String {
        let text = &self.text;
        match self.syntax {
            Syntax::Attribute => format!("{text}\nstruct S;"),
            Syntax::Block => format!("fn f() {text}"),
            Syntax::Expression | Syntax::Cell => format!("{} = {text};", self.name(3)),
            Syntax::Guard => format!("match x {{ {ARM} {text} => {{}} }}"),
            Syntax::Pattern => format!("match x {{ {text} => {{}} }}"),
            Syntax::Type => format!("type {} = {text};", self.name(8)),
            Syntax::Variant => format!("enum E {{ {text}, }}"),
            Syntax::Head { keyword, name_end, no_parameters } => {
                let name = text[keyword..name_end].split_whitespace().next_back().unwrap_or("");
                let split = no_parameters.unwrap_or(name_end);
                let parameters = if no_parameters.is_some() { NO_PARAMETERS } else { "" };
                let (before, generics, rest) =
                    (&text[..keyword], &text[name_end..split], &text[split..]);
                format!("{before}{HEAD_PADDING}{name}{generics}{parameters}{rest} {{ x }}")
            }
        }
    }

    /// The piece in its formatted statement. It starts with a line break if rustfmt has moved it
    /// down a line, and a head ends with the white space that belongs before its brace.
    pub fn unwrap(&self, statement: &str) -> Option<String> {
        let statement = statement.trim();
        let in_braces = || Some(statement.split_once('{')?.1.strip_suffix('}')?.trim());
        let in_arm = || Some(in_braces()?.rsplit_once("=>")?.0.trim());
        let piece = match self.syntax {
            Syntax::Attribute => statement.strip_suffix("struct S;")?.trim(),
            Syntax::Block => statement.strip_prefix("fn f()")?.trim(),
            Syntax::Expression | Syntax::Cell | Syntax::Type => {
                statement.split_once('=')?.1.strip_suffix(';')?.trim_start_matches(' ')
            }
            Syntax::Guard => in_arm()?.strip_prefix(ARM)?.trim(),
            Syntax::Pattern => in_arm()?,
            Syntax::Variant => in_braces()?.trim_end_matches(','),
            Syntax::Head { .. } => {
                let head = statement.rsplit_once('{')?.0.replacen(HEAD_PADDING, "machine ", 1);
                let head = head.replacen(NO_PARAMETERS, "", 1);
                return (!head.contains("_: __")).then_some(head);
            }
        };
        (!piece.is_empty()).then(|| piece.to_owned())
    }

    /// What stands for it if rustfmt gives nothing that can be used.
    pub fn as_written(&self) -> String {
        let gap = if matches!(self.syntax, Syntax::Head { .. }) { " " } else { "" };
        format!("{}{gap}", self.text.replace("\r\n", "\n"))
    }

    /// A name that moves the piece to its column, with `taken` columns of other text before it.
    fn name(&self, taken: usize) -> String {
        "x".repeat(self.lead.saturating_sub(taken).max(1))
    }
}
