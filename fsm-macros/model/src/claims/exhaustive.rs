//! `exhaustive`: in every configuration, each event has a row that is sure to take it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Counterexample, list, names};
use crate::search::{EveryAnswer, Graph, NodeId, Plan};
use crate::step::Step;
use crate::{CaseId, Chart, Configuration, EventId, Oracle, Question, RowId, StateId};

/// How many combinations of regions' states a message names. Single states are all named.
const MAX_COMBINATIONS: usize = 10;

/// Rows that are active together, and whose patterns must cover an event between them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coverage {
    /// The event, unless the events are of an outside type.
    pub event: Option<EventId>,
    /// The rows.
    pub rows: Vec<RowId>,
}

/// A configuration, and the plain cases of the events that it may ignore.
struct Gap {
    node: NodeId,
    leaves: Vec<StateId>,
    missing: Vec<CaseId>,
}

struct Judge<'j> {
    chart: &'j Chart,
    oracle: Refuser<'j>,
    /// For each plain case, the other cases of its event.
    tested: Vec<Vec<CaseId>>,
    coverages: BTreeSet<Coverage>,
}

pub(super) fn check(
    chart: &Chart,
    plan: &Plan,
    graph: &Graph,
) -> Result<Vec<Coverage>, Counterexample> {
    let facts = &chart.facts;
    let mut tested = vec![Vec::new(); facts.cases.len()];
    for case in facts.case_ids().filter(|&case| facts.plain_case(case) != case) {
        tested[facts.plain_case(case).index()].push(case);
    }
    let expected =
        facts.case_ids().filter(|&it| facts.plain_case(it) == it && !facts.is_internal(it));
    let expected: Vec<_> = expected.collect();

    let oracle = Refuser { chart, every: EveryAnswer::new(chart, plan) };
    let mut judge = Judge { chart, oracle, tested, coverages: BTreeSet::new() };
    let (mut gaps, mut rests) = (Vec::new(), vec![0; chart.states.len()]);
    for (node, configuration) in graph.settled().filter(|(_, it)| !it.is_finished()) {
        configuration.active().for_each(|state| rests[state.index()] += 1);
        let mut missing = expected.clone();
        missing.retain(|&case| !judge.is_covered(configuration, case));
        if !missing.is_empty() {
            gaps.push(Gap { node, leaves: configuration.leaves(chart), missing });
        }
    }
    let Some(first) = gaps.first() else {
        return Ok(judge.coverages.into_iter().collect());
    };
    let summary = format!("no row without a guard takes {}", event_names(chart, &first.missing));
    let fix = "add one; `State + Event;` takes an event and does nothing";
    let mut counterexample = Counterexample::new(first.node, summary, fix.to_owned());
    counterexample.notes = shortfalls(chart, &gaps, &rests);
    Err(counterexample)
}

impl Judge<'_> {
    /// Whether an event is sure to be taken, or rustc can tell that from the patterns.
    fn is_covered(&mut self, configuration: &Configuration, plain: CaseId) -> bool {
        let (chart, facts) = (self.chart, &self.chart.facts);
        if self.is_taken(configuration, plain) {
            return true;
        }
        let mut taken = self.tested[plain.index()].clone();
        taken.retain(|&case| self.is_taken(configuration, case));
        let is_sure = |&row: &RowId| {
            let mut cases = facts[row].cases.iter();
            configuration.is_active(chart[row].source)
                && cases.all(|case| facts.plain_case(*case) != plain || taken.contains(case))
        };
        let rows = taken.iter().flat_map(|&case| facts[case].rows.iter().copied());
        let mut rows: Vec<_> = rows.filter(is_sure).collect();
        rows.sort_unstable();
        rows.dedup();
        let has_rows = !rows.is_empty();
        if has_rows {
            self.coverages.insert(Coverage { event: facts[plain].event, rows });
        }
        has_rows
    }

    fn is_taken(&mut self, configuration: &Configuration, case: CaseId) -> bool {
        let chart = self.chart;
        let offers = chart.skip_inactive(configuration, chart.offers().of_event(chart, case));
        // Most tables need no step to tell.
        match offers.first() {
            None => return false,
            Some(offer) if offer.is_sure && chart.cannot_refuse(offer.row) => return true,
            Some(_) => {}
        }
        let mut is_taken = true;
        loop {
            Step::new(chart, &mut configuration.clone(), &mut self.oracle).handle(case);
            is_taken &= !self.oracle.every.has_ignored;
            if !self.oracle.every.advance() {
                return is_taken;
            }
        }
    }
}

/// Refuses whatever could refuse, and tries both values of each flag.
struct Refuser<'o> {
    chart: &'o Chart,
    every: EveryAnswer<'o>,
}

impl Oracle for Refuser<'_> {
    fn decide(&mut self, question: Question, configuration: &Configuration) -> bool {
        let Question::Guard(row) = question else {
            return false;
        };
        let guard = self.chart.facts[row].guard.as_ref();
        guard.and_then(|guard| self.every.read(guard, configuration)) == Some(true)
    }

    fn hear(&mut self, effect: crate::Effect) {
        self.every.hear(effect);
    }
}

/// The lines that name all that falls short. `rests` counts the configurations of each state.
fn shortfalls(chart: &Chart, gaps: &[Gap], rests: &[usize]) -> Vec<String> {
    let mut lacks: BTreeMap<(StateId, CaseId), usize> = BTreeMap::new();
    for gap in gaps {
        for &leaf in &gap.leaves {
            gap.missing.iter().for_each(|&case| *lacks.entry((leaf, case)).or_default() += 1);
        }
    }
    // With regions, the blame goes to a leaf that lacks the event whatever stands beside it.
    let mut blamed: BTreeMap<Vec<StateId>, BTreeSet<CaseId>> = BTreeMap::new();
    let (mut combinations, mut is_cut) = (0, false);
    for gap in gaps {
        for &case in &gap.missing {
            let always_lacks = |&leaf: &StateId| lacks[&(leaf, case)] == rests[leaf.index()];
            let alone = gap.leaves.iter().copied().find(always_lacks);
            let states = alone.map_or_else(|| gap.leaves.clone(), |leaf| vec![leaf]);
            if states.len() > 1 && !blamed.contains_key(&states) {
                if combinations == MAX_COMBINATIONS {
                    is_cut = true;
                    continue;
                }
                combinations += 1;
            }
            blamed.entry(states).or_default().insert(case);
        }
    }
    if blamed.len() == 1 && gaps[0].leaves.len() == 1 {
        return Vec::new();
    }
    let mut lines = vec!["note: these states fall short:".to_owned()];
    for (states, cases) in blamed {
        let events = event_names(chart, &Vec::from_iter(cases));
        lines.push(format!("  {} may ignore {events}", names(chart, &states, "with")));
    }
    lines.extend(is_cut.then(|| "  and so may other combinations".to_owned()));
    lines
}

fn event_names(chart: &Chart, cases: &[CaseId]) -> String {
    let events = cases.iter().filter_map(|&case| chart.facts[case].event);
    let names: Vec<_> =
        events.map(|event| chart.facts.events[event.index()].name.as_str()).collect();
    if names.is_empty() { "any event".to_owned() } else { list(names, "or") }
}
