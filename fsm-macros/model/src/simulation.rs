//! A chart that runs in time, with its inner machines.

use std::time::Duration;

use crate::{
    CaseId, Certainty, Chart, Configuration, Effect, Endless, Input, Oracle, Outcome, Question,
    ROOT, RowId, StateId, TimerAction, step,
};

/// Stands in for the user's code in a [`Simulation`]. Each method is told the chart in question,
/// which may be an inner machine's.
pub trait Environment<'c> {
    /// Answers a question. Guards that `is_in!` decides are not asked.
    fn decide(&mut self, chart: &'c Chart, question: Question) -> bool;

    /// The length of a timer that is not a literal. With `None` the timer does not run.
    fn length(&mut self, chart: &'c Chart, timer: RowId) -> Option<Duration>;

    /// Hears what a machine does.
    fn hear(&mut self, _chart: &'c Chart, _effect: Effect) {}

    /// The chart of a state's inner machine. Without one, that machine is a matter of questions.
    fn inner_chart(&mut self, _chart: &'c Chart, _state: StateId) -> Option<&'c Chart> {
        None
    }
}

/// A running machine without its code: a [`Configuration`], clocks and inner machines.
#[derive(Clone, Debug)]
pub struct Simulation<'c> {
    chart: &'c Chart,
    configuration: Configuration,
    parts: Parts<'c>,
}

#[derive(Clone, Debug, Default)]
struct Parts<'c> {
    /// The time left on each timer that runs or is paused, in table order.
    clocks: Vec<(RowId, Duration)>,
    inner: Vec<(StateId, Simulation<'c>)>,
}

impl<'c> Simulation<'c> {
    /// A machine that has not started.
    pub fn new(chart: &'c Chart) -> Self {
        Self { chart, configuration: Configuration::new(chart), parts: Parts::default() }
    }

    /// The chart that it runs.
    pub fn chart(&self) -> &'c Chart {
        self.chart
    }

    /// Its states and queues.
    pub fn configuration(&self) -> &Configuration {
        &self.configuration
    }

    /// The inner machine of an active or a paused state, if its chart is known.
    pub fn inner(&self, state: StateId) -> Option<&Self> {
        self.parts.inner.iter().find(|(holder, _)| *holder == state).map(|(_, inner)| inner)
    }

    /// The running timers in table order, each with the time that it has left.
    pub fn timers(&self) -> impl Iterator<Item = (RowId, Duration)> {
        self.parts
            .clocks
            .iter()
            .copied()
            .filter(|&(row, _)| self.is_running(self.chart[row].source))
    }

    /// The time until the next timer is due, here or in an inner machine.
    pub fn next_deadline(&self) -> Option<Duration> {
        self.deadlines().into_iter().min()
    }

    /// Enters the initial states.
    pub fn start(&mut self, environment: &mut dyn Environment<'c>) -> Result<(), Endless> {
        self.give(Input::Start, Call::default(), environment).map(drop)
    }

    /// Exits all states.
    pub fn stop(&mut self, environment: &mut dyn Environment<'c>) -> Result<(), Endless> {
        self.give(Input::Stop, Call::default(), environment).map(drop)
    }

    /// Gives the machine an event, by the [`key`](crate::Case::key) of one of its cases or of an
    /// inner machine's.
    pub fn handle(
        &mut self,
        key: &str,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        match find_case(self.chart, key) {
            Some(case) => self.give(
                Input::Event(case),
                Call { key: Some(key), ..Call::default() },
                environment,
            ),
            None => Ok(Outcome::Ignored),
        }
    }

    /// Lets time pass, in pieces that end at the deadlines.
    pub fn update(
        &mut self,
        mut left: Duration,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let mut most = Outcome::Ignored;
        // A timer that is due twice at one instant waits for the next `update`.
        let mut waiting = Vec::new();
        while self.is_running(ROOT) {
            let own = self.timers().filter(|(row, _)| !waiting.contains(row)).map(|(_, left)| left);
            let inner = self.inner_deadlines().into_iter().filter(|left| !left.is_zero());
            let dt = own.chain(inner).fold(left, Duration::min);
            left -= dt;
            for (row, clock) in &mut self.parts.clocks {
                if self.configuration.is_active(self.chart[*row].source) {
                    *clock = clock.saturating_sub(dt);
                }
            }
            most = most.max(self.give(Input::Update, Call { dt, key: None }, environment)?);

            let mut fired = Vec::new();
            while let Some(row) = self.first_due(&waiting) {
                if fired.contains(&row) {
                    waiting.push(row);
                    continue;
                }
                fired.push(row);
                self.parts.set_clock(row, None);
                most = most.max(self.give(Input::Timer(row), Call::default(), environment)?);
            }
            if left.is_zero() {
                break;
            }
        }
        Ok(most)
    }

    fn is_running(&self, state: StateId) -> bool {
        self.configuration.is_active(state) && !self.configuration.is_finished()
    }

    fn first_due(&self, waiting: &[RowId]) -> Option<RowId> {
        let mut timers = self.timers();
        timers.find(|(row, left)| left.is_zero() && !waiting.contains(row)).map(|(row, _)| row)
    }

    fn deadlines(&self) -> Vec<Duration> {
        self.timers().map(|(_, left)| left).chain(self.inner_deadlines()).collect()
    }

    fn inner_deadlines(&self) -> Vec<Duration> {
        let running = self.parts.inner.iter().filter(|(state, _)| self.is_running(*state));
        running.flat_map(|(_, inner)| inner.deadlines()).collect()
    }

    fn give(
        &mut self,
        input: Input,
        call: Call,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let (chart, parts) = (self.chart, &mut self.parts);
        let mut driver = Driver {
            chart,
            parts,
            environment,
            call,
            offered: 0,
            changed: Vec::new(),
            result: Ok(()),
        };
        let outcome = step(chart, &mut self.configuration, input, &mut driver);
        driver.result.and(outcome)
    }
}

/// The case with this key, or else the one of the same variant, or else the one of all other values.
fn find_case(chart: &Chart, key: &str) -> Option<CaseId> {
    fn variant(key: &str) -> Option<&str> {
        key.split(['(', ' ']).next()?.rsplit("::").next()
    }
    let facts = &chart.facts;
    let is_whole_variant = |own: &str| !own.contains(['(', ' ']) && variant(own) == variant(key);
    (facts.case_ids().find(|&case| facts[case].key == key))
        .or_else(|| facts.case_ids().find(|&case| is_whole_variant(&facts[case].key)))
        .or_else(|| facts.case_ids().find(|&case| facts[case].event.is_none()))
}

impl Parts<'_> {
    fn set_clock(&mut self, row: RowId, left: Option<Duration>) {
        self.clocks.retain(|&(other, _)| other != row);
        if let Some(left) = left {
            self.clocks.insert(self.clocks.partition_point(|&(other, _)| other < row), (row, left));
        }
    }
}

/// What a call brings that the step does not know, and inner machines need.
#[derive(Clone, Copy, Default)]
struct Call<'k> {
    dt: Duration,
    key: Option<&'k str>,
}

/// The oracle of one step, which keeps the clocks and the inner machines up with it.
struct Driver<'d, 'c> {
    chart: &'c Chart,
    parts: &'d mut Parts<'c>,
    environment: &'d mut dyn Environment<'c>,
    call: Call<'d>,
    /// How many events have been offered. The first is the call's own, if it has one.
    offered: usize,
    /// The timers that code has restarted or cancelled.
    changed: Vec<RowId>,
    result: Result<(), Endless>,
}

impl Driver<'_, '_> {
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
            _ => None,
        };
        known.unwrap_or_else(|| self.environment.decide(self.chart, question))
    }

    fn hear(&mut self, effect: Effect) {
        let chart = self.chart;
        self.environment.hear(chart, effect);
        match effect {
            Effect::Offer(_) => self.offered += 1,
            Effect::Exit(state) => self.parts.clocks.retain(|&(row, _)| chart[row].source != state),
            Effect::RepeatTimer(row) if self.changed.contains(&row) => {}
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
        let (chart, environment) = (self.chart, &mut *self.environment);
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
                let given = self.call.key.filter(|_| self.offered == 1);
                inner.handle(given.unwrap_or(&chart.facts[case].key), environment)
            }
            Input::Update => inner.update(self.call.dt, environment),
            _ => inner.give(input, Call::default(), environment),
        };
        if input == Input::Stop {
            machines.remove(position);
        }
        self.result = self.result.and(outcome.map(drop));
        outcome.unwrap_or(Outcome::Ignored)
    }
}
