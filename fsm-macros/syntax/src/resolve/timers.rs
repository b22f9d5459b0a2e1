//! The names of timers, and the code that may use them.

use std::collections::HashMap;

use crate::errors::{Errors, unknown};
use fsm_model::{ROOT, RowId, StateId};
use heck::ToUpperCamelCase;
use proc_macro2::Ident;
use syn::ext::IdentExt;

use super::Resolved;

impl Resolved<'_> {
    /// Each timer's name gives a variant of an enum, and means one running timer at a time.
    pub(super) fn check_timers(&self, errors: &mut Errors) {
        let mut positions: HashMap<String, usize> = HashMap::new();
        let mut by_variant: Vec<Vec<(RowId, &Ident)>> = Vec::new();
        for id in self.row_ids() {
            let Some(name) = &self.row(id).syntax.attrs.timer else {
                continue;
            };
            let variant = name.unraw().to_string().to_upper_camel_case();
            if syn::parse_str::<Ident>(&variant).is_err() {
                let message = format!(
                    "a timer's name becomes a variant in CamelCase, which `{name}` cannot; choose another"
                );
                errors.at(name.span(), message);
                continue;
            }
            if errors.is_full() {
                return;
            }
            let position = *positions.entry(variant).or_insert(by_variant.len());
            by_variant.resize(positions.len(), Vec::new());
            let namesakes = &mut by_variant[position];
            for &(other, first) in namesakes.iter() {
                if first != name {
                    errors.duplicate("timer", name, first, "spell both the same, or rename one");
                    break;
                } else if self.can_coexist(self[id].source, self[other].source) {
                    let (a, b) = (self.row(other).source_name, self.row(id).source_name);
                    let message = if a == b {
                        format!(
                            "`{a}` has two timers named `{name}`; rename one, or start the second row with `else` to share the first one's timer"
                        )
                    } else {
                        format!(
                            "`{a}` and `{b}` can be active together, so `{name}` would name two timers; give each its own row and name"
                        )
                    };
                    errors.at(name.span(), message);
                    break;
                }
            }
            namesakes.push((id, name));
        }
    }

    /// Code in `state` names a timer, which must be that of the state or of an ancestor.
    pub(super) fn check_timer_use(&self, state: StateId, name: &Ident, errors: &mut Errors) {
        if self.find_timer(state, name).is_some() {
            return;
        }
        let is_named = |row: &crate::Row| row.attrs.timer.as_ref() == Some(name);
        if let Some(id) = self.row_ids().find(|&id| is_named(self.row(id).syntax)) {
            let owner = &self[self[id].source].name;
            let user = match state {
                ROOT => "code outside it".to_owned(),
                _ => format!("code of `{}`", self[state].name),
            };
            let message = format!(
                "the timer `{name}` runs only while `{owner}` is active, so {user} cannot use it; move this into a row or a hook of `{owner}`, or the timer's row to a state around both"
            );
            errors.at(name.span(), message);
        } else if !self.machine.rows.iter().any(is_named) {
            let known = self.machine.rows.iter().filter_map(|row| row.attrs.timer.as_ref());
            let fix = format!("name it with `#[fsm(timer = {name})]` before its row");
            errors.undeclared(name, unknown("timer", name, known, &fix));
        }
    }
}
