//! The names of generated types, members and locals.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::ext::IdentExt;

use crate::chart::{Chart, FieldId, Kind, ROOT, Slot, StateId};

pub struct Names {
    pub id: Ident,
    pub event: Ident,
    /// The enum of the events that can be deferred.
    pub deferred_event: Ident,
    /// The machine's own members, kept clear of the user's fields.
    pub state: Ident,
    pub clocks: Ident,
    pub history: Ident,
    pub deferred: Ident,
    /// What generated code calls each context parameter: its own name, unless something can hide it.
    pub context: Vec<Ident>,
    /// For each state, the enum of its children.
    enums: Vec<Ident>,
    /// For each state, the member of its parent that holds it.
    members: Vec<Ident>,
    /// For each state, its name with the macro's hygiene.
    states: Vec<Ident>,
}

impl Names {
    pub fn new(chart: &Chart) -> Self {
        let machine = chart.machine;
        let typed = |chosen: &Option<Ident>, suffix: &str| {
            chosen.clone().unwrap_or_else(|| join(&[&plain(&machine.name), suffix]))
        };
        let own_member = |name: &str| free_name(name, |name| has_field(chart, ROOT, name));

        let enums = chart.states.iter().enumerate().map(|(id, state)| match id {
            ROOT => typed(&machine.attrs.state, "State"),
            _ => join(&[&plain(&machine.name), &plain(&state.name), "State"]),
        });
        let mut members = vec![own_member("state"); chart.states.len()];
        for (parent, state) in chart.states.iter().enumerate() {
            let mut taken = BTreeSet::new();
            for &child in &state.children {
                let wanted = if state.kind == Kind::Parallel {
                    snake_case(&plain(&chart.states[child].name))
                } else {
                    "child".to_owned()
                };
                members[child] = free_name(&wanted, |name| {
                    has_field(chart, parent, name)
                        || state.kind == Kind::Parallel && !taken.insert(name.to_owned())
                });
            }
        }

        let fields =
            chart.states.iter().flat_map(|state| &state.fields).map(|field| field.name.clone());
        let bindings =
            machine.rows.iter().flat_map(|row| row.bindings()).map(|binding| binding.name);
        let hiding: BTreeSet<_> = fields.chain(bindings).collect();
        let context = machine.params.iter().map(|param| match hiding.contains(&param.name) {
            true => join(&[&plain(&param.name), "_context"]),
            false => param.name.clone(),
        });

        Self {
            id: typed(&machine.attrs.id, "Id"),
            event: typed(&machine.attrs.event, "Event"),
            deferred_event: join(&["__", &plain(&machine.name), "Deferred"]),
            state: own_member("state"),
            clocks: own_member("clocks"),
            history: own_member("history"),
            deferred: own_member("deferred"),
            context: context.collect(),
            enums: enums.collect(),
            members,
            states: chart.states.iter().map(|state| generated(&state.name)).collect(),
        }
    }

    /// The enum of a compound state's children.
    pub fn children_enum(&self, state: StateId) -> &Ident {
        &self.enums[state]
    }

    /// The member of its parent that holds a state.
    pub fn member(&self, state: StateId) -> &Ident {
        &self.members[state]
    }

    /// A state's name for use in generated code, where an editor must not take it for the user's.
    pub fn of(&self, state: StateId) -> &Ident {
        &self.states[state]
    }
}

/// The struct of a region that is more than a choice of children.
pub fn region_struct(chart: &Chart, region: StateId) -> Ident {
    join(&[&plain(&chart.machine.name), &plain(&chart.states[region].name), "Region"])
}

/// The local that holds or borrows a field.
pub fn field_local(chart: &Chart, field: FieldId) -> Ident {
    join(&[&plain(&chart.field(field).name), "_", &field.owner.to_string()])
}

/// The local that holds a target's value for a field.
pub fn value_local(chart: &Chart, field: FieldId) -> Ident {
    join(&[&plain(&chart.field(field).name), "_value"])
}

/// The local that holds or borrows a slot.
pub fn slot_local(slot: Slot) -> Ident {
    match slot {
        Slot::Child(parent) => format_ident!("child{parent}"),
        Slot::Region(region) => format_ident!("region{region}"),
    }
}

/// A private function about a state, such as `__enter_Idle`.
pub fn function(chart: &Chart, purpose: &str, state: StateId) -> Ident {
    match state {
        ROOT => join(&["__machine_", purpose]),
        _ => join(&["__", purpose, "_", &plain(&chart.states[state].name)]),
    }
}

/// The same name, as the macro's own token.
pub fn generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site());
    name
}

/// A name as text, without a prefix such as `r#`.
pub fn plain(name: &Ident) -> String {
    let mut text = name.to_string();
    text.drain(..text.find('#').map_or(0, |at| at + 1));
    text
}

/// `OnGround` as `on_ground`, and `HTTPLink` as `http_link`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = |before: &char| {
            *before != '_'
                && (!before.is_uppercase()
                    || letters.get(at + 1).is_some_and(|after| after.is_lowercase()))
        };
        if letter.is_uppercase() && letters[..at].last().is_some_and(starts_word) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn join(parts: &[&str]) -> Ident {
    Ident::new(&parts.concat(), Span::call_site())
}

fn has_field(chart: &Chart, state: StateId, name: &str) -> bool {
    chart.states[state].fields.iter().any(|field| field.name.unraw() == name)
}

/// `wanted`, with underscores added while it is taken, and raw if it is a keyword.
pub fn free_name(wanted: &str, mut is_taken: impl FnMut(&str) -> bool) -> Ident {
    let mut name = wanted.to_owned();
    while matches!(name.as_str(), "self" | "super" | "crate" | "_") || is_taken(&name) {
        name.push('_');
    }
    let ident = Ident::new(&name, Span::call_site());
    let is_keyword = || name == "gen" || syn::parse2::<Ident>(quote::quote!(#ident)).is_err();
    if name != "child" && is_keyword() { Ident::new_raw(&name, Span::call_site()) } else { ident }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_named_in_snake_case() {
        let names = ["Legs", "OnGround", "HTTPLink", "Player2Input", "Left_Hand"].map(snake_case);
        assert_eq!(names, ["legs", "on_ground", "http_link", "player2_input", "left_hand"]);
    }

    #[test]
    fn a_keyword_is_still_a_name() {
        let names =
            ["move", "gen", "self", "legs"].map(|name| free_name(name, |_| false).to_string());
        assert_eq!(names, ["r#move", "r#gen", "self_", "legs"]);
    }
}
