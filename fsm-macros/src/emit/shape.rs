//! Patterns and expressions over the generated state types.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{field_local, generated, region_struct};
use super::{Emitter, when};
use crate::chart::{Kind, ROOT, Slot, StateId};

/// Members of a state's variant or struct, with a pattern or a value for each.
pub type Members = Vec<(Ident, TokenStream)>;

impl Emitter<'_> {
    /// Whether a region is only a choice of children, so that their enum is its type.
    pub(super) fn is_bare_region(&self, state: StateId) -> bool {
        let node = &self.chart.states[state];
        self.chart.is_region(state) && node.kind == Kind::Compound && node.fields.is_empty()
    }

    /// The slots that a state has.
    pub(super) fn slots_of(&self, state: StateId) -> Vec<Slot> {
        let node = &self.chart.states[state];
        match node.kind {
            Kind::Compound => vec![Slot::Child(state)],
            _ => node.children.iter().copied().map(Slot::Region).collect(),
        }
    }

    /// The member of its owner that a slot is.
    pub(super) fn member_of(&self, slot: Slot) -> Ident {
        self.names.member(self.chart.within(slot).start).clone()
    }

    /// A state's fields, each with its local.
    pub(super) fn field_members(&self, state: StateId) -> Members {
        let fields = self.chart.fields_of(state).map(|field| {
            let local = field_local(self.chart, field);
            (generated(&self.chart.field(field).name), quote!(#local))
        });
        fields.collect()
    }

    /// One state as a pattern or an expression, with `..` if members are left out.
    pub(super) fn shape(&self, state: StateId, mut members: Members) -> TokenStream {
        if self.is_bare_region(state) {
            return members.pop().map_or_else(|| quote!(_), |(_, child)| child);
        }
        let node = &self.chart.states[state];
        let path = if self.chart.is_region(state) {
            let name = region_struct(self.chart, state);
            quote!(#name)
        } else {
            let (parent, name) = (self.names.children_enum(node.parent), self.names.of(state));
            quote!(#parent::#name)
        };
        let count =
            node.fields.len() + if node.kind == Kind::Compound { 1 } else { node.children.len() };
        if count == 0 {
            return path;
        }
        let rest = when(members.len() < count, || quote!(..));
        let members = members.iter().map(|(name, value)| quote!(#name: #value,));
        quote!(#path { #(#members)* #rest })
    }

    /// The contents of `slot` down to `innermost`. `members` gives each state's other members, and
    /// is told the slot that the way goes through.
    pub(super) fn nest(
        &self,
        slot: Slot,
        innermost: StateId,
        mut members: impl FnMut(StateId, Option<Slot>) -> Members,
    ) -> TokenStream {
        let within = self.chart.within(slot);
        let mut inner: Option<(Slot, TokenStream)> = None;
        for state in self.chart.lineage(innermost).take_while(|state| within.contains(state)) {
            let mut members = members(state, inner.as_ref().map(|(slot, _)| *slot));
            members.extend(inner.map(|(slot, shape)| (self.member_of(slot), shape)));
            inner = Some((self.chart.slot_of(state), self.shape(state, members)));
        }
        match inner {
            Some((_, shape)) => shape,
            // The way ends at the slot's owner, whose one member is the slot itself.
            None => members(ROOT, None).pop().map_or_else(|| quote!(_), |(_, whole)| whole),
        }
    }

    /// `ButlerId::Idle`
    pub(super) fn id(&self, state: StateId) -> TokenStream {
        let (id, name) = (&self.names.id, self.names.of(state));
        quote!(#id::#name)
    }

    /// A state's position in `ALL` and in `CHART`.
    pub(super) fn position(&self, state: StateId) -> TokenStream {
        let id = self.id(state);
        quote!(#id as usize)
    }
}
