//! A plain breadth-first search of what a real machine does, beside what the checks say of it.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use fsm_model::{Chart, Claim, Report, StateId, check_within};
use fsm_runtime::Outcome;

use crate::subject::{CASES, Case, Input, Subject, View, compile};
use crate::world::{Fault, World, attempt};

/// A queue of deferred events, or events that raise each other, would make the search endless.
const MAX_CALLS: usize = 2_500;
const MAX_SCRIPTS: usize = 100;
/// The checks' own search is given up past this.
const MAX_MOVES: usize = 20_000;

pub const FRAME: Input = Input::Update(Duration::ZERO);
const INPUTS: [Input; 9] = [
    Input::Go,
    Input::Stop,
    Input::Key(0),
    Input::Key(1),
    Input::Key(3),
    Input::Key(9),
    Input::Tick,
    FRAME,
    Input::Update(Duration::from_millis(100)),
];

pub static SEARCHES: LazyLock<Vec<Search>> =
    LazyLock::new(|| CASES.iter().map(Search::new).collect());

pub struct Search {
    pub case: &'static Case,
    /// The machine's chart, with random claims.
    pub chart: Chart,
    pub report: Report,
    pub starts: Vec<Move>,
    /// Nearest to the start first.
    pub nodes: Vec<Node>,
    /// No limit cut it short.
    pub is_complete: bool,
}

pub struct Node {
    pub view: View,
    pub distance: usize,
    pub moves: Vec<(Input, Move)>,
}

/// One call, with one set of answers.
pub struct Move {
    /// `None` if the machine never settles.
    pub to: Option<usize>,
    pub outcome: Result<Outcome, Fault>,
    pub log: Vec<String>,
}

struct Searcher {
    search: Search,
    calls: usize,
    ids: HashMap<String, usize>,
    waiting: VecDeque<(usize, Box<dyn Subject>)>,
}

/// The chart of a machine, with random claims.
fn with_claims(case: &Case) -> Chart {
    let (mut chart, mut rng) = (compile(case.source()), Rng::with_seed(case.seed));
    chart.facts.claims.push(Claim::Exhaustive);
    for state in chart.ids() {
        let [a, b] = [(); 2].map(|()| rng.choice(chart.ids()).unwrap());
        chart.facts.claims.extend([
            Claim::Never { active: vec![state], inactive: vec![] },
            Claim::Never { active: vec![state, a], inactive: vec![] },
            Claim::Never { active: vec![state], inactive: vec![b] },
            Claim::TimesOut(state),
            Claim::CanAlwaysReach(vec![state]),
            Claim::CanAlwaysReach(vec![a, b]),
        ]);
    }
    chart
}

impl Search {
    fn new(case: &'static Case) -> Self {
        let chart = with_claims(case);
        let report = check_within(&chart, MAX_MOVES);
        let search =
            Self { case, chart, report, starts: Vec::new(), nodes: Vec::new(), is_complete: true };
        let mut searcher =
            Searcher { search, calls: 0, ids: HashMap::new(), waiting: VecDeque::new() };
        searcher.search.starts =
            searcher.moves(0, |world| ((case.start)(world), Ok(Outcome::Transitioned)));
        while searcher.calls < MAX_CALLS
            && let Some((node, machine)) = searcher.waiting.pop_front()
        {
            for input in INPUTS {
                let moves = searcher.moves(searcher.search.nodes[node].distance + 1, |world| {
                    let mut next = machine.copy();
                    world.count_event();
                    let outcome = next.give(input, world).unwrap();
                    (next, outcome)
                });
                searcher.search.nodes[node]
                    .moves
                    .extend(moves.into_iter().map(|made| (input, made)));
            }
        }
        searcher.search.is_complete &= searcher.waiting.is_empty();
        searcher.search
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        let later = self.nodes.iter().flat_map(|node| &node.moves);
        self.starts.iter().chain(later.map(|(_, made)| made))
    }

    pub fn is_in(&self, node: &Node, state: StateId) -> bool {
        node.view.active.contains(&self.chart[state].name.as_str())
    }

    /// Whether one of these hooks of a state ran in a move.
    pub fn ran(&self, made: &Move, hooks: &[&str], state: StateId) -> bool {
        let mut lines = made.log.iter().filter_map(|line| line.split_once(' '));
        lines.any(|(hook, name)| hooks.contains(&hook) && name == self.chart[state].name)
    }
}

impl Searcher {
    /// Makes a call with every script that it can tell apart.
    fn moves(
        &mut self,
        distance: usize,
        call: impl Fn(&World) -> (Box<dyn Subject>, Result<Outcome, Fault>),
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut scripts = VecDeque::from([Vec::new()]);
        while moves.len() < MAX_SCRIPTS
            && let Some(script) = scripts.pop_front()
        {
            let world = World::scripted(script.clone());
            let (to, outcome) = match attempt(|| call(&world)) {
                Ok((machine, outcome)) => (Some(self.reach(machine, distance)), outcome),
                Err(_) => (None, Ok(Outcome::Transitioned)),
            };
            for noes in 0..(world.answers_given.get() - script.len()).min(MAX_SCRIPTS) {
                scripts.push_back([&script[..], &vec![false; noes], &[true]].concat());
            }
            moves.push(Move { to, outcome, log: world.take_log() });
        }
        self.calls += moves.len();
        self.search.is_complete &= scripts.is_empty();
        moves
    }

    fn reach(&mut self, machine: Box<dyn Subject>, distance: usize) -> usize {
        let node = self.search.nodes.len();
        *self.ids.entry(format!("{machine:?}")).or_insert_with(|| {
            self.search.nodes.push(Node { view: machine.view(), distance, moves: Vec::new() });
            self.waiting.push_back((node, machine));
            node
        })
    }
}
