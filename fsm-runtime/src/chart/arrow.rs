//! The nodes and the arrows of a diagram, and the words on them.

use core::fmt::{self, Display};

use super::{Place, Row, Target, Trigger};

/// One end of an arrow. It displays as an id, which no state's name can break.
#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    /// `_`.
    Any,
    State(usize),
    History(usize),
    DeepHistory(usize),
    /// Whichever child of this parent was paused last.
    Paused(Option<usize>),
    /// The bar at which one option of a row forks, drawn among the children of `parent`.
    Fork {
        row: usize,
        option: usize,
        parent: Option<usize>,
    },
}

impl Node {
    /// The node of a place that is no fork.
    pub fn of(place: Place) -> Self {
        match place {
            Place::History(state) => Self::History(state),
            Place::DeepHistory(state) => Self::DeepHistory(state),
            place => Self::State(place.state()),
        }
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::State(state) => write!(f, "s{state}"),
            Self::History(state) => write!(f, "history{state}"),
            Self::DeepHistory(state) => write!(f, "deep{state}"),
            Self::Paused(None) => f.write_str("paused"),
            Self::Paused(Some(parent)) => write!(f, "paused{parent}"),
            Self::Fork { row, option, .. } => write!(f, "fork{row}_{option}"),
        }
    }
}

/// A row, one option of a row that chooses, or one branch of a fork.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub tail: Node,
    pub head: Node,
    /// A fork's branch has none.
    pub label: Option<Label>,
}

/// The words on an arrow: `trigger [guard] / remark`.
#[derive(Clone, Copy)]
pub struct Label {
    pub row: &'static Row,
    /// The option's score, if the row chooses.
    pub score: &'static str,
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Row { trigger, guard, is_else, target, .. } = *self.row;
        match trigger {
            Trigger::Event(pattern) => f.write_str(pattern)?,
            Trigger::After(length) => write!(f, "after({length})")?,
            Trigger::Every(length) => write!(f, "every({length})")?,
            Trigger::Done => f.write_str("done")?,
            Trigger::Error(pattern) => write!(f, "error({pattern})")?,
            Trigger::Condition if guard.is_none() && !is_else => f.write_str("always")?,
            Trigger::Condition => {}
        }
        let gap = if trigger == Trigger::Condition { "" } else { " " };
        match (is_else, guard) {
            (false, None) => {}
            (false, Some(guard)) => write!(f, "{gap}[{guard}]")?,
            (true, None) => write!(f, "{gap}[else]")?,
            (true, Some(guard)) => write!(f, "{gap}[else if {guard}]")?,
        }
        match target {
            Target::To(_) => Ok(()),
            Target::Stay => f.write_str(" / stay"),
            Target::Defer => f.write_str(" / defer"),
            Target::Push(_) => f.write_str(" / push"),
            Target::Pop => f.write_str(" / pop"),
            Target::Best(_) => write!(f, " / best {}", self.score),
            Target::Weighted(_) => write!(f, " / weighted {}", self.score),
        }
    }
}
