//! The hooks of states and of `observe`.

use proc_macro2::{Ident, TokenTree};
use syn::parse::ParseStream;
use syn::{Token, parenthesized, token};

use crate::attributes::{Site, Unsorted};
use crate::errors::{Errors, nearest, unknown};
use crate::recover::{comma, comma_separated, each, name, name_or_wildcard};
use crate::tokens::{is_among, is_punct, upcoming};
use crate::{Code, Hook, binds};

/// A hook's name, and the names of its parameters.
type Signature = (&'static str, &'static [&'static str]);

pub const HOOKS: [Signature; 5] =
    [("enter", &[]), ("exit", &[]), ("update", &["dt"]), ("pause", &[]), ("resume", &[])];
const OBSERVERS: [Signature; 9] = [
    ("enter", &["id"]),
    ("exit", &["id"]),
    ("pause", &["id"]),
    ("resume", &["id"]),
    ("transition", &["source", "target"]),
    ("event", &["event"]),
    ("row", &["row"]),
    ("refused", &["row"]),
    ("ignored", &["event"]),
];

pub fn observers(input: ParseStream, errors: &mut Errors) -> Vec<Hook> {
    let mut hooks = Vec::new();
    each(input, ',', true, errors, |input, errors| {
        let attrs = Unsorted::parse(input)?;
        add(input, attrs, &OBSERVERS, &mut hooks, errors)
    });
    hooks
}

pub fn is_hook_name(word: &Ident) -> bool {
    HOOKS.iter().any(|(name, _)| word == name)
}

/// Whether a hook follows, or a slip for one such as `on_enter { … }`.
pub fn peek(input: ParseStream) -> bool {
    let Some((word, _)) = input.cursor().ident() else {
        return false;
    };
    if is_hook_name(&word) {
        let has_sign =
            input.peek2(Token![=>]) || input.peek3(token::Brace) && input.peek2(Token![:]);
        return input.peek2(token::Brace) || input.peek2(token::Paren) || has_sign;
    }
    let is_foreign =
        is_among(&word, &["entry", "on_entry", "on_enter", "on_exit", "on_pause", "on_resume"]);
    // A state may have a lower-case name too, but it holds no statements.
    let is_code = match upcoming(input).nth(1) {
        Some(TokenTree::Group(group)) if input.peek2(token::Brace) => {
            let has = |sign| group.stream().into_iter().any(|token| is_punct(&token, sign));
            has(';') || (has('.') || has('!')) && !has('=') || is_foreign
        }
        _ => input.peek2(token::Paren) && input.peek3(token::Brace),
    };
    binds(&word) && is_code
}

/// A hook's name without the prefix that other libraries give it.
fn bare(name: &str) -> &str {
    match name.strip_prefix("on_").unwrap_or(name) {
        "entry" => "enter",
        "tick" => "update",
        "leave" => "exit",
        "suspend" => "pause",
        name => name,
    }
}

/// Parses one of the hooks with these `signatures`.
pub fn add(
    input: ParseStream,
    attrs: Unsorted,
    signatures: &[Signature],
    hooks: &mut Vec<Hook>,
    errors: &mut Errors,
) -> syn::Result<()> {
    let names: Vec<_> = signatures.iter().map(|(name, _)| *name).collect();
    let known = format!("the hooks here are {}", names.join(", "));
    let name = name(input, &format!("a hook; {known}"))?;
    let Some((_, expected)) = signatures.iter().find(|(hook, _)| name == hook) else {
        let advice = nearest(bare(&name.to_string()), &names)
            .map_or(known, |near| format!("did you mean `{near}`?"));
        return Err(unknown("hook", &name, names, &advice));
    };
    let written = match expected {
        [] => format!("`{name} {{ … }}`"),
        _ => format!("`{name}({}) {{ … }}`", expected.join(", ")),
    };
    let misshapen = || syn::Error::new(name.span(), format!("this hook is written {written}"));

    let mut params = Vec::new();
    if input.peek(token::Paren) {
        let list;
        parenthesized!(list in input);
        params = comma_separated(&list, |list| name_or_wildcard(list, "a name"))
            .map_err(|_| syn::Error::new(name.span(), format!("this hook is written {written}, without types; it sees the fields and the context by name")))?;
    }
    if params.len() != expected.len() || !input.peek(token::Brace) {
        return Err(misshapen());
    }
    let body = Code::block(input, errors)?;
    match hooks.iter().find(|hook| hook.name == name) {
        _ if attrs.is_off => {}
        Some(first) => errors.duplicate("hook", &name, &first.name, "merge the two blocks"),
        None => hooks.push(Hook { attrs: attrs.sort(Site::Hook, errors), name, params, body }),
    }
    comma(input, true, errors)
}
