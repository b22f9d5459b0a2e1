//! Finds mistakes of design in a chart that has no errors.

mod cases;
mod claims;
mod lints;
pub mod typestate;

use crate::chart::Chart;
use crate::errors::Errors;
pub use claims::Coverage;
pub use lints::Warning;

/// What the checks leave for rustc to say.
#[derive(Default)]
pub struct Findings {
    pub warnings: Vec<Warning>,
    pub coverages: Vec<Coverage>,
}

pub fn run(chart: &Chart, errors: &mut Errors) -> Findings {
    typestate::check(chart, errors);
    let claims = claims::resolve(chart, errors);
    // A chart with errors lacks parts, and what followed from their absence would only be noise.
    if !errors.is_empty() {
        return Findings::default();
    }
    Findings {
        warnings: lints::run(chart, errors),
        coverages: claims::judge(chart, &claims, errors),
    }
}
