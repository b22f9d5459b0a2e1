//! Puts the parts of a machine's code together.

use fsm_emit::plan::Plan;
use fsm_emit::{Options, code, step, types, when};
use fsm_syntax::resolve::{Findings, Resolved};
use proc_macro2::TokenStream;

use crate::{calls, findings, typestate};

/// All the items of one machine. `runtime` is the path of `fsm-runtime`.
pub fn machine(
    chart: &Resolved,
    findings: &Findings,
    runtime: &TokenStream,
    options: Options,
) -> TokenStream {
    let plan = &Plan::new(chart, runtime, options, true);
    let (types, impls) = items(plan);
    let findings = findings::findings(plan, findings);
    let expansion = when(chart.machine.attrs.expansion.is_some(), || expansion(plan));
    // An editor expands again with a word at the cursor, and needs the user's code at the same
    // offsets. So that code goes first, and what differs while the user types goes last.
    let impls = scoped(plan, quote!(#impls #findings #expansion));
    quote!(#impls #types)
}

/// The types, and the impls that [`scoped`] must wrap.
fn items(plan: &Plan) -> (TokenStream, TokenStream) {
    let mut types = types::types(plan);
    types.extend([typestate::typestate_types(plan)]);
    let starts = calls::starts(plan);
    let steps = step::functions(plan);
    let calls = calls::calls(plan);
    let traits = calls::traits(plan);
    let typestate = typestate::typestate_impls(plan);
    #[cfg(feature = "saves")]
    let saves = fsm_emit::saves::impls(plan);
    #[cfg(not(feature = "saves"))]
    let saves = TokenStream::new();
    // Everything above asks for these as it needs them.
    let outlined = code::outlined_functions(plan);
    let links = code::field_links(plan);
    let aliases = plan.aliases();
    let header = plan.impl_header(None);
    let impls = quote! {
        #aliases
        #header { #starts #steps #outlined #links #calls }
        #traits
        #typestate
        #saves
    };
    (types, impls)
}

/// Puts impls in a scope where `__fsm` names the runtime's support module.
fn scoped(plan: &Plan, impls: TokenStream) -> TokenStream {
    let runtime = plan.runtime;
    let lint_levels = plan.machine.attrs.named(&["allow", "warn", "deny", "forbid"]);
    let quiet = code::quiet_lints(plan);
    quote! {
        #(#lint_levels)*
        #quiet
        const _: () = {
            use #runtime::__private as __fsm;
            #impls
        };
    }
}

/// `EXPANSION`. It has no tracing and no hints, and calls the runtime by its own name, so that
/// every build gives the same text.
fn expansion(plan: &Plan) -> TokenStream {
    let runtime = quote!(fsm_runtime);
    let options = Options { traces: false, records: false, for_editor: false, ..plan.options };
    let plain = &Plan::new(plan.chart, &runtime, options, false);
    let (types, impls) = items(plain);
    let impls = scoped(plain, impls);
    let text = format(quote!(#types #impls));
    let vis = &plan.machine.vis;
    let header = plan.impl_header(None);
    quote! {
        #header {
            /// The code that `fsm!` generated for this machine, formatted.
            #vis const EXPANSION: &'static str = #text;
        }
    }
}

#[cfg(feature = "expansion")]
fn format(items: TokenStream) -> String {
    // If the user's code does not parse, rustc says so and this text is never seen.
    syn::parse2(items).map(|file| prettyplease::unparse(&file)).unwrap_or_default()
}

/// The missing feature has been reported.
#[cfg(not(feature = "expansion"))]
fn format(_: TokenStream) -> String {
    String::new()
}
