//! The private functions that pick rows and run them.
//!
//! This is the only statement of the rules of a step beside the model's `step`, and a test holds
//! the two together on random charts.

mod arms;
mod can;
mod concurrent;
mod conditions;
mod deferral;
mod dispatch;
mod entry;
mod inner;
mod observers;
mod opened;
mod passage;
mod pieces;
mod routes;
mod settle;
pub mod table;
mod taken;
mod timers;
mod transition;
mod update;
mod walks;

use proc_macro2::TokenStream;

use super::plan::Plan;
pub use arms::is_one_variant;
pub use conditions::is_busy;
pub use entry::{
    Built, Chooser, EntryPlan, build, choose_top_level, make_fields, runs_code_on_entry,
};
pub use inner::{for_each_inner, inner_checks, takes_events};
pub use observers::recorded_start;
pub use passage::{Passage, arrive};
pub use settle::settle;
pub use timers::{start_all as start_timers, start_timer};
pub use walks::{has_notices, pass_slot};

/// All that the public calls rest on.
pub fn functions<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let handle = settle::handle_function(plan);
    let dispatch = dispatch::functions(plan);
    let settle = settle::settle_function(plan);
    let update = update::functions(plan);
    let notify = walks::notify_function(plan);
    let can = can::function(plan);
    quote!(#handle #dispatch #settle #update #notify #can)
}
