//! States and their fields.

use proc_macro2::Span;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, Visibility, braced, token};

use crate::attributes::{Attributes, Site, Unsorted};
use crate::errors::{Errors, nearest, unknown};
use crate::recover::{
    broken_type, comma, each, eat_symbol, name, peek_any_word, peek_word, refuse_elided, skip,
    take_until, ty,
};
use crate::tokens::{is_among, is_block, upcoming};
use crate::{Body, Code, Field, State, binds, hooks, inner};

/// How deep states nest. Generated patterns are as deep.
const MAX_DEPTH: usize = 32;

const MAX_STATES: usize = 20_000;

const MARKS: [&str; 4] = ["initial", "accept", "parallel", "final"];

/// Words that people put before a member, out of habit.
const NEEDLESS: [&str; 6] = ["let", "mut", "fn", "async", "state", "region"];

pub const INITIAL: &str =
    "the first state is the initial one, unless another is marked: `states { A, initial B }`";

/// The members of a state that has `depth` states around its children.
pub fn body(input: ParseStream, depth: usize, errors: &mut Errors) -> Body {
    let mut body = Body::default();
    each(input, ',', true, errors, |input, errors| {
        let attrs = Unsorted::parse(input)?;
        let vis: Visibility = input.parse()?;
        let mut left_out = Body::default();
        let body = if attrs.is_off { &mut left_out } else { &mut body };
        if inner::peek(input) {
            let attrs = attrs.sort(Site::InnerMachine, errors);
            body.fields.push(inner::parse(input, attrs, vis, errors)?);
            return comma(input, false, errors);
        }
        let needless = skip_needless(input, errors);
        if names_initial(input, depth) {
            return Err(input.error(INITIAL));
        }
        let is_hook = hooks::peek(input);
        let is_field = !is_hook && peek_field(input);
        if !is_field && !matches!(vis, Visibility::Inherited) {
            let message = "only a field takes a visibility; all else has the machine's";
            errors.push(syn::Error::new_spanned(&vis, message));
        }
        let ends_in_brace = if is_hook {
            return hooks::add(input, attrs, &hooks::HOOKS, &mut body.hooks, errors);
        } else if is_field {
            let attrs = attrs.sort(Site::Field, errors);
            let field = body.fields.push_mut(field(input, attrs, vis, needless.clone(), errors)?);
            let last = field.default.to_token_stream().into_iter().last();
            last.as_ref().is_some_and(is_block)
        } else {
            state(input, attrs.sort(Site::State, errors), depth, &mut body.states, errors)?
        };
        // `let count = 0;` is one mistake.
        let is_statement = needless.is_some() && eat_symbol(input, ";").is_some();
        comma(input, ends_in_brace || is_statement, errors)
    });
    body
}

/// Leaves a machine with too many states none, which keeps the later stages quick.
pub fn check_count(body: &mut Body, errors: &mut Errors) {
    let all = body.descendants();
    let Some(excess) = all.get(MAX_STATES) else {
        return;
    };
    let message =
        format!("a machine has at most {MAX_STATES} states; split it into inner machines");
    errors.at(excess.name.span(), message);
    body.states.clear();
}

/// Skips words such as `let mut`, and gives the error for them.
fn skip_needless(input: ParseStream, errors: &mut Errors) -> Option<syn::Error> {
    let is_needless =
        |input: ParseStream| input.peek2(Ident::peek_any) && peek_any_word(input, &NEEDLESS);
    let words = take_until(input, |input| !is_needless(input));
    let shape = if hooks::peek(input) {
        "a hook is written `enter { … }`"
    } else if peek_field(input) {
        "a field is written `name: Type = default,`"
    } else {
        "a state is only its name"
    };
    let error = syn::Error::new(words.first()?.span(), format!("remove `{}`; {shape}", words[0]));
    errors.push(error.clone());
    Some(error)
}

/// Whether this is `initial = Idle` or `initial: Idle`, which at the top cannot be a field.
fn names_initial(input: ParseStream, depth: usize) -> bool {
    let has_no_default =
        || upcoming(input).nth(3).is_none_or(|end| matches!(&*end.to_string(), "," | ";"));
    peek_word(input, "initial")
        && (input.peek2(Token![=]) || depth == 0 && input.peek2(Token![:]) && has_no_default())
}

fn peek_field(input: ParseStream) -> bool {
    let is_lower = input.cursor().ident().is_some_and(|(word, _)| binds(&word));
    input.peek2(Token![:]) && !input.peek2(Token![::]) && !input.peek3(token::Brace)
        || is_lower && input.peek2(Token![=]) && !input.peek2(Token![=>])
}

/// A field. An error that was `reported` for it also covers a missing type.
fn field(
    input: ParseStream,
    attrs: Attributes,
    vis: Visibility,
    reported: Option<syn::Error>,
    errors: &mut Errors,
) -> syn::Result<Field> {
    let name = name(input, "the name of a field")?;
    let mut ty = if eat_symbol(input, ":").is_some() {
        ty(input, errors)
    } else {
        let message = format!("a field needs its type: `{name}: Type = …`");
        broken_type(reported.unwrap_or_else(|| syn::Error::new(name.span(), message)), errors)
    };
    let fix = "write `&'static`, or declare one with `machine Name<'a>`; what is lent for each call is a parameter of the machine";
    refuse_elided(&mut ty, fix, errors);
    let default = eat_symbol(input, "=").map(|_| Code::expression(input, errors));
    Ok(Field { attrs, vis, name, ty, default, machine: None })
}

/// Adds a state, and says whether it ends in a brace.
fn state(
    input: ParseStream,
    attrs: Attributes,
    depth: usize,
    states: &mut Vec<State>,
    errors: &mut Errors,
) -> syn::Result<bool> {
    let [initial, accept, parallel, final_mark] = marks(input, errors);
    let name = name(input, "a state, a field or a hook")?;
    if input.peek(Token![=>]) || input.peek(Token![+]) || input.peek(Token![->]) {
        let message = "rows go in `transitions { }`, after `states { }`";
        return Err(syn::Error::new(name.span(), message));
    }
    if depth >= MAX_DEPTH {
        let message = format!(
            "states nest at most {MAX_DEPTH} deep; move the deeper ones into an inner machine"
        );
        return Err(syn::Error::new(name.span(), message));
    }
    let State { name, body: members, .. } = states.push_mut(State {
        attrs,
        initial,
        accept,
        parallel,
        final_mark,
        name,
        body: Body::default(),
    });
    if input.peek(token::Paren) {
        errors
            .push(input.error(format!("a state's fields have names: `{name} {{ field: Type }}`")));
        skip(input);
    } else if input.peek(Token![::]) {
        return Err(
            input.error(format!("a child stands in its parent's braces: `{name} {{ Child }}`"))
        );
    } else if let Some(sign) = eat_symbol(input, ":=") {
        let message =
            format!("a state has no value; write `{name}`, or `{name} {{ … }}` with its members");
        if !input.peek(token::Brace) {
            return Err(syn::Error::new(sign, message));
        }
        errors.at(sign, message);
    }
    let has_braces = input.peek(token::Brace);
    if has_braces {
        let content;
        braced!(content in input);
        *members = body(&content, depth + 1, errors);
        inner::place(members, Some(name), final_mark.is_some(), errors);
    }
    Ok(has_braces)
}

/// Where each of [`MARKS`] stands. A slip for one is reported, and read as that mark.
fn marks(input: ParseStream, errors: &mut Errors) -> [Option<Span>; 4] {
    let mut marks = [eat_symbol(input, "*"), None, None, None];
    if let Some(star) = marks[0] {
        errors.at(star, INITIAL);
    }
    while input.peek2(Ident::peek_any)
        && let Some((word, rest)) = input.cursor().ident()
    {
        let mut meant = Some(word.to_string());
        if !is_among(&word, &MARKS) {
            // Otherwise it is a state, and a comma is missing.
            let is_on_one_line = word.span().end().line == rest.span().start().line;
            let is_capitalised = MARKS.contains(&word.to_string().to_lowercase().as_str());
            if !(is_on_one_line && (binds(&word) || is_capitalised)) {
                break;
            }
            let known = format!("a state can be {}", MARKS.join(", "));
            errors.push(unknown("mark", &word, MARKS, &known));
            meant = nearest(&word.to_string(), MARKS);
        }
        if let Some(mark) = MARKS.iter().position(|mark| Some(*mark) == meant.as_deref()) {
            marks[mark] = Some(word.span());
        }
        skip(input);
    }
    marks
}
