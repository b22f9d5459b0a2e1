//! Code that does nothing, but tells rustc and editors what the user's names mean.
//!
//! Generated code has no `#[allow]` for rustc's lints, because that would clash with a `#![forbid]`
//! in the user's crate. It uses each name that it binds instead.

use std::collections::HashSet;

use fsm_model::ROOT;
use fsm_syntax::errors::nearest;
use fsm_syntax::resolve::FieldId;
use fsm_syntax::{Binding, mentioned_names};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::frame::{Access, Frame, Part};
use super::inline::Lending;
use crate::plan::{Plan, plain};
use crate::when;

/// Offers are repeated for each piece of code, so their number must stay small.
const MAX_OFFERS: usize = 64;

/// Silences clippy where it would judge the shape that the macro gives to the user's types and
/// blocks, and rustc about what looks unused after an error.
pub fn quiet_lints(plan: &Plan) -> TokenStream {
    // The attribute is equally long either way, which keeps the offsets that an editor needs.
    let has_gaps = if plan.chart.has_gaps { quote!(all()) } else { quote!(any()) };
    plan.hint(|| {
        quote! {
            #[cfg_attr(#has_gaps, allow(unused))]
            #[allow(clippy::ptr_arg, clippy::too_many_arguments, clippy::trivially_copy_pass_by_ref)]
            #[allow(clippy::diverging_sub_expression, clippy::unused_unit)]
        }
    })
}

/// Uses what a pattern binds, where the code that it was bound for is elsewhere.
pub fn use_bindings(plan: &Plan, bindings: &[Binding]) -> TokenStream {
    let mut uses = TokenStream::new();
    for Binding { name, is_mut } in bindings.iter().filter(|_| plan.has_hints) {
        uses.extend(if *is_mut { quote!(let _ = &mut #name;) } else { quote!(let _ = &#name;) });
    }
    uses
}

/// An expression after which rustc takes the next statement to be reachable, even if it is `todo!()`.
pub(super) fn may_diverge(plan: &Plan, value: TokenStream) -> TokenStream {
    match plan.has_hints {
        true => quote!(if true { #value } else { __fsm::missing() }),
        false => value,
    }
}

/// Declares names that code could use but does not, so that an editor completes them. rustc gets
/// only those that the code nearly has, to suggest them. They have no value, and so borrow nothing.
pub fn offers(frame: &Frame, lending: &Lending) -> TokenStream {
    let plan = frame.plan;
    if !plan.has_hints || lending.code.iter().all(|code| code.is_literal()) {
        return TokenStream::new();
    }
    let reference = if lending.fields_access == Access::Write { quote!(&mut) } else { quote!(&) };
    let mut names = Vec::new();
    for (position, param) in plan.machine.params.iter().enumerate() {
        names.push((Part::Context(position), &param.name, param.ty.to_token_stream()));
    }
    for &field in lending.fields.iter().take(MAX_OFFERS) {
        let fsm_syntax::Field { name, ty, .. } = plan.chart.field(field);
        names.push((Part::Field(field), name, quote!(#reference #ty)));
    }

    let mut offers = TokenStream::new();
    for (part, name, ty) in names {
        // An offer must not hide a local that generated code uses.
        let is_taken = frame.is_bound_as(part, name)
            || lending.bound.contains(name)
            || lending.code.iter().any(|code| code.mentions(name));
        let is_missed =
            || lending.code.iter().any(|code| nearest(&plain(name), code.names()).is_some());
        if !is_taken
            && (plan.options.for_editor || is_missed())
            && !mentioned_names(ty.clone()).contains("impl")
        {
            offers.extend(
                quote!(let #name: #ty; if false { #name = __fsm::missing(); let _ = &#name; }),
            );
        }
    }
    offers
}

/// Spells each field with every token that means it, so that an editor finds and renames them
/// together. The code itself only knows locals, which are new in each function.
pub fn field_links(plan: &Plan) -> TokenStream {
    let chart = plan.chart;
    if !plan.options.for_editor {
        return TokenStream::new();
    }
    let mut links = TokenStream::new();
    // Where a row binds a field's name, that name may mean either.
    let mut hidden = HashSet::new();
    for id in chart.row_ids() {
        let row = chart.row(id);
        for &(field, name) in &row.moved {
            links.extend(link(plan, field, name));
        }
        for value in row.values.iter().flatten() {
            links.extend(link(plan, value.field, value.name));
        }
        hidden.extend(
            row.syntax.bindings().into_iter().map(|binding| (chart[id].source, binding.name)),
        );
    }
    for (state, code) in chart.deciding_code().chain(chart.running_code()) {
        for field in chart.visible_fields(state) {
            for name in code.uses(&chart.field(field).name) {
                links.extend(when(!hidden.contains(&(state, name.clone())), || {
                    link(plan, field, name)
                }));
            }
        }
    }
    quote!(fn __field_links(&self) { #links })
}

fn link(plan: &Plan, field: FieldId, name: &Ident) -> TokenStream {
    if field.owner == ROOT {
        return quote!(let _ = &self.#name;);
    }
    let pattern = plan.shape(field.owner, vec![(name.clone(), quote!(_))]);
    quote!(if let #pattern = __fsm::missing() {})
}
