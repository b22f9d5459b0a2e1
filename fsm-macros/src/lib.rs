//! The procedural macros of `fsm-runtime`. Depend on that crate, which exports them.

use proc_macro::TokenStream;

/// Takes the path of `fsm-runtime`, a `;` and a machine. `fsm!` calls this with `$crate`.
#[doc(hidden)]
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    let options = fsm_codegen::Options {
        has_alloc: cfg!(feature = "alloc"),
        traces: cfg!(any(feature = "tracing", feature = "record")),
        records: cfg!(feature = "record"),
        // rust-analyzer sets this for the process in which it runs macros.
        for_editor: std::env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_some(),
    };
    fsm_codegen::compile(input.into(), options, fsm_check::run).into()
}

/// Implements `Finite` for an enum without fields.
#[proc_macro_derive(Finite)]
pub fn derive_finite(item: TokenStream) -> TokenStream {
    fsm_codegen::derive_finite(item.into()).into()
}
