//! The claims of a `checks` block.

use proc_macro2::Ident;
use syn::parse::ParseStream;
use syn::{Token, parenthesized, token};

use crate::attributes;
use crate::errors::{Errors, unknown};
use crate::recover::{each, eat_symbol, name};

const FORMS: &str = "`exhaustive;`, `never(A, B);`, `can_always_reach(A);` or `times_out(A);`";

/// Each claim's keyword, its kind, and what it takes.
const CLAIMS: [(&str, ClaimKind, &str); 4] = [
    ("exhaustive", ClaimKind::Exhaustive, "no states: `exhaustive;`"),
    (
        "never",
        ClaimKind::Never,
        "the states that must not be active together: `never(A, B);`, or `never(A, !B);` for `A` without `B`",
    ),
    (
        "can_always_reach",
        ClaimKind::CanAlwaysReach,
        "one state, or alternatives: `can_always_reach(A);` or `can_always_reach(A | B);`",
    ),
    ("times_out", ClaimKind::TimesOut, "one state: `times_out(A);`"),
];

/// One statement of a `checks` block.
#[derive(Debug)]
pub struct Claim {
    /// The word that it starts with.
    pub keyword: Ident,
    /// What it says.
    pub kind: ClaimKind,
    /// The states in its parentheses.
    pub states: Vec<ClaimedState>,
}

/// A state that a [`Claim`] names.
#[derive(Debug)]
pub struct ClaimedState {
    /// The state.
    pub name: Ident,
    /// It is written `!State`, which only `never` allows.
    pub is_negated: bool,
}

/// What a [`Claim`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    /// No event is ever ignored.
    Exhaustive,
    /// Its states are never active together.
    Never,
    /// One of its states can be reached from every configuration.
    CanAlwaysReach,
    /// Time alone leads out of its state.
    TimesOut,
}

pub fn claims(input: ParseStream, errors: &mut Errors) -> Vec<Claim> {
    let mut claims = Vec::new();
    each(input, ';', false, errors, |input, errors| {
        let is_on = attributes::is_on(input, errors)?;
        let claim = claim(input)?;
        if input.parse::<Option<Token![;]>>()?.is_none() && !input.is_empty() {
            errors.at(claim.keyword.span(), "expected `;` after this check");
            input.parse::<Option<Token![,]>>()?;
        }
        claims.extend(is_on.then_some(claim));
        Ok(())
    });
    claims
}

fn claim(input: ParseStream) -> syn::Result<Claim> {
    let keyword = name(input, &format!("a check: {FORMS}"))?;
    let Some(&(_, kind, usage)) = CLAIMS.iter().find(|(word, ..)| keyword == word) else {
        let known = CLAIMS.map(|(word, ..)| word);
        return Err(unknown("check", &keyword, known, &format!("write {FORMS}")));
    };
    let misshapen = syn::Error::new(keyword.span(), format!("`{keyword}` takes {usage}"));

    let mut states = Vec::new();
    if input.peek(token::Paren) {
        let list;
        parenthesized!(list in input);
        let separator = if kind == ClaimKind::CanAlwaysReach { "|" } else { "," };
        while !list.is_empty() {
            let is_negated = eat_symbol(&list, "!").is_some();
            states.push(ClaimedState { name: name(&list, "the name of a state")?, is_negated });
            let is_separated = eat_symbol(&list, separator).is_some()
                || eat_symbol(&list, ",").is_some() && list.is_empty();
            if !is_separated && !list.is_empty() || is_negated && kind != ClaimKind::Never {
                return Err(misshapen);
            }
        }
    }
    let has_right_count = match kind {
        ClaimKind::Exhaustive => states.is_empty(),
        ClaimKind::TimesOut => states.len() == 1,
        ClaimKind::Never | ClaimKind::CanAlwaysReach => !states.is_empty(),
    };
    if has_right_count { Ok(Claim { keyword, kind, states }) } else { Err(misshapen) }
}
