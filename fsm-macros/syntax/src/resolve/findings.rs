//! What the checks hand to the emitter. Neither crate depends on the other.

use fsm_model::{Coverage, Report};
use proc_macro2::Span;

/// What the checks leave for rustc to say.
#[derive(Debug, Default)]
pub struct Findings {
    /// The lints that are neither allowed nor denied, in the order of the source.
    pub warnings: Vec<Warning>,
    /// The sets of patterns that `exhaustive` rests on.
    pub coverages: Vec<Coverage>,
    /// All that the checks found, with ids in place of spans, for tools.
    pub report: Report,
}

/// What a lint found, at the user's token.
#[derive(Debug)]
pub struct Warning {
    /// The lint's name.
    pub lint: &'static str,
    /// The token that it marks.
    pub span: Span,
    /// What is wrong, and the fix.
    pub message: String,
}
