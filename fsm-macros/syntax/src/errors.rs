//! Collects a machine's errors, so that all of them appear at once.

use std::collections::HashSet;
use std::fmt::Display;

use proc_macro2::{Ident, LineColumn, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::mentioned_names;

/// Past this many errors nobody reads on, and looking for the nearest names only takes time.
const MAX_ERRORS: usize = 100;

/// The errors found so far.
#[derive(Debug, Default)]
pub struct Errors {
    list: Vec<syn::Error>,
    /// A row with several sources is checked once for each, and must not repeat itself.
    seen: Vec<(LineColumn, String)>,
    /// Names in tokens that were skipped after an error, which may have declared them.
    suppressed: HashSet<String>,
    /// The machine's name, which keeps its [`Errors::broken_type`] apart from those of others.
    machine: String,
    has_stand_ins: bool,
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
        let key = (error.span().start(), error.to_string());
        if !self.is_full() && !self.seen.contains(&key) {
            self.seen.push(key);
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

    /// From now on, [`Errors::undeclared`] says nothing of the names in these tokens.
    pub(crate) fn suppress(&mut self, skipped: Vec<TokenTree>) {
        self.suppressed.extend(mentioned_names(skipped.into_iter().collect()));
    }

    pub(crate) fn set_machine(&mut self, name: &Ident) {
        // The name may have a prefix, such as `r#`.
        self.machine = name.to_string().replace('#', "_");
    }

    /// Notes an error, and gives an expression about which rustc says nothing more.
    pub(crate) fn stand_in(&mut self, error: syn::Error) -> TokenStream {
        self.push(error);
        self.has_stand_ins = true;
        self.broken_value()
    }

    /// What [`Errors::stand_in`] gives. It has a meaning only once that has been called.
    pub(crate) fn broken_value(&self) -> TokenStream {
        let ty = self.broken_type();
        quote!(#ty::VALUE)
    }

    /// An alias whose definition holds the first error. rustc accepts any use of such a type.
    pub(crate) fn broken_type(&self) -> Ident {
        format_ident!("__{}Error", self.machine)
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
        let mut tokens = TokenStream::new();
        for error in &self.list {
            let error = error.to_compile_error();
            tokens.extend(if tokens.is_empty() && self.has_stand_ins {
                let name = self.broken_type();
                // In a type's place the error itself would count as `()`.
                quote!(type #name = <[(); #error] as ::core::ops::Deref>::Target;)
            } else {
                error
            });
        }
        tokens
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
    let mut best: Option<(usize, String)> = None;
    for known in known {
        let known = known.to_string();
        if let Some(edits) = edits_between(name, &known)
            && best.as_ref().is_none_or(|(fewest, _)| edits < *fewest)
        {
            best = Some((edits, known));
        }
    }
    Some(best?.1)
}

/// How many edits lead from one name to another, if they are near enough for a slip.
fn edits_between(name: &str, known: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let known = known.to_lowercase();
    // Comparing takes quadratic time.
    let is_short = |name: &str| (1..=100).contains(&name.len());
    if !is_short(&name) || !is_short(&known) {
        return None;
    }
    let shares_stem =
        name.len().min(known.len()) >= 3 && (known.starts_with(&name) || name.starts_with(&known));
    let edits = strsim::osa_distance(&name, &known);
    (shares_stem || edits <= (name.len().max(3) / 3).min(name.len() - 1)).then_some(edits)
}
