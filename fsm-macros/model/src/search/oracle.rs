//! The search's oracle, which answers what it can see and tries both answers to the rest.

use super::{Forks, Plan};
use crate::{Chart, Configuration, Effect, FlagId, Formula, Oracle, Question};

pub(crate) struct EveryAnswer<'o> {
    chart: &'o Chart,
    plan: &'o Plan,
    forks: Forks,
    /// The flags that have been given a value since code last ran.
    flags: Vec<(FlagId, bool)>,
    /// This run took the payload to match a pattern other than its own.
    pub guessed_payload: bool,
    /// For each state, whether some run entered it.
    pub is_entered: Vec<bool>,
    /// For each row, whether some run fired it, or it deferred or held.
    pub is_used: Vec<bool>,
    /// This run ignored its event.
    pub has_ignored: bool,
}

impl<'o> EveryAnswer<'o> {
    pub fn new(chart: &'o Chart, plan: &'o Plan) -> Self {
        Self {
            chart,
            plan,
            forks: Forks::default(),
            flags: Vec::new(),
            guessed_payload: false,
            is_entered: vec![false; chart.states.len()],
            is_used: vec![false; chart.rows.len()],
            has_ignored: false,
        }
    }

    /// Prepares the next run. Returns `false` if that was the last.
    pub fn advance(&mut self) -> bool {
        self.flags.clear();
        (self.guessed_payload, self.has_ignored) = (false, false);
        self.forks.advance()
    }

    /// The value of a guard, if the configuration and this run's flags decide it.
    pub fn read(&mut self, guard: &Formula, configuration: &Configuration) -> Option<bool> {
        guard.value(configuration, &mut |flag| self.flag(flag))
    }

    fn flag(&mut self, flag: FlagId) -> Option<bool> {
        if !self.plan.opposed_flags.contains(&flag) {
            return None;
        }
        let known = self.flags.iter().find(|(other, _)| *other == flag).map(|&(_, value)| value);
        known.or_else(|| Some(self.flags.push_mut((flag, self.forks.next())).1))
    }
}

impl Oracle for EveryAnswer<'_> {
    fn decide(&mut self, question: Question, configuration: &Configuration) -> bool {
        let chart = self.chart;
        match question {
            Question::Guard(row) => {
                let guard = chart.facts[row].guard.as_ref();
                match guard.and_then(|it| self.read(it, configuration)) {
                    Some(value) => value,
                    None if self.plan.is_idle(chart, row) => {
                        self.is_used[row.index()] = true;
                        false
                    }
                    None => self.forks.next(),
                }
            }
            Question::Matches(_) => {
                let matches = self.forks.next();
                self.guessed_payload |= matches;
                matches
            }
            _ => self.forks.next(),
        }
    }

    fn hear(&mut self, effect: Effect) {
        match effect {
            Effect::Enter(state) => self.is_entered[state.index()] = true,
            Effect::Fire(row, _) | Effect::Defer(row, _) | Effect::Hold(row) => {
                self.is_used[row.index()] = true;
            }
            Effect::Run(_) => self.flags.clear(),
            Effect::Ignore(_) => self.has_ignored = true,
            _ => {}
        }
    }
}
