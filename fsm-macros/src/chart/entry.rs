//! What a row exits and enters.

use super::{Chart, FieldId, Kind, ROOT, StateId};
use crate::errors::Errors;
use crate::syntax::History;

/// A state to enter, and what to enter inside it.
#[derive(Default)]
pub struct Entry {
    pub state: StateId,
    pub children: Vec<Entry>,
    /// `children` has every child, of which history picks one, or else the initial one.
    pub from_history: bool,
}

impl Entry {
    /// Every state that this may enter, in the order of declaration.
    pub fn states(&self) -> Vec<StateId> {
        self.entries().into_iter().map(|entry| entry.state).collect()
    }

    /// This entry and all those inside it.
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

impl Chart<'_> {
    /// The outermost state that a row enters. It exits whatever stands in that state's slot.
    pub(super) fn outermost_entered(
        &self,
        source: StateId,
        target: StateId,
        reenter: bool,
    ) -> StateId {
        let common = self.common_ancestor(source, target);
        let holder = if reenter {
            let holds_both = |state: StateId| {
                state != source && state != target && self.states[state].kind == Kind::Compound
            };
            self.lineage(common).find(|&state| holds_both(state)).unwrap_or(ROOT)
        } else if common != source && self.states[common].kind == Kind::Parallel {
            return common;
        } else {
            common
        };
        self.child_towards(holder, target).unwrap_or(target)
    }

    /// Enters `state` on the way to `target`, and below that as `history` says.
    pub(super) fn entry(&self, state: StateId, target: StateId, history: Option<History>) -> Entry {
        let node = &self.states[state];
        let towards = self.child_towards(state, target);
        let from_history = node.kind == Kind::Compound && towards.is_none() && history.is_some();
        let enter_child = |child| match towards {
            Some(towards) if towards == child => self.entry(child, target, history),
            Some(_) => self.entry(child, child, None),
            None => self.entry(child, child, history.filter(|&history| history == History::Deep)),
        };
        let children = match node.kind {
            Kind::Compound if !from_history => vec![enter_child(towards.unwrap_or(node.initial))],
            _ => node.children.iter().copied().map(enter_child).collect(),
        };
        Entry { state, children, from_history }
    }

    /// The fields of all the states that an entry may enter.
    pub(super) fn entered_fields(&self, entry: &Entry) -> Vec<FieldId> {
        entry.states().into_iter().flat_map(|state| self.fields_of(state)).collect()
    }

    pub(super) fn plan_start(&mut self, errors: &mut Errors) {
        self.start = self.entry(ROOT, ROOT, None);
        for id in self.entered_fields(&self.start) {
            let field = self.field(id);
            if field.default.is_none() {
                let reason = match id.owner {
                    ROOT => "it belongs to the machine itself".to_owned(),
                    owner => format!("`start` enters `{}`", self.states[owner].name),
                };
                let (name, ty) = (&field.name, crate::syntax::text(&field.ty));
                errors.at(
                    name.span(),
                    format!("`{name}` needs a default, because {reason}: `{name}: {ty} = …`"),
                );
            }
        }
    }
}
