//! The table of transitions.

use proc_macro2::{Span, TokenTree};
use syn::parse::ParseStream;
use syn::{Token, braced, token};

use crate::attributes::{self, Site, Unsorted};
use crate::errors::Errors;
use crate::recover::{
    between, comma_separated, each, eat_symbol, eat_word, name, previous, skip, take_until,
};
use crate::tokens::{is_punct, upcoming};
use crate::{Attributes, Code, Row, Source, Target, Trigger, guard, target, trigger};

const SHAPE: &str = "`From + Event if guard => To do { … };`";

/// What a row shares with the `else` rows after it.
struct Head {
    sources: Vec<Source>,
    trigger: Trigger,
    /// The trigger as it is written.
    written: Vec<TokenTree>,
    timer_name: Option<syn::Ident>,
    /// A row with this head is in the table. If `#[cfg]` left them out, the next takes their place.
    is_in_table: bool,
}

/// The row above, as an `else` sees it.
enum Above {
    Nothing,
    /// Its sources or its trigger had an error.
    Broken,
    Row(Box<Head>),
}

pub fn table(input: ParseStream, errors: &mut Errors) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut above = Above::Nothing;
    each(input, ';', false, errors, |input, errors| row(input, &mut above, &mut rows, errors));
    rows
}

fn row(
    input: ParseStream,
    above: &mut Above,
    rows: &mut Vec<Row>,
    errors: &mut Errors,
) -> syn::Result<()> {
    let attrs = Unsorted::parse(input)?;
    let is_on = !attrs.is_off;
    let mut attrs = attrs.sort(Site::Row, errors);
    let else_keyword = eat_word(input, "else");
    match (else_keyword, &above) {
        (None, _) => {
            *above = Above::Broken;
            *above = Above::Row(Box::new(head(input, attrs.timer.take(), errors)?));
        }
        (Some(keyword), Above::Nothing) => {
            *above = Above::Broken;
            let message = format!(
                "`else` continues the row above, and this is the first; start with {SHAPE}"
            );
            return Err(syn::Error::new(keyword, message));
        }
        (Some(_), _) => {}
    }
    let Above::Row(head) = above else {
        while skip(input).is_some_and(|token| !is_punct(&token, ';')) {}
        return Ok(());
    };
    if let Some(name) = attrs.timer.take() {
        errors.at(name.span(), "an `else` row shares the timer of the row above; name it there");
    }

    // From here on a half-typed row is kept, so that an editor still sees its code.
    let mut row = head.row(attrs, else_keyword);
    let result = finish(input, &mut row, errors);
    if is_on {
        head.is_in_table = true;
        rows.push(row);
    }
    result
}

impl Head {
    /// A row that has only this head so far.
    fn row(&self, mut attrs: Attributes, else_keyword: Option<Span>) -> Row {
        let mut written = Vec::new();
        if !self.is_in_table {
            attrs.timer = self.timer_name.clone();
            written = self.written.clone();
        }
        Row {
            attrs,
            else_keyword: else_keyword.filter(|_| self.is_in_table),
            sources: self.sources.clone(),
            trigger: self.trigger.clone(),
            guard: None,
            target: Target::Stay,
            action: None,
            is_whole: false,
            written,
        }
    }
}

fn head(
    input: ParseStream,
    mut timer_name: Option<syn::Ident>,
    errors: &mut Errors,
) -> syn::Result<Head> {
    let sources = sources(input, errors)?;
    let start = input.cursor();
    let trigger = trigger::parse(input, errors)?;
    let written = between(start, input.cursor());
    if let Some(name) = timer_name.take_if(|_| !matches!(trigger, Trigger::Timer(_))) {
        let message =
            "this row has no timer to name; put this before a row with `after(…)` or `every(…)`";
        errors.at(name.span(), message);
    }
    Ok(Head { sources, trigger, written, timer_name, is_in_table: false })
}

/// All that follows the trigger, or the `else`.
fn finish(input: ParseStream, row: &mut Row, errors: &mut Errors) -> syn::Result<()> {
    let start = input.cursor();
    let is_whole = rest(input, row, errors)?;
    row.written.append(&mut between(start, input.cursor()));
    end(input, row, errors)?;
    row.is_whole = is_whole;
    Ok(())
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
        let field = |list: ParseStream| {
            let is_on = attributes::is_on(list, errors)?;
            moved.extend(is_on.then_some(list.parse::<syn::Ident>()?));
            Ok(())
        };
        comma_separated(&list, field).map_err(|_| {
            let message = format!("braces after a source only list the fields that the row takes by value, as in `{state} {{ bytes }}`; a row sees the others without them");
            syn::Error::new(braces.span.join(), message)
        })?;
    }
    Ok(Source { name: state, moved })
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
    if matches!(row.target, Target::To(_))
        && row.action.is_none()
        && input.peek(Token![,])
        && input.peek2(syn::Ident)
        && input.peek3(Token![;])
    {
        return Err(input.error("a fork stands in parentheses: `=> (A, B)`"));
    }
    if let Some(comma) = eat_symbol(input, ",") {
        errors.at(comma, "a row ends with `;`, not `,`");
        return Ok(());
    }
    let starts_else_row = input.peek(Token![else])
        && (input.peek2(Token![if]) || input.peek2(Token![=>]) || input.peek2(Token![do]));
    let is_bare = matches!(row.target, Target::Stay) && row.action.is_none();
    let is_on_next_line = input.span().start().line > previous(input).end().line;
    let starts_row = input.peek(syn::Ident) || input.peek(Token![_]) || input.peek(Token![#]);
    if input.is_empty()
        || starts_else_row
        || starts_row && (is_on_next_line || input.peek2(Token![+]))
    {
        errors.at(previous(input), "expected `;` after this, to end the row");
        return Ok(());
    }

    let is_source_only =
        is_bare && row.guard.is_none() && matches!(row.trigger, Trigger::Condition);
    let next = upcoming(input).next().as_ref().map(TokenTree::to_string).unwrap_or_default();
    let message = match next.as_str() {
        _ if input.peek(token::Brace) => "an action needs `do` before its block".to_owned(),
        "/" => "an action is written `do { … }`, after the target".to_owned(),
        "else" => "`else` starts a row of its own: `From + Event if guard => A; else => B;`".to_owned(),
        _ if row.else_keyword.is_some() && is_bare && row.guard.is_none() => "an `else` row has the sources and the trigger of the row above: `else if guard => To do { … };`".to_owned(),
        "when" | "where" | "unless" => "a guard is written `if condition`".to_owned(),
        _ if input.peek(token::Bracket) => "a guard is written `if condition`".to_owned(),
        _ if is_source_only => "a trigger follows `+`: `From + Event => To;`".to_owned(),
        "|" | "+" | "&" if is_bare => trigger::ONE_TRIGGER.to_owned(),
        "|" if row.action.is_none() => "a row has one target; to choose one, use `best { score => State, … }` or a row for each, and to enter several regions, a fork: `(A, B)`".to_owned(),
        _ if is_bare && input.peek(syn::Ident) && input.peek2(Token![;]) => "expected `=>` before the target".to_owned(),
        "if" | "=" | "+" | "on" => format!("the parts of a row come in this order: {SHAPE}"),
        _ => format!("unexpected token; a row reads {SHAPE}"),
    };
    Err(input.error(message))
}
