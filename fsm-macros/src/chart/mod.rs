//! States and rows resolved to indices, with what each row exits and enters.
//!
//! A chart is always sound: a part with an error is reported and left out.

mod code;
mod entry;
mod events;
mod moves;
mod regions;
mod rows;
mod size;
mod states;

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::Ident;

use crate::errors::{Errors, unknown};
use crate::syntax::{self, Code, Hook, Target, Trigger};
pub use entry::Entry;
pub use events::Matches;

/// A position in [`Chart::states`]. Descendants follow their state, in the order of declaration.
pub type StateId = usize;
/// A position in [`Chart::rows`].
pub type RowId = usize;

/// The machine itself: the parent of the top-level states, and the source of rows from `_`.
pub const ROOT: StateId = 0;

pub struct Chart<'a> {
    pub machine: &'a syntax::Machine,
    pub states: Vec<State<'a>>,
    /// The declared events; none with an outside type.
    pub events: Vec<&'a syn::Variant>,
    /// One for each source of each row, in table order.
    pub rows: Vec<Row<'a>>,
    /// What `start` enters.
    pub start: Entry,
    /// Parts are missing after an error, so the rest may look unused.
    pub has_gaps: bool,
    state_ids: BTreeMap<String, StateId>,
    event_ids: BTreeMap<String, usize>,
}

pub struct State<'a> {
    pub name: Ident,
    pub attrs: &'a syntax::Attributes,
    pub kind: Kind,
    pub accept: bool,
    /// The root is its own parent.
    pub parent: StateId,
    pub children: Vec<StateId>,
    /// The child that a compound state starts in.
    pub initial: StateId,
    /// One past the last descendant.
    pub end: StateId,
    pub fields: Vec<&'a syntax::Field>,
    pub hooks: &'a [Hook],
    /// The rows that leave from here, in table order.
    pub rows: Vec<RowId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Atomic,
    Compound,
    Parallel,
    Final,
}

/// A field, by the state that owns it and its position there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldId {
    pub owner: StateId,
    pub position: usize,
}

pub struct Row<'a> {
    pub syntax: &'a syntax::Row,
    pub source: StateId,
    /// The source as this row spells it.
    pub source_name: &'a Ident,
    /// The events that its trigger can match.
    pub matches: Matches,
    /// The fields that it takes by value, as its source spells them.
    pub moved: Vec<(FieldId, &'a Ident)>,
    /// One for each place that it can lead to.
    pub jumps: Vec<Jump<'a>>,
    /// A row of another region can fire in the same step.
    pub is_joint: bool,
}

/// The way from a row's source to one of its places.
pub struct Jump<'a> {
    pub place: &'a syntax::Place,
    pub target: StateId,
    /// What is exited, and replaced by `entry`.
    pub slot: Slot,
    pub entry: Entry,
    pub values: Vec<(FieldId, &'a Ident, &'a Code)>,
}

/// A part of the configuration that a transition replaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// The active child of this compound state.
    Child(StateId),
    /// This region.
    Region(StateId),
}

impl<'a> Chart<'a> {
    pub fn new(machine: &'a syntax::Machine, errors: &mut Errors) -> Self {
        let mut chart = Self {
            machine,
            states: Vec::new(),
            events: Vec::new(),
            rows: Vec::new(),
            start: Entry::default(),
            has_gaps: false,
            state_ids: BTreeMap::new(),
            event_ids: BTreeMap::new(),
        };
        chart.add_states(errors);
        chart.add_events(errors);
        chart.plan_start(errors);
        chart.add_rows(errors);
        chart.find_joint_rows(errors);
        chart.check_code(errors);
        chart.has_gaps = !errors.is_empty();
        chart
    }

    /// Every state but the root.
    pub fn ids(&self) -> Range<StateId> {
        ROOT + 1..self.states.len()
    }

    /// The state of this name.
    pub fn find(&self, name: &Ident) -> Option<StateId> {
        self.state_ids.get(&name.to_string()).copied()
    }

    /// The state of this name, or an error on the name.
    pub fn resolve(&self, name: &Ident) -> syn::Result<StateId> {
        self.find(name).ok_or_else(|| match self.find_event(name) {
            Some(_) => syn::Error::new(
                name.span(),
                format!("`{name}` is an event, and a state is needed here: `From + {name} => To;`"),
            ),
            None if name == "history" || name == "deep_history" => {
                syn::Error::new(name.span(), format!("say whose history: `{name}(State)`"))
            }
            None => unknown("state", name, self.state_ids.keys(), "declare it in `states`"),
        })
    }

    /// A state and its descendants.
    pub fn subtree(&self, state: StateId) -> Range<StateId> {
        state..self.states[state].end
    }

    /// Whether `inner` is `outer` or a descendant of it.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// A state and its ancestors, innermost first and the root last.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| {
            (state != ROOT).then(|| self.states[state].parent)
        })
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.lineage(a).find(|&outer| self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// The child of `outer` that contains `inner`, if it is a descendant.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage(inner).find(|&state| state != ROOT && self.states[state].parent == outer)
    }

    /// Whether two states can be active together.
    pub fn can_coexist(&self, a: StateId, b: StateId) -> bool {
        let common = self.common_ancestor(a, b);
        common == a || common == b || self.states[common].kind == Kind::Parallel
    }

    pub fn is_region(&self, state: StateId) -> bool {
        self.states[self.states[state].parent].kind == Kind::Parallel
    }

    /// The slot that a state stands in.
    pub fn slot_of(&self, state: StateId) -> Slot {
        if self.is_region(state) {
            Slot::Region(state)
        } else {
            Slot::Child(self.states[state].parent)
        }
    }

    /// The state that has this slot, and stays active when it is replaced.
    pub fn owner_of(&self, slot: Slot) -> StateId {
        match slot {
            Slot::Child(parent) => parent,
            Slot::Region(region) => self.states[region].parent,
        }
    }

    /// The states that can be active in a slot.
    pub fn within(&self, slot: Slot) -> Range<StateId> {
        match slot {
            Slot::Child(parent) => parent + 1..self.states[parent].end,
            Slot::Region(region) => self.subtree(region),
        }
    }

    /// Whether some configuration completes this state.
    pub fn can_complete(&self, state: StateId) -> bool {
        let State { kind, children, .. } = &self.states[state];
        match kind {
            Kind::Parallel => children.iter().all(|&region| self.can_complete(region)),
            _ => self.finals(state).next().is_some(),
        }
    }

    /// The `final` children of a state.
    pub fn finals(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self.states[state]
            .children
            .iter()
            .copied()
            .filter(|&child| self.states[child].kind == Kind::Final)
    }

    pub fn field(&self, id: FieldId) -> &'a syntax::Field {
        self.states[id.owner].fields[id.position]
    }

    pub fn fields_of(&self, owner: StateId) -> impl Iterator<Item = FieldId> + use<> {
        (0..self.states[owner].fields.len()).map(move |position| FieldId { owner, position })
    }

    /// The fields that code in this state can name: its own and its ancestors'.
    pub fn visible_fields(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        self.lineage(state).flat_map(|owner| self.fields_of(owner))
    }

    pub fn rows_of(&self, state: StateId) -> impl Iterator<Item = (RowId, &Row<'a>)> {
        self.states[state].rows.iter().map(|&id| (id, &self.rows[id]))
    }

    /// Whether a row exits this state, wherever it leads.
    pub fn always_exits(&self, row: &Row, state: StateId) -> bool {
        let exits = |jump: &Jump| self.within(jump.slot).contains(&state);
        !row.jumps.is_empty() && row.jumps.iter().all(exits)
    }

    /// Whether a condition does not match while this jump's target is active.
    pub fn yields_to_target(&self, row: &Row, jump: &Jump) -> bool {
        row.is_condition()
            && row.syntax.attrs.reenter.is_none()
            && !self.contains(jump.target, row.source)
            && self.can_coexist(row.source, jump.target)
    }
}

impl<'a> State<'a> {
    pub fn hook(&self, name: &str) -> Option<&'a Hook> {
        self.hooks.iter().find(|hook| hook.name == name)
    }
}

impl Row<'_> {
    pub fn is_condition(&self) -> bool {
        matches!(self.syntax.trigger, Trigger::Condition)
    }

    pub fn is_done(&self) -> bool {
        matches!(self.syntax.trigger, Trigger::Done(_))
    }

    /// It has neither a guard nor scores, which may have no winner.
    pub fn is_unguarded(&self) -> bool {
        self.syntax.guard.is_none() && !self.chooses()
    }

    /// Its target is `best` or `weighted`.
    pub fn chooses(&self) -> bool {
        matches!(self.syntax.target, Target::Choice { .. })
    }

    pub fn takes_best(&self) -> bool {
        matches!(self.syntax.target, Target::Choice { roll: None, .. })
    }

    pub fn defers(&self) -> bool {
        matches!(self.syntax.target, Target::Defer(_))
    }

    /// The pattern of a row that an event triggers.
    pub fn pattern(&self) -> Option<&syn::Pat> {
        match &self.syntax.trigger {
            Trigger::Event(pattern) => Some(pattern),
            _ => None,
        }
    }
}
