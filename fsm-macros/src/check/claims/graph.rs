//! Every moment that a machine can reach, and the shortest way to each.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt;

use super::model::Model;
use super::moment::Moment;

const MAX_CONFIGURATIONS: usize = 100_000;
/// Few configurations can still have a vast number of ways between them.
const MAX_MOMENTS: usize = 500_000;
const MAX_MOVES: usize = 5_000_000;

pub type NodeId = usize;

/// The limit that a machine is past.
pub enum Limit {
    Configurations,
    Moments,
    Moves,
}

pub struct Graph {
    /// The start is first.
    nodes: Vec<Node>,
    /// The settled nodes, nearest to the start first.
    settled: Vec<NodeId>,
}

struct Node {
    moment: Moment,
    is_settled: bool,
    /// Where it leads, with the input that it takes if it is settled.
    edges: Vec<(u32, u32)>,
    /// The last edge of the shortest way here: its node, and its input.
    came_by: Option<(NodeId, usize)>,
}

struct Search<'m> {
    model: &'m Model<'m, 'm>,
    nodes: Vec<Node>,
    ids: HashMap<Moment, NodeId>,
    /// A stack: going deep finds new moments fastest, and so a machine that is too large.
    waiting: Vec<NodeId>,
    configurations: usize,
    moves: usize,
}

impl Graph {
    pub fn explore(model: &Model) -> Result<Self, Limit> {
        let mut search = Search {
            model,
            nodes: Vec::new(),
            ids: HashMap::new(),
            waiting: Vec::new(),
            configurations: 0,
            moves: 0,
        };
        search.reach(model.start())?;
        while let Some(node) = search.waiting.pop() {
            search.nodes[node].edges = search.edges_of(node)?;
        }
        let mut graph = Self { nodes: search.nodes, settled: Vec::new() };
        graph.find_shortest_ways();
        Ok(graph)
    }

    /// Breadth first over the settled nodes, following each step to its ends before the next.
    fn find_shortest_ways(&mut self) {
        let mut is_seen = vec![false; self.nodes.len()];
        is_seen[0] = true;
        let mut under_way = Vec::new();
        match self.nodes[0].is_settled {
            true => self.settled.push(0),
            false => under_way.push(0),
        }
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
            for &(to, input) in &edges {
                let to = to as usize;
                if !is_seen[to] {
                    is_seen[to] = true;
                    self.nodes[to].came_by = Some((from, input as usize));
                    match self.nodes[to].is_settled {
                        true => self.settled.push(to),
                        false => under_way.push(to),
                    }
                }
            }
            self.nodes[from].edges = edges;
        }
    }

    /// The configurations, nearest to the start first.
    pub fn settled(&self) -> impl Iterator<Item = (NodeId, &Moment)> {
        self.settled.iter().map(|&node| (node, &self.nodes[node].moment))
    }

    /// Whether some path leads from each node to a goal.
    pub fn leading_to(&self, is_goal: impl Fn(&Moment) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for &(to, _) in &node.edges {
                sources[to as usize].push(from);
            }
        }
        let mut leads: Vec<_> = self.nodes.iter().map(|node| is_goal(&node.moment)).collect();
        let mut waiting: Vec<_> = (0..leads.len()).filter(|&node| leads[node]).collect();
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

    /// The shortest way to a settled node: each input, and what it settles in. The start has none.
    pub fn trace(&self, end: NodeId) -> Vec<(Option<usize>, &Moment)> {
        let mut steps = vec![(None, &self.nodes[end].moment)];
        let mut node = end;
        while let Some((from, input)) = self.nodes[node].came_by {
            if self.nodes[from].is_settled {
                let later = steps.len() - 1;
                steps[later].0 = Some(input);
                steps.push((None, &self.nodes[from].moment));
            }
            node = from;
        }
        steps.reverse();
        steps
    }
}

impl Search<'_> {
    fn edges_of(&mut self, node: NodeId) -> Result<Vec<(u32, u32)>, Limit> {
        let (model, from) = (self.model, self.nodes[node].moment.clone());
        let mut edges = Vec::new();
        let mut add = |moment, input: usize| {
            edges.push((self.reach(moment)? as u32, input as u32));
            Ok(())
        };
        if !model.is_settled(&from) {
            model.settle(&from, &mut |moment| add(moment, 0))?;
        } else if !model.is_finished(&from) {
            for (id, input) in model.inputs[..model.outside_inputs].iter().enumerate() {
                model.give(&from, input, &mut |moment| add(moment, id))?;
            }
        }
        Ok(edges)
    }

    fn reach(&mut self, moment: Moment) -> Result<NodeId, Limit> {
        self.moves += 1;
        if self.moves > MAX_MOVES {
            return Err(Limit::Moves);
        }
        let vacant = match self.ids.entry(moment) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        let (node, is_settled) = (self.nodes.len(), self.model.is_settled(vacant.key()));
        self.configurations += usize::from(is_settled);
        if self.configurations > MAX_CONFIGURATIONS {
            return Err(Limit::Configurations);
        }
        if node == MAX_MOMENTS {
            return Err(Limit::Moments);
        }
        self.nodes.push(Node {
            moment: vacant.key().clone(),
            is_settled,
            edges: Vec::new(),
            came_by: None,
        });
        self.waiting.push(node);
        Ok(*vacant.insert(node))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Configurations => "more than 100,000 configurations",
            Self::Moments => {
                "more than 500,000 configurations, counting those that it passes as it settles"
            }
            Self::Moves => "more than 5,000,000 moves between its configurations",
        })
    }
}
