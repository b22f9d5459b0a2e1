//! Final states, and the inner machines that stand where they would.

use super::{Input, Mark, Outcome, Question, Signal, Step};
use crate::{Kind, ROOT, StateId};

impl Step<'_> {
    /// Queues the `done` of a state, and of each parallel state that this completes.
    pub(super) fn complete(&mut self, first: StateId) {
        let chart = self.chart;
        if first == ROOT {
            self.configuration.is_finished = true;
            return;
        }
        for state in chart.lineage(first) {
            let configuration = &*self.configuration;
            let is_complete = |state: StateId| {
                configuration.is_active(state) && configuration.has(Mark::InnerFinished(state))
                    || chart.finals(state).any(|child| configuration.is_active(child))
            };
            let is_parallel = chart[state].kind == Kind::Parallel;
            if state != first && !(is_parallel && chart.holds_in_every_region(state, &is_complete))
            {
                break;
            }
            // A `done` that no row hears is still an event, after which conditions may fire again.
            if !self.offers.done[state.index()].is_empty() || !self.offers.conditions.is_empty() {
                self.configuration.queue.push(Signal::Done(state));
            }
        }
    }

    pub(super) fn call_inner(&mut self, state: StateId, input: Input) -> Outcome {
        let Some(machine) = &self.chart.facts[state].machine else {
            return Outcome::Ignored;
        };
        self.run(Some(machine.call));
        self.oracle.call_inner(state, input, self.configuration)
    }

    /// Gives an inner machine an input on which it may finish.
    pub(super) fn drive_inner(&mut self, state: StateId, input: Input) -> Outcome {
        if self.configuration.has(Mark::InnerFinished(state)) {
            return Outcome::Ignored;
        }
        let outcome = self.call_inner(state, input);
        self.notice_finish(state);
        if input == Input::Start { outcome } else { self.record(outcome) }
    }

    pub(super) fn notice_finish(&mut self, state: StateId) {
        let mark = Mark::InnerFinished(state);
        if !self.configuration.has(mark) && self.ask(Question::InnerFinished(state)) {
            self.configuration.mark(mark);
            self.complete(state);
        }
    }
}
