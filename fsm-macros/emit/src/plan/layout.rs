//! What a machine needs beside its states, so that it pays for nothing else.

use fsm_model::{EventId, Kind, ROOT, Row, RowId, StateId, Trigger, insert_sorted};
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{Builtin, Code};
use proc_macro2::TokenTree;

use super::slots::Slots;

/// The longest timer of a machine with `tick`. The runtime keeps a few counts for its marks.
pub const MAX_TICKS: u128 = u32::MAX as u128 - 3;

/// With no more rows for events than this, a descent is about as fast as routes, and reads better.
const FEW_ROWS: usize = 16;

pub struct Layout {
    pub timer_slots: Slots,
    /// One for each state that uses `elapsed!()`.
    pub watch_slots: Slots,
    /// Each timer's row and slot, in table order.
    pub timers: Vec<(RowId, usize)>,
    /// The compound states whose latest child is remembered, in the order of their slots.
    pub remembered: Vec<StateId>,
    /// The states whose children can be paused.
    pub stacks: Vec<StateId>,
    /// The states that hold an inner machine.
    pub holders: Vec<StateId>,
    /// For each state, whether its entry and exit are noted in the step while a transition runs.
    pub is_marked: Vec<bool>,
    /// For each state, whether its `done` is queued.
    pub sends_done: Vec<bool>,
    /// For each state, whether it or a descendant has fields.
    pub has_data: Vec<bool>,
    /// The declared events that can be deferred.
    pub deferred_events: Vec<EventId>,
    /// Those, and the others that the queue can hold because a save may have them.
    pub queued_events: Vec<EventId>,
    pub has_conditions: bool,
    pub has_update_hooks: bool,
    pub has_regions: bool,
    pub has_marks: bool,
    pub has_done: bool,
    pub raises: bool,
    pub defers: bool,
    /// There are `error` rows.
    pub catches: bool,
    /// Some timer may have no length, and so be due again at the instant at which it fired.
    pub has_instant_timers: bool,
    /// Some timer's length is not a literal.
    pub computes_lengths: bool,
    /// There is no hook, observer, guard or action.
    pub runs_no_code: bool,
    /// Nothing that the machine does can tell when its inner machines' timers fire. So it does not
    /// cut time at their deadlines, and only takes back what one that finishes has not used.
    pub hands_time_on: bool,
    /// Events find their rows by a table, instead of descending through the states.
    pub has_routes: bool,
    /// The machine has a member with its active leaf, from which those routes start.
    pub keeps_leaf: bool,
}

impl Layout {
    pub fn new(chart: &Resolved) -> Self {
        let count = chart.states.len();
        let mut is_watched = vec![false; count];
        let mut is_marked = vec![false; count];
        let mut raises = false;
        let mut has_instant_timers = false;
        for (state, code) in chart.deciding_code() {
            is_watched[state.index()] |= code.reads_clock();
        }
        for (state, code) in chart.running_code() {
            is_watched[state.index()] |= code.reads_clock();
            for builtin in &code.builtins {
                match builtin {
                    Builtin::Raise(..) => raises = true,
                    Builtin::Restart { length: Some(_), .. } => has_instant_timers = true,
                    Builtin::IsIn(name) if let Some(tested) = chart.find(name) => {
                        is_marked[tested.index()] = true;
                    }
                    _ => {}
                }
            }
        }

        let timers_of = |state| chart.rows_of(state).filter(|(_, row)| row.timer().is_some());
        let mut layout = Self {
            timer_slots: Slots::new(chart, &|state| timers_of(state).count()),
            watch_slots: Slots::new(chart, &|state| usize::from(is_watched[state.index()])),
            timers: Vec::new(),
            remembered: Vec::new(),
            stacks: Vec::new(),
            holders: Vec::new(),
            is_marked,
            sends_done: vec![false; count],
            has_data: vec![false; count],
            deferred_events: Vec::new(),
            queued_events: Vec::new(),
            has_conditions: false,
            has_update_hooks: false,
            has_regions: false,
            has_marks: false,
            has_done: false,
            raises,
            defers: false,
            catches: false,
            has_instant_timers,
            computes_lengths: false,
            runs_no_code: runs_no_code(chart),
            hands_time_on: false,
            has_routes: false,
            keeps_leaf: false,
        };
        layout.add_rows(chart);
        layout.add_states(chart);
        layout.add_routes(chart);
        layout.hands_time_on = layout.is_blind_to_inner_deadlines(chart);
        layout
    }

    fn add_rows(&mut self, chart: &Resolved) {
        let mut is_remembered = vec![false; chart.states.len()];
        for state in chart.subtree(ROOT).iter() {
            let mut slots = self.timer_slots.of(state);
            for (id, row) in chart.rows_of(state) {
                self.has_conditions |= row.is_condition();
                self.catches |= row.trigger == Trigger::Error;
                if let Some(timer) = row.timer() {
                    insert_sorted(&mut self.timers, (id, slots.next().unwrap_or_default()));
                    self.computes_lengths |= timer.length.is_none();
                    self.has_instant_timers |= timer.length.is_none_or(|length| length.is_zero());
                }
                if let (true, Trigger::Event(matches)) = (row.defers(), &row.trigger) {
                    for event in chart.matched(matches) {
                        insert_sorted(&mut self.deferred_events, event);
                    }
                    self.defers |= !chart.declares_events() || !self.deferred_events.is_empty();
                }
                for transition in &row.transitions {
                    for entry in transition.entries() {
                        is_remembered[entry.state.index()] |= entry.from_history;
                    }
                }
            }
        }
        self.remembered.extend(chart.ids().filter(|state| is_remembered[state.index()]));
        self.queued_events = self.deferred_events.clone();
        #[cfg(feature = "saves")]
        crate::saves::add_loadable_events(chart, &mut self.queued_events);
    }

    fn add_states(&mut self, chart: &Resolved) {
        for state in chart.subtree(ROOT).iter() {
            let node = &chart[state];
            self.has_update_hooks |= chart.state(state).hook("update").is_some();
            self.has_regions |= node.kind == Kind::Parallel;
            self.holders.extend(node.has_machine.then_some(state));
            self.stacks.extend((chart.stack_depth(state) > 0).then_some(state));
            if !chart.state(state).fields.is_empty() {
                chart.lineage(state).for_each(|outer| self.has_data[outer.index()] = true);
            }

            // Even a `done` without a row is an event, after which conditions may fire again.
            let has_row = || chart.rows_of(state).any(|(_, row)| row.trigger == Trigger::Done);
            if state != ROOT && chart.can_complete(state) && (self.has_conditions || has_row()) {
                self.sends_done[state.index()] = true;
                self.has_done = true;
                // A parallel state asks the step which of its regions are complete.
                for inside in chart.subtree(state).iter().filter(|_| node.kind == Kind::Parallel) {
                    self.is_marked[inside.index()] |= chart[inside].kind == Kind::Final;
                    self.has_marks |= chart[inside].has_machine;
                }
            }
        }
        self.has_marks |= self.is_marked.contains(&true);
    }

    /// Decides how events find their rows.
    fn add_routes(&mut self, chart: &Resolved) {
        let is_for_events = |row: &&Row| matches!(row.trigger, Trigger::Event(_));
        let is_nested = chart[ROOT].children.len() < chart.ids().len();
        // Reflection can change the states, and would leave the leaf behind.
        let reflects = chart.machine.attrs.derives.iter().any(|name| name.is_any_of(&["Reflect"]));
        let may_be_a_table = self.runs_no_code && self.lists_leaves() && !self.has_clocks();
        self.has_routes = chart.rows.iter().filter(is_for_events).count() > FEW_ROWS
            && !may_be_a_table
            && !(self.has_regions || chart.has_gaps || is_nested && reflects)
            && chart.row_ids().all(|id| !chart[id].defers() || self.defers_directly(chart, id));
        self.keeps_leaf = self.has_routes && is_nested;
    }

    fn is_blind_to_inner_deadlines(&self, chart: &Resolved) -> bool {
        let has_plain_arguments = |&state: &StateId| {
            let inner = chart.inner_machine(state).and_then(|id| chart.field(id).machine.as_ref());
            inner.is_some_and(|inner| inner.arguments.iter().all(is_plain))
        };
        let acts_after_pieces =
            self.has_update_hooks || self.has_conditions || self.defers || self.catches;
        !(self.holders.is_empty() || acts_after_pieces || self.has_regions)
            && chart.machine.attrs.tick.is_none()
            && self.holders.iter().all(has_plain_arguments)
    }

    /// Whether a row that defers can do so in its arm: no other region may want the event, the queue
    /// always has room, and the pattern leaves the event whole.
    pub fn defers_directly(&self, chart: &Resolved, id: RowId) -> bool {
        chart.enclosing_region(chart[id].source) == ROOT
            && self.defers
            && chart.machine.attrs.queue.is_none()
            && chart.row(id).syntax.bindings().is_empty()
    }

    /// Whether the machine has a member for clocks. One with inner machines cuts time for them.
    pub fn has_clocks(&self) -> bool {
        self.timer_slots.total() + self.watch_slots.total() + self.holders.len() > 0
    }

    /// Whether settling may start a timer that has no length, or resume one that was due.
    pub fn settling_may_make_timers_due(&self) -> bool {
        let may_begin_due = self.has_instant_timers || !self.stacks.is_empty();
        !self.timers.is_empty() && may_begin_due && self.settles()
    }

    /// Whether a frame can have a deadline in it.
    pub fn cuts_time(&self) -> bool {
        !(self.timers.is_empty() && self.holders.is_empty())
    }

    /// Whether anything can follow a transition in the same step.
    pub fn settles(&self) -> bool {
        self.has_signals() || self.defers || self.has_conditions || self.catches
    }

    pub fn has_signals(&self) -> bool {
        self.raises || self.has_done
    }

    /// Whether `update` has anything to do.
    pub fn keeps_time(&self) -> bool {
        self.has_clocks() || self.has_conditions || self.has_update_hooks
    }

    /// Whether the machine is only its configuration, its fields and its timers.
    pub fn is_countable(&self) -> bool {
        let keeps_more = self.watch_slots.total() + self.remembered.len() + self.stacks.len() > 0;
        !(keeps_more || self.defers || self.has_conditions || self.has_update_hooks)
            && self.holders.is_empty()
    }

    /// Whether the machine is nothing but one of its leaves.
    pub fn is_listed_with_numbers(&self) -> bool {
        self.lists_leaves() && self.is_countable() && !self.has_clocks() && !self.keeps_leaf
    }

    /// Whether each leaf is one configuration, with nothing more to it.
    pub fn lists_leaves(&self) -> bool {
        !self.has_regions && !self.has_data[ROOT.index()]
    }

    /// A timer's place among the timers in table order, and its slot.
    pub fn timer(&self, row: RowId) -> Option<(usize, usize)> {
        let rank = self.timers.binary_search_by_key(&row, |&(row, _)| row).ok()?;
        Some((rank, self.timers[rank].1))
    }

    pub fn history_slot(&self, state: StateId) -> Option<usize> {
        self.remembered.binary_search(&state).ok()
    }

    pub fn has_stack(&self, state: StateId) -> bool {
        self.stacks.binary_search(&state).is_ok()
    }
}

/// Whether an expression only names a place or a literal, so that evaluating it leaves no trace.
fn is_plain(code: &Code) -> bool {
    code.tokens.clone().into_iter().all(|token| match token {
        TokenTree::Punct(punct) => matches!(punct.as_char(), '&' | '*' | '.' | ':'),
        TokenTree::Ident(word) => word != "await",
        TokenTree::Literal(_) => true,
        TokenTree::Group(_) => false,
    })
}

fn runs_no_code(chart: &Resolved) -> bool {
    let machine = chart.machine;
    machine.observers.is_empty()
        && machine.attrs.listener.is_none()
        && chart.subtree(ROOT).iter().all(|state| chart.state(state).hooks.is_empty())
        && machine.rows.iter().all(|row| row.deciding_code().is_empty() && row.action.is_none())
}
