//! Writes one random state chart as source code for each contender, so that all do the same work.

mod libraries;
mod plain;

use std::iter::successors;

/// A way to write a state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Fsm,
    Statig,
    /// Flat charts only.
    Smlang,
    /// Flat charts without hooks only.
    RustFsm,
    /// One `match`, with each row's exits and entries written out.
    Match,
    /// The State pattern: a trait, and a boxed value for each state.
    Boxed,
}

/// What a chart's states do as they are entered and exited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hooks {
    None,
    Plain,
    /// For [`Style::Fsm`] and [`Style::Statig`] only.
    Async,
    /// Each state has a field too, which its hooks and its children's use. For [`Style::Fsm`] and
    /// [`Style::Match`] only.
    Fields,
}

/// States `S0`, `S1`… with parents before their children, and events `E0`, `E1`…
pub struct Chart {
    parents: Vec<Option<usize>>,
    events: usize,
    rows: Vec<Row>,
    hooks: Hooks,
}

/// Its target is a leaf outside its source, a case on which all the libraries agree.
#[derive(Clone, Copy)]
struct Row {
    source: usize,
    event: usize,
    target: usize,
}

/// The part of a machine's source that differs between styles.
struct Parts {
    items: String,
    /// The path of the events' enum.
    event: &'static str,
    /// Statements that make `machine`, and may use `tally`.
    start: String,
    /// A statement that gives it `event`.
    handle: String,
    /// The number of its leaf state.
    leaf: String,
    /// Where the hooks have left their sums.
    tally: &'static str,
}

impl Chart {
    /// A chart with `levels[0]` states at the top, each with `levels[1]` children, and so on.
    ///
    /// Each leaf has `rows` rows, and each parent one, for an event that its children leave to it.
    pub fn random(levels: &[usize], events: usize, rows: usize, hooks: Hooks) -> Self {
        Self::seeded(1, levels, events, rows, hooks)
    }

    /// Another such chart for each seed.
    pub fn seeded(seed: u64, levels: &[usize], events: usize, rows: usize, hooks: Hooks) -> Self {
        let mut chart = Self { parents: Vec::new(), events, rows: Vec::new(), hooks };
        chart.add_states(None, levels);
        let leaves = chart.leaves();
        let mut rng = fastrand::Rng::with_seed(seed);
        for source in chart.states() {
            let outside = |leaf: &usize| !chart.path(*leaf).contains(&source);
            let (before, after): (Vec<_>, _) =
                leaves.iter().copied().filter(outside).partition(|&leaf| leaf < source);
            let targets = [after, before].concat();
            let taken = if chart.is_leaf(source) {
                rng.choose_multiple(0..events + 1 - levels.len(), rows)
            } else {
                vec![events - chart.path(source).len()]
            };
            for (row, event) in taken.into_iter().enumerate() {
                // Each state's first row leads to the next leaf, so that all can be reached.
                let target = targets[if row == 0 { 0 } else { rng.usize(..targets.len()) }];
                chart.rows.push(Row { source, event, target });
            }
        }
        chart
    }

    /// Gives the last row another target. In a large chart that changes the length of the source, as
    /// most edits do, and so moves the end of a macro call.
    pub fn edit(&mut self) {
        let far = self.parents.len() - 2;
        let row = self.rows.last_mut().expect("a chart has rows");
        row.target = if row.target == far { 0 } else { far };
    }

    /// The body of a module with `EVENTS`, and `run`, which handles events and gives a checksum.
    pub fn source(&self, style: Style) -> String {
        let Parts { items, event, start, handle, leaf, tally } = match style {
            Style::Fsm => libraries::fsm(self),
            Style::Statig => libraries::statig(self),
            Style::Smlang => libraries::smlang(self),
            Style::RustFsm => libraries::rust_fsm(self),
            Style::Match => plain::one_match(self),
            Style::Boxed => plain::boxed(self),
        };
        let all = each(0..self.events, |number| format!("{event}::E{number},"));
        let asyncness = self.asyncness();
        format!(
            "{items}
            pub const EVENTS: &[{event}] = &[{all}];

            pub {asyncness} fn run(events: &[{event}]) -> u64 {{
                let mut tally = [0_u64; 4];
                {start}
                let mut sum = 0_u64;
                for chunk in events.chunks(1024) {{
                    for &event in chunk {{
                        {handle}
                    }}
                    sum = sum.wrapping_mul(31).wrapping_add({leaf});
                }}
                {tally}.iter().fold(sum, |sum, cell| sum.rotate_left(9) ^ cell)
            }}"
        )
    }

    fn add_states(&mut self, parent: Option<usize>, levels: &[usize]) {
        let Some((&count, below)) = levels.split_first() else {
            return;
        };
        for _ in 0..count {
            self.parents.push(parent);
            self.add_states(Some(self.parents.len() - 1), below);
        }
    }

    fn states(&self) -> std::ops::Range<usize> {
        0..self.parents.len()
    }

    fn is_leaf(&self, state: usize) -> bool {
        self.parents.get(state + 1) != Some(&Some(state))
    }

    fn leaves(&self) -> Vec<usize> {
        self.states().filter(|&state| self.is_leaf(state)).collect()
    }

    /// The state and its ancestors, innermost first.
    fn path(&self, state: usize) -> Vec<usize> {
        successors(Some(state), |&state| self.parents[state]).collect()
    }

    fn rows_of(&self, state: usize) -> impl Iterator<Item = Row> {
        let first = self.rows.partition_point(|row| row.source < state);
        self.rows[first..].iter().copied().take_while(move |row| row.source == state)
    }

    fn asyncness(&self) -> &'static str {
        if self.hooks == Hooks::Async { "async" } else { "" }
    }

    fn enter(&self, state: usize) -> String {
        let parent = self.parents[state].and_then(|parent| self.field(parent));
        self.hook(2 * state) + &each(parent, |field| format!("*{field} += 1;"))
    }

    fn exit(&self, state: usize) -> String {
        self.hook(2 * state + 1)
            + &each(self.field(state), |field| format!("tally[3] ^= *{field};"))
    }

    /// The name of a state's field, which starts as the state's number.
    fn field(&self, state: usize) -> Option<String> {
        (self.hooks == Hooks::Fields).then(|| format!("level{}", self.path(state).len()))
    }

    /// Hooks differ in more than a constant, as real ones do, or a `match` would become a table.
    fn hook(&self, number: usize) -> String {
        let cell = format!("tally[{}]", number / 3 % 4);
        match (self.hooks, number % 3) {
            (Hooks::None, _) => String::new(),
            (_, 0) => format!("{cell} = {cell}.wrapping_add({});", number + 1),
            (_, 1) => format!("{cell} ^= {number};"),
            (_, _) => format!("{cell} = {cell}.rotate_left({});", number % 63 + 1),
        }
    }

    /// `text`, if the chart has hooks.
    fn if_hooks(&self, text: impl Into<String>) -> String {
        if self.hooks == Hooks::None { String::new() } else { text.into() }
    }

    fn event_names(&self) -> String {
        each(0..self.events, |event| format!("E{event},"))
    }

    fn event_enum(&self) -> String {
        format!("#[derive(Clone, Copy)] pub enum Event {{ {} }}", self.event_names())
    }
}

/// A line of source for each item.
fn each<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| line(item) + "\n").collect()
}
