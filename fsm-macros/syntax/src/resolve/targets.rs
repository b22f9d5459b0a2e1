//! Resolves what follows a row's `=>` into transitions.

use crate::errors::Errors;
use crate::{self as syntax, Target};
use fsm_model::{Kind, Place, ROOT, Row, Slot, StateId, Transition, TransitionKind};
use proc_macro2::Span;

use super::rows::target_kind;
use super::size::Budget;
use super::{Resolved, RowTokens};

impl<'a> Resolved<'a> {
    /// Marks the target of each `push`, which decides what a `pop` exits. Says whether all resolve.
    pub(super) fn mark_pushed_states(&mut self) -> bool {
        let mut all_resolve = true;
        for row in &self.machine.rows {
            let Target::Push(_, places) = &row.target else {
                continue;
            };
            let places = self.places_of(places, &mut Errors::default());
            match places.map(|places| self.target_of(&places)) {
                Some(target) if !self.is_region(target) => self.chart[target].is_pushed = true,
                _ => all_resolve = false,
            }
        }
        all_resolve
    }

    /// The places of each of a row's transitions, unless one has an error.
    pub(super) fn destinations_of(
        &self,
        row: &syntax::Row,
        errors: &mut Errors,
    ) -> Option<Vec<Vec<Place>>> {
        let written = row.destinations();
        let mut destinations = Vec::new();
        for places in &written {
            destinations.extend(self.places_of(places, errors));
        }
        (destinations.len() == written.len()).then_some(destinations)
    }

    fn places_of(&self, written: &[syntax::Place], errors: &mut Errors) -> Option<Vec<Place>> {
        let mut places: Vec<Place> = Vec::new();
        for syntax::Place { name, history, .. } in written {
            let Some(state) = self.resolve_once(name, errors) else {
                continue;
            };
            let rival = places.iter().find(|place| !self.are_orthogonal(place.state, state));
            let message = match rival {
                _ if history.is_some() && self[state].has_machine => format!(
                    "history does not look into an inner machine; go to plain `{name}`, or leave it with `push` and come back with `pop`"
                ),
                _ if history.is_some() && self[state].children.is_empty() => format!(
                    "`{name}` has no children for history to remember; name its parent, or go to plain `{name}`"
                ),
                Some(rival) => self.fork_conflict(rival.state, state),
                None => {
                    places.push(Place { state, history: *history });
                    continue;
                }
            };
            errors.at(name.span(), message);
        }
        (places.len() == written.len()).then_some(places)
    }

    /// Why two states cannot stand in one fork.
    fn fork_conflict(&self, first: StateId, second: StateId) -> String {
        let outer = &self[first.min(second)].name;
        let inner = &self[first.max(second)].name;
        if first == second {
            format!("`{outer}` is named twice; remove one")
        } else if self.can_coexist(first, second) {
            format!("entering `{inner}` enters `{outer}` too; remove `{outer}` from this fork")
        } else {
            format!(
                "`{outer}` and `{inner}` are never active together; a fork names states in different regions of a `parallel` state"
            )
        }
    }

    /// The state that a place names, or the parallel state that holds those of a fork.
    fn target_of(&self, places: &[Place]) -> StateId {
        let states = places.iter().map(|place| place.state);
        states.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(ROOT)
    }

    /// Gives a row its transitions and their values. Says whether it has them.
    pub(super) fn add_target(
        &self,
        row: &mut Row,
        tokens: &mut RowTokens<'a>,
        destinations: &[Vec<Place>],
        all_pushes_are_known: bool,
        budget: &mut Budget,
        errors: &mut Errors,
    ) -> bool {
        let syntax = tokens.syntax;
        if let Target::Pop(keyword) = syntax.target {
            let pop = self.pop(row.source);
            if self.stack_depth(self.owner_of(pop.slot)) == 0 {
                if all_pushes_are_known {
                    errors.at(keyword, self.nothing_to_pop(row.source));
                }
                return false;
            }
            row.transitions.push(pop);
            tokens.values.push(Vec::new());
        }
        for (places, written) in destinations.iter().zip(syntax.destinations()) {
            if budget.is_spent() {
                return false;
            }
            let mut transition =
                self.transition(row.source, places.clone(), TransitionKind::Replace, row.reenter);
            if let Target::Push(keyword, _) = syntax.target {
                transition.kind = TransitionKind::Push;
                if errors.keep(self.check_push(row, &transition, keyword)).is_none() {
                    return false;
                }
            }
            let entered = transition.entries().len() + self.entered_fields(&transition).len();
            budget.add(entered, tokens.source_name.span(), errors);
            tokens.values.push(self.values_of(&transition, written, errors));
            row.transitions.push(transition);
        }
        row.target = target_kind(syntax);
        true
    }

    fn nothing_to_pop(&self, source: StateId) -> String {
        let name = &self[source].name;
        let deeper = self.descendants(source).iter().find(|&state| self[state].is_pushed);
        match deeper {
            Some(pushed) => {
                let parent = &self[self[pushed].parent].name;
                let pushed = &self[pushed].name;
                format!(
                    "this `pop` never has a state to resume, because `{pushed}` is pushed further in; write the row from `{parent}` or from `{pushed}`"
                )
            }
            None if self[source].kind == Kind::Compound => {
                "this `pop` never has a state to resume, because no row pushes one here; enter the state that it should end with `=> push State`".to_owned()
            }
            None => format!(
                "this `pop` never has a state to resume, because no row pushes `{name}` or a state around it; enter it with `=> push {name}`"
            ),
        }
    }

    /// `push` pauses the target's sibling, so the row must replace nothing further out.
    fn check_push(&self, row: &Row, transition: &Transition, keyword: Span) -> syn::Result<()> {
        let target = self.target_of(&transition.places);
        let name = &self[target].name;
        let parent = self[target].parent;
        let without_reenter =
            || self.transition(row.source, transition.places.clone(), transition.kind, false);
        let message = if self.is_region(target) {
            format!(
                "`{name}` is a region, so it has no sibling to pause; push a state inside it, or `{}`",
                self[parent].name
            )
        } else if transition.slot == Slot::Child(parent) {
            return Ok(());
        } else if without_reenter().slot == Slot::Child(parent) {
            "`push` keeps its source, and `reenter` would exit it; remove one of them".to_owned()
        } else {
            let outermost = transition.entry.as_ref().map_or(parent, |entry| entry.state);
            format!(
                "`push` pauses a sibling of `{name}`, but this row would enter `{}` first; write the row from `{}`",
                self[outermost].name, self[parent].name
            )
        };
        Err(syn::Error::new(keyword, message))
    }
}
