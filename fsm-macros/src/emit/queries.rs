//! The calls that read a machine, and the `Machine` trait.

use proc_macro2::TokenStream;
use quote::quote;

use super::frame::Frame;
use super::{Emitter, number, when};
use crate::chart::{Kind, ROOT, Slot, StateId};

impl Emitter<'_> {
    /// Whether there is a top-level `final` state.
    pub(super) fn can_finish(&self) -> bool {
        self.chart.can_complete(ROOT)
    }

    pub(super) fn is_flat(&self) -> bool {
        self.chart.states[ROOT].children.len() == self.chart.ids().len()
    }

    /// Panics if a transition was abandoned with the machine apart.
    pub(super) fn check_whole(&self) -> TokenStream {
        when(self.layout.can_be_apart, || quote!(self.state();))
    }

    pub(super) fn queries(&self) -> TokenStream {
        let (vis, id, member, frame) =
            (&self.machine.vis, &self.names.id, &self.names.state, &self.reading_frame());
        let ty = self.slot_type(Slot::Child(ROOT));
        let state = match self.layout.can_be_apart {
            true => {
                quote!(match &self.#member { __fsm::Some(state) => state, __fsm::None => __fsm::interrupted() })
            }
            false => quote!(&self.#member),
        };
        let (is_in, active) = if self.is_flat() {
            (
                quote!(__fsm::Machine::leaf(self) == id),
                quote!(active.insert(__fsm::Machine::leaf(self) as usize);),
            )
        } else {
            let (ids, tests) = (
                self.chart.ids().map(|state| self.id(state)),
                self.chart.ids().map(|state| self.is_active(frame, state)),
            );
            let insert = |state| {
                when(state != ROOT, || {
                    let position = self.position(state);
                    quote!(active.insert(#position);)
                })
            };
            (quote!(match id { #(#ids => #tests,)* }), self.for_active(frame, ROOT, &insert))
        };
        let (words, captured) =
            (number(self.state_words()), self.generics.arguments(&self.generics.machine));
        let is_finished = any(self.chart.finals(ROOT).map(|state| self.is_active(frame, state)))
            .unwrap_or_else(|| quote!(false));
        let is_accepting = self.accepts(frame, ROOT).unwrap_or_else(|| quote!(false));
        let (check, next_wake) = (self.check_whole(), self.next_wake(frame));
        quote! {
            /// The active states with their fields.
            #[inline]
            #vis const fn state(&self) -> &#ty { #state }
            /// Whether a state is active.
            #[inline]
            #[must_use]
            #vis fn is_in(&self, id: #id) -> bool { #is_in }
            /// Every active state, parents included, in the order of declaration.
            #[inline]
            #vis fn active(&self) -> impl __fsm::Iterator<Item = #id> + use<#(#captured),*> { self.__active().states() }
            /// Whether the machine is in a top-level `final` state.
            #[inline]
            #[must_use]
            #vis fn is_finished(&self) -> bool { #is_finished }
            /// Whether the machine is in an accepting state.
            #[inline]
            #[must_use]
            #vis fn is_accepting(&self) -> bool { #is_accepting }
            /// When `update` next has work.
            #[inline]
            #[must_use]
            #vis fn next_wake(&self) -> __fsm::Wake { #check #next_wake }
            #[inline]
            fn __active(&self) -> __fsm::Set<#words> {
                let mut active = __fsm::Set::EMPTY;
                #active
                active
            }
        }
    }

    /// Whether a state is active and accepts, if it ever can.
    fn accepts(&self, frame: &Frame, state: StateId) -> Option<TokenStream> {
        let node = &self.chart.states[state];
        let children = node.children.iter().map(|&child| self.accepts(frame, child));
        match node.kind {
            _ if node.accept => Some(self.is_active(frame, state)),
            Kind::Parallel => {
                children.collect::<Option<Vec<_>>>().map(|regions| quote!(#((#regions))&&*))
            }
            _ => any(children.flatten()),
        }
    }

    fn next_wake(&self, frame: &Frame) -> TokenStream {
        let every_frame = quote!(return __fsm::Wake::EveryFrame;);
        let busy = self.for_active_until(frame, ROOT, &every_frame);
        let (clocks, finished) = (
            &frame.clocks,
            when(self.can_finish(), || {
                quote!(if self.is_finished() {
                    return __fsm::Wake::Never;
                })
            }),
        );
        let idle = if self.layout.timers.total() > 0 {
            quote!(#clocks.next_wake())
        } else {
            quote!(__fsm::Wake::Never)
        };
        if self.is_always_busy(ROOT) {
            quote!(#finished __fsm::Wake::EveryFrame)
        } else {
            quote!(#finished #busy #idle)
        }
    }

    /// Runs `exit` if an active state has an `update` hook, or a condition that can match.
    fn for_active_until(&self, frame: &Frame, state: StateId, exit: &TokenStream) -> TokenStream {
        if self.is_always_busy(state) {
            return if self.chart.is_region(state) {
                quote!(if true { #exit })
            } else {
                exit.clone()
            };
        }
        let jumps = self
            .chart
            .rows_of(state)
            .filter(|(_, row)| row.is_condition())
            .flat_map(|(_, row)| &row.jumps);
        let is_there = jumps.map(|jump| self.is_active(frame, jump.target));
        let children = self
            .for_active_children(frame, state, |child| self.for_active_until(frame, child, exit));
        quote!(#(if !#is_there { #exit })* #children)
    }

    fn is_always_busy(&self, state: StateId) -> bool {
        let mut conditions = self.chart.rows_of(state).filter(|(_, row)| row.is_condition());
        self.chart.states[state].hook("update").is_some()
            || conditions.any(|(_, row)| !matches!(&row.jumps[..], [jump] if self.chart.yields_to_target(row, jump)))
    }

    /// The first active leaf in a state.
    fn leaf(&self, frame: &Frame, state: StateId) -> TokenStream {
        let node = &self.chart.states[state];
        match node.children[..] {
            [] => self.id(state),
            [first, ..] if node.kind == Kind::Parallel => self.leaf(frame, first),
            _ => self.match_child(frame, state, |child| self.leaf(frame, child)),
        }
    }

    /// `each`'s value for the active child of an active compound state.
    pub(super) fn match_child(
        &self,
        frame: &Frame,
        state: StateId,
        mut each: impl FnMut(StateId) -> TokenStream,
    ) -> TokenStream {
        let node = &self.chart.states[state];
        let (place, _) = self.test(frame, node.initial);
        let arms = node.children.iter().map(|&child| {
            let pattern = if node.children.last() == Some(&child) {
                quote!(_)
            } else {
                self.test(frame, child).1
            };
            let value = each(child);
            quote!(#pattern => #value,)
        });
        quote!(match #place { #(#arms)* })
    }

    pub(super) fn machine_impl(&self) -> TokenStream {
        let (header, id, frame) =
            (self.impl_header(Some(quote!(__fsm::Machine))), &self.names.id, &self.reading_frame());
        let (leaf, clocks) = (self.leaf(frame, ROOT), &frame.clocks);
        let skip = when(
            self.layout.has_clocks(),
            || quote!(if !self.is_finished() { #clocks.advance(dt); }),
        );
        let timers = match self.layout.timers.total() {
            0 => quote!(::core::iter::empty()),
            _ => {
                let slots = self.timer_slots();
                quote!(__fsm::running_timers(self, &#clocks, #slots))
            }
        };
        let state = &self.names.state;
        let is_interrupted =
            if self.layout.can_be_apart { quote!(self.#state.is_none()) } else { quote!(false) };
        quote! {
            #header {
                type Id = #id;
                const CHART: &'static __fsm::Chart = Self::CHART;
                #[inline]
                fn is_in(&self, id: #id) -> bool { self.is_in(id) }
                #[inline]
                fn leaf(&self) -> #id { #leaf }
                #[inline]
                fn active(&self) -> impl __fsm::Iterator<Item = #id> { self.active() }
                #[inline]
                fn is_finished(&self) -> bool { self.is_finished() }
                #[inline]
                fn is_interrupted(&self) -> bool { #is_interrupted }
                #[inline]
                fn next_wake(&self) -> __fsm::Wake { self.next_wake() }
                #[inline]
                fn skip(&mut self, dt: __fsm::Duration) { #skip }
                fn timers(&self) -> impl __fsm::Iterator<Item = (usize, __fsm::Duration)> { #timers }
            }
        }
    }

    /// `&[(row, slot), …]` for every timer.
    pub(super) fn timer_slots(&self) -> TokenStream {
        let pairs = self
            .timers()
            .into_iter()
            .map(|(row, slot)| [row, slot].map(number))
            .map(|[row, slot]| quote!((#row, #slot)));
        quote!(&[#(#pairs),*])
    }
}

/// `a || b`, unless there are none.
fn any(tests: impl Iterator<Item = TokenStream>) -> Option<TokenStream> {
    let tests: Vec<_> = tests.collect();
    (!tests.is_empty()).then(|| quote!(#(#tests)||*))
}
