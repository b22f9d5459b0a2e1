//! The rows of a random machine.

use crate::writer::Writer;

/// Enough rows for events that the emitter uses routes, even if a few are against the rules.
const ROUTED: usize = 18;

/// What a row shares with its `else` rows.
#[derive(Default)]
struct Head {
    /// `None` for `_`.
    source: Option<usize>,
    attribute: String,
    trigger: String,
    is_event: bool,
}

impl Writer {
    /// One row for each line, from this one on.
    pub fn rows(&mut self, first_line: usize) -> Vec<String> {
        let states = self.states.len();
        let is_sparse = self.is_inner() || self.one_in(6);
        let count = if is_sparse { states } else { self.rng.usize(states + 2..=2 * states + 2) };
        let mut heads: Vec<_> = (0..count).map(|position| self.head(position)).collect();
        while self.features.has_routes && heads.iter().filter(|it| it.is_event).count() < ROUTED {
            heads.extend(Some(self.head(heads.len())).filter(|head| head.is_event));
        }
        let mut rows = Vec::from_iter(self.endless_loop(first_line));
        for _ in 0..2 {
            rows.extend(self.doubtful_row(first_line + rows.len()));
        }
        for head in &heads {
            let above = self.lineage(head.source);
            let is_in_reach =
                |other: &Head| other.source.is_none_or(|source| above.contains(&source));
            let named = |&at: &usize| !heads[at].attribute.is_empty() && is_in_reach(&heads[at]);
            let timers: Vec<_> = (0..count).filter(named).collect();

            let moved =
                head.source.filter(|&source| self.states[source].has_field && self.one_in(4));
            let (tail, mut can_refuse) = self.tail(head, moved, &timers, first_line + rows.len());
            let mut sources =
                head.source.map_or("_".to_owned(), |source| self.states[source].name.clone());
            match moved {
                Some(source) => sources += &format!(" {{ f{source} }}"),
                None if head.is_event && head.source.is_some() && self.one_in(10) => {
                    sources += &format!(" | {}", self.any_state());
                }
                None => {}
            }
            let reenter =
                if tail.contains("=> ") && self.one_in(14) { "#[fsm(reenter)]" } else { "" };
            rows.push(format!("{} {reenter} {sources} {} {tail}", head.attribute, head.trigger));
            // Only those rows of a chain that exit the source would own its field.
            while can_refuse && moved.is_none() && self.one_in(3) {
                let tail;
                (tail, can_refuse) = self.tail(head, None, &timers, first_line + rows.len());
                rows.push(format!("else {tail}"));
            }
        }
        rows.extend(self.add_stray_states(first_line + rows.len()));
        rows
    }

    fn head(&mut self, position: usize) -> Head {
        let features = self.features;
        // A row from `_` would lead out of the trap.
        let source = self.one_of(&self.states_that(|state| !state.is_final));
        let source = source.filter(|_| features.has_trap || !self.one_in(12));
        let completing = self.states_that(|state| state.has_machine || !state.children.is_empty());
        let mut head = Head { source, ..Head::default() };
        match self.rng.u8(..14) {
            0..3 if features.has_conditions => {}
            3 | 4 if features.has_dones && !completing.is_empty() => {
                (head.source, head.trigger) = (self.one_of(&completing), "+ done".to_owned());
            }
            5..8 if features.has_timers => {
                let lengths = [
                    "100ms",
                    "100ms",
                    "100ms",
                    "200ms",
                    "200ms",
                    "220ms",
                    "0ms",
                    "w.length()",
                    "w.length()",
                ];
                let (word, length) = (self.one_of(&["after", "every"]), self.one_of(&lengths));
                head.trigger = format!("+ {}({})", word.unwrap(), length.unwrap());
                if self.one_in(3) {
                    head.attribute = format!("#[fsm(timer = t{position})]");
                }
            }
            8 | 9 if features.can_fail => {
                head.source = head.source.filter(|_| features.has_trap || self.rng.bool());
                head.trigger = format!("+ error({})", self.one_of(&["_", "Fault(0)"]).unwrap());
            }
            _ => (head.trigger, head.is_event) = (format!("+ {}", self.pattern()), true),
        }
        head
    }

    fn pattern(&mut self) -> &'static str {
        let patterns: &[_] = match self.is_inner() {
            true => &["MEvent::Go", "MEvent::Stop", "MEvent::Key(_)", "MEvent::Tick"],
            false if self.features.has_raises && self.one_in(5) => &["Tick"],
            false => &[
                "Go",
                "Go",
                "Go",
                "Stop",
                "Stop",
                "Go | Stop",
                "Key(0)",
                "Key(1 | 2)",
                "Key(3..=4)",
                "Key(_n)",
                "_",
            ],
        };
        self.one_of(patterns).unwrap()
    }

    /// All that follows the trigger, and whether that can refuse.
    fn tail(
        &mut self,
        head: &Head,
        moved: Option<usize>,
        timers: &[usize],
        line: usize,
    ) -> (String, bool) {
        let label = format!("{}:{line}", self.name);
        let guard = self.guard(&label, head.trigger.is_empty());
        if head.is_event && self.features.has_defers && self.one_in(5) {
            return (format!("{guard} => defer;"), !guard.is_empty());
        }
        let target = self.target(head.source, moved, &label);
        let can_refuse =
            !guard.is_empty() || ["push", "pop", "w.score"].iter().any(|it| target.contains(it));
        if !self.features.has_all_hooks && !target.is_empty() && self.rng.bool() {
            return (format!("{guard} {target};"), can_refuse);
        }
        let change = match (self.one_of(timers), self.rng.u8(..8)) {
            (Some(timer), 0) => format!("restart!(t{timer});"),
            (Some(timer), 1) => format!("restart!(t{timer}, 100ms);"),
            (Some(timer), 2) => format!("cancel!(t{timer});"),
            _ => String::new(),
        };
        let (raise, work) = (self.raise(6), self.work(&format!("row {label}")));
        (format!("{guard} {target} do {{ {change} {raise} {work} }};"), can_refuse)
    }

    fn guard(&mut self, label: &str, is_condition: bool) -> String {
        let (a, b) = (self.any_state(), self.any_state());
        let asked = self.wait(format!("w.guard({label:?})"));
        match self.rng.u8(..if is_condition { 11 } else { 22 }) {
            0..3 => format!("if {asked}"),
            3 => format!("if is_in!({a}) || !is_in!({b})"),
            4 => format!("if !(is_in!({a}) && is_in!({b})) && {asked}"),
            5 => format!("if is_in!({a})"),
            6 => format!("if {}on", if self.rng.bool() { "!" } else { "" }),
            7 => format!("if let Some(_taken) = w.take({label:?})"),
            8 | 9 if self.features.can_fail => format!("if w.guard_or_fail({label:?})?"),
            _ => String::new(),
        }
    }

    fn target(&mut self, source: Option<usize>, moved: Option<usize>, label: &str) -> String {
        let has_stacks = self.features.has_stacks;
        match self.rng.u8(..20) {
            0 | 1 => String::new(),
            kind @ (2 | 3) => {
                let choice = if kind == 2 { "best" } else { "weighted(0.0)" };
                let [a, b] = [(); 2].map(|()| self.destination(moved));
                format!(
                    "=> {choice} {{ w.score({label:?}, 0) => {a}, w.score({label:?}, 1) => {b} }}"
                )
            }
            4..9 if has_stacks => {
                // A pushed state must be the outermost that the row enters.
                let above = self.lineage(source);
                let near = self
                    .states_that(|state| state.parent.is_none_or(|parent| above.contains(&parent)));
                let state = self.one_of(&near).unwrap();
                format!("=> push {}", self.fork(state).unwrap_or_else(|| self.place(state, None)))
            }
            9..13 if has_stacks => "=> pop".to_owned(),
            _ => format!("=> {}", self.destination(moved)),
        }
    }

    fn destination(&mut self, moved: Option<usize>) -> String {
        let state = self.rng.usize(..self.states.len());
        self.fork(state).unwrap_or_else(|| self.place(state, moved))
    }

    /// Sometimes, a fork into two regions of this state.
    fn fork(&mut self, state: usize) -> Option<String> {
        if !self.states[state].is_parallel || self.one_in(3) {
            return None;
        }
        let [a, b] = [0, 1].map(|region| {
            let region = self.states[state].children[region];
            let inside = self.one_of(&self.states[region].children.clone());
            self.place(inside.unwrap_or(region), None)
        });
        Some(format!("({a}, {b})"))
    }

    fn place(&mut self, id: usize, moved: Option<usize>) -> String {
        let (roll, state) = (self.rng.u8(..5), &self.states[id]);
        let place = match roll {
            0 if !state.children.is_empty() => format!("history({})", state.name),
            1 if !state.children.is_empty() => format!("deep_history({})", state.name),
            _ => state.name.clone(),
        };
        match moved {
            _ if !state.has_field => place,
            Some(source) => format!("{place} {{ f{id}: f{source} }}"),
            None if self.one_in(3) => format!("{place} {{ f{id}: w.token() }}"),
            None => place,
        }
    }

    pub fn any_state(&mut self) -> String {
        self.states[self.rng.usize(..self.states.len())].name.clone()
    }
}
