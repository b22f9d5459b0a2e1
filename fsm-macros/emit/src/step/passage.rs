//! What happens as one state is entered, exited, paused or resumed.

use fsm_model::{Kind, ROOT, StateId};
use proc_macro2::TokenStream;

use super::{inner, observers, timers};
use crate::code::{Access, Frame, Part, hook};
use crate::plan::Plan;
use crate::{number, when};

/// A way for a state to become active or inactive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Enter,
    Exit,
    Pause,
    Resume,
}

impl Passage {
    /// The name of its hook and of its observer.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Pause => "pause",
            Self::Resume => "resume",
        }
    }

    /// Whether a parent goes before its children.
    pub fn is_inward(self) -> bool {
        matches!(self, Self::Enter | Self::Resume)
    }
}

/// The frame's state alone, with all its fields in place.
pub fn pass(frame: &Frame, passage: Passage) -> TokenStream {
    match passage {
        Passage::Enter => {
            [arrive(frame), timers::start_all(frame), complete(frame)].into_iter().collect()
        }
        Passage::Resume => resume(frame),
        Passage::Exit | Passage::Pause => leave(frame, passage),
    }
}

/// The first half of an entry, which comes before an inner machine starts and timers do.
pub fn arrive(frame: &Frame) -> TokenStream {
    let mut statements = TokenStream::new();
    for watch in frame.plan.layout.watch_slots.of(frame.state).map(number) {
        let clocks = frame.receiver(Part::Clocks, Access::Write);
        statements.extend(quote!(#clocks.start_watch(#watch);));
    }
    statements.extend(mark(frame, quote!(insert)));
    statements.extend(observers::state(frame, "enter"));
    statements.extend([timers::before_enter_hook(frame)]);
    statements.extend([hook(frame, "enter", quote!())]);
    statements
}

fn resume(frame: &Frame) -> TokenStream {
    let mut statements = mark(frame, quote!(insert));
    statements.extend(observers::state(frame, "resume"));
    statements.extend([hook(frame, "resume", quote!())]);
    statements.extend(inner::notify(frame, Passage::Resume));
    statements.extend(timers::start_postponed(frame));
    statements.extend(complete(frame));
    statements
}

/// The state's descendants have left already.
fn leave(frame: &Frame, passage: Passage) -> TokenStream {
    let plan = frame.plan;
    let mut statements = inner::notify(frame, passage);
    statements.extend([hook(frame, passage.name(), quote!())]);
    statements.extend(observers::state(frame, passage.name()));
    statements.extend(mark(frame, quote!(remove)));
    if let Some(finished) = finished_mark(plan, frame.state) {
        let step = frame.step();
        statements.extend(quote!(#step.active.remove(#finished);));
    }
    // The child that exits last is the one that its parent remembers.
    let remembering = plan.layout.history_slot(plan.chart[frame.state].parent);
    if let Some(slot) = remembering.filter(|_| passage == Passage::Exit).map(number) {
        let history = frame.receiver(Part::History, Access::Write);
        let id = plan.id(frame.state);
        statements.extend(quote!(#history[#slot] = __fsm::Some(#id);));
    }
    statements
}

fn mark(frame: &Frame, change: TokenStream) -> TokenStream {
    when(frame.plan.layout.is_marked[frame.state.index()] && !frame.is_const, || {
        let step = frame.step();
        let position = frame.plan.position(frame.state);
        quote!(#step.active.#change(#position);)
    })
}

/// The step's mark which says that a region's inner machine has finished.
pub fn finished_mark(plan: &Plan, state: StateId) -> Option<TokenStream> {
    let holder = plan.layout.holders.binary_search(&state).ok()?;
    let mark = number(plan.chart.ids().len() + holder);
    (plan.layout.has_marks && plan.chart.is_region(state)).then(|| quote!(#mark))
}

/// Queues the `done` that a final state sends, or a state whose inner machine has finished.
pub fn complete(frame: &Frame) -> TokenStream {
    let node = &frame.plan.chart[frame.state];
    if node.kind == Kind::Final {
        return send_done(frame, node.parent);
    }
    let send = when(node.has_machine, || send_done(frame, frame.state));
    when(!send.is_empty(), || {
        let is_finished = inner::is_finished(frame);
        quote!(if #is_finished { #send })
    })
}

/// Queues the `done` of a state that is complete, and of each parallel state that this completes.
pub fn send_done(frame: &Frame, completed: StateId) -> TokenStream {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let mut statements = TokenStream::new();
    if let Some(finished) = finished_mark(plan, completed) {
        let step = frame.step();
        statements.extend(quote!(#step.active.insert(#finished);));
    }
    let parallels =
        chart.lineage(completed).skip(1).take_while(|&state| chart[state].kind == Kind::Parallel);
    for state in [completed].into_iter().chain(parallels) {
        if state == ROOT || !plan.layout.sends_done[state.index()] {
            continue;
        }
        let step = frame.step();
        let id = plan.id(state);
        let send = quote!(#step.complete(#id););
        let is_done = (state != completed).then(|| is_done(plan, state));
        statements.extend(is_done.map_or(send.clone(), |is_done| quote!(if #is_done { #send })));
    }
    statements
}

/// Whether the step's marks say that a parallel state or a region is complete.
fn is_done(plan: &Plan, state: StateId) -> TokenStream {
    if plan.chart[state].kind == Kind::Parallel {
        let regions = plan.chart[state].children.iter().map(|&region| is_done(plan, region));
        return quote!(#(#regions)&&*);
    }
    let marks = plan
        .chart
        .finals(state)
        .map(|child| plan.position(child))
        .chain(finished_mark(plan, state));
    quote!((#(step.active.contains(#marks))||*))
}
