//! Code that does nothing, but tells rustc and editors what the user's names mean.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, when};
use crate::chart::{FieldId, ROOT, Slot, StateId};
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
        if offer.is_empty() {
            matching
        } else {
            quote!({ #offer #matching })
        }
    }

    /// Spells fields with the rows' own tokens, which is how an editor finds and renames them there.
    pub(super) fn field_links(&self) -> TokenStream {
        let named = self.chart.rows.iter().flat_map(|row| {
            let values = row.jumps.iter().flat_map(|jump| &jump.values);
            let given = values.map(|&(field, name, _)| (field, name));
            row.moved.iter().copied().chain(given)
        });
        let links: TokenStream = named
            .filter(|_| self.hints)
            .map(|(field, name)| {
                let pattern = self.nest(Slot::Child(ROOT), field.owner, |state, _| {
                    let own = (state == field.owner).then(|| (name.clone(), quote!(_)));
                    own.into_iter().collect()
                });
                quote!(if let #pattern = self.state() {})
            })
            .collect();
        when(
            !links.is_empty(),
            || quote!(fn __field_links(&self) { #links }),
        )
    }
}
