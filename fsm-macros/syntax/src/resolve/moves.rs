//! The fields that a row takes from its source by value.

use crate::errors::{Errors, unknown};
use crate::{Source, text};
use fsm_model::{Row, TransitionKind};
use proc_macro2::Ident;

use super::{FieldId, Resolved, RowTokens, Value};

impl<'a> Resolved<'a> {
    /// Finds the fields that `source` names. Says whether the row is sound with them.
    ///
    /// The rows of a chain with `else` share one list, so there a row takes only what it can.
    pub(super) fn add_moves(
        &self,
        row: &Row,
        tokens: &mut RowTokens<'a>,
        source: &'a Source,
        is_in_chain: bool,
        errors: &mut Errors,
    ) -> bool {
        for (at, name) in source.moved.iter().enumerate() {
            let Some(field) = self.find_field(row.source, name) else {
                let known = self.visible_fields(row.source).map(|field| &self.field(field).name);
                let fix = format!("neither `{}` nor an ancestor declares it", source.name);
                errors.undeclared(name, unknown("field", name, known, &fix));
                return false;
            };
            let message = if source.moved[..at].contains(name) {
                format!("`{name}` is named twice; remove one")
            } else if self.field(field).machine.is_some() {
                format!(
                    "the inner machine `{name}` ends with its state, so no row can take it; remove it here, and the action can still read it"
                )
            } else if self.always_exits(row, field.owner) {
                tokens.moved.push((field, name));
                continue;
            } else if is_in_chain {
                continue;
            } else {
                self.cannot_take(row, field, name)
            };
            errors.at(name.span(), message);
            return false;
        }
        errors.keep(self.check_unmoved(row, tokens)).is_some()
    }

    /// Some row of a chain must take each field that a source names. Its rows start at `first`.
    pub(super) fn check_chain_moves(&self, first: usize, sources: &[Source], errors: &mut Errors) {
        for (at, source) in sources.iter().enumerate() {
            let row = &self.rows[first + at];
            for name in &source.moved {
                let mut chain = self.row_tokens[first + at..].iter().step_by(sources.len());
                if !chain.any(|tokens| tokens.moved.iter().any(|(_, moved)| *moved == name))
                    && let Some(field) = self.find_field(row.source, name)
                {
                    errors.at(name.span(), self.cannot_take(row, field, name));
                }
            }
        }
    }

    fn cannot_take(&self, row: &Row, field: FieldId, name: &Ident) -> String {
        let owner = &self[field.owner].name;
        let pauses = row.transitions.iter().any(|transition| {
            transition.kind == TransitionKind::Push
                && self.within(transition.slot).contains(field.owner)
        });
        if pauses {
            format!(
                "`push` keeps `{owner}` with its fields, so this row cannot take `{name}`; remove it here, and use `{name}.clone()`"
            )
        } else {
            format!(
                "this row does not leave `{owner}`, so it cannot take `{name}`; remove it here, and use it as `*{name}`"
            )
        }
    }

    /// `Loading + Loaded => Ready { bytes }` would hand on a reference to a field that is dropped.
    fn check_unmoved(&self, row: &Row, tokens: &RowTokens) -> syn::Result<()> {
        for (transition, values) in row.transitions.iter().zip(&tokens.values) {
            for &Value { name, code, .. } in values {
                let Some(field) = self.find_field(row.source, name) else {
                    continue;
                };
                let is_left_behind = self.within(transition.slot).contains(field.owner)
                    && !tokens.moved.iter().any(|(moved, _)| *moved == field);
                let is_hidden =
                    || tokens.syntax.bindings().iter().any(|binding| binding.name == *name);
                if !is_left_behind || *name != text(code) || is_hidden() {
                    continue;
                }
                let source = tokens.source_name;
                let owner = &self[field.owner].name;
                let message = match transition.kind {
                    TransitionKind::Push => format!(
                        "`push` keeps `{owner}` with its fields, so give the target a copy: `{name}: {name}.clone()`"
                    ),
                    _ => format!(
                        "to hand `{name}` on, take it from the source: `{source} {{ {name} }}`"
                    ),
                };
                return Err(syn::Error::new(code.span, message));
            }
        }
        Ok(())
    }
}
