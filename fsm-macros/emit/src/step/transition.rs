//! The Run phase of one row: exits, the action, the target's values, and entries.

use fsm_model::{ROOT, RowId, Slot, StateId, Transition, TransitionKind};
use fsm_syntax::resolve::FieldId;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::entry::{Built, build_shared, runs_code_on_entry};
use super::passage::Passage;
use super::routes::note_leaf;
use super::taken::{Taken, must_vacate};
use super::walks::{exit_paused, pass_local, pass_slot};
use super::{inner, observers, timers};
use crate::code::{Access, Frame, Part, Test, action, value};
use crate::plan::Plan;
use crate::{number, when};

/// A row that leaves more regions than this leaves them through one call.
const FEW_REGIONS: usize = 8;

/// One of a row's transitions.
#[derive(Clone, Copy)]
pub struct Way<'p> {
    pub row: RowId,
    /// Its position among the row's transitions.
    pub choice: usize,
    pub transition: &'p Transition,
}

impl<'p> Way<'p> {
    pub fn all(plan: &'p Plan<'p>, row: RowId) -> impl Iterator<Item = Self> {
        let transitions = plan.chart[row].transitions.iter().enumerate();
        transitions.map(move |(choice, transition)| Self { row, choice, transition })
    }

    /// The fields that the target gives values.
    pub fn given(self, plan: &Plan) -> Vec<FieldId> {
        plan.chart.row(self.row).values[self.choice].iter().map(|value| value.field).collect()
    }

    /// The locals that hold those values.
    pub fn value_locals(self, plan: &Plan) -> Vec<Ident> {
        self.given(plan).into_iter().map(|field| plan.names.owned_field("new", field)).collect()
    }

    /// Whether any of the user's code runs as the new states are made.
    pub fn runs_code_on_entry(self, plan: &Plan) -> bool {
        let given = self.given(plan);
        self.transition.kind == TransitionKind::Pop
            || plan.options.traces
            || self
                .transition
                .entries()
                .iter()
                .any(|entry| runs_code_on_entry(plan, entry.state, &given))
    }

    /// Whether the outermost state that it enters is active already.
    pub fn enters_same_child(self, frame: &Frame) -> Test {
        self.transition.entry.as_ref().map_or(Test::No, |entry| frame.is_active(entry.state))
    }
}

/// All of a row that fires alone, in the frame of its source.
pub fn run_row(frame: &Frame, id: RowId) -> TokenStream {
    let plan = frame.plan;
    if plan.chart[id].transitions.is_empty() {
        return stay(frame, id);
    }
    // Such a row borrows the parallel state whole, which ends the loans of the way down to it.
    let leaves_many =
        Way::all(plan, id).any(|way| widest_exit(frame, way.transition.slot).is_some());
    let frame = &if leaves_many {
        Frame::method(plan, Access::Write).at(frame.state)
    } else {
        frame.clone()
    };

    let exits = for_choice(plan, id, &mut |way| {
        let mut statements = exits(frame, way);
        statements.extend(announce(frame, way));
        statements
    });
    let (action, entries) = if plan.chart.row(id).moved.is_empty() {
        let enter = &mut |way| {
            [values(frame, way), enter(frame, way), note_leaf(plan, way)].into_iter().collect()
        };
        (action(frame, id), for_choice(plan, id, enter))
    } else {
        let taken = Taken::new(frame, id);
        let old = |field| plan.names.owned_field("old", field).into_token_stream();
        let enter = &mut |way| {
            let act = act_with_moved(&taken.frame, way, &old);
            [act, taken.enter(way), note_leaf(plan, way)].into_iter().collect()
        };
        (taken.take.clone(), for_choice(plan, id, enter))
    };

    // Until a hook has run, a panic or a dropped future leaves the machine whole in its source.
    let commit = quote!(step.commit(););
    let enters_with_code = Way::all(plan, id).any(|way| way.runs_code_on_entry(plan));
    let early = when(!exits.is_empty(), || commit.clone());
    // Dropping a field may panic too, before the leaf is noted.
    let may_lose_leaf = plan.layout.keeps_leaf && plan.layout.has_data[ROOT.index()];
    let late = when(exits.is_empty() && (enters_with_code || may_lose_leaf), || commit);
    quote!(#early #exits #action #late #entries)
}

/// A row without a target.
pub fn stay(frame: &Frame, id: RowId) -> TokenStream {
    let mut statements = observers::row(frame, "row", id);
    let code = frame.plan.chart.row(id).syntax.action.as_ref();
    statements.extend(inner::watching(frame, code, action(frame, id)));
    statements
}

/// `write`'s statements for the transition that the row's choice has picked.
pub fn for_choice<'p>(
    plan: &'p Plan<'p>,
    id: RowId,
    write: &mut dyn FnMut(Way<'p>) -> TokenStream,
) -> TokenStream {
    let mut bodies: Vec<_> = Way::all(plan, id).map(write).collect();
    let last = bodies.pop().unwrap_or_default();
    let text = if bodies.is_empty() { String::new() } else { last.to_string() };
    if bodies.iter().all(|body| body.to_string() == text) {
        return last;
    }
    let choices = (0..bodies.len()).map(number);
    quote!(match choice { #(#choices => { #bodies })* _ => { #last } })
}

/// The parent of the outermost parallel state with many regions that a row exits from inside.
fn widest_exit(frame: &Frame, slot: Slot) -> Option<StateId> {
    let chart = frame.plan.chart;
    let exited = chart.lineage(frame.state).filter(|&state| chart.within(slot).contains(state));
    let wide = exited.filter(|&state| chart.slots_of(state).len() > FEW_REGIONS).last()?;
    Some(chart[wide].parent)
}

/// Exits or pauses what stands in the slot.
pub fn exits(frame: &Frame, way: Way) -> TokenStream {
    let Transition { kind, slot, .. } = *way.transition;
    let walking = &frame.at(widest_exit(frame, slot).unwrap_or(frame.state));
    let exit = || {
        let mut statements = pass_slot(walking, Passage::Exit, slot);
        statements.extend(inner::halt_if_driven(frame, way.row));
        statements
    };
    match (kind, slot) {
        (TransitionKind::Push, _) => {
            way.enters_same_child(frame).choose(exit, || pass_slot(walking, Passage::Pause, slot))
        }
        (TransitionKind::Replace, Slot::Child(parent)) if frame.plan.layout.has_stack(parent) => {
            let paused = way.enters_same_child(frame).negated().then(|| exit_paused(frame, parent));
            [exit(), paused].into_iter().collect()
        }
        _ => exit(),
    }
}

/// Tells the observers, between the exits and the action.
pub fn announce(frame: &Frame, way: Way) -> TokenStream {
    [observers::row(frame, "row", way.row), observers::transition(frame, way.transition)]
        .into_iter()
        .collect()
}

/// A local for each of the target's values.
pub fn values(frame: &Frame, way: Way) -> TokenStream {
    let plan = frame.plan;
    let mut statements = TokenStream::new();
    for given in &plan.chart.row(way.row).values[way.choice] {
        let local = plan.names.owned_field("new", given.field);
        let ty = &plan.chart.field(given.field).ty;
        let value = value(frame, way.row, given.code, ty);
        statements.extend(quote!(let #local: #ty = #value;));
    }
    statements
}

/// The action and the values of a row that takes fields, each of which `take` writes. They are in
/// a block, so that a field that the row does not hand on is dropped before the entry.
pub fn act_with_moved(
    frame: &Frame,
    way: Way,
    take: &dyn Fn(FieldId) -> TokenStream,
) -> TokenStream {
    let plan = frame.plan;
    let tokens = plan.chart.row(way.row);
    let bindings = tokens.syntax.bindings();
    let mut statements = TokenStream::new();
    for &(field, name) in &tokens.moved {
        let is_hidden = bindings.iter().any(|binding| binding.name == *name);
        let local = if is_hidden { &plan.names.owned_field("hidden", field) } else { name };
        let value = take(field);
        statements.extend(quote!(let mut #local = #value;));
        statements.extend(plan.hint(|| quote!(let _ = &mut #local;)));
    }
    statements.extend(action(frame, way.row));
    statements.extend(values(frame, way));
    let locals = way.value_locals(plan);
    quote!(let (#(#locals,)*) = { #statements (#(#locals,)*) };)
}

/// Puts the new states in the slot, for a row that has taken nothing out of the machine.
pub fn enter(frame: &Frame, way: Way) -> TokenStream {
    let replace = || {
        if must_vacate(frame, way) {
            let taken = Taken::new(frame, way.row);
            return [taken.take.clone(), taken.enter(way)].into_iter().collect();
        }
        let Built { statements, value } = make(frame, way);
        let store = store(frame, way.transition.slot, value);
        quote!(#statements #store)
    };
    match way.transition.kind {
        TransitionKind::Push => way.enters_same_child(frame).choose(replace, || push(frame, way)),
        _ => replace(),
    }
}

/// Frees the clocks of the exited states, and makes or resumes the new ones.
pub fn make(frame: &Frame, way: Way) -> Built {
    let Transition { slot, places, entry, .. } = way.transition;
    let Some(entry) = entry else {
        let parent = frame.plan.chart.owner_of(*slot);
        let stack = frame.receiver(Part::Stack(parent), Access::Write);
        let restore = timers::swap_paused(frame, *slot);
        let resume = pass_local(frame, Passage::Resume, parent, "resumed");
        let statements = quote!(let (mut resumed, mut paused_clocks) = __fsm::present(#stack.pop()); #restore #resume);
        return Built { statements, value: quote!(resumed) };
    };
    let mut built = build_shared(frame, entry, places, &way.given(frame.plan));
    built.statements = [timers::clear(frame, *slot), built.statements].into_iter().collect();
    built
}

/// Enters the target, and keeps the child that it replaces.
pub fn push(frame: &Frame, way: Way) -> TokenStream {
    let Transition { slot, places, entry: Some(entry), .. } = way.transition else {
        return TokenStream::new();
    };
    let clocks = timers::pause(frame, *slot);
    let Built { statements, value } = build_shared(frame, entry, places, &way.given(frame.plan));
    let stack = frame.receiver(Part::Stack(frame.plan.chart.owner_of(*slot)), Access::Write);
    let (loans, child) = frame.borrow(&[(Part::Slot(*slot), Access::Write)]);
    let keep =
        loans.around(quote!(#stack.push(__fsm::replace(#(#child)*, #value), stopped_clocks);));
    quote!(let stopped_clocks = #clocks; #statements #keep)
}

fn store(frame: &Frame, slot: Slot, value: TokenStream) -> TokenStream {
    if let Some(location) = frame.locate(Part::Slot(slot), Access::Write) {
        let place = location.place(Access::Write);
        let value = location.wrap(value);
        return quote!(#place = #value;);
    }
    let (loans, references) = frame.borrow(&[(Part::Slot(slot), Access::Write)]);
    let reference = references[0].to_token_stream();
    loans.around(quote!(*#reference = #value;))
}
