//! Decides every `#[cfg]` and `#[cfg_attr]` of a machine before it is parsed.
//!
//! A macro cannot read the configuration. So it asks rustc about one option at a time, with two
//! calls of itself, of which rustc drops one unread:
//!
//! ```text
//! #[cfg(unix)]      compile! { … the machine, with `unix` replaced by `true` … }
//! #[cfg(not(unix))] compile! { … the machine, with `unix` replaced by `false` … }
//! ```
//!
//! In the end only `#[cfg(false)]` is left, and the parser leaves out what follows it.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Arm, Attribute, Expr, FieldValue, Meta, Stmt, Token};

use crate::depth::{self, Piece};
use crate::fragments::flatten;
use crate::recover::attempt;
use crate::tokens::{is_punct, is_word, opens_macro, regroup};

/// Each option takes one level of rustc's limit on nested macros, which is 128.
const MAX_OPTIONS: usize = 100;

pub(crate) const MALFORMED: &str = "expected one condition, as in `#[cfg(feature = \"name\")]` or `#[cfg_attr(test, derive(Debug))]`";

/// The machine with everything decided, or else the items that ask rustc about one more option.
///
/// `runtime` is the path of `fsm-runtime`. A machine that is switched off gives no items.
pub fn expand(runtime: &TokenStream, machine: TokenStream) -> Result<TokenStream, TokenStream> {
    if depth::check_brackets(&machine).is_err() {
        // The parser reports it.
        return Ok(machine);
    }
    let mut open: Vec<(String, TokenStream)> = Vec::new();
    let decided = decide(&machine, &mut |option| {
        let name = option.to_string();
        if open.len() <= MAX_OPTIONS && !open.iter().any(|(known, _)| *known == name) {
            open.push((name, option.clone()));
        }
        None
    });
    let machine = decided.unwrap_or(machine);
    if let Some((_, excess)) = open.get(MAX_OPTIONS) {
        let message = format!(
            "a machine depends on at most {MAX_OPTIONS} different `cfg` options; split it into inner machines"
        );
        return Err(syn::Error::new_spanned(excess, message).into_compile_error());
    }
    if is_machine_off(&machine) {
        return Err(TokenStream::new());
    }
    let Some((name, option)) = open.first() else {
        return Ok(machine);
    };
    let call = |is_set| {
        let mut answer = |other: &TokenStream| (other.to_string() == *name).then_some(is_set);
        let machine = decide(&machine, &mut answer);
        quote!(#runtime::__private::compile! { #runtime; #machine })
    };
    let (if_set, if_unset) = (call(true), call(false));
    Err(quote! {
        #[cfg(#option)] #if_set
        #[cfg(not(#option))] #if_unset
    })
}

/// The machine as it is if every option, such as `unix` or `feature = "x"`, is set or is unset.
pub fn assume(machine: TokenStream, is_set: bool) -> TokenStream {
    assume_each(machine, &mut |_| is_set)
}

/// The machine as it is if just those options are set that `is_set` picks.
pub fn assume_each(
    machine: TokenStream,
    is_set: &mut dyn FnMut(&TokenStream) -> bool,
) -> TokenStream {
    if depth::check_brackets(&machine).is_err() {
        return machine;
    }
    decide(&machine, &mut |option| Some(is_set(option))).unwrap_or(machine)
}

/// Whether this is `#[cfg(false)]`.
pub(crate) fn is_off(attr: &Attribute) -> bool {
    matches!(&attr.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "false")
}

fn is_machine_off(machine: &TokenStream) -> bool {
    let mut attrs = machine.clone().into_iter();
    while let (Some(hash), Some(attr)) = (attrs.next(), attrs.next())
        && is_punct(&hash, '#')
    {
        if is_off_token(&attr) {
            return true;
        }
    }
    false
}

/// Whether this is the `[cfg(false)]` of an attribute.
fn is_off_token(token: &TokenTree) -> bool {
    let TokenTree::Group(brackets) = token else {
        return false;
    };
    matches!(&flatten(brackets.stream())[..], [name, TokenTree::Group(condition)]
        if is_word(name, "cfg") && condition.stream().to_string() == "false")
}

/// Says whether an option is set, if that is known.
type Oracle<'a> = &'a mut dyn FnMut(&TokenStream) -> Option<bool>;

/// The tokens with their conditions decided as far as the oracle knows, if they have any.
fn decide(tokens: &TokenStream, oracle: Oracle) -> Option<TokenStream> {
    let mut output: Vec<TokenTree> = Vec::new();
    let mut is_changed = false;
    for token in tokens.clone() {
        let TokenTree::Group(group) = &token else {
            output.push(token);
            continue;
        };
        let hash = output.last().filter(|last| is_punct(last, '#')).cloned();
        if let Some(hash) = hash.filter(|_| group.delimiter() == Delimiter::Bracket) {
            if let Some(metas) = decide_attribute(group.stream(), oracle) {
                output.pop();
                for meta in metas {
                    output.extend([hash.clone(), regroup(group, meta)]);
                }
                is_changed = true;
                continue;
            }
        } else if !opens_macro(&output)
            && let Some(inside) = decide(&group.stream(), oracle)
        {
            output.push(regroup(group, inside));
            is_changed = true;
            continue;
        }
        output.push(token);
    }
    is_changed.then(|| output.into_iter().collect())
}

/// What a well-formed `cfg(…)` or `cfg_attr(…)` becomes: the contents of any number of attributes.
fn decide_attribute(meta: TokenStream, oracle: Oracle) -> Option<Vec<TokenStream>> {
    let [TokenTree::Ident(name), TokenTree::Group(list)] = &flatten(meta)[..] else {
        return None;
    };
    if name != "cfg" && name != "cfg_attr" {
        return None;
    }
    let items = split(list);
    let (condition, metas) = items.split_first()?;
    if name == "cfg" && !metas.is_empty() {
        return None;
    }
    let metas = metas.iter().map(|meta| meta.iter().cloned().collect::<TokenStream>());
    let mut decided = Vec::new();
    match evaluate(condition, oracle)? {
        Condition::Known(true) => {
            for meta in metas {
                decided.extend(decide_attribute(meta.clone(), oracle).unwrap_or(vec![meta]));
            }
        }
        Condition::Known(false) if name == "cfg_attr" => {}
        condition => {
            let list = regroup(list, quote!(#condition #(, #metas)*));
            decided.push(quote!(#name #list));
        }
    }
    Some(decided)
}

enum Condition {
    Known(bool),
    /// It depends on options that are not known yet.
    Open(TokenStream),
}

impl ToTokens for Condition {
    fn to_tokens(&self, output: &mut TokenStream) {
        match self {
            Self::Known(value) => {
                Ident::new(&value.to_string(), Span::call_site()).to_tokens(output);
            }
            Self::Open(tokens) => tokens.to_tokens(output),
        }
    }
}

/// The value of a condition, or nothing if it is malformed.
fn evaluate(tokens: &[TokenTree], oracle: Oracle) -> Option<Condition> {
    match tokens {
        [word] if is_word(word, "true") => return Some(Condition::Known(true)),
        [word] if is_word(word, "false") => return Some(Condition::Known(false)),
        [TokenTree::Ident(operator), TokenTree::Group(list)] => {
            return combine(operator, list, oracle);
        }
        [TokenTree::Ident(_)] => {}
        [TokenTree::Ident(_), sign, value] if is_punct(sign, '=') => {
            syn::parse2::<syn::LitStr>(value.to_token_stream()).ok()?;
        }
        _ => return None,
    }
    syn::parse2::<Ident>(tokens[0].to_token_stream()).ok()?;
    let option = tokens.iter().cloned().collect();
    Some(oracle(&option).map_or(Condition::Open(option), Condition::Known))
}

/// The value of `not(…)`, `all(…)` or `any(…)`.
fn combine(operator: &Ident, list: &Group, oracle: Oracle) -> Option<Condition> {
    let mut operands = Vec::new();
    for operand in split(list) {
        operands.push(evaluate(&operand, oracle)?);
    }
    let count = |value| {
        let has_it =
            |operand: &&Condition| matches!(operand, Condition::Known(own) if *own == value);
        operands.iter().filter(has_it).count()
    };
    let (trues, falses) = (count(true), count(false));
    let is_known = trues + falses == operands.len();
    let value = match operator.to_string().as_str() {
        "not" if operands.len() == 1 => is_known.then_some(falses == 1),
        "all" => (is_known || falses > 0).then_some(falses == 0),
        "any" => (is_known || trues > 0).then_some(trues > 0),
        _ => return None,
    };
    Some(value.map_or_else(|| Condition::Open(quote!(#operator(#(#operands),*))), Condition::Known))
}

/// The items of a list with commas.
fn split(list: &Group) -> Vec<Vec<TokenTree>> {
    let tokens = flatten(list.stream());
    let mut items: Vec<_> = tokens.split(|token| is_punct(token, ',')).map(<[_]>::to_vec).collect();
    items.pop_if(|last| last.is_empty());
    items
}

/// The user's code without what `#[cfg(false)]` switches off, if it has any such part.
///
/// rustc would drop those parts too, but they may name states and events that are switched off.
pub(crate) fn strip_code(tokens: &TokenStream) -> Option<TokenStream> {
    let mut rest = tokens.clone().into_iter();
    let mut output: Vec<TokenTree> = Vec::new();
    let mut is_changed = false;
    while let Some(token) = rest.next() {
        let is_attribute = output.last().is_some_and(|last| is_punct(last, '#'));
        if is_attribute
            && is_off_token(&token)
            && let Ok(after) = skip_part.parse2(rest.clone().collect())
        {
            output.pop();
            // The part's earlier attributes go with it.
            while matches!(&output[..], [.., hash, TokenTree::Group(_)] if is_punct(hash, '#')) {
                output.truncate(output.len() - 2);
            }
            rest = after.into_iter();
            is_changed = true;
        } else if let TokenTree::Group(group) = &token
            && !opens_macro(&output)
            && let Some(inside) = strip_code(&group.stream())
        {
            output.push(regroup(group, inside));
            is_changed = true;
        } else {
            output.push(token);
        }
    }
    is_changed.then(|| output.into_iter().collect())
}

/// Skips an arm, a statement or an item of a list, and gives the tokens after it.
fn skip_part(input: ParseStream) -> syn::Result<TokenStream> {
    fn listed<T: syn::parse::Parse>(input: ParseStream) -> syn::Result<()> {
        input.parse::<T>()?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok(())
    }
    depth::check(input, Piece::Statements)?;
    attempt(input, |input| input.parse::<Arm>().map(drop))
        .or_else(|_| attempt(input, listed::<FieldValue>))
        .or_else(|_| attempt(input, listed::<Expr>))
        .or_else(|_| input.parse::<Stmt>().map(drop))?;
    input.parse()
}
