//! `exhaustive`: in every configuration, each event has a row that is sure to take it.

use std::slice::from_ref;

use super::{Counterexample, list, names};
use crate::search::{EveryAnswer, Graph, NodeId, Plan};
use crate::step::Step;
use crate::{
    CaseId, Chart, Configuration, EventId, Oracle, Question, RowId, StateId, insert_sorted,
};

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
    coverages: Vec<Coverage>,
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
    let mut judge = Judge { chart, oracle, tested, coverages: Vec::new() };
    let mut gaps = Vec::new();
    let mut rests = vec![0; chart.states.len()];
    for (node, configuration) in graph.settled().filter(|(_, it)| !it.is_finished()) {
        configuration.active().for_each(|state| rests[state.index()] += 1);
        let mut missing = expected.clone();
        missing.retain(|&case| !judge.is_covered(configuration, case));
        if !missing.is_empty() {
            gaps.push(Gap { node, leaves: configuration.leaves(chart), missing });
        }
    }
    let Some(first) = gaps.first() else {
        return Ok(judge.coverages);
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
        let chart = self.chart;
        let facts = &self.chart.facts;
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
        let mut rows = Vec::new();
        for &case in &taken {
            for &row in facts[case].rows.iter().filter(|row| is_sure(row)) {
                insert_sorted(&mut rows, row);
            }
        }
        let has_rows = !rows.is_empty();
        if has_rows {
            insert_sorted(&mut self.coverages, Coverage { event: facts[plain].event, rows });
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
    // For each leaf and each plain case, how many of the leaf's configurations may ignore it.
    let mut lacks = vec![Vec::new(); chart.states.len()];
    for gap in gaps {
        for &leaf in &gap.leaves {
            let counts = &mut lacks[leaf.index()];
            counts.resize(chart.facts.events.len().max(1), 0);
            gap.missing.iter().for_each(|case| counts[case.index()] += 1);
        }
    }
    // With regions, the blame goes to a leaf that lacks the event whatever stands beside it.
    let mut blamed: Vec<(Vec<StateId>, Vec<CaseId>)> = Vec::new();
    let mut combinations = 0;
    let mut is_cut = false;
    for gap in gaps {
        for &case in &gap.missing {
            let always_lacks =
                |leaf: &&StateId| lacks[leaf.index()][case.index()] == rests[leaf.index()];
            let states = gap.leaves.iter().find(always_lacks).map_or(&gap.leaves[..], from_ref);
            match blamed.binary_search_by(|(known, _)| known[..].cmp(states)) {
                Ok(position) => insert_sorted(&mut blamed[position].1, case),
                Err(_) if states.len() > 1 && combinations == MAX_COMBINATIONS => is_cut = true,
                Err(position) => {
                    combinations += usize::from(states.len() > 1);
                    blamed.insert(position, (states.to_vec(), vec![case]));
                }
            }
        }
    }
    if blamed.len() == 1 && gaps[0].leaves.len() == 1 {
        return Vec::new();
    }
    let mut lines = vec!["note: these states fall short:".to_owned()];
    for (states, cases) in &blamed {
        let states = names(chart, states, "with");
        let events = event_names(chart, cases);
        lines.push(format!("  {states} may ignore {events}"));
    }
    if is_cut {
        lines.push("  and so may other combinations".to_owned());
    }
    lines
}

fn event_names(chart: &Chart, cases: &[CaseId]) -> String {
    let events = cases.iter().filter_map(|&case| chart.facts[case].event);
    let names: Vec<_> =
        events.map(|event| chart.facts.events[event.index()].name.as_str()).collect();
    if names.is_empty() { "any event".to_owned() } else { list(names, "or") }
}
