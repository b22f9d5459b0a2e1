//! Resolves the sources and the trigger of each row, and adds it to the chart.

use crate::errors::Errors;
use crate::{self as syntax, Events, Source, text};
use fsm_model::{Kind, Matches, ROOT, Row, RowId, StateId, Target, Timer, Trigger};
use quote::ToTokens;

use super::size::Budget;
use super::{Resolved, RowTokens};

impl<'a> Resolved<'a> {
    pub(super) fn add_rows(&mut self, errors: &mut Errors) {
        let all_pushes_are_known = self.mark_pushed_states() && errors.is_empty();
        let mut budget = Budget::default();
        for chain in self.machine.rows.chunk_by(|_, next| next.else_keyword.is_some()) {
            if errors.is_full() || budget.is_spent() {
                break;
            }
            self.add_chain(chain, all_pushes_are_known, &mut budget, errors);
        }
        self.weigh_neighbours(&mut budget, errors);
        if budget.is_spent() {
            self.chart.rows.clear();
            self.row_tokens.clear();
            self.chart.states.iter_mut().for_each(|state| state.rows.clear());
        }
    }

    /// Adds a row and the `else` rows after it, each once for each source.
    fn add_chain(
        &mut self,
        chain: &'a [syntax::Row],
        all_pushes_are_known: bool,
        budget: &mut Budget,
        all_errors: &mut Errors,
    ) {
        // A half-typed row has had its error, and any other would only follow from that.
        let discarded = &mut Errors::default();
        let errors = if chain.iter().all(|row| row.is_whole) { all_errors } else { discarded };

        let trigger = self.trigger_of(chain, errors);
        let mut sources = Vec::new();
        for source in &chain[0].sources {
            sources.push(self.source_of(source, errors));
        }
        let mut first_rows: Vec<Option<RowId>> = vec![None; sources.len()];
        let first_added = self.rows.len();

        for syntax in chain {
            let destinations = self.destinations_of(syntax, errors);
            let Some(trigger) = &trigger else { continue };
            if errors.keep(self.check_defer(syntax, trigger)).is_none() {
                continue;
            }
            for (at, spelt) in syntax.sources.iter().enumerate() {
                let Some(source) = sources[at] else { continue };
                let mut row = Row {
                    source,
                    trigger: trigger.clone(),
                    else_of: first_rows[at],
                    reenter: syntax.attrs.reenter.is_some(),
                    ..Row::default()
                };
                let mut tokens = RowTokens {
                    syntax,
                    source_name: &spelt.name,
                    moved: Vec::new(),
                    values: Vec::new(),
                };
                budget.add_row(self.weight(source, syntax), spelt.name.span(), errors);

                // Without its target a row still shows its guard and its action to rustc and to editors.
                let has_target = destinations.as_ref().is_some_and(|destinations| {
                    self.add_target(
                        &mut row,
                        &mut tokens,
                        destinations,
                        all_pushes_are_known,
                        budget,
                        errors,
                    )
                });
                if budget.is_spent() || errors.is_full() {
                    return;
                }
                let is_cut_short = !has_target || !syntax.is_whole;
                if is_cut_short && !spelt.moved.is_empty() {
                    continue;
                }
                if self.add_moves(&row, &mut tokens, spelt, chain.len() > 1, errors) {
                    let id = RowId::new(self.rows.len());
                    first_rows[at].get_or_insert(id);
                    self.chart[source].rows.push(id);
                    self.chart.rows.push(row);
                    self.row_tokens.push(tokens);
                }
            }
        }
        if chain.len() > 1 && self.rows.len() - first_added == chain.len() * sources.len() {
            self.check_chain_moves(first_added, &chain[0].sources, errors);
        }
    }

    fn trigger_of(&self, chain: &[syntax::Row], errors: &mut Errors) -> Option<Trigger> {
        let first = &chain[0];
        Some(match &first.trigger {
            syntax::Trigger::Condition => Trigger::Condition,
            syntax::Trigger::Done(_) => Trigger::Done,
            syntax::Trigger::Error(_) => Trigger::Error,
            syntax::Trigger::Event(pattern) => {
                Trigger::Event(self.matches_of(pattern, chain, errors)?)
            }
            syntax::Trigger::Timer(timer) => Trigger::Timer(Timer {
                repeats: timer.repeats,
                length: timer.fixed_length(),
                name: first.attrs.timer.as_ref().map(ToString::to_string),
            }),
        })
    }

    fn source_of(&self, source: &Source, errors: &mut Errors) -> Option<StateId> {
        let name = &source.name;
        let state = if name == "_" { ROOT } else { self.resolve_once(name, errors)? };
        if self[state].kind == Kind::Final {
            let message = format!(
                "no row leaves `{name}`, because it is `final`; use `+ done` on its parent, or remove `final`"
            );
            errors.at(name.span(), message);
            return None;
        }
        Some(state)
    }

    /// The state of this name, unless two have it. The row may then mean either, and is left out.
    pub(super) fn resolve_once(&self, name: &syn::Ident, errors: &mut Errors) -> Option<StateId> {
        self.resolve(name, errors).filter(|state| !self.repeated_states.contains(state))
    }

    fn check_defer(&self, row: &syntax::Row, trigger: &Trigger) -> syn::Result<()> {
        let syntax::Target::Defer(keyword) = row.target else {
            return Ok(());
        };
        let Trigger::Event(matches) = trigger else {
            let message = "only an event can be deferred; give this row an event as its trigger";
            return Err(syn::Error::new(keyword, message));
        };
        if let Some(action) = &row.action {
            let message =
                "a row that defers has no `do`; act in the row that takes the event later";
            return Err(syn::Error::new(action.span, message));
        }
        match self.first_borrower(matches) {
            Some(event) => Err(syn::Error::new(
                keyword,
                format!(
                    "`{event}` borrows for one call, so it cannot be deferred; give it data that it owns"
                ),
            )),
            None => Ok(()),
        }
    }

    /// The first of these events, or the outside type, that has a lifetime of the `events` section.
    fn first_borrower(&self, matches: &Matches) -> Option<String> {
        let borrows = |tokens: &dyn ToTokens| {
            let mentions = syntax::mentioned_names(tokens.to_token_stream());
            let mut lifetimes = self.machine.events.lifetimes().lifetimes();
            lifetimes.any(|param| mentions.contains(&param.lifetime.to_string()))
        };
        if let Events::Outside { ty, .. } = &self.machine.events {
            return borrows(ty).then(|| text(ty));
        }
        let mut events = self.matched(matches).into_iter().map(|event| self.events[event.index()]);
        events.find(|event| borrows(&event.fields)).map(|event| event.ident.to_string())
    }
}

/// What kind of target a row has.
pub(super) fn target_kind(row: &syntax::Row) -> Target {
    match &row.target {
        syntax::Target::Stay => Target::Stay,
        syntax::Target::Defer(_) => Target::Defer,
        syntax::Target::To(_) | syntax::Target::Push(..) | syntax::Target::Pop(_) => Target::Fixed,
        syntax::Target::Choice { roll: None, .. } => Target::Best,
        syntax::Target::Choice { roll: Some(_), .. } => Target::Weighted,
    }
}
