//! Tells `tracing` and the recorder what a machine does. The macro calls these only with one of
//! those features.
#![cfg_attr(not(all(feature = "tracing", feature = "record")), allow(unused_variables))]
#![allow(clippy::extra_unused_type_parameters, reason = "they are used with the features")]

use core::time::Duration;

use crate::Machine;
#[cfg(any(feature = "tracing", feature = "record"))]
use crate::StateId;
use crate::chart::Row;

macro_rules! emit {
    ($M:ty, $($fields:tt)*) => {
        #[cfg(feature = "tracing")]
        tracing::debug!(target: "fsm", machine = <$M>::CHART.name, $($fields)*);
    };
}

macro_rules! record {
    ($($call:tt)*) => {
        #[cfg(feature = "record")]
        crate::record::$($call)*;
    };
}

/// A state is about to be entered.
pub fn enter<M: Machine>(state: M::Id) {
    emit!(M, state = state.name(), "enter");
    record!(effect("enter", state.index()));
}

/// A state was exited.
pub fn exit<M: Machine>(state: M::Id) {
    emit!(M, state = state.name(), "exit");
    record!(effect("exit", state.index()));
}

/// A state was paused.
pub fn pause<M: Machine>(state: M::Id) {
    emit!(M, state = state.name(), "pause");
    record!(effect("pause", state.index()));
}

/// A state is about to be resumed.
pub fn resume<M: Machine>(state: M::Id) {
    emit!(M, state = state.name(), "resume");
    record!(effect("resume", state.index()));
}

/// A row with a target fires.
pub fn transition<M: Machine>(source: M::Id, target: M::Id) {
    emit!(M, source = source.name(), target = target.name(), "transition");
}

/// A row fires.
pub fn row<M: Machine>(row: &'static Row) {
    emit!(M, row = row.text, "row");
    record!(fired(M::CHART, row.index));
}

/// A row's trigger matched, and its guard failed.
pub fn refused<M: Machine>(row: &'static Row) {
    emit!(M, row = row.text, "refused");
    record!(effect("refused", row.index));
}

/// An event is about to be offered to the rows. It has a name if the machine declares its events.
pub fn event<M: Machine>(event: Option<&'static str>) {
    emit!(M, event, "event");
}

/// No row took an event.
pub fn ignored<M: Machine>(event: Option<&'static str>) {
    emit!(M, event, "ignored");
    record!(ignored());
}

/// Time has passed without an `update`. This one is called in every build.
#[inline(always)]
pub fn skip<M: Machine + ?Sized>(dt: Duration) {
    record!(skip(M::CHART, dt));
}
