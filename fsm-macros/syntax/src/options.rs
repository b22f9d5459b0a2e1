//! The options in `#[fsm(…)]`.

use std::time::Duration;

use fsm_model::Lint;
use proc_macro2::{Ident, Literal};
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, LitInt, Meta, Path, Token, parenthesized, parse_quote, token};

use crate::attributes::{Attributes, Derive, Site};
use crate::errors::unknown;
use crate::recover::{comma_separated, name};
use crate::time;
use crate::tokens::is_among;

/// The longest inline queue. It lives on the stack or in the machine.
const MAX_QUEUE: usize = 65_536;

/// The sites where an option may stand, and how a message says so.
struct Home(&'static [Site], &'static str);

const MACHINE: Home = Home(&[Site::Machine], "`machine`");
const ROW: Home = Home(&[Site::Row], "a row");
const LINTED: Home = Home(
    &[
        Site::Machine,
        Site::States,
        Site::Events,
        Site::Transitions,
        Site::State,
        Site::Event,
        Site::Row,
    ],
    "`machine`, a state, an event or a row",
);

/// Each option's name, what follows the name, and its home.
const OPTIONS: [(&str, &str, Home); 17] = [
    ("allow", "(lint)", LINTED),
    ("deny", "(lint)", LINTED),
    ("reenter", "", ROW),
    ("timer", " = name", ROW),
    ("internal", "", Home(&[Site::Event], "an event")),
    ("own_events", "", Home(&[Site::InnerMachine], "a state's `machine`")),
    ("expansion", "", MACHINE),
    ("typestate", "", MACHINE),
    ("can", "", MACHINE),
    ("tick", " = 1ms", MACHINE),
    ("queue", " = 8", MACHINE),
    ("id", " = Name", MACHINE),
    ("state", " = Name", MACHINE),
    ("event", " = Name", MACHINE),
    ("id_attributes", "(derive(Trait))", MACHINE),
    ("derive_parts", "(Trait)", MACHINE),
    ("listener", " = function", MACHINE),
];

/// Adds the options of one `#[fsm(…)]` to `attrs`.
pub fn parse(attr: &Attribute, site: Site, attrs: &mut Attributes) -> syn::Result<()> {
    attr.parse_nested_meta(|option| add(&option, site, attrs))
}

fn add(option: &ParseNestedMeta, site: Site, attrs: &mut Attributes) -> syn::Result<()> {
    let key = option.path.require_ident()?;
    let Some((word, tail, Home(sites, home))) = OPTIONS.iter().find(|(word, ..)| key == word)
    else {
        let known = OPTIONS.map(|(word, ..)| word);
        return Err(unknown(
            "option",
            key,
            known,
            &format!("the options are {}", known.join(", ")),
        ));
    };
    if !sites.contains(&site) {
        return Err(option.error(format!("`#[fsm({word})]` goes before {home}")));
    }

    let input = option.input;
    let misshapen =
        || syn::Error::new(key.span(), format!("this option is written `#[fsm({word}{tail})]`"));
    let ident = || value::<Ident>(input).ok_or_else(misshapen);
    let was_set = match *word {
        "reenter" => attrs.reenter.replace(key.span()).is_some(),
        "internal" => attrs.internal.replace(key.span()).is_some(),
        "own_events" => attrs.own_events.replace(key.span()).is_some(),
        "expansion" => attrs.expansion.replace(key.span()).is_some(),
        "typestate" => attrs.typestate.replace(key.span()).is_some(),
        "can" => attrs.can.replace(key.span()).is_some(),
        "timer" => attrs.timer.replace(ident()?).is_some(),
        "id" => attrs.id.replace(ident()?).is_some(),
        "state" => attrs.state.replace(ident()?).is_some(),
        "event" => attrs.event.replace(ident()?).is_some(),
        "listener" => attrs.listener.replace(value(input).ok_or_else(misshapen)?).is_some(),
        "tick" => attrs.tick.replace(tick(&value(input).ok_or_else(misshapen)?)?).is_some(),
        "queue" => attrs.queue.replace(queue(&value(input).ok_or_else(misshapen)?)?).is_some(),
        _ if !input.peek(token::Paren) => return Err(misshapen()),
        "derive_parts" => {
            let list;
            parenthesized!(list in input);
            for path in comma_separated(&list, Path::parse_mod_style).map_err(|_| misshapen())? {
                attrs.part_derives.push(Derive { path });
            }
            false
        }
        "id_attributes" => {
            let list;
            parenthesized!(list in input);
            for meta in comma_separated(&list, Meta::parse).map_err(|_| misshapen())? {
                attrs.id_attributes.push(parse_quote!(#[#meta]));
            }
            false
        }
        _ => {
            let list;
            parenthesized!(list in input);
            for lint in comma_separated(&list, lint)? {
                attrs.lints.push((key.clone(), lint));
            }
            false
        }
    };
    if !input.is_empty() && !input.peek(Token![,]) {
        Err(misshapen())
    } else if was_set && !tail.is_empty() {
        Err(syn::Error::new(key.span(), format!("`{word}` is given twice; remove one")))
    } else {
        Ok(())
    }
}

/// `= value`
fn value<T: Parse>(input: ParseStream) -> Option<T> {
    input.parse::<Token![=]>().ok()?;
    input.parse().ok()
}

fn tick(literal: &Literal) -> syn::Result<Duration> {
    let length = time::parse(literal, false).transpose()?.filter(|length| !length.is_zero());
    let message = "a tick is a length of time above zero, with its unit: `#[fsm(tick = 1ms)]`";
    length.ok_or_else(|| syn::Error::new(literal.span(), message))
}

fn queue(literal: &LitInt) -> syn::Result<usize> {
    let length = literal.base10_parse().ok().filter(|length| (1..=MAX_QUEUE).contains(length));
    let message = format!("a queue holds from 1 to {MAX_QUEUE} events");
    length.ok_or_else(|| syn::Error::new(literal.span(), message))
}

fn lint(input: ParseStream) -> syn::Result<Ident> {
    let lint = name(input, "the name of a lint")?;
    let mut known: Vec<_> = Lint::ALL.iter().map(|lint| lint.name()).collect();
    known.push("all");
    if is_among(&lint, &known) {
        return Ok(lint);
    }
    Err(unknown("lint", &lint, &known, &format!("the lints are {}", known.join(", "))))
}
