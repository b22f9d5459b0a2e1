//! The Pick phase: for each active state, children first, one `match` over its rows.
//!
//! A row that fires alone runs in its arm and returns. One that may fire with rows of other
//! regions is only noted there, and runs after the last `match`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::frame::{Access, Frame};
use super::signature::ident;
use super::user_code::{Site, at};
use super::{Emitter, number, when};
use crate::chart::{Jump, ROOT, Row, RowId, StateId};
use crate::syntax::Target;

impl Emitter<'_> {
    /// `__poll` for conditions and `__complete` for `done`, and `__dispatch` for events unless
    /// `handle` is nothing more.
    pub(super) fn dispatch_functions(&self) -> TokenStream {
        let (generics, event, outcome) =
            (&self.generics, self.event_type(), || self.result(quote!(__fsm::Outcome)));
        let mut functions = when(self.has_step(), || {
            let (head, body) = (
                self.private(
                    &ident("__dispatch"),
                    &generics.event_call,
                    quote!(&mut self, event: #event,),
                    outcome(),
                ),
                self.dispatch(),
            );
            quote!(#head { #body })
        });
        functions.extend(when(!self.layout.conditions.is_empty(), || {
            let words = number(self.layout.conditions.len().div_ceil(64));
            let head = self.private(
                &ident("__poll"),
                &generics.call,
                quote!(&mut self, fired: &mut __fsm::Set<#words>,),
                outcome(),
            );
            let (picking, ignored) = (
                self.pick(quote!(()), |row| row.is_condition()),
                self.ok(quote!(__fsm::Outcome::Ignored)),
            );
            quote!(#head { #picking #ignored })
        }));
        functions.extend(when(!self.layout.completing.is_empty(), || {
            let head = self.private(
                &ident("__complete"),
                &generics.call,
                quote!(&mut self, done: usize,),
                outcome(),
            );
            let frame = &self.method_frame();
            let states = self.layout.completing.iter().map(|&state| {
                let arms: TokenStream = self
                    .chart
                    .rows_of(state)
                    .filter(|(_, row)| row.is_done())
                    .map(|(id, _)| self.arm(frame, id, false))
                    .collect();
                let (position, is_active) = (self.position(state), self.is_active(frame, state));
                when(!arms.is_empty(), || {
                    let matching = self.match_rows(state, &quote!(()), &arms);
                    quote!(if done == #position && #is_active { #matching })
                })
            });
            let ignored = self.ok(quote!(__fsm::Outcome::Ignored));
            quote!(#head { #(#states)* #ignored })
        }));
        functions
    }

    /// Offers `event` to the active states, and gives the outcome.
    pub(super) fn dispatch(&self) -> TokenStream {
        let mut picking = self.pick(quote!(event), |row| row.pattern().is_some());
        if self.can_finish() {
            picking = when(!picking.is_empty(), || quote!(if !self.is_finished() { #picking }));
        }
        let trace = when(self.traces, || self.trace("ignored", self.event_name()));
        let observe = self.run(self.observer("ignored"), &self.method_frame(), quote!(event,));
        let ignored = self.ok(quote!(__fsm::Outcome::Ignored));
        quote!(#picking #trace #observe #ignored)
    }

    /// Returns if any of the `wanted` rows fires.
    fn pick(&self, subject: TokenStream, wanted: impl Fn(&Row) -> bool) -> TokenStream {
        let frame = &self.method_frame();
        let is_noted = |row: &Row| wanted(row) && (row.is_joint || row.defers());
        let listed = (0..self.chart.states.len()).flat_map(|state| self.chart.rows_of(state));
        let noted: Vec<_> = listed.filter(|(_, row)| is_noted(row)).map(|(id, _)| id).collect();
        let (matching, _) = self.pick_in(frame, ROOT, &subject, &wanted);
        if noted.is_empty() {
            return matching;
        }
        let (locals, running) = (self.joint_locals(&noted), self.run_joint(frame, &noted));
        quote!(#locals #matching #running)
    }

    /// The matches of a state and its descendants, and whether a row in them is only noted.
    fn pick_in(
        &self,
        frame: &Frame,
        state: StateId,
        subject: &TokenStream,
        wanted: &impl Fn(&Row) -> bool,
    ) -> (TokenStream, bool) {
        let mut may_be_closed = false;
        let mut statements = self.for_active_children(frame, state, |child| {
            let (statements, notes) = self.pick_in(frame, child, subject, wanted);
            may_be_closed |= notes;
            statements
        });
        let mut arms = TokenStream::new();
        for (id, row) in self.chart.rows_of(state).filter(|(_, row)| wanted(row)) {
            arms.extend(self.arm(frame, id, may_be_closed));
            may_be_closed |= row.is_joint || row.defers();
        }
        statements.extend(when(!arms.is_empty(), || {
            self.reborrowing(self.match_rows(state, subject, &arms))
        }));
        (statements, may_be_closed)
    }

    /// Gives a large table's statements borrows of the context of their own. The borrow checker's
    /// time grows with the square of the loans that are made from one local.
    fn reborrowing(&self, statements: TokenStream) -> TokenStream {
        const FEW_ROWS: usize = 1000;
        if self.chart.rows.len() <= FEW_ROWS {
            return statements;
        }
        let params = self.machine.params.iter().zip(&self.names.context);
        let loans = params.filter_map(|(param, name)| {
            let syn::Type::Reference(syn::TypeReference { mutability, lifetime: None, .. }) =
                &param.ty
            else {
                return None;
            };
            Some(quote!(#[allow(unused_variables)] let #name = &#mutability *#name;))
        });
        quote!({ #(#loans)* #statements })
    }

    /// A row's arm. `may_be_closed` if a row before it can be picked without returning.
    pub(super) fn arm(&self, frame: &Frame, id: RowId, may_be_closed: bool) -> TokenStream {
        let row = &self.chart.rows[id];
        let is_noted = row.is_joint || row.defers();
        // Leaving an arm would move what its pattern binds, and later states still need the event.
        let stays_in_guard = is_noted && !row.syntax.trigger_bindings().is_empty();
        let source = number(row.source);
        let mut links: Vec<_> = (may_be_closed || stays_in_guard)
            .then(|| quote!(picks.is_open(#source)))
            .into_iter()
            .collect();
        let is_lent = self.add_guard(frame, id, &mut links, stays_in_guard);

        let mut body = if is_noted { self.note(id) } else { self.fire(frame, id) };
        if stays_in_guard {
            links.push(quote!({ #body false }));
            body = quote!(__fsm::interrupted());
        }
        let attrs = row.syntax.attrs.except(&["doc"]);
        let mut quiet = when(is_lent, || quote!(#[allow(unused_variables)]));
        // A noted row changes its bindings later, under the same names.
        let changes_later = is_noted && row.syntax.bindings().iter().any(|binding| binding.is_mut);
        quiet.extend(when(changes_later, || quote!(#[allow(unused_mut)])));
        let pattern = row.pattern().map_or_else(|| quote!(()), |pattern| self.qualified(pattern));
        let guard = when(!links.is_empty(), || quote!(if #(#links)&&*));
        quote!(#(#attrs)* #quiet #pattern #guard => { #body })
    }

    /// Adds all that decides whether a row matches. Returns whether that borrows anything by name.
    fn add_guard(
        &self,
        frame: &Frame,
        id: RowId,
        links: &mut Vec<TokenStream>,
        more_follow: bool,
    ) -> bool {
        let row = &self.chart.rows[id];
        let site = Site { state: row.source, clocks: Some(&frame.clocks), is_deciding: true };
        // A guard may take from a queue or roll dice, so it is not run again for nothing.
        if let Some(bit) = self.condition_bit(id).filter(|_| !self.hides_a_condition(id)) {
            links.push(quote!(!fired.contains(#bit)));
        }
        if let (Target::To(_), [jump]) = (&row.syntax.target, &row.jumps[..])
            && self.chart.yields_to_target(row, jump)
        {
            let is_active = self.is_active(frame, jump.target);
            links.push(quote!(!#is_active));
        }
        let loans = self.lend_to_row(frame, row, &row.syntax.deciding_code(), &[], Access::Read);
        links.extend(loans.conditions());

        let is_choice = matches!(row.syntax.target, Target::Choice { .. });
        if let Some(guard) = &row.syntax.guard {
            let code = self.expand(&guard.code, &site);
            links.push(if guard.has_let || links.is_empty() && !is_choice && !more_follow {
                code
            } else {
                quote!((#code))
            });
        }
        if let Target::Choice { roll, options } = &row.syntax.target {
            let scores = options.iter().map(|(score, _)| self.expand(score, &site));
            links.push(match roll {
                Some(roll) => {
                    let (span, roll) = (at(roll.span), self.expand(roll, &site));
                    let call = quote_spanned!(span=> __fsm::weighted(#roll, &[#(#scores),*]));
                    quote!(let __fsm::Some(choice) = #call)
                }
                None => quote!(let __fsm::Some(choice) = __fsm::best(&[#(#scores),*])),
            });
            let yields = |jump: &Jump| roll.is_none() || self.chart.yields_to_target(row, jump);
            links.extend(row.jumps.iter().enumerate().filter(|(_, jump)| yields(jump)).map(
                |(choice, jump)| {
                    let (choice, is_active) = (number(choice), self.is_active(frame, jump.target));
                    quote!(!(choice == #choice && #is_active))
                },
            ));
        }
        !loans.is_empty()
    }

    /// Whether a condition stands before another of its state or of an ancestor.
    fn hides_a_condition(&self, id: RowId) -> bool {
        let source = self.chart.rows[id].source;
        let own = self.chart.rows_of(source).filter(|(other, _)| *other > id);
        own.chain(self.chart.lineage(source).skip(1).flat_map(|state| self.chart.rows_of(state)))
            .any(|(_, row)| row.is_condition())
    }

    /// A condition's place in the set of those that have fired.
    pub(super) fn condition_bit(&self, id: RowId) -> Option<proc_macro2::Literal> {
        self.layout.conditions.binary_search(&id).ok().map(number)
    }

    /// Runs a row that fires alone, and returns.
    fn fire(&self, frame: &Frame, id: RowId) -> TokenStream {
        let row = &self.chart.rows[id];
        let once = self.condition_bit(id).map(|bit| {
            let ignored = self.ok(quote!(__fsm::Outcome::Ignored));
            let hide = when(
                self.hides_a_condition(id),
                || quote!(if fired.contains(#bit) { return #ignored; }),
            );
            quote!(#hide fired.insert(#bit);)
        });
        let (run, outcome) = match row.jumps.is_empty() {
            true => (self.action(frame, row), quote!(__fsm::Outcome::Handled)),
            false => (
                self.for_choice(row, |_, jump| self.transition(frame, row, jump)),
                quote!(__fsm::Outcome::Transitioned),
            ),
        };
        let outcome = self.ok(outcome);
        quote!(#once #run return #outcome;)
    }

    /// Runs `each`'s statements for the jump that the row's guard chose.
    pub(super) fn for_choice(
        &self,
        row: &Row,
        each: impl Fn(usize, &Jump) -> TokenStream,
    ) -> TokenStream {
        if let [jump] = &row.jumps[..] {
            return each(0, jump);
        }
        let arms = row.jumps.iter().enumerate().map(|(choice, jump)| {
            let pattern = if choice + 1 == row.jumps.len() {
                quote!(_)
            } else {
                quote::ToTokens::into_token_stream(number(choice))
            };
            let body = each(choice, jump);
            quote!(#pattern => { #body })
        });
        quote!(match choice { #(#arms)* })
    }
}
