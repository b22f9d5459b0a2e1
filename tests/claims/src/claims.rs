//! A claim that passes is never broken, and a counterexample really happens.

use std::collections::BTreeSet;

use fsm_model::{Claim, Failure, StateId};
use fsm_runtime::Outcome;

use crate::search::{FRAME, Move, Node, SEARCHES, Search};
use crate::subject::{CASES, Input};

struct Verdict {
    search: &'static Search,
    claim: &'static Claim,
    failure: Option<&'static Failure>,
}

/// Asserts that `check` finds no verdict wrong, and at least so many right for every ten machines.
fn assert_verdicts(passes: bool, per_ten: usize, check: impl Fn(&Verdict) -> Option<bool>) {
    let mut count = 0;
    for search in SEARCHES.iter().filter(|search| search.report.limit.is_none()) {
        for (position, claim) in search.chart.facts.claims.iter().enumerate() {
            let failure = search.report.failures.iter().find(|failure| failure.claim == position);
            let verdict = Verdict { search, claim, failure };
            if let Some(is_right) = (failure.is_none() == passes).then(|| check(&verdict)).flatten()
            {
                let message = failure.map_or("passed", |failure| &failure.message);
                assert!(is_right, "{}{claim:?}, counting states from 1: {message}", search.case);
                count += 1;
            }
        }
    }
    assert!(count > per_ten * CASES.len() / 10, "only {count} verdicts");
}

impl Verdict {
    /// Whether the real search has seen all, and the checks need take nothing on trust.
    fn is_exact(&self) -> bool {
        let case = self.search.case;
        self.search.is_complete
            && case.has_all_hooks
            && !["machine inner", "w.length", "timer =", "defer", "while"]
                .iter()
                .any(|it| case.mentions(it))
    }

    /// A real `update` also runs the hooks and settles, and the checks try more orders of timers.
    /// They also let the hooks of `start` fail, which the world never does.
    fn can_be_replayed(&self) -> bool {
        let case = self.search.case;
        let may_recover_at_start = case.mentions("or_fail(\"enter") && case.mentions("+ error(");
        self.is_exact()
            && !may_recover_at_start
            && self.search.chart.rows.iter().all(|row| row.timer().is_none())
            && self
                .failure
                .is_none_or(|it| it.trace.iter().all(|step| step.input != fsm_model::Input::Resume))
    }

    fn breaks_never(&self, node: &Node) -> Option<bool> {
        let Claim::Never { active, inactive } = self.claim else { return None };
        let is_in = |&state: &StateId| self.search.is_in(node, state);
        Some(active.iter().all(is_in) && !inactive.iter().any(is_in))
    }

    /// Where the real machine can be after it has taken the steps of the counterexample.
    fn replay(&self) -> BTreeSet<usize> {
        let Search { chart, nodes, starts, .. } = self.search;
        let mut places = BTreeSet::new();
        for step in &self.failure.unwrap().trace {
            let next: Vec<_> = match input(&step.label) {
                None => starts.iter().collect(),
                Some(input) => {
                    let moves = places.iter().flat_map(|&node: &usize| &nodes[node].moves);
                    moves.filter(|(given, _)| *given == input).map(|(_, made)| made).collect()
                }
            };
            let active: Vec<_> =
                step.configuration.active().map(|state| &chart[state].name).collect();
            let next = next.into_iter().filter_map(|made| made.to);
            places = next.filter(|&node| active == nodes[node].view.active).collect();
        }
        places
    }

    /// For a claim that something can always happen: whether it can from each node.
    fn has_path(&self) -> Option<Vec<bool>> {
        let search = self.search;
        Some(match self.claim {
            Claim::CanAlwaysReach(goals) => leading_to(
                search,
                |node| goals.iter().any(|&goal| search.is_in(node, goal)),
                |_, made| {
                    Some(goals.iter().any(|&goal| search.ran(made, &["enter", "resume"], goal)))
                },
            ),
            &Claim::TimesOut(state) => leading_to(
                search,
                |node| !search.is_in(node, state),
                |input, made| {
                    (!input.is_event()).then(|| search.ran(made, &["exit", "pause"], state))
                },
            ),
            _ => return None,
        })
    }
}

/// `passes_goal` says whether a move does, or `None` if the move does not count.
fn leading_to(
    search: &Search,
    is_goal: impl Fn(&Node) -> bool,
    passes_goal: impl Fn(Input, &Move) -> Option<bool>,
) -> Vec<bool> {
    let mut has_path: Vec<_> = search.nodes.iter().map(is_goal).collect();
    loop {
        let before = has_path.clone();
        for (position, node) in search.nodes.iter().enumerate().filter(|&(at, _)| !before[at]) {
            has_path[position] = node.moves.iter().any(|(input, made)| {
                passes_goal(*input, made)
                    .is_some_and(|passes| passes || made.to.is_some_and(|to| before[to]))
            });
        }
        if has_path == before {
            return has_path;
        }
    }
}

fn input(label: &str) -> Option<Input> {
    Some(match label {
        "start" => return None,
        "Go" => Input::Go,
        "Stop" => Input::Stop,
        "Tick" => Input::Tick,
        "Key(0)" => Input::Key(0),
        "Key(1 | 2)" => Input::Key(1),
        "Key(3..=4)" => Input::Key(3),
        "Key" | "Key(..)" => Input::Key(9),
        "update" => FRAME,
        _ => panic!("unknown step `{label}`"),
    })
}

#[test]
fn a_never_that_passes_is_broken_by_no_run() {
    assert_verdicts(true, 80, |verdict| {
        let broken: Option<Vec<_>> =
            verdict.search.nodes.iter().map(|it| verdict.breaks_never(it)).collect();
        Some(!broken?.contains(&true))
    });
}

#[test]
fn a_never_that_fails_shows_the_shortest_real_run() {
    assert_verdicts(false, 5, |verdict| {
        let nodes = &verdict.search.nodes;
        verdict.breaks_never(nodes.first()?).filter(|_| verdict.can_be_replayed())?;
        let nearest = nodes.iter().find(|node| verdict.breaks_never(node) == Some(true));
        let is_shortest =
            nearest.is_some_and(|node| node.distance + 1 == verdict.failure.unwrap().trace.len());
        Some(is_shortest && !verdict.replay().is_empty())
    });
}

#[test]
fn a_state_that_can_always_be_reached_can() {
    assert_verdicts(true, 2, |verdict| {
        let applies = matches!(verdict.claim, Claim::CanAlwaysReach(_)) && verdict.is_exact();
        applies.then(|| !verdict.has_path().unwrap().contains(&false))
    });
}

#[test]
fn a_state_that_times_out_does() {
    assert_verdicts(true, 1, |verdict| {
        let applies = matches!(verdict.claim, Claim::TimesOut(_)) && verdict.is_exact();
        applies.then(|| !verdict.has_path().unwrap().contains(&false))
    });
}

#[test]
fn a_trap_is_real() {
    assert_verdicts(false, 3, |verdict| {
        let applies =
            matches!(verdict.claim, Claim::CanAlwaysReach(_)) && verdict.can_be_replayed();
        let has_path = applies.then(|| verdict.has_path())??;
        Some(verdict.replay().into_iter().any(|node| !has_path[node]))
    });
}

#[test]
fn an_exhaustive_machine_ignores_no_event() {
    assert_verdicts(true, 0, |verdict| {
        // Whether patterns cover a payload is left to rustc.
        let covers_keys = verdict.search.report.coverages.is_empty();
        let is_expected = |input: Input| match input {
            Input::Key(_) => covers_keys,
            _ => matches!(input, Input::Go | Input::Stop),
        };
        let running = verdict.search.nodes.iter().filter(|node| !node.view.is_finished);
        let mut moves =
            running.flat_map(|node| &node.moves).filter(|(input, _)| is_expected(*input));
        // An error in a guard drops the event, and an `error` row may then take that error.
        let case = verdict.search.case;
        // A row that defers counts as taking its event, although a short queue may be full.
        let may_overflow = case.mentions("queue = 2") && case.mentions("defer");
        let applies =
            *verdict.claim == Claim::Exhaustive && !case.mentions("guard_or_fail") && !may_overflow;
        applies.then(|| moves.all(|(_, made)| made.outcome != Ok(Outcome::Ignored)))
    });
}

#[test]
fn a_configuration_that_lacks_a_row_is_real() {
    assert_verdicts(false, 0, |verdict| {
        let applies = *verdict.claim == Claim::Exhaustive && verdict.can_be_replayed();
        applies.then(|| !verdict.replay().is_empty())
    });
}
