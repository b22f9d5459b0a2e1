//! The rules of the language, as one step that can be run.
//!
//! A step applies its input, and then settles in rounds. Each round picks rows (`pick`,
//! `conditions`), and runs their exits, actions and entries (`transition`).

mod completion;
mod conditions;
mod configuration;
mod events;
mod offers;
mod oracle;
mod pausing;
mod pick;
mod sure;
mod transition;

use crate::{Chart, CodeId, ROOT, RowId, Trigger};
pub(crate) use conditions::Turn;
pub use configuration::Configuration;
pub(crate) use configuration::{Mark, Pass, Signal};
pub(crate) use offers::{Offer, Offers};
pub(crate) use oracle::AlwaysNo;
pub use oracle::{Effect, Input, Oracle, Outcome, Question};
pub(crate) use sure::SurePick;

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
    let has_raised = !step.configuration.queue.is_empty();
    if matches!(input, Input::Stop | Input::Pause) || input == Input::Resume && !has_raised {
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
    /// What is paused is unknown, so every `push` and `pop` is taken to be refused.
    doubts_stack: bool,
}

impl<'s> Step<'s> {
    pub fn new(
        chart: &'s Chart,
        configuration: &'s mut Configuration,
        oracle: &'s mut dyn Oracle,
    ) -> Self {
        let offers = chart.offers();
        let offers_errors = !offers.errors.is_empty();
        Self {
            chart,
            offers,
            configuration,
            oracle,
            most: Outcome::Ignored,
            offers_errors,
            doubts_stack: false,
        }
    }

    /// The first round of a step.
    pub fn apply(&mut self, input: Input) -> Outcome {
        let chart = self.chart;
        match input {
            Input::Start => self.enter(&chart.start, &[]),
            _ if !self.configuration.is_active(ROOT) => {}
            Input::Pause | Input::Resume => self.follow_outer(input),
            Input::Stop => self.exit(ROOT),
            Input::Event(case)
                if self.configuration.is_finished || chart.facts.is_internal(case) =>
            {
                self.announce(case);
                self.ignore(case);
            }
            Input::Event(case) => return self.handle(case),
            _ if self.configuration.is_finished => {}
            Input::Update => self.update(),
            Input::Timer(row) => self.fire_timer(row),
        }
        self.most
    }

    /// One round of settling. Returns `false` once the machine has come to rest.
    pub fn settle_once(&mut self) -> bool {
        let continues = !self.configuration.is_finished
            && (self.take_error() || self.poll() || self.take_signal() || self.take_deferred());
        if !continues {
            self.rest();
        }
        continues
    }

    /// Whether settling could do anything but come to rest.
    pub fn may_continue(&self) -> bool {
        let chart = self.chart;
        let configuration = &*self.configuration;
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
