//! The table of transitions.

use proc_macro2::{Span, TokenTree};
use syn::parse::ParseStream;
use syn::{Pat, Token, braced, token};

use crate::attributes::{Attributes, Site};
use crate::depth::{self, Piece};
use crate::errors::Errors;
use crate::recover::{
    attempt, comma_separated, each, eat_symbol, eat_word, name, peek_word, previous, skip,
    take_until,
};
use crate::tokens::upcoming;
use crate::{Code, Row, Source, Target, Timer, Trigger, guard, target};

const SHAPE: &str = "`From + Event if guard => To do { … };`";

pub fn table(input: ParseStream, errors: &mut Errors) -> Vec<Row> {
    let mut rows = Vec::new();
    each(input, ';', false, errors, |input, errors| {
        let attrs = Attributes::parse(input, Site::Row, errors)?;
        let sources = sources(input, errors)?;
        let trigger = trigger(input, errors)?;
        // From here on a half-typed row is kept, so that an editor still sees its code.
        let row = rows.push_mut(Row {
            attrs,
            sources,
            trigger,
            guard: None,
            target: Target::Stay,
            action: None,
            is_whole: false,
        });
        let is_whole = rest(input, row, errors)?;
        end(input, row, errors)?;
        row.is_whole = is_whole;
        Ok(())
    });
    rows
}

fn sources(input: ParseStream, errors: &mut Errors) -> syn::Result<Vec<Source>> {
    if input.peek(Token![*]) {
        let message = if input.peek2(syn::Ident) {
            crate::states::INITIAL
        } else {
            "a row from every state starts with `_`"
        };
        return Err(input.error(message));
    }
    eat_symbol(input, "|");
    let mut sources = Vec::new();
    loop {
        sources.push(source(input, errors)?);
        if input.peek(Token![||]) || input.peek(Token![,]) {
            return Err(input.error("a row's sources are joined by `|`: `A | B + Event => To;`"));
        }
        if eat_symbol(input, "|").is_none() {
            break;
        }
    }
    match sources.iter().find(|source| source.name == "_") {
        Some(any) if sources.len() > 1 => {
            Err(syn::Error::new(any.name.span(), "`_` stands for every state, so it stands alone"))
        }
        _ => Ok(sources),
    }
}

fn source(input: ParseStream, errors: &mut Errors) -> syn::Result<Source> {
    let state = match eat_word(input, "_") {
        Some(span) => syn::Ident::new("_", span),
        None if input.peek(syn::Ident) => target::state_name(input, errors)?,
        None => name(input, "a state or `_`, to start a row: `From + Event => To;`")?,
    };
    let mut moved = Vec::new();
    if input.peek(token::Brace) {
        let list;
        let braces = braced!(list in input);
        moved = comma_separated(&list, |list| list.parse()).map_err(|_| {
            let message = format!("braces after a source only list the fields that the row takes by value, as in `{state} {{ bytes }}`; a row sees the others without them");
            syn::Error::new(braces.span.join(), message)
        })?;
    }
    Ok(Source { name: state, moved })
}

fn trigger(input: ParseStream, errors: &mut Errors) -> syn::Result<Trigger> {
    let Some(plus) = eat_symbol(input, "+") else {
        return Ok(Trigger::Condition);
    };
    let missing = || {
        let message = "expected a trigger after `+`: an event, `after(…)`, `every(…)` or `done`";
        syn::Error::new(plus, message)
    };
    if guard::is_end(input) || input.peek(Token![if]) {
        return Err(missing());
    }
    if peek_word(input, "after") || peek_word(input, "every") {
        return timer(input, errors).map(Trigger::Timer);
    }
    if let Some(span) = eat_word(input, "done") {
        return Ok(Trigger::Done(span));
    }
    depth::check(input, Piece::Pattern)?;
    let mut pattern = attempt(input, Pat::parse_multi_with_leading_vert)?;
    // The name was the next row's source.
    if input.peek(Token![+]) && previous(input).start().line > plus.start().line {
        return Err(missing());
    }
    // `A + (X | Y)` reads better, but rustc warns of the parentheses in an arm.
    while let Pat::Paren(outer) = pattern {
        pattern = *outer.pat;
    }
    Ok(Trigger::Event(Box::new(pattern)))
}

fn timer(input: ParseStream, errors: &mut Errors) -> syn::Result<Timer> {
    let word: syn::Ident = input.parse()?;
    let message =
        format!("a timer has one length, in parentheses: `{word}(2s)` or `{word}(1.5min)`");
    let length = target::argument(input, syn::Error::new(word.span(), message), errors)?;
    if length.is_literal() && length.builtins.is_empty() {
        let number = length.tokens.to_string();
        let message = match number.parse::<f64>() {
            Ok(number) => format!("a timer's length needs a unit: `{number}s` or `{number}ms`"),
            Err(_) => "a timer's length is a `Duration`, such as `2s` or `500ms`".to_owned(),
        };
        return Err(syn::Error::new(length.span, message));
    }
    Ok(Timer { repeats: word == "every", length })
}

/// The guard, the target and the action. Says whether all of them were read.
fn rest(input: ParseStream, row: &mut Row, errors: &mut Errors) -> syn::Result<bool> {
    if let Some(keyword) = eat_word(input, "if") {
        row.guard = guard::parse(input, keyword, errors)?;
        if row.guard.is_none() {
            take_until(input, |input| input.peek(Token![;]));
            return Ok(false);
        }
    }
    if let Some(arrow) = arrow(input, errors)? {
        row.target = target::parse(input, arrow, errors)?;
    }
    if let Some(keyword) = eat_word(input, "do") {
        if !input.peek(token::Brace) {
            return Err(syn::Error::new(keyword, "an action is a block: `do { … }`"));
        }
        row.action = Some(Code::block(input, errors)?);
    }
    Ok(true)
}

fn arrow(input: ParseStream, errors: &mut Errors) -> syn::Result<Option<Span>> {
    let span = input.span();
    if let Some(thin) = input.parse::<Option<Token![->]>>()? {
        errors.push(syn::Error::new_spanned(thin, "a row's arrow is `=>`, not `->`"));
    } else if input.parse::<Option<Token![=>]>>()?.is_none() {
        if !(input.peek(Token![=]) && input.peek2(syn::Ident)) {
            return Ok(None);
        }
        errors.at(span, "a row's arrow is `=>`, not `=`");
        skip(input);
    }
    Ok(Some(span))
}

/// The `;`, or the likeliest reason why something else stands there.
fn end(input: ParseStream, row: &Row, errors: &mut Errors) -> syn::Result<()> {
    if eat_symbol(input, ";").is_some() {
        return Ok(());
    }
    if let Some(comma) = eat_symbol(input, ",") {
        errors.at(comma, "a row ends with `;`, not `,`");
        return Ok(());
    }
    let is_bare = matches!(row.target, Target::Stay) && row.action.is_none();
    let is_on_next_line = input.span().start().line > previous(input).end().line;
    let starts_row = input.peek(syn::Ident) || input.peek(Token![_]) || input.peek(Token![#]);
    if input.is_empty() || starts_row && (is_on_next_line || input.peek2(Token![+])) {
        errors.at(previous(input), "expected `;` after this, to end the row");
        return Ok(());
    }

    let is_source_only =
        is_bare && row.guard.is_none() && matches!(row.trigger, Trigger::Condition);
    let next = upcoming(input).next().as_ref().map(TokenTree::to_string).unwrap_or_default();
    let message = match next.as_str() {
        _ if input.peek(token::Brace) => "an action needs `do` before its block".to_owned(),
        "/" => "an action is written `do { … }`, after the target".to_owned(),
        "else" => "a row has no `else`; when its guard fails the next row is tried, so put the other case there".to_owned(),
        "when" | "where" | "unless" => "a guard is written `if condition`".to_owned(),
        _ if input.peek(token::Bracket) => "a guard is written `if condition`".to_owned(),
        _ if is_source_only => "a trigger follows `+`: `From + Event => To;`".to_owned(),
        "|" | "+" | "&" if is_bare => "a row has one trigger; join events with `|`, and give a timer or `done` a row of its own".to_owned(),
        "|" if row.action.is_none() => "a row has one target; to choose one, use `best { score => State, … }` or a row for each".to_owned(),
        _ if is_bare && input.peek(syn::Ident) && input.peek2(Token![;]) => "expected `=>` before the target".to_owned(),
        "if" | "=" | "+" | "on" => format!("the parts of a row come in this order: {SHAPE}"),
        _ => format!("unexpected token; a row reads {SHAPE}"),
    };
    Err(input.error(message))
}
