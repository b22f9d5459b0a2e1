//! Tells a failed claim's trace as steps.
//!
//! The search keeps only the configurations on its way. The rows between them are found again by
//! running the step with different answers, until it arrives at the same states.

use fsm_model::{Chart, Configuration, Effect, Input, Oracle, Question, TraceStep, step};

use crate::simulator::{Instances, Journal};
use crate::step::{Call, Explanation};
use crate::table::Table;

/// After so many sets of answers, a step is shown without its rows.
const MAX_ATTEMPTS: usize = 2000;
/// Later questions of one step are answered with no.
const MAX_QUESTIONS: usize = 16;

pub fn explain(table: &Table, chart: &Chart, trace: &[TraceStep]) -> Vec<Explanation> {
    let instances = Instances::new(table, chart, |_, _| None);
    let (mut journal, start) = (Journal::new(&instances), Configuration::new(chart));
    let befores = std::iter::once(&start).chain(trace.iter().map(|step| &step.configuration));
    let steps =
        befores.zip(trace).map(|(before, TraceStep { input, label, configuration, .. })| {
            let effects = effects(chart, before, *input, configuration);
            for effect in effects.unwrap_or_else(|| difference(chart, before, configuration)) {
                journal.hear(0, effect);
            }
            let call = if *input == Input::Start { Call::Start } else { Call::Handle };
            Explanation { cause: label.clone(), time: None, ..journal.explain(call) }
        });
    steps.collect()
}

struct Guesser<'a> {
    chart: &'a Chart,
    answers: Vec<bool>,
    asked: usize,
    effects: Vec<Effect>,
}

impl Oracle for Guesser<'_> {
    fn decide(&mut self, question: Question, configuration: &Configuration) -> bool {
        if let Question::Guard(row) = question
            && let Some(guard) = &self.chart.facts[row].guard
            && let Some(known) = guard.value(configuration, &mut |_| None)
        {
            return known;
        }
        if self.asked == self.answers.len() && self.asked < MAX_QUESTIONS {
            self.answers.push(false);
        }
        self.asked += 1;
        self.answers.get(self.asked - 1) == Some(&true)
    }

    fn hear(&mut self, effect: Effect) {
        self.effects.push(effect);
    }
}

/// What the step does on its way from one configuration to another.
fn effects(
    chart: &Chart,
    before: &Configuration,
    input: Input,
    after: &Configuration,
) -> Option<Vec<Effect>> {
    let mut answers = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let mut guesser = Guesser { chart, answers, asked: 0, effects: Vec::new() };
        let mut reached = before.clone();
        let has_settled = step(chart, &mut reached, input, &mut guesser).is_ok();
        if has_settled && difference(chart, &reached, after).is_empty() {
            return Some(guesser.effects);
        }
        answers = guesser.answers;
        answers.truncate(answers.iter().rposition(|answer| !answer)?);
        answers.push(true);
    }
    None
}

fn difference(chart: &Chart, before: &Configuration, after: &Configuration) -> Vec<Effect> {
    let status = |of: &Configuration, state| (of.is_active(state), of.is_paused(state));
    let changed = chart.ids().filter(|&state| status(before, state) != status(after, state));
    let effects = changed.map(|state| match status(after, state) {
        (true, _) => Effect::Enter(state),
        (_, true) => Effect::Pause(state),
        _ => Effect::Exit(state),
    });
    effects.collect()
}
