//! A piece of the user's Rust: a block's contents or an expression.
//!
//! It stays tokens, so that rustc reports its mistakes and an editor completes it while it is half
//! typed. The macro only needs to know which names it mentions, and where it uses the built-ins.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::ParseStream;

use crate::builtin::{Builtin, builtin_at, rewrite};
use crate::errors::Errors;
use crate::fragments::keep_precedence;
use crate::tokens::{
    ends_operand, is_block, is_macro_input, is_member, is_plain_use, is_punct, is_word, regroup,
};
use crate::{binds, mend};

pub struct Code {
    pub tokens: TokenStream,
    pub span: Span,
    /// How many tokens it has.
    pub size: usize,
    /// Its built-ins, in the order in which they end.
    pub builtins: Vec<Builtin>,
    /// It has a `return`, or a macro that may hide one.
    pub may_return: bool,
    /// The first use of each effect that reaches the function around the code.
    effects: [Option<Span>; 3],
    /// See [`Code::mentions`] and [`Code::uses`].
    names: BTreeMap<String, Vec<Ident>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// `?`
    Try,
    /// `.await`
    Await,
    /// `self`
    Receiver,
}

impl Code {
    /// Parses `{ … }`.
    pub fn block(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let content;
        let braces = syn::braced!(content in input);
        let tokens = mend::block(content.parse()?, errors);
        Ok(Self::new(tokens, braces.span.join(), errors))
    }

    /// Parses an expression. One that does not parse runs up to the next separator.
    pub fn expression(input: ParseStream, errors: &mut Errors) -> Self {
        let is_end = |input: ParseStream| {
            input.is_empty()
                || input.peek(Token![,])
                || input.peek(Token![;])
                || input.peek(Token![=>])
        };
        let span = input.span();
        let tokens = mend::expression(input, is_end, errors).into_token_stream();
        Self::new(tokens, span, errors)
    }

    pub fn new(tokens: TokenStream, span: Span, errors: &mut Errors) -> Self {
        let tokens = keep_precedence(&tokens).unwrap_or(tokens);
        let mut code = Self {
            tokens: tokens.clone(),
            span,
            size: 0,
            builtins: Vec::new(),
            may_return: false,
            effects: [None; 3],
            names: BTreeMap::new(),
        };
        code.scan(tokens, Around::default());
        for builtin in &code.builtins {
            if let Builtin::Broken(error) = builtin {
                errors.push(error.clone());
            }
        }
        code
    }

    /// Whether the code may refer to a variable or a generic parameter of this name.
    pub fn mentions(&self, name: &Ident) -> bool {
        !self.names.is_empty() && self.names.contains_key(&name.unraw().to_string())
    }

    /// The tokens that surely are this variable, and not also the name of some struct's field.
    pub fn uses(&self, name: &Ident) -> &[Ident] {
        self.names.get(&name.unraw().to_string()).map_or(&[], Vec::as_slice)
    }

    pub fn has_any_word(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.names.contains_key(*word))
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
        self.builtins.iter().any(|builtin| matches!(builtin, Builtin::Elapsed(_)))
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
            Some(_) => rewrite(self.tokens.clone(), false, &mut expand),
        }
    }

    pub fn first(&self, effect: Effect) -> Option<Span> {
        self.effects[effect as usize]
    }

    /// Puts a reported error in the place of each use of an effect.
    pub fn refuse(&mut self, effect: Effect, stand_in: &TokenStream) {
        self.tokens = without(self.tokens.clone(), effect, stand_in);
    }

    fn scan(&mut self, tokens: TokenStream, around: Around) {
        let Around { in_macro, is_apart, is_struct } = around;
        let tokens: Vec<_> = tokens.into_iter().collect();
        self.size += tokens.len();
        let mut inner = Inner::None;
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[..at];
            let builtin = builtin_at(&tokens, at, in_macro);
            let is_apart = is_apart || inner != Inner::None;
            inner = inner.after(token, before);
            if let Some(effect) = effect_of(&tokens, at).filter(|_| !is_apart) {
                self.effects[effect as usize].get_or_insert(token.span());
            }
            match token {
                TokenTree::Group(group) => {
                    let is_struct = is_block(token)
                        && matches!(before.last(), Some(TokenTree::Ident(name)) if !binds(name));
                    self.scan(
                        group.stream(),
                        Around {
                            in_macro: in_macro || is_macro_input(before),
                            is_apart,
                            is_struct,
                        },
                    );
                }
                TokenTree::Ident(word) if builtin.is_none() => {
                    self.may_return |= word == "return"
                        || word != "compile_error"
                            && is_macro_input(&tokens[..tokens.len().min(at + 2)]);
                    if !is_member(before) {
                        let uses = self.names.entry(word.unraw().to_string()).or_default();
                        uses.extend(is_plain_use(&tokens, at, is_struct).then(|| word.clone()));
                    }
                }
                TokenTree::Literal(literal) if in_macro => {
                    for name in format_arguments(&literal.to_string()) {
                        self.names.entry(name).or_default();
                    }
                }
                _ => {}
            }
            self.builtins.extend(builtin);
        }
    }
}

/// What encloses some tokens.
#[derive(Clone, Copy, Default)]
struct Around {
    in_macro: bool,
    /// A closure, an async block or an item, which keep their effects.
    is_apart: bool,
    /// The braces of a struct's value or pattern.
    is_struct: bool,
}

/// What a token may belong to, other than the code itself. In doubt it lasts longer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inner {
    None,
    /// A closure's parameters.
    Params,
    /// A closure's body, up to a `,` or a `;`.
    Closure,
    /// A closure's body with a `<`, after which a `,` may be between types.
    Statement,
    /// An async block, a function or a macro's definition, up to the end of its braces.
    Block,
}

impl Inner {
    fn after(self, token: &TokenTree, before: &[TokenTree]) -> Self {
        let opens_block =
            || ["async", "fn", "macro_rules", "impl"].iter().any(|word| is_word(token, word));
        match self {
            _ if is_punct(token, ';') => Self::None,
            Self::Params if is_punct(token, '|') => Self::Closure,
            Self::Params | Self::Statement => self,
            _ if is_punct(token, '|') && !ends_operand(before) => Self::Params,
            Self::Closure if is_punct(token, '<') => Self::Statement,
            Self::Closure if is_punct(token, ',') => Self::None,
            Self::Block if is_block(token) => Self::None,
            Self::None if opens_block() => Self::Block,
            _ => self,
        }
    }
}

fn effect_of(tokens: &[TokenTree], at: usize) -> Option<Effect> {
    let (before, token) = (&tokens[..at], &tokens[at]);
    if is_punct(token, '?') && ends_operand(before) {
        Some(Effect::Try)
    } else if is_word(token, "await") && is_member(before) {
        Some(Effect::Await)
    } else {
        let has_member = tokens.get(at + 1).is_some_and(|next| is_punct(next, '.'));
        (is_word(token, "self") && has_member).then_some(Effect::Receiver)
    }
}

/// Indexes by the stand-in instead, which gives a value that rustc says nothing more about.
fn without(tokens: TokenStream, effect: Effect, stand_in: &TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut output: Vec<TokenTree> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let replacement = match token {
            TokenTree::Group(group) => regroup(group, without(group.stream(), effect, stand_in)),
            _ if effect_of(&tokens, at) != Some(effect) => token.clone(),
            _ if effect == Effect::Receiver => {
                Group::new(Delimiter::Parenthesis, stand_in.clone()).into()
            }
            _ => {
                output.pop_if(|dot| is_punct(dot, '.'));
                Group::new(Delimiter::Bracket, stand_in.clone()).into()
            }
        };
        output.push(replacement);
    }
    output.into_iter().collect()
}

/// The variables that a format string captures: `{name}`, `{name:?}` and `{:width$}`.
fn format_arguments(literal: &str) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let unescaped = literal.replace("{{", "");
    let placeholders = unescaped.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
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
        Code::new(source.parse().unwrap(), Span::call_site(), &mut Errors::default())
    }

    #[test]
    fn mentions_variables_but_not_members() {
        let code =
            code(r#"npc.hp = 0..max; println!("{{no}} {doubt:?} {:0width$.digits$}", r#type);"#);
        let mentioned = |name: &str| code.mentions(&syn::parse_str(name).unwrap());
        assert!(["npc", "max", "doubt", "width", "digits", "r#type"].into_iter().all(mentioned));
        assert!(!["hp", "no"].into_iter().any(mentioned));
    }

    #[test]
    fn a_question_mark_in_a_closure_or_an_item_stays_there() {
        for (source, reaches_out) in [
            ("a || open()?", true),
            ("(all.map(|x| x), open()?)", true),
            ("run(|a, b| a + b, open()?)", true),
            ("let f = || 1; open()?", true),
            ("fn f() {} open()?", true),
            ("all.map(|x| Some(x? + 1))", false),
            ("run(|| open()?)", false),
            ("run(|a, b| pair::<A, B>(a, b)?)", false),
            ("spawn(async move { open()? })", false),
            ("fn f<T: ?Sized>() -> Option<u8> { open()? }", false),
            ("info!(?name, id = ?id)", false),
        ] {
            assert_eq!(code(source).first(Effect::Try).is_some(), reaches_out, "{source}");
        }
    }
}
