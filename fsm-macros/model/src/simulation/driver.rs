//! Keeps a simulation's clocks and inner machines up with its step.

use std::time::Duration;

use super::{Call, Environment, Parts, Simulation};
use crate::{
    Certainty, Chart, Configuration, Effect, Endless, Input, Oracle, Outcome, Question, RowId,
    StateId, TimerAction,
};

/// The oracle of one step.
pub(super) struct Driver<'d, 'c> {
    chart: &'c Chart,
    parts: &'d mut Parts<'c>,
    environment: &'d mut dyn Environment<'c>,
    call: Call<'d>,
    /// The key of the event in hand, where that says more than its case. `call` has the next one's.
    key: Option<&'d str>,
    /// The timers that code has restarted or cancelled, which then stand as they are.
    changed: Vec<RowId>,
    /// Whether every inner machine has settled.
    pub result: Result<(), Endless>,
}

impl<'d, 'c> Driver<'d, 'c> {
    pub fn new(
        chart: &'c Chart,
        parts: &'d mut Parts<'c>,
        environment: &'d mut dyn Environment<'c>,
        call: Call<'d>,
    ) -> Self {
        Self { chart, parts, environment, call, key: None, changed: Vec::new(), result: Ok(()) }
    }

    fn start_timer(&mut self, row: RowId, literal: Option<Duration>) {
        let length = literal.or_else(|| self.environment.length(self.chart, row));
        self.parts.set_clock(row, length);
    }

    fn own_length(&self, row: RowId) -> Option<Duration> {
        self.chart.facts[row].length.as_ref()?.value
    }
}

impl Oracle for Driver<'_, '_> {
    fn decide(&mut self, question: Question, configuration: &Configuration) -> bool {
        let known = match question {
            Question::Guard(row) => (self.chart.facts[row].guard.as_ref())
                .and_then(|guard| guard.value(configuration, &mut |_| None)),
            Question::InnerFinished(state) => (self.parts.inner.iter())
                .find(|(holder, _)| *holder == state)
                .map(|(_, inner)| inner.configuration.is_finished()),
            Question::QueueIsFull => {
                self.chart.facts.queue_capacity.map(|most| configuration.deferred().len() >= most)
            }
            _ => None,
        };
        known.unwrap_or_else(|| self.environment.decide(self.chart, question))
    }

    fn hear(&mut self, effect: Effect) {
        let chart = self.chart;
        self.environment.hear(chart, effect);
        match effect {
            Effect::Raise(raise) => self.call.key = chart.facts[raise].key.as_deref(),
            Effect::Offer(_) => self.key = self.call.key.take(),
            Effect::Exit(state) => {
                self.parts.clocks.retain(|clock| chart[clock.row].source != state)
            }
            Effect::Enter(state) => self.changed.retain(|&row| chart[row].source != state),
            Effect::StartTimer(row) | Effect::RepeatTimer(row) if self.changed.contains(&row) => {}
            Effect::StartTimer(row) | Effect::RepeatTimer(row) => {
                self.start_timer(row, self.own_length(row));
            }
            Effect::Run(code) => {
                for &change in &chart.facts[code].timer_changes {
                    if change.certainty != Certainty::Once
                        && !self.environment.decide(chart, Question::ChangesTimer(change))
                    {
                        continue;
                    }
                    let row = change.timer;
                    self.changed.push(row);
                    match change.action {
                        TimerAction::Restart => self.start_timer(row, self.own_length(row)),
                        TimerAction::RestartWith(literal) => self.start_timer(row, literal),
                        TimerAction::Cancel => self.parts.set_clock(row, None),
                    }
                }
            }
            _ => {}
        }
    }

    fn call_inner(&mut self, state: StateId, input: Input, _: &Configuration) -> Outcome {
        let chart = self.chart;
        let environment = &mut *self.environment;
        let machines = &mut self.parts.inner;
        if input == Input::Start {
            let inner = environment.inner_chart(chart, state);
            machines.extend(inner.map(|inner| (state, Simulation::new(inner))));
        }
        let Some(position) = machines.iter().position(|(holder, _)| *holder == state) else {
            let is_taken = matches!(input, Input::Event(_))
                && environment.decide(chart, Question::InnerTakes(state));
            return if is_taken { Outcome::Handled } else { Outcome::Ignored };
        };
        let inner = &mut machines[position].1;
        let outcome = match input {
            Input::Event(case) => {
                inner.handle(self.key.unwrap_or(&chart.facts[case].key), environment)
            }
            Input::Update => inner.pass(self.call.dt, environment),
            _ => inner.apply(input, Call::default(), environment),
        };
        if input == Input::Stop {
            machines.remove(position);
        }
        self.result = self.result.and(outcome.map(drop));
        outcome.unwrap_or(Outcome::Ignored)
    }
}
