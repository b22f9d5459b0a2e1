//! Resolves each row's names, and checks what it moves and the values that it gives.

use proc_macro2::{Ident, Span};
use quote::ToTokens;

use super::size::Budget;
use super::{Chart, FieldId, Jump, Kind, Matches, ROOT, Row, StateId};
use crate::errors::{Errors, unknown};
use crate::syntax::{self, Events, Place, Source, Target, Trigger, text};

impl<'a> Chart<'a> {
    pub(super) fn add_rows(&mut self, errors: &mut Errors) {
        let mut budget = Budget::default();
        for row in &self.machine.rows {
            if errors.is_full() || budget.is_spent() {
                break;
            }
            // What else is wrong with a half-typed row is no news.
            let unheard = &mut Errors::default();
            self.add_row(row, &mut budget, if row.is_whole { errors } else { unheard });
        }
        self.weigh_neighbours(&mut budget, errors);
        if budget.is_spent() {
            self.rows.clear();
            self.states.iter_mut().for_each(|state| state.rows.clear());
        }
    }

    fn add_row(&mut self, row: &'a syntax::Row, budget: &mut Budget, errors: &mut Errors) {
        let matches = match &row.trigger {
            Trigger::Event(pattern) => errors.keep(self.matches_of(pattern, row)),
            _ => Some(Matches::Only(Vec::new())),
        };
        let matches =
            matches.filter(|matches| errors.keep(self.check_defer(row, matches)).is_some());
        let targets: Vec<_> = row
            .places()
            .into_iter()
            .map(|place| {
                (!errors.is_full()).then_some(())?;
                errors.keep(self.target_of(place)).map(|target| (place, target))
            })
            .collect();
        // Without its targets a row still shows its guard and its action to rustc and to editors.
        let targets: Vec<_> = targets.into_iter().collect::<Option<_>>().unwrap_or_default();
        let is_cut_short = !row.is_whole || targets.len() < row.places().len();

        for source in &row.sources {
            let state = errors.keep(self.source_of(source));
            let (Some(state), Some(matches)) = (state, &matches) else {
                continue;
            };
            let mut resolved = Row {
                syntax: row,
                source: state,
                source_name: &source.name,
                matches: matches.clone(),
                moved: Vec::new(),
                jumps: Vec::new(),
                is_joint: false,
            };
            budget.add_row(self.weight(&resolved), source.name.span(), errors);
            for &(place, target) in &targets {
                if !budget.is_spent() {
                    let jump =
                        resolved.jumps.push_mut(self.jump(row, state, place, target, errors));
                    let entered =
                        jump.entry.states().len() + self.entered_fields(&jump.entry).len();
                    budget.add(entered, source.name.span(), errors);
                }
            }
            if budget.is_spent() || errors.is_full() {
                return;
            } else if is_cut_short && !source.moved.is_empty() {
                continue;
            }
            let Some(moved) = errors.keep(self.moved(source, state, &resolved.jumps)) else {
                continue;
            };
            resolved.moved = moved;
            if errors.keep(self.check_unmoved(&resolved)).is_some() {
                self.states[state].rows.push(self.rows.len());
                self.rows.push(resolved);
            }
        }
    }

    fn source_of(&self, source: &Source) -> syn::Result<StateId> {
        let name = &source.name;
        let state = if name == "_" { ROOT } else { self.resolve(name)? };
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
    ) -> Jump<'a> {
        let outermost = self.outermost_entered(source, target, row.attrs.reenter.is_some());
        let entry = self.entry(outermost, target, place.history);
        let fields = self.entered_fields(&entry);

        let mut values: Vec<(FieldId, _, _)> = Vec::new();
        for (name, value) in &place.values {
            if errors.is_full() {
                break;
            }
            match errors.keep(self.given_field(name, &fields, target)) {
                Some(field) if values.iter().any(|(given, ..)| *given == field) => {
                    errors.at(name.span(), format!("`{name}` is given a value twice; remove one"));
                }
                Some(field) => values.push((field, name, value)),
                None => {}
            }
        }
        // A misspelt name is likely the missing one.
        let is_spelt_right = values.len() == place.values.len();
        let is_missing = |field: &FieldId| {
            self.field(*field).default.is_none() && !values.iter().any(|(given, ..)| given == field)
        };
        for field in fields.into_iter().filter(|field| is_spelt_right && is_missing(field)) {
            let (name, owner) = (&self.field(field).name, &self.states[field.owner].name);
            let enters = if place.history.is_some() { "may enter" } else { "enters" };
            let message = format!(
                "this row {enters} `{owner}`, whose field `{name}` has no default; add `{{ {name}: … }}` after the target, or give the field a default"
            );
            errors.at(place.name.span(), message);
        }
        Jump { place, target, slot: self.slot_of(outermost), entry, values }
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
        let message = match (found.next(), found.next(), self.visible_fields(target).find(is_it)) {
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
                let mut events = self.matched(matches).into_iter().map(|event| self.events[event]);
                events.find(|event| borrows(&event.fields)).map(|event| event.ident.to_string())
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
