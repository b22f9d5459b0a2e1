//! Private functions that are written once, however many places call them.
//!
//! A function's body is written first, in a frame that has everything at hand. Its parameters are
//! then the parts that the body has used, so that a call borrows no more than it must.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use fsm_model::{Slot, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::frame::{Access, Frame, Location, Part};
use crate::plan::Plan;
use crate::{ident, inline, when};

/// The functions of one machine that have been asked for.
#[derive(Default)]
pub struct Outlined {
    /// By name; `None` if the function would do nothing.
    known: RefCell<HashMap<String, Option<Rc<Callee>>>>,
    definitions: RefCell<TokenStream>,
    /// For each thing that is told apart by number, such as a shared entry, its description.
    numbered: RefCell<HashMap<String, usize>>,
}

/// What a function has beside the parts that it borrows.
#[derive(Default)]
pub struct Function {
    pub attrs: TokenStream,
    /// Its own parameters, each with a comma.
    pub params: TokenStream,
    pub output: TokenStream,
    /// Without the braces.
    pub body: TokenStream,
    /// It takes an event, and so the generic parameters of the events.
    pub takes_event: bool,
    /// It is inlined always, and not only where the optimizer chooses to.
    pub is_inlined: bool,
}

/// How to call an outlined function.
pub struct Callee {
    name: Ident,
    turbofish: TokenStream,
    parts: Vec<(Part, Access)>,
    is_async: bool,
}

impl Outlined {
    pub fn take_definitions(&self) -> TokenStream {
        self.definitions.take()
    }

    /// A number that is the same whenever the description is.
    pub fn number_of(&self, description: String) -> usize {
        let mut numbered = self.numbered.borrow_mut();
        let next = numbered.len();
        *numbered.entry(description).or_insert(next)
    }
}

/// The function of this name, for code in a state. `write` is called only the first time, and may
/// put more parts in its frame. There is no function if the body is empty.
pub fn outline<'p>(
    plan: &'p Plan<'p>,
    name: String,
    state: StateId,
    write: impl FnOnce(&mut Frame<'p>) -> Function,
) -> Option<Rc<Callee>> {
    if let Some(known) = plan.outlined.known.borrow().get(&name) {
        return known.clone();
    }
    let mut frame = full_frame(plan, state);
    let function = write(&mut frame);
    let callee =
        (!function.body.is_empty()).then(|| Rc::new(define(&frame, ident(&name), function)));
    plan.outlined.known.borrow_mut().insert(name, callee.clone());
    callee
}

/// A frame with every part that code in a state can use as a parameter.
fn full_frame<'p>(plan: &'p Plan<'p>, state: StateId) -> Frame<'p> {
    let mut frame = Frame::empty(plan, state, Access::Write);
    let fields = plan.chart.visible_fields(state).map(Part::Field);
    let is_near =
        |&other: &StateId| plan.chart.contains(state, other) || plan.chart.contains(other, state);
    let stacks = plan.layout.stacks.iter().copied().filter(is_near).map(Part::Stack);
    let context = (0..plan.machine.params.len()).map(Part::Context);
    for part in fields.chain(stacks).chain(context).chain([Part::Clocks, Part::History, Part::Step])
    {
        frame.put(part, Location::Behind(param_name(plan, part)));
    }
    frame
}

fn param_name(plan: &Plan, part: Part) -> Ident {
    match part {
        Part::Slot(slot) => plan.names.slot_local(slot),
        Part::Field(field) => plan.names.field_local(field).clone(),
        Part::Clocks => ident("clocks"),
        Part::History => ident("history"),
        Part::Stack(parent) => plan.names.stack(parent),
        Part::Step => ident("step"),
        Part::Context(param) => plan.names.context[param].clone(),
    }
}

fn param_type(plan: &Plan, part: Part, access: Access) -> TokenStream {
    let support = quote!(__fsm);
    let ty = match part {
        Part::Context(param) => return plan.machine.params[param].ty.to_token_stream(),
        Part::Slot(slot) => plan.slot_type(slot),
        Part::Field(field) => plan.chart.field(field).ty.to_token_stream(),
        Part::Clocks => plan.clocks_type(&support),
        Part::History => plan.history_type(),
        Part::Stack(parent) => plan.stack_type(&support, parent),
        Part::Step => plan.step_type(),
    };
    if access == Access::Write { quote!(&mut #ty) } else { quote!(&#ty) }
}

fn define(frame: &Frame, name: Ident, function: Function) -> Callee {
    let plan = frame.plan;
    let Function { attrs, mut params, output, body, takes_event, is_inlined } = function;
    let parts = frame.used();
    let mut uses = TokenStream::new();
    for &(part, access) in &parts {
        let name = param_name(plan, part);
        let ty = param_type(plan, part, access);
        params.extend(quote!(#name: #ty,));
        uses.extend(plan.hint(|| quote!(let _ = &#name;)));
    }
    let generics = if takes_event { &plan.generics.event_call } else { &plan.generics.call };
    // A function that never waits is not async, which keeps a large machine's futures small.
    let is_async = frame.awaits.get();
    let asyncness = when(is_async, || quote!(async));
    let head = plan.function(&name, generics, params, output);
    let inline = inline(is_inlined);
    let definition = quote!(#attrs #inline #asyncness #head { #uses #body });
    plan.outlined.definitions.borrow_mut().extend([definition]);
    Callee { name, turbofish: plan.generics.turbofish(generics), parts, is_async }
}

impl<'p> Frame<'p> {
    /// The value of a call, given the function's own arguments, each with a comma.
    pub fn call(&self, callee: &Callee, own: TokenStream) -> TokenStream {
        let Callee { name, turbofish, parts, is_async } = callee;
        let (loans, arguments) = self.borrow(parts);
        let wait = self.wait(*is_async);
        loans.around(quote!(Self::#name #turbofish (#own #(#arguments),*) #wait))
    }

    /// Makes what stands in a slot a parameter of the function that is being written.
    pub fn take_slot(&mut self, slot: Slot) {
        self.put(Part::Slot(slot), Location::Behind(self.plan.names.slot_local(slot)));
    }
}
