//! The bindings that must stand before some code, as statements or as links of a guard.

use proc_macro2::{Ident, TokenStream};

use crate::when;

/// Patterns that bind borrowed parts, each with the value that it matches.
#[derive(Default)]
pub struct Loans(Vec<Loan>);

struct Loan {
    pattern: TokenStream,
    value: TokenStream,
    is_refutable: bool,
}

impl Loans {
    /// `let pattern = place`, for a pattern that is known to match.
    pub fn reaching(pattern: TokenStream, place: TokenStream) -> Self {
        Self(vec![Loan { pattern, value: place, is_refutable: true }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `let name = value`.
    pub fn bind(&mut self, name: &Ident, value: TokenStream) {
        self.0.push(Loan { pattern: quote!(#name), value, is_refutable: false });
    }

    pub fn append(&mut self, mut others: Self) {
        self.0.append(&mut others.0);
    }

    pub fn statements(&self) -> TokenStream {
        let mut statements = TokenStream::new();
        for Loan { pattern, value, is_refutable } in &self.0 {
            let otherwise = when(*is_refutable, || quote!(else { __fsm::interrupted() }));
            statements.extend(quote!(let #pattern = #value #otherwise;));
        }
        statements
    }

    /// The statements or the expression, in a block with these loans if there are any.
    pub fn around(&self, code: TokenStream) -> TokenStream {
        let statements = self.statements();
        if self.is_empty() { code } else { quote!({ #statements #code }) }
    }

    /// Links for a chain of conditions.
    pub fn links(&self) -> impl Iterator<Item = TokenStream> {
        self.0.iter().map(|Loan { pattern, value, .. }| quote!(let #pattern = #value))
    }
}
