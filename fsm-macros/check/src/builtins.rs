//! How surely each `raise!`, `restart!` and `cancel!` of some code runs.
//!
//! This reads tokens, not a tree. In doubt, it takes a call to run more often.

use fsm_syntax::{continues_path, is_block, is_punct, starts_expression};
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

/// When a call runs, from the most certain to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    /// Once: it is a plain statement, with no way out before it.
    Always,
    /// At most once, in its place.
    Perhaps,
    /// Any number of times, in its place: it is in a loop.
    Repeatedly,
    /// Any number of times, from its place on: it is in a closure, or in another macro.
    AnyTime,
}

/// One call of a macro.
pub struct Call {
    pub name: Ident,
    pub arguments: TokenStream,
    pub when: When,
}

/// Finds the calls to these macros, in order.
pub fn calls(tokens: TokenStream, macros: &[&str], when: When) -> Vec<Call> {
    let mut scanner = Scanner { macros, found: Vec::new(), has_way_out: false };
    scanner.scan(tokens, when);
    scanner.found
}

struct Scanner<'m> {
    macros: &'m [&'m str],
    found: Vec<Call>,
    /// A `return`, a `?` or a macro that may hide one has been passed.
    has_way_out: bool,
}

impl Scanner<'_> {
    fn scan(&mut self, tokens: TokenStream, outer: When) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        // What the statement in hand has made of the rest of itself.
        let mut when = outer;
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            if starts_statement(before, token) {
                when = outer;
            }
            match token {
                TokenTree::Group(group) => self.scan_group(group, before, after, when),
                TokenTree::Punct(_) if opens_closure(before, token) => when = When::AnyTime,
                TokenTree::Punct(punct) => self.has_way_out |= punct.as_char() == '?',
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    "for" | "while" | "loop" => when = when.max(When::Repeatedly),
                    "async" | "gen" | "fn" | "macro_rules" => when = When::AnyTime,
                    "return" | "become" => self.has_way_out = true,
                    _ => {}
                },
                TokenTree::Literal(_) => {}
            }
        }
    }

    fn scan_group(&mut self, group: &Group, before: &[TokenTree], after: &[TokenTree], when: When) {
        let holds_statements = matches!(group.delimiter(), Delimiter::Brace | Delimiter::None);
        let ends_statement = group.delimiter() == Delimiter::Brace
            || after.first().is_none_or(|it| is_punct(it, ';'));
        let unless_plain = |is_plain: bool| if is_plain { when } else { when.max(When::Perhaps) };
        match before {
            [start @ .., TokenTree::Ident(name), bang]
                if is_punct(bang, '!') && !starts_expression(name) =>
            {
                self.scan(group.stream(), When::AnyTime);
                let has_path = continues_path(start);
                if !has_path && self.macros.iter().any(|known| name == known) {
                    let follows_statement =
                        start.last().is_none_or(|it| is_punct(it, ';') || is_block(it));
                    let when =
                        unless_plain(follows_statement && ends_statement && !self.has_way_out);
                    self.found.push(Call { name: name.clone(), arguments: group.stream(), when });
                } else if has_path || !["is_in", "elapsed"].iter().any(|harmless| name == harmless)
                {
                    self.has_way_out = true;
                }
            }
            _ if holds_statements => {
                let is_statement =
                    before.last().is_none_or(|last| is_punct(last, ';')) && ends_statement;
                self.scan(group.stream(), unless_plain(is_statement));
            }
            // Operands are not always evaluated from left to right.
            _ => self.scan(group.stream(), When::AnyTime),
        }
    }
}

/// Whether a loop or a closure before this token has surely ended.
fn starts_statement(before: &[TokenTree], token: &TokenTree) -> bool {
    const FIRST_WORDS: [&str; 9] =
        ["raise", "restart", "cancel", "let", "if", "match", "for", "while", "loop"];
    match (before.last(), token) {
        (Some(last), _) if is_punct(last, ';') => true,
        (Some(last), TokenTree::Ident(word)) if is_block(last) => {
            FIRST_WORDS.iter().any(|first| word == first)
        }
        _ => false,
    }
}

/// Whether this is a `|` that is not surely an operator.
fn opens_closure(before: &[TokenTree], token: &TokenTree) -> bool {
    let before = match before {
        [start @ .., TokenTree::Punct(first)]
            if first.as_char() == '|' && first.spacing() == Spacing::Joint =>
        {
            start
        }
        _ => before,
    };
    is_punct(token, '|')
        && match before {
            [.., tick, TokenTree::Ident(_)] if is_punct(tick, '\'') => true,
            [.., TokenTree::Ident(word)] => starts_expression(word),
            [.., hash, TokenTree::Group(_)] if is_punct(hash, '#') => true,
            [.., last @ TokenTree::Group(_)] => is_block(last),
            [.., TokenTree::Literal(_)] => false,
            [.., last] => !is_punct(last, '?'),
            [] => true,
        }
}

#[cfg(test)]
mod tests {
    use super::When::*;
    use super::*;

    #[test]
    fn only_a_plain_statement_with_no_way_out_is_sure() {
        for (code, expected) in [
            ("work(); raise!(A); raise!(B)", &[Always, Always][..]),
            ("if a || b { raise!(A); } raise!(B);", &[Perhaps, Always]),
            ("{ raise!(A); }", &[Always]),
            ("if !(a) { work(); } raise!(A);", &[Always]),
            ("if a { return; } raise!(A);", &[Perhaps]),
            ("raise!(A); work()?; raise!(B);", &[Always, Perhaps]),
            ("raise!(A(work()?));", &[Perhaps]),
            ("bail!(); raise!(A);", &[Perhaps]),
            ("if is_in!(S) { work(); } raise!(A);", &[Always]),
            ("#[cfg(test)] raise!(A);", &[Perhaps]),
            ("'a: { if a { break 'a; } raise!(A); }", &[Perhaps]),
            ("if { a } { raise!(A); }", &[Perhaps]),
            ("let Some(a) = b else { raise!(A); return; };", &[Perhaps]),
            ("match a { 1 | 2 => raise!(A), _ => { raise!(B) } }", &[Perhaps, Perhaps]),
            ("for _ in 0..3 { raise!(A); } raise!(B);", &[Repeatedly, Always]),
            ("while let S { a } = next() { raise!(A); }", &[Repeatedly]),
            ("let mut f = || raise!(A); f(); raise!(B);", &[AnyTime, Always]),
            ("let f = move |a| { raise!(A); };", &[AnyTime]),
            ("let f = || if a { 1 } else { raise!(A); 2 };", &[AnyTime]),
            ("twice!(raise!(A));", &[AnyTime]),
            ("macro_rules! go { () => { raise!(A); } } go!(); go!();", &[AnyTime]),
            ("other::raise!(A);", &[]),
        ] {
            let found = calls(code.parse().unwrap(), &["raise"], Always);
            assert_eq!(found.iter().map(|call| call.when).collect::<Vec<_>>(), expected, "{code}");
        }
    }
}
