//! All that a machine remembers, but for its clocks and the user's data.

use std::hash::{Hash, Hasher};

use crate::{CaseId, Chart, CodeId, RaiseId, RowId, StateId, insert_sorted};

/// The active and the paused states of a machine, with its history and its queues.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    /// One bit for each state.
    active: Box<[u64]>,
    /// Sorted, so that equal configurations compare equal.
    pub(crate) marks: Vec<Mark>,
    /// The outermost states of what is paused, by parent and then oldest first.
    pub(crate) stack: Vec<StateId>,
    /// Errors, and then raised and `done` events, each oldest first.
    pub(crate) queue: Vec<Signal>,
    pub(crate) deferred: Vec<CaseId>,
    pub(crate) pass: Pass,
    pub(crate) is_finished: bool,
}

/// Something that is noted about a state or a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mark {
    Paused(StateId),
    /// History would enter this state, rather than its initial sibling.
    Remembered(StateId),
    InnerFinished(StateId),
    /// This timer has come due since its source was entered.
    CameDue(RowId),
    /// This condition has fired since the last event.
    Fired(RowId),
    /// This condition's guard has ended in an error since the last event, and counts as true.
    Failed(RowId),
}

/// Something that waits for the machine to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Signal {
    Error,
    /// This code has run, and the oracle has yet to say whether it failed.
    PossibleError(CodeId),
    /// The code of this `raise!` has run, and the oracle has yet to say what it raised.
    Raised(RaiseId),
    Done(StateId),
}

/// How far the deferred events have been offered again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pass {
    /// A transition has happened since the pass began.
    pub is_stale: bool,
    pub next: usize,
    pub end: usize,
}

impl Signal {
    pub(crate) fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::PossibleError(_))
    }
}

impl Configuration {
    /// A machine that has not started.
    pub fn new(chart: &Chart) -> Self {
        Self {
            active: vec![0; chart.states.len().div_ceil(64)].into(),
            marks: Vec::new(),
            stack: Vec::new(),
            queue: Vec::new(),
            deferred: Vec::new(),
            pass: Pass::default(),
            is_finished: false,
        }
    }

    /// Whether a state is active. The root is, from the start until the stop.
    pub fn is_active(&self, state: StateId) -> bool {
        let index = state.index();
        self.active[index / 64] >> (index % 64) & 1 == 1
    }

    /// Whether a state is paused.
    pub fn is_paused(&self, state: StateId) -> bool {
        self.has(Mark::Paused(state))
    }

    /// Whether the machine is in a top-level `final` state.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The active states but the root, in the order of declaration.
    pub fn active(&self) -> impl Iterator<Item = StateId> {
        std::iter::successors(self.next_active(crate::ROOT), |&state| self.next_active(state))
    }

    /// The active states that have no children.
    pub fn leaves(&self, chart: &Chart) -> Vec<StateId> {
        self.active().filter(|&state| chart[state].children.is_empty()).collect()
    }

    /// The deferred events, oldest first.
    pub fn deferred(&self) -> &[CaseId] {
        &self.deferred
    }

    /// A machine that rests in this state and its ancestors, and in nothing else.
    pub(crate) fn resting_in(chart: &Chart, state: StateId) -> Self {
        let mut configuration = Self::new(chart);
        for outer in chart.lineage(state) {
            configuration.set_active(outer, true);
        }
        configuration.is_finished = chart.is_top_level_final(state);
        configuration
    }

    /// The first active state that is declared after this one.
    pub(crate) fn next_active(&self, state: StateId) -> Option<StateId> {
        let mut index = state.index() + 1;
        while index / 64 < self.active.len() {
            let rest = self.active[index / 64] >> (index % 64);
            if rest != 0 {
                return Some(StateId::new(index + rest.trailing_zeros() as usize));
            }
            index += 64 - index % 64;
        }
        None
    }

    pub(crate) fn set_active(&mut self, state: StateId, is_active: bool) {
        let word = &mut self.active[state.index() / 64];
        let bit = 1 << (state.index() % 64);
        *word = if is_active { *word | bit } else { *word & !bit };
    }

    pub(crate) fn has(&self, mark: Mark) -> bool {
        !self.marks.is_empty() && self.marks.binary_search(&mark).is_ok()
    }

    pub(crate) fn mark(&mut self, mark: Mark) {
        insert_sorted(&mut self.marks, mark);
    }

    /// Removes the marks that `is_gone` picks.
    pub(crate) fn unmark(&mut self, mut is_gone: impl FnMut(Mark) -> bool) {
        if !self.marks.is_empty() {
            self.marks.retain(|&mark| !is_gone(mark));
        }
    }
}

/// A macro usually runs unoptimized, where each call to the hasher is dear.
impl Hash for Configuration {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        u64::hash_slice(&self.active, hasher);
        if !(self.marks.is_empty() && self.queue.is_empty()) {
            (&self.marks, &self.stack, &self.queue).hash(hasher);
        }
    }
}
