//! The `tracing` events of a machine. The macro calls these only with that feature.
#![cfg_attr(not(feature = "tracing"), allow(unused_variables))]

/// A state is about to be entered.
pub fn enter(machine: &'static str, state: &'static str) {
    #[cfg(feature = "tracing")]
    tracing::debug!(target: "fsm", machine, state, "enter");
}

/// A state was exited.
pub fn exit(machine: &'static str, state: &'static str) {
    #[cfg(feature = "tracing")]
    tracing::debug!(target: "fsm", machine, state, "exit");
}

/// A row with a target fires.
pub fn transition(machine: &'static str, source: &'static str, target: &'static str) {
    #[cfg(feature = "tracing")]
    tracing::debug!(target: "fsm", machine, source, target, "transition");
}

/// No row took an event. It has a name if the machine declares its events.
pub fn ignored(machine: &'static str, event: Option<&'static str>) {
    #[cfg(feature = "tracing")]
    tracing::debug!(target: "fsm", machine, event, "ignored");
}
