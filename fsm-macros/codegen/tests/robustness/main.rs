//! The whole compiler on input that is broken, deep or huge: it must end, and never panic.

mod limits;
mod mutations;

use fsm_codegen::Options;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// The messages of the errors in a machine.
fn messages(machine: &TokenStream) -> Vec<String> {
    let machine = fsm_syntax::cfg::assume(machine.clone(), true);
    let input = quote!(runtime; #machine);
    let options = Options { has_alloc: true, ..Options::default() };
    errors_in(fsm_codegen::compile(input, options, fsm_check::run))
}

/// The first error may stand in the brackets of a type.
fn errors_in(output: TokenStream) -> Vec<String> {
    let output: Vec<_> = output.into_iter().collect();
    let message = |tokens: &[TokenTree]| match tokens {
        [TokenTree::Ident(name), _, TokenTree::Group(text), ..] if name == "compile_error" => {
            vec![text.stream().to_string()]
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Bracket => {
            errors_in(group.stream())
        }
        _ => Vec::new(),
    };
    (0..output.len()).flat_map(|at| message(&output[at..])).collect()
}

/// An incremental build of rustc does not merge equal errors, and would count each copy.
#[test]
fn an_error_is_not_repeated_where_its_code_would_stand() {
    let machine = quote! {
        machine Sign {
            states { Lit { text: &str = "open", enter { self.text = text.; elapsed!(Lit); } } }
            transitions { Lit + after(2sec) => Lit; }
        }
    };
    let output =
        fsm_codegen::compile(quote!(runtime; #machine), Options::default(), fsm_check::run);
    assert_eq!(output.to_string().matches("compile_error").count(), 5);
    assert_eq!(errors_in(output).len(), 5);
}
