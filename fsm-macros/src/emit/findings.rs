//! Items that make rustc say what the checks found.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::names::generated;
use super::signature::ident;
use super::user_code::at;
use super::{Emitter, when};
use crate::check::{Coverage, Findings, Warning};

impl Emitter<'_> {
    pub(super) fn findings(&self, findings: &Findings) -> TokenStream {
        let mut items: TokenStream = findings.warnings.iter().map(warning).collect();
        items.extend(when(!findings.coverages.is_empty(), || self.coverages(&findings.coverages)));
        // These spell states with the user's own tokens, so that an editor finds and renames them.
        let (id, claimed) =
            (&self.names.id, self.machine.checks.iter().flat_map(|claim| &claim.states));
        let claimed = claimed.filter(|name| self.chart.find(name).is_some());
        items.extend(quote!(#(let _ = #id::#claimed;)*));
        when(!items.is_empty(), || self.configured([], items))
    }

    /// A `match` for each set of patterns that `exhaustive` rests on.
    fn coverages(&self, coverages: &[Coverage]) -> TokenStream {
        let (owner, ty) = (&self.names.event, self.event_type());
        let matches = coverages.iter().map(|Coverage { event, rows }| {
            let rows = || rows.iter().map(|&row| &self.chart.rows[row]);
            let patterns = rows().filter_map(|row| Some(self.qualified(row.pattern()?)));
            let others = self.chart.events.iter().enumerate().filter(|(other, _)| other != event);
            let others = others.map(|(_, other)| generated(&other.ident));
            let innermost = rows().max_by_key(|row| row.source);
            let subject = innermost.map(|row| quote_spanned!(at(row.source_name.span())=> event));
            quote!(let _ = |event: #ty| match #subject { #(#patterns => {})* #(#owner::#others { .. } => {})* };)
        });
        let (header, head) = (
            self.impl_header(None),
            self.function(
                &ident("__exhaustive"),
                &self.generics.event_call,
                TokenStream::new(),
                TokenStream::new(),
            ),
        );
        quote!(#header { #[allow(unused, clippy::all)] #head { #(#matches)* } })
    }
}

/// A macro cannot warn on stable Rust, but it can use something deprecated at the user's token.
fn warning(Warning { lint, span, message }: &Warning) -> TokenStream {
    let name = Ident::new(lint, *span);
    quote!({
        #[deprecated(note = #message)]
        macro_rules! #name { () => {}; }
        #name!();
    })
}
