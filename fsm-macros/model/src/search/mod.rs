//! Every state that a machine can reach, and the shortest way to each.
//!
//! The graph holds every run of the real machine, and more where the compiler cannot know what the
//! user's code decides. So what no run of the graph does, the machine never does.

mod explore;
mod forks;
mod oracle;
mod plan;
mod starts;

use std::fmt;

use crate::{Chart, Configuration, Entry, Input, Overlap};
use explore::{Explorer, SearchState};
pub(crate) use forks::Forks;
pub(crate) use oracle::EveryAnswer;
pub(crate) use plan::Plan;

pub(crate) type NodeId = usize;

/// The limit that a machine is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The configurations that it settles in.
    Configurations,
    /// Those, with the ones that it passes as it settles.
    Nodes,
    /// The ways between them.
    Moves,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    configurations: usize,
    nodes: usize,
    moves: usize,
}

impl Limits {
    /// For a `checks` block. Few configurations can still have a vast number of ways between them.
    pub fn of_claims(moves: usize) -> Self {
        Self { configurations: 100_000, nodes: 500_000, moves: moves.min(5_000_000) }
    }

    /// For a search that nobody asked for, and that nobody should notice in an unoptimized macro.
    /// `None` if the table alone is too large for that.
    pub fn unnoticed(chart: &Chart) -> Option<Self> {
        const MOVES: usize = 3_000;
        /// Configurations times the inputs that each is looked at for.
        const LOOKS: usize = 30_000;
        let configurations = LOOKS / (chart.facts.cases.len() + 1).max(30);
        let is_vague =
            chart.facts.cases.iter().any(|case| matches!(case.overlap, Overlap::Unknown));
        (!is_vague && chart.rows.len() <= MOVES / 4 && chart.states.len() <= configurations / 2)
            .then_some(Self { configurations, nodes: MOVES, moves: MOVES })
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    /// The first is the machine before it starts.
    pub nodes: Vec<Node>,
    /// The settled nodes, nearest to the start first.
    settled: Vec<NodeId>,
    /// For each state, whether some run enters it.
    pub is_entered: Vec<bool>,
    /// For each row, whether some run fires it, or it defers or holds.
    pub is_used: Vec<bool>,
    /// Some of the configurations in which the queue overflowed.
    pub overflows: Vec<Configuration>,
}

pub(crate) struct Node {
    pub state: SearchState,
    pub edges: Vec<Edge>,
    /// The last edge of the shortest way here: its node, and its input.
    came_by: Option<(NodeId, Input)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    to: u32,
    /// It means nothing if the edge leaves a node that is not settled.
    pub input: Input,
    /// The payload was taken to match a pattern other than the input's own.
    is_guess: bool,
}

impl Edge {
    pub fn to(self) -> NodeId {
        self.to as usize
    }
}

impl Graph {
    pub fn explore(
        chart: &Chart,
        plan: &Plan,
        starts: &[Entry],
        limits: Limits,
    ) -> Result<Self, Limit> {
        Explorer::new(chart, plan, limits).explore(starts)
    }

    /// Breadth first over the settled nodes, following each step to its ends before the next.
    pub fn find_shortest_ways(&mut self) {
        let mut under_way = vec![0];
        let mut expanded = 0;
        loop {
            let from = match under_way.pop() {
                Some(node) => node,
                None if expanded == self.settled.len() => return,
                None => {
                    expanded += 1;
                    self.settled[expanded - 1]
                }
            };
            let edges = std::mem::take(&mut self.nodes[from].edges);
            let first_new = under_way.len();
            for edge in &edges {
                let to = &mut self.nodes[edge.to()];
                if to.came_by.is_none() {
                    to.came_by = Some((from, edge.input));
                    if to.state.is_settled() { &mut self.settled } else { &mut under_way }
                        .push(edge.to());
                }
            }
            // The earlier input should come first, and this is a stack.
            under_way[first_new..].reverse();
            self.nodes[from].edges = edges;
        }
    }

    /// The configurations, nearest to the start first. The shortest ways must have been found.
    pub fn settled(&self) -> impl Iterator<Item = (NodeId, &Configuration)> {
        self.settled.iter().map(|&node| (node, &self.nodes[node].state.configuration))
    }

    /// Whether some path of the allowed edges leads from each node to a goal.
    pub fn leading_to(
        &self,
        is_goal: &dyn Fn(&Node) -> bool,
        is_allowed: &dyn Fn(&Node, Input) -> bool,
    ) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        let mut leads = vec![false; self.nodes.len()];
        let mut waiting = Vec::new();
        for (from, node) in self.nodes.iter().enumerate() {
            if is_goal(node) {
                leads[from] = true;
                waiting.push(from);
                continue;
            }
            for edge in &node.edges {
                if !node.state.is_settled() || is_allowed(node, edge.input) {
                    sources[edge.to()].push(from);
                }
            }
        }
        while let Some(node) = waiting.pop() {
            for &source in &sources[node] {
                if !leads[source] {
                    leads[source] = true;
                    waiting.push(source);
                }
            }
        }
        leads
    }

    /// The shortest way to a settled node: each input, and what the machine then settles in.
    pub fn trace(&self, end: NodeId) -> Vec<(Input, &Configuration)> {
        let mut steps = Vec::new();
        let mut node = end;
        let mut result = end;
        while let Some((from, input)) = self.nodes[node].came_by {
            if from == 0 || self.nodes[from].state.is_settled() {
                steps.push((input, &self.nodes[result].state.configuration));
                result = from;
            }
            node = from;
        }
        steps.reverse();
        steps
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Configurations => "more than 100,000 configurations",
            Self::Nodes => {
                "more than 500,000 configurations, counting those that it passes as it settles"
            }
            Self::Moves => "more than 5,000,000 moves between its configurations",
        })
    }
}
