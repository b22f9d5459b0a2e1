//! Makes new states, entering each before its children are made.

use fsm_model::{Entry, Kind, Place, ROOT, Slot, StateId};
use fsm_syntax::resolve::FieldId;
use proc_macro2::TokenStream;
use quote::ToTokens;

use super::passage::{arrive, complete};
use super::{inner, timers};
use crate::code::{Access, Frame, Function, Location, Part, default, outline};
use crate::plan::{Members, Plan, generated};
use crate::{ident, number, option, when};

/// An entry of more states than this is a function, which the rows that make it share.
const FEW_STATES: usize = 12;

/// Statements that make new states, and the expression that then stands for them.
pub struct Built {
    pub statements: TokenStream,
    pub value: TokenStream,
}

/// What an entry is given.
#[derive(Clone, Copy)]
pub struct EntryPlan<'e> {
    /// The fields that have values in locals, such as `new_doubt`.
    pub given: &'e [FieldId],
    pub chooser: Chooser<'e>,
}

/// What picks the child where an entry lists them all.
#[derive(Clone, Copy)]
pub enum Chooser<'e> {
    /// History, for these places of a row.
    History(&'e [Place]),
    /// The way to the state `id`.
    Towards,
}

/// Whether entering a state runs any of the user's code but literals.
pub fn runs_code_on_entry(plan: &Plan, state: StateId, given: &[FieldId]) -> bool {
    let chart = plan.chart;
    let computes = |field| {
        !given.contains(&field)
            && !chart.field(field).default.as_ref().is_some_and(|code| code.is_literal())
    };
    chart.state(state).hook("enter").is_some()
        || plan.machine.observer("enter").is_some()
        || plan.machine.attrs.listener.is_some()
        || chart.fields_of(state).any(computes)
        || chart
            .rows_of(state)
            .any(|(_, row)| row.timer().is_some_and(|timer| timer.length.is_none()))
}

/// [`build`] for a row, through a shared function if the entry is large.
pub fn build_shared(frame: &Frame, entry: &Entry, places: &[Place], given: &[FieldId]) -> Built {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let how = EntryPlan { given, chooser: Chooser::History(places) };
    if entry.entries().len() <= FEW_STATES {
        return build(frame, entry, how);
    }
    let locals: Vec<_> = given.iter().map(|&field| plan.names.owned_field("new", field)).collect();
    let number = plan.outlined.number_of(format!("{:?} {places:?} {given:?}", entry.state));
    let name = plan.names.function(&format!("__entry_{number}_of"), entry.state);
    let callee = outline(plan, name, chart[entry.state].parent, |inside| {
        let types = given.iter().map(|&field| &chart.field(field).ty);
        let Built { statements, value } = build(inside, entry, how);
        Function {
            params: quote!(#(#locals: #types,)*),
            output: plan.slot_type(chart.slot_of(entry.state)),
            body: quote!(#statements #value),
            ..Function::default()
        }
    });
    let call = callee.map(|callee| frame.call(&callee, quote!(#(#locals,)*)));
    Built { statements: quote!(let entered = #call;), value: quote!(entered) }
}

/// Makes the states of an entry.
///
/// ```text
/// let mut new_doubt = Self::__default_doubt_suspect(npc);
/// Self::__enter_suspect(&mut new_doubt, npc);
/// … SentryAlertState::Suspect { doubt: new_doubt }
/// ```
pub fn build(frame: &Frame, entry: &Entry, how: EntryPlan) -> Built {
    let plan = frame.plan;
    let state = entry.state;
    make_fields(frame, state, how.given, &mut |frame, members| {
        let mut frame = frame.clone();
        let mut statements = arrive(&frame);
        if let Some(field) = plan.chart.inner_machine(state) {
            let local = plan.names.owned_field("new", field);
            let start = inner::start(&frame);
            statements.extend(quote!(let mut #local = #start;));
            frame.put(Part::Field(field), Location::Place(quote!(#local)));
            members.push((generated(&plan.chart.field(field).name), quote!(#local)));
        }
        statements.extend(timers::start_all(&frame));
        statements.extend(complete(&frame));
        statements.extend(forget_if_finished(&mut frame, entry, how.chooser));

        if entry.from_history {
            let local = plan.names.about("child_of", state);
            let child = choose_child(&frame, entry, how);
            statements.extend(quote!(let #local = #child;));
            members.push((plan.member_of(Slot::Child(state)), quote!(#local)));
        }
        for child in entry.children.iter().filter(|_| !entry.from_history) {
            let built = build(&frame, child, how);
            statements.extend(built.statements);
            members.push((plan.names.member(child.state).clone(), built.value));
        }
        Built { statements, value: plan.shape(state, members.clone()) }
    })
}

/// Makes a state's fields, but not its inner machine, and goes on in a frame that has them.
pub fn make_fields<'p>(
    frame: &Frame<'p>,
    state: StateId,
    given: &[FieldId],
    go_on: &mut dyn FnMut(&Frame<'p>, &mut Members) -> Built,
) -> Built {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    let mut frame = frame.at(state);
    let mut members = Members::new();
    let mut made = Vec::new();
    for field in chart.fields_of(state).filter(|&field| chart.field(field).machine.is_none()) {
        let local = plan.names.owned_field("new", field);
        let value = (!given.contains(&field)).then(|| default(&frame, field));
        let usage = frame.put(Part::Field(field), Location::Place(quote!(#local)));
        members.push((generated(&chart.field(field).name), quote!(#local)));
        made.push((local, value, usage));
    }
    let Built { statements: rest, value } = go_on(&frame, &mut members);

    let mut statements = TokenStream::new();
    for (local, value, usage) in made {
        let mutable = when(usage.get() == Some(Access::Write), || quote!(mut));
        if value.is_some() || !mutable.is_empty() {
            let value = value.unwrap_or_else(|| local.to_token_stream());
            statements.extend(quote!(let #mutable #local = #value;));
        }
    }
    statements.extend([rest]);
    Built { statements, value }
}

/// `match history[slot] { Some(Id::Spin) => …, _ => the initial child }`
fn choose_child(frame: &Frame, entry: &Entry, how: EntryPlan) -> TokenStream {
    let plan = frame.plan;
    let parent = entry.state;
    let mut arms = TokenStream::new();
    let mut otherwise = quote!(__fsm::interrupted());
    for child in &entry.children {
        let Built { statements, value } = build(frame, child, how);
        let id = plan.id(child.state);
        if child.state == plan.chart[parent].initial {
            otherwise = if statements.is_empty() { value } else { quote!({ #statements #value }) };
        } else {
            arms.extend(quote!(__fsm::Some(#id) => { #statements #value }));
        }
    }
    if arms.is_empty() {
        return otherwise;
    }
    let chosen = match how.chooser {
        Chooser::History(_) => remembered(frame, parent),
        Chooser::Towards => {
            let parent = option((parent != ROOT).then(|| plan.id(parent)));
            quote!(__fsm::describe::child_towards(Self::CHART, #parent, id))
        }
    };
    quote!(match #chosen { #arms _ => #otherwise })
}

/// Makes the top-level state on the way to `id`.
pub fn choose_top_level(frame: &Frame, entry: &Entry) -> TokenStream {
    choose_child(frame, entry, EntryPlan { given: &[], chooser: Chooser::Towards })
}

fn remembered(frame: &Frame, parent: StateId) -> TokenStream {
    let history = frame.receiver(Part::History, Access::Read);
    let slot = frame.plan.layout.history_slot(parent).map(number);
    quote!(#history[#slot])
}

/// History of a state that had finished starts afresh, so the entry then reads a blank one.
fn forget_if_finished(frame: &mut Frame, entry: &Entry, chooser: Chooser) -> TokenStream {
    let Chooser::History(places) = chooser else {
        return TokenStream::new();
    };
    let is_named = places.iter().any(|place| place.state == entry.state && place.history.is_some());
    let Some(had_finished) = is_named.then(|| had_finished(frame, entry)).flatten() else {
        return TokenStream::new();
    };
    let history =
        frame.locate(Part::History, Access::Read).map(|history| history.place(Access::Read));
    let count = number(frame.plan.layout.remembered.len());
    let local = ident("remembered");
    frame.put(Part::History, Location::Place(quote!(#local)));
    quote!(let #local = if #had_finished { [__fsm::None; #count] } else { #history };)
}

/// Whether history remembers a `final` child, or one in every region; `None` if it never can.
fn had_finished(frame: &Frame, entry: &Entry) -> Option<TokenStream> {
    let plan = frame.plan;
    let chart = frame.plan.chart;
    if chart[entry.state].kind == Kind::Parallel {
        let regions = entry.children.iter().map(|region| had_finished(frame, region));
        return regions.collect::<Option<Vec<_>>>().map(|regions| quote!(#(#regions)&&*));
    }
    let finals: Vec<_> = chart.finals(entry.state).map(|child| plan.id(child)).collect();
    (entry.from_history && !finals.is_empty()).then(|| {
        let child = remembered(frame, entry.state);
        quote!(__fsm::matches!(#child, __fsm::Some(#(#finals)|*)))
    })
}
