//! Resolves each row's names, and checks what it moves and the values that it gives.

use proc_macro2::{Ident, Span};
use quote::ToTokens;

use super::{Chart, FieldId, Jump, Kind, Matches, ROOT, Row, StateId};
use crate::errors::{Errors, unknown};
use crate::syntax::{self, Events, Place, Source, Target, Trigger, text};

impl<'a> Chart<'a> {
    pub(super) fn add_rows(&mut self, errors: &mut Errors) {
        for row in &self.machine.rows {
            let matches = match &row.trigger {
                Trigger::Event(pattern) => errors.keep(self.matches_of(pattern, row)),
                _ => Some(Matches::Only(Vec::new())),
            };
            let matches =
                matches.filter(|matches| errors.keep(self.check_defer(row, matches)).is_some());
            let targets: Vec<_> = row
                .places()
                .into_iter()
                .map(|place| errors.keep(self.target_of(place)))
                .collect();
            let targets: Option<Vec<_>> = targets.into_iter().collect();

            for source in &row.sources {
                let state = errors.keep(self.source_of(source));
                if let (Some(state), Some(matches), Some(targets)) = (state, &matches, &targets)
                    && let Some(row) = self.row(row, source, state, matches, targets, errors)
                {
                    self.states[state].rows.push(self.rows.len());
                    self.rows.push(row);
                }
            }
        }
    }

    fn row(
        &self,
        row: &'a syntax::Row,
        source: &'a Source,
        state: StateId,
        matches: &Matches,
        targets: &[StateId],
        errors: &mut Errors,
    ) -> Option<Row<'a>> {
        let jumps = row
            .places()
            .into_iter()
            .zip(targets)
            .map(|(place, &target)| self.jump(row, state, place, target, errors));
        let jumps = jumps
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Option<Vec<_>>>()?;
        let moved = errors.keep(self.moved(source, state, &jumps))?;
        let row = Row {
            syntax: row,
            source: state,
            source_name: &source.name,
            matches: matches.clone(),
            moved,
            jumps,
            is_joint: false,
        };
        errors.keep(self.check_unmoved(&row))?;
        Some(row)
    }

    fn source_of(&self, source: &Source) -> syn::Result<StateId> {
        let name = &source.name;
        let state = if name == "_" {
            ROOT
        } else {
            self.resolve(name)?
        };
        if self.states[state].kind == Kind::Final {
            let message = format!(
                "no row leaves `{name}`, because it is `final`; use `+ done` on its parent, or remove `final`"
            );
            return Err(syn::Error::new(name.span(), message));
        }
        Ok(state)
    }

    fn target_of(&self, place: &Place) -> syn::Result<StateId> {
        let name = &place.name;
        let target = self.resolve(name)?;
        if place.history.is_some() && self.states[target].children.is_empty() {
            let message = format!(
                "`{name}` has no children for history to remember; name its parent, or go to plain `{name}`"
            );
            return Err(syn::Error::new(name.span(), message));
        }
        Ok(target)
    }

    fn jump(
        &self,
        row: &syntax::Row,
        source: StateId,
        place: &'a Place,
        target: StateId,
        errors: &mut Errors,
    ) -> Option<Jump<'a>> {
        let outermost = self.outermost_entered(source, target, row.attrs.reenter.is_some());
        let entry = self.entry(outermost, target, place.history);
        let fields = self.entered_fields(&entry);

        let mut values: Vec<(FieldId, _, _)> = Vec::new();
        for (name, value) in &place.values {
            match errors.keep(self.given_field(name, &fields, target)) {
                Some(field) if values.iter().any(|(given, ..)| *given == field) => {
                    errors.at(
                        name.span(),
                        format!("`{name}` is given a value twice; remove one"),
                    );
                }
                Some(field) => values.push((field, name, value)),
                None => {}
            }
        }
        if values.len() < place.values.len() {
            return None;
        }

        let is_missing = |field: &FieldId| {
            self.field(*field).default.is_none() && !values.iter().any(|(given, ..)| given == field)
        };
        let missing: Vec<_> = fields.into_iter().filter(is_missing).collect();
        for &field in &missing {
            let (name, owner) = (&self.field(field).name, &self.states[field.owner].name);
            let enters = if place.history.is_some() {
                "may enter"
            } else {
                "enters"
            };
            let message = format!(
                "this row {enters} `{owner}`, whose field `{name}` has no default; add `{{ {name}: … }}` after the target, or give the field a default"
            );
            errors.at(place.name.span(), message);
        }
        missing.is_empty().then(|| Jump {
            place,
            target,
            slot: self.slot_of(outermost),
            entry,
            values,
        })
    }

    /// The one field of this name among those that are `entered`.
    fn given_field(
        &self,
        name: &Ident,
        entered: &[FieldId],
        target: StateId,
    ) -> syn::Result<FieldId> {
        let is_it = |field: &FieldId| self.field(*field).name == *name;
        let owner = |field: FieldId| &self.states[field.owner].name;
        let mut found = entered.iter().copied().filter(is_it);
        let message = match (
            found.next(),
            found.next(),
            self.visible_fields(target).find(is_it),
        ) {
            (Some(field), None, _) => return Ok(field),
            (Some(a), Some(b), _) => format!(
                "`{name}` is ambiguous: this row may enter both `{}` and `{}`, which each have one; rename one of them",
                owner(a),
                owner(b)
            ),
            (None, _, Some(kept)) => format!(
                "this row stays inside `{}`, so it gives no value for `{name}`; assign it in the action: `do {{ *{name} = …; }}`",
                owner(kept)
            ),
            (None, _, None) => {
                let known = entered.iter().map(|&field| &self.field(field).name);
                return Err(unknown(
                    "field",
                    name,
                    known,
                    "no state that this row enters declares it",
                ));
            }
        };
        Err(syn::Error::new(name.span(), message))
    }

    fn moved(
        &self,
        source: &'a Source,
        state: StateId,
        jumps: &[Jump],
    ) -> syn::Result<Vec<(FieldId, &'a Ident)>> {
        let mut moved = Vec::new();
        for name in &source.moved {
            let Some(field) = self
                .visible_fields(state)
                .find(|&field| self.field(field).name == *name)
            else {
                let known = self
                    .visible_fields(state)
                    .map(|field| &self.field(field).name);
                return Err(unknown(
                    "field",
                    name,
                    known,
                    &format!("neither `{}` nor an ancestor declares it", source.name),
                ));
            };
            if jumps.is_empty()
                || !jumps
                    .iter()
                    .all(|jump| self.within(jump.slot).contains(&field.owner))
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
    fn check_unmoved(&self, row: &Row) -> syn::Result<()> {
        for jump in &row.jumps {
            for &(_, name, value) in &jump.values {
                let is_left = |field: FieldId| {
                    self.field(field).name == *name
                        && self.within(jump.slot).contains(&field.owner)
                        && !row.moved.iter().any(|(moved, _)| *moved == field)
                };
                if self.visible_fields(row.source).any(is_left)
                    && *name == text(value)
                    && !row
                        .syntax
                        .bindings()
                        .iter()
                        .any(|binding| binding.name == *name)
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

    fn check_defer(&self, row: &syntax::Row, matches: &Matches) -> syn::Result<()> {
        let Target::Defer(keyword) = row.target else {
            return Ok(());
        };
        let refuse = |span: Span, message: &str| Err(syn::Error::new(span, message));
        if !matches!(row.trigger, Trigger::Event(_)) {
            return refuse(
                keyword,
                "only an event can be deferred; give this row an event as its trigger",
            );
        }
        if let Some(action) = &row.action {
            return refuse(
                action.span,
                "a row that defers has no `do`; act in the row that takes the event later",
            );
        }
        let borrows = |tokens: &dyn ToTokens| {
            let mentions = syntax::mentioned_names(tokens.to_token_stream());
            self.machine
                .events
                .lifetimes()
                .lifetimes()
                .any(|param| mentions.contains(&param.lifetime.to_string()))
        };
        let borrower = match &self.machine.events {
            Events::Outside { ty, .. } => borrows(ty).then(|| text(ty)),
            Events::Declared(_) => {
                let mut events = self
                    .matched(matches)
                    .into_iter()
                    .map(|event| self.events[event]);
                events
                    .find(|event| borrows(&event.fields))
                    .map(|event| event.ident.to_string())
            }
        };
        match borrower {
            Some(event) => refuse(
                keyword,
                &format!(
                    "`{event}` borrows for one call, so it cannot be deferred; give it data that it owns"
                ),
            ),
            None => Ok(()),
        }
    }
}
