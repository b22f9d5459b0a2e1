//! Which generated functions are inlined by force.
//!
//! A step or a machine whose address is given to a call cannot stay in registers, and the optimizer
//! does not count that in. But each inlined function is copied for each of its callers.

use fsm_resolve::Resolved;

use super::layout::{FEW_ROWS, Layout};
use crate::Options;

/// The most tokens in the rows' code of a machine that is worth copying.
const FEW_TOKENS: usize = 200;

pub struct Inlining {
    /// The loop over the pieces of a frame, with the timers' rows.
    pub pieces: bool,
    /// `handle`, and the loop that settles a step.
    pub settling: bool,
    /// The calls to inner machines.
    pub inner_calls: bool,
}

impl Inlining {
    pub fn new(chart: &Resolved, layout: &Layout, options: Options) -> Self {
        // A program without a heap is likely to need its flash more.
        let is_worth_copying = options.has_alloc && is_small(chart);
        let dispatches_again = layout.raises || layout.defers;
        Self {
            pieces: is_worth_copying,
            settling: is_worth_copying && (layout.has_conditions || dispatches_again),
            inner_calls: layout.holders.len() <= 2 && !dispatches_again,
        }
    }
}

fn is_small(chart: &Resolved) -> bool {
    if chart.rows.len() > FEW_ROWS || chart.machine.is_async {
        return false;
    }
    let mut tokens = 0;
    for row in chart.row_ids() {
        for code in chart.row(row).syntax.running_code() {
            tokens += code.size;
        }
    }
    tokens <= FEW_TOKENS
}
