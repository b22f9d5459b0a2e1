//! The whole compiler on input that is broken, deep or huge: it must end, and never panic.

mod limits;
mod mutations;

use fsm_codegen::Options;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// The messages of the errors in a machine.
fn messages(machine: &TokenStream) -> Vec<String> {
    let machine = fsm_syntax::cfg::assume(machine.clone(), true);
    let input = quote!(runtime; #machine);
    let options = Options { has_alloc: true, has_serde: true, ..Options::default() };
    let output: Vec<_> = fsm_codegen::compile(input, options).into_iter().collect();
    let message = |tokens: &[TokenTree]| match tokens {
        [TokenTree::Ident(name), _, TokenTree::Group(text)] if name == "compile_error" => {
            Some(text.stream().to_string())
        }
        _ => None,
    };
    output.windows(3).filter_map(message).collect()
}
