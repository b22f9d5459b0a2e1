//! Machines and values so small that a number can stand for them.

use core::fmt::{self, Display};
use core::time::Duration;

use crate::{Machine, StateId};

/// A machine that is only its configuration, some fields with few values, and its timers.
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
    /// that is its default. Where a default needs the context, the first value counts as one.
    fn fields(&self, _visit: &mut dyn FnMut(&'static str, &dyn Display, bool)) {}

    #[doc(hidden)]
    fn __set_timer(&mut self, _slot: usize, _left: Option<Duration>) {}
}

/// A type with few values, which a field of an [`Enumerable`] machine can have.
///
/// Derive it for an enum without fields:
///
/// ```
/// use fsm_runtime::Finite;
///
/// #[derive(Finite, Debug, PartialEq)]
/// enum Facing { North, East, South, West }
///
/// assert_eq!(<Option<Facing>>::COUNT, 5);
/// assert_eq!(Facing::from_index(Facing::South.to_index()), Some(Facing::South));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type with few values",
    note = "use `bool`, `u8`, an enum with `#[derive(Finite)]`, or an `Option` of one of them"
)]
pub trait Finite: Sized {
    /// How many values there are.
    const COUNT: usize;

    /// This value's number, below [`COUNT`](Self::COUNT).
    fn to_index(&self) -> usize;

    /// The value with this number.
    fn from_index(index: usize) -> Option<Self>;

    /// Writes a name that no other value of the type has.
    ///
    /// # Errors
    ///
    /// Those of the formatter.
    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl Finite for bool {
    const COUNT: usize = 2;

    fn to_index(&self) -> usize {
        usize::from(*self)
    }

    fn from_index(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(index == 1)
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

impl Finite for u8 {
    const COUNT: usize = 256;

    fn to_index(&self) -> usize {
        usize::from(*self)
    }

    fn from_index(index: usize) -> Option<Self> {
        index.try_into().ok()
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fmt(f)
    }
}

impl<T: Finite> Finite for Option<T> {
    const COUNT: usize = T::COUNT.saturating_add(1);

    fn to_index(&self) -> usize {
        self.as_ref().map_or(0, |value| 1 + value.to_index())
    }

    fn from_index(index: usize) -> Option<Self> {
        index.checked_sub(1).map_or(Some(None), |index| T::from_index(index).map(Some))
    }

    fn write_name(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Some(value) => value.write_name(f),
            None => f.write_str("none"),
        }
    }
}
