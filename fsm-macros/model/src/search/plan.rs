//! What the search must tell apart, and what it may forget without missing a run.

use std::time::Duration;

use crate::{
    Chart, CodeId, FlagId, Formula, Hooks, Input, Kind, ROOT, RowId, StateId, insert_sorted,
};

/// What the search works out about a chart before it starts.
pub(crate) struct Plan {
    /// All that can happen to a settled machine.
    pub inputs: Vec<Input>,
    /// For each row, whether it matters that this condition has fired, or this timer has come due.
    pub is_noted: Vec<bool>,
    /// For each timer's row, the timers that are sure to come due before it.
    pub earlier_timers: Vec<Vec<RowId>>,
    /// The flags that one guard needs true and another false. Others are as good as unknown.
    pub opposed_flags: Vec<FlagId>,
    /// An event that no row is offered can still do more than an `update` can.
    pub ignoring_matters: bool,
}

impl Plan {
    pub fn new(chart: &Chart) -> Self {
        let facts = &chart.facts;
        let timers = chart.row_ids().filter(|&row| chart[row].timer().is_some());
        let mut inputs: Vec<_> = facts.case_ids().map(Input::Event).collect();
        inputs.extend(timers.map(Input::Timer));
        inputs.push(Input::Update);
        // Any machine may be used inside another, which can then pause and resume it. No row takes
        // what a `pause` hook raises then.
        let mut hooks =
            facts.states.iter().map(|state| state.hooks).chain([facts.observers.states]);
        if hooks.any(|hooks| chart.queues(hooks.resume)) {
            inputs.push(Input::Resume);
        }

        let observers = [facts.observers.event, facts.observers.ignored];
        let mut hooks = facts.states.iter().map(|state| state.update).chain(observers);
        let mut plan = Self {
            inputs,
            is_noted: vec![false; chart.rows.len()],
            earlier_timers: vec![Vec::new(); chart.rows.len()],
            opposed_flags: opposed_flags(chart),
            ignoring_matters: !chart.offers().machines.is_empty()
                || hooks.any(|code| chart.queues(code)),
        };
        plan.note_timers(chart);
        plan.note_conditions(chart);
        plan
    }

    fn note_timers(&mut self, chart: &Chart) {
        // For each state, its timers that must have had their effect once a longer one is due.
        let mut leading: Vec<Vec<(Duration, RowId)>> = vec![Vec::new(); chart.states.len()];
        for state in chart.subtree(ROOT).iter() {
            let timers = &chart.offers().timers[state.index()];
            for &row in timers {
                let (Some(timer), Some(length)) = (chart[row].timer(), &chart.facts[row].length)
                else {
                    continue;
                };
                let has_effect = chart.chain(row).any(|row| has_effect(chart, row));
                self.is_noted[row.index()] = has_effect && !timer.repeats && !length.is_changed;
                // A timer of no length may have to wait for the next `update`.
                let deadline = length.deadline().filter(|deadline| !deadline.is_zero());
                if let Some(deadline) = deadline
                    && has_effect
                    && (chart.always_matches(row) || !timer.repeats)
                {
                    insert_sorted(&mut leading[state.index()], (deadline, row));
                }
            }
            for &row in timers {
                let Some(deadline) = chart.facts[row].length.as_ref().and_then(|it| it.deadline())
                else {
                    continue;
                };
                // An ancestor's timer has run for at least as long.
                for outer in chart.lineage(state) {
                    let leading = &leading[outer.index()];
                    let count = leading.partition_point(|&other| other < (deadline, row));
                    if let Some(&(_, earlier)) = leading[..count].last() {
                        self.earlier_timers[row.index()].push(earlier);
                        self.is_noted[earlier.index()] = true;
                    }
                }
            }
        }
    }

    /// A condition fires at most once between two events, but noting that for each would multiply
    /// the search. A second firing is the same as a second call of `update`, so it is noted only for
    /// a condition that queues something, or that affects one which is sure to fire.
    fn note_conditions(&mut self, chart: &Chart) {
        let conditions = || chart.row_ids().filter(|&row| chart[row].is_condition());
        if chart.offers().conditions.is_empty() {
            return;
        }
        let mut has_forced = vec![false; chart.states.len()];
        let mut affects_settling: Vec<_> =
            chart.subtree(ROOT).iter().map(|state| state_queues(chart, state)).collect();
        for id in conditions().filter(|&row| self.is_forced(chart, row)) {
            let row = &chart[id];
            has_forced[row.source.index()] = true;
            let mut affect = |state: StateId| affects_settling[state.index()] = true;
            affect(row.source);
            row.transitions.iter().flat_map(|it| it.targets()).for_each(&mut affect);
            if let Some(guard) = &chart.facts[id].guard {
                guard.visit(false, &mut |part, _| {
                    if let Formula::IsIn(state) = part {
                        affect(*state);
                    }
                });
            }
        }
        for id in conditions() {
            let affects_others = chart[id].transitions.iter().any(|transition| {
                let states = chart.within(transition.slot);
                affects_settling[states.start.index()..states.end.index()].contains(&true)
            });
            self.is_noted[id.index()] = affects_others
                || row_queues(chart, id)
                || chart.lineage(chart[id].source).any(|state| has_forced[state.index()]);
        }
    }

    /// Whether a condition may be sure to match.
    fn is_forced(&self, chart: &Chart, row: RowId) -> bool {
        let Some(guard) = &chart.facts[row].guard else {
            return !chart[row].chooses();
        };
        let mut is_opposed = false;
        guard.visit(false, &mut |part, _| {
            is_opposed |= matches!(part, Formula::Flag(flag) if self.opposed_flags.contains(flag));
        });
        (is_opposed || guard.can_be_sure(true)) && !chart[row].chooses()
    }

    /// Whether it makes no difference to the search if this row's guard passes.
    pub fn is_idle(&self, chart: &Chart, row: RowId) -> bool {
        chart[row].is_condition()
            && !self.is_noted[row.index()]
            && chart[row].transitions.is_empty()
    }
}

fn opposed_flags(chart: &Chart) -> Vec<FlagId> {
    let (mut plain, mut negated) = (Vec::new(), Vec::new());
    for guard in chart.facts.rows.iter().filter_map(|row| row.guard.as_ref()) {
        guard.visit(false, &mut |part, is_negated| {
            let flags = if is_negated { &mut negated } else { &mut plain };
            if let Formula::Flag(flag) = part
                && !flags.contains(flag)
            {
                flags.push(*flag);
            }
        });
    }
    plain.retain(|flag| negated.contains(flag));
    plain
}

fn has_effect(chart: &Chart, row: RowId) -> bool {
    !chart[row].transitions.is_empty() || row_queues(chart, row)
}

fn row_queues(chart: &Chart, row: RowId) -> bool {
    let facts = &chart.facts[row];
    let observers = &chart.facts.observers;
    let transition = observers.transition.filter(|_| !chart[row].transitions.is_empty());
    let values = facts.values.iter().flatten().map(|&value| Some(value));
    let mut code =
        [facts.deciding, facts.action, observers.row, transition].into_iter().chain(values);
    code.any(|code| chart.queues(code))
}

/// Whether entering, exiting, pausing or resuming a state can queue something.
fn state_queues(chart: &Chart, state: StateId) -> bool {
    let facts = &chart.facts[state];
    let any_hook = |Hooks { enter, exit, pause, resume }| {
        [enter, exit, pause, resume].into_iter().any(|code| chart.queues(code))
    };
    let timers = chart.offers().timers[state.index()].iter();
    let lengths = timers.filter_map(|&row| Some(chart.facts[row].length.as_ref()?.code));
    let mut expressions = facts.defaults.iter().copied().chain(lengths);
    chart[state].kind == Kind::Final && chart[state].parent != ROOT
        || facts.machine.is_some()
        || any_hook(facts.hooks)
        || any_hook(chart.facts.observers.states)
        || expressions.any(|code| chart.queues(Some(code)))
}

impl Chart {
    /// Whether this code exists, and can queue an event, a `done` or an error.
    pub(crate) fn queues(&self, code: Option<CodeId>) -> bool {
        code.map(|code| &self.facts[code]).is_some_and(|code| {
            !code.raises.is_empty()
                || code.drives.is_some()
                || code.can_fail && !self.offers().errors.is_empty()
        })
    }
}
