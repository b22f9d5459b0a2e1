//! The numbers by which the parts of a chart refer to each other.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id of the part at this position.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position of the part in its list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state. States are numbered in the order of declaration, so descendants follow their state.
    StateId,
    /// A row, counted once for each of its sources, in table order.
    RowId,
    /// A declared event.
    EventId,
    /// An event with a kind of payload. See [`Case`](crate::Case).
    CaseId,
    /// A piece of the user's code.
    CodeId,
    /// A place in the user's code that raises an event.
    RaiseId,
    /// A `bool` parameter or field that guards test.
    FlagId,
}

/// The machine itself: the parent of the top-level states, and the source of rows from `_`.
pub const ROOT: StateId = StateId::new(0);

/// Consecutive states, such as a state and its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateRange {
    /// The first state.
    pub start: StateId,
    /// One past the last state.
    pub end: StateId,
}

impl StateRange {
    /// Whether the state is one of these.
    pub fn contains(self, state: StateId) -> bool {
        self.start.0 <= state.0 && state.0 < self.end.0
    }

    /// The states in the order of declaration.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone {
        (self.start.0..self.end.0).map(StateId)
    }
}
