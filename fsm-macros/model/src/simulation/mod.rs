//! A chart that runs in time, with its inner machines.

mod driver;

use std::time::Duration;

use crate::{
    CaseId, Chart, Configuration, Effect, Endless, Input, Outcome, Question, ROOT, RowId, StateId,
    step,
};
use driver::Driver;

/// Stands in for the user's code in a [`Simulation`]. Each method is told the chart in question,
/// which may be an inner machine's.
pub trait Environment<'c> {
    /// Answers a question. Guards that `is_in!` decides are not asked.
    fn decide(&mut self, chart: &'c Chart, question: Question) -> bool;

    /// The length of a timer that is not a literal. With `None` the timer does not run.
    fn length(&mut self, chart: &'c Chart, timer: RowId) -> Option<Duration>;

    /// Hears what a machine does.
    fn hear(&mut self, _chart: &'c Chart, _effect: Effect) {}

    /// Hears of a piece of time, before the `update` hooks get it.
    fn pass(&mut self, _chart: &'c Chart, _dt: Duration) {}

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
    /// One for each timer that runs or is paused, in table order.
    clocks: Vec<Clock>,
    inner: Vec<(StateId, Simulation<'c>)>,
}

#[derive(Clone, Debug)]
struct Clock {
    row: RowId,
    left: Duration,
    /// It was due twice at one instant, and waits for the next `update`.
    is_parked: bool,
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
            .filter(|clock| self.counts(clock))
            .map(|clock| (clock.row, clock.left))
    }

    /// The time until the next timer is due, here or in an inner machine.
    pub fn next_deadline(&self) -> Option<Duration> {
        self.own_deadline().into_iter().chain(self.inner_deadline()).min()
    }

    /// Enters the initial states.
    pub fn start(&mut self, environment: &mut dyn Environment<'c>) -> Result<(), Endless> {
        self.apply(Input::Start, Call::default(), environment).map(drop)
    }

    /// Exits all states.
    pub fn stop(&mut self, environment: &mut dyn Environment<'c>) -> Result<(), Endless> {
        self.apply(Input::Stop, Call::default(), environment).map(drop)
    }

    /// Gives the machine an event, by the [`key`](crate::Case::key) of one of its cases or of an
    /// inner machine's.
    pub fn handle(
        &mut self,
        key: &str,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        match find_case(self.chart, key) {
            Some(case) => self.apply(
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
        dt: Duration,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let outcome = self.pass(dt, environment);
        self.unpark();
        outcome
    }

    /// Passes a frame, or a piece of an outer machine's frame.
    fn pass(
        &mut self,
        mut left: Duration,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let mut most = Outcome::Ignored;
        let mut fired = Vec::new();
        let mut empty_pieces = 0;
        while self.is_running(ROOT) {
            // Inner machines that finish at once and start each other must not stop time.
            let heeds_inner = empty_pieces <= self.chart.offers().machines.len();
            let deadlines = self
                .own_deadline()
                .into_iter()
                .chain(self.inner_deadline().filter(|_| heeds_inner));
            let dt = deadlines.fold(left, Duration::min);
            left -= dt;
            empty_pieces = if dt.is_zero() { empty_pieces + 1 } else { 0 };
            fired.retain(|_| dt.is_zero());
            for clock in &mut self.parts.clocks {
                if self.configuration.is_active(self.chart[clock.row].source) {
                    clock.left = clock.left.saturating_sub(dt);
                }
            }
            environment.pass(self.chart, dt);
            most = most.max(self.apply(Input::Update, Call { dt, key: None }, environment)?);
            most = most.max(self.fire_due_timers(&mut fired, environment)?);
            if left.is_zero() {
                break;
            }
        }
        Ok(most)
    }

    /// `fired` has the timers that have fired at this instant.
    fn fire_due_timers(
        &mut self,
        fired: &mut Vec<RowId>,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let mut most = Outcome::Ignored;
        while let Some(due) =
            self.parts.clocks.iter().position(|it| self.counts(it) && it.left.is_zero())
        {
            let row = self.parts.clocks[due].row;
            if fired.contains(&row) {
                self.parts.clocks[due].is_parked = true;
                continue;
            }
            fired.push(row);
            self.parts.clocks.remove(due);
            most = most.max(self.apply(Input::Timer(row), Call::default(), environment)?);
        }
        Ok(most)
    }

    fn unpark(&mut self) {
        self.parts.clocks.iter_mut().for_each(|clock| clock.is_parked = false);
        self.parts.inner.iter_mut().for_each(|(_, inner)| inner.unpark());
    }

    fn is_running(&self, state: StateId) -> bool {
        self.configuration.is_active(state) && !self.configuration.is_finished()
    }

    fn counts(&self, clock: &Clock) -> bool {
        !clock.is_parked && self.is_running(self.chart[clock.row].source)
    }

    fn own_deadline(&self) -> Option<Duration> {
        self.parts.clocks.iter().filter(|clock| self.counts(clock)).map(|clock| clock.left).min()
    }

    fn inner_deadline(&self) -> Option<Duration> {
        let running = self.parts.inner.iter().filter(|(state, _)| self.is_running(*state));
        running.filter_map(|(_, inner)| inner.next_deadline()).min()
    }

    fn apply(
        &mut self,
        input: Input,
        call: Call,
        environment: &mut dyn Environment<'c>,
    ) -> Result<Outcome, Endless> {
        let mut driver = Driver::new(self.chart, &mut self.parts, environment, call);
        let outcome = step(self.chart, &mut self.configuration, input, &mut driver);
        driver.result.and(outcome)
    }
}

/// The case with this key, or else the one of the same variant, or else the one of all other values.
/// One machine may spell a variant with a path, and another without.
fn find_case(chart: &Chart, key: &str) -> Option<CaseId> {
    fn split(key: &str) -> (&str, &str) {
        let (path, payload) = key.split_at(key.find(['(', ' ']).unwrap_or(key.len()));
        (path.rsplit("::").next().unwrap_or(path), payload)
    }
    let facts = &chart.facts;
    let find = |wanted| facts.case_ids().find(|&case| split(&facts[case].key) == wanted);
    find(split(key)).or_else(|| find((split(key).0, ""))).or_else(|| find(("_", "")))
}

impl Parts<'_> {
    fn set_clock(&mut self, row: RowId, left: Option<Duration>) {
        self.clocks.retain(|clock| clock.row != row);
        if let Some(left) = left {
            self.clocks.insert(
                self.clocks.partition_point(|clock| clock.row < row),
                Clock { row, left, is_parked: false },
            );
        }
    }
}

/// What a call brings that the step does not know, and inner machines need.
#[derive(Clone, Copy, Default)]
struct Call<'k> {
    dt: Duration,
    key: Option<&'k str>,
}
