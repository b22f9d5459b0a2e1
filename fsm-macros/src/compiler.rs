//! The stages in their order: syntax, chart, check, emit.

use proc_macro2::{TokenStream, TokenTree};

use crate::chart::Chart;
use crate::errors::Errors;
use crate::{check, emit, syntax};

/// Turns `runtime ; machine` into items. After errors they still come, so that code elsewhere
/// stays quiet.
pub fn compile(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let is_path = |token: &TokenTree| !matches!(token, TokenTree::Punct(p) if p.as_char() == ';');
    let runtime: TokenStream = input.by_ref().take_while(is_path).collect();

    let mut errors = Errors::default();
    let mut output = TokenStream::new();
    if let Some(machine) = syntax::parse(input.collect(), &mut errors) {
        let chart = Chart::new(&machine, &mut errors);
        emit::check_features(&chart, &mut errors);
        let findings = check::run(&chart, &mut errors);
        output = emit::machine(&chart, &findings, &runtime);
    }
    // An editor expands again with a word at the cursor, and needs the code at the same offsets.
    output.extend(errors.into_tokens());
    output
}
