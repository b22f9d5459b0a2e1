//! Code that does nothing, but tells rustc and editors what the user's names mean.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, when};
use crate::chart::{FieldId, ROOT, StateId};
use crate::syntax::mentioned_names;

/// Each hint is repeated for each piece of code, so their number must stay small.
const MAX_HINTS: usize = 64;

impl Emitter<'_> {
    /// Declares names that code could use but does not, so that an editor completes them and rustc
    /// suggests them. They get no value, and so borrow nothing.
    pub(super) fn offer<'n>(
        &self,
        names: impl Iterator<Item = (&'n Ident, TokenStream)>,
    ) -> TokenStream {
        let declarations = names
            .take(MAX_HINTS)
            .filter(|(_, ty)| !mentioned_names(ty.clone()).contains("impl"))
            .map(|(name, ty)| quote!(#[allow(unused)] let #name: #ty;));
        when(self.hints, || declarations.collect())
    }

    /// Silences what looks unused after an error. Its length is the same either way: see `compile`.
    pub(super) fn allow_gaps(&self) -> TokenStream {
        let has_gaps = if self.chart.has_gaps { quote!(all()) } else { quote!(any()) };
        when(self.hints, || quote!(#[cfg_attr(#has_gaps, allow(unused))]))
    }

    /// A field's name, and its type behind a `reference`.
    pub(super) fn lent_field(&self, id: FieldId, reference: &TokenStream) -> (&Ident, TokenStream) {
        let field = self.chart.field(id);
        let ty = &field.ty;
        (&field.name, quote!(#reference #ty))
    }

    /// A `match` over rows of a state, whose code is offered the fields in scope there.
    pub(super) fn match_rows(
        &self,
        state: StateId,
        subject: &TokenStream,
        arms: &TokenStream,
    ) -> TokenStream {
        let has_code = self.chart.rows_of(state).any(|(_, row)| {
            !row.syntax.deciding_code().is_empty() || !row.syntax.running_code().is_empty()
        });
        let fields = self.chart.visible_fields(state).filter(|_| has_code);
        let offer = self.offer(fields.map(|field| self.lent_field(field, &quote!(&))));
        let matching = quote!(match #subject { #arms _ => {} });
        if offer.is_empty() { matching } else { quote!({ #offer #matching }) }
    }

    /// Spells each field with every token that means it, so that an editor finds and renames them
    /// together. The code itself only knows locals, which are new in each function.
    pub(super) fn field_links(&self) -> TokenStream {
        let chart = self.chart;
        let mut links = Vec::new();
        // Where a row binds a field's name, that name may mean either.
        let mut hidden = BTreeSet::new();
        for row in &chart.rows {
            let values = row.jumps.iter().flat_map(|jump| &jump.values);
            let given = values.map(|&(field, name, _)| (field, name));
            let named = row.moved.iter().copied().chain(given);
            hidden.extend(
                row.syntax.bindings().into_iter().map(|binding| (row.source, binding.name)),
            );
            links.extend(named.map(|(field, name)| self.link(field, name)));
        }
        for (state, code) in chart.deciding_code().chain(chart.running_code()) {
            let fields = chart.visible_fields(state);
            for field in fields {
                let uses = code.uses(&chart.field(field).name).iter();
                let sure = uses.filter(|&name| !hidden.contains(&(state, name.clone())));
                links.extend(sure.map(|name| self.link(field, name)));
            }
        }
        when(self.hints && !links.is_empty(), || {
            quote! {
                #[allow(unexpected_cfgs)]
                fn __field_links(&self) { #[cfg(rust_analyzer)] { #(#links)* } }
            }
        })
    }

    fn link(&self, field: FieldId, name: &Ident) -> TokenStream {
        if field.owner == ROOT {
            return quote!(let _ = &self.#name;);
        }
        let pattern = self.shape(field.owner, vec![(name.clone(), quote!(_))]);
        quote!(if let #pattern = __fsm::missing() {})
    }
}
