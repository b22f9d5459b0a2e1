//! Writes a random machine. Its code tells the world `w` what it does, and asks it what to decide.

use fastrand::Rng;
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;

use crate::features::Features;
use crate::states::State;

/// The line of the source on which the first row stands. A row is known by its line.
const FIRST_ROW: usize = 3;

pub struct Writer {
    pub name: String,
    pub features: Features,
    pub rng: Rng,
    pub states: Vec<State>,
    /// The sources of the machines inside this one.
    pub inner: Vec<String>,
}

impl Writer {
    pub fn new(name: &str, features: Features, rng: Rng) -> Self {
        Self { name: name.to_owned(), features, rng, states: Vec::new(), inner: Vec::new() }
    }

    /// The sources of the inner machines, and then this one's.
    pub fn machines(mut self) -> Vec<String> {
        self.add_states(None, 0);
        let mut rows = self.rows(FIRST_ROW);
        let (states, observers) = (self.children(None), self.observers());
        // A random row may be against the rules, and one that goes can take others with it.
        loop {
            let source = self.source(&states, &rows, &observers);
            let Some(line) = first_error(&source) else {
                self.inner.push(source);
                return self.inner;
            };
            let later = rows.get_mut(line.wrapping_sub(FIRST_ROW)..).filter(|it| !it.is_empty());
            let later = later.unwrap_or_else(|| panic!("an error on line {line} of {source}"));
            let count = 1 + later[1..].iter().take_while(|row| row.starts_with("else")).count();
            later[..count].fill(String::new());
        }
    }

    pub fn is_inner(&self) -> bool {
        self.name != "M"
    }

    pub fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub fn one_of<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        self.rng.choice(items).cloned()
    }

    fn source(&self, states: &str, rows: &[String], observers: &str) -> String {
        let (name, features, rows) = (&self.name, self.features, rows.join("\n"));
        let only_if = |is_on: bool, text| if is_on { text } else { "" };
        let serde = only_if(features.format.is_some(), ", Serialize, Deserialize");
        let derive = format!("#[derive(Clone, Debug{serde})]");
        let tick = only_if(features.has_ticks, "#[fsm(tick = 50ms)]");
        let can = only_if(features.has_can, "#[fsm(can)]");
        // Few deferred events fill a short queue, but raised ones would overflow it with a panic.
        let queue = if features.has_raises { "#[fsm(queue = 64)]" } else { "#[fsm(queue = 2)]" };
        let queue = only_if(features.has_inline_queues, queue);
        let count = only_if(features.has_mut_context, ", count: &mut u32");
        let asyncness = only_if(features.is_async, "async");
        let output = only_if(features.can_fail, "-> Result<(), Fault>");
        let events = match self.is_inner() {
            true => "events = MEvent;".to_owned(),
            false => format!("{derive} events {{ Go, Stop, Key(u8), #[fsm(internal)] Tick }}"),
        };
        format!(
            "{derive} {tick} {can} {queue} pub {asyncness} machine {name}(w: &World, on: bool{count}) {output} {{ states {{ {states} }}\n\
             {events} transitions {{\n{rows}\n\
             }} observe {{ {observers} }} }}"
        )
    }

    fn observers(&mut self) -> String {
        let mut observers = Vec::new();
        for (head, subject) in [
            ("enter(id)", "id"),
            ("exit(id)", "id"),
            ("pause(id)", "id"),
            ("resume(id)", "id"),
            ("row(row)", "row.index"),
            ("refused(row)", "row.index"),
            ("transition(_, _)", "\"\""),
            ("event(_)", "\"\""),
            ("ignored(_)", "\"\""),
        ] {
            if self.features.has_observers && self.rng.bool() {
                let (name, raise) = (head.split('(').next().unwrap(), self.raise(12));
                observers.push(format!("{head} {{ {raise} w.observe({name:?}, {subject}); }}"));
            }
        }
        observers.join(" ")
    }

    /// The last statements of a hook or an action.
    pub fn work(&mut self, label: &str) -> String {
        let Features { can_fail, reads_clocks, has_mut_context, .. } = self.features;
        let count = if has_mut_context { "w.count(count);" } else { "" };
        let is_timed = reads_clocks && (label.starts_with("row") || label.starts_with("exit"));
        let clock = if is_timed { "w.read_clock(elapsed!());" } else { "" };
        match can_fail && self.one_in(4) {
            true => format!("{count} {clock} {}?;", self.wait(format!("w.run_or_fail({label:?})"))),
            false => format!("{count} {clock} {};", self.wait(format!("w.run({label:?})"))),
        }
    }

    /// An expression that, in an async machine, may be pending once before it gives its value.
    pub fn wait(&mut self, value: String) -> String {
        match self.features.is_async && !self.one_in(3) {
            true => format!("w.wait({value}).await"),
            false => value,
        }
    }

    /// A statement that may raise an event, once in so many times.
    pub fn raise(&mut self, times: u8) -> String {
        if !self.features.has_raises || !self.one_in(times) {
            return String::new();
        }
        let event = self.one_of(&["Go", "Stop", "Key(0)", "Tick", "Tick"]).unwrap();
        match self.rng.u8(..6) {
            _ if self.is_inner() => format!("raise!(MEvent::{event});"),
            0..3 => format!("raise!({event});"),
            3 => format!("while w.raises() {{ raise!({event}); }}"),
            _ => format!("if w.raises() {{ raise!({event}); }}"),
        }
    }
}

fn first_error(source: &str) -> Option<usize> {
    let mut errors = Errors::default();
    if let Some(machine) = fsm_syntax::parse(source.parse().unwrap(), &mut errors) {
        Resolved::new(&machine, &mut errors);
    }
    // In a machine that names no timer, these would be macros of the user's.
    let is_stray = |line: &str| line.contains("restart!") || line.contains("cancel!");
    let stray = source.lines().position(is_stray).filter(|_| !source.contains("timer ="));
    errors.iter().next().map(|error| error.span().start().line).or(stray.map(|line| line + 1))
}
