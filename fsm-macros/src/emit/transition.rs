//! The Run phase of one row: exits, the action, the target's values, and entries.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::arrival::Built;
use super::frame::{Access, Frame, Part};
use super::layout::Direction;
use super::names::{field_local, generated, slot_local, value_local};
use super::shape::Members;
use super::{Emitter, number, when};
use crate::chart::{Jump, ROOT, Row, Slot, StateId};

/// The states taken out of the machine, and opened along the way to a row's source.
pub struct Apart {
    /// The statement that takes them.
    pub take: TokenStream,
    pub frame: Frame,
    /// The locals with what the row leaves and does not take, innermost first.
    pub left: Vec<Ident>,
}

impl Emitter<'_> {
    /// All of a row that fires alone.
    pub(super) fn transition(&self, frame: &Frame, row: &Row, jump: &Jump) -> TokenStream {
        let mut statements = self.exits(frame, row, jump);
        statements.extend(self.announce_transition(frame, row, jump));
        if row.moved.is_empty() {
            statements.extend(self.act(frame, row, jump));
            statements.extend(self.replace(frame, row, jump));
        } else {
            let apart = self.take_apart(frame, row, jump);
            statements.extend([
                apart.take.clone(),
                self.act(&apart.frame, row, jump),
                self.rebuild(frame, &apart, jump),
            ]);
        }
        statements
    }

    pub(super) fn exits(&self, frame: &Frame, row: &Row, jump: &Jump) -> TokenStream {
        self.pass_slot(frame, Direction::Exit, jump.slot, row.source)
    }

    /// Tells `tracing` and the observer. The exited states are still in the machine.
    pub(super) fn announce_transition(&self, frame: &Frame, row: &Row, jump: &Jump) -> TokenStream {
        let observer = self.observer("transition");
        when(self.traces || observer.is_some(), || {
            let source = if row.source == ROOT {
                quote!(__fsm::Machine::leaf(self))
            } else {
                self.id(row.source)
            };
            let target = self.id(jump.target);
            let trace = when(self.traces, || {
                self.trace("transition", quote!(source.name(), #target.name()))
            });
            let observe = self.run(observer, frame, quote!(source, #target,));
            quote!(let source = #source; #trace #observe)
        })
    }

    /// The action, and then a local for each of the target's values.
    pub(super) fn act(&self, frame: &Frame, row: &Row, jump: &Jump) -> TokenStream {
        let mut statements = self.action(frame, row);
        for &(field, _, value) in &jump.values {
            let (local, ty, value) = (
                value_local(self.chart, field),
                &self.chart.field(field).ty,
                self.value(frame, row, value),
            );
            statements.extend(quote!(let #local: #ty = #value;));
        }
        if row.moved.is_empty() {
            return statements;
        }
        let (names, locals): (Vec<_>, Vec<_>) =
            row.moved.iter().map(|&(field, name)| (name, field_local(self.chart, field))).unzip();
        let is_hidden =
            |name: &&&Ident| row.syntax.bindings().iter().any(|binding| binding.name == ***name);
        let names = names
            .iter()
            .map(|name| if is_hidden(&name) { quote!(_hidden) } else { quote!(mut #name) });
        let values = self.value_locals(jump);
        quote! {
            let #values = {
                #(#[allow(unused_mut, unused_variables)] let #names = #locals;)*
                #statements
                #values
            };
        }
    }

    /// The locals of a target's values, as a tuple.
    pub(super) fn value_locals(&self, jump: &Jump) -> TokenStream {
        let locals = jump.values.iter().map(|&(field, ..)| value_local(self.chart, field));
        quote!((#(#locals,)*))
    }

    /// Drops the exited states and enters the new ones, for a row that takes no field.
    pub(super) fn replace(&self, frame: &Frame, row: &Row, jump: &Jump) -> TokenStream {
        if self.layout.takes_apart(self.chart, row, jump) {
            let apart = self.take_apart(frame, row, jump);
            return [apart.take.clone(), self.rebuild(frame, &apart, jump)].into_iter().collect();
        }
        let clear = self.clear_clocks(frame, jump.slot);
        let Built { statements, value } = self.build_target(frame, jump, true);
        let store = match (jump.slot, frame.holders.first()) {
            (Slot::Child(ROOT), Some(holder)) => {
                let (place, value) = (&holder.place, holder.wrap(value));
                quote!(#place = #value;)
            }
            (slot, _) => {
                let local = slot_local(slot);
                let loans = self
                    .lend(frame, &[(Part::Slot(slot), local.clone())], Access::Write)
                    .statements();
                quote!({ #loans *#local = #value; })
            }
        };
        quote!(#clear #statements #store)
    }

    fn rebuild(&self, frame: &Frame, apart: &Apart, jump: &Jump) -> TokenStream {
        let (left, clear) = (&apart.left, self.clear_clocks(frame, jump.slot));
        let Built { statements, value } = self.build_target(&apart.frame, jump, true);
        let put_back = self.put_back(jump.slot, value);
        quote!(#(__fsm::discard(#left);)* #clear #statements #put_back)
    }

    pub(super) fn build_target(&self, frame: &Frame, jump: &Jump, arrives: bool) -> Built {
        let given: Vec<_> = jump.values.iter().map(|(field, ..)| *field).collect();
        self.build(frame, &jump.entry, &given, arrives)
    }

    pub(super) fn clear_clocks(&self, frame: &Frame, slot: Slot) -> TokenStream {
        let (timers, watches) = (self.layout.timers.within(slot), self.layout.watches.within(slot));
        when(!timers.is_empty() || !watches.is_empty(), || {
            let (clocks, [a, b, c, d]) =
                (&frame.clocks, [timers.start, timers.end, watches.start, watches.end].map(number));
            quote!(#clocks.clear(#a..#b, #c..#d);)
        })
    }

    pub(super) fn take_apart(&self, frame: &Frame, row: &Row, jump: &Jump) -> Apart {
        let exited = self.chart.within(jump.slot);
        let mut frame = frame.clone();
        frame.holders.clear();
        let mut left = Vec::new();
        let pattern = self.nest(Slot::Child(ROOT), row.source, |state, through| {
            if state != ROOT {
                frame = frame.opening(state);
            }
            let members = self.other_members(state, through);
            for (part, _, local) in members.iter().rev() {
                let is_left = match *part {
                    Part::Field(field) => {
                        exited.contains(&state)
                            && !row.moved.iter().any(|(moved, _)| *moved == field)
                    }
                    Part::Slot(slot) => {
                        frame.hold(slot, quote!(#local));
                        exited.contains(&self.chart.within(slot).start)
                    }
                };
                left.extend(is_left.then(|| local.clone()));
            }
            members.into_iter().map(|(_, member, local)| (member, quote!(mut #local))).collect()
        });
        let state = &self.names.state;
        Apart {
            take: quote!(let __fsm::Some(#pattern) = self.#state.take() else { __fsm::interrupted() };),
            frame,
            left,
        }
    }

    /// Puts the states together again, with `value` in `slot`.
    pub(super) fn put_back(&self, slot: Slot, value: TokenStream) -> TokenStream {
        let whole = self.nest(Slot::Child(ROOT), self.chart.owner_of(slot), |state, through| {
            let kept = self.other_members(state, through.or(Some(slot)));
            let mut members: Members =
                kept.into_iter().map(|(_, member, local)| (member, quote!(#local))).collect();
            members.extend(through.is_none().then(|| (self.member_of(slot), value.clone())));
            members
        });
        let state = &self.names.state;
        quote!(self.#state = __fsm::Some(#whole);)
    }

    /// A state's members but for one slot, each with its name and its local. The machine's own
    /// fields stay where they are.
    fn other_members(&self, state: StateId, except: Option<Slot>) -> Vec<(Part, Ident, Ident)> {
        let fields = self.chart.fields_of(state).filter(|_| state != ROOT);
        let fields = fields.map(|field| {
            (
                Part::Field(field),
                generated(&self.chart.field(field).name),
                field_local(self.chart, field),
            )
        });
        let slots = self.slots_of(state).into_iter().filter(|slot| Some(*slot) != except);
        fields
            .chain(slots.map(|slot| (Part::Slot(slot), self.member_of(slot), slot_local(slot))))
            .collect()
    }
}
