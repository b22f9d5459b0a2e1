//! Conditions in generated code, which are left out where their answer is known already.

use proc_macro2::TokenStream;
use quote::ToTokens;

/// The answer to a question such as whether a state is active.
pub enum Test {
    Yes,
    No,
    /// This expression tells.
    If(TokenStream),
}

impl Test {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::No, _) | (_, Self::No) => Self::No,
            (Self::Yes, only) | (only, Self::Yes) => only,
            (Self::If(a), Self::If(b)) => Self::If(quote!((#a && #b))),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Yes, _) | (_, Self::Yes) => Self::Yes,
            (Self::No, only) | (only, Self::No) => only,
            (Self::If(a), Self::If(b)) => Self::If(quote!((#a || #b))),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::If(test) => Self::If(quote!(!#test)),
        }
    }

    /// One of two lists of statements.
    pub fn choose(
        self,
        yes: impl FnOnce() -> TokenStream,
        no: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let test = match self {
            Self::Yes => return yes(),
            Self::No => return no(),
            Self::If(test) => test,
        };
        let yes = yes();
        let no = no();
        match (yes.is_empty(), no.is_empty()) {
            (true, true) => TokenStream::new(),
            (false, true) => quote!(if #test { #yes }),
            (true, false) => quote!(if !#test { #no }),
            (false, false) => quote!(if #test { #yes } else { #no }),
        }
    }

    /// The statements, run only if this holds.
    pub fn then(self, statements: impl FnOnce() -> TokenStream) -> TokenStream {
        self.choose(statements, TokenStream::new)
    }
}

impl ToTokens for Test {
    fn to_tokens(&self, output: &mut TokenStream) {
        match self {
            Self::Yes => true.to_tokens(output),
            Self::No => false.to_tokens(output),
            Self::If(test) => test.to_tokens(output),
        }
    }
}
