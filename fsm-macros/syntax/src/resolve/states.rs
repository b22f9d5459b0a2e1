//! Numbers the states, and checks their marks and fields.

use crate::errors::{Errors, unknown};
use crate::{self as syntax, Attributes, Body};
use fsm_model::{Kind, ROOT, State, StateId};
use proc_macro2::{Ident, Span};
use quote::format_ident;

use super::size::MAX_FIELDS;
use super::{Resolved, StateTokens};

impl<'a> Resolved<'a> {
    /// The state of this name, or nothing once an error on the name is noted.
    pub fn resolve(&self, name: &Ident, errors: &mut Errors) -> Option<StateId> {
        let state = self.find(name);
        if state.is_some() || errors.is_full() {
            return state;
        }
        let message = match name.to_string().as_str() {
            _ if self.find_event(name).is_some() => {
                format!("`{name}` is an event, and a state is needed here: `From + {name} => To;`")
            }
            "history" | "deep_history" => format!("say whose history: `{name}(State)`"),
            "push" => "say what to push: `push State`".to_owned(),
            _ => {
                let known = self.ids().map(|state| &self[state].name);
                errors.undeclared(name, unknown("state", name, known, "declare it in `states`"));
                return None;
            }
        };
        errors.at(name.span(), message);
        None
    }

    pub(super) fn add_states(&mut self, errors: &mut Errors) {
        let machine = self.machine;
        self.add_state(machine.name.clone(), &machine.attrs, Kind::Compound, ROOT);
        if machine.body.states.is_empty() {
            // The parser has said so. A stand-in lets the types be generated.
            let name = Ident::new("Missing", Span::call_site());
            self.add_state(name, &machine.attrs, Kind::Atomic, ROOT);
        }
        self.add_members(ROOT, &machine.body, errors);
    }

    fn add_state(
        &mut self,
        name: Ident,
        attrs: &'a Attributes,
        kind: Kind,
        parent: StateId,
    ) -> StateId {
        let id = StateId::new(self.states.len());
        let end = StateId::new(id.index() + 1);
        let state =
            State { name: name.to_string(), kind, parent, initial: id, end, ..State::default() };
        self.chart.states.push(state);
        self.state_tokens.push(StateTokens { name, attrs, fields: Vec::new(), hooks: &[] });
        if id != ROOT {
            self.chart[parent].children.push(id);
        }
        id
    }

    fn add_members(&mut self, parent: StateId, body: &'a Body, errors: &mut Errors) {
        self.state_tokens[parent.index()].hooks = &body.hooks;
        self.add_fields(parent, body, errors);

        let mut initial: Option<StateId> = None;
        for state in &body.states {
            let name = self.claim_name(&state.name, errors);
            let kind = self.kind_of(state, parent, errors);
            let id = self.add_state(name, &state.attrs, kind, parent);
            self.chart[id].accept = state.accept.is_some();
            self.add_members(id, &state.body, errors);

            let Some(mark) = state.initial else { continue };
            let message = match initial {
                _ if self.is_region(id) => "a region cannot be `initial`, because all regions are entered together; remove the mark".to_owned(),
                Some(first) => format!("`{}` is already `initial`; mark only one of these siblings", self[first].name),
                None => {
                    initial = Some(id);
                    continue;
                }
            };
            errors.at(mark, message);
        }
        let end = StateId::new(self.states.len());
        let state = &mut self.chart[parent];
        state.initial = initial.or(state.children.first().copied()).unwrap_or(parent);
        state.end = end;
    }

    fn add_fields(&mut self, state: StateId, body: &'a Body, errors: &mut Errors) {
        for field in &body.fields {
            let name = &field.name;
            if self.visible_fields(state).nth(MAX_FIELDS - 1).is_some() {
                let message = format!(
                    "a state has at most {MAX_FIELDS} fields, with those of its ancestors; gather them in a struct"
                );
                return errors.at(name.span(), message);
            }
            if let Some(first) = self.find_field(state, name) {
                let fix = "rename one, since a state sees its ancestors' fields too";
                errors.duplicate("field", name, &self.field(first).name, fix);
                continue;
            }
            self.state_tokens[state.index()].fields.push(field);
            self.chart[state].has_machine |= field.machine.is_some();
        }
    }

    /// The name for the next state, or one made unique if it is taken.
    fn claim_name(&mut self, name: &Ident, errors: &mut Errors) -> Ident {
        let index = self.states.len();
        let Some(first) = self.find(name) else {
            self.state_positions.insert(name.to_string(), index);
            return name.clone();
        };
        let fix = "rename one, since rows name states without a path";
        errors.duplicate("state", name, &self.state(first).name, fix);
        self.repeated_states.push(first);
        format_ident!("Repeated{index}")
    }

    fn kind_of(&self, state: &syntax::State, parent: StateId, errors: &mut Errors) -> Kind {
        let name = &state.name;
        let first_child = state.body.states.first();
        match (state.final_mark, state.parallel, first_child) {
            (Some(mark), Some(_), _) => errors.at(mark, "a state is `parallel` or `final`, not both"),
            (Some(_), _, Some(child)) => errors.at(child.name.span(), format!("`{name}` is `final`, so it has no children; move this state out, or remove `final`")),
            (Some(mark), ..) if self[parent].kind == Kind::Parallel => {
                errors.at(mark, format!("a region cannot be `final`; give it a final child: `{name} {{ Working, final Finished }}`"));
            }
            (Some(_), ..) => return Kind::Final,
            (None, Some(mark), None) => errors.at(mark, format!("a parallel state needs regions: `parallel {name} {{ Left {{ … }}, Right {{ … }} }}`")),
            _ => {}
        }
        match first_child {
            None => Kind::Atomic,
            Some(_) if state.parallel.is_some() => Kind::Parallel,
            Some(_) => Kind::Compound,
        }
    }
}
