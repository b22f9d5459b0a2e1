//! States with their fields and hooks, and the hooks of `observe`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, braced, parenthesized, token};

use super::attributes::{Attributes, Site};
use super::recover::{comma_separated, each, eat_word, name, name_or_wildcard, peek_word, skip};
use super::{Body, Code, Field, Hook, State, binds};
use crate::errors::{Errors, nearest, unknown};

/// How deep states nest. Generated patterns are as deep.
const MAX_DEPTH: usize = 32;

/// A hook's name and how it is written.
type Signature = (&'static str, &'static [&'static str]);

const HOOKS: [Signature; 3] = [("enter", &[]), ("exit", &[]), ("update", &["dt"])];
const OBSERVERS: [Signature; 4] = [
    ("enter", &["id"]),
    ("exit", &["id"]),
    ("transition", &["source", "target"]),
    ("ignored", &["event"]),
];

/// The members of a state that has `depth` states around its children.
pub fn body(input: ParseStream, depth: usize, errors: &mut Errors) -> Body {
    let mut body = Body::default();
    each(input, ',', true, errors, |input, errors| {
        let attrs = Attributes::parse(input, Site::Member, errors)?;
        let (last, ends_in_brace);
        if input.peek(Token![pub]) || input.peek2(Token![:]) {
            let field = field(input, attrs, errors)?;
            last = field.name.clone();
            ends_in_brace = field.default.as_ref().is_some_and(ends_in_a_brace);
            body.fields.push(field);
        } else if is_hook(input) {
            return add_hook(input, attrs, &HOOKS, &mut body.hooks, errors);
        } else {
            let state;
            (state, ends_in_brace) = self::state(input, attrs, depth, errors)?;
            last = state.name.clone();
            body.states.push(state);
        }
        if input.parse::<Option<Token![,]>>()?.is_none() && !input.is_empty() && !ends_in_brace {
            match input.parse::<Option<Token![;]>>()? {
                Some(semicolon) => {
                    errors.at(semicolon.span, "members are separated by `,`, not `;`")
                }
                None => errors.at(last.span(), format!("expected `,` after `{last}`")),
            }
        }
        Ok(())
    });
    body
}

pub fn observers(input: ParseStream, errors: &mut Errors) -> Vec<Hook> {
    let mut hooks = Vec::new();
    each(input, ',', true, errors, |input, errors| {
        let attrs = Attributes::parse(input, Site::Member, errors)?;
        add_hook(input, attrs, &OBSERVERS, &mut hooks, errors)
    });
    hooks
}

fn ends_in_a_brace(code: &Code) -> bool {
    let last = code.tokens.clone().into_iter().last();
    matches!(last, Some(proc_macro2::TokenTree::Group(group)) if group.delimiter() == proc_macro2::Delimiter::Brace)
}

/// Whether a hook follows, or a slip for one such as `on_enter { … }`.
fn is_hook(input: ParseStream) -> bool {
    let Some((word, _)) = input.cursor().ident() else {
        return false;
    };
    let text = word.to_string();
    let is_slip = || {
        binds(&word)
            && (text.starts_with("on_")
                || text == "entry"
                || nearest(&text, HOOKS.map(|(name, _)| name)).is_some())
    };
    (input.peek2(token::Brace) || input.peek2(token::Paren)) && is_slip()
}

fn add_hook(
    input: ParseStream,
    attrs: Attributes,
    signatures: &[Signature],
    hooks: &mut Vec<Hook>,
    errors: &mut Errors,
) -> syn::Result<()> {
    let names: Vec<_> = signatures.iter().map(|(name, _)| *name).collect();
    let known = format!("the hooks here are {}", names.join(", "));
    let name = name(input, &format!("a hook; {known}"))?;
    let Some((_, expected)) = signatures.iter().find(|(hook, _)| name == hook) else {
        return Err(unknown("hook", &name, names, &known));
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
            .map_err(|_| misshapen())?;
    }
    if params.len() != expected.len() || !input.peek(token::Brace) {
        return Err(misshapen());
    }
    let body = Code::block(input, errors)?;
    input.parse::<Option<Token![,]>>()?;
    match hooks.iter().find(|hook| hook.name == name) {
        Some(first) => errors.duplicate("hook", &name, &first.name, "merge the two blocks"),
        None => hooks.push(Hook {
            attrs,
            name,
            params,
            body,
        }),
    }
    Ok(())
}

fn field(input: ParseStream, attrs: Attributes, errors: &mut Errors) -> syn::Result<Field> {
    let vis = input.parse()?;
    let name = name(input, "the name of a field")?;
    if input.parse::<Option<Token![:]>>()?.is_none() {
        return Err(syn::Error::new(
            name.span(),
            "only a field takes a visibility; states have the machine's",
        ));
    }
    let ty = input.parse()?;
    let equals: Option<Token![=]> = input.parse()?;
    let default = equals
        .map(|_| Code::infallible(input, "a field's default", errors))
        .transpose()?;
    Ok(Field {
        attrs,
        vis,
        name,
        ty,
        default,
    })
}

/// A state, and whether it ends in a brace.
fn state(
    input: ParseStream,
    attrs: Attributes,
    depth: usize,
    errors: &mut Errors,
) -> syn::Result<(State, bool)> {
    const MARKS: [&str; 4] = ["initial", "accept", "parallel", "final"];
    let mut marks: [Option<Span>; 4] = [None; 4];
    while input.peek2(Ident::peek_any) {
        match MARKS.iter().position(|mark| peek_word(input, mark)) {
            Some(mark) => marks[mark] = eat_word(input, MARKS[mark]),
            None => match input.cursor().ident() {
                Some((word, _)) if binds(&word) => {
                    errors.push(unknown(
                        "marker",
                        &word,
                        MARKS,
                        &format!("a state can be {}", MARKS.join(", ")),
                    ));
                    skip(input);
                }
                _ => break,
            },
        }
    }
    let [initial, accept, parallel, is_final] = marks;

    let name = name(input, "a state, a field or a hook")?;
    if input.peek(Token![=]) {
        return Err(syn::Error::new(
            name.span(),
            format!("a field needs its type: `{name}: Type = …`"),
        ));
    }
    if input.peek(token::Paren) {
        errors.at(
            input.span(),
            format!("a state's fields have names: `{name} {{ field: Type }}`"),
        );
        skip(input);
    }
    let has_braces = input.peek(token::Brace);
    let mut members = Body::default();
    if has_braces {
        let content;
        braced!(content in input);
        if depth < MAX_DEPTH {
            members = body(&content, depth + 1, errors);
        }
    }
    if depth >= MAX_DEPTH {
        return Err(syn::Error::new(
            name.span(),
            format!("states nest at most {MAX_DEPTH} deep"),
        ));
    }
    Ok((
        State {
            attrs,
            initial,
            accept,
            parallel,
            is_final,
            name,
            body: members,
        },
        has_braces,
    ))
}
