//! Time literals, `raise!`, `is_in!` and `elapsed!`.

use std::time::Duration;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use crate::time;
use crate::tokens::{is_macro_input, is_punct, regroup};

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

/// The tokens, with `expand` saying what each built-in becomes.
pub fn rewrite(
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
                at += if matches!(token, TokenTree::Ident(_)) { 2 } else { 0 };
            }
            (None, TokenTree::Group(group)) => {
                let inner =
                    rewrite(group.stream(), in_macro || is_macro_input(&tokens[..at]), expand);
                output.push(regroup(group, inner));
            }
            (None, token) => output.push(token.clone()),
        }
        at += 1;
    }
    output.into_iter().collect()
}

/// The built-in that starts at this token: a literal, or the three tokens of a macro call.
pub fn builtin_at(tokens: &[TokenTree], at: usize, in_macro: bool) -> Option<Builtin> {
    let (name, arguments) = match &tokens[at..] {
        [TokenTree::Literal(literal), ..] => {
            let length = time::parse(literal, in_macro)?;
            return Some(
                length.map_or_else(Builtin::Broken, |length| Builtin::Time(literal.span(), length)),
            );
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
