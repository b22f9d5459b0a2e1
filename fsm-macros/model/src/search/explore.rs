//! Builds the graph, by running each round of the step with every answer.

use std::collections::hash_map::{Entry as MapEntry, HashMap};
use std::hash::{Hash, Hasher};

use super::{Edge, EveryAnswer, Graph, Limit, Limits, Node, NodeId, Plan};
use crate::step::{Mark, Pass, Signal, Step};
use crate::{CaseId, Chart, Configuration, Entry, Input, Outcome, insert_sorted};

/// How many copies of one thing may wait before the search gives up on their order and number.
const MAX_COPIES: usize = 2;
/// How many overflowing queues are kept for `endless_loop` to look at.
const MAX_OVERFLOWS: usize = 4;

/// All that the search knows of a machine at one point of a run.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct SearchState {
    pub configuration: Configuration,
    /// The step has ended.
    is_settled: bool,
    /// Signals that multiply would make the queue endless. So once it overflows they are kept here,
    /// and any of them may come, in any order, until the step ends.
    unbounded: Vec<Signal>,
    /// The internal events that are deferred, sorted. Other deferred events are forgotten: when one
    /// comes back the machine has settled, so it does only what it could do from outside.
    deferred: Vec<CaseId>,
}

impl Hash for SearchState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.configuration.hash(hasher);
        if !(self.unbounded.is_empty() && self.deferred.is_empty()) {
            (&self.unbounded, &self.deferred).hash(hasher);
        }
    }
}

pub(super) struct Explorer<'e> {
    chart: &'e Chart,
    plan: &'e Plan,
    limits: Limits,
    oracle: EveryAnswer<'e>,
    graph: Graph,
    ids: HashMap<SearchState, NodeId>,
    /// A stack: going deep finds new states fastest, and so a machine that is too large.
    waiting: Vec<NodeId>,
    configurations: usize,
    moves: usize,
}

impl<'e> Explorer<'e> {
    pub fn new(chart: &'e Chart, plan: &'e Plan, limits: Limits) -> Self {
        Self {
            chart,
            plan,
            limits,
            oracle: EveryAnswer::new(chart, plan),
            graph: Graph::default(),
            ids: HashMap::new(),
            waiting: Vec::new(),
            configurations: 0,
            moves: 0,
        }
    }

    pub fn explore(mut self, starts: &[Entry]) -> Result<Graph, Limit> {
        let unstarted = SearchState {
            configuration: Configuration::new(self.chart),
            is_settled: false,
            unbounded: Vec::new(),
            deferred: Vec::new(),
        };
        let mut edges = Vec::new();
        self.graph.nodes.push(Node { state: unstarted.clone(), edges: Vec::new(), came_by: None });
        for start in starts {
            self.each_run(&unstarted, Input::Start, &mut edges, &|step, _| {
                step.enter(start, &[]);
                Outcome::Transitioned
            })?;
        }
        self.graph.nodes[0].edges = edges;

        while let Some(node) = self.waiting.pop() {
            let from = self.graph.nodes[node].state.clone();
            self.graph.nodes[node].edges =
                if from.is_settled() { self.apply_inputs(&from)? } else { self.settle(&from)? };
        }
        (self.graph.is_entered, self.graph.is_used) = (self.oracle.is_entered, self.oracle.is_used);
        Ok(self.graph)
    }

    fn apply_inputs(&mut self, from: &SearchState) -> Result<Vec<Edge>, Limit> {
        let mut edges = Vec::new();
        let mut inputs = self.plan.inputs.as_slice();
        while let &[input, ref rest @ ..] = inputs
            && !from.configuration.is_finished
        {
            inputs = rest;
            if self.can_happen(&from.configuration, input) {
                self.each_run(from, input, &mut edges, &|step, _| match input {
                    Input::Event(_) => step.apply(input),
                    _ => step.apply(input).max(Outcome::Handled),
                })?;
            }
        }
        for &case in from.deferred.iter().filter(|_| !from.configuration.is_finished) {
            self.each_run(
                &from.without_deferred(case),
                Input::Event(case),
                &mut edges,
                &|step, _| step.handle(case).max(Outcome::Handled),
            )?;
        }
        // What another pattern's row does should be put down to that pattern in a trace.
        if edges.iter().any(|edge| edge.is_guess) {
            let guesses;
            (guesses, edges) = edges.into_iter().partition(|edge| edge.is_guess);
            edges.extend(guesses);
        }
        Ok(edges)
    }

    fn can_happen(&self, configuration: &Configuration, input: Input) -> bool {
        let chart = self.chart;
        let plan = self.plan;
        match input {
            // From outside, only the observers see it.
            Input::Event(case) if chart.facts.is_internal(case) => {
                chart.queues(chart.facts.observers.event)
                    || chart.queues(chart.facts.observers.ignored)
            }
            Input::Event(case) => {
                let offers = chart.offers().of_event(chart, case);
                plan.ignoring_matters || !chart.skip_inactive(configuration, offers).is_empty()
            }
            Input::Timer(row) => {
                let came_due = |row| configuration.has(Mark::CameDue(row));
                configuration.is_active(chart[row].source)
                    && (!came_due(row) || chart[row].timer().is_some_and(|timer| timer.repeats))
                    && plan.earlier_timers[row.index()].iter().all(|&earlier| came_due(earlier))
            }
            _ => true,
        }
    }

    fn settle(&mut self, from: &SearchState) -> Result<Vec<Edge>, Limit> {
        let mut edges = Vec::new();
        let round = |step: &mut Step, is_settled: &mut bool| {
            *is_settled = !step.settle_once();
            Outcome::Handled
        };
        self.each_run(from, Input::Update, &mut edges, &round)?;
        for &signal in &from.unbounded {
            let mut from = from.clone();
            from.configuration.queue.push(signal);
            self.each_run(&from, Input::Update, &mut edges, &round)?;
        }
        Ok(edges)
    }

    /// Adds an edge for each way that `round` can go.
    fn each_run(
        &mut self,
        from: &SearchState,
        input: Input,
        edges: &mut Vec<Edge>,
        round: &dyn Fn(&mut Step, &mut bool) -> Outcome,
    ) -> Result<(), Limit> {
        loop {
            self.moves += 1;
            if self.moves > self.limits.moves {
                return Err(Limit::Moves);
            }
            let mut to = from.clone();
            let mut is_settled = false;
            let mut step = Step::new(self.chart, &mut to.configuration, &mut self.oracle);
            let outcome = round(&mut step, &mut is_settled);
            if !is_settled && from.unbounded.is_empty() && !step.may_continue() {
                step.rest();
                is_settled = true;
            }
            to.is_settled = is_settled;
            // An event that changes nothing only lets the machine settle, as an `update` does.
            if outcome != Outcome::Ignored
                || self.plan.ignoring_matters
                || to.configuration != from.configuration
            {
                self.simplify(&mut to);
                let to = self.reach(to)? as u32;
                edges.push(Edge { to, input, is_guess: self.oracle.guessed_payload });
            }
            if !self.oracle.advance() {
                return Ok(());
            }
        }
    }

    /// Forgets what would only tell equal states apart, or make them endless in number.
    fn simplify(&mut self, state: &mut SearchState) {
        let facts = &self.chart.facts;
        let configuration = &mut state.configuration;
        configuration.pass = Pass::default();
        configuration.unmark(|mark| match mark {
            Mark::Fired(row) | Mark::CameDue(row) => !self.plan.is_noted[row.index()],
            _ => false,
        });
        while let Some(case) = configuration.deferred.pop() {
            if facts.is_internal(case) && copies(&state.deferred, case) < MAX_COPIES {
                state.deferred.insert(state.deferred.partition_point(|&it| it < case), case);
            }
        }
        if state.is_settled {
            state.unbounded.clear();
        } else if !state.unbounded.is_empty() || overflows(&configuration.queue) {
            if state.unbounded.is_empty() && self.graph.overflows.len() < MAX_OVERFLOWS {
                self.graph.overflows.push(configuration.clone());
            }
            while let Some(signal) = configuration.queue.pop() {
                insert_sorted(&mut state.unbounded, signal);
            }
        }
    }

    fn reach(&mut self, state: SearchState) -> Result<NodeId, Limit> {
        let vacant = match self.ids.entry(state) {
            MapEntry::Occupied(known) => return Ok(*known.get()),
            MapEntry::Vacant(vacant) => vacant,
        };
        let node = self.graph.nodes.len();
        self.configurations += usize::from(vacant.key().is_settled());
        if self.configurations > self.limits.configurations {
            return Err(Limit::Configurations);
        }
        if node > self.limits.nodes {
            return Err(Limit::Nodes);
        }
        self.graph.nodes.push(Node {
            state: vacant.key().clone(),
            edges: Vec::new(),
            came_by: None,
        });
        self.waiting.push(node);
        Ok(*vacant.insert(node))
    }
}

impl SearchState {
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// This state as a deferred internal event comes back.
    fn without_deferred(&self, case: CaseId) -> Self {
        let mut rest = self.clone();
        if copies(&self.deferred, case) < MAX_COPIES {
            rest.deferred.retain(|&deferred| deferred != case);
        }
        rest
    }
}

fn copies<T: PartialEq>(items: &[T], item: T) -> usize {
    items.iter().filter(|&other| *other == item).count()
}

fn overflows(queue: &[Signal]) -> bool {
    queue.len() > MAX_COPIES && queue.iter().any(|&signal| copies(queue, signal) > MAX_COPIES)
}
