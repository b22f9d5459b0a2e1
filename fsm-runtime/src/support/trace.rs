//! The `tracing` events of a machine. The macro calls these only with that feature.
#![cfg_attr(not(feature = "tracing"), allow(unused_variables))]
#![allow(clippy::extra_unused_type_parameters, reason = "they are used with the feature")]

use crate::chart::Row;
use crate::{Machine, StateId};

macro_rules! emit {
    ($M:ty, $($fields:tt)*) => {
        #[cfg(feature = "tracing")]
        tracing::debug!(target: "fsm", machine = <$M>::CHART.name, $($fields)*);
    };
}

/// A state is about to be entered.
pub fn enter<M: Machine>(state: M::Id) {
    let state = state.name();
    emit!(M, state, "enter");
}

/// A state was exited.
pub fn exit<M: Machine>(state: M::Id) {
    let state = state.name();
    emit!(M, state, "exit");
}

/// A state was paused.
pub fn pause<M: Machine>(state: M::Id) {
    let state = state.name();
    emit!(M, state, "pause");
}

/// A state is about to be resumed.
pub fn resume<M: Machine>(state: M::Id) {
    let state = state.name();
    emit!(M, state, "resume");
}

/// A row with a target fires.
pub fn transition<M: Machine>(source: M::Id, target: M::Id) {
    emit!(M, source = source.name(), target = target.name(), "transition");
}

/// A row fires.
pub fn row<M: Machine>(row: &'static Row) {
    emit!(M, row = row.text, "row");
}

/// A row's trigger matched, and its guard failed.
pub fn refused<M: Machine>(row: &'static Row) {
    emit!(M, row = row.text, "refused");
}

/// An event is about to be offered to the rows. It has a name if the machine declares its events.
pub fn event<M: Machine>(event: Option<&'static str>) {
    emit!(M, event, "event");
}

/// No row took an event.
pub fn ignored<M: Machine>(event: Option<&'static str>) {
    emit!(M, event, "ignored");
}
