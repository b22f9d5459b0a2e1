//! The head of a machine and its sections.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{GenericParam, Generics, Token, braced, parenthesized, token};

use super::attributes::{Attributes, Site};
use super::recover::{comma_separated, each, eat_word, name, skip};
use super::{Body, DeclaredEvents, Events, Machine, Param, rows, states};
use crate::errors::{Errors, unknown};

const SECTIONS: [&str; 5] = ["states", "events", "transitions", "observe", "checks"];

/// Reads as much of a machine as it can. Without even a name there is none.
pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Option<Machine> {
    let mut parsed = None;
    let parser = |input: ParseStream| {
        let machine = parsed.insert(head(input, errors)?);
        let content;
        braced!(content in input);
        sections(&content, machine, errors);
        if input.is_empty() {
            Ok(())
        } else {
            Err(input.error("one `fsm!` holds one machine; start another `fsm!` here"))
        }
    };
    // syn also complains of the tokens that were skipped after an error.
    if let Err(error) = parser.parse2(tokens)
        && (errors.is_empty() || parsed.is_none())
    {
        errors.push(error);
    }
    parsed
}

fn head(input: ParseStream, errors: &mut Errors) -> syn::Result<Machine> {
    let attrs = Attributes::parse(input, Site::Machine, errors)?;
    let vis = input.parse()?;
    let is_async = eat_word(input, "async").is_some();
    if eat_word(input, "machine").is_none() {
        errors.push(input.error("expected `machine Name { states { … } transitions { … } }`"));
        if input.peek(Ident::peek_any) && input.peek2(syn::Ident) {
            skip(input);
        }
    }
    let name = name(input, "`machine Name { states { … } transitions { … } }`")?;
    let mut generics: Generics = input.parse()?;
    let params = if input.peek(token::Paren) {
        params(input, errors)?
    } else {
        Vec::new()
    };
    let output = input
        .parse::<Option<Token![->]>>()?
        .map(|_| input.parse())
        .transpose()?;
    generics.where_clause = input.parse()?;
    Ok(Machine {
        attrs,
        vis,
        is_async,
        name,
        generics,
        params,
        output,
        body: Body::default(),
        events: Events::Declared(Box::default()),
        rows: Vec::new(),
        observers: Vec::new(),
        checks: None,
    })
}

fn params(input: ParseStream, errors: &mut Errors) -> syn::Result<Vec<Param>> {
    let list;
    parenthesized!(list in input);
    let mut params: Vec<Param> = Vec::new();
    let param = |list: ParseStream| {
        let name = name(list, "a context parameter, such as `npc: &mut Npc`")?;
        list.parse::<Token![:]>()?;
        Ok(Param {
            name,
            ty: list.parse()?,
        })
    };
    for param in comma_separated(&list, param)? {
        match params.iter().find(|earlier| earlier.name == param.name) {
            Some(first) => errors.duplicate("parameter", &param.name, &first.name, "rename one"),
            None => params.push(param),
        }
    }
    Ok(params)
}

fn sections(input: ParseStream, machine: &mut Machine, errors: &mut Errors) {
    let mut seen: Vec<Ident> = Vec::new();
    let mut is_whole = true;
    each(input, ';', true, errors, |input, errors| {
        let parsed = section(input, machine, &mut seen, errors);
        is_whole &= parsed.is_ok();
        parsed
    });
    let has = |section: &str| seen.iter().any(|seen| seen == section);
    if is_whole && !has("transitions") {
        errors.at(
            machine.name.span(),
            "this machine has no table; add `transitions { From + Event => To; }`",
        );
    }
    if machine.body.states.is_empty() && errors.is_empty() {
        errors.at(
            machine.name.span(),
            "this machine has no states; declare them with `states { First, Second }`",
        );
    }
}

fn section(
    input: ParseStream,
    machine: &mut Machine,
    seen: &mut Vec<Ident>,
    errors: &mut Errors,
) -> syn::Result<()> {
    let attrs = Attributes::parse(input, Site::Events, errors)?;
    let word = name(
        input,
        "a section: `states`, `events`, `transitions`, `observe` or `checks`",
    )?;
    if !SECTIONS.iter().any(|section| word == section) {
        return Err(unknown(
            "section",
            &word,
            SECTIONS,
            &format!("the sections are {}", SECTIONS.join(", ")),
        ));
    }
    if seen.contains(&word) {
        return Err(syn::Error::new(
            word.span(),
            format!("a machine has one `{word}` section; merge them"),
        ));
    }
    seen.push(word.clone());

    if word == "events" {
        machine.events = events(input, attrs, errors)?;
    } else {
        if let Some(derive) = attrs.derives.first() {
            errors.push(syn::Error::new_spanned(
                &derive.path,
                "derives go before `machine` or before `events`",
            ));
        }
        let content;
        braced!(content in input);
        match word.to_string().as_str() {
            "states" => machine.body = states::body(&content, 0, errors),
            "transitions" => machine.rows = rows::table(&content, errors),
            "observe" => machine.observers = states::observers(&content, errors),
            _ => machine.checks = Some(content.parse()?),
        }
    }
    input.parse::<Option<Token![,]>>()?;
    Ok(())
}

fn events(input: ParseStream, attrs: Attributes, errors: &mut Errors) -> syn::Result<Events> {
    let lifetimes: Generics = input.parse()?;
    if let Some(param) = lifetimes
        .params
        .iter()
        .find(|param| !matches!(param, GenericParam::Lifetime(_)))
    {
        let message = "`events` declares only lifetimes; put this parameter on the machine: `machine Name<T>`";
        errors.push(syn::Error::new_spanned(param, message));
    }
    if input.parse::<Option<Token![=]>>()?.is_some() {
        if let Some(derive) = attrs.derives.first() {
            errors.push(syn::Error::new_spanned(
                &derive.path,
                "derive this where the event type is declared",
            ));
        }
        let ty = input.parse()?;
        errors.keep(input.parse::<Token![;]>());
        return Ok(Events::Outside { lifetimes, ty });
    }

    let content;
    braced!(content in input);
    let mut variants = Vec::new();
    each(&content, ',', false, errors, |content, errors| {
        let variant: syn::Variant = content.parse()?;
        let ends_in_brace = matches!(variant.fields, syn::Fields::Named(_));
        if content.parse::<Option<Token![,]>>()?.is_none() && !content.is_empty() && !ends_in_brace
        {
            errors.at(
                variant.ident.span(),
                format!("expected `,` after the event `{}`", variant.ident),
            );
            content.parse::<Option<Token![;]>>()?;
        }
        variants.push(variant);
        Ok(())
    });
    let options = variants
        .iter_mut()
        .map(|variant| Attributes::take_options(&mut variant.attrs, errors))
        .collect();
    Ok(Events::Declared(Box::new(DeclaredEvents {
        attrs,
        lifetimes,
        variants,
        options,
    })))
}
