//! The rules of the language, as one step that can be run.
//!
//! A step applies its input, and then settles in rounds. Each round picks rows (`pick`,
//! `conditions`), and runs their exits, actions and entries (`transition`).

mod conditions;
mod configuration;
mod offers;
mod oracle;
mod pick;
mod transition;

use crate::{CaseId, Certainty, Chart, CodeId, ROOT, RaiseId, RowId, StateId, Trigger};
pub use configuration::Configuration;
pub(crate) use configuration::{Mark, Pass, Signal};
pub(crate) use offers::{Offer, Offers};
pub use oracle::{Effect, Input, Oracle, Outcome, Question};

/// After this many rounds, a step is taken to be endless.
const MAX_ROUNDS: usize = 10_000;

/// A step did not settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Endless;

/// Gives a machine one input, and lets it settle.
///
/// The outcome is that of the event alone, or for any other input the most that any row did.
/// The step has no clocks: its caller says when a timer is due.
pub fn step(
    chart: &Chart,
    configuration: &mut Configuration,
    input: Input,
    oracle: &mut dyn Oracle,
) -> Result<Outcome, Endless> {
    let mut step = Step::new(chart, configuration, oracle);
    let outcome = step.apply(input);
    if matches!(input, Input::Pause | Input::Resume | Input::Stop) {
        step.rest();
        return Ok(outcome);
    }
    for _ in 0..MAX_ROUNDS {
        if !step.settle_once() {
            return Ok(if matches!(input, Input::Event(_)) { outcome } else { step.most });
        }
    }
    Err(Endless)
}

/// A step under way. The search stops it between rounds.
pub(crate) struct Step<'s> {
    chart: &'s Chart,
    offers: &'s Offers,
    configuration: &'s mut Configuration,
    oracle: &'s mut dyn Oracle,
    /// The most that any round did.
    most: Outcome,
    /// An error that happens now goes to the `error` rows.
    offers_errors: bool,
}

impl<'s> Step<'s> {
    pub fn new(
        chart: &'s Chart,
        configuration: &'s mut Configuration,
        oracle: &'s mut dyn Oracle,
    ) -> Self {
        let offers = chart.offers();
        let offers_errors = !offers.errors.is_empty();
        Self { chart, offers, configuration, oracle, most: Outcome::Ignored, offers_errors }
    }

    /// The first round of a step.
    pub fn apply(&mut self, input: Input) -> Outcome {
        let chart = self.chart;
        match input {
            Input::Start => self.enter(&chart.start, &[]),
            _ if !self.configuration.is_active(ROOT) && !self.configuration.is_paused(ROOT) => {}
            Input::Pause => self.pause(ROOT),
            Input::Resume => self.resume(ROOT),
            Input::Stop => self.exit(ROOT),
            _ if self.configuration.is_finished => {}
            Input::Event(case) if chart.facts.is_internal(case) => {}
            Input::Event(case) => return self.handle(case),
            Input::Update => self.update(),
            Input::Timer(row) => self.fire_timer(row),
        }
        self.most
    }

    /// One round of settling. Returns `false` once the machine has come to rest.
    pub fn settle_once(&mut self) -> bool {
        let goes_on = !self.configuration.is_finished
            && (self.take_error() || self.poll() || self.take_signal() || self.take_deferred());
        if !goes_on {
            self.rest();
        }
        goes_on
    }

    /// Whether settling could do anything but come to rest.
    pub fn may_go_on(&self) -> bool {
        let (chart, configuration) = (self.chart, &*self.configuration);
        let is_idle = configuration.queue.is_empty()
            && configuration.deferred.is_empty()
            && chart.skip_inactive(configuration, &self.offers.conditions).is_empty();
        !is_idle && !configuration.is_finished
    }

    pub fn rest(&mut self) {
        self.configuration.queue.clear();
        self.configuration.pass = Pass::default();
        self.forget_fired();
    }

    /// Offers an event from outside or from the queue of raised ones.
    pub fn handle(&mut self, case: CaseId) -> Outcome {
        let (outcome, is_kept) = self.offer(case);
        if is_kept {
            self.configuration.deferred.push(case);
        }
        outcome
    }

    /// Offers an event to the inner machines and the rows. Also says whether a row defers it.
    fn offer(&mut self, case: CaseId) -> (Outcome, bool) {
        let (chart, observers) = (self.chart, &self.chart.facts.observers);
        self.oracle.hear(Effect::Offer(case));
        self.run(observers.event);
        let (mut outcome, takers) = self.offer_to_inner_machines(case);
        let Ok(mut picks) = self.pick(self.offers.of_event(chart, case), &takers) else {
            return (outcome, false);
        };

        let deferring = pick::take_deferring(chart, &mut picks);
        outcome = outcome.max(self.fire(&mut picks));
        match deferring {
            Some(row) if outcome < Outcome::Handled => {
                self.oracle.hear(Effect::Defer(row, case));
                return (Outcome::Deferred, true);
            }
            None if outcome == Outcome::Ignored => {
                self.oracle.hear(Effect::Ignore(case));
                self.run(observers.ignored);
            }
            _ => {}
        }
        (outcome, false)
    }

    /// Returns the most that any of them did, and the states whose machine took the event.
    fn offer_to_inner_machines(&mut self, case: CaseId) -> (Outcome, Vec<StateId>) {
        let (mut most, mut takers) = (Outcome::Ignored, Vec::new());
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

    fn update(&mut self) {
        let mut next = Some(ROOT);
        while let Some(state) = next {
            let facts = &self.chart.facts[state];
            if facts.update.is_some() {
                self.oracle.hear(Effect::Update(state));
                self.run(facts.update);
            }
            if facts.machine.is_some() {
                self.drive_inner(state, Input::Update);
            }
            next = self.configuration.next_active(state);
        }
    }

    fn fire_timer(&mut self, id: RowId) {
        let row = &self.chart[id];
        self.configuration.mark(Mark::CameDue(id));
        let offer = Offer { row: id, source: row.source, is_sure: true };
        self.pick_and_fire(&[offer]);
        // An exit takes the mark with it, and an entry has started the timer afresh.
        if matches!(&row.trigger, Trigger::Timer(timer) if timer.repeats)
            && self.configuration.has(Mark::CameDue(id))
        {
            self.oracle.hear(Effect::RepeatTimer(id));
            self.run(self.chart.facts[id].length.as_ref().map(|length| length.code));
        }
    }

    /// Offers the oldest error to the `error` rows, if there is one.
    fn take_error(&mut self) -> bool {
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
    fn take_signal(&mut self) -> bool {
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
    fn take_deferred(&mut self) -> bool {
        let Configuration { pass, deferred, .. } = &mut *self.configuration;
        if pass.is_stale {
            *pass = Pass { is_stale: false, next: 0, end: deferred.len() };
        }
        if pass.next == pass.end {
            return false;
        }
        let (position, case) = (pass.next, deferred[pass.next]);
        if self.offer(case).1 {
            // An event that is only deferred again must not let two conditions take turns for ever.
            self.configuration.pass.next += 1;
        } else {
            self.configuration.deferred.remove(position);
            self.configuration.pass.end -= 1;
            self.forget_fired();
        }
        true
    }

    /// Runs a hook, an action or an expression.
    fn run(&mut self, code: Option<CodeId>) {
        let Some(id) = code else {
            return;
        };
        let code = &self.chart.facts[id];
        self.oracle.hear(Effect::Run(id));
        for &raise in &code.raises {
            self.configuration.queue.push(Signal::Raised(raise));
        }
        if code.can_fail {
            self.queue_error(Signal::PossibleError(id));
        }
        if let Some(state) = code.drives.filter(|&state| self.configuration.is_active(state)) {
            self.notice_finish(state);
        }
    }

    fn queue_error(&mut self, error: Signal) {
        if self.offers_errors {
            let queue = &mut self.configuration.queue;
            queue.insert(queue.partition_point(|signal| signal.is_error()), error);
        }
    }

    fn record(&mut self, outcome: Outcome) -> Outcome {
        if outcome != Outcome::Deferred {
            self.most = self.most.max(outcome);
        }
        self.configuration.pass.is_stale |= outcome == Outcome::Transitioned;
        outcome
    }

    fn ask(&mut self, question: Question) -> bool {
        self.oracle.decide(question, self.configuration)
    }
}
