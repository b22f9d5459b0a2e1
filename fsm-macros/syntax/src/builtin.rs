//! Time literals, and the macros that only have a meaning inside a machine.

use std::time::Duration;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use crate::errors::Errors;
use crate::fragments::{flatten, reveal};
use crate::time;
use crate::tokens::{continues_path, is_macro_input, is_punct, is_word, regroup};

pub const TIMER_MACROS: [&str; 3] = ["restart", "cancel", "time_left"];

/// What only has a meaning inside a machine. Each span is that of the literal or the macro's name.
#[derive(Clone, Debug)]
pub enum Builtin {
    /// `raise!(event)`
    Raise(Span, TokenStream),
    /// `is_in!(State)`
    IsIn(Ident),
    /// `elapsed!()`
    Elapsed(Span),
    /// `restart!(timer)` or `restart!(timer, length)`
    Restart {
        /// The macro's name.
        span: Span,
        /// The timer's name.
        timer: Ident,
        /// The length to use instead of the row's.
        length: Option<TokenStream>,
    },
    /// `cancel!(timer)`
    Cancel(Span, Ident),
    /// `time_left!(timer)`
    TimeLeft(Span, Ident),
    /// A literal such as `1.5s`.
    Time(Span, Duration),
}

impl Builtin {
    /// The timer that it names.
    pub fn timer(&self) -> Option<&Ident> {
        match self {
            Self::Restart { timer, .. } | Self::Cancel(_, timer) | Self::TimeLeft(_, timer) => {
                Some(timer)
            }
            _ => None,
        }
    }
}

/// Where some tokens stand, which decides what is a built-in among them.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// In another macro's input, which may have units of its own.
    pub in_macro: bool,
    /// The machine names a timer. In any other, `restart!` may be a macro of the user's.
    pub has_timers: bool,
}

impl Scope {
    /// The scope inside the group that follows these tokens.
    pub fn inside(self, before: &[TokenTree]) -> Self {
        let is_ours = matches!(before, [.., name, _]
            if is_word(name, "raise") || self.has_timers && is_word(name, "restart"));
        Self { in_macro: self.in_macro || is_macro_input(before) && !is_ours, ..self }
    }
}

/// The tokens, with `expand` saying what each built-in becomes.
pub fn rewrite(
    tokens: TokenStream,
    scope: Scope,
    expand: &mut dyn FnMut(Builtin) -> TokenStream,
) -> TokenStream {
    replace_each(tokens, scope, &mut |found, scope| {
        let mut builtin = found.ok()?;
        if let Builtin::Raise(_, code) | Builtin::Restart { length: Some(code), .. } = &mut builtin
        {
            *code = rewrite(code.clone(), scope, expand);
        }
        Some(expand(builtin))
    })
}

/// Reports each built-in that is misspelt, and puts a stand-in in its place.
pub fn replace_broken(tokens: TokenStream, scope: Scope, errors: &mut Errors) -> TokenStream {
    replace_each(tokens, scope, &mut |found, _| Some(errors.stand_in(found.err()?)))
}

fn replace_each(
    tokens: TokenStream,
    scope: Scope,
    replace: &mut dyn FnMut(syn::Result<Builtin>, Scope) -> Option<TokenStream>,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut output = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match (builtin_at(&tokens, at, scope).and_then(|found| replace(found, scope)), token) {
            (Some(replacement), _) => {
                output.extend(replacement);
                at += if matches!(token, TokenTree::Ident(_)) { 2 } else { 0 };
            }
            (_, TokenTree::Group(group)) => {
                let inner = replace_each(group.stream(), scope.inside(&tokens[..at]), replace);
                output.push(regroup(group, inner));
            }
            (_, token) => output.push(token.clone()),
        }
        at += 1;
    }
    output.into_iter().collect()
}

/// The built-in that starts at this token: a literal, or the three tokens of a macro call.
pub fn builtin_at(tokens: &[TokenTree], at: usize, scope: Scope) -> Option<syn::Result<Builtin>> {
    match &tokens[at..] {
        [TokenTree::Literal(literal), ..] => Some(
            time::parse(literal, scope.in_macro)?
                .map(|length| Builtin::Time(literal.span(), length)),
        ),
        [TokenTree::Ident(name), bang, TokenTree::Group(group), ..] if is_punct(bang, '!') => {
            if continues_path(&tokens[..at]) {
                None
            } else {
                macro_call(name, group.stream(), scope)
            }
        }
        _ => None,
    }
}

fn macro_call(name: &Ident, arguments: TokenStream, scope: Scope) -> Option<syn::Result<Builtin>> {
    let span = name.span();
    let broken = |message: &str| Err(syn::Error::new(span, message));
    let word = name.to_string();
    Some(match word.as_str() {
        "raise" if arguments.is_empty() => broken("`raise!` takes an event: `raise!(Event)`"),
        "raise" => Ok(Builtin::Raise(span, reveal(&arguments).unwrap_or(arguments))),
        "elapsed" if arguments.is_empty() => Ok(Builtin::Elapsed(span)),
        "elapsed" => {
            broken("`elapsed!()` takes nothing: it times the enclosing state, or the row's source")
        }
        "is_in" => match syn::parse2(arguments) {
            Ok(state) => Ok(Builtin::IsIn(state)),
            Err(_) => broken("`is_in!` takes the bare name of one state: `is_in!(State)`"),
        },
        word if scope.has_timers && TIMER_MACROS.contains(&word) => {
            match (word, timer_and_length(arguments)) {
                ("restart", Some((timer, length))) => Ok(Builtin::Restart { span, timer, length }),
                ("restart", None) => broken(
                    "`restart!` takes a timer's name, and may take a length: `restart!(name)` or `restart!(name, 2s)`",
                ),
                ("cancel", Some((timer, None))) => Ok(Builtin::Cancel(span, timer)),
                ("time_left", Some((timer, None))) => Ok(Builtin::TimeLeft(span, timer)),
                _ => {
                    broken(&format!("`{word}!` takes the bare name of one timer: `{word}!(name)`"))
                }
            }
        }
        _ => return None,
    })
}

/// `name` or `name, length`
fn timer_and_length(arguments: TokenStream) -> Option<(Ident, Option<TokenStream>)> {
    let mut tokens = flatten(reveal(&arguments).unwrap_or(arguments));
    tokens.pop_if(|last| is_punct(last, ','));
    match &tokens[..] {
        [TokenTree::Ident(timer)] => Some((timer.clone(), None)),
        [TokenTree::Ident(timer), comma, length @ ..]
            if is_punct(comma, ',') && !length.is_empty() =>
        {
            Some((timer.clone(), Some(length.iter().cloned().collect())))
        }
        _ => None,
    }
}
