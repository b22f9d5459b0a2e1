//! Keeps the states out of the machine through a whole step of several regions.
//!
//! If one of the rows takes a field, its state is in pieces until its entry, and other regions act
//! in between. Which rows fire is known only at run time, so each piece is an `Option` in a local.

use fsm_model::{ROOT, Slot, StateId, TransitionKind, insert_sorted};
use proc_macro2::{Ident, TokenStream};

use super::entry::Built;
use super::taken::{members, slot_local};
use super::transition::{Way, make, push};
use crate::code::{Frame, Location, Part};
use crate::plan::Members;

/// The states on the ways to some rows' sources, each opened if it is active.
pub struct Opened<'p> {
    pub frame: Frame<'p>,
    /// In the order of declaration, without the root.
    states: Vec<StateId>,
}

impl<'p> Opened<'p> {
    pub fn new(frame: &Frame<'p>, sources: impl Iterator<Item = StateId>) -> Self {
        let plan = frame.plan;
        let mut states = Vec::new();
        for source in sources {
            plan.chart.lineage(source).for_each(|state| insert_sorted(&mut states, state));
        }
        // A region that is only a choice of children has no pieces of its own.
        states.retain(|&state| !plan.is_bare_region(state));
        let mut frame = frame.clone();
        frame.forget(Slot::Child(ROOT));
        for &state in &states {
            for (part, _, local) in members(plan, state) {
                frame.put(part, Location::Optional(local));
            }
        }
        states.retain(|&state| state != ROOT);
        Self { frame, states }
    }

    fn is_open(&self, state: StateId) -> Ident {
        self.frame.plan.names.about("is_open", state)
    }

    /// Takes the states out of the machine, and opens the active ones.
    pub fn open(&self) -> TokenStream {
        let plan = self.frame.plan;
        let member = &plan.names.state;
        let root = slot_local(plan, Slot::Child(ROOT));
        let mut statements = quote! {
            let __fsm::Running(state) = self.#member.take() else { __fsm::interrupted() };
            let mut #root = __fsm::Some(state);
        };
        for &state in &self.states {
            let members = members(plan, state);
            let locals: Vec<_> = members.iter().map(|(.., local)| local).collect();
            let pattern = plan.shape(
                state,
                members.iter().map(|(_, name, local)| (name.clone(), quote!(#local))).collect(),
            );
            let is_open = self.is_open(state);
            let holder = slot_local(plan, plan.chart.slot_of(state));
            let nones = locals.iter().map(|_| quote!(__fsm::None));
            statements.extend(quote! {
                let (mut #is_open, #(mut #locals,)*) = match #holder.take() {
                    __fsm::Some(#pattern) => (true, #(__fsm::Some(#locals),)*),
                    other => { #holder = other; (false, #(#nones,)*) }
                };
            });
        }
        statements
    }

    /// Puts the open states in a slot together again.
    fn close(&self, slot: Slot) -> TokenStream {
        let plan = self.frame.plan;
        let mut statements = TokenStream::new();
        for &state in
            self.states.iter().rev().filter(|&&state| plan.chart.within(slot).contains(state))
        {
            let pieces = members(plan, state).into_iter();
            let pieces: Members = pieces
                .map(|(_, name, local)| (name, quote!(__fsm::present(#local.take()))))
                .collect();
            let whole = plan.shape(state, pieces);
            let is_open = self.is_open(state);
            let holder = slot_local(plan, plan.chart.slot_of(state));
            statements.extend(
                quote!(if __fsm::replace(&mut #is_open, false) { #holder = __fsm::Some(#whole); }),
            );
        }
        statements
    }

    /// Puts the machine together again.
    pub fn put_back(&self) -> TokenStream {
        let plan = self.frame.plan;
        let member = &plan.names.state;
        let root = slot_local(plan, Slot::Child(ROOT));
        let close = self.close(Slot::Child(ROOT));
        quote!(#close self.#member = __fsm::Running(__fsm::present(#root));)
    }

    /// Puts a row's new states in its slot.
    pub fn enter(&self, way: Way) -> TokenStream {
        let plan = self.frame.plan;
        let slot = way.transition.slot;
        let holder = slot_local(plan, slot);
        let mut frame = self.frame.at(plan.chart[way.row].source);
        frame.forget(slot);
        frame.put(Part::Slot(slot), Location::Optional(holder.clone()));
        let replace = || {
            let Built { statements, value } = make(&frame, way);
            quote!(__fsm::discard(#holder.take()); #statements #holder = __fsm::Some(#value);)
        };
        if way.transition.kind == TransitionKind::Push {
            let enter = way.enters_same_child(&frame).choose(replace, || push(&frame, way));
            return [self.close(slot), enter].into_iter().collect();
        }

        let mut statements = TokenStream::new();
        for &state in
            self.states.iter().rev().filter(|&&state| plan.chart.within(slot).contains(state))
        {
            let locals = members(plan, state).into_iter().rev().map(|(.., local)| local);
            let is_open = self.is_open(state);
            statements.extend(quote!(#is_open = false; #(__fsm::discard(#locals.take());)*));
        }
        statements.extend(replace());
        statements
    }
}
