//! Records what machines do, for `cargo fsm`. The macro calls this only with the feature `record`.
//!
//! Each thread has a stack of the calls that are under way. A machine's effects go to the top one,
//! which is written to the file when it ends.

mod event;
mod file;
mod json;
mod labels;

use core::cell::{Cell, RefCell};
use core::fmt::{Display, Write};
use core::future::poll_fn;
use core::pin::pin;
use core::time::Duration;
use std::string::String;
use std::vec::Vec;
use std::{format, thread_local};

pub use self::event::{Described, event};
use self::file::{is_recording_steps, with_recorder};
#[cfg(feature = "alloc")]
pub(crate) use self::labels::unique_label;
pub(crate) use self::labels::{LabelScope, TimestampScope};
use self::labels::{agent_name, current_timestamp};
use crate::{Chart, InnerVisitor, Machine, StateId};

/// Generated code needs one of these traits, and imports both with `*`, so that neither counts as unused.
pub mod describing {
    pub use super::event::{IsDebug as _, IsOpaque as _};
}

/// A step's further effects are left out.
const MAX_EFFECT_BYTES: usize = 64 << 10;
const OMITTED: &str = "\"omitted\"";

thread_local! {
    /// The effects of each call that is running, as JSON, outermost first.
    static RUNNING: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// The state whose inner machine is about to be called.
    static HOST: Cell<Option<usize>> = const { Cell::new(None) };
}

/// One call of `start`, `handle`, `update` or `stop`. If it is dropped unfinished, it was interrupted.
#[derive(Debug)]
pub struct Call {
    chart: &'static Chart,
    name: &'static str,
    dt: Duration,
    timestamp: Option<Duration>,
    agent: String,
    /// The state that holds the machine, if an outer machine makes the call.
    host: Option<usize>,
    effects: String,
    /// The states that it ended in.
    configuration: Option<String>,
}

impl Call {
    /// Begins a call that gives the machine this much time.
    pub fn new<M: Machine>(name: &'static str, dt: Duration) -> Self {
        let agent = if is_recording_steps() { agent_name() } else { String::new() };
        let timestamp = current_timestamp();
        Self {
            chart: M::CHART,
            name,
            dt,
            timestamp,
            agent,
            host: HOST.take(),
            effects: String::new(),
            configuration: None,
        }
    }

    /// Runs a part of the call, and collects its effects.
    pub fn run<T>(&mut self, body: impl FnOnce() -> T) -> T {
        struct Running<'a>(&'a mut String);

        impl Drop for Running<'_> {
            fn drop(&mut self) {
                *self.0 = with_running(Vec::pop).flatten().unwrap_or_default();
            }
        }

        with_running(|running| running.push(core::mem::take(&mut self.effects)));
        let _running = Running(&mut self.effects);
        body()
    }

    /// The same for a future, whose effects are its own even if others run while it waits.
    pub async fn run_async<F: Future>(&mut self, body: F) -> F::Output {
        let mut body = pin!(body);
        poll_fn(|context| self.run(|| body.as_mut().poll(context))).await
    }

    /// Ends the call.
    pub fn finish<M: Machine>(mut self, machine: &M) {
        if is_recording_steps() && !machine.is_interrupted() {
            self.configuration = Some(configuration(machine));
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if !is_recording_steps() {
            return;
        }
        let table = with_recorder(|recorder| recorder.step(self));
        let is_same_agent = || self.agent == agent_name();
        if let Some(table) = table.filter(|_| !self.effects.is_empty() && is_same_agent()) {
            let host = json::optional(self.host);
            note(format_args!("{{\"inner\":[{table},[{}],{host}]}}", self.effects));
        }
    }
}

/// The next call is for the inner machine of the state at this position.
pub fn host(state: usize) {
    HOST.set(Some(state));
}

/// Time has passed for a machine without a call.
pub(crate) fn skip(chart: &'static Chart, dt: Duration) {
    if is_recording_steps() && current_timestamp().is_none() {
        with_recorder(|recorder| recorder.skip(chart, agent_name(), dt));
    }
}

/// Something happened to the state or the row at this position.
pub(crate) fn effect(kind: &str, position: usize) {
    note(format_args!("{{\"{kind}\":{position}}}"));
}

/// A row fires.
pub fn fired(chart: &'static Chart, row: usize) {
    with_recorder(|recorder| recorder.fired(chart, row));
    effect("row", row);
}

pub(crate) fn ignored() {
    note("\"ignored\"");
}

fn note(effect: impl Display) {
    // Some requests to an inner machine make no call, such as a `start` that is a `const fn`.
    HOST.set(None);
    if !is_recording_steps() {
        return;
    }
    with_running(|running| {
        let effects = running.last_mut().filter(|effects| !effects.ends_with(OMITTED))?;
        let comma = if effects.is_empty() { "" } else { "," };
        match effects.len() < MAX_EFFECT_BYTES {
            true => write!(effects, "{comma}{effect}").ok(),
            false => write!(effects, "{comma}{OMITTED}").ok(),
        }
    });
}

fn with_running<T>(work: impl FnOnce(&mut Vec<String>) -> T) -> Option<T> {
    RUNNING.try_with(|running| work(&mut running.borrow_mut())).ok()
}

/// The states of a machine and of the machines inside it.
fn configuration<M: Machine>(machine: &M) -> String {
    struct Inner(Vec<String>);

    impl InnerVisitor for Inner {
        fn visit<M: Machine>(&mut self, state: usize, inner: &M) {
            if let Some(table) = with_recorder(|recorder| recorder.table(M::CHART)) {
                self.0.push(format!("[{state},{table},{}]", configuration(inner)));
            }
        }
    }

    let mut inner = Inner(Vec::new());
    machine.visit_inner(&mut inner);
    let active: Vec<_> = machine.active().map(StateId::index).collect();
    let paused: Vec<_> = machine.paused().map(StateId::index).collect();
    format!("{{\"active\":{active:?},\"paused\":{paused:?},\"inner\":[{}]}}", inner.0.join(","))
}
