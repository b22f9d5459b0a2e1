//! `start`, `start_in` and `stop`.

use proc_macro2::TokenStream;
use quote::quote;

use super::arrival::Built;
use super::frame::Frame;
use super::layout::Direction;

use super::signature::ident;
use super::{Emitter, number, when};
use crate::chart::{Kind, ROOT, Slot, StateId};

impl Emitter<'_> {
    pub(super) fn start_calls(&self) -> TokenStream {
        let entered = self.chart.start.states();
        let frame = self.start_frame(
            entered
                .iter()
                .all(|&state| self.enters_quietly(state) && self.has_literal_fields(state)),
        );
        let Built { statements, value } =
            self.build(&frame, &self.chart.start.children[0], &[], true);
        let start = self.starter("start", &frame, TokenStream::new(), statements, value);

        let is_bare = |state| {
            self.enters_quietly(state)
                && self.layout.timers.of(state).is_empty()
                && self.layout.watches.of(state).is_empty()
        };
        let mut frame = self.start_frame(
            self.enters_quietly(ROOT)
                && self.has_literal_fields(ROOT)
                && self.chart.ids().all(is_bare),
        );
        frame.hold(Slot::Child(ROOT), quote!(state));
        let enter = when(!frame.is_const, || {
            self.pass_slot(&frame, Direction::Enter, Slot::Child(ROOT), ROOT)
        });
        let ty = self.slot_type(Slot::Child(ROOT));
        let rebind = when(!enter.is_empty(), || quote!(let mut state = state;));
        let start_in = self.starter(
            "start_in",
            &frame,
            quote!(state: #ty,),
            quote!(#rebind #enter),
            quote!(state),
        );

        let head = self.public("stop", &self.generics.call, quote!(mut self,), TokenStream::new());

        let check = self.check_whole();
        let exits = self.pass(&self.method_frame(), Direction::Exit, ROOT, ROOT);
        let needs_step = self.is_fallible() || self.has_step() && !exits.is_empty();
        let step = when(needs_step, || self.new_step(Some(quote!(self.__active()))));
        let result = when(self.is_fallible(), || self.finish(quote!(())));
        quote! {
            /// Enters the initial states, and settles.
            #start
            /// Enters the given states, and settles.
            #start_in
            /// Runs the exit hooks of the active states. Dropping a machine runs none.
            #head { #check #step #exits #result }
        }
    }

    /// Before there is a `self`, everything is in locals.
    fn start_frame(&self, is_quiet: bool) -> Frame {
        let is_const = is_quiet && !self.machine.is_async;
        Frame {
            open: Vec::new(),
            holders: Vec::new(),
            clocks: quote!(clocks),
            history: quote!(history),
            is_const,
        }
        .opening(ROOT)
    }

    /// Whether entering a state, and settling in it, runs none of the user's code.
    fn enters_quietly(&self, state: StateId) -> bool {
        let node = &self.chart.states[state];
        node.hook("enter").is_none()
            && self.machine.observer("enter").is_none()
            && (node.kind != Kind::Final || self.layout.completing.is_empty())
            && self.chart.rows_of(state).all(|(_, row)| {
                !row.is_condition()
                    && row.syntax.timer().is_none_or(|timer| timer.length.is_literal())
            })
    }

    fn has_literal_fields(&self, state: StateId) -> bool {
        self.chart.states[state]
            .fields
            .iter()
            .all(|field| field.default.as_ref().is_some_and(|default| default.is_literal()))
    }

    /// The machine in `state`, with its fields, `clocks` and `history` from locals.
    pub(super) fn machine_value(&self, state: TokenStream) -> TokenStream {
        let (names, layout) = (&self.names, &self.layout);
        let mut members = self.field_members(ROOT);
        let state = if layout.can_be_apart { quote!(__fsm::Some(#state)) } else { state };
        members.push((names.state.clone(), state));
        members.extend(layout.has_clocks().then(|| (names.clocks.clone(), quote!(clocks))));
        members.extend(
            (!layout.remembered.is_empty()).then(|| (names.history.clone(), quote!(history))),
        );
        members
            .extend(layout.defers.then(|| (names.deferred.clone(), quote!(__fsm::Queue::EMPTY))));
        let members = members.iter().map(|(name, value)| quote!(#name: #value));
        quote!(Self { #(#members),* })
    }

    /// A function that enters the machine itself, runs `enter`, and is then in `state`.
    fn starter(
        &self,
        name: &str,
        frame: &Frame,
        params: TokenStream,
        enter: TokenStream,
        state: TokenStream,
    ) -> TokenStream {
        let mut locals = when(self.has_step() && !frame.is_const, || self.new_step(None));
        locals.extend(when(
            self.layout.has_clocks(),
            || quote!(let mut clocks = __fsm::Clocks::STOPPED;),
        ));
        locals.extend(when(!self.layout.remembered.is_empty(), || {
            let count = number(self.layout.remembered.len());
            quote!(let mut history = [__fsm::None; #count];)
        }));
        let value = self.machine_value(state);
        let body = [locals, self.make_fields(frame, ROOT, &[]), self.arrive(frame, ROOT), enter];

        let must_use = when(!self.is_fallible(), || quote!(#[must_use]));
        if frame.is_const {
            let (vis, context, machine) =
                (&self.machine.vis, self.context_params(), self.ok(value));
            let function = self.function(
                &ident(name),
                &self.generics.call,
                quote!(#params #context),
                self.result(quote!(Self)),
            );
            return quote!(#must_use #[inline] #vis const #function { #(#body)* #machine });
        }
        let head = self.public(name, &self.generics.call, params, quote!(Self));
        let (settle, machine) = (self.settle(quote!(machine)), self.finish(quote!(machine)));
        quote! {
            #must_use
            #head {
                #(#body)*
                let mut machine = #value;
                #settle
                #machine
            }
        }
    }
}
