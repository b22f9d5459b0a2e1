//! Events, split by the patterns that rows test them with.

use crate::{CaseId, EventId, Facts, Levels, RowId};

/// A declared event.
#[derive(Clone, Debug)]
pub struct Event {
    /// Its name.
    pub name: String,
    /// Only `raise!` sends it.
    pub is_internal: bool,
    /// The lints that it or the `events` block allows or denies.
    pub levels: Levels,
}

/// The values of an event that match one pattern, or else those that match none: its plain case.
///
/// So two rows with one pattern always agree, although the model knows no payloads.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Its event, unless the events are of an outside type.
    pub event: Option<EventId>,
    /// Its name in a trace.
    pub label: String,
    /// The pattern without its bindings. Patterns with one key match the same values.
    pub key: String,
    /// The rows that have this pattern. Those of a plain case take every value of the event.
    pub rows: Vec<RowId>,
    /// The other patterns of its event.
    pub overlap: Overlap,
    /// The case of the same variant with any payload, if that is another one.
    pub covered_by: Option<CaseId>,
}

/// Which other patterns may match a value of a [`Case`].
#[derive(Clone, Debug, Default)]
pub enum Overlap {
    /// None.
    #[default]
    Nothing,
    /// These.
    With(Vec<CaseId>),
    /// Any of the same event: there are too many to compare.
    Unknown,
}

impl Facts {
    /// Every case's id.
    pub fn case_ids(&self) -> impl Iterator<Item = CaseId> + use<> {
        (0..self.cases.len()).map(CaseId::new)
    }

    /// The plain case of the same event.
    pub fn plain_case(&self, case: CaseId) -> CaseId {
        CaseId::new(self[case].event.map_or(0, EventId::index))
    }

    /// The cases whose rows are sure to match every value of this one.
    pub(crate) fn covering(&self, case: CaseId) -> impl Iterator<Item = CaseId> + use<> {
        std::iter::once(case).chain(self[case].covered_by)
    }

    /// Whether a value of a case that has a pattern may match the pattern of another.
    pub(crate) fn overlap(&self, case: CaseId, other: CaseId) -> bool {
        case == other
            || match &self[case].overlap {
                Overlap::Nothing => false,
                Overlap::With(others) => others.contains(&other),
                Overlap::Unknown => self[case].event == self[other].event,
            }
    }

    /// Whether only `raise!` sends this case.
    pub fn is_internal(&self, case: CaseId) -> bool {
        matches!(self[case].event, Some(event) if self.events[event.index()].is_internal)
    }
}
