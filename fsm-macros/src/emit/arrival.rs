//! Entering and exiting states.

use proc_macro2::TokenStream;
use quote::quote;

use super::frame::{Access, Frame, Holding, Part};
use super::layout::Direction;
use super::names::{self, field_local, plain, slot_local, value_local};
use super::{Emitter, number, when};
use crate::chart::{Entry, FieldId, Kind, ROOT, RowId, Slot, StateId};

/// Statements that make new states, and the expression that then stands for them.
pub struct Built {
    pub statements: TokenStream,
    pub value: TokenStream,
}

impl Emitter<'_> {
    /// Makes the states of an entry. The `given` fields have values in locals. With `arrives`, each
    /// state is entered before its children are made.
    pub(super) fn build(
        &self,
        frame: &Frame,
        entry: &Entry,
        given: &[FieldId],
        arrives: bool,
    ) -> Built {
        let state = entry.state;
        let frame = &frame.opening(state);
        let mut statements = self.make_fields(frame, state, given);
        statements.extend(when(arrives, || self.arrive(frame, state)));

        let mut members = self.field_members(state);
        let children = entry
            .children
            .iter()
            .map(|child| (child.state, self.build(frame, child, given, arrives)));
        match self.layout.history_slot(state).filter(|_| entry.from_history) {
            Some(slot) => {
                let initial = self.chart.states[state].initial;
                let (initial, others): (Vec<_>, Vec<_>) =
                    children.partition(|(child, _)| *child == initial);
                let arms = others
                    .iter()
                    .map(|arm| (self.id(arm.0), arm))
                    .map(|(id, arm)| (quote!(__fsm::Some(#id)), arm));
                let arms = arms.chain(initial.iter().map(|arm| (quote!(_), arm)));
                let arms = arms.map(|(pattern, (_, Built { statements, value }))| quote!(#pattern => { #statements #value }));
                let (local, history, slot) =
                    (slot_local(Slot::Child(state)), &frame.history, number(slot));
                statements.extend(quote!(let #local = match #history[#slot] { #(#arms)* };));
                members.push((self.member_of(Slot::Child(state)), quote!(#local)));
            }
            None => {
                for (child, built) in children {
                    statements.extend(built.statements);
                    members.push((self.names.member(child).clone(), built.value));
                }
            }
        }
        Built { statements, value: self.shape(state, members) }
    }

    /// A local for each of a state's fields.
    pub(super) fn make_fields(
        &self,
        frame: &Frame,
        state: StateId,
        given: &[FieldId],
    ) -> TokenStream {
        let fields = self.chart.fields_of(state).map(|field| {
            let (local, value) = (field_local(self.chart, field), value_local(self.chart, field));
            let value = if given.contains(&field) {
                quote!(#value)
            } else {
                self.evaluate(self.default(field), frame)
            };
            quote!(let mut #local = #value;)
        });
        fields.collect()
    }

    /// Enters one state, whose fields exist.
    pub(super) fn arrive(&self, frame: &Frame, state: StateId) -> TokenStream {
        let clocks = &frame.clocks;
        let watches = self.layout.watches.of(state).map(number);
        let mut statements = quote!(#(#clocks.watch(#watches, __fsm::Duration::ZERO);)*);
        statements.extend(self.mark(frame, state, quote!(insert)));
        statements.extend(self.announce(frame, state, "enter"));
        statements.extend(self.run(self.hook(state, "enter"), frame, TokenStream::new()));
        statements.extend(
            self.layout
                .timers_of(self.chart, state)
                .map(|(row, slot)| self.start_timer(frame, row, slot)),
        );
        statements.extend(when(self.chart.states[state].kind == Kind::Final, || {
            self.complete(self.chart.states[state].parent)
        }));
        statements
    }

    /// Exits one state, whose descendants are exited.
    fn depart(&self, frame: &Frame, state: StateId) -> TokenStream {
        let mut statements = self.run(self.hook(state, "exit"), frame, TokenStream::new());
        statements.extend(self.announce(frame, state, "exit"));
        statements.extend(self.mark(frame, state, quote!(remove)));
        // The child that exits last is the one that was active when its parent exited.
        if let Some(slot) =
            self.layout.history_slot(self.chart.states[state].parent).filter(|_| state != ROOT)
        {
            let (history, slot, id) = (&frame.history, number(slot), self.id(state));
            statements.extend(quote!(#history[#slot] = __fsm::Some(#id);));
        }
        statements
    }

    pub(super) fn start_timer(&self, frame: &Frame, row: RowId, slot: usize) -> TokenStream {
        let (clocks, slot, length) =
            (&frame.clocks, number(slot), self.evaluate(self.length(row), frame));
        quote! {
            let length = #length;
            #clocks.start(#slot, length);
        }
    }

    fn mark(&self, frame: &Frame, state: StateId, change: TokenStream) -> TokenStream {
        when(self.layout.marked.contains(&state) && !frame.is_const, || {
            let position = self.position(state);
            quote!(step.active.#change(#position);)
        })
    }

    /// Tells `tracing` and the observer of an entry or an exit.
    fn announce(&self, frame: &Frame, state: StateId, what: &str) -> TokenStream {
        let mut statements = when(self.traces && state != ROOT && !frame.is_const, || {
            let name = plain(&self.chart.states[state].name);
            self.trace(what, quote!(#name))
        });
        if let Some(observer) = self.observer(what).filter(|_| state != ROOT) {
            let id = self.id(state);
            statements.extend(self.run(Some(observer), frame, quote!(#id,)));
        }
        statements
    }

    pub(super) fn trace(&self, what: &str, arguments: TokenStream) -> TokenStream {
        let (function, machine) = (super::signature::ident(what), plain(&self.machine.name));
        quote!(__fsm::trace::#function(#machine, #arguments);)
    }

    /// Queues the `done` of a state whose final child was entered, and of each parallel state that
    /// this completes.
    fn complete(&self, parent: StateId) -> TokenStream {
        let parallels = self
            .chart
            .lineage(parent)
            .skip(1)
            .take_while(|&state| self.chart.states[state].kind == Kind::Parallel);
        let heard = std::iter::once(parent)
            .chain(parallels)
            .filter(|state| self.layout.completing.contains(state));
        let queued = heard.map(|state| {
            let position = self.position(state);
            if state == parent {
                return quote!(step.complete(#position););
            }
            let is_done = self.is_done(state);
            quote!(if #is_done { step.complete(#position); })
        });
        queued.collect()
    }

    fn is_done(&self, state: StateId) -> TokenStream {
        let node = &self.chart.states[state];
        if node.kind == Kind::Parallel {
            let regions = node.children.iter().map(|&region| self.is_done(region));
            return quote!(#(#regions)&&*);
        }
        let finals = self.chart.finals(state).map(|child| self.position(child));
        quote!((#(step.active.contains(#finals))||*))
    }

    /// Enters or exits the states that stand in a slot. The way to `known` needs no look at them.
    pub(super) fn pass_slot(
        &self,
        frame: &Frame,
        direction: Direction,
        slot: Slot,
        known: StateId,
    ) -> TokenStream {
        match slot {
            Slot::Region(region) => self.pass(frame, direction, region, known),
            Slot::Child(parent) => match self.chart.child_towards(parent, known) {
                Some(child) => self.pass(frame, direction, child, known),
                None => self.call_inside(frame, direction, parent),
            },
        }
    }

    /// Enters or exits a state and its active descendants.
    pub(super) fn pass(
        &self,
        frame: &Frame,
        direction: Direction,
        state: StateId,
        known: StateId,
    ) -> TokenStream {
        let slots = if self.layout.inside(direction, state).has_work {
            self.slots_of(state)
        } else {
            Vec::new()
        };
        let inside = slots.into_iter().map(|slot| self.pass_slot(frame, direction, slot, known));
        match direction {
            Direction::Enter => [self.arrive(frame, state)].into_iter().chain(inside).collect(),
            Direction::Exit => inside.rev().chain([self.depart(frame, state)]).collect(),
        }
    }

    fn inside_name(&self, direction: Direction, state: StateId) -> proc_macro2::Ident {
        names::function(
            self.chart,
            if direction == Direction::Enter { "descend" } else { "ascend" },
            state,
        )
    }

    /// What the function for a state's descendants borrows.
    fn inside_parts(
        &self,
        direction: Direction,
        state: StateId,
    ) -> Vec<(Part, proc_macro2::Ident)> {
        let fields = self
            .layout
            .inside(direction, state)
            .fields
            .iter()
            .map(|&field| (Part::Field(field), field_local(self.chart, field)));
        fields.chain([(Part::Slot(Slot::Child(state)), slot_local(Slot::Child(state)))]).collect()
    }

    fn call_inside(&self, frame: &Frame, direction: Direction, state: StateId) -> TokenStream {
        when(self.layout.inside(direction, state).has_work, || {
            let (name, parts) =
                (self.inside_name(direction, state), self.inside_parts(direction, state));
            let loans = self.lend(frame, &parts, Access::Write).statements();
            let (locals, Frame { clocks, history, .. }) =
                (parts.iter().map(|(_, local)| local), frame);
            let clocks = when(self.layout.has_clocks(), || quote!(&mut #clocks,));
            let history = when(!self.layout.remembered.is_empty(), || quote!(&mut #history,));
            let call = self.call_private(
                quote!(Self::#name),
                &self.generics.call,
                quote!(#(#locals,)* #clocks #history),
            );
            quote!({ #loans #call; })
        })
    }

    /// For each compound state, the functions that enter and exit whichever descendants are active.
    /// Rows share them, so that code grows with the rows plus the states, not with their product.
    pub(super) fn inside_functions(&self) -> TokenStream {
        let compounds = (0..self.chart.states.len())
            .filter(|&state| self.chart.states[state].kind == Kind::Compound);
        let wanted =
            compounds.flat_map(|state| [(Direction::Enter, state), (Direction::Exit, state)]);
        wanted
            .filter(|&(direction, state)| self.layout.inside(direction, state).has_work)
            .map(|(direction, state)| self.inside_function(direction, state))
            .collect()
    }

    fn inside_function(&self, direction: Direction, state: StateId) -> TokenStream {
        let params = self.inside_parts(direction, state).into_iter().map(|(part, local)| {
            let ty = match part {
                Part::Field(field) => quote::ToTokens::to_token_stream(&self.chart.field(field).ty),
                Part::Slot(slot) => self.slot_type(slot),
            };
            quote!(#local: &mut #ty,)
        });
        let (clocks, history) = (self.clocks_type(quote!(__fsm)), self.history_type());
        let clocks = when(self.layout.has_clocks(), || quote!(clocks: &mut #clocks,));
        let history = when(!self.layout.remembered.is_empty(), || quote!(history: &mut #history,));
        let head = self.private(
            &self.inside_name(direction, state),
            &self.generics.call,
            quote!(#(#params)* #clocks #history),
            TokenStream::new(),
        );

        let open = self.chart.lineage(state).map(|state| (state, Holding::Borrowed)).collect();
        let mut frame = Frame {
            open,
            holders: Vec::new(),
            clocks: quote!((*clocks)),
            history: quote!((*history)),
            is_const: false,
        };
        let local = slot_local(Slot::Child(state));
        frame.hold(Slot::Child(state), quote!(*#local));
        let body = self
            .for_active_children(&frame, state, |child| self.pass(&frame, direction, child, ROOT));
        quote!(#head { #body })
    }
}
