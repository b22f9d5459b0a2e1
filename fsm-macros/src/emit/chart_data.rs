//! `CHART`: the table as static data.
//!
//! It spells states with the rows' own tokens, which is how an editor finds and renames them there.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::plain;
use super::{Emitter, number};
use crate::chart::{Jump, Kind, ROOT, Row, StateId};
use crate::syntax::{History, Target, Trigger, text};

/// A table with more rows than this lists them in short.
const FEW_ROWS: usize = 32;

impl Emitter<'_> {
    pub(super) fn chart_const(&self) -> TokenStream {
        let (vis, name) = (&self.machine.vis, plain(&self.machine.name));
        let states = self.chart.ids().map(|state| self.state_data(state));
        let rows = self.rows_data();
        quote! {
            /// The states and rows as static data.
            #vis const CHART: &'static __fsm::Chart = {
                use __fsm::chart as c;
                &c::Chart { name: #name, states: &[#(#states),*], rows: &#rows }
            };
        }
    }

    /// An array of all rows. Spelt out, they would take half of a large table's build time, so there
    /// a loop makes those that are only `Source + event => Target`.
    fn rows_data(&self) -> TokenStream {
        let rows = &self.chart.rows;
        if rows.len() <= FEW_ROWS {
            let rows = rows.iter().map(|row| self.row_data(row));
            return quote!([#(#rows),*]);
        }
        let (mut short, mut others) = (TokenStream::new(), TokenStream::new());
        for (position, row) in rows.iter().enumerate() {
            short.extend(short_row(row).unwrap_or_else(|| {
                let (position, data, any) =
                    (number(position), self.row_data(row), self.names.of(ROOT + 1));
                others.extend(quote!(rows[#position] = #data;));
                quote!((#any, "", #any),)
            }));
        }
        let (id, count) = (&self.names.id, number(rows.len()));
        quote!({
            let short = {
                #[allow(unused_imports)]
                use #id::*;
                [#short]
            };
            let (mut rows, mut at) = ([__fsm::plain_row(0, "", 0); #count], 0);
            while at < #count {
                rows[at] = __fsm::plain_row(short[at].0 as usize, short[at].1, short[at].2 as usize);
                at += 1;
            }
            #others
            rows
        })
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
                if timer.repeats { quote!(Every(#length)) } else { quote!(After(#length)) }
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
                    if roll.is_some() { quote!(Weighted) } else { quote!(Best) },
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

fn short_row(row: &Row) -> Option<TokenStream> {
    let (Trigger::Event(pattern), Target::To(place)) = (&row.syntax.trigger, &row.syntax.target)
    else {
        return None;
    };
    (row.source != ROOT && row.syntax.guard.is_none() && place.history.is_none()).then(|| {
        let event = match &**pattern {
            // Without the source positions that `text` asks the compiler for.
            syn::Pat::Ident(syn::PatIdent {
                by_ref: None,
                mutability: None,
                subpat: None,
                ident,
                ..
            }) => ident.to_string(),
            _ => text(pattern),
        };
        let (source, target) = (row.source_name, &place.name);
        quote!((#source, #event, #target),)
    })
}

pub(super) fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(__fsm::None), |value| quote!(__fsm::Some(#value)))
}
