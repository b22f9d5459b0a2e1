//! Why a save does not load.

use core::fmt::{self, Display};

use super::FORMAT;
use super::names::Unknown;

/// A reason to refuse a save. The strings are names of states, unless they say otherwise.
pub enum Refusal {
    Format(u32),
    UnknownState(Unknown),
    MalformedTimer,
    NoState,
    ActiveAndStopped,
    LeafNotActive(&'static str),
    NoChild(&'static str),
    Siblings(&'static str, &'static str),
    PausedTwice(&'static str),
    PausedApart(&'static str, &'static str),
    NotPushedOver(&'static str),
    QueueFull {
        machine: &'static str,
        room: usize,
    },
    /// With the event's name, where it is known.
    UnkeptEvent(Option<&'static str>),
    MissingField {
        state: &'static str,
        field: &'static str,
    },
}

impl From<Unknown> for Refusal {
    fn from(name: Unknown) -> Self {
        Self::UnknownState(name)
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !matches!(self, Self::Format(_)) {
            f.write_str("the save does not fit this machine: ")?;
        }
        match self {
            Self::Format(format) => write!(
                f,
                "the machine was saved in format {format}, and this version of fsm-runtime reads formats 1 to {FORMAT}"
            ),
            Self::UnknownState(name) => write!(
                f,
                "there is no state `{name}` in `{}`; if it was renamed, give it `#[serde(alias = \"{name}\")]`",
                name.machine
            ),
            Self::MalformedTimer => f.write_str("a timer's key is not a source and a trigger"),
            Self::NoState => f.write_str("no state is active"),
            Self::ActiveAndStopped => f.write_str("it is stopped, and yet has states"),
            Self::LeafNotActive(leaf) => {
                write!(f, "the leaf `{leaf}` is not among the active states")
            }
            Self::NoChild(state) => write!(f, "`{state}` is active without a child"),
            Self::Siblings(first, second) => {
                write!(f, "`{first}` and `{second}` cannot both be active")
            }
            Self::PausedTwice(state) => {
                write!(f, "`{state}` is paused, and is also active or paused elsewhere")
            }
            Self::PausedApart(first, second) => {
                write!(f, "`{first}` and `{second}` were paused as one state, and are two now")
            }
            Self::NotPushedOver(state) => {
                write!(f, "`{state}` is paused, and no row pushes the state above it")
            }
            Self::QueueFull { machine, room } => {
                write!(f, "it has more deferred events than the {room} that `{machine}` can hold")
            }
            Self::UnkeptEvent(None) => f.write_str(
                "it has deferred events, and the machine has no queue; keep a row that defers them",
            ),
            Self::UnkeptEvent(Some(event)) => write!(
                f,
                "it has a deferred `{event}`, which the queue cannot hold; keep a row that defers it"
            ),
            Self::MissingField { state, field } => write!(
                f,
                "it lacks the field `{field}` of `{state}`; give that a default that needs no context, or `#[serde(default = \"function\")]`"
            ),
        }
    }
}
