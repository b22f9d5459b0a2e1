//! Runs the stages of the compiler on a machine, and writes its chart as Rust.
//!
//! This crate is a part of the compiler behind `fsm!`. To write machines, depend on `fsm-runtime`.

// `values!` in the emitter takes one step for each token of a template.
#![recursion_limit = "512"]

mod emit;
mod finite;

use fsm_resolve::{Findings, Resolved};
use fsm_syntax::errors::Errors;
use proc_macro2::TokenStream;

pub use finite::derive_finite;

/// What the build that a machine is compiled for has switched on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The runtime has a heap, so queues can grow.
    pub has_alloc: bool,
    /// Machines tell the runtime of all that observers could see.
    pub traces: bool,
    /// They also tell it what only a recording needs.
    pub records: bool,
    /// An editor is asking, so the code only serves completion and renaming, and is never run.
    pub for_editor: bool,
}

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
        emit::check_options(&chart, options, &mut errors);
        let findings = check(&mut chart, &mut errors);
        output = emit::machine(&chart, &findings, &runtime, options);
    }
    // An editor expands again with a word at the cursor, and needs the code at the same offsets.
    output.extend(errors.into_tokens());
    output
}
