//! Machines so small that a number can stand for them.

use core::fmt::Display;
use core::time::Duration;

use crate::{Machine, StateId};

/// A machine whose active states and fields can be numbered, so that a block world can store just the
/// number.
///
/// `fsm!` implements this if every field is [`Finite`](crate::Finite), and the machine has no history,
/// deferred events, `push`, inner machine, condition, `update` hook or `elapsed!()`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is more than a number can stand for",
    note = "every field must be `Finite`, and the machine can have no history, deferral, `push`, inner machine, condition, `update` hook or `elapsed!()`"
)]
pub trait Enumerable: Machine + Sized {
    /// How many configurations there are, reachable or not, counting each with all values of its
    /// fields. The count stops at `usize::MAX`.
    const COUNT: usize;

    /// The number of this configuration and its fields, below [`COUNT`](Self::COUNT). It leaves out
    /// the timers. It changes when states are added or reordered, so store names instead.
    fn to_index(&self) -> usize;

    /// The machine with this number. This runs no hook. Its timers start afresh; one whose length
    /// is not a literal starts at the next call.
    fn from_index(index: usize) -> Option<Self>;

    /// Sets the time left on the timer of an active state's row, or switches it off with `None`.
    /// `row` is a position in [`Chart::rows`](crate::Chart::rows), as [`Machine::timers`] gives it.
    fn set_timer(&mut self, row: usize, left: Option<Duration>) {
        let row = &Self::CHART.rows[row];
        // States that exclude each other share their slots.
        if let Some(slot) = row.clock
            && row.source.is_none_or(|source| self.is_in(Self::Id::ALL[source]))
        {
            self.__set_timer(slot, left);
        }
    }

    /// Shows each field of the machine and of its active states: its name, its value, and whether
    /// that is its default. If a default needs the context, the value numbered 0 stands in for it.
    fn fields(&self, _visit: &mut dyn FnMut(&'static str, &dyn Display, bool)) {}

    #[doc(hidden)]
    fn __set_timer(&mut self, _slot: usize, _left: Option<Duration>) {}
}
