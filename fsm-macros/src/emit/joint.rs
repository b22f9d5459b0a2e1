//! Rows of several regions that fire on one event: all exits, then all actions, then all entries.
//!
//! Each lane has a local with the number of the pick that won there, or zero. Other locals carry a
//! row's bindings and its target's values from one phase to the next.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::arrival::Built;
use super::frame::Frame;
use super::layout::Direction;
use super::{Emitter, number, when};
use crate::chart::{Jump, ROOT, Row, RowId, StateId};

/// A row, with the jump that it takes if it has any.
#[derive(Clone, Copy)]
struct Pick<'c, 'a> {
    id: RowId,
    row: &'c Row<'a>,
    choice: usize,
    jump: Option<&'c Jump<'a>>,
}

impl Pick<'_, '_> {
    fn local(self, purpose: &str) -> Ident {
        format_ident!("{purpose}{}v{}", self.id, self.choice)
    }
}

impl<'a> Emitter<'a> {
    fn picks_of(&self, id: RowId) -> impl Iterator<Item = Pick<'a, 'a>> {
        let row = &self.chart.rows[id];
        let count = if row.defers() { 0 } else { row.jumps.len().max(1) };
        (0..count).map(move |choice| Pick { id, row, choice, jump: row.jumps.get(choice) })
    }

    /// The number that stands for a pick in its lane's local.
    fn ticket(&self, id: RowId, choice: usize) -> proc_macro2::Literal {
        number(1 + id + choice * self.chart.rows.len())
    }

    fn lane_local(&self, row: &Row) -> Ident {
        format_ident!("lane{}", self.chart.lane(row.source))
    }

    /// The picks of these rows, by lane in the order of declaration.
    fn lanes(&self, rows: &[RowId]) -> Vec<Vec<Pick<'a, 'a>>> {
        let mut lanes = BTreeMap::<StateId, Vec<_>>::new();
        for pick in rows.iter().flat_map(|&id| self.picks_of(id)) {
            lanes.entry(self.chart.lane(pick.row.source)).or_default().push(pick);
        }
        lanes.into_values().collect()
    }

    pub(super) fn joint_locals(&self, rows: &[RowId]) -> TokenStream {
        let mut locals = quote!(let mut picks = __fsm::Picks::NONE;);
        for lane in self.lanes(rows) {
            let local = self.lane_local(lane[0].row);
            locals.extend(quote!(let mut #local = 0_u32;));
            let bound = lane
                .iter()
                .filter(|pick| !self.carried(pick.row).is_empty())
                .map(|pick| pick.local("bound"));
            locals.extend(quote!(#(let mut #bound = __fsm::None;)*));
        }
        locals
    }

    /// The bindings that a row's action or values use.
    fn carried(&self, row: &Row) -> Vec<crate::syntax::Binding> {
        let code = row.syntax.running_code();
        let is_guard_s = |name: &Ident| {
            row.syntax
                .guard
                .iter()
                .flat_map(|guard| &guard.bindings)
                .any(|binding| binding.name == *name)
        };
        // What a guard binds lives until the action even if unused, as a lock must.
        let is_carried =
            |name: &Ident| is_guard_s(name) || code.iter().any(|code| code.mentions(name));
        row.syntax.bindings().into_iter().filter(|binding| is_carried(&binding.name)).collect()
    }

    /// Notes that a row matches, and resolves it against those before it.
    pub(super) fn note(&self, id: RowId) -> TokenStream {
        let row = &self.chart.rows[id];
        let source = number(row.source);
        if row.defers() {
            return quote!(picks.close(#source); picks.stay(__fsm::Outcome::Deferred););
        }

        let from_guard = row
            .syntax
            .guard
            .iter()
            .flat_map(|guard| &guard.bindings)
            .map(|binding| &binding.name)
            .collect::<Vec<_>>();
        let values = self.carried(row).into_iter().map(|crate::syntax::Binding { name, .. }| match from_guard.contains(&&name) {
            true => quote!(#name),
            false => quote::quote_spanned!(super::user_code::at(name.span())=> __fsm::Shared::share(&#name)),
        });
        let values: Vec<_> = values.collect();
        let bit = self.condition_bit(id);
        let win = |pick: Pick| {
            let (lane, ticket, bound, bit) = (
                self.lane_local(row),
                self.ticket(id, pick.choice),
                pick.local("bound"),
                bit.iter(),
            );
            let carry = when(!values.is_empty(), || quote!(#bound = __fsm::Some((#(#values,)*));));
            quote!(#lane = #ticket; #carry #(fired.insert(#bit);)*)
        };
        let resolve = match row.jumps.is_empty() {
            true => self
                .picks_of(id)
                .map(win)
                .chain([quote!(picks.stay(__fsm::Outcome::Handled);)])
                .collect(),
            false => self.for_choice(row, |choice, jump| {
                let exited = self.chart.within(jump.slot);
                let (start, end, win) = (
                    number(exited.start),
                    number(exited.end),
                    win(Pick { id, row, choice, jump: Some(jump) }),
                );
                quote!(if picks.leave(#start..#end) { #win })
            }),
        };
        match &bit {
            Some(bit) => quote!(picks.close(#source); if !fired.contains(#bit) { #resolve }),
            None => quote!(picks.close(#source); #resolve),
        }
    }

    /// Runs the rows that were noted, or defers the event, and returns if there were any.
    pub(super) fn run_joint(&self, frame: &Frame, rows: &[RowId]) -> TokenStream {
        let lanes = self.lanes(rows);
        let all = || lanes.iter().flatten().copied();
        let moving = || all().filter(|pick| !pick.row.moved.is_empty());

        let exits = lanes.iter().rev().map(|lane| {
            self.phase(lane, |pick| {
                pick.jump.map(|jump| self.exits(frame, pick.row, jump)).unwrap_or_default()
            })
        });
        let valued = all().filter(|pick| {
            pick.row.moved.is_empty() && pick.jump.is_some_and(|jump| !jump.values.is_empty())
        });
        let carriers =
            valued.map(|pick| pick.local("values")).chain(moving().map(|pick| pick.local("left")));
        let actions =
            lanes.iter().map(|lane| self.phase(lane, |pick| self.joint_action(frame, pick)));
        let left = moving().map(|pick| pick.local("left"));
        let entries =
            lanes.iter().map(|lane| self.phase(lane, |pick| self.joint_entry(frame, pick)));

        let outcome = self.ok(quote!(picks.outcome));
        let run = when(!lanes.is_empty(), || {
            quote! {
                if picks.outcome >= __fsm::Outcome::Handled {
                    #(#exits)*
                    #(let mut #carriers = __fsm::None;)*
                    #(#actions)*
                    #(__fsm::discard(#left);)*
                    #(#entries)*
                    return #outcome;
                }
            }
        });
        let defer = when(
            self.layout.defers && rows.iter().any(|&id| self.chart.rows[id].defers()),
            || {
                let (queue, event) = (&self.names.deferred, self.to_deferred());
                quote! {
                    if picks.outcome == __fsm::Outcome::Deferred && __fsm::Queue::has_room(&self.#queue) {
                        step.defer(&mut self.#queue, #event);
                        return #outcome;
                    }
                }
            },
        );
        quote!(#run #defer)
    }

    /// Runs `each`'s statements for the pick that won in a lane.
    fn phase(&self, lane: &[Pick], each: impl Fn(Pick) -> TokenStream) -> TokenStream {
        let bodies = lane
            .iter()
            .map(|&pick| (self.ticket(pick.id, pick.choice), each(pick)))
            .filter(|(_, body)| !body.is_empty());
        let arms: TokenStream = bodies.map(|(ticket, body)| quote!(#ticket => { #body })).collect();
        let local = self.lane_local(lane[0].row);
        when(!arms.is_empty(), || quote!(match #local { #arms _ => {} }))
    }

    fn joint_action(&self, frame: &Frame, pick: Pick) -> TokenStream {
        let row = pick.row;
        let names = self.carried(row).into_iter().map(|crate::syntax::Binding { name, is_mut }| {
            if is_mut { quote!(mut #name) } else { quote!(#name) }
        });
        let (names, bound): (Vec<_>, _) = (names.collect(), pick.local("bound"));
        let mut statements = when(
            !names.is_empty(),
            || quote!(#[allow(unused_variables)] let __fsm::Some((#(#names,)*)) = #bound.take() else { __fsm::interrupted() };),
        );
        let Some(jump) = pick.jump else {
            statements.extend(self.action(frame, row));
            return statements;
        };
        statements.extend(self.announce_transition(frame, row, jump));
        if row.moved.is_empty() {
            let (carrier, values) = (pick.local("values"), self.value_locals(jump));
            statements.extend([
                self.act(frame, row, jump),
                when(!jump.values.is_empty(), || quote!(#carrier = __fsm::Some(#values);)),
            ]);
            return statements;
        }

        // The machine cannot stay apart while other regions act, so the new states are made at
        // once and entered later. Actions that still need the old ones run before they go.
        let apart = self.take_apart(frame, row, jump);
        let bystanders = self.lanes(&self.chart.bystanders(row, jump));
        let bystanders = bystanders.iter().map(|lane| {
            self.phase(lane, |other| {
                let (action, lane) =
                    (self.joint_action(&apart.frame, other), self.lane_local(other.row));
                quote!(#action #lane = 0;)
            })
        });
        let (take, act, left, carrier) =
            (&apart.take, self.act(&apart.frame, row, jump), &apart.left, pick.local("left"));
        let Built { statements: make, value } = self.build_target(&apart.frame, jump, false);
        let put_back = self.put_back(jump.slot, value);
        let (own, values) = (std::mem::take(&mut statements), self.value_locals(jump));
        quote! {
            #take
            let #values = { #own #act #values };
            #(#bystanders)*
            #carrier = __fsm::Some((#(#left,)*));
            #make
            #put_back
        }
    }

    fn joint_entry(&self, frame: &Frame, pick: Pick) -> TokenStream {
        let Some(jump) = pick.jump else {
            return TokenStream::new();
        };
        if !pick.row.moved.is_empty() {
            return [
                self.clear_clocks(frame, jump.slot),
                self.pass_slot(frame, Direction::Enter, jump.slot, ROOT),
            ]
            .into_iter()
            .collect();
        }
        let (carrier, values) = (pick.local("values"), self.value_locals(jump));
        let take = when(
            !jump.values.is_empty(),
            || quote!(let __fsm::Some(#values) = #carrier.take() else { __fsm::interrupted() };),
        );
        [take, self.replace(frame, pick.row, jump)].into_iter().collect()
    }
}
