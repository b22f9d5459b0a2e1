//! Numbers the states, and checks their marks and fields.

use proc_macro2::{Ident, Span};
use quote::format_ident;

use super::size::MAX_FIELDS;
use super::{Chart, Kind, ROOT, State, StateId};
use crate::errors::Errors;
use crate::syntax::{self, Attributes, Body};

impl<'a> Chart<'a> {
    pub(super) fn add_states(&mut self, errors: &mut Errors) {
        let machine = self.machine;
        self.push(
            machine.name.clone(),
            &machine.attrs,
            Kind::Compound,
            ROOT,
            &machine.body,
            errors,
        );
        self.add_children(ROOT, &machine.body, errors);
        if machine.body.states.is_empty() {
            // The parser has said so. A stand-in lets the types be generated.
            let name = Ident::new("Missing", Span::call_site());
            self.states.push(State {
                name,
                kind: Kind::Atomic,
                fields: Vec::new(),
                hooks: &[],
                children: Vec::new(),
                rows: Vec::new(),
                end: 2,
                ..self.states[ROOT]
            });
            let root = &mut self.states[ROOT];
            (root.children, root.initial, root.end) = (vec![1], 1, 2);
        }
    }

    fn add_children(&mut self, parent: StateId, body: &'a Body, errors: &mut Errors) {
        let mut initial: Option<StateId> = None;
        for state in &body.states {
            let id = self.states.len();
            let name = self.claim_name(&state.name, id, errors);
            let kind = self.kind_of(state, parent, errors);
            self.push(name, &state.attrs, kind, parent, &state.body, errors);
            self.states[id].accept = state.accept.is_some();
            self.states[parent].children.push(id);
            self.add_children(id, &state.body, errors);

            let Some(mark) = state.initial else { continue };
            match initial {
                _ if self.is_region(id) => errors.at(mark, "a region cannot be `initial`, because all regions are entered together; remove the mark"),
                Some(first) => errors.at(mark, format!("`{}` is already `initial`; mark only one of these siblings", self.states[first].name)),
                None => initial = Some(id),
            }
        }
        let end = self.states.len();
        let state = &mut self.states[parent];
        state.initial = initial.or(state.children.first().copied()).unwrap_or(parent);
        state.end = end;
    }

    /// The name, or one made unique if it is taken.
    fn claim_name(&mut self, name: &Ident, id: StateId, errors: &mut Errors) -> Ident {
        match self.find(name) {
            Some(first) => {
                errors.duplicate(
                    "state",
                    name,
                    &self.states[first].name,
                    "rename one, since rows name states without a path",
                );
                format_ident!("Repeated{id}")
            }
            None => {
                self.state_ids.insert(name.to_string(), id);
                name.clone()
            }
        }
    }

    fn kind_of(&self, state: &syntax::State, parent: StateId, errors: &mut Errors) -> Kind {
        let name = &state.name;
        let first_child = state.body.states.first();
        match (state.is_final, state.parallel, first_child) {
            (Some(mark), Some(_), _) => errors.at(mark, "a state is `parallel` or `final`, not both"),
            (Some(_), _, Some(child)) => errors.at(child.name.span(), format!("`{name}` is `final`, so it has no children; move this state out, or remove `final`")),
            (Some(mark), ..) if self.states[parent].kind == Kind::Parallel => {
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

    fn push(
        &mut self,
        name: Ident,
        attrs: &'a Attributes,
        kind: Kind,
        parent: StateId,
        body: &'a Body,
        errors: &mut Errors,
    ) {
        let id = self.states.len();
        let (children, fields, rows) = (Vec::new(), Vec::new(), Vec::new());
        self.states.push(State {
            name,
            attrs,
            kind,
            accept: false,
            parent,
            children,
            initial: id,
            end: id + 1,
            fields,
            hooks: &body.hooks,
            rows,
        });

        for field in &body.fields {
            let name = &field.name;
            if self.visible_fields(id).nth(MAX_FIELDS - 1).is_some() {
                let message = format!(
                    "a state has at most {MAX_FIELDS} fields, with those of its ancestors; gather them in a struct"
                );
                return errors.at(name.span(), message);
            }
            if let Some(first) =
                self.visible_fields(id).map(|id| self.field(id)).find(|first| first.name == *name)
            {
                errors.duplicate(
                    "field",
                    name,
                    &first.name,
                    "rename one, since a state sees its ancestors' fields too",
                );
                continue;
            }
            self.states[id].fields.push(field);
        }
    }
}
