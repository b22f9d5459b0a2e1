//! A claim that passes is never broken, and a counterexample really happens.

use std::collections::BTreeSet;

use fsm_runtime::Outcome;

use crate::search::{FRAME, Node, SEARCHES, SECOND, Search};
use crate::subject::Input;

struct Verdict {
    search: &'static Search,
    claim: &'static str,
    failure: Option<&'static str>,
}

fn verdicts(kind: &str, passes: bool, at_least: usize) -> Vec<Verdict> {
    let all = SEARCHES.iter().flat_map(|search| {
        let verdicts = search.case.verdicts.iter();
        verdicts.map(move |&(claim, failure)| Verdict { search, claim, failure })
    });
    // A search that was cut short can break a claim, but may lack the way that a trace takes.
    let wanted: Vec<_> = all
        .filter(|verdict| verdict.claim.starts_with(kind) && verdict.failure.is_none() == passes)
        .filter(|verdict| passes || verdict.search.is_complete)
        .collect();
    assert!(wanted.len() >= at_least, "only {} verdicts", wanted.len());
    wanted
}

impl Verdict {
    #[track_caller]
    fn assert(&self, holds: bool) {
        let failure = self.failure.unwrap_or("passed");
        assert!(holds, "{}\n{}\n{failure}", self.search.case.source, self.claim);
    }

    fn states(&self) -> impl Iterator<Item = &'static str> {
        self.claim.split(['(', ',', ' ', ')']).filter(|word| word.starts_with('S'))
    }

    fn has_all_states(&self, node: &Node) -> bool {
        self.states().all(|state| node.active.contains(&state))
    }

    /// The lines of the message that spell out the steps: an input, and the leaves after it.
    fn steps(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let lines = self.failure.unwrap().lines();
        lines
            .filter_map(|line| line.split_once(" => "))
            .map(|(input, leaves)| (input.trim(), leaves))
    }

    /// Where the real machine can be after it has taken those steps.
    fn replay(&self) -> BTreeSet<usize> {
        let nodes = &self.search.nodes;
        let mut places = BTreeSet::new();
        for (label, leaves) in self.steps() {
            let next: Vec<_> = match input(label) {
                None => self.search.starts.iter().collect(),
                Some(input) => {
                    let moves = places.iter().flat_map(|&node: &usize| &nodes[node].moves);
                    moves.filter(|(given, _)| *given == input).map(|(_, made)| made).collect()
                }
            };
            let next = next.into_iter().filter_map(|made| made.to);
            places = next.filter(|&node| nodes[node].leaves.join(", ") == leaves).collect();
        }
        places
    }

    /// Whether a path leads from each node to the claim's state.
    fn has_path(&self) -> Vec<bool> {
        let (nodes, goal) = (&self.search.nodes, self.states().next().unwrap());
        let mut has_path: Vec<_> = nodes.iter().map(|node| node.active.contains(&goal)).collect();
        let leads_there = |node: &Node, has_path: &[bool]| {
            let mut moves = node.moves.iter();
            moves.any(|(_, made)| {
                made.entered.contains(&goal) || made.to.is_some_and(|to| has_path[to])
            })
        };
        while let Some(node) =
            (0..nodes.len()).find(|&node| !has_path[node] && leads_there(&nodes[node], &has_path))
        {
            has_path[node] = true;
        }
        has_path
    }
}

fn input(label: &str) -> Option<Input> {
    Some(match label {
        "start" => return None,
        "Go" => Input::Go,
        "Stop" => Input::Stop,
        "Key(0)" => Input::Key(0),
        "Key(1 | 2)" => Input::Key(1),
        "Key(3..=4)" => Input::Key(3),
        "Key" | "Key(..)" => Input::Key(9),
        "update" => FRAME,
        _ if label.contains("(1s) in ") => SECOND,
        _ => panic!("unknown step `{label}`"),
    })
}

#[test]
fn a_never_that_passes_is_broken_by_no_events() {
    for verdict in verdicts("never", true, 300) {
        verdict.assert(!verdict.search.nodes.iter().any(|node| verdict.has_all_states(node)));
    }
}

#[test]
fn a_never_that_fails_shows_the_shortest_real_run() {
    for verdict in verdicts("never", false, 300) {
        let (nodes, ends) = (&verdict.search.nodes, verdict.replay());
        verdict.assert(ends.iter().any(|&node| verdict.has_all_states(&nodes[node])));
        // One real call can both run an `update` and fire a timer, or take a deferred event too.
        if !["(1s)", "defer"].iter().any(|word| verdict.search.case.source.contains(word)) {
            let nearest = nodes.iter().find(|node| verdict.has_all_states(node)).unwrap();
            verdict.assert(nearest.distance + 1 == verdict.steps().count());
        }
    }
}

#[test]
fn a_state_that_can_always_be_reached_can() {
    for verdict in verdicts("can_always_reach", true, 20) {
        verdict.assert(!verdict.search.is_complete || !verdict.has_path().contains(&false));
    }
}

#[test]
fn a_trap_is_real() {
    for verdict in verdicts("can_always_reach", false, 20) {
        let has_path = verdict.has_path();
        verdict.assert(verdict.replay().into_iter().any(|node| !has_path[node]));
    }
}

#[test]
fn an_exhaustive_machine_ignores_no_event() {
    for verdict in verdicts("exhaustive", true, 2) {
        let running = verdict.search.nodes.iter().filter(|node| !node.is_finished);
        let mut moves = running.flat_map(|node| &node.moves);
        verdict.assert(moves.all(|(input, made)| {
            matches!(input, Input::Update(_))
                || made.to.is_none()
                || made.outcome != Outcome::Ignored
        }));
    }
}

#[test]
fn a_configuration_that_lacks_a_row_is_real() {
    for verdict in verdicts("exhaustive", false, 20) {
        verdict.assert(!verdict.replay().is_empty());
    }
}
