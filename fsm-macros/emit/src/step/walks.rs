//! Enters, exits, pauses or resumes a state with whichever descendants are active.

use fsm_model::{Kind, ROOT, Slot, StateId};
use proc_macro2::TokenStream;

use super::passage::{Passage, pass};
use super::{settle, timers};
use crate::code::{Access, Frame, Function, Location, Part, outline};
use crate::plan::Plan;
use crate::{concat, ident, when};

/// The states that stand in a slot. The way to the frame's state needs no look at them.
pub fn pass_slot(frame: &Frame, passage: Passage, slot: Slot) -> TokenStream {
    // Only `start_in` enters states that it does not know, so no one could share its functions.
    Walk { passage, known: frame.state, is_inline: passage == Passage::Enter }.slot(frame, slot)
}

#[derive(Clone, Copy)]
struct Walk {
    passage: Passage,
    /// This state and its ancestors are known to be active.
    known: StateId,
    /// Each level is matched in place, instead of calling a function for it.
    is_inline: bool,
}

impl Walk {
    fn slot(self, frame: &Frame, slot: Slot) -> TokenStream {
        match slot {
            Slot::Region(region) => self.state(&frame.at(region)),
            Slot::Child(parent) => match frame.plan.chart.child_towards(parent, self.known) {
                Some(child) => self.state(&frame.at(child)),
                None if self.is_inline => {
                    frame.at(parent).for_children(&mut |child| self.state(child))
                }
                None => self.call(frame, parent),
            },
        }
    }

    /// The frame's state and its descendants.
    fn state(self, frame: &Frame) -> TokenStream {
        let slots = frame.plan.chart.slots_of(frame.state);
        let mut statements = when(self.passage.is_inward(), || pass(frame, self.passage));
        if self.passage.is_inward() {
            statements.extend([concat(slots.iter().map(|&slot| self.slot(frame, slot)))]);
        } else {
            statements.extend([concat(slots.iter().rev().map(|&slot| self.slot(frame, slot)))]);
            statements
                .extend(when(self.passage == Passage::Exit, || exit_paused(frame, frame.state)));
            statements.extend([pass(frame, self.passage)]);
        }
        statements
    }

    /// Calls the function for a compound state's children. Rows share it, so that code grows with
    /// the rows plus the states, and not with their product.
    fn call(self, frame: &Frame, parent: StateId) -> TokenStream {
        let plan = frame.plan;
        let name = plan.names.function(&format!("__{}_children_of", self.passage.name()), parent);
        let callee = outline(plan, name, parent, |inside| {
            inside.take_slot(Slot::Child(parent));
            // rustc refuses futures that nest as deep as states may.
            let walk = Self { known: parent, is_inline: plan.machine.is_async, ..self };
            Function {
                body: inside.for_children(&mut |child| walk.state(child)),
                ..Function::default()
            }
        });
        let call = callee.map(|callee| frame.call(&callee, TokenStream::new()));
        call.map(|call| quote!(#call;)).unwrap_or_default()
    }
}

/// The states in a local that is not in the machine, such as a child that was paused.
pub fn pass_local(frame: &Frame, passage: Passage, parent: StateId, local: &str) -> TokenStream {
    let local = ident(local);
    let mut frame = frame.at(parent);
    frame.put(Part::Slot(Slot::Child(parent)), Location::Place(quote!(#local)));
    pass_slot(&frame, passage, Slot::Child(parent))
}

/// Exits the children that are paused under a state, the latest first.
///
/// ```text
/// while let Some((mut paused, mut paused_clocks)) = self.__paused_in_alive.pop() { … }
/// ```
pub fn exit_paused(frame: &Frame, parent: StateId) -> TokenStream {
    if frame.plan.chart[parent].kind != Kind::Compound || !frame.plan.layout.has_stack(parent) {
        return TokenStream::new();
    }
    let stack = frame.receiver(Part::Stack(parent), Access::Write);
    let exits = pass_local(frame, Passage::Exit, parent, "paused");
    // Their hooks may read their clocks, and the row's action may read those of the active child.
    let swap = when(!exits.is_empty(), || timers::swap_paused(frame, Slot::Child(parent)));
    quote!(while let __fsm::Some((mut paused, mut paused_clocks)) = #stack.pop() { #swap #exits #swap })
}

/// What stopping, pausing and resuming the whole machine run.
fn notices<'p>(plan: &'p Plan<'p>) -> Vec<(Passage, TokenStream)> {
    let has_hook = |name| {
        plan.chart.subtree(ROOT).iter().any(|state| plan.chart.state(state).hook(name).is_some())
    };
    let is_heard =
        |name| has_hook(name) || plan.is_observed(name) || !plan.layout.holders.is_empty();
    let mut notices = Vec::new();
    for passage in [Passage::Exit, Passage::Pause, Passage::Resume] {
        // Stopping also drops what is paused.
        if is_heard(passage.name()) || passage == Passage::Exit && !plan.layout.stacks.is_empty() {
            let walk = Walk { passage, known: ROOT, is_inline: false };
            notices.push((
                passage,
                Frame::method(plan, Access::Write).if_running(&mut |frame| walk.state(frame)),
            ));
        }
    }
    notices
}

/// The `resume` hooks, and then a step for the events and errors that they give rise to.
fn settling_after_resume<'p>(plan: &'p Plan<'p>, hooks: &TokenStream) -> TokenStream {
    let layout = &plan.layout;
    // This machine has settled, so nothing completes anew as it resumes.
    let mute = |is: bool| when(layout.has_signals(), || quote!(step.signals.is_muted = #is;));
    let (mute, unmute) = (mute(true), mute(false));
    let signals = layout.has_signals().then(|| quote!(!step.signals.is_empty()));
    let errors = layout.catches.then(|| quote!(!step.caught.is_empty()));
    let reasons: Vec<_> = signals.into_iter().chain(errors).collect();
    let settle = when(!reasons.is_empty(), || {
        let (marks, settle) = (settle::marks(plan), settle::settle(plan, quote!(self)));
        quote!(if #(#reasons)||* { #marks #settle })
    });
    quote!(#mute #hooks #unmute #settle)
}

/// Whether the machine has `__notify`.
pub fn has_notices<'p>(plan: &'p Plan<'p>) -> bool {
    !notices(plan).is_empty()
}

/// `__notify`, which runs one kind of hook of the whole machine, for `stop` or for an outer machine.
pub fn notify_function<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let notices = notices(plan);
    let marks = settle::marks(plan);
    let mut arms = TokenStream::new();
    for (passage, walk) in &notices {
        // After a pause or an exit no state is active, so no row can take what the hooks raise.
        arms.extend(match passage {
            Passage::Pause => quote!(__fsm::Notice::Pause => { #walk }),
            Passage::Resume => {
                let resume = settling_after_resume(plan, walk);
                quote!(__fsm::Notice::Resume => { #resume })
            }
            _ => quote!(__fsm::Notice::Exit => { #walk }),
        });
    }
    when(!notices.is_empty(), || {
        let rest = when(notices.len() < 3, || quote!(_ => {}));
        let body = quote!(step.commit(); #marks match notice { #arms #rest });
        let params = quote!(&mut self, notice: __fsm::Notice,);
        let function = plan.private("__notify", &plan.generics.call, params, quote!(), body);
        quote!(#[inline] #function)
    })
}
