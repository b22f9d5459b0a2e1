//! A machine's states and rows as owned data, whether from its source or from a recording.

use std::cmp::Reverse;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// States nest no deeper in a machine that compiles.
const MAX_DEPTH: usize = 32;

/// What `CHART` holds. States and rows have the same positions as there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Table {
    /// The machine's name.
    pub name: String,
    /// Its file, from the root of the workspace.
    pub file: String,
    /// Every state, a parent before its children.
    pub states: Vec<State>,
    /// Every row, once for each of its sources.
    pub rows: Vec<Row>,
}

/// A state of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    /// Its name as written.
    pub name: String,
    /// The state that holds it.
    pub parent: Option<usize>,
    /// How its children are active.
    pub kind: Kind,
    /// Its parent starts in it.
    pub initial: bool,
    /// It is marked `accept`.
    pub accept: bool,
    /// The type of its inner machine, as written.
    pub machine: Option<String>,
}

/// How the children of a [`State`] are active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// It has none.
    Atomic,
    /// One at a time.
    Compound,
    /// All at once.
    Parallel,
    /// It has none, and completes its parent.
    Final,
}

/// A row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    /// The state that it leaves from, or `None` for `_`.
    pub source: Option<usize>,
    /// What makes it fire.
    pub trigger: Trigger,
    /// The text after `if`.
    pub guard: Option<String>,
    /// Where it leads.
    pub target: Target,
    /// It starts with `else`.
    pub is_else: bool,
    /// The whole row on one line.
    pub text: String,
    /// The line on which it starts.
    pub line: usize,
}

/// What makes a [`Row`] fire, with the text of its pattern or its length.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are the words of the language")]
pub enum Trigger {
    Event(String),
    After(String),
    Every(String),
    Error(String),
    Done,
    Condition,
}

/// Where a [`Row`] leads. Several places are a fork, and an option has the text of its score.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are the words of the language")]
pub enum Target {
    Stay,
    Defer,
    Pop,
    To(Vec<Place>),
    Push(Vec<Place>),
    Best(Vec<(String, Vec<Place>)>),
    Weighted(Vec<(String, Vec<Place>)>),
}

/// A state as a [`Target`] names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are the words of the language")]
pub enum Place {
    State(usize),
    History(usize),
    DeepHistory(usize),
}

impl State {
    /// The name of its inner machine, without a path or generic arguments.
    pub fn inner_name(&self) -> Option<&str> {
        let path = self.machine.as_ref()?.split('<').next()?;
        Some(path.trim_end_matches("::").rsplit("::").next()?.trim())
    }
}

impl Kind {
    /// Whether such a state holds other states.
    pub fn has_children(self) -> bool {
        matches!(self, Self::Compound | Self::Parallel)
    }
}

impl Row {
    /// Its text, without the code of a long action.
    pub fn brief(&self) -> String {
        const MAX_WHOLE_BYTES: usize = 100;

        let guard_end =
            self.guard.as_ref().and_then(|guard| Some(self.text.find(guard)? + guard.len()));
        let (cause, effect) = self.text.split_at(guard_end.unwrap_or(0));
        match effect.split_once(" do {").filter(|_| self.text.len() > MAX_WHOLE_BYTES) {
            Some((target, _)) => format!("{cause}{target} do {{ … }}"),
            None => self.text.clone(),
        }
    }
}

impl Trigger {
    /// What stands after the `+`.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Event(pattern) => pattern.clone(),
            Self::After(length) => format!("after({length})"),
            Self::Every(length) => format!("every({length})"),
            Self::Error(pattern) => format!("error({pattern})"),
            Self::Done => "done".to_owned(),
            Self::Condition => return None,
        })
    }
}

impl Place {
    /// The state that is named.
    pub fn state(self) -> usize {
        let (Self::State(state) | Self::History(state) | Self::DeepHistory(state)) = self;
        state
    }
}

impl Target {
    /// Every place that it names.
    pub fn places(&self) -> Vec<Place> {
        match self {
            Self::Stay | Self::Defer | Self::Pop => Vec::new(),
            Self::To(places) | Self::Push(places) => places.clone(),
            Self::Best(options) | Self::Weighted(options) => {
                options.iter().flat_map(|(_, places)| places).copied().collect()
            }
        }
    }
}

impl Table {
    /// A state and those that hold it, innermost first.
    pub fn lineage(&self, state: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(state, |&state| self.states[state].parent)
    }

    /// The line of its first row.
    pub fn first_line(&self) -> usize {
        self.rows.first().map_or(0, |row| row.line)
    }

    /// Whether both have the same name, states and rows, wherever and however they are written.
    pub fn is_same_machine(&self, other: &Self) -> bool {
        fn outline(state: &State) -> (&str, Option<usize>, Kind) {
            (&state.name, state.parent, state.kind)
        }
        fn letters(row: &Row) -> impl Iterator<Item = char> {
            row.text.chars().filter(|&letter| !letter.is_whitespace() && letter != ',')
        }
        self.name == other.name
            && self.rows.len() == other.rows.len()
            && self.states.iter().map(outline).eq(other.states.iter().map(outline))
            && self.rows.iter().zip(&other.rows).all(|(a, b)| letters(a).eq(letters(b)))
    }

    /// A key that is less the nearer the two machines are written to each other.
    pub fn distance(&self, other: &Self) -> impl Ord + use<> {
        let (own, others) = (Path::new(&self.file).iter(), Path::new(&other.file).iter());
        let shared = own.zip(others).take_while(|(a, b)| a == b).count();
        (Reverse(shared), self.first_line().abs_diff(other.first_line()))
    }

    /// Whether its positions refer to its states, and those form a tree.
    pub fn is_sound(&self) -> bool {
        let is_placed = |(position, state): (usize, &State)| {
            state.parent.is_none_or(|parent| parent < position)
                && self.lineage(Some(position)).nth(MAX_DEPTH).is_none()
        };
        let has_states = |row: &Row| {
            let targets = row.target.places().into_iter().map(Place::state);
            targets.chain(row.source).all(|state| state < self.states.len())
        };
        self.states.iter().enumerate().all(is_placed) && self.rows.iter().all(has_states)
    }
}
