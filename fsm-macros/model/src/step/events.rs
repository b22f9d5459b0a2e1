//! Offers events to the rows: given, raised and deferred ones, `done` and errors.

use super::{Configuration, Effect, Input, Outcome, Pass, Question, Signal, Step, pick};
use crate::{CaseId, Certainty, RaiseId, StateId};

impl Step<'_> {
    /// Offers an event from outside or from the queue of raised ones.
    pub fn handle(&mut self, case: CaseId) -> Outcome {
        let (outcome, is_kept) = self.offer(case, false);
        if is_kept {
            self.configuration.deferred.push(case);
        }
        outcome
    }

    /// Offers an event to the inner machines and the rows. Also says whether a row defers it.
    /// One that `is_queued` comes from the deferred events, and has its place there.
    fn offer(&mut self, case: CaseId, is_queued: bool) -> (Outcome, bool) {
        let chart = self.chart;
        self.announce(case);
        let (mut outcome, takers) = self.offer_to_inner_machines(case);
        let Ok(mut picks) = self.pick(self.offers.of_event(chart, case), &takers) else {
            return (outcome, false);
        };

        let deferring = pick::take_deferring(chart, &mut picks);
        outcome = outcome.max(self.fire(&mut picks));
        if outcome != Outcome::Ignored {
            return (outcome, false);
        }
        if let Some(row) = deferring
            && (chart.facts.queue_capacity.is_none()
                || is_queued
                || !self.ask(Question::QueueIsFull))
        {
            self.oracle.hear(Effect::Defer(row, case));
            return (Outcome::Deferred, true);
        }
        self.ignore(case);
        (outcome, false)
    }

    pub(super) fn announce(&mut self, case: CaseId) {
        self.oracle.hear(Effect::Offer(case));
        self.run(self.chart.facts.observers.event);
    }

    pub(super) fn ignore(&mut self, case: CaseId) {
        self.oracle.hear(Effect::Ignore(case));
        self.run(self.chart.facts.observers.ignored);
    }

    /// Returns the most that any of them did, and the states whose machine took the event.
    fn offer_to_inner_machines(&mut self, case: CaseId) -> (Outcome, Vec<StateId>) {
        let mut most = Outcome::Ignored;
        let mut takers = Vec::new();
        let mut machines = self.offers.machines.as_slice();
        while let &[state, ref rest @ ..] = machines {
            machines = rest;
            let takes_events = self.chart.facts[state].machine.is_some_and(|it| it.takes_events);
            if takes_events && self.configuration.is_active(state) {
                let outcome = self.drive_inner(state, Input::Event(case));
                takers.extend((outcome != Outcome::Ignored).then_some(state));
                most = most.max(outcome);
            }
        }
        (most, takers)
    }

    /// Offers the oldest error to the `error` rows, if there is one.
    pub(super) fn take_error(&mut self) -> bool {
        while let &[signal, ..] = self.configuration.queue.as_slice()
            && signal.is_error()
        {
            self.configuration.queue.remove(0);
            if !matches!(signal, Signal::PossibleError(code) if !self.ask(Question::Fails(code))) {
                self.offers_errors = false;
                self.pick_and_fire(&self.offers.errors);
                self.offers_errors = true;
                return true;
            }
        }
        false
    }

    /// Offers the oldest raised or `done` event, if there is one.
    pub(super) fn take_signal(&mut self) -> bool {
        while let &[signal, ..] = self.configuration.queue.as_slice() {
            if let Signal::Done(state) = signal {
                self.configuration.queue.remove(0);
                self.forget_fired();
                self.oracle.hear(Effect::Done(state));
                self.pick_and_fire(&self.offers.done[state.index()]);
                return true;
            }
            let Signal::Raised(raise) = signal else {
                return true;
            };
            let case = self.raised_case(raise);
            if case.is_none() || self.chart.facts[raise].certainty != Certainty::AnyNumber {
                self.configuration.queue.remove(0);
            }
            if let Some(case) = case {
                self.forget_fired();
                self.oracle.hear(Effect::Raise(raise));
                self.handle(case);
                return true;
            }
        }
        false
    }

    fn raised_case(&mut self, id: RaiseId) -> Option<CaseId> {
        let raise = &self.chart.facts[id];
        let sure = raise.cases.last().filter(|_| raise.certainty == Certainty::Once);
        let mut cases = raise.cases.iter();
        cases.find(|&case| Some(case) == sure || self.ask(Question::Raised(id, *case))).copied()
    }

    /// Offers the next deferred event, if there has been a transition since its last turn.
    pub(super) fn take_deferred(&mut self) -> bool {
        let Configuration { pass, deferred, .. } = &mut *self.configuration;
        if pass.is_stale {
            *pass = Pass { is_stale: false, next: 0, end: deferred.len() };
        }
        if pass.next == pass.end {
            return false;
        }
        let position = pass.next;
        let case = deferred[pass.next];
        if self.offer(case, true).1 {
            // An event that is only deferred again must not let two conditions take turns for ever.
            self.configuration.pass.next += 1;
        } else {
            self.configuration.deferred.remove(position);
            self.configuration.pass.end -= 1;
            self.forget_fired();
        }
        true
    }
}
