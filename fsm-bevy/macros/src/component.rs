//! Implements `MachineComponent`.

use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{Events, Machine, text};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use crate::attributes::maps_entities;
use crate::derives;

pub fn expand(bevy: &TokenStream, machine: &Machine) -> TokenStream {
    if let Some(reason) = refusal(machine) {
        return syn::Error::new(machine.name.span(), reason).into_compile_error();
    }
    let name = &machine.name;
    let (generics, arguments, bounds) = machine.generics.split_for_impl();
    let chart = Resolved::new(machine, &mut Errors::default());
    let fields = chart.start_params();
    let types = fields.iter().map(|&field| &chart.field(field).ty);
    let (parameters, runner) = (parameters(machine), runner(machine, fields.len()));
    let add_events = event_type(machine).map(|_| quote!(runner.add_events(app);));

    let is_reflected = derives(machine, "Reflect");
    let register = is_reflected.then(|| quote!(__bevy::register::<Self>(app);));
    let reflect_fields = is_reflected.then(|| {
        quote! {
            fn __reflect_fields(
                fields: &mut Self::Fields,
            ) -> ::core::option::Option<&mut dyn __bevy::PartialReflect> {
                ::core::option::Option::Some(fields)
            }
        }
    });
    let map_entities = maps_entities(machine).then(|| {
        quote! {
            impl #generics __bevy::MapEntities for #name #arguments #bounds {
                fn map_entities<__E: __bevy::EntityMapper>(&mut self, mapper: &mut __E) {
                    __bevy::map_entities(self, mapper);
                }
            }
        }
    });
    quote! {
        const _: () = {
            use #bevy::__private as __bevy;

            #[automatically_derived]
            impl #generics #bevy::MachineComponent for #name #arguments #bounds {
                type Fields = (#(#types),*);

                fn __add(app: &mut __bevy::App, schedule: __bevy::InternedScheduleLabel) {
                    #[allow(unused_imports)]
                    use __bevy::RefuseSkipping as _;
                    #parameters
                    let runner = #runner;
                    runner.add(app, schedule);
                    #add_events
                    #register
                }

                #reflect_fields
            }

            #map_entities
        };
    }
}

fn refusal(machine: &Machine) -> Option<&'static str> {
    if machine.is_async {
        Some(
            "a system cannot await, so a `Component` cannot be an async machine; start a task in a hook, and send its result as an event",
        )
    } else if machine.attrs.tick.is_some() {
        Some("Bevy gives a machine its time as a `Duration`; remove `#[fsm(tick = …)]`")
    } else if !machine.events.lifetimes().params.is_empty() {
        Some(
            "Bevy sends events as commands, so the events of a `Component` cannot borrow; let them own their data",
        )
    } else {
        None
    }
}

fn event_type(machine: &Machine) -> Option<TokenStream> {
    match &machine.events {
        Events::Outside { ty, .. } => Some(quote!(#ty)),
        Events::Declared(declared) if declared.variants.is_empty() => None,
        // Inferred from `handle`, since it takes only those generic parameters that it names.
        Events::Declared(_) => Some(quote!(_)),
    }
}

/// A local variable that none of the user's names can hide.
fn local(name: &str, position: usize) -> Ident {
    format_ident!("__{name}{position}", span = Span::mixed_site())
}

/// `let __source0 = Probe::<&mut Health>::NEW.classify("health: &mut Health");`, with the traits that
/// make a wrong type an error that names the parameter.
fn parameters(machine: &Machine) -> TokenStream {
    let sources = machine.params.iter().enumerate().map(|(position, param)| {
        let (source, ty) = (local("source", position), &param.ty);
        let written = format!("{}: {}", param.name, text(ty));
        let message = format!("Bevy cannot fetch the parameter `{written}` of `{}`", machine.name);
        let message = message.replace('{', "{{").replace('}', "}}");
        let classify = quote_spanned! {ty.span()=>
            __bevy::Probe::<#ty>::NEW.refuse_skipping();
            __bevy::Probe::<#ty>::NEW.classify(#written)
        };
        quote! {
            let #source = {
                #[diagnostic::on_unimplemented(
                    message = #message,
                    label = "this is no component, resource or system parameter",
                    note = "a parameter is `Entity`, or `&T` or `&mut T` where `T` derives `Component` or `Resource`, or is a system parameter such as `Commands` or `Query`",
                    note = "an inner machine gets its parameters from the outer one, so it need not derive `Component`"
                )]
                trait __Fetchable<S> {}
                #[diagnostic::do_not_recommend]
                impl<S, T: __bevy::ComesFrom<S>> __Fetchable<S> for T {}
                trait __Classify<T>: ::core::marker::Sized {
                    fn classify<S>(self, text: &'static str) -> __bevy::Parameter<S> where T: __Fetchable<S> {
                        __bevy::Parameter::new(text)
                    }
                }
                impl<T> __Classify<T> for __bevy::Probe<T> {}
                #classify
            };
        }
    });
    sources.collect()
}

/// ```text
/// Runner::new((__source0, ()), move |call, (__own0, ()), (__shared0, ())| {
///     let __argument0 = Lend::lend(__source0, __own0, __shared0);
///     match call { Call::Update(machine, dt) => Ok(machine.update(dt, __argument0)), … }
/// })
/// ```
fn runner(machine: &Machine, field_count: usize) -> TokenStream {
    let locals = |name, count| Vec::from_iter((0..count).map(|position| local(name, position)));
    let [sources, own, shared, arguments] =
        ["source", "own", "shared", "argument"].map(|name| locals(name, machine.params.len()));
    let list =
        |items: &[Ident]| items.iter().rfold(quote!(()), |rest, item| quote!((#item, #rest)));
    let (source_list, own_list, shared_list) = (list(&sources), list(&own), list(&shared));
    let fields = locals("field", field_count);
    let attempt = machine.output.as_ref().map(|output| quote_spanned!(output.span()=> ?));
    let (event, handle) = match event_type(machine) {
        Some(event) => (event, quote!(machine.handle(event, #(#arguments),*) #attempt)),
        None => (quote!(::core::convert::Infallible), quote!(match (machine, event).1 {})),
    };
    quote! {
        __bevy::Runner::<Self, #event, _, _>::new(
            #source_list,
            #[inline(always)]
            move |call, #own_list, #shared_list| {
                #(let #arguments = __bevy::Lend::lend(#sources, #own, #shared);)*
                ::core::result::Result::Ok(match call {
                    __bevy::Call::Start((#(#fields),*), machine) => {
                        *machine = ::core::option::Option::Some(Self::start(#(#fields,)* #(#arguments),*) #attempt);
                        __bevy::Outcome::Transitioned
                    }
                    __bevy::Call::Handle(machine, event) => #handle,
                    __bevy::Call::Update(machine, dt) => machine.update(dt, #(#arguments),*) #attempt,
                    __bevy::Call::Stop(machine) => {
                        machine.stop_mut(#(#arguments),*) #attempt;
                        __bevy::Outcome::Transitioned
                    }
                })
            },
        )
    }
}
