//! The label and the timestamp that are in force on each thread.

use core::cell::{Cell, RefCell};
use core::fmt::Display;
use core::time::Duration;
use std::string::{String, ToString};
use std::{thread, thread_local};

use super::file::is_recording_steps;

thread_local! {
    static LABEL: RefCell<Option<String>> = const { RefCell::new(None) };
    static TIMESTAMP: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Puts a label in force, and the one before it back when dropped.
#[derive(Debug)]
pub struct LabelScope(Option<String>);

impl LabelScope {
    pub fn enter(name: &dyn Display) -> Self {
        Self(replace_label(is_recording_steps().then(|| name.to_string())))
    }
}

impl Drop for LabelScope {
    fn drop(&mut self) {
        replace_label(self.0.take());
    }
}

/// Puts a timestamp in force, and the one before it back when dropped.
#[derive(Debug)]
pub struct TimestampScope(Option<Duration>);

impl TimestampScope {
    pub fn enter(now: Duration) -> Self {
        Self(TIMESTAMP.replace(Some(now)))
    }
}

impl Drop for TimestampScope {
    fn drop(&mut self) {
        TIMESTAMP.set(self.0);
    }
}

pub fn current_timestamp() -> Option<Duration> {
    TIMESTAMP.get()
}

// A machine may be called while its thread's variables are being dropped; hence `try_with`.
fn replace_label(label: Option<String>) -> Option<String> {
    LABEL.try_with(|current| current.replace(label)).ok().flatten()
}

fn current_label() -> Option<String> {
    LABEL.try_with(|label| label.borrow().clone()).ok().flatten()
}

/// The label in force, or else the name of the thread, which in a test is that of the test.
pub fn agent_name() -> String {
    current_label().unwrap_or_else(|| match thread::current() {
        thread if thread.name() == Some("main") => "unlabelled".into(),
        thread => thread.name().unwrap_or("unlabelled").into(),
    })
}

/// The label in force, or else `agent 7`, with a count if this type of machine has had it before.
#[cfg(feature = "alloc")]
pub fn unique_label(machine: &'static str, index: u32) -> String {
    let label =
        is_recording_steps().then(|| current_label().unwrap_or(std::format!("agent {index}")));
    let unique = label
        .and_then(|label| super::with_recorder(|recorder| recorder.unique_label(machine, label)));
    unique.unwrap_or_default()
}
