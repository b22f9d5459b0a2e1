//! Runs a machine without its code, on the model's step. A person stands in for the code.
//!
//! Nothing is kept between two calls: each runs all the person's moves from the start.

mod instances;
mod journal;
mod questions;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, bail};
use fsm_model::{Endless, Simulation};
use serde::{Deserialize, Serialize};

pub use self::instances::Instances;
pub(crate) use self::journal::Journal;
use self::questions::Person;
pub use self::questions::Question;
use crate::step::{Call, Explanation};

/// One wait fires at most so many timers.
const MAX_DEADLINES: usize = 1000;
/// So many of the latest steps are reported.
const MAX_STEPS: usize = 300;

/// What a person does to a machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// Starts it.
    Start,
    /// Gives it the event with this key.
    Event(String),
    /// Lets so many seconds pass.
    Wait(f64),
}

/// An input, and the options that were chosen in the questions that it led to.
#[derive(Clone, Debug, Deserialize)]
pub struct Move {
    /// What was done.
    pub input: Input,
    /// What was answered.
    pub answers: Vec<usize>,
}

/// Where some moves have led.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The latest steps. With a question open, the last is the part that came before it.
    pub steps: Vec<Explanation>,
    /// What must be answered before the last move can go on.
    pub question: Option<Question>,
    /// The answers of the last move, with those that were assumed.
    pub answers: Vec<usize>,
    events: Vec<Event>,
    timers: Vec<Timer>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    name: String,
    key: String,
    /// A row of an active state has it as its trigger.
    is_awaited: bool,
}

#[derive(Debug, Serialize)]
struct Timer {
    key: String,
    text: String,
    left: f64,
    length: Option<f64>,
}

/// Runs the moves. A question whose id is in `assumed` gets that answer in the last of them.
pub fn simulate(
    instances: &Instances,
    moves: &[Move],
    assumed: &HashMap<String, usize>,
) -> Result<Report> {
    let mut run = Run {
        simulation: Simulation::new(&instances[0].chart),
        person: Person::new(instances),
        time: Duration::ZERO,
        steps: Vec::new(),
    };
    for (position, Move { input, answers }) in moves.iter().enumerate() {
        run.person.expect(answers, (position + 1 == moves.len()).then_some(assumed));
        match input {
            Input::Start => run.call(Call::Start, |machine, person| machine.start(person))?,
            Input::Event(key) => {
                run.person.journal.name_next_event(key);
                run.call(Call::Handle, |machine, person| machine.handle(key, person))?;
            }
            Input::Wait(seconds) => run.wait(Duration::try_from_secs_f64(*seconds)?)?,
        }
        run.steps.drain(..run.steps.len().saturating_sub(MAX_STEPS));
        if run.person.question.is_some() {
            break;
        }
    }
    let mut report = Report { steps: run.steps, ..Report::default() };
    report.add_events(instances, &run.person.journal);
    if run.person.question.is_none() {
        report.add_timers(instances, 0, &run.simulation);
    }
    Ok(Report { question: run.person.question, answers: run.person.answers, ..report })
}

struct Run<'a> {
    simulation: Simulation<'a>,
    person: Person<'a>,
    time: Duration,
    steps: Vec<Explanation>,
}

impl<'a> Run<'a> {
    fn call<T>(
        &mut self,
        call: Call,
        run: impl FnOnce(&mut Simulation<'a>, &mut Person<'a>) -> Result<T, Endless>,
    ) -> Result<()> {
        let result = run(&mut self.simulation, &mut self.person);
        if result.is_err() && self.person.question.is_none() {
            bail!("With these answers the step never ends, and the machine would panic.");
        }
        let mut step = self.person.journal.explain(call);
        if self.person.question.is_some() {
            step.waiting.clear();
        }
        self.steps.push(Explanation { time: Some(self.time.as_secs_f64()), ..step });
        Ok(())
    }

    /// Lets time pass, with a step for each deadline on the way.
    fn wait(&mut self, mut left: Duration) -> Result<()> {
        for _ in 0..MAX_DEADLINES {
            let next = self.simulation.next_deadline().filter(|next| !next.is_zero());
            let dt = next.map_or(left, |next| next.min(left));
            left -= dt;
            self.time = self.time.saturating_add(dt);
            self.call(Call::Update, |machine, person| machine.update(dt, person))?;
            if left.is_zero() || self.person.question.is_some() {
                return Ok(());
            }
        }
        bail!("More than {MAX_DEADLINES} timers fire in that time; wait less.")
    }
}

impl Report {
    /// Lists the events that can come from outside, with the patterns that inner machines tell apart.
    fn add_events(&mut self, instances: &Instances, journal: &Journal) {
        let mut positions = HashMap::new();
        for (number, instance) in
            instances.iter().enumerate().filter(|(_, inner)| inner.takes_events)
        {
            let (chart, facts) = (&instance.chart, &instance.chart.facts);
            let is_live = |row: &fsm_model::RowId| journal.is_active(number, chart[*row].source);
            for case in facts.case_ids().filter(|&case| !facts.is_internal(case)) {
                let own = &facts[case];
                if own.event.is_none() && own.rows.is_empty() && facts.catch_alls.is_empty() {
                    continue;
                }
                let wider = [own.covered_by, Some(facts.plain_case(case))].into_iter().flatten();
                let mut rows = wider
                    .flat_map(|case| &facts[case].rows)
                    .chain(&own.rows)
                    .chain(&facts.catch_alls);
                let position = *positions.entry(&own.key).or_insert(self.events.len());
                if position == self.events.len() {
                    self.events.push(Event {
                        name: own.label.clone(),
                        key: own.key.clone(),
                        is_awaited: false,
                    });
                }
                self.events[position].is_awaited |= rows.any(is_live);
            }
        }
    }

    fn add_timers(&mut self, instances: &Instances, number: usize, simulation: &Simulation) {
        let instance = &instances[number];
        for (row, left) in simulation.timers() {
            let length = instance.chart.facts[row].length.as_ref().and_then(|length| length.value);
            self.timers.push(Timer {
                key: instance.key(row.index()),
                text: instance.table.rows[row.index()].brief(),
                left: left.as_secs_f64(),
                length: length.map(|length| length.as_secs_f64()),
            });
        }
        for &(state, inner) in &instance.inner {
            if let Some(running) = simulation.inner(state) {
                self.add_timers(instances, inner, running);
            }
        }
    }
}
