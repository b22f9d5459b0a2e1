//! What a step does in one leaf, if that is known before the machine runs: for tables, for
//! typestate and for `dead_end`.

use crate::search::Forks;
use crate::step::{AlwaysNo, Step};
use crate::{
    CaseId, Chart, Configuration, Effect, EventId, Input, Matches, Oracle, Outcome, Question, ROOT,
    RowId, StateId, Trigger,
};

/// Lets every guard go both ways, even one that is made of `is_in!`, so that a method's type
/// depends on the table alone.
#[derive(Default)]
struct AnyAnswer {
    forks: Forks,
    has_moved: bool,
}

impl Oracle for AnyAnswer {
    fn decide(&mut self, _: Question, _: &Configuration) -> bool {
        self.forks.next()
    }

    fn hear(&mut self, effect: Effect) {
        self.has_moved |= matches!(effect, Effect::Exit(_));
    }
}

impl Chart {
    /// The rows that a leaf tries, in order.
    pub fn rows_tried(&self, leaf: StateId) -> Vec<RowId> {
        let mut rows = Vec::new();
        if !self.is_top_level_final(leaf) {
            self.lineage(leaf).for_each(|source| rows.extend(&self[source].rows));
        }
        rows
    }

    /// What an event does in a leaf of a machine that has no code and no regions.
    pub fn leaf_after(&self, leaf: StateId, event: EventId) -> (StateId, Outcome) {
        self.step_from(leaf, |step| step.apply(Input::Event(CaseId::new(event.index()))))
    }

    /// What a row does in a leaf of a machine that has no code and no regions.
    pub fn leaf_after_row(&self, leaf: StateId, row: RowId) -> (StateId, Outcome) {
        self.step_from(leaf, |step| step.force(row))
    }

    fn step_from(&self, leaf: StateId, run: impl Fn(&mut Step) -> Outcome) -> (StateId, Outcome) {
        let mut configuration = Configuration::resting_in(self, leaf);
        let outcome = run(&mut Step::new(self, &mut configuration, &mut AlwaysNo));
        let mut innermost = ROOT;
        while let Some(inner) = configuration.next_active(innermost) {
            innermost = inner;
        }
        (innermost, outcome)
    }

    /// Whether some answer to the guards lets a condition fire in this leaf, with nothing paused.
    pub(crate) fn can_poll_fire(&self, leaf: StateId) -> bool {
        let mut oracle = AnyAnswer::default();
        loop {
            if Step::new(self, &mut Configuration::resting_in(self, leaf), &mut oracle).poll() {
                return true;
            }
            if !oracle.forks.advance() {
                return false;
            }
        }
    }

    /// The state that `start` is sure to leave a flat machine in.
    pub fn typestate_start(&self) -> Option<StateId> {
        self.sure_target(&Configuration::new(self), &[Input::Start], false)
    }

    /// The events that a state of a flat machine takes, each with the state that it is sure to end in.
    pub fn typestate_targets(&self, state: StateId) -> Vec<(EventId, Option<StateId>)> {
        let facts = &self.facts;
        let is_for_inner = facts[state].machine.is_some_and(|machine| machine.takes_events);
        let mut is_taken = vec![is_for_inner; facts.events.len()];
        // Nothing here says what is paused.
        let mut uses_stack = vec![false; facts.events.len()];
        for row in self.rows_tried(state) {
            let Trigger::Event(matches) = &self[row].trigger else {
                continue;
            };
            let mut note = |event: usize| {
                is_taken[event] = true;
                uses_stack[event] |= self[row].uses_stack();
            };
            match matches {
                Matches::Any => (0..facts.events.len()).for_each(note),
                Matches::Only(events) => events.iter().for_each(|event| note(event.index())),
            }
        }

        let mut inputs = vec![Vec::new(); facts.events.len()];
        for case in facts.case_ids() {
            if let Some(event) = facts[case].event.filter(|event| is_taken[event.index()]) {
                inputs[event.index()].push(Input::Event(case));
            }
        }
        let from = Configuration::resting_in(self, state);
        let may_follow_move = self.may_follow_any_move();
        let mut targets = Vec::new();
        for (event, inputs) in inputs.iter().enumerate() {
            if is_taken[event] && !facts.events[event].is_internal {
                let target = self.sure_target(&from, inputs, may_follow_move);
                targets.push((EventId::new(event), target.filter(|_| !uses_stack[event])));
            }
        }
        targets
    }

    /// Whether a deferred event can come back, or a paused state exit and queue something.
    fn may_follow_any_move(&self) -> bool {
        let facts = &self.facts;
        let offers = self.offers();
        let exit_queues = |state: StateId| {
            let call = facts[state].machine.map(|machine| machine.call);
            self.queues(facts[state].hooks.exit) || self.queues(call)
        };
        offers.defers || offers.pushes && self.ids().any(exit_queues)
    }

    /// The state that every answer leads to, with nothing left to follow.
    fn sure_target(
        &self,
        from: &Configuration,
        inputs: &[Input],
        may_follow_move: bool,
    ) -> Option<StateId> {
        let mut target = None;
        for &input in inputs {
            let mut oracle = AnyAnswer::default();
            loop {
                let mut configuration = from.clone();
                Step::new(self, &mut configuration, &mut oracle).apply(input);
                let end = configuration.next_active(ROOT)?;
                let is_open =
                    !configuration.queue.is_empty() || may_follow_move && oracle.has_moved;
                if is_open || *target.get_or_insert(end) != end {
                    return None;
                }
                if !oracle.forks.advance() {
                    break;
                }
            }
        }
        target
    }
}
