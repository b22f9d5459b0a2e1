//! Where the parts of a machine are at some point in generated code, and how to borrow them.
//!
//! Parts are reached by patterns on places, never through `&mut self`, so that code borrows only
//! the fields that it names.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{field_local, generated};
use super::{Emitter, when};
use crate::chart::{FieldId, Kind, ROOT, Slot, StateId};

#[derive(Clone)]
pub struct Frame {
    /// The states whose fields are at hand without a pattern.
    pub open: Vec<(StateId, Holding)>,
    /// The places that hold all other states.
    pub holders: Vec<Holder>,
    pub clocks: TokenStream,
    pub history: TokenStream,
    /// This is a `const fn`, which has no step and emits no `tracing` events.
    pub is_const: bool,
}

#[derive(Clone, Copy)]
pub enum Holding {
    /// Members of `self`.
    Member,
    /// Locals.
    Owned,
    /// Parameters of type `&mut T`.
    Borrowed,
}

#[derive(Clone)]
pub struct Holder {
    pub slot: Slot,
    pub place: TokenStream,
    /// The place is an `Option` of the slot's type.
    pub is_optional: bool,
}

/// Something that code can borrow.
#[derive(Clone, Copy)]
pub enum Part {
    Field(FieldId),
    Slot(Slot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// Patterns that bind borrowed parts, each with the value that it matches.
#[derive(Default)]
pub struct Loans(Vec<(TokenStream, TokenStream, bool)>);

impl Loans {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `let name = value`.
    pub fn bind(&mut self, name: &Ident, value: TokenStream) {
        self.0.push((quote!(#name), value, false));
    }

    pub fn statements(&self) -> TokenStream {
        let statements = self.0.iter().map(|(pattern, value, can_fail)| {
            let otherwise = when(*can_fail, || quote!(else { __fsm::interrupted() }));
            quote!(let #pattern = #value #otherwise;)
        });
        statements.collect()
    }

    /// The same where the names are the user's, who may not need them all.
    pub fn quiet_statements(&self) -> TokenStream {
        let each = self.0.iter().map(|loan| Self(vec![loan.clone()]).statements());
        quote!(#(#[allow(unused_variables)] #each)*)
    }

    /// Links for a match guard.
    pub fn conditions(&self) -> impl Iterator<Item = TokenStream> {
        self.0.iter().map(|(pattern, value, _)| quote!(let #pattern = #value))
    }
}

impl Frame {
    /// The same, with a state's fields in locals.
    pub fn opening(&self, state: StateId) -> Self {
        let mut frame = self.clone();
        frame.open.push((state, Holding::Owned));
        frame
    }

    pub fn hold(&mut self, slot: Slot, place: TokenStream) {
        self.holders.push(Holder { slot, place, is_optional: false });
    }
}

impl Holder {
    pub fn wrap(&self, contents: TokenStream) -> TokenStream {
        if self.is_optional { quote!(__fsm::Some(#contents)) } else { contents }
    }
}

impl Emitter<'_> {
    /// In a method that changes the machine.
    pub(super) fn method_frame(&self) -> Frame {
        let (state, clocks, history) = (&self.names.state, &self.names.clocks, &self.names.history);
        Frame {
            open: vec![(ROOT, Holding::Member)],
            holders: vec![Holder {
                slot: Slot::Child(ROOT),
                place: quote!(self.#state),
                is_optional: self.layout.can_be_apart,
            }],
            clocks: quote!(self.#clocks),
            history: quote!(self.#history),
            is_const: false,
        }
    }

    /// In a method that reads the machine, and so must panic if it is apart.
    pub(super) fn reading_frame(&self) -> Frame {
        let mut frame = self.method_frame();
        if self.layout.can_be_apart {
            frame.holders.clear();
            frame.hold(Slot::Child(ROOT), quote!(*self.state()));
        }
        frame
    }

    /// The place that holds a state, unless the frame is already inside that state.
    fn holder<'f>(&self, frame: &'f Frame, state: StateId) -> Option<&'f Holder> {
        frame.holders.iter().rfind(|holder| self.chart.within(holder.slot).contains(&state))
    }

    /// A place, and the pattern that it matches while a state is active.
    pub(super) fn test(&self, frame: &Frame, state: StateId) -> (TokenStream, TokenStream) {
        match self.holder(frame, state) {
            Some(holder) => (
                holder.place.clone(),
                holder.wrap(self.nest(holder.slot, state, |_, _| Vec::new())),
            ),
            None => (quote!(()), quote!(_)),
        }
    }

    /// Whether a state is active.
    pub(super) fn is_active(&self, frame: &Frame, state: StateId) -> TokenStream {
        let (place, pattern) = self.test(frame, state);
        quote!(__fsm::matches!(#place, #pattern))
    }

    /// Runs `each`'s statements for the active child of a state, or for each of its regions.
    pub(super) fn for_active_children(
        &self,
        frame: &Frame,
        state: StateId,
        mut each: impl FnMut(StateId) -> TokenStream,
    ) -> TokenStream {
        let node = &self.chart.states[state];
        let bodies = node
            .children
            .iter()
            .map(|&child| (child, each(child)))
            .filter(|(_, body)| !body.is_empty());
        if node.kind == Kind::Parallel {
            return bodies.map(|(_, body)| body).collect();
        }
        let arms: Vec<_> = bodies
            .map(|(child, body)| {
                let (_, pattern) = self.test(frame, child);
                quote!(#pattern => { #body })
            })
            .collect();
        when(!arms.is_empty(), || {
            let (place, _) = self.test(frame, node.initial);
            quote!(match #place { #(#arms)* _ => {} })
        })
    }

    /// Runs `each`'s statements for a state and its active descendants, in the order of declaration.
    pub(super) fn for_active(
        &self,
        frame: &Frame,
        state: StateId,
        each: &impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let mut statements = each(state);
        statements.extend(
            self.for_active_children(frame, state, |child| self.for_active(frame, child, each)),
        );
        statements
    }

    /// Binds each name to a reference to its part. The parts lie on one path from the root.
    pub(super) fn lend(&self, frame: &Frame, wanted: &[(Part, Ident)], access: Access) -> Loans {
        let mutable = when(access == Access::Write, || quote!(mut));
        let mut loans = Loans::default();
        let mut held = Vec::new();
        for (part, name) in wanted {
            match (*part, self.open_place(frame, *part)) {
                (_, Some(place)) => loans.bind(name, quote!(&#mutable #place)),
                (Part::Field(field), None) => held.push((
                    field.owner,
                    field.owner,
                    generated(&self.chart.field(field).name),
                    name,
                )),
                (Part::Slot(slot), None) => held.push((
                    self.chart.within(slot).start,
                    self.chart.owner_of(slot),
                    self.member_of(slot),
                    name,
                )),
            }
        }
        if let Some(&(inside, innermost, ..)) =
            held.iter().max_by_key(|(inside, owner, ..)| (owner, inside))
            && let Some(holder) = self.holder(frame, inside)
        {
            let pattern = self.nest(holder.slot, innermost, |state, _| {
                let own = held.iter().filter(|(_, owner, ..)| *owner == state);
                own.map(|(.., member, name)| (member.clone(), quote!(ref #mutable #name))).collect()
            });
            loans.0.push((holder.wrap(pattern), holder.place.clone(), true));
        }
        loans
    }

    /// The place of a part that no pattern is needed for.
    pub(super) fn open_place(&self, frame: &Frame, part: Part) -> Option<TokenStream> {
        match part {
            Part::Slot(slot) => {
                let holder = frame
                    .holders
                    .iter()
                    .rfind(|holder| holder.slot == slot && !holder.is_optional)?;
                Some(holder.place.clone())
            }
            Part::Field(field) => {
                let (_, holding) = frame.open.iter().rfind(|(state, _)| *state == field.owner)?;
                let (name, local) =
                    (generated(&self.chart.field(field).name), field_local(self.chart, field));
                Some(match holding {
                    Holding::Member => quote!(self.#name),
                    Holding::Owned => quote!(#local),
                    Holding::Borrowed => quote!(*#local),
                })
            }
        }
    }
}
