//! What a step is given, what it asks, and what it tells.

use crate::{CaseId, CodeId, Configuration, RaiseId, RowId, StateId, TimerChange};

/// What happens to a machine from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// It enters its initial states.
    Start,
    /// It is given an event.
    Event(CaseId),
    /// Time has passed: the `update` hooks run, and the conditions are polled.
    Update,
    /// The timer that this row owns is due.
    Timer(RowId),
    /// The state that holds it is paused.
    Pause,
    /// The state that holds it resumes.
    Resume,
    /// It exits all its states.
    Stop,
}

/// What an input did, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No row took it.
    Ignored,
    /// A row keeps the event for later.
    Deferred,
    /// Only rows without a target fired.
    Handled,
    /// A row with a target fired.
    Transitioned,
}

/// Something that only the user's code could decide. The answer is yes or no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Does the row's pattern match the payload, or the error, in hand?
    Matches(RowId),
    /// Does the row's guard pass?
    Guard(RowId),
    /// Does this option of a `best` or a `weighted` win? The options are asked in order.
    Wins(RowId, usize),
    /// Did this `raise!` run, with this case? It is asked when the event's turn has come.
    Raised(RaiseId, CaseId),
    /// Did this code end in an error? It is asked only where the answer changes the step.
    Fails(CodeId),
    /// Is the inline queue of deferred events full?
    QueueIsFull,
    /// Does this state's inner machine take the event in hand?
    InnerTakes(StateId),
    /// Has this state's inner machine finished?
    InnerFinished(StateId),
    /// Does this `restart!` or `cancel!` run? Only a [`Simulation`](crate::Simulation) asks.
    ChangesTimer(TimerChange),
}

/// Something that a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A state is entered. The root is too.
    Enter(StateId),
    /// A state exits.
    Exit(StateId),
    /// A state is paused.
    Pause(StateId),
    /// A state resumes.
    Resume(StateId),
    /// A state's `update` hook runs.
    Update(StateId),
    /// A piece of the user's code runs, other than a guard or a score.
    Run(CodeId),
    /// A row's timer starts, as its source is entered.
    StartTimer(RowId),
    /// An `every` has fired, and its source was not exited.
    RepeatTimer(RowId),
    /// The event that is offered next comes from this `raise!`.
    Raise(RaiseId),
    /// An event is offered: a given, a raised or a deferred one.
    Offer(CaseId),
    /// Nothing took the event.
    Ignore(CaseId),
    /// A row keeps the event for later.
    Defer(RowId, CaseId),
    /// A state's `done` is offered to its rows.
    Done(StateId),
    /// A row's trigger matched, and its guard or its choice failed. Conditions are left out.
    Refuse(RowId),
    /// A condition holds, and hides another.
    Hold(RowId),
    /// A row fires, between the exits and its action. The number is the option of its choice, or 0.
    Fire(RowId, usize),
}

/// An oracle that says no to everything, and so suits a machine without code.
pub(crate) struct AlwaysNo;

impl Oracle for AlwaysNo {
    fn decide(&mut self, _: Question, _: &Configuration) -> bool {
        false
    }
}

/// Stands in for the user's code during a step.
pub trait Oracle {
    /// Answers a question.
    fn decide(&mut self, question: Question, configuration: &Configuration) -> bool;

    /// Hears what the step does.
    fn hear(&mut self, _effect: Effect) {}

    /// Passes an input to a state's inner machine.
    fn call_inner(
        &mut self,
        state: StateId,
        input: Input,
        configuration: &Configuration,
    ) -> Outcome {
        let is_taken = matches!(input, Input::Event(_))
            && self.decide(Question::InnerTakes(state), configuration);
        if is_taken { Outcome::Handled } else { Outcome::Ignored }
    }
}
