//! Formatting keeps the tokens and the comments of any text, and is stable.

#![no_main]

#[path = "../../cargo-fsm/tests/command/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    invariants::format_and_check(&[text.to_owned()]);
    // Otherwise the text of every input would be kept for its spans.
    proc_macro2::extra::invalidate_current_thread_spans();
});
