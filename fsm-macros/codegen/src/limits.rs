//! Reports what a machine uses but the build or its clocks cannot give.

use fsm_emit::Options;
use fsm_emit::plan::MAX_TICKS;
use fsm_emit::types::SERDE;
use fsm_syntax::Target;
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use syn::spanned::Spanned;

/// Adds an error for each Cargo feature that is missing, and each timer that is too long.
pub fn check_options(chart: &Resolved, options: Options, errors: &mut Errors) {
    let attrs = &chart.machine.attrs;
    if let Some(span) = attrs.expansion.filter(|_| !cfg!(feature = "expansion")) {
        errors.at(span, "`#[fsm(expansion)]` needs the `expansion` feature of `fsm-runtime`; add it in Cargo.toml");
    }
    if let Some(derive) = attrs.derives.iter().find(|derive| derive.is_any_of(&SERDE))
        && !cfg!(feature = "saves")
    {
        errors.at(
            derive.path.span(),
            "saving a machine needs the `serde` feature of `fsm-runtime`; add it in Cargo.toml",
        );
    }
    let mut lacks_queue = attrs.queue.is_none() && !options.has_alloc;
    for row in &chart.machine.rows {
        if let Target::Defer(span) = row.target
            && std::mem::take(&mut lacks_queue)
        {
            errors.at(span, "deferred events need a queue; put `#[fsm(queue = N)]` on the machine, or turn on the `alloc` feature of `fsm-runtime`");
        }
        if let (Some(tick), Some(timer)) = (attrs.tick, row.timer())
            && let Some(length) = timer.fixed_length()
            && length.as_nanos().div_ceil(tick.as_nanos().max(1)) > MAX_TICKS
        {
            errors.at(
                timer.length.span,
                "this is more ticks than a clock's 32 bits can count; make the `tick` longer",
            );
        }
    }
}
