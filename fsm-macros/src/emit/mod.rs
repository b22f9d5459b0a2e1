//! A chart to tokens. Nothing here can fail.
//!
//! One emitter serves plain, fallible and async machines. Tokens that `quote!` makes have the
//! hygiene of the `fsm!` wrapper, so `event`, `step` and other locals never meet the user's names.

mod arrival;
mod calls;
mod chart_data;
mod dispatch;
mod enumerable;
mod events;
mod features;
mod findings;
mod frame;
mod generics;
mod hints;
mod id;
mod joint;
mod layout;
mod names;
mod queries;
mod routine;
mod save;
mod settle;
mod shape;
mod signature;
mod start;
mod table;
mod table_doc;
mod transition;
mod types;
mod typestate;
mod update;
mod user_code;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::chart::Chart;
use crate::check::Findings;
use crate::syntax::Machine;
pub use features::check_features;
use generics::Generics;
use layout::Layout;
use names::Names;
use table::Table;

/// All the items of one machine. `runtime` is the path of `fsm-runtime`.
pub fn machine(chart: &Chart, findings: &Findings, runtime: &TokenStream) -> TokenStream {
    let emitter = Emitter::new(chart, runtime, cfg!(feature = "tracing"));
    let mut items = emitter.items();
    items.extend(emitter.findings(findings));
    items.extend(emitter.expansion());
    items
}

struct Emitter<'a> {
    chart: &'a Chart<'a>,
    machine: &'a Machine,
    runtime: &'a TokenStream,
    /// Whether to emit `tracing` events.
    traces: bool,
    /// Whether to emit what only helps messages, editors and rustdoc.
    hints: bool,
    names: Names,
    layout: Layout,
    generics: Generics,
    table: Option<Table>,
}

impl<'a> Emitter<'a> {
    fn new(chart: &'a Chart<'a>, runtime: &'a TokenStream, traces: bool) -> Self {
        let layout = Layout::new(chart, traces);
        let generics = Generics::new(chart, &layout);
        let mut emitter = Self {
            chart,
            machine: chart.machine,
            runtime,
            traces,
            hints: true,
            names: Names::new(chart),
            layout,
            generics,
            table: None,
        };
        emitter.table = emitter.plan_table();
        emitter
    }

    fn items(&self) -> TokenStream {
        let types = [
            self.machine_struct(),
            self.id_enum(),
            self.event_enums(),
            self.state_types(),
            self.typestate(),
        ];
        let methods = [
            self.start_calls(),
            self.event_calls(),
            self.update_call(),
            self.queries(),
            self.dispatch_functions(),
            self.settle_function(),
            self.timer_functions(),
            self.inside_functions(),
            self.routines(),
            // These differ while the user types, so they follow the user's code: see `compile`.
            self.field_links(),
            self.chart_const(),
        ];
        let others = [
            self.id_impls(),
            self.machine_impl(),
            self.enumerable_impl(),
            self.save_impls(),
            self.constant_checks(),
            self.table_items(),
        ];
        let header = self.impl_header(None);
        self.configured(types, quote!(#header { #(#methods)* } #(#others)*))
    }

    /// The types, and the impls in a scope where `__fsm` names the runtime's support module.
    fn configured(
        &self,
        types: impl IntoIterator<Item = TokenStream>,
        impls: TokenStream,
    ) -> TokenStream {
        let runtime = self.runtime;
        let types = types.into_iter();
        let attrs = self.machine.attrs.named(&["cfg", "allow", "warn", "deny"]);
        let quiet = self.allow_gaps();
        let impls = quote! {
            #(#attrs)*
            #quiet
            #[allow(dead_code, irrefutable_let_patterns, unreachable_patterns, non_snake_case)]
            // These would judge the shape that the macro gives to the user's types and blocks.
            #[allow(clippy::ptr_arg, clippy::too_many_arguments)]
            #[allow(clippy::diverging_sub_expression, clippy::unused_unit)]
            const _: () = {
                use #runtime::__private as __fsm;
                #impls
            };
        };
        // The user's code goes first, for the reason given in `compile`.
        match self.hints {
            true => quote!(#impls #(#types)*),
            false => quote!(#(#types)* #impls),
        }
    }
}

/// A number without a type suffix.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// The tokens, or none.
fn when(condition: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if condition { tokens() } else { TokenStream::new() }
}
