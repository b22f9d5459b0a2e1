//! What a row exits and enters.

use super::{Chart, Kind, ROOT, StateId, StateRange};

/// The way from a row's source to one of its targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// What becomes of the states in the slot.
    pub kind: TransitionKind,
    /// The states that the row names: several for a fork, and none for `pop`.
    pub places: Vec<Place>,
    /// The part of the configuration that is exited or paused.
    pub slot: Slot,
    /// What is entered in the slot. `pop` enters nothing.
    pub entry: Option<Entry>,
}

/// What a [`Transition`] does with the states in its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionKind {
    /// It exits them, and enters its targets.
    Replace,
    /// It pauses them, and enters its targets.
    Push,
    /// It exits them, and resumes those that were paused last.
    Pop,
}

/// A state as a target names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The state.
    pub state: StateId,
    /// Whether it stands in `history(…)` or `deep_history(…)`.
    pub history: Option<History>,
}

/// How much of a state's last configuration a [`Place`] restores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    /// Its child.
    Shallow,
    /// All its descendants.
    Deep,
}

/// A part of the configuration that a transition replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The active child of this compound state.
    Child(StateId),
    /// This region.
    Region(StateId),
}

/// A state to enter, and what to enter inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The state.
    pub state: StateId,
    /// Its regions, or its one child.
    pub children: Vec<Entry>,
    /// `children` has every child, of which history picks one, or else the initial one.
    pub from_history: bool,
}

impl Transition {
    /// The states that the row names.
    pub fn targets(&self) -> impl Iterator<Item = StateId> + Clone {
        self.places.iter().map(|place| place.state)
    }

    /// Whether it names a state's history.
    pub fn uses_history(&self) -> bool {
        self.places.iter().any(|place| place.history.is_some())
    }

    /// Every entry that it may make, in the order of declaration.
    pub fn entries(&self) -> Vec<&Entry> {
        self.entry.as_ref().map_or_else(Vec::new, Entry::entries)
    }
}

impl Entry {
    /// This entry and all those inside it, in the order of declaration.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut found = Vec::new();
        let mut waiting = vec![self];
        while let Some(entry) = waiting.pop() {
            found.push(entry);
            waiting.extend(entry.children.iter().rev());
        }
        found
    }
}

impl Chart {
    /// The slot that a state stands in.
    pub fn slot_of(&self, state: StateId) -> Slot {
        if self.is_region(state) { Slot::Region(state) } else { Slot::Child(self[state].parent) }
    }

    /// The slots that a state has: one for its child, or one for each region.
    pub fn slots_of(&self, state: StateId) -> Vec<Slot> {
        match self[state].kind {
            Kind::Compound => vec![Slot::Child(state)],
            _ => self[state].children.iter().copied().map(Slot::Region).collect(),
        }
    }

    /// The state that has this slot, and stays active when the slot is replaced.
    pub fn owner_of(&self, slot: Slot) -> StateId {
        match slot {
            Slot::Child(parent) => parent,
            Slot::Region(region) => self[region].parent,
        }
    }

    /// The states that can be active in a slot.
    pub fn within(&self, slot: Slot) -> StateRange {
        match slot {
            Slot::Child(parent) => self.descendants(parent),
            Slot::Region(region) => self.subtree(region),
        }
    }

    /// The transition from a source to one place, or to the places of a fork.
    pub fn transition(
        &self,
        source: StateId,
        places: Vec<Place>,
        kind: TransitionKind,
        reenter: bool,
    ) -> Transition {
        let targets = places.iter().map(|place| place.state);
        let target = targets.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(source);
        let outermost = self.outermost_entered(source, target, reenter);
        let entry = Some(self.entry(outermost, &places));
        Transition { kind, places, slot: self.slot_of(outermost), entry }
    }

    /// The transition of a `pop` from this source. Every state's `is_pushed` must be set.
    pub fn pop(&self, source: StateId) -> Transition {
        let pushed = self.lineage(source).find(|&state| self[state].is_pushed);
        let slot = Slot::Child(pushed.map_or(source, |state| self[state].parent));
        Transition { kind: TransitionKind::Pop, places: Vec::new(), slot, entry: None }
    }

    /// How many of a state's children can be paused at once.
    pub fn stack_depth(&self, parent: StateId) -> usize {
        self[parent].children.iter().filter(|&&child| self[child].is_pushed).count()
    }

    /// The outermost state that a row enters. The row exits whatever stands in that state's slot.
    fn outermost_entered(&self, source: StateId, target: StateId, reenter: bool) -> StateId {
        let common = self.common_ancestor(source, target);
        let kept = if reenter {
            let holds_both = |state: StateId| {
                state != source && state != target && self[state].kind == Kind::Compound
            };
            self.lineage(common).find(|&state| holds_both(state)).unwrap_or(ROOT)
        } else if common != source && self[common].kind == Kind::Parallel {
            return common;
        } else {
            common
        };
        self.child_towards(kept, target).unwrap_or(target)
    }

    /// Enters `state` on the way to these places, and by default wherever none of them lies.
    pub fn entry(&self, state: StateId, places: &[Place]) -> Entry {
        self.entry_with(state, places, None)
    }

    fn entry_with(&self, state: StateId, places: &[Place], inherited: Option<History>) -> Entry {
        let node = &self[state];
        let named = places.iter().find(|place| place.state == state);
        let history = named.and_then(|place| place.history).or(inherited);
        let towards = places.iter().find_map(|place| self.child_towards(state, place.state));
        let from_history = node.kind == Kind::Compound && towards.is_none() && history.is_some();

        let deep = history.filter(|&history| history == History::Deep);
        let enter = |&child: &StateId| self.entry_with(child, places, deep);
        let children = match node.kind {
            Kind::Compound if !from_history => vec![enter(&towards.unwrap_or(node.initial))],
            _ => node.children.iter().map(enter).collect(),
        };
        Entry { state, children, from_history }
    }
}
