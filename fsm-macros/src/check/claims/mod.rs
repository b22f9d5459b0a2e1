//! The `checks` block, judged on the graph of all that the machine can do.
//!
//! The graph holds every run of the real machine, and more where the macro cannot know what the
//! user's code decides. So a `never` that passes here is never broken.

mod exhaustive;
mod graph;
mod guard;
mod inputs;
mod model;
mod moment;
mod step;

use crate::chart::{Chart, StateId};
use crate::errors::Errors;
use crate::syntax::{Claim, ClaimKind};
pub use exhaustive::Coverage;
use graph::{Graph, NodeId};
use model::Model;

/// How many of a long trace's last steps are spelt out.
const MAX_STEPS_SHOWN: usize = 20;

/// Each claim whose states exist, with them.
pub fn resolve<'a>(chart: &Chart<'a>, errors: &mut Errors) -> Vec<(&'a Claim, Vec<StateId>)> {
    let resolved = chart.machine.checks.iter().filter_map(|claim| {
        let states: Vec<_> =
            claim.states.iter().map(|name| errors.keep(chart.resolve(name))).collect();
        Some((claim, states.into_iter().collect::<Option<_>>()?))
    });
    resolved.collect()
}

/// Reports the claims that fail, and returns what is left for rustc to judge.
pub fn judge(
    chart: &Chart,
    claims: &[(&Claim, Vec<StateId>)],
    errors: &mut Errors,
) -> Vec<Coverage> {
    let Some((first, _)) = claims.first() else {
        return Vec::new();
    };
    let model = Model::new(chart);
    let graph = match Graph::explore(&model) {
        Ok(graph) => graph,
        Err(limit) => {
            let message = format!(
                "`checks` stopped, because this machine has {limit}; split it into smaller machines, or remove the block"
            );
            errors.at(first.keyword.span(), message);
            return Vec::new();
        }
    };

    let mut coverages = Vec::new();
    for (claim, states) in claims {
        let failure = match claim.kind {
            ClaimKind::Exhaustive => exhaustive::check(&model, &graph).map(|rest| coverages = rest),
            ClaimKind::Never => never(chart, &graph, states),
            ClaimKind::CanAlwaysReach => can_always_reach(chart, &graph, states[0]),
        };
        if let Err(failure) = failure {
            errors.at(claim.keyword.span(), failure.message(&model, &graph));
        }
    }
    coverages
}

/// The nearest configuration in which a claim does not hold.
struct Failure {
    node: NodeId,
    what: String,
    fix: &'static str,
}

fn never(chart: &Chart, graph: &Graph, states: &[StateId]) -> Result<(), Failure> {
    let mut nodes =
        graph.settled().filter(|(_, moment)| states.iter().all(|&state| moment.has(state)));
    let Some((node, _)) = nodes.next() else {
        return Ok(());
    };
    let names = list(states.iter().map(|&state| &chart.states[state].name), "and");
    Err(Failure {
        node,
        what: format!("{names} can be active{}", if states.len() > 1 { " together" } else { "" }),
        fix: "rule out the last step; the only guards that count here are those made of `is_in!`",
    })
}

fn can_always_reach(chart: &Chart, graph: &Graph, goal: StateId) -> Result<(), Failure> {
    let has_path = graph.leading_to(|moment| moment.has(goal));
    match graph.settled().find(|(node, _)| !has_path[*node]) {
        None => Ok(()),
        Some((node, _)) => Err(Failure {
            node,
            what: format!("no path leads to `{}`", chart.states[goal].name),
            fix: "add a row that leads on from there",
        }),
    }
}

impl Failure {
    fn message(&self, model: &Model, graph: &Graph) -> String {
        let steps = graph.trace(self.node);
        let label =
            |input: Option<usize>| input.map_or("start", |input| &model.inputs[input].label);
        let inputs: Vec<_> = steps[1..].iter().map(|&(input, _)| label(input)).collect();
        let mut lines = vec![match inputs.is_empty() {
            true => format!("{} at the start", self.what),
            false => format!("{} after: {}", self.what, inputs.join(", ")),
        }];

        let shown = &steps[steps.len().saturating_sub(MAX_STEPS_SHOWN)..];
        let widths = shown.iter().map(|&(input, _)| label(input).chars().count());
        let width = widths.max().unwrap_or(0);
        lines.extend((shown.len() < steps.len()).then(|| "  …".to_owned()));
        for &(input, moment) in shown {
            let states = &model.chart.states;
            let leaves =
                model.chart.ids().filter(|&id| states[id].children.is_empty() && moment.has(id));
            let leaves: Vec<_> = leaves.map(|id| states[id].name.to_string()).collect();
            lines.push(format!("  {:width$} => {}", label(input), leaves.join(", ")));
        }
        lines.push(format!("help: {}", self.fix));
        lines.join("\n")
    }
}

/// `` `A`, `B` and `C` ``
fn list(names: impl Iterator<Item = impl std::fmt::Display>, conjunction: &str) -> String {
    let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let last = names.pop().unwrap_or_default();
    match names.is_empty() {
        true => last,
        false => format!("{} {conjunction} {last}", names.join(", ")),
    }
}
