//! The names of generated types, members and locals.

use std::collections::{HashMap, HashSet};

use fsm_model::{Kind, ROOT, Slot, StateId};
use fsm_syntax::resolve::{FieldId, Resolved};
use heck::ToSnakeCase;
use proc_macro2::{Ident, Span};

use crate::ident;

pub struct Names {
    pub id: Ident,
    pub event: Ident,
    /// The enum of the named timers.
    pub timer: Ident,
    /// The enum of the events that can be deferred.
    pub deferred_event: Ident,
    /// The machine's own members, kept clear of the user's fields.
    pub state: Ident,
    pub leaf: Ident,
    pub clocks: Ident,
    pub history: Ident,
    pub deferred: Ident,
    /// What generated code calls each context parameter: its own name, unless something can hide it.
    pub context: Vec<Ident>,
    states: Vec<StateNames>,
}

struct StateNames {
    /// Its name with the macro's hygiene, which an editor does not take for the user's.
    name: Ident,
    /// Its name in snake case, unlike that of any other state.
    stem: String,
    /// The enum of its children.
    children: Ident,
    /// The member of its parent that holds it.
    member: Ident,
    fields: Vec<FieldNames>,
}

struct FieldNames {
    /// The local that borrows it: its own name, unless something can hide that.
    borrowed: Ident,
    /// Its name, unlike that of any field that can be active with it.
    stem: String,
}

impl Names {
    pub fn new(chart: &Resolved) -> Self {
        let machine = chart.machine;
        let prefix = plain(&machine.name);
        let typed = |chosen: &Option<Ident>, suffix: &str| {
            chosen.clone().unwrap_or_else(|| ident(&format!("{prefix}{suffix}")))
        };
        let own_member = |name: &str| free_name(name, |name| has_field(chart, ROOT, name));

        let mut bound = HashSet::new();
        for row in &machine.rows {
            bound.extend(row.bindings().iter().map(|binding| plain(&binding.name)));
        }
        // A guard with `let` keeps its shared loans in scope for the rest of its row.
        let mut is_read = HashSet::new();
        let mut is_polled = HashSet::new();
        for id in chart.row_ids() {
            for guard in chart.row(id).syntax.guard.iter().filter(|guard| guard.has_let) {
                is_read.extend(guard.code.names().map(str::to_owned));
                is_polled.extend(
                    guard.code.names().filter(|_| chart[id].is_condition()).map(str::to_owned),
                );
            }
        }
        let mut owners: HashMap<String, usize> = HashMap::new();
        for state in chart.subtree(ROOT).iter() {
            for hook in chart.state(state).hooks {
                bound.extend(hook.params.iter().map(plain));
            }
            for field in &chart.state(state).fields {
                *owners.entry(plain(&field.name)).or_default() += 1;
            }
        }

        let mut context = Vec::new();
        for param in &machine.params {
            let name = plain(&param.name);
            let is_hidden =
                bound.contains(&name) || is_polled.contains(&name) || owners.contains_key(&name);
            context.push(if is_hidden {
                ident(&format!("{name}_context"))
            } else {
                param.name.clone()
            });
        }

        let mut names = Self {
            id: typed(&machine.attrs.id, "Id"),
            event: typed(&machine.attrs.event, "Event"),
            timer: typed(&None, "Timer"),
            deferred_event: ident(&format!("__{prefix}Deferred")),
            state: own_member("state"),
            leaf: own_member("leaf"),
            clocks: own_member("clocks"),
            history: own_member("history"),
            deferred: own_member("deferred"),
            context,
            states: Vec::new(),
        };
        let mut stems = HashSet::new();
        let mut region_members = HashSet::new();
        for state in chart.subtree(ROOT).iter() {
            let name = &chart.state(state).name;
            let parent = chart[state].parent;
            let snake = snake_case(&plain(name));
            let mut stem = if state == ROOT { "machine".to_owned() } else { snake.clone() };
            while !stems.insert(stem.clone()) {
                stem.push('_');
            }
            let member = match chart[parent].kind {
                _ if parent == ROOT => names.state.clone(),
                Kind::Parallel => free_name(&snake, |name| {
                    has_field(chart, parent, name)
                        || !region_members.insert((parent, name.to_owned()))
                }),
                _ => free_name("child", |name| has_field(chart, parent, name)),
            };
            let children = match state {
                ROOT => typed(&machine.attrs.state, "State"),
                _ => ident(&format!("{prefix}{}State", plain(name))),
            };
            let mut fields = Vec::new();
            for field in &chart.state(state).fields {
                let name = plain(&field.name);
                let is_shared = owners[&name] > 1 && chart.enclosing_region(state) != ROOT;
                fields.push(FieldNames {
                    borrowed: match bound.contains(&name) || is_read.contains(&name) {
                        true => ident(&format!("{name}_field")),
                        false => field.name.clone(),
                    },
                    stem: if is_shared { format!("{name}_of_{stem}") } else { name },
                });
            }
            names.states.push(StateNames { name: generated(name), stem, children, member, fields });
        }
        names
    }

    /// A state's name for use in generated code.
    pub fn of(&self, state: StateId) -> &Ident {
        &self.states[state.index()].name
    }

    /// The enum of a compound state's children.
    pub fn children_enum(&self, state: StateId) -> &Ident {
        &self.states[state.index()].children
    }

    /// The struct of a region that is more than a choice of children.
    pub fn region_struct(&self, region: StateId) -> Ident {
        ident(&format!("{}{}Region", plain(self.of(ROOT)), plain(self.of(region))))
    }

    /// The member of its parent that holds a state.
    pub fn member(&self, state: StateId) -> &Ident {
        &self.states[state.index()].member
    }

    /// The machine's member with the paused children of a state.
    pub fn stack(&self, parent: StateId) -> Ident {
        self.about("__paused_in", parent)
    }

    /// A local about a state, such as `in_alert`.
    pub fn about(&self, prefix: &str, state: StateId) -> Ident {
        ident(&self.function(prefix, state))
    }

    /// A private function about a state, such as `__enter_idle`.
    pub fn function(&self, prefix: &str, state: StateId) -> String {
        format!("{prefix}_{}", self.states[state.index()].stem)
    }

    /// The local that borrows what stands in a slot.
    pub fn slot_local(&self, slot: Slot) -> Ident {
        match slot {
            Slot::Child(ROOT) => ident("state"),
            Slot::Child(parent) => self.about("in", parent),
            Slot::Region(region) => self.about("region", region),
        }
    }

    /// The local that borrows a field.
    pub fn field_local(&self, field: FieldId) -> &Ident {
        &self.states[field.owner.index()].fields[field.position].borrowed
    }

    /// A local that owns a field, such as `new_doubt`.
    pub fn owned_field(&self, prefix: &str, field: FieldId) -> Ident {
        ident(&format!("{prefix}_{}", self.states[field.owner.index()].fields[field.position].stem))
    }
}

/// The same name, as the macro's own token.
pub fn generated(name: &Ident) -> Ident {
    // The macro's tokens are of edition 2024, in which `gen` is a keyword.
    let mut name = if name == "gen" { Ident::new_raw("gen", name.span()) } else { name.clone() };
    name.set_span(Span::call_site());
    name
}

/// A name as text, without a prefix such as `r#`.
pub fn plain(name: &Ident) -> String {
    let mut text = name.to_string();
    text.drain(..text.find('#').map_or(0, |at| at + 1));
    text
}

/// `OnGround` as `on_ground`, `HTTPLink` as `http_link`, and `P2A` as `p2_a`.
pub fn snake_case(name: &str) -> String {
    // heck starts no word after a digit unless a lower-case letter is next to it.
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(|last: char| last.is_numeric()) {
            words.push('_');
        }
        words.push(letter);
    }
    let snake = words.to_snake_case();
    if snake.starts_with(char::is_alphabetic) { snake } else { name.to_lowercase() }
}

fn has_field(chart: &Resolved, state: StateId, name: &str) -> bool {
    chart.state(state).fields.iter().any(|field| plain(&field.name) == name)
}

/// `wanted`, with underscores added while it is taken, and raw if it is a keyword.
pub fn free_name(wanted: &str, mut is_taken: impl FnMut(&str) -> bool) -> Ident {
    let mut name = wanted.to_owned();
    while matches!(name.as_str(), "self" | "super" | "crate" | "_") || is_taken(&name) {
        name.push('_');
    }
    let word = ident(&name);
    let is_keyword = || name == "gen" || syn::parse2::<Ident>(quote!(#word)).is_err();
    if name != "child" && is_keyword() { Ident::new_raw(&name, Span::call_site()) } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_are_named_in_snake_case() {
        let names = ["Legs", "OnGround", "HTTPLink", "Player2Input", "Left_Hand", "P2A"];
        let expected = ["legs", "on_ground", "http_link", "player2_input", "left_hand", "p2_a"];
        assert_eq!(names.map(snake_case), expected);
    }

    #[test]
    fn a_keyword_is_still_a_name() {
        let names =
            ["move", "gen", "self", "legs"].map(|name| free_name(name, |_| false).to_string());
        assert_eq!(names, ["r#move", "r#gen", "self_", "legs"]);
    }
}
