//! The fields that a row takes from its source by value.

use proc_macro2::Ident;

use super::{Chart, FieldId, Jump, Row, StateId};
use crate::errors::unknown;
use crate::syntax::{Source, text};

impl<'a> Chart<'a> {
    pub(super) fn moved(
        &self,
        source: &'a Source,
        state: StateId,
        jumps: &[Jump],
    ) -> syn::Result<Vec<(FieldId, &'a Ident)>> {
        let mut moved = Vec::new();
        for name in &source.moved {
            let Some(field) =
                self.visible_fields(state).find(|&field| self.field(field).name == *name)
            else {
                let known = self.visible_fields(state).map(|field| &self.field(field).name);
                return Err(unknown(
                    "field",
                    name,
                    known,
                    &format!("neither `{}` nor an ancestor declares it", source.name),
                ));
            };
            if jumps.is_empty()
                || !jumps.iter().all(|jump| self.within(jump.slot).contains(&field.owner))
            {
                let owner = &self.states[field.owner].name;
                let message = format!(
                    "this row does not leave `{owner}`, so it cannot take `{name}`; remove it here, and use it as `*{name}`"
                );
                return Err(syn::Error::new(name.span(), message));
            }
            if moved.iter().any(|(earlier, _)| *earlier == field) {
                return Err(syn::Error::new(
                    name.span(),
                    format!("`{name}` is named twice; remove one"),
                ));
            }
            moved.push((field, name));
        }
        Ok(moved)
    }

    /// `Loading + Loaded => Ready { bytes }` would hand on a reference to a field that is dropped.
    pub(super) fn check_unmoved(&self, row: &Row) -> syn::Result<()> {
        for jump in &row.jumps {
            for &(_, name, value) in &jump.values {
                let is_left = |field: FieldId| {
                    self.field(field).name == *name
                        && self.within(jump.slot).contains(&field.owner)
                        && !row.moved.iter().any(|(moved, _)| *moved == field)
                };
                if self.visible_fields(row.source).any(is_left)
                    && *name == text(value)
                    && !row.syntax.bindings().iter().any(|binding| binding.name == *name)
                {
                    let source = row.source_name;
                    let message = format!(
                        "to hand `{name}` on, take it from the source: `{source} {{ {name} }}`"
                    );
                    return Err(syn::Error::new(value.span, message));
                }
            }
        }
        Ok(())
    }
}
