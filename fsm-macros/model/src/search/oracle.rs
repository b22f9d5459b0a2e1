//! The search's oracle, which answers what it can see and tries both answers to the rest.

use super::{Forks, Plan};
use crate::{CaseId, Chart, Configuration, Effect, FlagId, Formula, Oracle, Question, RowId};

pub(crate) struct EveryAnswer<'o> {
    chart: &'o Chart,
    plan: &'o Plan,
    forks: Forks,
    /// The flags that have been given a value since code last ran.
    flags: Vec<(FlagId, bool)>,
    /// The event in hand, and whether the rows that were asked about match it.
    case: CaseId,
    guesses: Vec<(RowId, bool)>,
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
            case: CaseId::default(),
            guesses: Vec::new(),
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

    /// Whether a row matches the event in hand, if that follows from the guesses so far.
    fn implied_match(&self, row: RowId) -> Option<bool> {
        let facts = &self.chart.facts;
        let possible =
            |row: RowId| facts[row].cases.iter().filter(|&&it| facts.overlap(self.case, it));
        for &(other, matched) in &self.guesses {
            let is_within =
                |a: RowId, b: RowId| possible(a).all(|case| facts[b].cases.contains(case));
            let can_meet = || possible(row).any(|&a| possible(other).any(|&b| facts.overlap(a, b)));
            match matched {
                true if is_within(other, row) => return Some(true),
                true if !can_meet() => return Some(false),
                false if is_within(row, other) => return Some(false),
                _ => {}
            }
        }
        None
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
            Question::Matches(row) if !chart.facts[row].cases.is_empty() => {
                let matches = self.implied_match(row).unwrap_or_else(|| self.forks.next());
                self.guesses.push((row, matches));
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
            Effect::Offer(case) => {
                self.case = case;
                self.guesses.clear();
            }
            Effect::Run(_) => self.flags.clear(),
            Effect::Ignore(_) => self.has_ignored = true,
            _ => {}
        }
    }
}
