//! Runs the stages of the compiler on a machine, and writes its chart as Rust.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

// The emitter's `quote!` takes one step for each token of a template.
#![recursion_limit = "512"]

#[macro_use(quote)]
extern crate fsm_emit;

mod calls;
mod findings;
mod finite;
mod items;
mod limits;
mod typestate;

use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::{Findings, Resolved};
use proc_macro2::TokenStream;

pub use finite::derive_finite;
pub use fsm_emit::Options;

/// Turns `runtime ; machine` into items, where `runtime` is the path of `fsm-runtime`.
///
/// The items come even after errors, so that the code that uses them stays quiet.
///
/// `check` is `fsm_check::run`. It is passed in so that cargo can build the two crates side by side.
pub fn compile(
    input: TokenStream,
    options: Options,
    check: fn(&mut Resolved, &mut Errors) -> Findings,
) -> TokenStream {
    let mut input = input.into_iter();
    let mut runtime = TokenStream::new();
    while let Some(token) = input.next()
        && !fsm_syntax::is_punct(&token, ';')
    {
        runtime.extend([token]);
    }
    let machine = match fsm_syntax::cfg::expand(&runtime, input.collect()) {
        Ok(decided) => decided,
        Err(next_calls) => return next_calls,
    };

    let mut errors = Errors::default();
    let mut output = TokenStream::new();
    if let Some(machine) = fsm_syntax::parse_decided(machine, &mut errors) {
        let mut chart = Resolved::new(&machine, &mut errors);
        limits::check_options(&chart, options, &mut errors);
        let findings = check(&mut chart, &mut errors);
        output = items::machine(&chart, &findings, &runtime, options);
    }
    // An editor expands again with a word at the cursor, and needs the code at the same offsets.
    output.extend(errors.into_tokens());
    output
}
