//! What a piece of the user's code can do to its machine.

use std::time::Duration;

use crate::{CaseId, RaiseId, RowId, StateId};

/// A hook, an action, a guard or an expression.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// What it raises, in order.
    pub raises: Vec<RaiseId>,
    /// Its `restart!`s and `cancel!`s, in order.
    pub timer_changes: Vec<TimerChange>,
    /// It can end in an error.
    pub can_fail: bool,
    /// It has an `elapsed!` or a `time_left!`.
    pub reads_clock: bool,
    /// The state whose inner machine it names, and so may drive to its end.
    pub drives: Option<StateId>,
}

/// How often a part of some code runs when that code does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Exactly once.
    Once,
    /// Once or not at all.
    AtMostOnce,
    /// Any number of times.
    AnyNumber,
}

/// A `raise!`, or several that can run in any order.
#[derive(Clone, Debug)]
pub struct Raise {
    /// The cases that the event may turn out to be.
    pub cases: Vec<CaseId>,
    /// The event's own [`key`](crate::Case::key), if it is spelt out. An inner machine may know it.
    pub key: Option<String>,
    /// How often it runs.
    pub certainty: Certainty,
}

/// A `restart!` or a `cancel!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimerChange {
    /// The row that owns the timer.
    pub timer: RowId,
    /// What becomes of the timer.
    pub action: TimerAction,
    /// How often it runs.
    pub certainty: Certainty,
}

/// What a [`TimerChange`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerAction {
    /// `restart!(timer)`.
    Restart,
    /// `restart!(timer, length)`, with the length if it is a literal.
    RestartWith(Option<Duration>),
    /// `cancel!(timer)`.
    Cancel,
}
