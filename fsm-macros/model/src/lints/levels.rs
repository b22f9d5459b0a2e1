//! The lints' names, and whether each is allowed or denied.

use crate::{Chart, ROOT, Subject};

macro_rules! lints {
    ($($(#[$doc:meta])* $lint:ident = $name:literal,)*) => {
        /// A kind of mistake that the compiler always looks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Lint {
            $($(#[$doc])* $lint,)*
        }

        impl Lint {
            /// Every lint.
            pub const ALL: &[Self] = &[$(Self::$lint),*];

            /// Its name in `#[fsm(allow(…))]`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$lint => $name,)*
                }
            }
        }
    };
}

lints! {
    /// A state that no path from the start enters.
    UnreachableState = "unreachable_state",
    /// A state in which nothing can happen any more.
    DeadEnd = "dead_end",
    /// A row that always loses to an earlier row of its state.
    ShadowedRow = "shadowed_row",
    /// A row that no configuration lets fire.
    DeadRow = "dead_row",
    /// An event that nothing uses.
    UnusedEvent = "unused_event",
    /// Conditions that lead back to each other, or events that always raise each other.
    EndlessLoop = "endless_loop",
    /// A `done` row on a state that cannot complete.
    NeverDone = "never_done",
    /// Two timers of one length, where `else` was meant.
    RacingTimers = "racing_timers",
    /// A row to the history of a state from within it, where `pop` was meant.
    HistoryFromInside = "history_from_inside",
}

/// What comes of a lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Nothing.
    Allow,
    /// A warning.
    Warn,
    /// An error.
    Deny,
}

/// The `allow`s and `deny`s on one part of a machine, in order. `None` stands for `all`.
#[derive(Clone, Debug, Default)]
pub struct Levels(pub Vec<(Option<Lint>, Level)>);

impl Levels {
    /// The last word on a lint, if there is any.
    pub fn of(&self, lint: Lint) -> Option<Level> {
        let setting = self.0.iter().rfind(|(named, _)| named.is_none_or(|named| named == lint));
        setting.map(|&(_, level)| level)
    }
}

/// What the innermost scope around a subject says about a lint.
pub(super) fn level(chart: &Chart, lint: Lint, subject: Subject) -> Level {
    let facts = &chart.facts;
    let (own, state) = match subject {
        Subject::State(state) => (None, state),
        Subject::Row(row) => (facts[row].levels.of(lint), chart[row].source),
        Subject::Event(event) => (facts.events[event.index()].levels.of(lint), ROOT),
    };
    let outer = || chart.lineage(state).find_map(|state| facts[state].levels.of(lint));
    own.or_else(outer).unwrap_or(Level::Warn)
}
