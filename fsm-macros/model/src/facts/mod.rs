//! What is known of the user's code and patterns, which the model cannot run.

mod code;
mod events;
mod formula;

use std::ops::Index;
use std::sync::OnceLock;
use std::time::Duration;

use crate::step::Offers;
use crate::{CaseId, Chart, Claim, CodeId, Levels, RaiseId, RowId, StateId};
pub use code::{Certainty, Code, Raise, TimerAction, TimerChange};
pub use events::{Case, Event, Overlap};
pub use formula::Formula;

/// All that the compiler found out about a chart's code. Index it with an id.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// By [`StateId`].
    pub states: Vec<StateFacts>,
    /// By [`RowId`].
    pub rows: Vec<RowFacts>,
    /// The entries of `observe`.
    pub observers: Observers,
    /// By [`CodeId`].
    pub code: Vec<Code>,
    /// By [`RaiseId`].
    pub raises: Vec<Raise>,
    /// The declared events, by [`EventId`](crate::EventId).
    pub events: Vec<Event>,
    /// By [`CaseId`]. The plain cases come first: one for each declared event in the same order,
    /// or a single one for an outside type.
    pub cases: Vec<Case>,
    /// The catch-all rows, which take every case.
    pub catch_alls: Vec<RowId>,
    /// How many events can be deferred, with `#[fsm(queue = N)]`.
    pub queue_capacity: Option<usize>,
    /// The `checks` block.
    pub claims: Vec<Claim>,
    /// Built by the first step, after which the chart must not change.
    pub(crate) offers: OnceLock<Offers>,
}

/// The hooks of a state, or the observers of the same names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks {
    /// `enter`.
    pub enter: Option<CodeId>,
    /// `exit`.
    pub exit: Option<CodeId>,
    /// `pause`.
    pub pause: Option<CodeId>,
    /// `resume`.
    pub resume: Option<CodeId>,
}

/// The entries of `observe`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observers {
    /// Those that run with each state's hooks.
    pub states: Hooks,
    /// `event`.
    pub event: Option<CodeId>,
    /// `ignored`.
    pub ignored: Option<CodeId>,
    /// `row`.
    pub row: Option<CodeId>,
    /// `refused`.
    pub refused: Option<CodeId>,
    /// `transition`.
    pub transition: Option<CodeId>,
    /// `event` or `ignored` uses the event that it is given.
    pub use_events: bool,
}

/// The code of a state.
#[derive(Clone, Debug, Default)]
pub struct StateFacts {
    /// The defaults of its fields.
    pub defaults: Vec<CodeId>,
    /// Its hooks but `update`.
    pub hooks: Hooks,
    /// Its `update` hook.
    pub update: Option<CodeId>,
    /// Its inner machine.
    pub machine: Option<InnerMachine>,
    /// The lints that it allows or denies. The root has the machine's.
    pub levels: Levels,
}

/// A machine inside a state.
#[derive(Clone, Copy, Debug)]
pub struct InnerMachine {
    /// Stands for each call to it: its arguments, and the error that it may return.
    pub call: CodeId,
    /// It may take the outer machine's events.
    pub takes_events: bool,
}

/// The code and the pattern of a row.
#[derive(Clone, Debug, Default)]
pub struct RowFacts {
    /// The position of the row as written, which it shares with those of its other sources.
    pub written: usize,
    /// The line of the source code that it stands on.
    pub line: usize,
    /// The alternatives of its event pattern.
    pub cases: Vec<CaseId>,
    /// Its pattern matches every event, or every error.
    pub is_catch_all: bool,
    /// What its guard says.
    pub guard: Option<Formula>,
    /// Its guard has a `let`, and so may take something.
    pub guard_binds: bool,
    /// Its guard, roll and scores together.
    pub deciding: Option<CodeId>,
    /// Its action.
    pub action: Option<CodeId>,
    /// For each transition, the values that it gives.
    pub values: Vec<Vec<CodeId>>,
    /// The length of the timer that it owns.
    pub length: Option<Length>,
    /// The lints that it allows or denies.
    pub levels: Levels,
}

/// The length of a timer.
#[derive(Clone, Debug)]
pub struct Length {
    /// The expression.
    pub code: CodeId,
    /// The expression as written.
    pub text: String,
    /// Its value in whole ticks, if it is a literal.
    pub value: Option<Duration>,
    /// Some code restarts or cancels the timer.
    pub is_changed: bool,
}

impl Length {
    /// The time from its source's entry to its first deadline, if that is certain.
    pub fn deadline(&self) -> Option<Duration> {
        self.value.filter(|_| !self.is_changed)
    }
}

macro_rules! index_by {
    ($($id:ty => $list:ident: $item:ty,)*) => {$(
        impl Index<$id> for Facts {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    )*};
}

index_by! {
    StateId => states: StateFacts,
    RowId => rows: RowFacts,
    CodeId => code: Code,
    RaiseId => raises: Raise,
    CaseId => cases: Case,
}

impl Chart {
    /// Whether a row is sure to match once its trigger does.
    pub fn cannot_refuse(&self, id: RowId) -> bool {
        let row = &self[id];
        self.facts[id].guard.is_none() && !row.chooses() && !row.uses_stack()
    }

    /// Whether a row or one of its `else` rows is sure to match once the trigger does.
    pub(crate) fn always_matches(&self, first: RowId) -> bool {
        self.cannot_refuse(first) || self.chain(first).any(|row| self.cannot_refuse(row))
    }

    /// The most events that a row's action and values can raise, if there is a bound.
    pub fn most_raised(&self, row: RowId) -> Option<usize> {
        let facts = &self.facts;
        let count = |code: &CodeId| {
            let raises = &facts[*code].raises;
            let repeats = raises.iter().any(|&it| facts[it].certainty == Certainty::AnyNumber);
            (!repeats).then_some(raises.len())
        };
        let mut most = 0;
        for values in &facts[row].values {
            most = most.max(values.iter().map(count).sum::<Option<usize>>()?);
        }
        Some(most + facts[row].action.as_ref().map_or(Some(0), count)?)
    }

    /// A row's source as a table spells it.
    pub fn source_name(&self, row: RowId) -> &str {
        match self[row].source {
            crate::ROOT => "_",
            source => &self[source].name,
        }
    }
}
