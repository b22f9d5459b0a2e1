//! The compiler behind `fsm!` must end without a panic, whatever tokens it is given.

#![no_main]
// The macro's Cargo features are all off here.
#![allow(dead_code, unexpected_cfgs)]

// A procedural macro cannot be a dependency, so its modules are built again.
#[path = "../../fsm-macros/src/chart/mod.rs"]
mod chart;
#[path = "../../fsm-macros/src/check/mod.rs"]
mod check;
#[path = "../../fsm-macros/src/compiler.rs"]
mod compiler;
#[path = "../../fsm-macros/src/emit/mod.rs"]
mod emit;
#[path = "../../fsm-macros/src/errors.rs"]
mod errors;
#[path = "../../fsm-macros/src/syntax/mod.rs"]
mod syntax;

libfuzzer_sys::fuzz_target!(|machine: &str| {
    if let Ok(tokens) = format!("runtime; {machine}").parse() {
        compiler::compile(tokens);
    }
    // Otherwise the text of every input would be kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
