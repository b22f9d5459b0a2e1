//! The whole compiler on input that is broken, deep or huge: it must end, and never panic.

mod limits;
mod mutations;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// The messages of the errors in a machine.
fn messages(machine: &TokenStream) -> Vec<String> {
    let output: Vec<_> = crate::compiler::compile(quote!(runtime; #machine)).into_iter().collect();
    let message = |tokens: &[TokenTree]| match tokens {
        [TokenTree::Ident(name), _, TokenTree::Group(text)] if name == "compile_error" => {
            Some(text.stream().to_string())
        }
        _ => None,
    };
    output.windows(3).filter_map(message).collect()
}
