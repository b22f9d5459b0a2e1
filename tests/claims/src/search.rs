//! A plain breadth-first search of what a real machine does.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;
use std::time::Duration;

use fsm_runtime::Outcome;

use crate::subject::{CASES, Case, Dice, Endless, Input, Subject};

/// A queue of deferred events, or events that raise each other, would make the search endless.
const MAX_CALLS: usize = 2_500;
const MAX_SCRIPTS: usize = 100;

pub const FRAME: Input = Input::Update(Duration::ZERO);
pub const SECOND: Input = Input::Update(Duration::from_secs(1));
const INPUTS: [Input; 8] = [
    Input::Go,
    Input::Stop,
    Input::Key(0),
    Input::Key(1),
    Input::Key(3),
    Input::Key(9),
    FRAME,
    SECOND,
];

pub static SEARCHES: LazyLock<Vec<Search>> =
    LazyLock::new(|| CASES.iter().map(Search::new).collect());

pub struct Search {
    pub case: &'static Case,
    pub starts: Vec<Move>,
    /// Nearest to the start first.
    pub nodes: Vec<Node>,
    /// No limit cut it short.
    pub is_complete: bool,
}

pub struct Node {
    pub active: Vec<&'static str>,
    pub leaves: Vec<&'static str>,
    pub is_finished: bool,
    pub distance: usize,
    pub moves: Vec<(Input, Move)>,
}

/// One call, with one set of answers.
pub struct Move {
    /// `None` if the machine never settles.
    pub to: Option<usize>,
    pub outcome: Outcome,
    pub all_guards_failed: bool,
    pub fired: Vec<usize>,
    pub entered: Vec<&'static str>,
}

struct Searcher {
    search: Search,
    calls: usize,
    ids: HashMap<String, usize>,
    waiting: VecDeque<(usize, Box<dyn Subject>)>,
}

impl Search {
    fn new(case: &'static Case) -> Self {
        let mut searcher = Searcher {
            search: Self { case, starts: Vec::new(), nodes: Vec::new(), is_complete: true },
            calls: 0,
            ids: HashMap::new(),
            waiting: VecDeque::new(),
        };
        searcher.search.starts =
            searcher.moves(0, |dice| ((case.start)(dice), Outcome::Transitioned));
        while searcher.calls < MAX_CALLS
            && let Some((node, machine)) = searcher.waiting.pop_front()
        {
            for input in INPUTS {
                let distance = searcher.search.nodes[node].distance + 1;
                let moves = searcher.moves(distance, |dice| machine.after(input, dice));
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
}

impl Searcher {
    /// Makes a call with every script that it can tell apart.
    fn moves(
        &mut self,
        distance: usize,
        call: impl Fn(&Dice) -> (Box<dyn Subject>, Outcome),
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut scripts = VecDeque::from([Vec::new()]);
        while moves.len() < MAX_SCRIPTS
            && let Some(script) = scripts.pop_front()
        {
            let dice = Dice { script, ..Dice::default() };
            let (to, outcome) = match catch_unwind(AssertUnwindSafe(|| call(&dice))) {
                Ok((machine, outcome)) => (Some(self.reach(machine, distance)), outcome),
                Err(panic) if panic.is::<Endless>() => (None, Outcome::Ignored),
                Err(panic) => resume_unwind(panic),
            };
            for noes in 0..dice.flips.get() - dice.script.len() {
                scripts.push_back([&dice.script[..], &vec![false; noes], &[true]].concat());
            }
            let all_guards_failed = dice.script.is_empty();
            moves.push(Move {
                to,
                outcome,
                all_guards_failed,
                fired: dice.fired.take(),
                entered: dice.entered.take(),
            });
        }
        self.calls += moves.len();
        self.search.is_complete &= scripts.is_empty();
        moves
    }

    fn reach(&mut self, machine: Box<dyn Subject>, distance: usize) -> usize {
        let (key, node) = (format!("{machine:?}"), self.search.nodes.len());
        if let Some(&known) = self.ids.get(&key) {
            return known;
        }
        self.ids.insert(key, node);
        self.search.nodes.push(Node {
            active: machine.active(),
            leaves: machine.leaves(),
            is_finished: machine.is_finished(),
            distance,
            moves: Vec::new(),
        });
        self.waiting.push_back((node, machine));
        node
    }
}
