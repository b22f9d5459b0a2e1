//! A claim that does not hold, with the shortest way to where it breaks.

use crate::search::{Graph, NodeId};
use crate::{Chart, Configuration, Input, Trigger};

/// How many of a long trace's last steps a message spells out.
const MAX_STEPS_SHOWN: usize = 20;

/// A claim that does not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its position in [`Facts::claims`](crate::Facts::claims).
    pub claim: usize,
    /// What goes wrong, in one line.
    pub summary: String,
    /// The whole error: the summary, the trace and a fix.
    pub message: String,
    /// The shortest way from the start to where the claim breaks.
    pub trace: Vec<TraceStep>,
}

/// One step of a [`Failure`]'s trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceStep {
    /// What the machine is given.
    pub input: Input,
    /// The input as a message spells it.
    pub label: String,
    /// What the machine then settles in.
    pub configuration: Configuration,
}

/// The nearest configuration in which a claim does not hold.
pub(super) struct Counterexample {
    node: NodeId,
    summary: String,
    /// Lines that follow the trace.
    pub notes: Vec<String>,
    fix: String,
}

impl Counterexample {
    pub fn new(node: NodeId, summary: String, fix: String) -> Self {
        Self { node, summary, notes: Vec::new(), fix }
    }

    pub fn into_failure(self, chart: &Chart, graph: &Graph, claim: usize) -> Failure {
        let mut trace = Vec::new();
        for (input, configuration) in graph.trace(self.node) {
            let label = label(chart, input);
            let configuration = configuration.clone();
            trace.push(TraceStep { input, label, configuration });
        }
        let inputs: Vec<_> = trace[1..].iter().map(|step| step.label.as_str()).collect();
        let mut lines = vec![match inputs.is_empty() {
            true => format!("{} at the start", self.summary),
            false => format!("{} after: {}", self.summary, inputs.join(", ")),
        }];

        let shown = &trace[trace.len().saturating_sub(MAX_STEPS_SHOWN)..];
        let width = shown.iter().map(|step| step.label.chars().count()).max().unwrap_or(0);
        lines.extend((shown.len() < trace.len()).then(|| "  …".to_owned()));
        for TraceStep { label, configuration, .. } in shown {
            let leaves = configuration.leaves(chart);
            let leaves: Vec<_> = leaves.iter().map(|&leaf| chart[leaf].name.as_str()).collect();
            lines.push(format!("  {label:width$} => {}", leaves.join(", ")));
        }
        lines.extend(self.notes);
        lines.push(format!("help: {}", self.fix));
        Failure { claim, summary: self.summary, message: lines.join("\n"), trace }
    }
}

fn label(chart: &Chart, input: Input) -> String {
    match input {
        Input::Event(case) => chart.facts[case].label.clone(),
        Input::Timer(row) => {
            let repeats = matches!(&chart[row].trigger, Trigger::Timer(timer) if timer.repeats);
            let keyword = if repeats { "every" } else { "after" };
            let length = chart.facts[row].length.as_ref().map_or("", |length| &length.text);
            format!("{keyword}({length}) in {}", chart.source_name(row))
        }
        Input::Resume => "an outer machine's push and pop".to_owned(),
        Input::Start => "start".to_owned(),
        _ => "update".to_owned(),
    }
}

/// `` `A`, `B` and `C` ``
pub(super) fn list(mut names: Vec<&str>, conjunction: &str) -> String {
    let last = names.pop().unwrap_or_default();
    match names.is_empty() {
        true => format!("`{last}`"),
        false => format!("`{}` {conjunction} `{last}`", names.join("`, `")),
    }
}
