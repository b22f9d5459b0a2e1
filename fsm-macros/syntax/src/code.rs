//! A piece of the user's Rust: a block's contents or an expression.
//!
//! It stays tokens, so that rustc reports its mistakes and an editor completes it while it is half
//! typed. The macro only needs to know which names it mentions, and where it uses the built-ins.

use std::fmt;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::ParseStream;

use crate::builtin::{Builtin, Scope, TIMER_MACROS, replace_broken, rewrite};
use crate::errors::Errors;
use crate::scan::effect_of;
use crate::tokens::{is_punct, regroup};
use crate::{cfg, fragments, repair};

/// A piece of the user's Rust, and what the parser found in it.
#[derive(Clone)]
pub struct Code {
    /// The tokens, without the braces of a block.
    pub tokens: TokenStream,
    /// A block's braces, or an expression's first token.
    pub span: Span,
    /// How many tokens it has.
    pub size: usize,
    /// Its built-ins, in the order in which they start.
    pub builtins: Vec<Builtin>,
    /// It has a `return`, or a macro that may hide one.
    pub may_return: bool,
    /// It has an `.await`, or a macro that may hide one.
    pub may_await: bool,
    /// The first use of each effect that reaches the function around the code.
    pub(crate) effects: [Option<Span>; 4],
    /// The names that it mentions, in alphabetical order.
    names: Vec<Name>,
    pub(crate) has_broken_builtin: bool,
    scope: Scope,
}

/// A name that some code mentions.
#[derive(Clone)]
pub(crate) struct Name {
    text: String,
    /// See [`Code::uses`].
    pub uses: Vec<Ident>,
    /// Its first use is followed by a member.
    pub starts_as_receiver: bool,
}

/// A part of some code that depends on the function around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `?`
    Try,
    /// `.await`
    Await,
    /// `self`
    Receiver,
    /// `return`
    Return,
}

impl Code {
    /// Parses `{ … }`.
    pub(crate) fn block(input: ParseStream, errors: &mut Errors) -> syn::Result<Self> {
        let content;
        let braces = syn::braced!(content in input);
        let tokens = repair::block(content.parse()?, errors);
        Ok(Self::new(tokens, braces.span.join(), errors))
    }

    /// Parses an expression. One that does not parse runs up to the next separator.
    pub(crate) fn expression(input: ParseStream, errors: &mut Errors) -> Self {
        let is_end = |input: ParseStream| {
            input.is_empty()
                || input.peek(Token![,])
                || input.peek(Token![;])
                || input.peek(Token![=>])
        };
        let span = input.span();
        let tokens = repair::expression(input, is_end, errors).into_token_stream();
        Self::new(tokens, span, errors)
    }

    /// Reads these tokens, and reports the built-ins that are misspelt.
    pub fn new(tokens: TokenStream, span: Span, errors: &mut Errors) -> Self {
        let tokens = fragments::reveal(&tokens).unwrap_or(tokens);
        let tokens = cfg::strip_code(&tokens).unwrap_or(tokens);
        Self::scanned(tokens, span, Scope::default(), errors)
    }

    /// Reports an error, and gives an expression about which rustc says nothing more.
    pub(crate) fn broken(error: syn::Error, errors: &mut Errors) -> Self {
        let span = error.span();
        Self::new(errors.stand_in(error), span, errors)
    }

    /// Makes `restart!`, `cancel!` and `time_left!` built-ins.
    pub(crate) fn enable_timer_macros(&mut self, errors: &mut Errors) {
        if self.has_any_word(&TIMER_MACROS) {
            let scope = Scope { has_timers: true, ..self.scope };
            *self = Self::scanned(self.tokens.clone(), self.span, scope, errors);
        }
    }

    fn scanned(tokens: TokenStream, span: Span, scope: Scope, errors: &mut Errors) -> Self {
        let mut code = Self {
            tokens,
            span,
            size: 0,
            builtins: Vec::new(),
            may_return: false,
            may_await: false,
            effects: [None; 4],
            names: Vec::new(),
            has_broken_builtin: false,
            scope,
        };
        code.scan(scope);
        if code.has_broken_builtin {
            return Self::scanned(replace_broken(code.tokens, scope, errors), span, scope, errors);
        }
        code
    }

    fn position_of(&self, text: &str) -> Result<usize, usize> {
        self.names.binary_search_by(|name| name.text.as_str().cmp(text))
    }

    fn name(&self, name: &Ident) -> Option<&Name> {
        Some(&self.names[self.position_of(&name.unraw().to_string()).ok()?])
    }

    pub(crate) fn add_name(&mut self, text: String) -> &mut Name {
        match self.position_of(&text) {
            Ok(at) => &mut self.names[at],
            Err(at) => self
                .names
                .insert_mut(at, Name { text, uses: Vec::new(), starts_as_receiver: false }),
        }
    }

    /// The names that it mentions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.text.as_str())
    }

    /// Whether the code may refer to a variable or a generic parameter of this name.
    pub fn mentions(&self, name: &Ident) -> bool {
        !self.names.is_empty() && self.name(name).is_some()
    }

    /// The tokens that surely are this variable, and not also the name of some struct's field.
    pub fn uses(&self, name: &Ident) -> &[Ident] {
        self.name(name).map_or(&[], |name| &name.uses)
    }

    /// The first use of a variable, if that shows that the code does not declare the variable.
    ///
    /// It does if it takes a member, as in `name.len()`, which no pattern can.
    pub fn first_free_use(&self, name: &Ident) -> Option<&Ident> {
        self.name(name).filter(|name| name.starts_as_receiver)?.uses.first()
    }

    /// Whether it mentions any of these names.
    pub fn has_any_word(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.position_of(word).is_ok())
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

    /// Whether it uses `elapsed!()`.
    pub fn reads_clock(&self) -> bool {
        self.builtins.iter().any(|builtin| matches!(builtin, Builtin::Elapsed(_)))
    }

    /// Whether it is one literal, which may be negative, and so runs nothing.
    pub fn is_literal(&self) -> bool {
        let mut tokens = self.tokens.clone().into_iter();
        match (tokens.next(), tokens.next(), tokens.next()) {
            (Some(TokenTree::Literal(_)), None, _) => true,
            (Some(TokenTree::Ident(word)), None, _) => word == "true" || word == "false",
            (Some(sign), Some(TokenTree::Literal(_)), None) => {
                is_punct(&sign, '-') && self.builtins.is_empty()
            }
            _ => false,
        }
    }

    /// The tokens as plain Rust, with `expand` saying what each built-in becomes.
    pub fn expand(&self, mut expand: impl FnMut(Builtin) -> TokenStream) -> TokenStream {
        match self.builtins.first() {
            None => self.tokens.clone(),
            Some(_) => rewrite(self.tokens.clone(), self.scope, &mut expand),
        }
    }

    /// The first use of an effect, unless a closure, an async block or an item keeps it to itself.
    pub fn first(&self, effect: Effect) -> Option<Span> {
        self.effects[effect as usize]
    }

    /// Puts a reported error in the place of each use of an effect.
    pub(crate) fn refuse(&mut self, effect: Effect, stand_in: &TokenStream) {
        self.tokens = match effect {
            Effect::Return => stand_in.clone(),
            _ => without(self.tokens.clone(), effect, stand_in),
        };
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Code({})", crate::text(self))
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
    fn a_misspelt_builtin_is_reported_once_and_replaced() {
        let mut errors = Errors::default();
        let tokens = "wait(2sec, elapsed!(x), 3s)".parse().unwrap();
        let code = Code::new(tokens, Span::call_site(), &mut errors);
        assert!(matches!(code.builtins[..], [Builtin::Time(..)]), "{code:?}");
        assert_eq!(errors.iter().count(), 2);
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
