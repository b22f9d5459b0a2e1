//! The `checks` block, judged on the graph of all that the machine can do.

mod exhaustive;
mod failure;

use crate::search::{Graph, Node, NodeId, Plan};
use crate::{Chart, Configuration, Input, Kind, ROOT, Report, StateId};
pub use exhaustive::Coverage;
use failure::{Counterexample, list};
pub use failure::{Failure, TraceStep};

/// One line of a `checks` block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The machine never rests with all of `active` active, and none of `inactive`.
    Never {
        /// The states that are named plainly.
        active: Vec<StateId>,
        /// The states that are named after a `!`.
        inactive: Vec<StateId>,
    },
    /// From each configuration, some path enters one of these states.
    CanAlwaysReach(Vec<StateId>),
    /// Wherever this state is active, time alone leads out of it.
    TimesOut(StateId),
    /// Until the machine finishes, it ignores no event.
    Exhaustive,
}

pub(crate) fn judge(chart: &Chart, plan: &Plan, graph: &mut Graph, report: &mut Report) {
    graph.find_shortest_ways();
    for (position, claim) in chart.facts.claims.iter().enumerate() {
        let counterexample = match claim {
            Claim::Never { active, inactive } => never(chart, graph, active, inactive),
            Claim::CanAlwaysReach(goals) => can_always_reach(chart, graph, goals),
            Claim::TimesOut(state) => times_out(chart, graph, *state),
            Claim::Exhaustive => {
                exhaustive::check(chart, plan, graph).map(|rest| report.coverages = rest).err()
            }
        };
        report.failures.extend(counterexample.map(|it| it.into_failure(chart, graph, position)));
    }
}

fn names(chart: &Chart, states: &[StateId], conjunction: &str) -> String {
    list(states.iter().map(|&state| chart[state].name.as_str()).collect(), conjunction)
}

fn never(
    chart: &Chart,
    graph: &Graph,
    active: &[StateId],
    inactive: &[StateId],
) -> Option<Counterexample> {
    let (node, _) = graph.settled().find(|(_, configuration)| {
        active.iter().all(|&state| configuration.is_active(state))
            && !inactive.iter().any(|&state| configuration.is_active(state))
    })?;
    let together = |states: &[StateId]| if states.len() > 1 { " together" } else { "" };
    let present = format!("{} can be active{}", names(chart, active, "and"), together(active));
    let summary = match (active, inactive) {
        (_, []) => present,
        ([], _) => {
            format!("{} can be inactive{}", names(chart, inactive, "and"), together(inactive))
        }
        _ => format!("{present} without {}", names(chart, inactive, "or")),
    };
    let fix = "rule out the last step; the only guards that count here are those made of `is_in!`";
    Some(Counterexample::new(node, summary, fix.to_owned()))
}

fn can_always_reach(chart: &Chart, graph: &Graph, goals: &[StateId]) -> Option<Counterexample> {
    let is_goal = |node: &Node| goals.iter().any(|&goal| node.state.configuration.is_active(goal));
    let (node, configuration) =
        nearest_outside(graph, &graph.leading_to(&is_goal, &|_, input| input != Input::Resume))?;
    let leaves = configuration.leaves(chart);
    let fix = match leaves[..] {
        [end] if configuration.is_finished() => {
            let all: Vec<_> =
                goals.iter().chain([&end]).map(|&it| chart[it].name.as_str()).collect();
            format!(
                "the machine has finished there; if it may, write `can_always_reach({})`",
                all.join(" | ")
            )
        }
        [first, ..] if leaves.iter().all(|&leaf| chart[leaf].kind == Kind::Final) => {
            format!(
                "add a row that leads on, such as `{} + done => …`",
                chart[chart[first].parent].name
            )
        }
        _ => "add a row that leads on from there".to_owned(),
    };
    Some(Counterexample::new(node, format!("no path leads to {}", names(chart, goals, "or")), fix))
}

fn times_out(chart: &Chart, graph: &Graph, state: StateId) -> Option<Counterexample> {
    let feels_time: Vec<_> =
        chart.subtree(ROOT).iter().filter(|&state| feels_time(chart, state)).collect();
    let is_time = |node: &Node, input: Input| match input {
        Input::Timer(_) => true,
        Input::Update => feels_time.iter().any(|&state| node.state.configuration.is_active(state)),
        _ => false,
    };
    let is_out = |node: &Node| !node.state.configuration.is_active(state);
    let (node, configuration) = nearest_outside(graph, &graph.leading_to(&is_out, &is_time))?;
    let name = &chart[state].name;
    let fix = match configuration.is_finished() {
        true => "the machine has finished there, so remove this claim".to_owned(),
        false => {
            "add a timer that leads out; one with a guard needs an `else`, or to be an `every`"
                .to_owned()
        }
    };
    Some(Counterexample::new(node, format!("time alone does not lead out of `{name}`"), fix))
}

/// Whether time can change something in a state between the deadlines of its timers.
fn feels_time(chart: &Chart, state: StateId) -> bool {
    let facts = &chart.facts;
    let reads_clock = |(id, row): (crate::RowId, &crate::Row)| {
        row.is_condition() && facts[id].deciding.is_some_and(|code| facts[code].reads_clock)
    };
    facts[state].update.is_some()
        || chart[state].has_machine
        || chart.rows_of(state).any(reads_clock)
}

fn nearest_outside<'g>(graph: &'g Graph, inside: &[bool]) -> Option<(NodeId, &'g Configuration)> {
    graph.settled().find(|(node, _)| !inside[*node])
}
