//! The compiler behind `fsm!`. Depend on `fsm-runtime`, which exports the macro.

mod chart;
mod check;
mod compiler;
mod emit;
mod errors;
#[cfg(test)]
mod hostile;
mod syntax;

/// Takes the path of `fsm-runtime`, a `;` and a machine. `fsm!` calls this with `$crate`.
#[doc(hidden)]
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    compiler::compile(input.into()).into()
}
