//! The chart as the search reads it: guards as formulas, and code as the signals that it queues.

use std::ops::Range;

use syn::parse::Parser;

use super::guard::Formula;
use super::inputs::{self, Input, InputKind};
use crate::chart::{Chart, Kind, ROOT, Row, StateId};
use crate::check::cases::cases;
use crate::syntax::{Builtin, Code, Effect, Hook};

pub struct Model<'c, 'a> {
    pub chart: &'c Chart<'a>,
    /// First those that come from outside.
    pub inputs: Vec<Input>,
    pub outside_inputs: usize,
    /// The input that polls the conditions, if there are any.
    pub conditions: Option<usize>,
    pub signals: Vec<Signal>,
    pub states: Vec<StatePlan>,
    pub rows: Vec<RowPlan>,
    /// The states whose exit does more than make them inactive, in order.
    pub busy_exits: Vec<StateId>,
    /// What the `ignored` observer raises.
    pub on_ignored: Vec<usize>,
    pub bits: Bits,
}

/// What a moment's bits mean, after one for each state.
#[derive(Default)]
pub struct Bits {
    /// One for each state: history would enter it, rather than its initial sibling.
    pub remembered: usize,
    pub settling: usize,
    pub finished: usize,
    /// Some signal is loose.
    pub overflowed: usize,
    /// One for each of some conditions.
    pub fired: Range<usize>,
    /// One for each signal: it has overflowed the queue, and may come any number of times.
    pub loose: Range<usize>,
    pub count: usize,
}

/// A `raise!`, or a state's `done`.
pub struct Signal {
    /// The inputs that it may turn out to be.
    pub inputs: Vec<usize>,
    pub is_sure: bool,
    pub repeats: bool,
}

/// The vectors hold signals.
#[derive(Default)]
pub struct StatePlan {
    pub on_enter: Vec<usize>,
    pub on_exit: Vec<usize>,
    pub on_update: Vec<usize>,
    /// Its `done`, if a row hears it.
    pub done: Option<usize>,
    /// Some row enters it by history.
    pub is_remembered: bool,
    /// The bits of its timers that can be spent while it stays active.
    pub spent: Range<usize>,
}

pub struct RowPlan {
    pub guard: Formula,
    /// An error in its guard can end the picking.
    pub may_fail: bool,
    /// For each jump, whether it is ruled out while its target is active.
    pub yields: Vec<bool>,
    pub on_fire: Vec<usize>,
    /// What an `every` raises as it starts again.
    pub on_rewind: Vec<usize>,
    /// Says that this condition has fired, or that this timer is spent, where that matters.
    pub bit: Option<usize>,
}

impl<'c, 'a> Model<'c, 'a> {
    pub fn new(chart: &'c Chart<'a>) -> Self {
        let mut model = Self {
            chart,
            inputs: inputs::events(chart),
            outside_inputs: 0,
            conditions: None,
            signals: Vec::new(),
            states: Vec::new(),
            rows: Vec::new(),
            busy_exits: Vec::new(),
            on_ignored: Vec::new(),
            bits: Bits::default(),
        };
        model.inputs.extend(inputs::timers(chart));
        model.inputs.push(Input::new(chart, InputKind::Update, "update".to_owned(), []));
        model.outside_inputs = model.inputs.len();
        model.on_ignored = model.raised_by(body(chart.machine.observer("ignored")));
        model.states = (0..chart.states.len()).map(|state| model.plan_state(state)).collect();
        model.rows = chart.rows.iter().map(|row| model.plan_row(row)).collect();
        model.plan_history();
        model.plan_bits();
        model.plan_conditions();
        model
    }

    fn plan_state(&mut self, id: StateId) -> StatePlan {
        let (chart, state) = (self.chart, &self.chart.states[id]);
        let observer = |name| body(chart.machine.observer(name).filter(|_| id != ROOT));
        let defaults = state.fields.iter().filter_map(|field| field.default.as_ref());
        let lengths = chart.rows_of(id).filter_map(|(_, row)| Some(&row.syntax.timer()?.length));
        let entering =
            defaults.chain(observer("enter")).chain(body(state.hook("enter"))).chain(lengths);

        let hearers = chart.rows_of(id).filter(|(_, row)| row.is_done()).map(|(row, _)| row);
        let done = Input::new(chart, InputKind::Done, String::new(), hearers);
        let done = (!done.offers.is_empty()).then(|| {
            self.inputs.push(done);
            self.add_signal(vec![self.inputs.len() - 1], true, false)
        });
        StatePlan {
            on_enter: self.raised_by(entering),
            on_exit: self.raised_by(body(state.hook("exit")).into_iter().chain(observer("exit"))),
            on_update: self.raised_by(body(state.hook("update"))),
            done,
            ..StatePlan::default()
        }
    }

    fn plan_row(&mut self, row: &Row) -> RowPlan {
        let (chart, syntax) = (self.chart, row.syntax);
        let observer = body(chart.machine.observer("transition").filter(|_| !row.jumps.is_empty()));
        let can_leave = |code: &&Code| code.first(Effect::Try).is_some() || code.may_return;
        RowPlan {
            guard: Formula::of(chart, row),
            may_fail: chart.machine.output.is_some()
                && syntax.deciding_code().iter().any(can_leave),
            yields: row
                .jumps
                .iter()
                .map(|jump| row.takes_best() || chart.yields_to_target(row, jump))
                .collect(),
            on_fire: self.raised_by(observer.into_iter().chain(syntax.running_code())),
            on_rewind: self
                .raised_by(syntax.timer().filter(|timer| timer.repeats).map(|timer| &timer.length)),
            bit: None,
        }
    }

    fn plan_history(&mut self) {
        let jumps = self.chart.rows.iter().flat_map(|row| &row.jumps);
        let entries =
            jumps.filter(|jump| jump.place.history.is_some()).flat_map(|jump| jump.entry.entries());
        for entry in entries.filter(|entry| entry.from_history) {
            let initial = self.chart.states[entry.state].initial;
            for child in entry.children.iter().filter(|child| child.state != initial) {
                self.states[child.state].is_remembered = true;
            }
        }
    }

    /// Gives out every bit but those of the conditions.
    fn plan_bits(&mut self) {
        let (chart, count) = (self.chart, self.chart.states.len());
        let has_history = self.states.iter().any(|state| state.is_remembered);
        let bits = &mut self.bits;
        bits.count = count;
        bits.remembered = bits.take(if has_history { count } else { 0 }).start;
        [bits.settling, bits.finished, bits.overflowed] = [(); 3].map(|()| bits.take(1).start);
        bits.loose = bits.take(self.signals.len());
        for (state, plan) in self.states.iter_mut().enumerate() {
            let first = bits.count;
            for (id, row) in chart.rows_of(state) {
                let is_once = row.syntax.timer().is_some_and(|timer| !timer.repeats);
                let has_effect = !row.jumps.is_empty() || !self.rows[id].on_fire.is_empty();
                if is_once && has_effect && !(row.is_unguarded() && chart.always_exits(row, state))
                {
                    self.rows[id].bit = Some(bits.take(1).start);
                }
            }
            plan.spent = first..bits.count;
            if plan.is_remembered || !plan.on_exit.is_empty() || !plan.spent.is_empty() {
                self.busy_exits.push(state);
            }
        }
    }

    /// A condition fires at most once between two events, but noting that for each would multiply
    /// the moments. To let one fire twice is only to let `update` be called twice, unless it
    /// queues a signal or meddles with a condition that has no choice but to fire.
    fn plan_conditions(&mut self) {
        let chart = self.chart;
        let conditions = || chart.rows.iter().enumerate().filter(|(_, row)| row.is_condition());
        let is_forced =
            |id: usize| self.rows[id].guard.can_be_sure(true) && !chart.rows[id].chooses();
        let mut has_forced = vec![false; chart.states.len()];
        let mut is_delicate: Vec<_> = (self.states.iter().zip(&chart.states))
            .map(|(plan, state)| {
                let completes = state.kind == Kind::Final && state.parent != ROOT;
                completes || !plan.on_enter.is_empty() || !plan.on_exit.is_empty()
            })
            .collect();
        for (_, row) in conditions().filter(|&(id, _)| is_forced(id)) {
            has_forced[row.source] = true;
            let tested = row.syntax.guard.iter().flat_map(|guard| guard.code.tested_states());
            let targets = row.jumps.iter().map(|jump| jump.target);
            for state in
                tested.filter_map(|name| chart.find(name)).chain(targets).chain([row.source])
            {
                is_delicate[state] = true;
            }
        }

        let first = self.bits.count;
        let mut polled = Vec::new();
        for (id, row) in conditions() {
            let plan = &mut self.rows[id];
            let is_noted = !plan.on_fire.is_empty()
                || chart.lineage(row.source).any(|state| has_forced[state])
                || row
                    .jumps
                    .iter()
                    .any(|jump| is_delicate[chart.within(jump.slot)].contains(&true));
            plan.bit = is_noted.then(|| self.bits.take(1).start);
            if is_noted || plan.may_fail || !row.jumps.is_empty() {
                polled.push(id);
            }
        }
        self.bits.fired = first..self.bits.count;
        if !polled.is_empty() {
            self.conditions = Some(self.inputs.len());
            self.inputs.push(Input::new(chart, InputKind::Conditions, String::new(), polled));
        }
    }

    fn add_signal(&mut self, inputs: Vec<usize>, is_sure: bool, repeats: bool) -> usize {
        self.signals.push(Signal { inputs, is_sure, repeats });
        self.signals.len() - 1
    }

    /// The signals that these pieces of code may queue, in order.
    fn raised_by<'k>(&mut self, code: impl IntoIterator<Item = &'k Code>) -> Vec<usize> {
        let mut signals = Vec::new();
        for code in code.into_iter().filter(|code| code.raise().is_some()) {
            let mut raises: Vec<_> = (code.builtins.iter())
                .filter_map(|builtin| match builtin {
                    Builtin::Raise(_, event) => Some(self.inputs_of(event)),
                    _ => None,
                })
                .collect();
            let repeats = may_loop(code);
            if repeats {
                raises = vec![raises.concat()];
            }
            signals
                .extend(raises.into_iter().map(|inputs| self.add_signal(inputs, false, repeats)));
        }
        signals
    }

    /// The inputs that `raise!(event)` may stand for.
    fn inputs_of(&self, event: &proc_macro2::TokenStream) -> Vec<usize> {
        let chart = self.chart;
        let named = chart.raised_name(event).and_then(|name| chart.find_event(&name));
        let as_pattern = syn::Pat::parse_single.parse2(event.clone()).ok();
        let spelt = as_pattern.and_then(|pattern| Some(cases(chart, &pattern).pop()?.key));
        let mut inputs = Vec::new();
        for (id, input) in self.inputs.iter().enumerate() {
            match &input.kind {
                InputKind::Event { key, .. } if key.is_some() && *key == spelt => return vec![id],
                InputKind::Event { event, .. } if named.is_none_or(|named| named == *event) => {
                    inputs.push(id)
                }
                _ => {}
            }
        }
        inputs
    }
}

impl Bits {
    fn take(&mut self, count: usize) -> Range<usize> {
        self.count += count;
        self.count - count..self.count
    }
}

fn body(hook: Option<&Hook>) -> Option<&Code> {
    hook.map(|hook| &hook.body)
}

fn may_loop(code: &Code) -> bool {
    let has_closure = crate::syntax::text(code).replace(" || ", "").contains('|');
    has_closure || code.has_any_word(&["for", "while", "loop"])
}
