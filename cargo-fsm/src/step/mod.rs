//! What a machine did in one call, and how that is told to a person.

mod narrator;

use serde::{Deserialize, Serialize};

use crate::table::Table;

/// The call that made a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "they are the names of the calls")]
pub enum Call {
    Start,
    Handle,
    Update,
    Stop,
    /// An outer machine exits, pauses or resumes the state that holds this one.
    Notify,
}

/// One thing that happened in a step. Numbers are positions in a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// An event was offered to the rows.
    Event(String),
    /// A row fired.
    Row(usize),
    /// A row's trigger matched, and its guard failed.
    Refused(usize),
    /// No row took the event.
    Ignored,
    /// A state was entered.
    Enter(usize),
    /// A state was exited.
    Exit(usize),
    /// A state was paused.
    Pause(usize),
    /// A state was resumed.
    Resume(usize),
    /// Another machine, with the table of this number, was called and did these things. Last comes
    /// the state that holds it, unless the user's own code made the call.
    Inner(usize, Vec<Effect>, #[serde(default)] Option<usize>),
    /// More happened than a step may hold.
    Omitted,
}

/// The states that a machine is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Configuration {
    /// Its active states, in the order of declaration.
    pub active: Vec<usize>,
    /// Its paused states.
    pub paused: Vec<usize>,
    /// For each state with a running inner machine, the number of its table and its states.
    pub inner: Vec<(usize, usize, Configuration)>,
}

/// One call of a machine.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Which call it was.
    pub call: Call,
    /// What happened, in order.
    pub effects: &'a [Effect],
    /// The states before it, if they are known.
    pub before: Option<&'a Configuration>,
    /// The states after it, unless it was interrupted.
    pub after: Option<&'a Configuration>,
}

/// A step in words, with the keys by which the picture knows its states and rows.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// The seconds that the machine had been given by the end of the step, if time matters.
    pub time: Option<f64>,
    /// What began it.
    pub cause: String,
    /// What came of it.
    pub outcome: Outcome,
    /// The same in words, or the states that it led to.
    pub result: String,
    /// What happened, in order.
    pub notes: Vec<Note>,
    /// The conditions of the active states, none of which fires now.
    pub waiting: Vec<Note>,
    /// The states that are active afterwards.
    pub active: Vec<String>,
    /// The states that are paused afterwards.
    pub paused: Vec<String>,
}

/// The most that happened in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Outcome {
    /// No row was tried.
    #[default]
    Nothing,
    /// No row matched the event.
    Ignored,
    /// A guard failed.
    Refused,
    /// The event is kept for later.
    Deferred,
    /// A row without a target fired.
    Handled,
    /// States were entered or exited.
    Transitioned,
    /// The call never came to its end.
    Interrupted,
}

/// One line of an [`Explanation`].
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    /// What it tells of, such as `row` or `exit`.
    pub kind: &'static str,
    /// The row, the state's name or the event.
    pub text: String,
    /// The key of the state or the row, if the picture has it.
    pub key: Option<String>,
    /// How many machines deep it happened.
    pub depth: usize,
}

/// Gives the table that a number in an [`Effect`] or a [`Configuration`] stands for.
pub type Tables<'a> = &'a dyn Fn(usize) -> Option<&'a Table>;
