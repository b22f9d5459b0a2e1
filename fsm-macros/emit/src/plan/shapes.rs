//! The generated types by name, and patterns and expressions over them.

use fsm_model::{Kind, ROOT, RowId, Slot, StateId};
use fsm_syntax::Events;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::ToTokens;

use super::{Chosen, Plan, generated, plain};
use crate::{ident, number, when};

/// Members of a state's variant or struct, with a pattern or a value for each.
pub type Members = Vec<(Ident, TokenStream)>;

impl Plan<'_> {
    /// Whether a region is only a choice of children, so that their enum is its type.
    pub fn is_bare_region(&self, state: StateId) -> bool {
        self.chart.is_region(state)
            && self.chart[state].kind == Kind::Compound
            && self.chart.state(state).fields.is_empty()
    }

    /// The member of its owner that a slot is.
    pub fn member_of(&self, slot: Slot) -> Ident {
        self.names.member(self.chart.within(slot).start).clone()
    }

    /// One state as a pattern or an expression, with `..` if members are left out:
    /// `SentryState::Alert { last_seen, .. }`.
    pub fn shape(&self, state: StateId, mut members: Members) -> TokenStream {
        if self.is_bare_region(state) {
            return members.pop().map_or_else(|| quote!(_), |(_, child)| child);
        }
        let node = &self.chart[state];
        let path = if self.chart.is_region(state) {
            self.names.region_struct(state).into_token_stream()
        } else {
            let parent = self.names.children_enum(node.parent);
            let name = self.names.of(state);
            quote!(#parent::#name)
        };
        let slots = if node.kind == Kind::Compound { 1 } else { node.children.len() };
        let count = self.chart.state(state).fields.len() + slots;
        if count == 0 {
            return path;
        }
        let rest = when(members.len() < count, || quote!(..));
        let members = self.member_list(&members);
        quote!(#path { #members #rest })
    }

    /// `a: value, b,`
    pub fn member_list(&self, members: &Members) -> TokenStream {
        let mut list = TokenStream::new();
        for (name, value) in members {
            // With the short form, an editor would rename a field and its local as two things.
            let is_short = !self.has_hints && *name == value.to_string();
            list.extend(if is_short { quote!(#value,) } else { quote!(#name: #value,) });
        }
        list
    }

    /// The contents of `slot` down to `innermost`. `members` gives each state's other members, and
    /// is told the slot that the way goes through.
    pub fn nest(
        &self,
        slot: Slot,
        innermost: StateId,
        members: &mut dyn FnMut(StateId, Option<Slot>) -> Members,
    ) -> TokenStream {
        let within = self.chart.within(slot);
        let mut inner: Option<(Slot, TokenStream)> = None;
        for state in self.chart.lineage(innermost).take_while(|&state| within.contains(state)) {
            let mut members = members(state, inner.as_ref().map(|(slot, _)| *slot));
            members.extend(inner.map(|(slot, shape)| (self.member_of(slot), shape)));
            inner = Some((self.chart.slot_of(state), self.shape(state, members)));
        }
        match inner {
            Some((_, shape)) => shape,
            // The way ends at the slot's owner, whose one member is the slot itself.
            None => members(innermost, None).pop().map_or_else(|| quote!(_), |(_, whole)| whole),
        }
    }

    /// The pattern that the contents of `slot` match while a state is active.
    pub fn pattern(&self, slot: Slot, state: StateId) -> TokenStream {
        self.nest(slot, state, &mut |_, _| Vec::new())
    }

    /// `SentryId::Calm`
    pub fn id(&self, state: StateId) -> TokenStream {
        let id = &self.names.id;
        let name = self.names.of(state);
        quote!(#id::#name)
    }

    /// A state's position in `ALL` and in `CHART`.
    pub fn position(&self, state: StateId) -> TokenStream {
        let id = self.id(state);
        quote!(#id as usize)
    }

    /// A name for a row, such as `LowerRow1`. A new row of another state leaves it as it is.
    pub fn row_name(&self, row: RowId) -> Ident {
        let source = self.chart[row].source;
        let position = self.chart[source].rows.partition_point(|&earlier| earlier <= row);
        let state = if source == ROOT { "_".to_owned() } else { plain(self.names.of(source)) };
        ident(&format!("{state}Row{position}"))
    }

    pub fn machine_type(&self) -> TokenStream {
        let name = generated(&self.machine.name);
        let arguments = self.generics.apply(&self.generics.machine);
        quote!(#name #arguments)
    }

    pub fn event_type(&self) -> TokenStream {
        match &self.machine.events {
            Events::Outside { ty, .. } => ty.to_token_stream(),
            Events::Declared(_) => {
                let name = &self.names.event;
                let arguments = self.generics.apply(&self.generics.event);
                quote!(#name #arguments)
            }
        }
    }

    /// The type of what stands in a slot.
    pub fn slot_type(&self, slot: Slot) -> TokenStream {
        let (name, generics) = self.slot_name(slot);
        let arguments = self.generics.apply(&generics);
        quote!(#name #arguments)
    }

    /// The name of a slot's type, and its generic parameters.
    pub fn slot_name(&self, slot: Slot) -> (Ident, Chosen) {
        let name = match slot {
            Slot::Region(region) if !self.is_bare_region(region) => {
                self.names.region_struct(region)
            }
            Slot::Region(state) | Slot::Child(state) => self.names.children_enum(state).clone(),
        };
        (name, self.generics.named_by_fields(self.chart, self.chart.within(slot)))
    }

    /// The length of a tick in nanoseconds, if the machine has one.
    pub fn tick(&self) -> Option<Literal> {
        self.machine.attrs.tick.map(|tick| Literal::u128_unsuffixed(tick.as_nanos()))
    }

    /// What `update` takes.
    pub fn time_type(&self) -> TokenStream {
        if self.tick().is_some() { quote!(u32) } else { quote!(__fsm::Duration) }
    }

    pub fn clocks_type(&self, support: &TokenStream) -> TokenStream {
        self.sized_clocks(support, self.layout.timer_slots.total(), self.layout.watch_slots.total())
    }

    fn sized_clocks(&self, support: &TokenStream, timers: usize, watches: usize) -> TokenStream {
        let [timers, watches] = [timers, watches].map(number);
        match self.tick() {
            Some(tick) => quote!(#support::TickClocks<#tick, #timers, #watches>),
            None => quote!(#support::Clocks<#timers, #watches>),
        }
    }

    /// Whether the states in a slot have timers or stopwatches.
    pub fn has_clocks_in(&self, slot: Slot) -> bool {
        self.layout.timer_slots.within(slot).len() + self.layout.watch_slots.within(slot).len() > 0
    }

    pub fn history_type(&self) -> TokenStream {
        let id = &self.names.id;
        let count = number(self.layout.remembered.len());
        quote!([::core::option::Option<#id>; #count])
    }

    /// The type that holds the paused children of a state, each with its clocks or with `()`.
    pub fn stack_type(&self, support: &TokenStream, parent: StateId) -> TokenStream {
        let slot = Slot::Child(parent);
        let child = self.slot_type(slot);
        let timers = self.layout.timer_slots.within(slot).len();
        let watches = self.layout.watch_slots.within(slot).len();
        let clocks = match self.has_clocks_in(slot) {
            true => self.sized_clocks(support, timers, watches),
            false => quote!(()),
        };
        let depth = number(self.chart.stack_depth(parent));
        quote!(#support::Stack<#child, #clocks, #depth>)
    }

    /// The leaves in the order of declaration.
    pub fn leaves(&self) -> impl Iterator<Item = StateId> {
        self.chart.ids().filter(|&state| self.chart[state].children.is_empty())
    }
}
