//! Finds the names, built-ins and effects in the user's code, without parsing it.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;

use crate::builtin::{Scope, builtin_at};
use crate::tokens::{
    ends_operand, is_any_word, is_block, is_macro_input, is_member, is_plain_use, is_punct, is_word,
};
use crate::{Code, Effect, binds};

/// The macros of the standard library that hide no `return` and no `.await`.
const TRANSPARENT_MACROS: [&str; 29] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "column",
    "compile_error",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "env",
    "eprint",
    "eprintln",
    "file",
    "format",
    "format_args",
    "line",
    "matches",
    "panic",
    "print",
    "println",
    "stringify",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

/// What encloses some tokens.
#[derive(Clone, Copy)]
struct Around {
    scope: Scope,
    /// A closure, an async block or an item, which keep their effects.
    is_enclosed: bool,
    /// The braces of a struct's value or pattern.
    is_struct: bool,
}

impl Code {
    /// Fills in all that is known about the tokens.
    pub(crate) fn scan(&mut self, scope: Scope) {
        self.scan_group(
            self.tokens.clone(),
            Around { scope, is_enclosed: false, is_struct: false },
        );
    }

    fn scan_group(&mut self, tokens: TokenStream, around: Around) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        self.size += tokens.len();
        let mut inner = Inner::None;
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[..at];
            let builtin = builtin_at(&tokens, at, around.scope);
            let is_enclosed = around.is_enclosed || inner != Inner::None;
            inner = inner.after(token, before);
            if let Some(effect) = effect_of(&tokens, at) {
                // `Inner` errs towards a closure, so these two count what it may hold.
                self.may_return |= effect == Effect::Return;
                self.may_await |= effect == Effect::Await;
                if !is_enclosed {
                    self.effects[effect as usize].get_or_insert(token.span());
                }
            }
            match token {
                TokenTree::Group(group) => {
                    let is_struct = is_block(token)
                        && matches!(before.last(), Some(TokenTree::Ident(name)) if !binds(name));
                    let scope = around.scope.inside(before);
                    self.scan_group(group.stream(), Around { scope, is_enclosed, is_struct });
                }
                TokenTree::Ident(word) if builtin.is_none() => {
                    let is_opaque = is_opaque_macro(&tokens, at);
                    self.may_return |= is_opaque;
                    self.may_await |= is_opaque;
                    if !is_member(before) {
                        let name = self.add_name(word.unraw().to_string());
                        if is_plain_use(&tokens, at, around.is_struct) {
                            name.starts_as_receiver |=
                                name.uses.is_empty() && tokens.get(..at + 2).is_some_and(is_member);
                            name.uses.push(word.clone());
                        }
                    }
                }
                TokenTree::Literal(literal) if around.scope.in_macro => {
                    for name in format_arguments(&literal.to_string()) {
                        self.add_name(name);
                    }
                }
                _ => {}
            }
            match builtin {
                Some(Ok(builtin)) => self.builtins.push(builtin),
                Some(Err(_)) => self.has_broken_builtin = true,
                None => {}
            }
        }
    }
}

/// Whether this token is the name of a macro that may expand to anything.
fn is_opaque_macro(tokens: &[TokenTree], at: usize) -> bool {
    let has_input = matches!(tokens.get(at + 2), Some(TokenTree::Group(_)));
    if !has_input || !is_macro_input(&tokens[..at + 2]) {
        return false;
    }
    let is_standard = match &tokens[..at] {
        [.., root, a, b] if is_punct(a, ':') && is_punct(b, ':') => {
            is_any_word(root, &["std", "core", "alloc"])
        }
        _ => true,
    };
    !is_standard || !is_any_word(&tokens[at], &TRANSPARENT_MACROS)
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
        let opens_block = || is_any_word(token, &["async", "fn", "macro_rules", "impl"]);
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

pub fn effect_of(tokens: &[TokenTree], at: usize) -> Option<Effect> {
    let before = &tokens[..at];
    let token = &tokens[at];
    if is_punct(token, '?') && ends_operand(before) {
        Some(Effect::Try)
    } else if is_word(token, "await") && is_member(before) {
        Some(Effect::Await)
    } else if is_word(token, "return") {
        Some(Effect::Return)
    } else {
        let has_member = tokens.get(at + 1).is_some_and(|next| is_punct(next, '.'));
        (is_word(token, "self") && has_member).then_some(Effect::Receiver)
    }
}

/// The variables that a format string captures: `{name}`, `{name:?}` and `{:width$}`.
fn format_arguments(literal: &str) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let unescaped = literal.replace("{{", "");
    let placeholders = unescaped.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    let mut names = Vec::new();
    for (placeholder, _) in placeholders {
        let (name, spec) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        names.push(name.trim().to_owned());
        for before_dollar in spec.rsplit('$').skip(1) {
            let count = &before_dollar[before_dollar.trim_end_matches(is_word).len()..];
            names.push(count.trim_start_matches('0').to_owned());
        }
    }
    names
}
