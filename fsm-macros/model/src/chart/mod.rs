//! States and rows, with what each row exits and enters.

mod ids;
mod rows;
mod transitions;
mod tree;

use std::ops::{Index, IndexMut};

use crate::Facts;
pub use ids::{CaseId, CodeId, EventId, FlagId, ROOT, RaiseId, RowId, StateId, StateRange};
pub use rows::{Matches, Row, Target, Timer, Trigger};
pub use transitions::{Entry, History, Place, Slot, Transition, TransitionKind};

/// The table of one machine. Index it with a [`StateId`] or a [`RowId`].
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Every state, with [`ROOT`] first.
    pub states: Vec<State>,
    /// Every row, once for each of its sources.
    pub rows: Vec<Row>,
    /// What `start` enters.
    pub start: Entry,
    /// What is known of the user's code. A step needs these to be filled in.
    pub facts: Facts,
}

/// One state of a [`Chart`].
#[derive(Clone, Debug, Default)]
pub struct State {
    /// Its name as written, or the machine's for the root.
    pub name: String,
    /// How its children are active.
    pub kind: Kind,
    /// It is marked `accept`.
    pub accept: bool,
    /// It holds an inner machine, which stands where children would.
    pub has_machine: bool,
    /// The state that holds it. The root is its own parent.
    pub parent: StateId,
    /// Its children in the order of declaration.
    pub children: Vec<StateId>,
    /// The child that a compound state starts in.
    pub initial: StateId,
    /// One past its last descendant.
    pub end: StateId,
    /// The rows that leave from it, in table order.
    pub rows: Vec<RowId>,
    /// Some row is a `push` to it.
    pub is_pushed: bool,
}

/// What kind of state a [`State`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// It has no children.
    #[default]
    Atomic,
    /// One of its children is active.
    Compound,
    /// All its children, the regions, are active.
    Parallel,
    /// It has no children, and entering it completes its parent.
    Final,
}

impl Index<StateId> for Chart {
    type Output = State;

    fn index(&self, state: StateId) -> &State {
        &self.states[state.index()]
    }
}

impl IndexMut<StateId> for Chart {
    fn index_mut(&mut self, state: StateId) -> &mut State {
        &mut self.states[state.index()]
    }
}

impl Index<RowId> for Chart {
    type Output = Row;

    fn index(&self, row: RowId) -> &Row {
        &self.rows[row.index()]
    }
}

impl IndexMut<RowId> for Chart {
    fn index_mut(&mut self, row: RowId) -> &mut Row {
        &mut self.rows[row.index()]
    }
}
