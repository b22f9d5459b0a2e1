//! Turns a chart into Rust. Nothing here can fail.
//!
//! One emitter serves plain, fallible and async machines. Tokens that `quote!` makes have the
//! hygiene of the `fsm!` wrapper, so `event`, `step` and other locals never meet the user's names.
//!
//! | Folder | Writes |
//! |---|---|
//! | `plan` | Nothing: it decides the names, the storage and the generics that the others use |
//! | `types` | The struct and the enums |
//! | `calls` | The public calls and the traits |
//! | `step` | The private functions that pick rows and run them |
//! | `code` | The user's code, with what it borrows |
//! | `saves` | `Serialize` and `Deserialize` |

#[macro_use]
mod template;

mod calls;
mod code;
mod findings;
mod limits;
mod plan;
#[cfg(feature = "saves")]
mod saves;
mod step;
mod types;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;

use crate::Options;
use fsm_resolve::{Findings, Resolved};
pub use limits::check_options;
use plan::Plan;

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
    let types = types::types(plan);
    let starts = calls::starts(plan);
    let steps = step::functions(plan);
    let calls = calls::calls(plan);
    let traits = calls::traits(plan);
    let typestate = types::typestate_impls(plan);
    #[cfg(feature = "saves")]
    let saves = saves::impls(plan);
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

/// A number without a type suffix.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A name of the macro's own.
fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The macro's own hygiene, at the place of the user's token.
fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The tokens, or none.
fn when(condition: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if condition { tokens() } else { TokenStream::new() }
}

/// The parts, one after another. `collect` gives the same, but rustc takes far longer to compile it.
fn concat(parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for part in parts {
        tokens.extend([part]);
    }
    tokens
}

/// `Some(value)` or `None`.
fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(__fsm::Some(#value)),
        None => quote!(__fsm::None),
    }
}

/// The attribute of a function that is inlined always, or where the optimizer chooses to.
fn inline(is_forced: bool) -> TokenStream {
    if is_forced { quote!(#[inline(always)]) } else { quote!(#[inline]) }
}
