//! The claims of a `checks` block.

use proc_macro2::Ident;
use syn::parse::ParseStream;
use syn::{Token, parenthesized, token};

use crate::errors::{Errors, unknown};
use crate::recover::{comma_separated, each, name};

const FORMS: &str = "`exhaustive;`, `never(A, B);` or `can_always_reach(A);`";

pub struct Claim {
    pub keyword: Ident,
    pub kind: ClaimKind,
    pub states: Vec<Ident>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClaimKind {
    Exhaustive,
    Never,
    CanAlwaysReach,
}

pub fn claims(input: ParseStream, errors: &mut Errors) -> Vec<Claim> {
    let mut claims = Vec::new();
    each(input, ';', false, errors, |input, errors| {
        let claim = claims.push_mut(claim(input)?);
        if input.parse::<Option<Token![;]>>()?.is_none() && !input.is_empty() {
            errors.at(claim.keyword.span(), "expected `;` after this check");
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    });
    claims
}

fn claim(input: ParseStream) -> syn::Result<Claim> {
    let keyword = name(input, &format!("a check: {FORMS}"))?;
    let (kind, arity, usage) = match keyword.to_string().as_str() {
        "exhaustive" => (ClaimKind::Exhaustive, 0..=0, "no states: `exhaustive;`"),
        "never" => (
            ClaimKind::Never,
            1..=usize::MAX,
            "the states that must not be active together: `never(A, B);`",
        ),
        "can_always_reach" => {
            (ClaimKind::CanAlwaysReach, 1..=1, "one state: `can_always_reach(A);`")
        }
        _ => {
            let known = ["exhaustive", "never", "can_always_reach"];
            return Err(unknown("check", &keyword, known, &format!("write {FORMS}")));
        }
    };
    let mut states = Vec::new();
    if input.peek(token::Paren) {
        let list;
        parenthesized!(list in input);
        states = comma_separated(&list, |list| name(list, "the name of a state"))?;
    }
    if !arity.contains(&states.len()) {
        return Err(syn::Error::new(keyword.span(), format!("`{keyword}` takes {usage}")));
    }
    Ok(Claim { keyword, kind, states })
}
