//! Numbers the configurations of a machine that is nothing else.

use proc_macro2::TokenStream;
use quote::quote;

use super::frame::Frame;
use super::{Emitter, number};
use crate::chart::{Kind, ROOT, StateId};

impl Emitter<'_> {
    pub(super) fn enumerable_impl(&self) -> TokenStream {
        let Some(counts) = self.configuration_counts() else {
            return TokenStream::new();
        };
        let (header, member, count) = (
            self.impl_header(Some(quote!(__fsm::Enumerable))),
            &self.names.state,
            number(counts[ROOT]),
        );
        let (index, state) =
            (self.index_in(&self.reading_frame(), &counts, ROOT), self.child_at(&counts, ROOT));
        quote! {
            #header {
                const COUNT: usize = #count;
                #[inline]
                fn to_index(&self) -> usize { #index }
                #[inline]
                fn from_index(index: usize) -> __fsm::Option<Self> {
                    (index < #count).then(|| Self { #member: #state })
                }
            }
        }
    }

    /// For each state, how many configurations it has; `None` if the machine is not enumerable.
    pub(super) fn configuration_counts(&self) -> Option<Vec<usize>> {
        let (layout, states) = (&self.layout, &self.chart.states);
        let has_more = layout.has_data[ROOT]
            || layout.has_clocks()
            || layout.defers
            || !layout.remembered.is_empty();
        if has_more
            || !layout.conditions.is_empty()
            || states.iter().any(|state| state.hook("update").is_some())
        {
            return None;
        }
        let mut counts = vec![1_u32; states.len()];
        for (id, state) in states.iter().enumerate().rev() {
            let mut children = state.children.iter().map(|&child| counts[child]);
            counts[id] = match state.kind {
                Kind::Compound => children.try_fold(0, u32::checked_add)?,
                _ => children.try_fold(1, u32::checked_mul)?,
            };
        }
        Some(counts.into_iter().map(|count| count as usize).collect())
    }

    /// The number of an active state's configuration. Children follow each other, and regions are digits.
    fn index_in(&self, frame: &Frame, counts: &[usize], state: StateId) -> TokenStream {
        let node = &self.chart.states[state];
        let inner =
            |child: StateId| (counts[child] > 1).then(|| self.index_in(frame, counts, child));
        if node.kind == Kind::Compound {
            let mut next = 0;
            return self.match_child(frame, state, |child| {
                let (first, inner) = (number(next), inner(child).into_iter());
                next += counts[child];
                quote!(#first #(+ #inner)*)
            });
        }
        let mut weight = 1;
        let digits = node.children.iter().filter_map(|&region| {
            let (factor, digit) = (number(weight), inner(region)?);
            weight *= counts[region];
            Some(quote!(#factor * #digit))
        });
        quote!(#(#digits)+*)
    }

    /// The state in the configuration numbered `index`.
    fn state_at(&self, counts: &[usize], state: StateId) -> TokenStream {
        let node = &self.chart.states[state];
        let mut weight = 1;
        let members = self.slots_of(state).into_iter().map(|slot| {
            if node.kind == Kind::Compound {
                return (self.member_of(slot), self.child_at(counts, state));
            }
            let region = self.chart.within(slot).start;
            let (divisor, count, value) =
                (number(weight), number(counts[region]), self.state_at(counts, region));
            weight *= counts[region];
            (
                self.member_of(slot),
                if counts[region] == 1 {
                    quote!({ let index = 0_usize; #value })
                } else {
                    quote!({ let index = index / #divisor % #count; #value })
                },
            )
        });
        self.shape(state, members.collect())
    }

    fn child_at(&self, counts: &[usize], state: StateId) -> TokenStream {
        let mut next = 0;
        let arms = self.chart.states[state].children.iter().map(|&child| {
            let (first, value) = (number(next), self.state_at(counts, child));
            next += counts[child];
            let end = number(next);
            let pattern = match counts[child] {
                _ if next == counts[state] => quote!(_),
                1 => quote!(#first),
                _ => quote!(#first..#end),
            };
            if self.chart.states[child].children.is_empty() {
                quote!(#pattern => #value,)
            } else {
                quote!(#pattern => { let index = index - #first; #value })
            }
        });
        quote!(match index { #(#arms)* })
    }
}
