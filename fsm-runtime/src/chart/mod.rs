//! A machine's states and rows as static data, for inspectors and diagrams.
//!
//! States refer to each other by their position in [`Chart::states`], which is also
//! [`StateId::index`](crate::StateId::index).

mod arrow;
mod dot;
mod mermaid;
mod picture;
mod states;
mod text;

/// The table of a machine: `Butler::CHART`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chart {
    /// The machine's name.
    pub name: &'static str,
    /// Every state in the order of declaration, so a parent comes before its children.
    pub states: &'static [State],
    /// Every row in table order. A row with several sources stands once for each.
    pub rows: &'static [Row],
}

impl Chart {
    /// The children of a state, or with `None` the top-level states.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> + use<> {
        let states = self.states;
        // A state's descendants follow it, and none of them has a parent before it.
        (parent.map_or(0, |parent| parent + 1)..states.len())
            .take_while(move |&state| states[state].parent >= parent)
            .filter(move |&state| states[state].parent == parent)
    }

    /// The states that hold this one, innermost first.
    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> + use<> {
        let states = self.states;
        core::iter::successors(states[state].parent, |&state| states[state].parent)
    }
}

/// One state of a [`Chart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// Its name as written.
    pub name: &'static str,
    /// The state that holds it, or `None` at the top level.
    pub parent: Option<usize>,
    /// How its children are active.
    pub kind: Kind,
    /// Whether its parent starts in it. A region is never initial.
    pub initial: bool,
    /// Whether it is marked `accept`.
    pub accept: bool,
    /// The type of its inner machine as written, if it holds one.
    pub machine: Option<&'static str>,
}

/// What kind of state a [`State`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It has no children.
    Atomic,
    /// One of its children is active.
    Compound,
    /// All its children, the regions, are active.
    Parallel,
    /// It has no children, and entering it completes its parent.
    Final,
}

/// One row of a [`Chart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// Its position in [`Chart::rows`].
    pub index: usize,
    /// The row as written, on one line, with only this source.
    pub text: &'static str,
    /// The file that it stands in.
    pub file: &'static str,
    /// The line on which it starts.
    pub line: u32,
    /// Whether it is an `else` row, which has the source and the trigger of a row above it.
    pub is_else: bool,
    /// The state that it leaves from, or `None` for `_`.
    pub source: Option<usize>,
    /// What makes it fire.
    pub trigger: Trigger,
    /// The text after `if`.
    pub guard: Option<&'static str>,
    /// Where it leads.
    pub target: Target,
    /// The slot of its timer in the machine's clocks.
    pub(crate) clock: Option<usize>,
}

/// What makes a [`Row`] fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// An event that matches this pattern.
    Event(&'static str),
    /// `after(…)`, with the text of its length.
    After(&'static str),
    /// `every(…)`, with the text of its length.
    Every(&'static str),
    /// The source's completion.
    Done,
    /// An error that matches this pattern.
    Error(&'static str),
    /// Nothing: the row is polled whenever the machine settles.
    Condition,
}

/// Where a [`Row`] leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Nowhere: the row only runs its action.
    Stay,
    /// The event is kept for later.
    Defer,
    /// To one place.
    To(Place),
    /// To one place, pausing the state that it replaces.
    Push(Place),
    /// Back to the state that was paused last.
    Pop,
    /// To the place with the highest score; each comes with the text of its score.
    Best(&'static [(&'static str, Place)]),
    /// To a place drawn by weight; each comes with the text of its weight.
    Weighted(&'static [(&'static str, Place)]),
}

/// A state as a [`Target`] names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The state, with its initial children.
    State(usize),
    /// `history(S)`.
    History(usize),
    /// `deep_history(S)`.
    DeepHistory(usize),
    /// A place in each of several regions.
    Fork(&'static [Place]),
}

impl Place {
    /// The state that is named, or the first of a fork's.
    pub const fn state(self) -> usize {
        match self {
            Self::State(state) | Self::History(state) | Self::DeepHistory(state) => state,
            Self::Fork(places) => places[0].state(),
        }
    }
}
