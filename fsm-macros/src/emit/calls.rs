//! The public calls that take events.

use proc_macro2::TokenStream;
use quote::quote;

use super::generics::clause;
use super::{Emitter, when};

impl Emitter<'_> {
    pub(super) fn event_calls(&self) -> TokenStream {
        let (generics, event) = (&self.generics.event_call, self.event_type());
        let events = quote!(events: impl __fsm::IntoIterator<Item = #event>,);
        let handle = self.public(
            "handle",
            generics,
            quote!(&mut self, event: #event,),
            quote!(__fsm::Outcome),
        );
        let handle_all =
            self.public("handle_all", generics, quote!(&mut self, #events), quote!(usize));
        let accepts = self.public("accepts", generics, events, quote!(bool));
        let bodies = [
            self.table_handle().unwrap_or_else(|| self.handle_body()),
            self.table_handle_all().unwrap_or_else(|| self.handle_all_body()),
            self.table_accepts().unwrap_or_else(|| self.accepts_body()),
        ];
        let [handle_body, handle_all_body, accepts_body] = bodies;
        let handle_each = when(self.can_handle_each(), || {
            self.handle_each(self.table_handle_each().unwrap_or_else(|| self.handle_each_body()))
        });
        quote! {
            /// Gives the machine one event, and says what became of it.
            #handle { #handle_body }
            /// Gives the machine each event in turn, and returns how many it ignored.
            #handle_all { #handle_all_body }
            /// Whether a new machine ignores none of the events, and ends in an accepting state.
            #accepts { #accepts_body }
            #handle_each
        }
    }

    fn handle_body(&self) -> TokenStream {
        let begin = self.begin(self.has_step());
        if !self.has_step() {
            let dispatch = self.dispatch();
            return quote!(#begin #dispatch);
        }
        let dispatch = self.record(self.call_private(
            quote!(self.__dispatch),
            &self.generics.event_call,
            quote!(event,),
        ));
        let (settle, outcome) = (self.settle(quote!(self)), self.finish(quote!(outcome)));
        quote!(#begin #dispatch #settle #outcome)
    }

    fn call_handle(&self, machine: TokenStream) -> TokenStream {
        self.call_public(quote!(#machine.handle), &self.generics.event_call, quote!(event,))
    }

    fn handle_all_body(&self) -> TokenStream {
        let handle = self.call_handle(quote!(self));
        if !self.is_fallible() {
            return quote! {
                let mut ignored = 0;
                for event in events {
                    ignored += (#handle == __fsm::Outcome::Ignored) as usize;
                }
                ignored
            };
        }
        quote! {
            let mut ignored = __fsm::Ok(0);
            for event in events {
                let outcome = #handle;
                ignored = ignored.and_then(|ignored| __fsm::Ok(ignored + (outcome? == __fsm::Outcome::Ignored) as usize));
            }
            ignored
        }
    }

    fn accepts_body(&self) -> TokenStream {
        let (start, handle) = (
            self.call_public(quote!(Self::start), &self.generics.call, TokenStream::new()),
            self.call_handle(quote!(machine)),
        );
        let (or_fail, no, verdict) = (
            when(self.is_fallible(), || quote!(?)),
            self.ok(quote!(false)),
            self.ok(quote!(machine.is_accepting())),
        );
        quote! {
            let mut machine = #start #or_fail;
            for event in events {
                if #handle #or_fail == __fsm::Outcome::Ignored {
                    return #no;
                }
            }
            #verdict
        }
    }

    fn can_handle_each(&self) -> bool {
        self.machine.params.is_empty() && !self.machine.is_async && !self.is_fallible()
    }

    fn handle_each(&self, body: TokenStream) -> TokenStream {
        let (vis, event, generics) =
            (&self.machine.vis, self.event_type(), &self.generics.event_call);
        // Under `for`, a bound that does not hold is an error only where the function is called.
        let is_clone = quote!(for<'each> #event: __fsm::Clone);
        let (declared, bounds) = (
            self.generics.declare(generics),
            clause(self.generics.method_predicates(generics).chain([is_clone])),
        );
        quote! {
            /// Gives one event to each machine of a slice.
            #[inline]
            #vis fn handle_each #declared (machines: &mut [Self], event: #event) #bounds { #body }
        }
    }

    fn handle_each_body(&self) -> TokenStream {
        let handle = self.call_handle(quote!(machine));
        quote! {
            for machine in machines {
                let event = __fsm::Clone::clone(&event);
                #handle;
            }
        }
    }
}
