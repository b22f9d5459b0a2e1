//! The table of transitions.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Pat, Token, braced, parenthesized, token};

use super::attributes::{Attributes, Site};
use super::code::braced;
use super::recover::{comma_separated, each, eat_word, name, name_or_wildcard, peek_word};
use super::{Code, Guard, History, Place, Row, Source, Target, Timer, Trigger, pattern};
use crate::errors::Errors;

pub fn table(input: ParseStream, errors: &mut Errors) -> Vec<Row> {
    let mut rows = Vec::new();
    each(input, ';', false, errors, |input, errors| {
        let attrs = Attributes::parse(input, Site::Row, errors)?;
        let sources = sources(input)?;
        let trigger = trigger(input, errors)?;
        // From here on a half-typed row is kept, so that an editor still sees its code.
        let row = rows.push_mut(Row {
            attrs,
            sources,
            trigger,
            guard: None,
            target: Target::Stay,
            action: None,
        });
        rest(input, row, errors)
    });
    rows
}

fn sources(input: ParseStream) -> syn::Result<Vec<Source>> {
    let mut sources = Vec::new();
    loop {
        let state = name_or_wildcard(
            input,
            "a row, which starts with a state or `_`: `From + Event => To;`",
        )?;
        refuse_path(input)?;
        let mut moved = Vec::new();
        if input.peek(token::Brace) {
            let list;
            braced!(list in input);
            moved = comma_separated(&list, |list| {
                name(list, "the name of a field that the row takes by value")
            })?;
        }
        sources.push(Source { name: state, moved });
        if input.parse::<Option<Token![|]>>()?.is_none() {
            break;
        }
    }
    match sources.iter().find(|source| source.name == "_") {
        Some(any) if sources.len() > 1 => Err(syn::Error::new(
            any.name.span(),
            "`_` stands for every state, so it stands alone",
        )),
        _ => Ok(sources),
    }
}

fn refuse_path(input: ParseStream) -> syn::Result<()> {
    if input.peek(Token![::]) || input.peek(Token![.]) {
        return Err(input.error("a row names a state without its path; write only the last name"));
    }
    Ok(())
}

fn trigger(input: ParseStream, errors: &mut Errors) -> syn::Result<Trigger> {
    let Some(plus) = input.parse::<Option<Token![+]>>()? else {
        return Ok(Trigger::Condition);
    };
    if is_end_of_guard(input) || input.peek(Token![if]) {
        return Err(syn::Error::new(
            plus.span,
            "expected a trigger after `+`: an event, `after(…)`, `every(…)` or `done`",
        ));
    }
    let repeats = peek_word(input, "every");
    if repeats || peek_word(input, "after") {
        let word: syn::Ident = input.parse()?;
        let misshapen = || {
            syn::Error::new(
                word.span(),
                format!("a timer has one length, in parentheses: `{word}(2s)`"),
            )
        };
        if !input.peek(token::Paren) {
            return Err(misshapen());
        }
        let content;
        parenthesized!(content in input);
        if content.is_empty() {
            return Err(misshapen());
        }
        let length = Code::infallible(&content, "a timer's length", errors)?;
        if length.is_literal() && length.builtins.is_empty() {
            let number = &length.tokens;
            return Err(syn::Error::new(
                length.span,
                format!("a timer's length needs a unit: `{number}s` or `{number}ms`"),
            ));
        }
        return if content.is_empty() {
            Ok(Trigger::Timer(Timer { repeats, length }))
        } else {
            Err(misshapen())
        };
    }
    match eat_word(input, "done") {
        Some(span) => Ok(Trigger::Done(span)),
        None => Ok(Trigger::Event(Box::new(
            Pat::parse_multi_with_leading_vert(input)?,
        ))),
    }
}

/// The guard, the target, the action and the `;`.
fn rest(input: ParseStream, row: &mut Row, errors: &mut Errors) -> syn::Result<()> {
    let mut last = match &row.trigger {
        Trigger::Event(pattern) => pattern.span(),
        Trigger::Timer(timer) => timer.length.span,
        Trigger::Done(span) => *span,
        Trigger::Condition => row.sources[row.sources.len() - 1].name.span(),
    };
    if let Some(keyword) = eat_word(input, "if") {
        last = row.guard.insert(guard(input, keyword, errors)?).code.span;
    }
    if let Some(arrow) = arrow(input, errors)? {
        if input.is_empty() || input.peek(Token![;]) || input.peek(Token![do]) {
            return Err(syn::Error::new(
                arrow,
                "expected a target after `=>`; a row that stays in its state has no `=>`",
            ));
        }
        last = input.span();
        row.target = target(input, errors)?;
    }
    if let Some(keyword) = eat_word(input, "do") {
        if !input.peek(token::Brace) {
            return Err(syn::Error::new(keyword, "an action is a block: `do { … }`"));
        }
        last = row.action.insert(Code::block(input, errors)?).span;
    }
    if input.parse::<Option<Token![;]>>()?.is_some() {
        return Ok(());
    }

    if input.peek(Token![if]) || input.peek(Token![=>]) || input.peek(Token![+]) {
        return Err(input.error(
            "the parts of a row come in this order: `From + Event if guard => To do { … };`",
        ));
    }
    if input.peek(token::Brace) {
        return Err(input.error("an action needs `do` before its block"));
    }
    if let Some(comma) = input.parse::<Option<Token![,]>>()? {
        errors.at(comma.span, "a row ends with `;`, not `,`");
    } else if input.is_empty() || input.span().start().line > last.end().line {
        errors.at(last, "expected `;` after this, to end the row");
    } else {
        return Err(
            input.error("unexpected token; a row reads `From + Event if guard => To do { … };`")
        );
    }
    Ok(())
}

fn arrow(input: ParseStream, errors: &mut Errors) -> syn::Result<Option<Span>> {
    if let Some(thin) = input.parse::<Option<Token![->]>>()? {
        errors.push(syn::Error::new_spanned(
            thin,
            "a row's arrow is `=>`, not `->`",
        ));
        return Ok(Some(thin.span()));
    }
    Ok(input
        .parse::<Option<Token![=>]>>()?
        .map(|arrow| arrow.span()))
}

fn is_end_of_guard(input: ParseStream) -> bool {
    input.is_empty()
        || input.peek(Token![=>])
        || input.peek(Token![->])
        || input.peek(Token![do])
        || input.peek(Token![;])
}

fn guard(input: ParseStream, keyword: Span, errors: &mut Errors) -> syn::Result<Guard> {
    if is_end_of_guard(input) {
        return Err(syn::Error::new(keyword, "expected a condition after `if`"));
    }
    let attempt = input.fork();
    let error = match attempt.parse::<Expr>() {
        Ok(condition) => {
            input.advance_to(&attempt);
            let patterns = let_patterns(&condition);
            return Ok(Guard {
                code: Code::new(condition.to_token_stream(), condition.span(), errors),
                has_let: !patterns.is_empty(),
                bindings: patterns.into_iter().flat_map(pattern::bindings).collect(),
            });
        }
        Err(error) => error,
    };

    // In a block of its own, a half-typed guard gets rustc's message and an editor's completion.
    let span = input.span();
    let mut tokens = TokenStream::new();
    while !is_end_of_guard(input) {
        if input.peek(Token![let]) {
            return Err(error);
        }
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(Guard {
        code: Code::new(braced(tokens, span), span, errors),
        has_let: false,
        bindings: Vec::new(),
    })
}

/// The patterns of the `let`s in a chain of `&&`.
fn let_patterns(mut condition: &Expr) -> Vec<&Pat> {
    let mut links = Vec::new();
    while let Expr::Binary(chain) = condition
        && matches!(chain.op, BinOp::And(_))
    {
        links.push(&*chain.right);
        condition = &chain.left;
    }
    links.push(condition);
    links
        .into_iter()
        .rev()
        .filter_map(|link| {
            if let Expr::Let(link) = link {
                Some(&*link.pat)
            } else {
                None
            }
        })
        .collect()
}

fn target(input: ParseStream, errors: &mut Errors) -> syn::Result<Target> {
    if let Some(span) = eat_word(input, "defer") {
        return Ok(Target::Defer(span));
    }
    let keyword = input.span();
    let roll = if eat_word(input, "weighted").is_some() {
        if !input.peek(token::Paren) {
            return Err(syn::Error::new(
                keyword,
                "`weighted` takes a random `f32` in `0.0..1.0`: `weighted(roll) { … }`",
            ));
        }
        let content;
        parenthesized!(content in input);
        Some(Code::expression(&content, errors)?)
    } else if eat_word(input, "best").is_some() {
        None
    } else {
        return place(input, errors).map(Target::To);
    };

    let content;
    braced!(content in input);
    let mut options = Vec::new();
    while !content.is_empty() {
        let score = Code::expression(&content, errors)?;
        content.parse::<Token![=>]>()?;
        let place = place(&content, errors)?;
        if content.parse::<Option<Token![,]>>()?.is_none()
            && !content.is_empty()
            && place.values.is_empty()
        {
            return Err(content.error("expected `,` between the options"));
        }
        options.push((score, place));
    }
    if options.is_empty() {
        return Err(syn::Error::new(
            keyword,
            "there is nothing to choose from; list options as `score => State`",
        ));
    }
    Ok(Target::Choice { roll, options })
}

fn place(input: ParseStream, errors: &mut Errors) -> syn::Result<Place> {
    const EXPECTED: &str = "the name of a state";
    let mut state = name(input, EXPECTED)?;
    refuse_path(input)?;
    let mut history = None;
    if input.peek(token::Paren) {
        history = Some(match state.to_string().as_str() {
            "history" => History::Shallow,
            "deep_history" => History::Deep,
            _ => {
                return Err(input.error(format!(
                    "a target gives values by name: `{state} {{ field: value }}`"
                )));
            }
        });
        let content;
        parenthesized!(content in input);
        state = name(&content, EXPECTED)?;
        refuse_path(&content)?;
    }

    let mut values = Vec::new();
    if input.peek(token::Brace) {
        let list;
        let braces = braced!(list in input);
        values = comma_separated(&list, |list| {
            if !(list.peek(syn::Ident)
                && (list.peek2(Token![:])
                    || list.peek2(Token![,])
                    || list
                        .cursor()
                        .token_tree()
                        .is_some_and(|(_, rest)| rest.eof())))
            {
                let message = "braces after a target hold `field: value` pairs; an action needs `do` before its block";
                return Err(syn::Error::new(braces.span.join(), message));
            }
            let field: syn::Ident = list.parse()?;
            let value = match list.parse::<Option<Token![:]>>()? {
                Some(_) => Code::infallible(list, "a target's value", errors)?,
                None => Code::new(field.to_token_stream(), field.span(), errors),
            };
            Ok((field, value))
        })?;
    }
    Ok(Place {
        name: state,
        history,
        values,
    })
}
