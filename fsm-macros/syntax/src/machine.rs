//! A machine and its sections.

use proc_macro2::{Delimiter, Ident, TokenStream};
use syn::Token;
use syn::parse::discouraged::AnyDelimiter;
use syn::parse::{ParseBuffer, ParseStream, Parser};

use crate::attributes::{Site, Unsorted};
use crate::errors::{Errors, nearest, unknown};
use crate::recover::{between, eat_symbol, error_here, name, peek_any_word, skip, take_until};
use crate::tokens::{is_among, is_block, is_punct};
use crate::{
    Machine, cfg, checks, depth, effects, events, head, hooks, inner, keywords, rows, states,
};

const SECTIONS: [&str; 5] = ["states", "events", "transitions", "observe", "checks"];

/// Reads as much of a machine as it can. Without even a name there is none.
///
/// A `cfg` option that [`cfg::expand`] has not decided is taken to be set.
pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Option<Machine> {
    parse_decided(cfg::assume(tokens, true), errors)
}

/// As [`parse`], for the tokens that [`cfg::expand`] gives.
pub fn parse_decided(tokens: TokenStream, errors: &mut Errors) -> Option<Machine> {
    errors.keep(depth::check_brackets(&tokens))?;
    let mut parsed = None;
    let parser = |input: ParseStream| {
        let machine = parsed.insert(head::head(input, errors)?);
        let content;
        syn::braced!(content in input);
        sections(&content, machine, errors);
        inner::check_runnable(&mut machine.body, &machine.name, machine.is_async, errors);
        effects::check(machine, errors);
        eat_symbol(input, ";");
        if !input.is_empty() {
            errors.push(input.error("one `fsm!` holds one machine; start another `fsm!` here"));
        }
        Ok(())
    };
    // syn also complains of the tokens that were skipped after an error.
    if let Err(error) = parser.parse2(tokens)
        && errors.is_empty()
    {
        errors.push(error);
    }
    parsed
}

fn sections(input: ParseStream, machine: &mut Machine, errors: &mut Errors) {
    let mut seen: Vec<Ident> = Vec::new();
    let mut is_whole = true;
    while !input.is_empty() && !errors.is_full() {
        let Err(error) = section(input, machine, &mut seen, errors) else {
            continue;
        };
        errors.push(error);
        is_whole = false;
        let starts_section =
            |input: ParseStream| input.peek(Token![#]) || peek_any_word(input, &SECTIONS);
        let start = input.cursor();
        skip(input);
        take_until(input, starts_section);
        errors.suppress(between(start, input.cursor()));
    }
    states::check_count(&mut machine.body, errors);
    let has = |section: &str| seen.iter().any(|seen| seen == section);
    if machine.body.states.is_empty() && errors.is_empty() {
        errors.at(
            machine.name.span(),
            "this machine has no states; declare them with `states { First, Second }`",
        );
    } else if is_whole && !has("transitions") {
        errors.at(
            machine.name.span(),
            "this machine has no table; add `transitions { From + Event => To; }`",
        );
    }
    keywords::recognise(machine, errors);
    if !has("events") {
        events::infer(machine, is_whole, errors);
    }
    if machine.body.states.is_empty() {
        machine.rows.clear();
    }
}

fn section(
    input: ParseStream,
    machine: &mut Machine,
    seen: &mut Vec<Ident>,
    errors: &mut Errors,
) -> syn::Result<()> {
    let attrs = Unsorted::parse(input)?;
    let word = section_name(input, errors)?;
    if attrs.is_off {
        // Its braces end a section, or the `;` of `events = Type;`.
        while skip(input).is_some_and(|token| !is_block(&token) && !is_punct(&token, ';')) {}
        eat_symbol(input, ",;");
        return Ok(());
    }
    if seen.contains(&word) {
        let message = format!("a machine has one `{word}` section; merge them");
        return Err(syn::Error::new(word.span(), message));
    }
    seen.push(word.clone());

    match word.to_string().as_str() {
        "events" => machine.events = events::section(input, attrs, errors)?,
        "states" => {
            machine.state_attrs = attrs.sort(Site::States, errors);
            machine.body = states::body(&contents(input, "states", errors)?, 0, errors);
            inner::place(&mut machine.body, None, false, errors);
            for state in &mut machine.body.states {
                state.attrs.lints.splice(..0, machine.state_attrs.lints.iter().cloned());
            }
        }
        "transitions" => {
            let attrs = attrs.sort(Site::Transitions, errors);
            machine.rows = rows::table(&contents(input, "transitions", errors)?, errors);
            for row in &mut machine.rows {
                row.attrs.inherit(&attrs);
            }
        }
        "observe" => {
            let attrs = attrs.sort(Site::Observe, errors);
            machine.observers = hooks::observers(&contents(input, "observe", errors)?, errors);
            for hook in &mut machine.observers {
                hook.attrs.inherit(&attrs);
            }
        }
        _ => {
            attrs.sort(Site::Other, errors);
            machine.checks = checks::claims(&contents(input, "checks", errors)?, errors);
        }
    }
    eat_symbol(input, ",;");
    Ok(())
}

/// The name of a section. A slip for one is reported, and read as that section.
fn section_name(input: ParseStream, errors: &mut Errors) -> syn::Result<Ident> {
    let sections = SECTIONS.join(", ");
    let word = name(input, &format!("a section; the sections are {sections}"))?;
    if is_among(&word, &SECTIONS) {
        return Ok(word);
    }
    let meant = nearest(&word.to_string(), SECTIONS);
    let advice = if word == "initial" || word == "start" {
        states::INITIAL.to_owned()
    } else if hooks::is_hook_name(&word) || input.peek(Token![:]) {
        "the machine's own fields and hooks go inside `states { }`".to_owned()
    } else {
        format!("the sections are {sections}")
    };
    let error = unknown("section", &word, SECTIONS, &advice);
    let Some(meant) = meant else {
        return Err(error);
    };
    errors.push(error);
    Ok(Ident::new(&meant, word.span()))
}

/// What stands in a section's braces, also where `states: [A, B]` has the wrong ones.
pub fn contents<'a>(
    input: ParseStream<'a>,
    section: &str,
    errors: &mut Errors,
) -> syn::Result<ParseBuffer<'a>> {
    let mistake = error_here(input, format!("this section is written `{section} {{ … }}`"));
    let has_sign = eat_symbol(input, ":=").is_some();
    if input.peek(syn::token::Brace) && !has_sign {
        let content;
        syn::braced!(content in input);
        return Ok(content);
    }
    match input.parse_any_delimiter() {
        Ok((delimiter, _, content)) if delimiter != Delimiter::None => {
            errors.push(mistake);
            Ok(content)
        }
        _ => Err(mistake),
    }
}
