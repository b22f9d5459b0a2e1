//! The compiler behind `fsm!` must end without a panic, whatever tokens it is given.

#![no_main]

use fsm_codegen::{Options, compile};
use proc_macro2::TokenStream;

libfuzzer_sys::fuzz_target!(|machine: &str| {
    if let Ok(tokens) = format!("runtime; {machine}").parse::<TokenStream>() {
        // With an open `#[cfg]`, the first call only asks rustc about it.
        compile(tokens.clone(), Options::default(), fsm_check::run);
        let options = Options { has_alloc: true, traces: true, ..Options::default() };
        compile(fsm_syntax::cfg::assume(tokens, true), options, fsm_check::run);
    }
    // Otherwise the text of every input would be kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
