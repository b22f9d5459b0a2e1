//! Items that make rustc say what the checks found.

use fsm_emit::plan::{Plan, generated};
use fsm_emit::types::qualified;
use fsm_emit::{at, ident, when};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use fsm_model::Coverage;
use fsm_syntax::resolve::{Findings, Warning};

pub fn findings(plan: &Plan, findings: &Findings) -> TokenStream {
    let mut items = when(!findings.coverages.is_empty(), || coverages(plan, &findings.coverages));
    for found in &findings.warnings {
        items.extend(warning(found));
    }
    // Spelling a claim's states with the user's own tokens lets an editor find and rename them.
    let id = &plan.names.id;
    for claimed in plan.machine.checks.iter().flat_map(|claim| &claim.states) {
        let name = &claimed.name;
        items.extend(when(plan.chart.find(name).is_some(), || quote!(let _ = #id::#name;)));
    }
    items
}

/// A function with a `match` for each set of patterns that `exhaustive` rests on.
fn coverages(plan: &Plan, coverages: &[Coverage]) -> TokenStream {
    let matches = coverages.iter().map(|found| coverage(plan, found));
    let header = plan.impl_header(None);
    let head = plan.function(&ident("__exhaustive"), &plan.generics.event_call, quote!(), quote!());
    quote!(#header { #head { #(#matches)* } })
}

/// The `match` stands at the innermost row, so that rustc's error points there.
fn coverage(plan: &Plan, Coverage { event, rows }: &Coverage) -> TokenStream {
    let chart = plan.chart;
    let Some(&innermost) = rows.iter().max_by_key(|&&row| chart[row].source) else {
        return TokenStream::new();
    };
    let span = at(chart.row(innermost).source_name.span());
    let mut arms = TokenStream::new();
    for syntax in rows.iter().map(|&row| chart.row(row).syntax) {
        let pattern = syntax.pattern().map(|pattern| qualified(plan, pattern));
        let uses = fsm_emit::code::use_bindings(plan, &syntax.trigger_bindings());
        arms.extend(quote_spanned!(span=> #pattern => { #uses }));
    }
    let owner = &plan.names.event;
    for (position, other) in chart.events.iter().enumerate() {
        if event.is_none_or(|event| event.index() != position) {
            let name = generated(&other.ident);
            arms.extend(quote_spanned!(span=> #owner::#name { .. } => {}));
        }
    }
    // rustc proposes a new arm, which a table has no place for, unless the last two differ in hygiene.
    arms.extend(
        quote_spanned!(proc_macro2::Span::mixed_site().located_at(span)=> _ if false => {}),
    );
    let ty = plan.event_type();
    quote_spanned!(span=> let _ = |event: #ty| match event { #arms };)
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
