//! The heads of generated functions and the calls to them: the one place that knows whether a
//! machine is generic, fallible or async.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::generics::{Chosen, clause};
use super::{Emitter, number, when};

/// How many raised events can wait without the heap or `#[fsm(queue = N)]`.
const INLINE_RAISES: usize = 8;

impl Emitter<'_> {
    /// `impl<T> Trait for Machine<T> where …`
    pub(super) fn impl_header(&self, implemented: Option<TokenStream>) -> TokenStream {
        let own = &self.generics.machine;
        let (params, bounds, ty) =
            (self.generics.declare(own), self.generics.bounds(own), self.machine_type());
        let implemented = implemented.into_iter();
        quote!(impl #params #(#implemented for)* #ty #bounds)
    }

    pub(super) fn machine_type(&self) -> TokenStream {
        let (name, arguments) = (
            super::names::generated(&self.machine.name),
            self.generics.apply(&self.generics.machine),
        );
        quote!(#name #arguments)
    }

    /// `fn name<T>(params) -> output where …`
    pub(super) fn function(
        &self,
        name: &Ident,
        generics: &Chosen,
        params: TokenStream,
        output: TokenStream,
    ) -> TokenStream {
        let (declared, bounds) =
            (self.generics.declare(generics), clause(self.generics.method_predicates(generics)));
        let arrow = when(!output.is_empty(), || quote!(->));
        quote!(fn #name #declared (#params) #arrow #output #bounds)
    }

    /// The head of a public call. It takes the context after its own `params`.
    pub(super) fn public(
        &self,
        name: &str,
        generics: &Chosen,
        params: TokenStream,
        output: TokenStream,
    ) -> TokenStream {
        let (vis, asyncness, context) =
            (&self.machine.vis, self.asyncness(), self.context_params());
        let function =
            self.function(&ident(name), generics, quote!(#params #context), self.result(output));
        let errors = when(self.is_fallible(), || {
            quote! {
                ///
                /// # Errors
                ///
                /// The first error of a guard, a hook or an action.
            }
        });
        quote!(#errors #[inline] #vis #asyncness #function)
    }

    /// The head of a private function that runs user code. It takes the step and the context after
    /// its own `params`.
    pub(super) fn private(
        &self,
        name: &Ident,
        generics: &Chosen,
        params: TokenStream,
        output: TokenStream,
    ) -> TokenStream {
        let (asyncness, context) = (self.asyncness(), self.context_params());
        let step = when(self.has_step(), || self.step_param());
        let function = self.function(name, generics, quote!(#params #step #context), output);
        quote!(#[inline] #asyncness #function)
    }

    /// A call to a [`private`](Self::private) function, whose `path` ends in its name.
    pub(super) fn call_private(
        &self,
        path: TokenStream,
        generics: &Chosen,
        arguments: TokenStream,
    ) -> TokenStream {
        let step = when(self.has_step(), || quote!(step,));
        self.call_public(path, generics, quote!(#arguments #step))
    }

    /// A call to a [`public`](Self::public) function, whose `path` ends in its name.
    pub(super) fn call_public(
        &self,
        path: TokenStream,
        generics: &Chosen,
        arguments: TokenStream,
    ) -> TokenStream {
        let (turbofish, context, wait) = (
            self.generics.turbofish(generics),
            (0..self.machine.params.len()).map(|param| self.context_argument(param)),
            self.wait(),
        );
        quote!(#path #turbofish (#arguments #(#context),*) #wait)
    }

    /// A context parameter, to hand on. The check keeps rustc from listing each move of a wrong one.
    pub(super) fn context_argument(&self, param: usize) -> TokenStream {
        let (declared, name) = (&self.machine.params[param], &self.names.context[param]);
        if !self.hints || matches!(declared.ty, syn::Type::Reference(_)) {
            return quote!(#name);
        }
        let (span, mut placed) = (declared.name.span(), name.clone());
        placed.set_span(name.span().located_at(span));
        let check = quote_spanned!(span=> check_context(&#placed));
        quote!({ __fsm::#check; #name })
    }

    pub(super) fn context_params(&self) -> TokenStream {
        let (names, types) =
            (&self.names.context, self.machine.params.iter().map(|param| &param.ty));
        quote!(#(#[allow(unused_variables)] #names: #types),*)
    }

    pub(super) fn asyncness(&self) -> TokenStream {
        when(self.machine.is_async, || quote!(async))
    }

    pub(super) fn wait(&self) -> TokenStream {
        when(self.machine.is_async, || quote!(.await))
    }

    pub(super) fn is_fallible(&self) -> bool {
        self.machine.output.is_some()
    }

    pub(super) fn error_type(&self) -> TokenStream {
        match &self.machine.output {
            Some(output) => quote!(<#output as __fsm::Fallible>::Error),
            None => quote!(__fsm::Infallible),
        }
    }

    /// The type of a call that gives a `value`; no tokens stand for `()`.
    pub(super) fn result(&self, value: TokenStream) -> TokenStream {
        if !self.is_fallible() {
            return value;
        }
        let (value, error) = (if value.is_empty() { quote!(()) } else { value }, self.error_type());
        quote!(__fsm::Result<#value, #error>)
    }

    /// A value of the type [`result`](Self::result).
    pub(super) fn ok(&self, value: TokenStream) -> TokenStream {
        if self.is_fallible() { quote!(__fsm::Ok(#value)) } else { value }
    }

    /// Whether calls pass a `Step` around.
    pub(super) fn has_step(&self) -> bool {
        self.layout.settles() || self.is_fallible() || !self.layout.marked.is_empty()
    }

    /// `step: &mut Step<…>,`
    pub(super) fn step_param(&self) -> TokenStream {
        let ty = self.step_type();
        quote!(step: &mut #ty,)
    }

    /// `let step = …;`, given the active states, or nothing before the start.
    pub(super) fn new_step(&self, active: Option<TokenStream>) -> TokenStream {
        let ty = self.step_type();
        let active = active
            .filter(|_| !self.layout.marked.is_empty())
            .unwrap_or_else(|| quote!(__fsm::Set::EMPTY));
        quote!(let step = &mut <#ty>::new(#active);)
    }

    /// The end of a call that gives `value`.
    pub(super) fn finish(&self, value: TokenStream) -> TokenStream {
        if self.is_fallible() { quote!(step.finish(#value)) } else { value }
    }

    /// `let outcome = …;` for a call that picks rows, noted in the step.
    pub(super) fn record(&self, call: TokenStream) -> TokenStream {
        let record = if self.is_fallible() { quote!(try_record) } else { quote!(record) };
        quote! {
            let outcome = #call;
            let outcome = step.#record(outcome);
        }
    }

    fn step_type(&self) -> TokenStream {
        let layout = &self.layout;
        let event = if layout.raises { self.event_type() } else { quote!(__fsm::Infallible) };
        let limit = self.machine.attrs.queue;
        let raises = if layout.raises { limit.unwrap_or(INLINE_RAISES) } else { 0 };
        // A state may complete again before its first `done` is delivered.
        let slots = number(raises + 2 * layout.completing.len());
        let words = number(if layout.marked.is_empty() { 0 } else { self.state_words() });
        let (error, limit) = (self.error_type(), number(limit.unwrap_or(0)));
        quote!(__fsm::Step<#event, #error, #slots, #limit, #words>)
    }

    /// The size of a set of states.
    pub(super) fn state_words(&self) -> usize {
        self.chart.ids().len().div_ceil(64)
    }
}

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, proc_macro2::Span::call_site())
}
