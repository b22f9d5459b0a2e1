//! Puts the model's questions into words, and answers them as the person has.

use std::collections::HashMap;
use std::time::Duration;

use fsm_model::{self as model, Chart, CodeId, Environment, RowId, StateId, TimerAction};
use serde::Serialize;

use super::instances::Instance;
use super::{Instances, Journal};
use crate::table::Target;

const LENGTHS: [(&str, Option<Duration>); 5] = [
    ("100 ms", Some(Duration::from_millis(100))),
    ("1 s", Some(Duration::from_secs(1))),
    ("5 s", Some(Duration::from_secs(5))),
    ("1 min", Some(Duration::from_secs(60))),
    ("None", None),
];

/// Something that only the machine's code could say.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    /// What is asked.
    pub prompt: &'static str,
    /// The code that it is about.
    pub code: String,
    /// The answers to choose from.
    pub options: Vec<String>,
    /// The key of the row that it is about.
    pub row: Option<String>,
    /// Questions with one id can share a lasting answer.
    pub id: Option<String>,
}

/// The person's answers. After the first question that has none, the rest of the step is void.
pub struct Person<'a> {
    instances: &'a Instances,
    pub journal: Journal<'a>,
    pub answers: Vec<usize>,
    pub question: Option<Question>,
    answered: usize,
    assumed: Option<&'a HashMap<String, usize>>,
    /// The option that wins the choice in hand.
    winner: Option<usize>,
}

impl<'a> Person<'a> {
    pub fn new(instances: &'a Instances) -> Self {
        let journal = Journal::new(instances);
        Self {
            instances,
            journal,
            answers: Vec::new(),
            question: None,
            answered: 0,
            assumed: None,
            winner: None,
        }
    }

    /// Takes the answers for the next move.
    pub fn expect(&mut self, answers: &[usize], assumed: Option<&'a HashMap<String, usize>>) {
        (self.answers, self.answered, self.assumed) = (answers.to_vec(), 0, assumed);
    }

    fn ask(&mut self, question: Question) -> Option<usize> {
        if self.answered == self.answers.len() && self.question.is_none() {
            match question.id.as_ref().and_then(|id| self.assumed?.get(id)) {
                Some(&answer) => self.answers.push(answer),
                None => self.question = Some(question),
            }
        }
        let answer = *self.answers.get(self.answered)?;
        self.answered += 1;
        Some(answer)
    }
}

impl<'a> Environment<'a> for Person<'a> {
    fn decide(&mut self, chart: &'a Chart, question: model::Question) -> bool {
        use model::Question::*;

        let instance = &self.instances[self.instances.number(chart)];
        let row = |row: RowId| &instance.table.rows[row.index()];
        let question = match question {
            Guard(id) => {
                let guard = row(id).guard.clone().unwrap_or_default();
                Question::new("Is this guard true?", guard).about(instance, id).lasting()
            }
            Wins(id, option) => {
                if option == 0 {
                    self.winner = self.ask(choice(instance, id));
                }
                return self.winner == Some(option);
            }
            Matches(id) => {
                let pattern = row(id).trigger.text().unwrap_or_default();
                Question::new("Does this pattern match too?", pattern).about(instance, id)
            }
            Raised(_, case) => {
                Question::new("Did the code raise this?", chart.facts[case].label.clone())
            }
            Fails(code) => {
                Question::new("Does this end in an error?", owner(instance, code)).lasting()
            }
            InnerTakes(state) => {
                Question::new("Does the inner machine take the event?", host(instance, state))
            }
            InnerFinished(state) => {
                Question::new("Has the inner machine finished?", host(instance, state))
            }
            QueueIsFull => {
                let code = format!("{}: #[fsm(queue = …)]", instance.table.name);
                Question::new("Is the queue of deferred events full?", code).lasting()
            }
            ChangesTimer(change) => {
                let prompt = match change.action {
                    TimerAction::Cancel => "Did the code cancel this timer?",
                    _ => "Did the code restart this timer?",
                };
                Question::new(prompt, row(change.timer).brief()).about(instance, change.timer)
            }
        };
        self.ask(question) == Some(0)
    }

    fn length(&mut self, chart: &'a Chart, timer: RowId) -> Option<Duration> {
        let instance = &self.instances[self.instances.number(chart)];
        let trigger = instance.table.rows[timer.index()].trigger.text().unwrap_or_default();
        let question =
            Question::new("How long is this timer?", trigger).about(instance, timer).lasting();
        let options = LENGTHS.iter().map(|(name, _)| name.to_string()).collect();
        LENGTHS.get(self.ask(Question { options, ..question })?)?.1
    }

    fn hear(&mut self, chart: &'a Chart, effect: model::Effect) {
        if self.question.is_none() {
            self.journal.hear(self.instances.number(chart), effect);
        }
    }

    fn inner_chart(&mut self, chart: &'a Chart, state: StateId) -> Option<&'a Chart> {
        let outer = &self.instances[self.instances.number(chart)];
        let (_, inner) = outer.inner.iter().find(|(host, _)| *host == state)?;
        Some(&self.instances[*inner].chart)
    }
}

impl Question {
    fn new(prompt: &'static str, code: String) -> Self {
        Self { prompt, code, options: vec!["Yes".to_owned(), "No".to_owned()], row: None, id: None }
    }

    fn about(self, instance: &Instance, row: RowId) -> Self {
        Self { row: Some(instance.key(row.index())), ..self }
    }

    fn lasting(self) -> Self {
        Self { id: Some(format!("{} {}", self.prompt, self.code)), ..self }
    }
}

fn choice(instance: &Instance, id: RowId) -> Question {
    let (table, row) = (&instance.table, &instance.table.rows[id.index()]);
    let mut options = Vec::new();
    if let Target::Best(choices) | Target::Weighted(choices) = &row.target {
        for (_, places) in choices {
            let names: Vec<_> =
                places.iter().map(|place| &*table.states[place.state()].name).collect();
            options.push(names.join(", "));
        }
    }
    options.push("None".to_owned());
    Question {
        options,
        ..Question::new("Which option wins?", row.brief()).about(instance, id).lasting()
    }
}

fn host(instance: &Instance, state: StateId) -> String {
    let state = &instance.table.states[state.index() - 1];
    format!("{} {{ machine {} }}", state.name, state.machine.as_deref().unwrap_or(""))
}

/// Says whose code this is.
fn owner(instance: &Instance, code: CodeId) -> String {
    let (chart, code) = (&instance.chart, Some(code));
    for (facts, row) in chart.facts.rows.iter().zip(&instance.table.rows) {
        if facts.deciding == code {
            return format!("if {}", row.guard.as_ref().unwrap_or(&row.text));
        } else if facts.action == code {
            return row.brief();
        }
    }
    for (facts, state) in chart.facts.states.iter().zip(&chart.states) {
        let model::Hooks { enter, exit, pause, resume } = facts.hooks;
        let inner = facts.machine.map(|machine| machine.call);
        let hooks = [("enter", enter), ("exit", exit), ("pause", pause), ("resume", resume)];
        let mut members = hooks.into_iter().chain([("update", facts.update), ("machine", inner)]);
        if let Some((member, _)) = members.find(|(_, own)| *own == code) {
            return format!("{} {{ {member} … }}", state.name);
        }
    }
    "observe { … }".to_owned()
}
