//! What generated code calls. None of it is part of the public API.

mod choice;
mod clocks;
mod picks;
mod queue;
#[cfg(feature = "serde")]
pub mod save;
mod set;
mod signals;
mod step;
pub mod trace;

pub use core::convert::Infallible;
pub use core::default::Default;
pub use core::iter::{IntoIterator, Iterator};
pub use core::option::Option::{self, None, Some};
pub use core::result::Result::{self, Err, Ok};
pub use core::time::Duration;
pub use core::{clone::Clone, fmt, matches, str::FromStr};

#[cfg(feature = "alloc")]
pub use alloc::collections::VecDeque;
pub use fsm_macros::compile;
#[cfg(feature = "serde")]
pub use serde;

pub use crate::chart::{self, Chart};
pub use crate::table::{Packed, Steps, Table};
pub use crate::{Enumerable, Machine, Outcome, StateId, UnknownState, Wake};
pub use choice::{best, weighted};
pub use clocks::Clocks;
pub use picks::Picks;
pub use queue::{Queue, Ring};
pub use set::Set;
pub use signals::Signal;
pub use step::Step;

/// Runs a user's block as a closure, so that `return` ends only that block.
#[inline(always)]
pub fn run<T>(block: impl FnOnce() -> T) -> T {
    block()
}

/// `drop`, without its warnings about references and `Copy` values.
#[inline(always)]
pub fn discard<T>(_: T) {}

/// Stands for a value that a table with errors does not give. Such code is never built.
pub const fn missing<T>() -> T {
    panic!("this machine has compile errors")
}

/// A state that must be active is not, which only an abandoned transition leaves behind.
#[cold]
#[track_caller]
pub const fn interrupted() -> ! {
    panic!("this machine cannot be used: a panic or a dropped future interrupted its transition")
}

/// The row `source + event => target`.
pub const fn plain_row(source: usize, event: &'static str, target: usize) -> chart::Row {
    chart::Row {
        source: Some(source),
        trigger: chart::Trigger::Event(event),
        guard: None,
        target: chart::Target::To(chart::Place::State(target)),
    }
}

/// The state of this name.
pub fn parse_id<Id: StateId>(machine: &'static str, name: &str) -> Result<Id, UnknownState> {
    let found = Id::ALL.iter().find(|id| id.name() == name);
    found.copied().ok_or(UnknownState { machine })
}

/// The timers of active states that are running. `slots` pairs each timer's row with its slot.
pub fn running_timers<M: Machine, const TIMERS: usize, const WATCHES: usize>(
    machine: &M,
    clocks: &Clocks<TIMERS, WATCHES>,
    slots: &'static [(usize, usize)],
) -> impl Iterator<Item = (usize, Duration)> {
    let is_active = |source: usize| machine.is_in(M::Id::ALL[source]);
    let live = slots.iter().filter(move |(row, _)| {
        !machine.is_finished() && M::CHART.rows[*row].source.is_none_or(is_active)
    });
    live.filter_map(|&(row, slot)| Some((row, clocks.left(slot)?)))
}

/// `Clone`, with a message that says why a trigger's binding needs it.
#[diagnostic::on_unimplemented(
    message = "rows in two regions can fire on this event, so `{Self}` must be `Clone`",
    label = "each row gets its own copy of this",
    note = "derive `Clone`, or borrow the value with `ref`"
)]
pub trait Shared: Sized {
    /// One row's copy.
    fn share(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Shared for T {
    #[inline]
    fn share(&self) -> Self {
        self.clone()
    }
}

/// A type that one call can hand to many hooks. `How` only keeps the two impls apart.
#[diagnostic::on_unimplemented(
    message = "a context parameter is a reference or a `Copy` value, and `{Self}` is neither",
    label = "every hook and guard of a call gets this",
    note = "make it `&{Self}` or `&mut {Self}`, or make it `Copy`; what the machine should own is a field in `states`"
)]
pub trait Context<How> {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Context<()> for T {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Context<((),)> for &mut T {}

/// Fails to compile unless the value can be a context parameter.
#[inline(always)]
pub const fn check_context<How>(_: &impl Context<How>) {}

/// Finds the error type behind an alias such as `io::Result<()>`.
#[diagnostic::on_unimplemented(message = "a machine's return type must be `Result<(), E>`")]
pub trait Fallible {
    /// The `E` of `Result<(), E>`.
    type Error;
}

impl<E> Fallible for Result<(), E> {
    type Error = E;
}

/// What a block of a fallible machine may end in.
#[diagnostic::on_unimplemented(
    message = "this block ends in `{Self}`, not in `()` or `Result<(), {E}>`",
    label = "end its last line with `;`, or with `?;` if that gives a `Result`"
)]
pub trait Tail<E> {
    /// The block's result, with `Ok(())` implied.
    fn into_result(self) -> Result<(), E>;
}

impl<E> Tail<E> for () {
    fn into_result(self) -> Result<(), E> {
        Ok(())
    }
}

impl<E> Tail<E> for Result<(), E> {
    fn into_result(self) -> Self {
        self
    }
}

/// A block that always returns early has the type `!`, which stable Rust names only this way.
impl<E> Tail<E> for <fn() -> ! as Function>::Output {
    fn into_result(self) -> Result<(), E> {
        self
    }
}

/// Names the return type of a function pointer.
pub trait Function {
    /// That type.
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}
