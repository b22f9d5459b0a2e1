//! `#[fsm(typestate)]`: a wrapper that has the state in its type. Each method calls `handle`.

use std::collections::HashSet;

use fsm_emit::plan::{Plan, angled, free_name, generated, plain, snake_case};
use fsm_emit::types::{Contents, derives, doc_if_missing, machine_contents};
use fsm_emit::{ident, when};
use fsm_model::{EventId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use crate::calls::start_values;

pub fn typestate_impls(plan: &Plan) -> TokenStream {
    if plan.machine.attrs.typestate.is_none() {
        return TokenStream::new();
    }
    let mut taken = HashSet::from(["into_inner".to_owned()]);
    let mut names = Vec::new();
    for event in &plan.chart.events {
        names.push(free_name(&snake_case(&plain(&event.ident)), |name| {
            !taken.insert(name.to_owned())
        }));
    }
    let mut impls = typed_impls(plan);
    for state in plan.chart.ids() {
        impls.extend(typed_methods(plan, state, &names, plan.chart.typestate_targets(state)));
    }
    impls
}

fn typed_name(plan: &Plan, prefix: &str) -> Ident {
    ident(&format!("{prefix}{}", plain(&plan.machine.name)))
}

fn marker_module(plan: &Plan) -> Ident {
    ident(&format!("{}_state", snake_case(&plain(&plan.machine.name))))
}

/// The wrapper, in a state or in the parameter that stands for one.
fn typed(plan: &Plan, marker: TokenStream) -> TokenStream {
    let name = typed_name(plan, "Typed");
    let arguments = angled(plan.generics.arguments(&plan.generics.machine).chain([marker]));
    quote!(#name #arguments)
}

fn typed_in(plan: &Plan, state: StateId) -> TokenStream {
    let module = marker_module(plan);
    let name = plan.names.of(state);
    typed(plan, quote!(#module::#name))
}

fn any_type(plan: &Plan) -> TokenStream {
    let name = typed_name(plan, "Any");
    let arguments = plan.generics.apply(&plan.generics.machine);
    quote!(#name #arguments)
}

/// The machine's generic parameters, and `InState`.
fn typed_params(plan: &Plan) -> TokenStream {
    angled(plan.generics.declarations(&plan.generics.machine).chain([quote!(InState)]))
}

pub fn typestate_types(plan: &Plan) -> TokenStream {
    if plan.machine.attrs.typestate.is_none() {
        return TokenStream::new();
    }
    let machine = plan.machine;
    let own = &plan.generics.machine;
    let vis = &machine.vis;
    let inner = plan.machine_type();
    let name = plain(&machine.name);
    let typed = typed_name(plan, "Typed");
    let any = typed_name(plan, "Any");
    let module = marker_module(plan);
    let params = plan.generics.declare(own);
    let typed_params = typed_params(plan);
    let bounds = plan.generics.bounds(own);
    let shared = machine.attrs.named(&["allow"]);
    let shared = quote!(#(#shared)*);
    let asked = machine
        .attrs
        .derives
        .iter()
        .filter(|derive| derive.is_any_of(&["Clone", "Debug", "PartialEq", "Eq", "Hash"]));
    let derived = derives(plan, asked, machine_contents(plan));
    let marker_derives = derives(plan, [], Contents::Plain);
    let states: Vec<_> = plan.chart.ids().map(|state| plan.names.of(state)).collect();
    let state_docs: Vec<_> = states
        .iter()
        .map(|state| doc_if_missing(plan, &[], || format!("In the state `{}`.", plain(state))))
        .collect();
    let wrappers = plan.chart.ids().map(|state| typed_in(plan, state));
    let docs = [
        format!(" The states of `{name}` as types, for `{typed}`."),
        format!(
            " A `{name}` whose state is in its type, with a method for each event that the state takes."
        ),
        format!(" A `{typed}` in a state that is known only at run time."),
    ];
    let [module_doc, typed_doc, any_doc] = docs;
    quote! {
        #[doc = #module_doc]
        #shared
        #vis mod #module { #(#state_docs #marker_derives pub struct #states;)* }
        #[doc = #typed_doc]
        #derived
        #shared
        #[must_use]
        #vis struct #typed #typed_params #bounds { inner: #inner, in_state: ::core::marker::PhantomData<InState> }
        #[doc = #any_doc]
        #derived
        #shared
        #[must_use]
        #vis enum #any #params #bounds { #(#state_docs #states(#wrappers),)* }
    }
}

fn typed_impls(plan: &Plan) -> TokenStream {
    let vis = &plan.machine.vis;
    let own = &plan.generics.machine;
    let inner = plan.machine_type();
    let params = plan.generics.declare(own);
    let typed_params = typed_params(plan);
    let bounds = plan.generics.bounds(own);
    let typed = typed(plan, quote!(InState));
    let any = any_type(plan);
    let header = plan.impl_header(None);
    let arms = plan.chart.ids().map(|state| {
        let (id, name, (_, wrapped)) =
            (plan.id(state), plan.names.of(state), wrapped_in(plan, Some(state)));
        quote!(#id => Self::#name(#wrapped),)
    });
    let (output, wrapped) = wrapped_in(plan, plan.chart.typestate_start());
    let (values, locals) = start_values(plan, &plan.chart.start_params());
    let start = plan.call_public(quote!(Self::start), &plan.generics.call, quote!(#(#locals,)*));
    let or_fail = when(plan.is_fallible(), || quote!(?));
    let started = plan.ok(wrapped);
    let start_typed =
        plan.public("start_typed", values, output, quote!(let inner = #start #or_fail; #started));
    quote! {
        #header {
            /// Starts a machine whose state is in its type.
            #start_typed
        }
        impl #typed_params #typed #bounds {
            /// The plain machine.
            #[inline]
            #vis fn into_inner(self) -> #inner { self.inner }
        }
        impl #typed_params ::core::ops::Deref for #typed #bounds {
            type Target = #inner;
            #[inline]
            fn deref(&self) -> &#inner { &self.inner }
        }
        impl #params ::core::convert::From<#inner> for #any #bounds {
            #[inline]
            fn from(inner: #inner) -> Self { match __fsm::Machine::leaf(&inner) { #(#arms)* } }
        }
    }
}

/// The type of the machine `inner` in this state, or in one that only running tells, and its value.
fn wrapped_in(plan: &Plan, target: Option<StateId>) -> (TokenStream, TokenStream) {
    let typed = typed_name(plan, "Typed");
    match target {
        Some(state) => {
            (typed_in(plan, state), quote!(#typed { inner, in_state: ::core::marker::PhantomData }))
        }
        None => (any_type(plan), quote!(::core::convert::From::from(inner))),
    }
}

fn typed_methods(
    plan: &Plan,
    state: StateId,
    names: &[Ident],
    targets: Vec<(EventId, Option<StateId>)>,
) -> TokenStream {
    let own = &plan.generics.machine;
    let typed = typed_in(plan, state);
    let params = plan.generics.declare(own);
    let bounds = plan.generics.bounds(own);
    let methods = targets.into_iter().map(|(event, target)| {
        typed_method(plan, &names[event.index()], plan.chart.events[event.index()], target)
    });
    quote!(impl #params #typed #bounds { #(#methods)* })
}

fn typed_method(
    plan: &Plan,
    name: &Ident,
    event: &syn::Variant,
    target: Option<StateId>,
) -> TokenStream {
    let vis = &plan.machine.vis;
    let generics = &plan.generics.event_call;
    let owner = &plan.names.event;
    let variant = generated(&event.ident);
    let values: Vec<_> = (event.fields.iter().enumerate())
        .map(|(position, field)| {
            field.ident.as_ref().map_or_else(|| format_ident!("value{position}"), generated)
        })
        .collect();
    let types = event.fields.iter().map(|field| &field.ty);
    let members = event.fields.members();
    let (mut output, wrapped) = wrapped_in(plan, target);
    let handle = plan.call_public(quote!(inner.handle), generics, quote!(event,));
    let mut body = quote!(#handle; #wrapped);
    let mut doc = format!(" Gives the machine `{}`.", plain(&event.ident));
    if plan.is_fallible() {
        let error = plan.error_type();
        let inner = plan.machine_type();
        output = quote!(__fsm::Result<#output, (#error, #inner)>);
        body = quote!(match #handle { __fsm::Ok(_) => __fsm::Ok(#wrapped), __fsm::Err(error) => __fsm::Err((error, inner)) });
        doc += "\n\n # Errors\n\n The first error of the step, and the machine.";
    }
    let asyncness = plan.asyncness();
    let context = plan.context_params();
    let quiet = plan.hint(|| quote!(#[allow(clippy::style, clippy::result_large_err)]));
    let head = plan.function(name, generics, quote!(self, #(#values: #types,)* #context), output);
    quote! {
        #[doc = #doc]
        #[inline]
        #quiet
        #vis #asyncness #head {
            let event = #owner::#variant { #(#members: #values),* };
            let mut inner = self.inner;
            #body
        }
    }
}
