//! The rows of a chart.

use std::time::Duration;

use super::{Chart, EventId, RowId, StateId, Transition, TransitionKind};

/// One row with one source.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The state that it leaves from.
    pub source: StateId,
    /// What makes it fire. An `else` row has the trigger of the row above it.
    pub trigger: Trigger,
    /// For an `else` row, the first row of its chain, which has the same source and owns the timer.
    pub else_of: Option<RowId>,
    /// It is marked `#[fsm(reenter)]`.
    pub reenter: bool,
    /// How it chooses among its transitions.
    pub target: Target,
    /// One transition for each option of a choice, one for any other target, or none.
    pub transitions: Vec<Transition>,
    /// A row of another region can fire in the same step.
    pub is_concurrent: bool,
}

/// What makes a [`Row`] fire.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Trigger {
    /// Nothing: the row is polled whenever the machine settles.
    #[default]
    Condition,
    /// An event that matches its pattern.
    Event(Matches),
    /// `after` or `every`.
    Timer(Timer),
    /// The completion of its source.
    Done,
    /// An error that matches its pattern.
    Error,
}

/// The events that a pattern can match, whatever their payloads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Matches {
    /// Every event: the pattern is a catch-all, or the events are of an outside type.
    Any,
    /// These declared events.
    Only(Vec<EventId>),
}

/// The timer of a [`Row`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timer {
    /// It is an `every` rather than an `after`.
    pub repeats: bool,
    /// Its length, if that is a literal.
    pub length: Option<Duration>,
    /// The name that `#[fsm(timer = name)]` gives it.
    pub name: Option<String>,
}

/// What stands after a row's `=>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// Nothing: the row only runs its action.
    #[default]
    Stay,
    /// `defer`.
    Defer,
    /// A state, a fork, `push` or `pop`: the row has one transition.
    Fixed,
    /// `best { … }`.
    Best,
    /// `weighted(roll) { … }`.
    Weighted,
}

impl Row {
    /// Whether it has no trigger.
    pub fn is_condition(&self) -> bool {
        matches!(self.trigger, Trigger::Condition)
    }

    /// Whether its target is `best` or `weighted`.
    pub fn chooses(&self) -> bool {
        matches!(self.target, Target::Best | Target::Weighted)
    }

    /// Whether its target is `defer`.
    pub fn defers(&self) -> bool {
        self.target == Target::Defer
    }

    /// Whether its target is `push` or `pop`.
    pub fn uses_stack(&self) -> bool {
        matches!(&self.transitions[..], [only] if only.kind != TransitionKind::Replace)
    }

    /// The timer that it owns. An `else` row owns none.
    pub fn timer(&self) -> Option<&Timer> {
        match &self.trigger {
            Trigger::Timer(timer) if self.else_of.is_none() => Some(timer),
            _ => None,
        }
    }
}

impl Chart {
    /// Every row's id, in table order.
    pub fn row_ids(&self) -> impl DoubleEndedIterator<Item = RowId> + Clone + use<> {
        (0..self.rows.len()).map(RowId::new)
    }

    /// The rows that leave from a state, in table order.
    pub fn rows_of(&self, state: StateId) -> impl Iterator<Item = (RowId, &Row)> + Clone {
        self[state].rows.iter().map(|&id| (id, &self[id]))
    }

    /// A row and the `else` rows that follow it.
    pub fn chain(&self, first: RowId) -> impl Iterator<Item = RowId> {
        let rows = &self[self[first].source].rows;
        let later = &rows[rows.partition_point(|&row| row <= first)..];
        let alternatives = later.iter().copied().take_while(|&row| self[row].else_of.is_some());
        std::iter::once(first).chain(alternatives)
    }

    /// Whether a row exits this state, wherever it leads.
    pub fn always_exits(&self, row: &Row, state: StateId) -> bool {
        let exits = |transition: &Transition| {
            transition.kind != TransitionKind::Push && self.within(transition.slot).contains(state)
        };
        !row.transitions.is_empty() && row.transitions.iter().all(exits)
    }

    /// Whether a true condition holds, instead of firing, while this transition's targets are active.
    pub fn can_hold(&self, row: &Row, transition: &Transition) -> bool {
        let stands_apart = |target: StateId| {
            !self.contains(target, row.source) && self.can_coexist(row.source, target)
        };
        row.is_condition()
            && !row.reenter
            && !transition.places.is_empty()
            && transition.targets().all(stands_apart)
    }

    /// Whether `later` would lose a target of a condition that holds, but keep its source.
    pub fn undoes(&self, later: &Transition, holder: &Row, held: &Transition) -> bool {
        let loses = |state: StateId| {
            self.within(later.slot).contains(state)
                && !later.targets().any(|target| self.contains(state, target))
        };
        !loses(holder.source) && held.targets().any(loses)
    }
}
