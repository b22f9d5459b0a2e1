//! `CHART`: the table as static data.
//!
//! It spells states with the rows' own tokens, which is how an editor finds and renames them there.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::plain;
use super::{Emitter, number};
use crate::chart::{Jump, Kind, ROOT, Row, StateId};
use crate::syntax::{History, Target, Trigger, text};

impl Emitter<'_> {
    pub(super) fn chart_const(&self) -> TokenStream {
        let (vis, name) = (&self.machine.vis, plain(&self.machine.name));
        let states = self.chart.ids().map(|state| self.state_data(state));
        let rows = self.chart.rows.iter().map(|row| self.row_data(row));
        quote! {
            /// The states and rows as static data.
            #vis const CHART: &'static __fsm::Chart = {
                use __fsm::chart as c;
                &c::Chart { name: #name, states: &[#(#states),*], rows: &[#(#rows),*] }
            };
        }
    }

    fn state_data(&self, state: StateId) -> TokenStream {
        let node = &self.chart.states[state];
        let parent = option(node.parent.checked_sub(1).map(number));
        let kind = match node.kind {
            Kind::Atomic => quote!(Atomic),
            Kind::Compound => quote!(Compound),
            Kind::Parallel => quote!(Parallel),
            Kind::Final => quote!(Final),
        };
        let (name, accept) = (plain(&node.name), node.accept);
        let initial =
            self.chart.states[node.parent].initial == state && !self.chart.is_region(state);
        quote!(c::State { name: #name, parent: #parent, kind: c::Kind::#kind, initial: #initial, accept: #accept })
    }

    fn row_data(&self, row: &Row) -> TokenStream {
        let source = option((row.source != ROOT).then(|| self.spelt(row.source_name)));
        let trigger = match &row.syntax.trigger {
            Trigger::Condition => quote!(Condition),
            Trigger::Done(_) => quote!(Done),
            Trigger::Event(pattern) => {
                let pattern = text(pattern);
                quote!(Event(#pattern))
            }
            Trigger::Timer(timer) => {
                let length = text(&timer.length);
                if timer.repeats {
                    quote!(Every(#length))
                } else {
                    quote!(After(#length))
                }
            }
        };
        let guard = option(row.syntax.guard.as_ref().map(|guard| text(&guard.code)));
        let places = row.jumps.iter().map(|jump| self.place_data(jump));
        let target = match &row.syntax.target {
            Target::Stay => quote!(Stay),
            Target::Defer(_) => quote!(Defer),
            // Its target has an error.
            _ if row.jumps.is_empty() => quote!(Stay),
            Target::To(_) => quote!(To(#(#places)*)),
            Target::Choice { roll, options } => {
                let (kind, scores) = (
                    if roll.is_some() {
                        quote!(Weighted)
                    } else {
                        quote!(Best)
                    },
                    options.iter().map(|(score, _)| text(score)),
                );
                quote!(#kind(&[#((#scores, #places)),*]))
            }
        };
        quote!(c::Row { source: #source, trigger: c::Trigger::#trigger, guard: #guard, target: c::Target::#target })
    }

    fn place_data(&self, jump: &Jump) -> TokenStream {
        let state = self.spelt(&jump.place.name);
        match jump.place.history {
            None => quote!(c::Place::State(#state)),
            Some(History::Shallow) => quote!(c::Place::History(#state)),
            Some(History::Deep) => quote!(c::Place::DeepHistory(#state)),
        }
    }

    /// A state's position, through the user's own token.
    fn spelt(&self, name: &Ident) -> TokenStream {
        let id = &self.names.id;
        quote!(#id::#name as usize)
    }
}

pub(super) fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__fsm::None), |value| quote!(__fsm::Some(#value)))
}
