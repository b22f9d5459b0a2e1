//! Collects a machine's errors, so that all of them appear at once.

use std::collections::BTreeSet;
use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};

/// Past this many errors nobody reads on, and looking for the nearest names only takes time.
const MAX_ERRORS: usize = 100;

/// The errors found so far.
#[derive(Debug, Default)]
pub struct Errors {
    list: Vec<syn::Error>,
    /// A row with several sources is checked once for each, and must not repeat itself.
    seen: BTreeSet<(proc_macro2::LineColumn, String)>,
    /// Names in tokens that were skipped after an error, which may have declared them.
    suppressed: BTreeSet<String>,
}

impl Errors {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether to stop looking for more.
    pub fn is_full(&self) -> bool {
        self.list.len() >= MAX_ERRORS
    }

    /// Notes an error, unless it is noted already.
    pub fn push(&mut self, error: syn::Error) {
        if !self.is_full() && self.seen.insert((error.span().start(), error.to_string())) {
            self.list.push(error);
        }
    }

    /// Notes that `name` is not declared, unless tokens that were skipped may have declared it.
    pub fn undeclared(&mut self, name: &Ident, error: syn::Error) {
        if !self.suppressed.contains(&name.to_string()) {
            self.push(error);
        }
    }

    /// Notes an error with this message.
    pub fn at(&mut self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    /// The value of `result`, or nothing once its error is noted.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// From now on, [`Errors::undeclared`] says nothing of these names.
    pub fn suppress(&mut self, names: BTreeSet<String>) {
        self.suppressed.extend(names);
    }

    /// Notes an error, and gives a type or an expression to stand where it is.
    ///
    /// That is the error again: rustc shows it once, and says nothing about what depends on it.
    pub fn stand_in(&mut self, error: syn::Error) -> TokenStream {
        let tokens = error.to_compile_error();
        self.push(error);
        tokens
    }

    /// Notes that `name` is declared a second time.
    pub fn duplicate(&mut self, kind: &str, name: &Ident, first: &Ident, fix: &str) {
        let line = first.span().start().line;
        self.at(
            name.span(),
            format!("the {kind} `{name}` is already declared on line {line}; {fix}"),
        );
    }

    /// The errors in the order in which they were found.
    pub fn iter(&self) -> impl Iterator<Item = &syn::Error> {
        self.list.iter()
    }

    /// A `compile_error!` for each error.
    pub fn into_tokens(self) -> TokenStream {
        self.list.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

impl IntoIterator for Errors {
    type Item = syn::Error;
    type IntoIter = std::vec::IntoIter<syn::Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

/// The error for a name that is not among the `known` ones: the nearest of them, or else `fix`.
pub fn unknown(
    kind: &str,
    name: &Ident,
    known: impl IntoIterator<Item = impl Display>,
    fix: &str,
) -> syn::Error {
    let advice = match nearest(&name.to_string(), known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => fix.to_owned(),
    };
    syn::Error::new(name.span(), format!("unknown {kind} `{name}`; {advice}"))
}

/// The known name that `name` is most likely a slip for.
pub fn nearest(name: &str, known: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let name = name.to_lowercase();
    // Comparing takes quadratic time.
    let is_short = |name: &String| (1..=100).contains(&name.len());
    let known = known.into_iter().map(|known| known.to_string());
    let scored = known.filter(|known| is_short(known) && is_short(&name)).map(|known| {
        let lower = known.to_lowercase();
        let shares_stem = name.len().min(lower.len()) >= 3
            && (lower.starts_with(&name) || name.starts_with(&lower));
        (strsim::osa_distance(&name, &lower), shares_stem, known)
    });
    scored
        .filter(|(distance, shares_stem, _)| {
            *shares_stem || *distance <= (name.len().max(3) / 3).min(name.len() - 1)
        })
        .min_by_key(|(distance, ..)| *distance)
        .map(|(.., known)| known)
}
