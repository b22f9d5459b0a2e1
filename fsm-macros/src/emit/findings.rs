//! Items that make rustc say what the checks found.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, when};
use crate::check::{Findings, Warning};

impl Emitter<'_> {
    pub(super) fn findings(&self, findings: &Findings) -> TokenStream {
        when(!findings.warnings.is_empty(), || {
            self.configured([], findings.warnings.iter().map(warning).collect())
        })
    }
}

/// A macro cannot warn on stable Rust, but it can use something deprecated at the user's token.
fn warning(
    Warning {
        lint,
        span,
        message,
    }: &Warning,
) -> TokenStream {
    let name = Ident::new(lint, *span);
    quote!({
        #[deprecated(note = #message)]
        macro_rules! #name { () => {}; }
        #name!();
    })
}
