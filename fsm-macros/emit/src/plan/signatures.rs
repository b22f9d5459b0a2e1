//! The heads of generated functions and the calls to them: the one place that knows whether a
//! machine is generic, fallible or async.

use fsm_model::{Kind, ROOT};
use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use super::{Chosen, Plan, clause};
use crate::{ident, number, when};

/// How many raised events can wait without the heap or `#[fsm(queue = N)]`.
const INLINE_RAISES: usize = 8;

impl Plan<'_> {
    /// `impl<T> Trait for Machine<T> where …`
    pub fn impl_header(&self, implemented: Option<TokenStream>) -> TokenStream {
        let params = self.generics.declare(&self.generics.machine);
        let bounds = self.generics.bounds(&self.generics.machine);
        let ty = self.machine_type();
        let implemented = implemented.into_iter();
        quote!(impl #params #(#implemented for)* #ty #bounds)
    }

    /// `fn name<T>(params) -> output where …`
    pub fn function(
        &self,
        name: &Ident,
        generics: &Chosen,
        params: TokenStream,
        output: TokenStream,
    ) -> TokenStream {
        let declared = self.generics.declare(generics);
        let bounds = clause(self.generics.method_predicates(generics));
        let arrow = when(!output.is_empty(), || quote!(->));
        quote!(fn #name #declared (#params) #arrow #output #bounds)
    }

    /// A public call, which takes the context after its own `params` and gives a `value`.
    pub fn public(
        &self,
        name: &str,
        params: TokenStream,
        value: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let vis = &self.machine.vis;
        let asyncness = self.asyncness();
        let context = self.context_params();
        let output = self.result(value);
        let head =
            self.function(&ident(name), &self.generics.call, quote!(#params #context), output);
        let errors = self.errors_doc();
        let uses = self.use_context();
        quote!(#errors #[inline] #vis #asyncness #head { #uses #body })
    }

    /// The section of a public call's docs on its errors.
    pub fn errors_doc(&self) -> TokenStream {
        let doc = "\n # Errors\n\n The first error of a guard, a hook or an action.";
        when(self.is_fallible(), || self.hint(|| quote!(#[doc = #doc])))
    }

    /// A private method that takes the step and the context after its own `params`.
    pub fn private(
        &self,
        name: &str,
        generics: &Chosen,
        params: TokenStream,
        output: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let asyncness = self.asyncness();
        let step = self.step_type();
        let context = self.context_params();
        let params = quote!(#params step: &mut #step, #context);
        let head = self.function(&ident(name), generics, params, output);
        let uses = self.use_context();
        quote!(#asyncness #head { #uses #body })
    }

    /// A call to a [`private`](Self::private) method, whose `path` ends in its name.
    pub fn call_private(
        &self,
        path: TokenStream,
        generics: &Chosen,
        arguments: TokenStream,
    ) -> TokenStream {
        self.call_public(path, generics, quote!(#arguments step,))
    }

    /// A call to a [`public`](Self::public) function, whose `path` ends in its name.
    pub fn call_public(
        &self,
        path: TokenStream,
        generics: &Chosen,
        arguments: TokenStream,
    ) -> TokenStream {
        let turbofish = self.generics.turbofish(generics);
        let context = (0..self.machine.params.len()).map(|param| self.context_argument(param));
        let wait = self.wait();
        quote!(#path #turbofish (#arguments #(#context),*) #wait)
    }

    /// A context parameter, to hand on.
    pub fn context_argument(&self, param: usize) -> TokenStream {
        let name = &self.names.context[param];
        self.context_check(param).map_or_else(|| quote!(#name), |check| quote!({ #check #name }))
    }

    /// The statement that keeps rustc from listing each move of a wrong context parameter.
    pub fn context_check(&self, param: usize) -> Option<TokenStream> {
        let declared = &self.machine.params[param];
        if !self.has_hints || matches!(declared.ty, syn::Type::Reference(_)) {
            return None;
        }
        let span = declared.name.span();
        let mut placed = self.names.context[param].clone();
        placed.set_span(placed.span().located_at(span));
        let check = quote_spanned!(span=> check_context(&#placed));
        Some(quote!(__fsm::#check;))
    }

    pub fn context_params(&self) -> TokenStream {
        let names = &self.names.context;
        let types = self.machine.params.iter().map(|param| &param.ty);
        quote!(#(#names: #types),*)
    }

    /// Uses each context parameter. An `allow` would clash with the user's `forbid`.
    pub fn use_context(&self) -> TokenStream {
        let names = &self.names.context;
        self.hint(|| quote!(#(let _ = &#names;)*))
    }

    pub fn asyncness(&self) -> TokenStream {
        when(self.machine.is_async, || quote!(async))
    }

    pub fn wait(&self) -> TokenStream {
        when(self.machine.is_async, || quote!(.await))
    }

    pub fn is_fallible(&self) -> bool {
        self.machine.output.is_some()
    }

    pub fn error_type(&self) -> TokenStream {
        match &self.machine.output {
            Some(output) => quote!(<#output as __fsm::Fallible>::Error),
            None => quote!(__fsm::Infallible),
        }
    }

    /// The type of a call that gives a `value`.
    pub fn result(&self, value: TokenStream) -> TokenStream {
        let error = self.error_type();
        if self.is_fallible() { quote!(__fsm::Result<#value, #error>) } else { value }
    }

    /// A value of the type [`result`](Self::result).
    pub fn ok(&self, value: TokenStream) -> TokenStream {
        if self.is_fallible() { quote!(__fsm::Ok(#value)) } else { value }
    }

    /// `step.record(call)`, for a call that picks rows and gives their outcome.
    pub fn record(&self, call: TokenStream) -> TokenStream {
        let record = if self.is_fallible() { quote!(try_record) } else { quote!(record) };
        quote!(let outcome = #call; let outcome = step.#record(outcome);)
    }

    /// The type of the step, by its alias if it has one.
    pub fn step_type(&self) -> TokenStream {
        if self.has_step_alias() { quote!(__Step) } else { self.full_step_type() }
    }

    /// An alias cannot leave out a lifetime, as an outside event type or an error type may.
    fn has_step_alias(&self) -> bool {
        let layout = &self.layout;
        let is_long = layout.has_signals() || layout.defers || layout.has_marks;
        let names_event =
            layout.raises && (!self.chart.declares_events() || !self.generics.event.is_empty());
        is_long && !names_event && !self.is_fallible()
    }

    pub fn aliases(&self) -> TokenStream {
        let step = self.full_step_type();
        when(self.has_step_alias(), || quote!(type __Step = #step;))
    }

    /// `Step<Error, Signals, Offers, Caught, WORDS>`, without the defaults at its end.
    fn full_step_type(&self) -> TokenStream {
        let layout = &self.layout;
        let error = self.error_type();
        let most_errors = number(self.most_errors());
        let words = number(self.mark_words());
        let mut parts = vec![
            self.is_fallible().then(|| error.clone()),
            layout.has_signals().then(|| self.signals_type()),
            layout.defers.then(|| quote!(__fsm::Offers)),
            layout.catches.then(|| quote!(__fsm::Caught<#error, #most_errors>)),
            layout.has_marks.then(|| quote!(#words)),
        ];
        while parts.pop_if(|part| part.is_none()).is_some() {}
        let unused = |position| if position == 0 { error.clone() } else { quote!(()) };
        let parts = parts.into_iter().enumerate();
        let arguments = super::angled(parts.map(|(at, part)| part.unwrap_or_else(|| unused(at))));
        quote!(__fsm::Step #arguments)
    }

    fn signals_type(&self) -> TokenStream {
        let layout = &self.layout;
        let event = if layout.raises { self.event_type() } else { quote!(__fsm::Infallible) };
        let limit = self.machine.attrs.queue;
        let raises = if layout.raises { limit.unwrap_or(INLINE_RAISES) } else { 0 };
        // A state may complete again before its first `done` is delivered.
        let dones = 2 * layout.sends_done.iter().filter(|sends| **sends).count();
        let more = number(if self.has_lone_signals() { 0 } else { raises + dones - 1 });
        let limit = limit.map(number).into_iter();
        let id = &self.names.id;
        quote!(__fsm::Signals<#event, #id, #more #(, #limit)*>)
    }

    /// Whether no two signals can wait at once: only rows send them, one row runs between two
    /// signals, and it sends at most one. An inner machine may finish just before a row, but a row
    /// that sends a `done` of its own has then left that machine's state.
    fn has_lone_signals(&self) -> bool {
        let chart = self.chart;
        let layout = &self.layout;
        if layout.has_regions || layout.has_conditions || layout.catches {
            return false;
        }
        let raises = |code: &&fsm_syntax::Code| code.raise().is_some();
        let mut outside_rows = chart.running_code().map(|(_, code)| code).filter(raises).count();
        for row in chart.row_ids() {
            outside_rows -= chart.row(row).syntax.running_code().into_iter().filter(raises).count();
        }
        let most_raised = usize::from(!layout.has_done);
        outside_rows == 0
            && chart
                .row_ids()
                .all(|row| chart.most_raised(row).is_some_and(|most| most <= most_raised))
    }

    /// How many errors one transition can have: one for each block that it can run.
    fn most_errors(&self) -> usize {
        let chart = self.chart;
        let mut most = vec![0; chart.states.len()];
        for state in chart.subtree(ROOT).iter().rev() {
            let inside = chart[state].children.iter().map(|child| most[child.index()]);
            let are_all_active =
                chart[state].kind == Kind::Parallel || self.layout.has_stack(state);
            let inside = if are_all_active { inside.sum() } else { inside.max().unwrap_or(0) };
            let action = usize::from(state == ROOT || chart.is_region(state));
            let own = chart.state(state).hooks.len() + usize::from(chart[state].has_machine);
            most[state.index()] = inside + action + own + self.machine.observers.len();
        }
        // A transition exits one configuration and enters another.
        2 * most[0]
    }

    /// The size of a set of states.
    pub fn state_words(&self) -> usize {
        self.chart.ids().len().div_ceil(64)
    }

    /// The size of the step's marks: one for each state, and one for each inner machine that has finished.
    pub fn mark_words(&self) -> usize {
        (self.chart.ids().len() + self.layout.holders.len()).div_ceil(64)
    }
}
