//! Which generated functions are inlined by force.
//!
//! A step or a machine whose address is given to a call cannot stay in registers, and the optimizer
//! does not count that in. But each copy costs build time and code, so only little is copied.

use fsm_syntax::resolve::Resolved;
use proc_macro2::{TokenStream, TokenTree};

use super::layout::Layout;
use crate::Options;

/// The most rows of a table that is copied a few times, and of one that is copied for each caller.
const SMALL: usize = 16;
const TINY: usize = 8;
/// The most tokens in the code of all those rows.
const FEW_TOKENS: usize = 200;

pub struct Inlining {
    /// The loop that settles a step, with the rows that it tries.
    pub settling: bool,
    /// `handle`, with that loop.
    pub handle: bool,
    /// The loop over the pieces of a frame, with the timers' rows.
    pub pieces: bool,
    /// The calls to inner machines.
    pub inner_calls: bool,
}

impl Inlining {
    pub fn new(chart: &Resolved, layout: &Layout, options: Options) -> Self {
        // A program without a heap is likely to need its flash more.
        let is_small = options.has_alloc && chart.rows.len() <= SMALL && has_little_code(chart);
        let is_tiny = is_small && chart.rows.len() <= TINY;
        // Then each copy of the loop has all the rows for events, and a frame has three copies.
        let dispatches_again = layout.raises || layout.defers;
        let is_worth_it =
            if dispatches_again { !layout.keeps_time() } else { layout.has_conditions };
        Self {
            settling: is_small && is_worth_it,
            handle: is_tiny && is_worth_it,
            pieces: is_tiny && !dispatches_again,
            inner_calls: layout.holders.len() <= 2 && !dispatches_again,
        }
    }
}

fn has_little_code(chart: &Resolved) -> bool {
    let mut tokens = 0;
    for row in chart.row_ids() {
        for code in chart.row(row).syntax.code() {
            // A macro such as `println!` stands for much more than it shows.
            if macro_calls(code.tokens.clone()) > code.builtins.len() {
                return false;
            }
            tokens += code.size;
        }
    }
    tokens <= FEW_TOKENS && !chart.machine.is_async
}

fn macro_calls(code: TokenStream) -> usize {
    let (mut count, mut follows_bang) = (0, false);
    for token in code {
        if let TokenTree::Group(group) = &token {
            count += usize::from(follows_bang) + macro_calls(group.stream());
        }
        follows_bang = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '!');
    }
    count
}
