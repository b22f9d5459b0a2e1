//! The values that a target gives to the fields of the states that it enters.

use crate::Place;
use crate::errors::{Errors, unknown};
use fsm_model::{StateId, Transition};
use proc_macro2::Ident;

use super::{FieldId, Resolved, Value};

impl<'a> Resolved<'a> {
    /// The fields of all the states that a transition may enter.
    pub(super) fn entered_fields(&self, transition: &Transition) -> Vec<FieldId> {
        let mut fields = Vec::new();
        for entry in transition.entries() {
            fields.extend(self.fields_of(entry.state));
        }
        fields
    }

    /// Finds the field of each value, and reports the fields that are left without one.
    pub(super) fn values_of(
        &self,
        transition: &Transition,
        places: &'a [Place],
        errors: &mut Errors,
    ) -> Vec<Value<'a>> {
        let entered = self.entered_fields(transition);
        let mut values: Vec<Value> = Vec::new();
        let mut is_spelt_right = true;
        for (place, target) in places.iter().zip(transition.targets()) {
            for (name, code) in &place.values {
                match self.given_field(name, &entered, target, errors) {
                    Some(field) if values.iter().any(|given| given.field == field) => {
                        errors.at(
                            name.span(),
                            format!("`{name}` is given a value twice; remove one"),
                        );
                        is_spelt_right = false;
                    }
                    Some(field) => values.push(Value { field, name, code }),
                    None => is_spelt_right = false,
                }
            }
        }
        // A misspelt name is likely the missing one.
        if is_spelt_right {
            for field in entered {
                if self.needs_value(field) && !values.iter().any(|given| given.field == field) {
                    self.report_missing(field, transition, places, errors);
                }
            }
        }
        values
    }

    /// Whether a field has no default, so that whoever enters its state gives it a value.
    pub fn needs_value(&self, field: FieldId) -> bool {
        self.field(field).default.is_none() && self.field(field).machine.is_none()
    }

    fn report_missing(
        &self,
        field: FieldId,
        transition: &Transition,
        places: &[Place],
        errors: &mut Errors,
    ) {
        let nearest =
            transition.targets().position(|target| !self.are_orthogonal(field.owner, target));
        let place = &places[nearest.unwrap_or(0)];
        let name = &self.field(field).name;
        let owner = &self[field.owner].name;
        let enters = if place.history.is_some() { "may enter" } else { "enters" };
        let message = format!(
            "this row {enters} `{owner}`, whose field `{name}` has no default; add `{{ {name}: … }}` after the target, or give the field a default"
        );
        errors.at(place.name.span(), message);
    }

    /// The one field of this name among those that are `entered`.
    ///
    /// Those around and inside the `target` come before those of other regions.
    fn given_field(
        &self,
        name: &Ident,
        entered: &[FieldId],
        target: StateId,
        errors: &mut Errors,
    ) -> Option<FieldId> {
        if errors.is_full() {
            return None;
        }
        let mut found = entered.to_vec();
        found.retain(|&field| self.field(field).name == *name);
        let is_near = |field: &FieldId| !self.are_orthogonal(field.owner, target);
        if found.iter().any(is_near) {
            found.retain(is_near);
        }
        let owner = |field: FieldId| &self[field.owner].name;
        let message = match (&found[..], self.find_field(target, name)) {
            (&[field], _) if self.field(field).machine.is_none() => return Some(field),
            ([_], _) => format!(
                "the inner machine `{name}` starts by itself, so it takes no value; give the state a field, and pass that as an argument"
            ),
            (&[a, b, ..], _) => format!(
                "`{name}` is ambiguous: this row may enter both `{}` and `{}`, which each have one; rename one of them",
                owner(a),
                owner(b)
            ),
            ([], Some(kept)) => format!(
                "this row stays inside `{}`, so it gives no value for `{name}`; assign it in the action: `do {{ *{name} = …; }}`",
                owner(kept)
            ),
            ([], None) => {
                let known = entered.iter().map(|&field| &self.field(field).name);
                let fix = "no state that this row enters declares it";
                errors.undeclared(name, unknown("field", name, known, fix));
                return None;
            }
        };
        errors.at(name.span(), message);
        None
    }
}
