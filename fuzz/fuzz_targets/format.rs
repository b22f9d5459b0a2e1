//! Formatting keeps the tokens and the comments of any text, and is stable.

#![no_main]

#[cfg(fuzzing)]
compile_error!(
    "add `--no-cfg-fuzzing`: with `cfg(fuzzing)`, proc-macro2 gives tokens no positions"
);

#[path = "../../cargo-fsm/tests/command/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    invariants::format_and_check(&[text.to_owned()]);
    // Otherwise the text of every input would be kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
