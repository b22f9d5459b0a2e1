//! The Settle phase: conditions, then raised and `done` events, then deferred ones.

use proc_macro2::TokenStream;
use quote::quote;

use super::signature::ident;
use super::{Emitter, when};

impl Emitter<'_> {
    /// The statement that settles `machine`, if anything can follow a transition.
    pub(super) fn settle(&self, machine: TokenStream) -> TokenStream {
        when(self.layout.settles(), || {
            let call = self.call_private(
                quote!(#machine.__settle),
                &self.generics.call,
                TokenStream::new(),
            );
            quote!(#call;)
        })
    }

    pub(super) fn settle_function(&self) -> TokenStream {
        let (layout, generics) = (&self.layout, &self.generics);
        if !layout.settles() {
            return TokenStream::new();
        }
        let has_conditions = !layout.conditions.is_empty();
        let forget_fired = when(has_conditions, || quote!(fired = __fsm::Set::EMPTY;));
        let dispatch = |event: TokenStream| {
            self.record(self.call_private(
                quote!(self.__dispatch),
                &generics.event_call,
                quote!(#event,),
            ))
        };

        let poll = when(has_conditions, || {
            let poll = self.record(self.call_private(
                quote!(self.__poll),
                &generics.call,
                quote!(&mut fired,),
            ));
            quote!(#poll if outcome != __fsm::Outcome::Ignored { continue; })
        });
        let signals = when(layout.has_signals(), || {
            let raised = when(layout.raises, || dispatch(quote!(event)));
            let done = when(!layout.completing.is_empty(), || {
                self.record(self.call_private(
                    quote!(self.__complete),
                    &generics.call,
                    quote!(state,),
                ))
            });
            quote! {
                if let __fsm::Some(signal) = step.next_signal(self) {
                    match signal {
                        __fsm::Signal::Raised(event) => { #raised }
                        __fsm::Signal::Done(state) => { #done }
                    }
                    #forget_fired
                    continue;
                }
            }
        });
        let deferred = when(layout.defers, || {
            let (queue, offer) = (&self.names.deferred, dispatch(self.deferred_to_event()));
            // An event that is only deferred again must not let two conditions take turns for ever.
            let forget_fired = when(
                has_conditions,
                || quote!(if outcome != __fsm::Outcome::Deferred { #forget_fired }),
            );
            quote! {
                if let __fsm::Some(event) = step.next_deferred(&mut self.#queue) {
                    #offer
                    #forget_fired
                    continue;
                }
            }
        });

        let head = self.private(
            &ident("__settle"),
            &generics.call,
            quote!(&mut self,),
            TokenStream::new(),
        );
        let fired = when(has_conditions, || quote!(let mut fired = __fsm::Set::EMPTY;));
        let stop = self.break_if_finished();
        quote!(#head { #fired loop { #stop #poll #signals #deferred break; } })
    }

    pub(super) fn break_if_finished(&self) -> TokenStream {
        when(self.can_finish(), || {
            quote!(if self.is_finished() {
                break;
            })
        })
    }
}
