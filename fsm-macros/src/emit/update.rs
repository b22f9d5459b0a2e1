//! `update`, and the timers that it fires.

use proc_macro2::TokenStream;
use quote::quote;

use super::signature::ident;
use super::{Emitter, number, when};
use crate::chart::{ROOT, RowId};

impl Emitter<'_> {
    pub(super) fn update_call(&self) -> TokenStream {
        let (clocks, generics) = (&self.names.clocks, &self.generics.call);
        let head = self.public(
            "update",
            generics,
            quote!(&mut self, dt: __fsm::Duration,),
            quote!(__fsm::Outcome),
        );
        let has_timers = self.layout.timers.total() > 0;
        let advance = if has_timers {
            let in_pieces =
                self.call_public(quote!(self.__update_in_pieces), generics, quote!(dt,));
            quote!(if !self.#clocks.advance_short_of_deadlines(dt) { return #in_pieces; })
        } else {
            when(self.layout.has_clocks(), || quote!(self.#clocks.advance(dt);))
        };
        let (check, step) = (
            self.check_whole(),
            when(self.has_step(), || self.new_step(Some(quote!(self.__active())))),
        );
        // Settling may enter a state whose timer has no length.
        let fire = when(has_timers && self.layout.settles(), || {
            let fire = self.fire_due_timers();
            quote!(if step.outcome != __fsm::Outcome::Ignored { #fire })
        });
        let (idle, piece) = (self.ok(quote!(__fsm::Outcome::Ignored)), self.piece());
        let stop = when(self.can_finish(), || quote!(if self.is_finished() { return #idle; }));
        let outcome = if self.has_step() { self.finish(quote!(step.outcome)) } else { idle };
        quote! {
            /// Lets `dt` pass: runs the `update` hooks, polls the conditions and fires the timers.
            #head { #check #stop #advance #step #piece #fire #outcome }
        }
    }

    /// Runs the hooks for `dt`, which holds no deadline, and settles.
    fn piece(&self) -> TokenStream {
        let frame = &self.method_frame();
        let hooks = self.for_active(frame, ROOT, &|state| {
            self.run(self.hook(state, "update"), frame, quote!(dt,))
        });
        let settle = self.settle(quote!(self));
        quote!(#hooks #settle)
    }

    fn fire_due_timers(&self) -> TokenStream {
        let (clocks, stop, settle) =
            (&self.names.clocks, self.break_if_finished(), self.settle(quote!(self)));
        let fire = self.record(self.call_private(
            quote!(self.__fire_timer),
            &self.generics.call,
            TokenStream::new(),
        ));
        quote! {
            while self.#clocks.any_due() {
                #stop
                step.count_round(self);
                #fire
                #settle
            }
        }
    }

    /// `update` for a frame with a deadline in it. Few have one, so this stays out of the caller's loop.
    fn update_in_pieces(&self) -> TokenStream {
        let (asyncness, context) = (self.asyncness(), self.context_params());
        let head = self.function(
            &ident("__update_in_pieces"),
            &self.generics.call,
            quote!(&mut self, dt: __fsm::Duration, #context),
            self.result(quote!(__fsm::Outcome)),
        );
        let (clocks, begin, stop) =
            (&self.names.clocks, self.begin(true), self.break_if_finished());
        let (piece, fire, outcome) =
            (self.piece(), self.fire_due_timers(), self.finish(quote!(step.outcome)));
        quote! {
            #[cold]
            #[inline(never)]
            #asyncness #head {
                #begin
                let mut left = dt;
                loop {
                    #stop
                    let dt = self.#clocks.cut(&mut left);
                    #piece
                    #fire
                    if left.is_zero() {
                        break;
                    }
                    step.reset_rounds();
                }
                #outcome
            }
        }
    }

    /// The start of a call on a running machine.
    pub(super) fn begin(&self, has_step: bool) -> TokenStream {
        let mut statements = self.check_whole();
        statements.extend(when(has_step, || self.new_step(Some(quote!(self.__active())))));
        statements.extend(when(self.can_postpone(), || {
            let (clocks, start) = (
                &self.names.clocks,
                self.call_private(
                    quote!(self.__start_postponed),
                    &self.generics.call,
                    TokenStream::new(),
                ),
            );
            quote!(if self.#clocks.any_postponed() { #start; })
        }));
        statements
    }

    /// Whether a loaded save can lack a timer.
    fn can_postpone(&self) -> bool {
        self.layout.timers.total() > 0
            && self.machine.attrs.derives.iter().any(|derive| derive.is_any_of(&["Deserialize"]))
    }

    /// Every timer's row and slot, in table order.
    pub(super) fn timers(&self) -> Vec<(RowId, usize)> {
        let mut timers: Vec<_> = (0..self.chart.states.len())
            .flat_map(|state| self.layout.timers_of(self.chart, state))
            .collect();
        timers.sort_unstable();
        timers
    }

    pub(super) fn timer_functions(&self) -> TokenStream {
        [
            when(self.layout.timers.total() > 0, || self.update_in_pieces()),
            when(self.layout.timers.total() > 0, || self.fire_timer()),
            when(self.can_postpone(), || self.start_postponed()),
        ]
        .into_iter()
        .collect()
    }

    /// Fires the first timer that is due.
    fn fire_timer(&self) -> TokenStream {
        let frame = &self.method_frame();
        let (clocks, state) = (&frame.clocks, &self.names.state);
        let ignored = self.ok(quote!(__fsm::Outcome::Ignored));
        let arm = |&(id, slot): &(RowId, usize)| {
            let row = &self.chart.rows[id];
            let (_, pattern) = self.test(frame, row.source);
            let (index, arm) = (number(slot), self.arm(frame, id, false));
            let repeats = row.syntax.timer().is_some_and(|timer| timer.repeats);
            let rewind = if repeats {
                self.start_timer(frame, id, slot)
            } else {
                quote!(#clocks.spend(#index);)
            };
            let matching = self.match_rows(row.source, &quote!(()), &arm);
            quote!(#pattern if #clocks.is_due(#index) => { #rewind #matching return #ignored; })
        };
        // rustc checks a `match` on several regions for every combination of their states.
        let lane = |&(id, _): &(RowId, usize)| self.chart.lane(self.chart.rows[id].source);
        let timers = self.timers();
        let matches = timers.chunk_by(|a, b| lane(a) == lane(b)).map(|timers| {
            let arms = timers.iter().map(arm);
            quote!(match self.#state { #(#arms)* _ => {} })
        });
        let head = self.private(
            &ident("__fire_timer"),
            &self.generics.call,
            quote!(&mut self,),
            self.result(quote!(__fsm::Outcome)),
        );
        quote!(#head { #(#matches)* #clocks.spend_due(); #ignored })
    }

    fn start_postponed(&self) -> TokenStream {
        let frame = &self.method_frame();
        let clocks = &frame.clocks;
        let body = self.for_active(frame, ROOT, &|state| {
            let timers = self.layout.timers_of(self.chart, state).map(|(row, slot)| {
                let (index, start) = (number(slot), self.start_timer(frame, row, slot));
                quote!(if #clocks.is_postponed(#index) { #start })
            });
            timers.collect()
        });
        let head = self.private(
            &ident("__start_postponed"),
            &self.generics.call,
            quote!(&mut self,),
            TokenStream::new(),
        );
        quote!(#[cold] #head { #body })
    }
}
