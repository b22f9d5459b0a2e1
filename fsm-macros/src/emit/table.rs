//! Lookup tables in place of `match`, for a machine that runs no user code and has no regions.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Fields, Pat};

use super::names::generated;
use super::{Emitter, number, when};
use crate::chart::{Entry, Kind, ROOT, Row, Slot, StateId};
use crate::syntax::{Events, Target, constants, is_named, text};

/// Past this many states times events, a table would crowd the cache and slow the build.
const MAX_STEPS: usize = 1 << 15;
/// What the runtime's `Packed` can hold.
const PACKED_STATES: usize = 16;
const BYTES: usize = 256;

/// A step is four times the next state's number, plus the `Outcome` as a number.
const IGNORED: usize = 0;
const HANDLED: usize = 2;
const TRANSITIONED: usize = 3;

/// The size of a machine's table.
pub struct Table {
    /// Without regions, each leaf is one configuration, and they are numbered in this order.
    leaves: Vec<StateId>,
    events: usize,
}

impl Table {
    fn is_packed(&self) -> bool {
        self.leaves.len() <= PACKED_STATES && self.events <= BYTES
    }

    fn number_of(&self, leaf: StateId) -> usize {
        self.leaves.partition_point(|&earlier| earlier < leaf)
    }

    /// The step from a leaf, by a row or by none.
    fn step(&self, leaf: StateId, row: Option<&Row>) -> Literal {
        let (next, outcome) = match row.map(|row| row.jumps.first()) {
            None => (leaf, IGNORED),
            Some(None) => (leaf, HANDLED),
            Some(Some(jump)) => (innermost(&jump.entry), TRANSITIONED),
        };
        Literal::u32_suffixed((4 * self.number_of(next) + outcome) as u32)
    }
}

fn innermost(entry: &Entry) -> StateId {
    entry.children.first().map_or(entry.state, innermost)
}

/// Whether a trigger holds only names that the chart has checked, so rustc need not see it.
fn is_plain(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) => true,
        Pat::Ident(name) => name.subpat.is_none(),
        Pat::Paren(paren) => is_plain(&paren.pat),
        Pat::Or(or) => or.cases.iter().all(is_plain),
        _ => false,
    }
}

impl Emitter<'_> {
    /// The machine's table, if it can have one.
    pub(super) fn plan_table(&self) -> Option<Table> {
        let chart = self.chart;
        let is_quiet = |row: &Row| {
            let is_choice = matches!(row.syntax.target, Target::Choice { .. });
            row.syntax.guard.is_none() && row.syntax.action.is_none() && !is_choice
        };
        let is_bare =
            chart.states.iter().all(|state| state.hooks.is_empty() && state.kind != Kind::Parallel)
                && chart.rows.iter().all(is_quiet)
                && self.machine.observers.is_empty()
                && !(self.traces || self.has_step() || self.machine.is_async)
                && self.configuration_counts().is_some();
        let events = self.countable_events().filter(|_| is_bare)?;
        let leaves: Vec<_> =
            chart.ids().filter(|&state| chart.states[state].children.is_empty()).collect();
        (1..=MAX_STEPS).contains(&(leaves.len() * events)).then_some(Table { leaves, events })
    }

    /// How many values the event type has, if they can be listed.
    fn countable_events(&self) -> Option<usize> {
        if let Events::Outside { ty, .. } = &self.machine.events {
            return (text(ty) == "u8").then_some(BYTES);
        }
        let is_unit = |event: &&syn::Variant| {
            matches!(event.fields, Fields::Unit)
                && !event.attrs.iter().any(|attr| is_named(attr, "cfg"))
        };
        let events = &self.chart.events;
        (events.iter().all(is_unit)
            && self.chart.rows.iter().filter_map(Row::pattern).all(is_plain))
        .then_some(events.len())
    }

    /// `__TABLE`, and `__PACKED` if the machine is small. The linker drops what no call uses.
    pub(super) fn table_items(&self) -> TokenStream {
        let Some(table) = &self.table else {
            return TokenStream::new();
        };
        let (states, events) = (number(table.leaves.len()), number(table.events));
        let steps = if self.chart.declares_events() {
            self.declared_steps(table)
        } else {
            self.byte_steps(table)
        };
        let ty = self.slot_type(Slot::Child(ROOT));
        let values =
            table.leaves.iter().map(|&leaf| self.nest(Slot::Child(ROOT), leaf, |_, _| Vec::new()));
        let packed = when(
            table.is_packed(),
            || quote!(static __PACKED: __fsm::Packed<#events> = __fsm::Packed::new(&__STEPS);),
        );
        quote! {
            const __STEPS: __fsm::Steps<#states, #events> = { #steps };
            static __TABLE: __fsm::Table<#ty, #states, #events> = __fsm::Table::new(&[#(#values),*], &__STEPS);
            #packed
        }
    }

    /// The rows that a leaf tries, in order.
    fn rows_tried(&self, leaf: StateId) -> impl Iterator<Item = &Row<'_>> {
        let node = &self.chart.states[leaf];
        let is_finished = node.kind == Kind::Final && node.parent == ROOT;
        let sources = self.chart.lineage(leaf).filter(move |_| !is_finished);
        sources.flat_map(|source| self.chart.rows_of(source)).map(|(_, row)| row)
    }

    fn declared_steps(&self, table: &Table) -> TokenStream {
        let picks = table.leaves.iter().map(|&leaf| {
            let mut picked = vec![None; table.events];
            for row in self.rows_tried(leaf) {
                for event in self.chart.matched(&row.matches) {
                    picked[event].get_or_insert(row);
                }
            }
            (leaf, picked)
        });
        let picks: Vec<_> = picks.collect();
        let lines = (0..table.events).map(|event| {
            let steps = picks.iter().map(|(leaf, picked)| table.step(*leaf, picked[event]));
            quote!([#(#steps),*])
        });
        // Naming the rows' own tokens lets an editor find and rename the events there.
        let names = self.chart.rows.iter().filter_map(Row::pattern).flat_map(constants);
        let ty = &self.names.event;
        quote! {
            let _: &[#ty] = &{
                #[allow(unused_imports)]
                use #ty::*;
                [#(#names),*]
            };
            [#(#lines),*]
        }
    }

    /// Only rustc knows which bytes a pattern matches, so it tries them all.
    fn byte_steps(&self, table: &Table) -> TokenStream {
        let steps = table.leaves.iter().map(|&leaf| {
            let arms = self.rows_tried(leaf).filter_map(|row| {
                let (attrs, pattern, step) = (
                    row.syntax.attrs.except(&["doc"]),
                    row.pattern()?,
                    table.step(leaf, Some(row)),
                );
                Some(quote!(#(#attrs)* #pattern => #step,))
            });
            let ignored = table.step(leaf, None);
            quote!(match event { #(#arms)* _ => #ignored })
        });
        let (states, bytes) = (number(table.leaves.len()), number(BYTES));
        quote! {
            let mut steps = [[0; #states]; #bytes];
            let mut byte = 0;
            while byte < #bytes {
                let event = byte as u8;
                steps[byte] = [#(#steps),*];
                byte += 1;
            }
            steps
        }
    }

    /// The place of `event` in the table.
    fn event_number(&self) -> TokenStream {
        let (owner, events) = (&self.names.event, &self.chart.events);
        if events.iter().all(|event| event.discriminant.is_none()) {
            return quote!(event as usize);
        }
        let (names, numbers) = (
            events.iter().map(|event| generated(&event.ident)),
            (0..events.len()).map(Literal::usize_suffixed),
        );
        quote!(match event { #(#owner::#names => #numbers,)* })
    }

    pub(super) fn table_handle(&self) -> Option<TokenStream> {
        self.table.as_ref()?;
        let (state, event) = (&self.names.state, self.event_number());
        Some(quote! {
            let (state, outcome) = __TABLE.step(__fsm::Enumerable::to_index(self), #event);
            self.#state = state;
            outcome
        })
    }

    /// `events` as an iterator of their places, if the machine is small enough to be packed.
    fn packed_events(&self) -> Option<TokenStream> {
        self.table.as_ref().filter(|table| table.is_packed())?;
        let event = self.event_number();
        Some(
            quote!(__fsm::Iterator::map(__fsm::IntoIterator::into_iter(events), |event| (#event) as u8)),
        )
    }

    pub(super) fn table_handle_all(&self) -> Option<TokenStream> {
        let events = self.packed_events()?;
        Some(quote!(__PACKED.handle_all(self, #events)))
    }

    pub(super) fn table_accepts(&self) -> Option<TokenStream> {
        let events = self.packed_events()?;
        let start = self.call_public(quote!(Self::start), &self.generics.call, TokenStream::new());
        Some(
            quote!(__PACKED.follow(&#start, #events).is_some_and(|machine| machine.is_accepting())),
        )
    }

    pub(super) fn table_handle_each(&self) -> Option<TokenStream> {
        self.table.as_ref().filter(|table| table.is_packed())?;
        let event = self.event_number();
        Some(quote!(__PACKED.handle_each(machines, (#event) as u8);))
    }
}
