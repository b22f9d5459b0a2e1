//! `start`, `start_in` and `start_at`.

use fsm_emit::code::{Access, Frame, Location, Part};
use fsm_emit::plan::{Members, Plan};
use fsm_emit::step::{
    Built, Chooser, EntryPlan, Passage, arrive, build, choose_top_level, inner_checks, make_fields,
    pass_slot, recorded_start, runs_code_on_entry, settle, start_timers,
};
use fsm_emit::{ident, number, when};
use fsm_model::{Entry, Kind, ROOT, Slot, StateId};
use fsm_syntax::resolve::FieldId;
use proc_macro2::{Ident, TokenStream};

/// One way to start a machine.
struct Starter<'s> {
    name: &'s str,
    /// Its own first parameter, with a comma.
    first: TokenStream,
    /// The fields whose values it takes.
    given: Vec<FieldId>,
    /// It runs none of the user's code but literals, and so is a `const fn`.
    is_quiet: bool,
}

pub fn starts<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let start = start(plan);
    let start_in = start_in(plan);
    let start_at = start_at(plan);
    quote! {
        /// Enters the initial states, and settles.
        #start
        /// Enters the given states, and settles.
        #start_in
        /// Starts in a state, with the defaults, or gives `None` if a field has none.
        #start_at
    }
}

/// The parameters for fields without a default, each with a comma, and their names.
pub fn start_values(plan: &Plan, given: &[FieldId]) -> (TokenStream, Vec<Ident>) {
    let names: Vec<_> = given.iter().map(|&field| plan.names.owned_field("new", field)).collect();
    let types = given.iter().map(|&field| &plan.chart.field(field).ty);
    (quote!(#(#names: #types,)*), names)
}

/// The machine's own fields that have no default.
fn own_values(plan: &Plan) -> Vec<FieldId> {
    plan.chart.fields_of(ROOT).filter(|&field| plan.chart.needs_value(field)).collect()
}

/// Whether entering a state, and settling in it, runs none of the user's code.
fn is_quiet(plan: &Plan, state: StateId, given: &[FieldId]) -> bool {
    !plan.machine.is_async
        && !runs_code_on_entry(plan, state, given)
        && (plan.chart[state].kind != Kind::Final || !plan.layout.has_done)
        && plan.chart.rows_of(state).all(|(_, row)| !row.is_condition())
}

fn start<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let given = plan.chart.start_params();
    let is_quiet =
        plan.chart.start.entries().iter().all(|entry| is_quiet(plan, entry.state, &given));
    let how = EntryPlan { given: &given, chooser: Chooser::History(&[]) };
    let enter = &mut |frame: &Frame| build(frame, &plan.chart.start.children[0], how);
    let starter = Starter { name: "start", first: quote!(), given: given.clone(), is_quiet };
    let checks = inner_checks(plan);
    if !plan.is_fallible() || !given.is_empty() {
        let body = starter.body(plan, enter, &|machine| machine);
        return starter.function(plan, quote!(Self), quote!(#checks #body));
    }

    // An outer machine keeps an inner one whose start has failed, so it needs the two apart.
    let body = recorded_start(plan, settled(plan, made(plan, &[], false, enter), quote!(machine)));
    let inside =
        plan.private("__start", &plan.generics.call, quote!(), quote!(Self), quote!(#checks #body));
    let call = plan.call_private(quote!(Self::__start), &plan.generics.call, quote!());
    let step = new_step(plan);
    let body = if is_quiet {
        starter.body(plan, enter, &|machine| machine)
    } else {
        quote!(#step let machine = #call; step.end(machine))
    };
    let start = starter.function(plan, quote!(Self), body);
    quote!(#start #[inline] #inside)
}

fn start_in<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let chart = plan.chart;
    let given = own_values(plan);
    let has_no_clocks = |state| {
        plan.layout.timer_slots.of(state).len() + plan.layout.watch_slots.of(state).len() == 0
    };
    let is_bare = |state| {
        is_quiet(plan, state, &chart.fields_of(state).collect::<Vec<_>>())
            && has_no_clocks(state)
            && !chart[state].has_machine
    };
    let is_quiet = is_quiet(plan, ROOT, &given) && chart.ids().all(is_bare);
    let ty = plan.slot_type(Slot::Child(ROOT));
    let starter = Starter { name: "start_in", first: quote!(state: #ty,), given, is_quiet };
    let enter = &mut |frame: &Frame| {
        let mut frame = frame.clone();
        let usage = frame.put(Part::Slot(Slot::Child(ROOT)), Location::Place(quote!(state)));
        let enter = when(!is_quiet, || pass_slot(&frame, Passage::Enter, Slot::Child(ROOT)));
        let mutable = when(usage.get() == Some(Access::Write), || quote!(let mut state = state;));
        Built { statements: quote!(#mutable #enter), value: quote!(state) }
    };
    let body = starter.body(plan, enter, &|machine| machine);
    starter.function(plan, quote!(Self), body)
}

fn start_at<'p>(plan: &'p Plan<'p>) -> TokenStream {
    let id = &plan.names.id;
    let starter = Starter {
        name: "start_at",
        first: quote!(id: #id,),
        given: own_values(plan),
        is_quiet: false,
    };
    let found = |machine: TokenStream| {
        if plan.is_fallible() {
            quote!(#machine.map(__fsm::Some))
        } else {
            quote!(__fsm::Some(#machine))
        }
    };
    let none = plan.ok(quote!(__fsm::None));
    let body = if plan.layout.lists_leaves() {
        found(plan.call_public(
            quote!(Self::start_in),
            &plan.generics.call,
            quote!(Self::__state_at(id),),
        ))
    } else if let Some(entry) = any_entry(plan, ROOT) {
        let lacking: Vec<_> =
            lacking_defaults(plan).into_iter().map(|state| plan.id(state)).collect();
        let refusal =
            when(!lacking.is_empty(), || quote!(if let #(#lacking)|* = id { return #none; }));
        let enter = &mut |frame: &Frame| {
            let state = choose_top_level(frame, &entry);
            Built { statements: quote!(let state = #state;), value: quote!(state) }
        };
        let body = starter.body(plan, enter, &found);
        quote!(#refusal #body)
    } else {
        none
    };
    starter.function(plan, quote!(__fsm::Option<Self>), body)
}

fn has_defaults(plan: &Plan, state: StateId) -> bool {
    state == ROOT || plan.chart.fields_of(state).all(|field| !plan.chart.needs_value(field))
}

/// An entry that lists every child which can be entered with defaults alone.
fn any_entry(plan: &Plan, state: StateId) -> Option<Entry> {
    let node = &plan.chart[state];
    let from_history = node.kind == Kind::Compound;
    let children: Vec<_> =
        node.children.iter().filter_map(|&child| any_entry(plan, child)).collect();
    let has_enough =
        if from_history { !children.is_empty() } else { children.len() == node.children.len() };
    (has_enough && has_defaults(plan, state)).then_some(Entry { state, children, from_history })
}

/// The states on whose way, or among whose default descendants, a field has no default.
fn lacking_defaults(plan: &Plan) -> Vec<StateId> {
    let chart = plan.chart;
    let mut enters_by_default = vec![true; chart.states.len()];
    for state in chart.ids().rev() {
        let node = &chart[state];
        let mut entered = node
            .children
            .iter()
            .filter(|&&child| node.kind == Kind::Parallel || child == node.initial);
        enters_by_default[state.index()] =
            has_defaults(plan, state) && entered.all(|child| enters_by_default[child.index()]);
    }
    let can_pass = |state: StateId| {
        let mut beside =
            chart[chart[state].parent].children.iter().filter(|&&other| other != state);
        has_defaults(plan, state)
            && (state == ROOT
                || !chart.is_region(state)
                || beside.all(|other| enters_by_default[other.index()]))
    };
    chart
        .ids()
        .filter(|&state| !enters_by_default[state.index()] || !chart.lineage(state).all(can_pass))
        .collect()
}

fn new_step(plan: &Plan) -> TokenStream {
    let ty = plan.step_type();
    quote!(let step = &mut <#ty>::new();)
}

impl Starter<'_> {
    /// Makes the machine, settles it, and gives what `wrap` makes of the result.
    fn body<'p>(
        &self,
        plan: &'p Plan<'p>,
        enter: &mut dyn FnMut(&Frame<'p>) -> Built,
        wrap: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let made = made(plan, &self.given, self.is_quiet, enter);
        if self.is_quiet {
            return [made.statements, wrap(plan.ok(made.value))].into_iter().collect();
        }
        let layout = &plan.layout;
        let has_step = layout.settles()
            || plan.is_fallible()
            || layout.has_marks
            || !layout.holders.is_empty();
        let step = when(has_step, || new_step(plan));
        let result =
            wrap(if plan.is_fallible() { quote!(step.end(machine)) } else { quote!(machine) });
        let body = if plan.options.records {
            let machine = recorded_start(plan, settled(plan, made, quote!(machine)));
            quote!(let machine = #machine; #result)
        } else if layout.settles() || plan.is_fallible() {
            settled(plan, made, result)
        } else {
            [made.statements, wrap(made.value)].into_iter().collect()
        };
        quote!(#step #body)
    }

    fn function(&self, plan: &Plan, value: TokenStream, body: TokenStream) -> TokenStream {
        let (values, _) = start_values(plan, &self.given);
        let first = &self.first;
        let must_use = when(!plan.is_fallible(), || plan.hint(|| quote!(#[must_use])));
        if !self.is_quiet {
            let function = plan.public(self.name, quote!(#first #values), value, body);
            return quote!(#must_use #function);
        }
        let vis = &plan.machine.vis;
        let context = plan.context_params();
        let uses = plan.use_context();
        let head = plan.function(
            &ident(self.name),
            &plan.generics.call,
            quote!(#first #values #context),
            plan.result(value),
        );
        let errors = plan.errors_doc();
        quote!(#errors #must_use #[inline] #vis const #head { #uses #body })
    }
}

/// Puts a new machine in the local `machine`, settles it, and gives the result.
fn settled(plan: &Plan, Built { statements, value }: Built, result: TokenStream) -> TokenStream {
    let settle = settle(plan, quote!(machine));
    quote!(#statements let mut machine = #value; #settle #result)
}

/// Enters the machine itself and runs `enter`, with everything in locals, and then makes `Self`.
fn made<'p>(
    plan: &'p Plan<'p>,
    given: &[FieldId],
    is_const: bool,
    enter: &mut dyn FnMut(&Frame<'p>) -> Built,
) -> Built {
    let layout = &plan.layout;
    let mut frame = Frame::empty(plan, ROOT, Access::Write);
    frame.is_const = is_const;
    frame.put(Part::Clocks, Location::Place(quote!(clocks)));
    frame.put(Part::History, Location::Place(quote!(history)));
    let clocks = plan.clocks_type(&quote!(__fsm));
    let clocks = when(layout.has_clocks(), || quote!(let mut clocks = <#clocks>::STOPPED;));
    let count = number(layout.remembered.len());
    let history =
        when(!layout.remembered.is_empty(), || quote!(let history = [__fsm::None; #count];));

    let Built { statements, value } = make_fields(&frame, ROOT, given, &mut |frame, fields| {
        let own = [arrive(frame), start_timers(frame)];
        let Built { statements, value } = enter(frame);
        Built {
            statements: quote!(#(#own)* #statements),
            value: machine_value(plan, fields.clone(), value),
        }
    });
    Built { statements: quote!(#clocks #history #statements), value }
}

/// The machine with these fields and in this state. Its `clocks` and `history` come from locals,
/// and nothing is deferred or paused.
pub fn machine_value(plan: &Plan, mut members: Members, state: TokenStream) -> TokenStream {
    let names = &plan.names;
    let layout = &plan.layout;
    let (binding, state) = match layout.keeps_leaf {
        true => (quote!(let state = #state;), quote!(state)),
        false => (quote!(), state),
    };
    let leaf = quote!(__fsm::Leaf(Self::__leaf_of(&state)));
    members.extend(layout.keeps_leaf.then(|| (names.leaf.clone(), leaf)));
    members.push((names.state.clone(), quote!(__fsm::Running(#state))));
    members.extend(layout.has_clocks().then(|| (names.clocks.clone(), quote!(clocks))));
    members
        .extend((!layout.remembered.is_empty()).then(|| (names.history.clone(), quote!(history))));
    members.extend(layout.defers.then(|| (names.deferred.clone(), quote!(__fsm::Queue::EMPTY))));
    members.extend(
        layout.stacks.iter().map(|&parent| (names.stack(parent), quote!(__fsm::Stack::EMPTY))),
    );
    let members = plan.member_list(&members);
    if binding.is_empty() {
        quote!(Self { #members })
    } else {
        quote!({ #binding Self { #members } })
    }
}
