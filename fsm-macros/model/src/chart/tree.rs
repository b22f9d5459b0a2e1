//! Questions about how the states of a chart nest.

use super::{Chart, Kind, ROOT, StateId, StateRange};

impl Chart {
    /// Every state but the root, in the order of declaration.
    pub fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
        self.descendants(ROOT).iter()
    }

    /// A state and its descendants.
    pub fn subtree(&self, state: StateId) -> StateRange {
        StateRange { start: state, end: self[state].end }
    }

    /// The states inside a state.
    pub fn descendants(&self, state: StateId) -> StateRange {
        StateRange { start: StateId::new(state.index() + 1), end: self[state].end }
    }

    /// Whether `inner` is `outer` or a descendant of it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        self.subtree(outer).contains(inner)
    }

    /// A state and its ancestors, innermost first and the root last.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| (state != ROOT).then(|| self[state].parent))
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.lineage(a).find(|&outer| self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// The child of `outer` that contains `inner`, if `inner` is a descendant.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage(inner).find(|&state| state != ROOT && self[state].parent == outer)
    }

    /// Whether two states can be active together.
    pub fn can_coexist(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self[common].kind == Kind::Parallel
    }

    /// Whether two states lie in different regions of one parallel state.
    pub fn are_orthogonal(&self, a: StateId, b: StateId) -> bool {
        !self.contains(a, b) && !self.contains(b, a) && self.can_coexist(a, b)
    }

    /// Whether a state is a child of a parallel state.
    pub fn is_region(&self, state: StateId) -> bool {
        self[self[state].parent].kind == Kind::Parallel
    }

    /// The innermost region that contains a state, or the root. It picks at most one row in a step.
    pub fn enclosing_region(&self, state: StateId) -> StateId {
        self.lineage(state).find(|&state| self.is_region(state)).unwrap_or(ROOT)
    }

    /// The `final` children of a state.
    pub fn finals(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self[state].children.iter().copied().filter(|&child| self[child].kind == Kind::Final)
    }

    /// Whether entering this state finishes the machine.
    pub fn is_top_level_final(&self, state: StateId) -> bool {
        self[state].kind == Kind::Final && self[state].parent == ROOT
    }

    /// Whether some configuration completes this state.
    pub fn can_complete(&self, state: StateId) -> bool {
        let can_complete =
            |state: StateId| self[state].has_machine || self.finals(state).next().is_some();
        self.holds_in_every_region(state, &can_complete)
    }

    /// Whether a test holds for a state or, if that is parallel, for each of its regions.
    pub(crate) fn holds_in_every_region(
        &self,
        state: StateId,
        test: &dyn Fn(StateId) -> bool,
    ) -> bool {
        let mut regions = self[state].children.iter();
        match self[state].kind {
            Kind::Parallel => regions.all(|&region| self.holds_in_every_region(region, test)),
            _ => test(state),
        }
    }
}
