//! The user's code that becomes a function of its own, written once however many rows reach it:
//! hooks, observers, defaults and timers' lengths.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::frame::{Access, Frame, Part};
use super::generics::Chosen;
use super::names::{self, field_local, plain};
use super::user_code::{Site, at};
use super::{Emitter, when};
use crate::chart::{FieldId, ROOT, RowId, StateId};
use crate::syntax::{Code, Hook};

pub struct Routine<'a> {
    name: Ident,
    code: &'a Code,
    state: StateId,
    role: Role<'a>,
}

enum Role<'a> {
    Block(&'a Hook),
    Default(FieldId),
    Length,
}

impl<'a> Emitter<'a> {
    pub(super) fn hook(&self, state: StateId, name: &str) -> Option<Routine<'a>> {
        let hook = self.chart.states[state].hook(name)?;
        Some(Routine {
            name: names::function(self.chart, name, state),
            code: &hook.body,
            state,
            role: Role::Block(hook),
        })
    }

    pub(super) fn observer(&self, name: &str) -> Option<Routine<'a>> {
        let hook = self.machine.observer(name)?;
        Some(Routine {
            name: format_ident!("__observe_{name}"),
            code: &hook.body,
            state: ROOT,
            role: Role::Block(hook),
        })
    }

    pub(super) fn default(&self, field: FieldId) -> Option<Routine<'a>> {
        let declared = self.chart.field(field);
        let name = format_ident!("__default_{}_{}", plain(&declared.name), field.owner);
        Some(Routine {
            name,
            code: declared.default.as_ref()?,
            state: field.owner,
            role: Role::Default(field),
        })
    }

    pub(super) fn length(&self, id: RowId) -> Option<Routine<'a>> {
        let row = &self.chart.rows[id];
        Some(Routine {
            name: format_ident!("__length_{id}"),
            code: &row.syntax.timer()?.length,
            state: row.source,
            role: Role::Length,
        })
    }

    /// The definitions of them all.
    pub(super) fn routines(&self) -> TokenStream {
        let states = 0..self.chart.states.len();
        let hooks = states
            .clone()
            .flat_map(|state| ["enter", "update", "exit"].map(|name| self.hook(state, name)));
        let observers = ["enter", "exit", "transition", "ignored"].map(|name| self.observer(name));
        let defaults =
            states.flat_map(|state| self.chart.fields_of(state)).map(|field| self.default(field));
        let lengths = (0..self.chart.rows.len()).map(|row| self.length(row));
        hooks
            .chain(observers)
            .chain(defaults)
            .chain(lengths)
            .flatten()
            .map(|routine| self.define(&routine))
            .collect()
    }

    /// Statements that run a hook or an observer, if there is one, with its own `arguments`.
    pub(super) fn run(
        &self,
        routine: Option<Routine>,
        frame: &Frame,
        arguments: TokenStream,
    ) -> TokenStream {
        let Some(routine) = routine else {
            return TokenStream::new();
        };
        let (loans, call) = self.call(&routine, frame, arguments);
        let wait = self.wait();
        let statement = if self.is_fallible() {
            self.run_block(quote!(#call #wait))
        } else {
            quote!(#call #wait;)
        };
        if loans.is_empty() { statement } else { quote!({ #loans #statement }) }
    }

    /// The value of a default or a length. Its absence has been reported.
    pub(super) fn evaluate(&self, routine: Option<Routine>, frame: &Frame) -> TokenStream {
        let Some(routine) = routine else {
            return quote!(__fsm::missing());
        };
        let (loans, call) = self.call(&routine, frame, TokenStream::new());
        if loans.is_empty() { call } else { quote!({ #loans #call }) }
    }

    fn call(
        &self,
        routine: &Routine,
        frame: &Frame,
        arguments: TokenStream,
    ) -> (TokenStream, TokenStream) {
        let Routine { name, code, .. } = routine;
        let fields: Vec<_> = self
            .fields_of(routine)
            .into_iter()
            .map(|field| (Part::Field(field), field_local(self.chart, field)))
            .collect();
        let loans = self.lend(frame, &fields, routine.access()).statements();
        let fields = fields.iter().map(|(_, local)| local);
        let context = self.context_of(routine).map(|param| self.context_argument(param));
        let step = when(self.takes_step(routine), || quote!(step,));
        let clocks = &frame.clocks;
        let clocks = when(routine.takes_clocks() && code.reads_clock(), || quote!(&#clocks,));
        let turbofish = self.generics.turbofish(self.generics_of(routine));
        (
            loans,
            quote!(Self::#name #turbofish (#arguments #(#fields,)* #(#context,)* #step #clocks)),
        )
    }

    fn define(&self, routine: &Routine) -> TokenStream {
        let Routine { name, code, state, role } = routine;
        let mutable = when(routine.access() == Access::Write, || quote!(mut));
        let fields = self.fields_of(routine).into_iter().map(|field| {
            let crate::syntax::Field { name, ty, .. } = self.chart.field(field);
            quote!(#name: &#mutable #ty)
        });
        let context = self.context_of(routine).map(|param| {
            let crate::syntax::Param { name, ty } = &self.machine.params[param];
            quote!(#name: #ty)
        });
        let borrowed = fields.chain(context);
        let step = when(self.takes_step(routine), || self.step_param());
        let clocks = self.clocks_type(quote!(__fsm));
        let clocks =
            when(routine.takes_clocks() && code.reads_clock(), || quote!(clocks: &#clocks,));
        let lent = quote!(#(#[allow(unused_variables)] #borrowed,)* #step #clocks);

        let place = quote!(clocks);
        let site = Site {
            state: *state,
            clocks: routine.takes_clocks().then_some(&place),
            is_deciding: false,
        };
        let offer = self.offer_unnamed(routine, &quote!(&#mutable));
        let generics = self.generics_of(routine);
        let output = match role {
            Role::Default(field) => self.chart.field(*field).ty.to_token_stream(),
            Role::Length => quote_spanned!(at(code.span)=> __fsm::Duration),
            Role::Block(hook) => {
                let (attrs, names, types) =
                    (hook.attrs.except(&["doc"]), &hook.params, self.param_types(routine, hook));
                let function = self.function(
                    name,
                    generics,
                    quote!(#(#names: #types,)* #lent),
                    when(self.is_fallible(), || self.block_type()),
                );
                let (asyncness, body) = (self.asyncness(), self.body(code, &site));
                // As a function's tail, a stray value would make rustc suggest a return type.
                let body = if !self.hints {
                    body
                } else if self.is_fallible() {
                    quote!({ #offer #body })
                } else {
                    quote!({ #offer let _: () = #body; })
                };
                return quote!(#(#attrs)* #[inline] #asyncness #function #body);
            }
        };
        let (function, value) =
            (self.function(name, generics, lent, output), self.expand(code, &site));
        let constness = when(code.is_literal(), || quote!(const));
        quote!(#[inline] #constness #function { #offer #value })
    }

    /// The fields and the context that it could name, but does not.
    fn offer_unnamed(&self, routine: &Routine, reference: &TokenStream) -> TokenStream {
        let fields = self.fields_in_scope(routine).map(|field| self.lent_field(field, reference));
        let context =
            self.machine.params.iter().map(|param| (&param.name, param.ty.to_token_stream()));
        let is_free = |name: &Ident| {
            !routine.code.is_literal() && !routine.code.mentions(name) && !routine.has_param(name)
        };
        self.offer(context.chain(fields).filter(|(name, _)| is_free(name)))
    }

    fn param_types(&self, routine: &Routine, hook: &Hook) -> Vec<TokenStream> {
        let id = &self.names.id;
        let ty = match () {
            () if hook.name == "update" => quote!(__fsm::Duration),
            () if routine.takes_event() => self.event_type(),
            () => quote!(#id),
        };
        vec![ty; hook.params.len()]
    }

    fn generics_of(&self, routine: &Routine) -> &Chosen {
        if routine.takes_event() { &self.generics.event_call } else { &self.generics.call }
    }

    fn takes_step(&self, routine: &Routine) -> bool {
        self.has_step()
            && (routine.code.raise().is_some() || routine.code.tested_states().next().is_some())
    }

    /// The fields in scope. A default sees those that were made before its own.
    fn fields_in_scope(&self, routine: &Routine) -> impl Iterator<Item = FieldId> {
        self.chart
            .visible_fields(routine.state)
            .filter(|field| !matches!(routine.role, Role::Default(own) if own <= *field))
    }

    fn fields_of(&self, routine: &Routine) -> Vec<FieldId> {
        self.fields_in_scope(routine)
            .filter(|&field| routine.names(&self.chart.field(field).name))
            .collect()
    }

    /// The positions of the context parameters that it names.
    fn context_of(&self, routine: &Routine) -> impl Iterator<Item = usize> {
        (0..self.machine.params.len()).filter(|&param| {
            let name = &self.machine.params[param].name;
            routine.names(name)
                && !self.fields_in_scope(routine).any(|field| self.chart.field(field).name == *name)
        })
    }
}

impl Routine<'_> {
    /// Whether the code mentions this name, and means something outside the routine by it.
    fn names(&self, name: &Ident) -> bool {
        self.code.mentions(name) && !self.has_param(name)
    }

    fn has_param(&self, name: &Ident) -> bool {
        matches!(self.role, Role::Block(hook) if hook.params.contains(name))
    }

    fn access(&self) -> Access {
        if matches!(self.role, Role::Block(_)) { Access::Write } else { Access::Read }
    }

    fn takes_clocks(&self) -> bool {
        !matches!(self.role, Role::Default(_))
    }

    fn takes_event(&self) -> bool {
        matches!(self.role, Role::Block(hook) if hook.name == "ignored")
    }
}
