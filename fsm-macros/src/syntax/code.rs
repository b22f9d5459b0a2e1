//! A piece of the user's Rust: a block's contents or an expression.
//!
//! It stays tokens, so that rustc reports its mistakes and an editor completes it while it is half
//! typed. The macro only needs to know which names it mentions, and where it uses the built-ins.

use std::collections::BTreeSet;
use std::time::Duration;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::spanned::Spanned;

use super::time;
use crate::errors::Errors;

pub struct Code {
    pub tokens: TokenStream,
    pub span: Span,
    /// Its built-ins, in the order in which they end.
    pub builtins: Vec<Builtin>,
    /// It has a `return`, or a macro that may hide one.
    pub may_return: bool,
    /// The first `?` outside a closure.
    pub question_mark: Option<Span>,
    names: BTreeSet<String>,
}

/// What only has a meaning inside a machine.
#[derive(Clone)]
pub enum Builtin {
    Raise(Span, TokenStream),
    IsIn(Ident),
    Elapsed(Span),
    Time(Span, Duration),
    /// One of the above, with an error that has been reported.
    Broken(syn::Error),
}

impl Code {
    /// Parses `{ … }`.
    pub fn block(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let content;
        let braces = syn::braced!(content in input);
        Ok(Self::new(content.parse()?, braces.span.join(), errors))
    }

    /// Parses an expression in which `?` is refused, being `what` the message calls it.
    pub fn infallible(input: ParseStream, what: &str, errors: &mut Errors) -> syn::Result<Self> {
        let code = Self::expression(input, errors)?;
        let Some(question_mark) = code.question_mark else {
            return Ok(code);
        };
        errors.at(
            question_mark,
            format!("`?` cannot be used in {what}, because by then the transition cannot be refused; do the work in a guard: `if let value = work()? => State {{ value }}`"),
        );
        let broken = syn::Error::new(question_mark, "`?`");
        Ok(Self {
            builtins: vec![Builtin::Broken(broken)],
            ..Self::new(TokenStream::new(), code.span, errors)
        })
    }

    pub fn expression(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let expression: syn::Expr = input.parse()?;
        Ok(Self::new(
            expression.to_token_stream(),
            expression.span(),
            errors,
        ))
    }

    pub fn new(tokens: TokenStream, span: Span, errors: &mut Errors) -> Self {
        let mut code = Self {
            tokens: tokens.clone(),
            span,
            builtins: Vec::new(),
            may_return: false,
            question_mark: None,
            names: BTreeSet::new(),
        };
        code.scan(tokens, false, false);
        for builtin in &code.builtins {
            if let Builtin::Broken(error) = builtin {
                errors.push(error.clone());
            }
        }
        code
    }

    /// Whether the code may refer to a variable or a generic parameter of this name.
    pub fn mentions(&self, name: &Ident) -> bool {
        !self.names.is_empty() && self.names.contains(&name.unraw().to_string())
    }

    /// The first `raise!`.
    pub fn raise(&self) -> Option<Span> {
        self.builtins.iter().find_map(|builtin| match builtin {
            Builtin::Raise(span, _) => Some(*span),
            _ => None,
        })
    }

    /// The states that it tests with `is_in!`.
    pub fn tested_states(&self) -> impl Iterator<Item = &Ident> {
        self.builtins.iter().filter_map(|builtin| match builtin {
            Builtin::IsIn(state) => Some(state),
            _ => None,
        })
    }

    pub fn reads_clock(&self) -> bool {
        self.builtins
            .iter()
            .any(|builtin| matches!(builtin, Builtin::Elapsed(_)))
    }

    /// Whether it is one literal, and so runs nothing.
    pub fn is_literal(&self) -> bool {
        let mut tokens = self.tokens.clone().into_iter();
        match (tokens.next(), tokens.next()) {
            (Some(TokenTree::Literal(_)), None) => true,
            (Some(TokenTree::Ident(word)), None) => word == "true" || word == "false",
            _ => false,
        }
    }

    /// The tokens as plain Rust, with `expand` saying what each built-in becomes.
    pub fn expand(&self, mut expand: impl FnMut(Builtin) -> TokenStream) -> TokenStream {
        match self.builtins.first() {
            None => self.tokens.clone(),
            Some(broken) if self.tokens.is_empty() => expand(broken.clone()),
            Some(_) => rewrite(self.tokens.clone(), false, &mut expand),
        }
    }

    fn scan(&mut self, tokens: TokenStream, in_macro: bool, mut in_closure: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[..at];
            let follows_operand = before.last().is_some_and(|last| match last {
                TokenTree::Punct(punct) => {
                    punct.as_char() == '?'
                        || punct.as_char() == '|' && punct.spacing() == Spacing::Joint
                }
                TokenTree::Ident(word) => word != "move",
                _ => true,
            });
            let builtin = builtin_at(&tokens, at, in_macro);
            match token {
                TokenTree::Group(group) => {
                    let is_input = is_macro_input(before);
                    self.scan(group.stream(), in_macro || is_input, in_closure);
                }
                TokenTree::Ident(word) if builtin.is_none() => {
                    self.may_return |=
                        word == "return" || is_macro_input(&tokens[..tokens.len().min(at + 2)]);
                    in_closure |= word == "async";
                    if !is_member(before) {
                        self.names.insert(word.unraw().to_string());
                    }
                }
                TokenTree::Literal(literal) if in_macro => {
                    self.names.extend(format_arguments(&literal.to_string()))
                }
                TokenTree::Punct(punct) if punct.as_char() == '|' && !follows_operand => {
                    in_closure = true
                }
                TokenTree::Punct(punct)
                    if punct.as_char() == '?' && follows_operand && !in_closure =>
                {
                    self.question_mark.get_or_insert(punct.span());
                }
                _ => {}
            }
            self.builtins.extend(builtin);
        }
    }
}

fn rewrite(
    tokens: TokenStream,
    in_macro: bool,
    expand: &mut impl FnMut(Builtin) -> TokenStream,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut output = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match (builtin_at(&tokens, at, in_macro), token) {
            (Some(Builtin::Raise(span, event)), _) => {
                let event = rewrite(event, in_macro, expand);
                output.extend(expand(Builtin::Raise(span, event)));
                at += 2;
            }
            (Some(builtin), _) => {
                output.extend(expand(builtin));
                at += if matches!(token, TokenTree::Ident(_)) {
                    2
                } else {
                    0
                };
            }
            (None, TokenTree::Group(group)) => {
                let inner = rewrite(
                    group.stream(),
                    in_macro || is_macro_input(&tokens[..at]),
                    expand,
                );
                let mut rewritten = Group::new(group.delimiter(), inner);
                rewritten.set_span(group.span());
                output.push(rewritten.into());
            }
            (None, token) => output.push(token.clone()),
        }
        at += 1;
    }
    output.into_iter().collect()
}

/// The built-in that starts at this token: a literal, or the three tokens of a macro call.
fn builtin_at(tokens: &[TokenTree], at: usize, in_macro: bool) -> Option<Builtin> {
    let (name, arguments) = match &tokens[at..] {
        [TokenTree::Literal(literal), ..] => {
            let length = time::parse(literal, in_macro)?;
            return Some(length.map_or_else(Builtin::Broken, |length| {
                Builtin::Time(literal.span(), length)
            }));
        }
        [TokenTree::Ident(name), bang, TokenTree::Group(group), ..] if is_punct(bang, '!') => {
            (name, group.stream())
        }
        _ => return None,
    };
    if matches!(&tokens[..at], [.., a, b] if is_punct(a, ':') && is_punct(b, ':')) {
        return None;
    }
    let broken = |message| Builtin::Broken(syn::Error::new(name.span(), message));
    Some(match name.to_string().as_str() {
        "raise" if arguments.is_empty() => broken("`raise!` takes an event: `raise!(Event)`"),
        "raise" => Builtin::Raise(name.span(), arguments),
        "elapsed" if arguments.is_empty() => Builtin::Elapsed(name.span()),
        "elapsed" => {
            broken("`elapsed!()` takes nothing: it times the enclosing state, or the row's source")
        }
        "is_in" => syn::parse2(arguments).map_or_else(
            |_| broken("`is_in!` takes the bare name of one state: `is_in!(State)`"),
            Builtin::IsIn,
        ),
        _ => return None,
    })
}

fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// Whether the tokens end in `name!`, so that a group after them is a macro's input.
fn is_macro_input(before: &[TokenTree]) -> bool {
    const NEGATE_A_GROUP: [&str; 5] = ["if", "while", "match", "return", "in"];
    matches!(before, [.., TokenTree::Ident(name), TokenTree::Punct(bang)]
        if bang.as_char() == '!' && bang.spacing() == Spacing::Alone && !NEGATE_A_GROUP.iter().any(|word| name == word))
}

/// Whether a name after these tokens is a field or a method, as in `npc.name` but not `0..name`.
fn is_member(before: &[TokenTree]) -> bool {
    matches!(before, [.., receiver, dot] if is_punct(dot, '.') && !is_punct(receiver, '.'))
}

/// The variables that a format string captures: `{name}`, `{name:?}` and `{:width$}`.
fn format_arguments(literal: &str) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let unescaped = literal.replace("{{", "");
    let placeholders = unescaped
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    let mut names = Vec::new();
    for (placeholder, _) in placeholders {
        let (name, spec) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let counts = spec
            .rsplit('$')
            .skip(1)
            .filter_map(|part| part.rsplit(|letter| !is_word(letter)).next());
        names.extend(
            counts
                .map(|count| count.trim_start_matches('0'))
                .chain([name.trim()])
                .map(str::to_owned),
        );
    }
    names
}

impl ToTokens for Code {
    fn to_tokens(&self, output: &mut TokenStream) {
        self.tokens.to_tokens(output);
    }
}

/// Wraps tokens in braces that stand where the user's tokens do.
pub fn braced(tokens: TokenStream, span: Span) -> TokenStream {
    let mut group = Group::new(Delimiter::Brace, tokens);
    group.set_span(span);
    group.into_token_stream()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(source: &str) -> Code {
        Code::new(
            source.parse().unwrap(),
            Span::call_site(),
            &mut Errors::default(),
        )
    }

    #[test]
    fn mentions_variables_but_not_members() {
        let code =
            code(r#"npc.hp = 0..max; println!("{{no}} {doubt:?} {:0width$.digits$}", r#type);"#);
        let mentioned = |name: &str| code.mentions(&syn::parse_str(name).unwrap());
        assert!(
            ["npc", "max", "doubt", "width", "digits", "r#type"]
                .into_iter()
                .all(mentioned)
        );
        assert!(!["hp", "no"].into_iter().any(mentioned));
    }

    #[test]
    fn a_question_mark_in_a_closure_is_the_closure_s() {
        assert!(code("a || open()?").question_mark.is_some());
        assert!(code("(all.map(|x| x), open()?)").question_mark.is_some());
        assert!(code("all.map(|x| Some(x? + 1))").question_mark.is_none());
        assert!(
            code("spawn(async move { open()? })")
                .question_mark
                .is_none()
        );
    }
}
