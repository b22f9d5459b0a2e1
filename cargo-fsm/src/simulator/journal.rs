//! Notes what the model's step does, in the form that a recording has.

use std::collections::BTreeSet;

use fsm_model::{self as model, StateId};

use super::Instances;
use crate::machine::position;
use crate::step::{Call, Configuration, Effect, Explanation, Step};

const MAX_EFFECTS: usize = 1000;

/// It follows the states by itself, so that it knows them in the middle of a step too.
#[derive(Clone)]
pub struct Journal<'a> {
    instances: &'a Instances,
    states: Vec<States>,
    /// The states at the start of the step.
    before: Configuration,
    effects: Vec<Effect>,
    count: usize,
    next_event: Option<&'a str>,
}

#[derive(Clone, Default)]
struct States {
    active: BTreeSet<StateId>,
    paused: BTreeSet<StateId>,
}

impl<'a> Journal<'a> {
    pub fn new(instances: &'a Instances) -> Self {
        let states = vec![States::default(); instances.len()];
        let before = Configuration::default();
        Self { instances, states, before, effects: Vec::new(), count: 0, next_event: None }
    }

    pub fn is_active(&self, instance: usize, state: StateId) -> bool {
        self.states[instance].active.contains(&state)
    }

    /// The outer machine may know an event only as `_`, although an inner one has a pattern for it.
    pub fn name_next_event(&mut self, key: &str) {
        let mut cases = self.instances.iter().flat_map(|instance| &instance.chart.facts.cases);
        self.next_event = cases.find(|case| case.key == key).map(|case| case.label.as_str());
    }

    pub fn hear(&mut self, instance: usize, effect: model::Effect) {
        let States { active, paused } = &mut self.states[instance];
        let mut put = |state: StateId, is_active: bool, is_paused: bool| {
            for (set, is_in) in [(&mut *active, is_active), (&mut *paused, is_paused)] {
                let _ = if is_in { set.insert(state) } else { set.remove(&state) };
            }
            position(state)
        };
        let facts = &self.instances[instance].chart.facts;
        let effect = match effect {
            model::Effect::Enter(state) => put(state, true, false).map(Effect::Enter),
            model::Effect::Resume(state) => put(state, true, false).map(Effect::Resume),
            model::Effect::Exit(state) => put(state, false, false).map(Effect::Exit),
            model::Effect::Pause(state) => put(state, false, true).map(Effect::Pause),
            model::Effect::Offer(case) => {
                Some(Effect::Event(self.next_event.take().unwrap_or(&facts[case].label).to_owned()))
            }
            model::Effect::Ignore(_) => Some(Effect::Ignored),
            model::Effect::Refuse(row) => Some(Effect::Refused(row.index())),
            model::Effect::Fire(row, _) | model::Effect::Defer(row, _) => {
                Some(Effect::Row(row.index()))
            }
            _ => None,
        };
        let Some(effect) = effect else { return };
        self.count += 1;
        if self.count < MAX_EFFECTS {
            push(&mut self.effects, &self.instances[instance].path, effect);
        } else if self.count == MAX_EFFECTS {
            self.effects.push(Effect::Omitted);
        }
    }

    /// The step since the last call.
    pub fn explain(&mut self, call: Call) -> Explanation {
        let (instances, effects) = (self.instances, std::mem::take(&mut self.effects));
        (self.count, self.next_event) = (0, None);
        let tables = |number: usize| Some(&instances.get(number)?.table);
        let after = self.configuration(0);
        let step =
            Step { call, effects: &effects, before: Some(&self.before), after: Some(&after) };
        let explanation = Explanation::of(&instances[0].table, step, &tables);
        self.before = after;
        explanation
    }

    fn configuration(&self, instance: usize) -> Configuration {
        let States { active, paused } = &self.states[instance];
        let positions =
            |states: &BTreeSet<StateId>| states.iter().copied().filter_map(position).collect();
        let inner = self.instances[instance].inner.iter();
        let inner = inner.filter(|(state, _)| active.contains(state) || paused.contains(state));
        let inner = inner.filter_map(|&(state, inner)| {
            Some((position(state)?, inner, self.configuration(inner)))
        });
        Configuration {
            active: positions(active),
            paused: positions(paused),
            inner: inner.collect(),
        }
    }
}

/// Adds an effect of the machine at the end of a path of inner machines.
fn push(effects: &mut Vec<Effect>, path: &[(usize, usize)], effect: Effect) {
    let Some((&(host, next), rest)) = path.split_first() else {
        return effects.push(effect);
    };
    if !matches!(effects.last(), Some(Effect::Inner(last, ..)) if *last == next) {
        effects.push(Effect::Inner(next, Vec::new(), Some(host)));
    }
    if let Some(Effect::Inner(_, inner, _)) = effects.last_mut() {
        push(inner, rest, effect);
    }
}
