//! Turns the effects of a step into an [`Explanation`].

use super::{Call, Configuration, Effect, Explanation, Note, Outcome, Step, Tables};
use crate::table::{Kind, Table, Target, Trigger};

/// What is recorded of an event that has no name, and is not `Debug`.
const NAMELESS_EVENT: &str = "an event";

struct Narrator<'a> {
    step: Explanation,
    /// The event that began the step, as it was recorded.
    event: Option<&'a str>,
    tables: Tables<'a>,
    /// The innermost states that were entered, and not left again.
    arrivals: Vec<&'a str>,
}

/// One machine of those that took part in a step.
struct Scope<'a> {
    table: &'a Table,
    /// What its keys start with, if it has a place in the picture.
    prefix: Option<String>,
    before: Option<&'a Configuration>,
    after: Option<&'a Configuration>,
    depth: usize,
}

impl Explanation {
    /// Explains a step of the machine with this table.
    pub fn of<'a>(table: &'a Table, step: Step<'a>, tables: Tables<'a>) -> Self {
        let Step { call, effects, before, after } = step;
        let trigger = || first_trigger(table, effects, tables);
        let (event, effects) = match (call, effects) {
            (Call::Handle | Call::Update, [Effect::Event(event), rest @ ..]) => {
                (Some(&**event), rest)
            }
            _ => (None, effects),
        };
        let cause = match (call, event) {
            (Call::Start, _) => "start".to_owned(),
            (Call::Stop, _) => "stop".to_owned(),
            (Call::Notify, _) => "its outer state".to_owned(),
            (_, Some(NAMELESS_EVENT)) => trigger().unwrap_or(NAMELESS_EVENT.to_owned()),
            (_, Some(event)) => event.to_owned(),
            (_, None) => trigger().unwrap_or("time passes".to_owned()),
        };
        let outcome = if after.is_some() { Outcome::Nothing } else { Outcome::Interrupted };
        let step = Self { cause, outcome, ..Self::default() };
        let mut narrator = Narrator { step, event, tables, arrivals: Vec::new() };
        let scope = Scope { table, prefix: Some(String::new()), before, after, depth: 0 };
        narrator.effects(&scope, effects);
        narrator.configuration(&scope);
        Self { result: narrator.result(), ..narrator.step }
    }
}

impl<'a> Narrator<'a> {
    fn effects(&mut self, scope: &Scope<'a>, effects: &[Effect]) {
        for (position, effect) in effects.iter().enumerate() {
            match *effect {
                Effect::Event(ref event) => self.add(scope.note("event", event), Outcome::Nothing),
                Effect::Ignored => {
                    self.add(scope.note("ignored", "No row took it."), Outcome::Ignored)
                }
                Effect::Omitted => {
                    self.add(scope.note("remark", "The rest is left out."), Outcome::Nothing)
                }
                Effect::Refused(row) => self.add(scope.row("refused", row), Outcome::Refused),
                Effect::Row(row) => self.fire(scope, row),
                Effect::Enter(state) => self.pass(scope, "enter", state),
                Effect::Resume(state) => self.pass(scope, "resume", state),
                Effect::Exit(state) => self.pass(scope, "exit", state),
                Effect::Pause(state) => self.pass(scope, "pause", state),
                Effect::Inner(number, ref inner, host) => {
                    let host = host.or_else(|| scope.likely_host(number, &effects[..position]));
                    self.inner(scope, number, host, inner);
                }
            }
        }
    }

    fn add(&mut self, note: impl Into<Option<Note>>, outcome: Outcome) {
        self.step.notes.extend(note.into());
        self.step.outcome = self.step.outcome.max(outcome);
    }

    /// A row fires after its exits, but is told before them, as their reason.
    fn fire(&mut self, scope: &Scope, position: usize) {
        let is_exit = |note: &&Note| {
            matches!(note.kind, "exit" | "pause")
                || note.kind == "inner" && note.depth >= scope.depth
        };
        let exits = self.step.notes.iter().rev().take_while(is_exit).count();
        let exits = self.step.notes.split_off(self.step.notes.len() - exits);
        let defers = scope.table.rows.get(position).is_some_and(|row| row.target == Target::Defer);
        let outcome = if defers { Outcome::Deferred } else { Outcome::Handled };
        self.add(scope.row("row", position), outcome);
        self.step.notes.extend(exits);
    }

    /// A state is entered, resumed, exited or paused.
    fn pass(&mut self, scope: &Scope<'a>, kind: &'static str, position: usize) {
        let Some(state) = scope.table.states.get(position) else { return };
        self.arrivals.retain(|name| *name != state.name);
        if matches!(kind, "enter" | "resume") && !state.kind.has_children() {
            self.arrivals.push(&state.name);
        }
        let note = Note { key: scope.key(position), ..scope.note(kind, &state.name) };
        self.add(note, Outcome::Transitioned);
    }

    /// The machine with the table of this number, inside the state `host`, has had some effects.
    fn inner(&mut self, scope: &Scope<'a>, number: usize, host: Option<usize>, effects: &[Effect]) {
        let Some(table) = (self.tables)(number) else { return };
        let key = host.and_then(|host| scope.key(host));
        self.add(Note { key, ..scope.note("inner", &table.name) }, Outcome::Nothing);
        let effects = match effects {
            [Effect::Event(event)] if self.event == Some(event) => &[Effect::Ignored],
            [Effect::Event(event), rest @ ..] if self.event == Some(event) => rest,
            all => all,
        };
        self.effects(&scope.inside(host, table), effects);
    }

    fn configuration(&mut self, scope: &Scope<'a>) {
        let Some(Configuration { active, paused, inner }) = scope.after else { return };
        self.step.active.extend(active.iter().filter_map(|&state| scope.key(state)));
        self.step.paused.extend(paused.iter().filter_map(|&state| scope.key(state)));
        let is_active = |state: usize| active.binary_search(&state).is_ok();
        let outermost = active.first().and_then(|&state| scope.table.states.get(state));
        let is_running = outermost.is_some_and(|state| state.kind != Kind::Final);
        for (position, row) in scope.table.rows.iter().enumerate() {
            let is_polled = row.trigger == Trigger::Condition && row.source.is_none_or(is_active);
            let has_arrived = matches!(&row.target, Target::To(places) if places.iter().all(|place| is_active(place.state())));
            if is_running && is_polled && !has_arrived {
                self.step.waiting.extend(scope.row("waiting", position));
            }
        }
        for &(state, number, _) in inner {
            let Some(table) = (self.tables)(number) else { continue };
            let (first_active, first_waiting) = (self.step.active.len(), self.step.waiting.len());
            self.configuration(&Scope { depth: 0, ..scope.inside(Some(state), table) });
            // An inner machine does not know that its state is paused.
            if !is_active(state) {
                self.step.paused.extend(self.step.active.drain(first_active..));
                self.step.waiting.truncate(first_waiting);
            }
        }
    }

    fn result(&self) -> String {
        match self.step.outcome {
            Outcome::Nothing => String::new(),
            Outcome::Transitioned if !self.arrivals.is_empty() => {
                format!("→ {}", self.arrivals.join(", "))
            }
            Outcome::Transitioned if self.step.notes.iter().any(|note| note.kind == "pause") => {
                "paused".to_owned()
            }
            Outcome::Transitioned => "stopped".to_owned(),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}

impl<'a> Scope<'a> {
    fn key(&self, position: usize) -> Option<String> {
        self.prefix.as_ref().map(|prefix| format!("{prefix}{position}"))
    }

    fn note(&self, kind: &'static str, text: &str) -> Note {
        Note { kind, text: text.to_owned(), key: None, depth: self.depth }
    }

    fn row(&self, kind: &'static str, row: usize) -> Option<Note> {
        Some(Note { key: self.key(row), ..self.note(kind, &self.table.rows.get(row)?.brief()) })
    }

    /// The scope of a machine that this one calls, and that one of its states may hold.
    fn inside(&self, host: Option<usize>, table: &'a Table) -> Self {
        let prefix = host.and_then(|host| self.key(host)).map(|key| key + ".");
        let [before, after] = [self.before, self.after].map(|outer| {
            let inner = outer?.inner.iter().find(|(state, ..)| Some(*state) == host);
            inner.map(|(.., configuration)| configuration)
        });
        Self { table, prefix, before, after, depth: self.depth + 1 }
    }

    /// The state that holds a machine which the user's code has called, after these `earlier` effects.
    ///
    /// Only a state's own rows and its `update` hook can name its machine. So that is the source of the
    /// last row, or else a state whose machine has changed.
    fn likely_host(&self, number: usize, earlier: &[Effect]) -> Option<usize> {
        let source = earlier.iter().rev().find_map(|effect| match *effect {
            Effect::Row(row) => self.table.rows.get(row)?.source,
            _ => None,
        });
        let [before, after] =
            [self.before, self.after].map(|outer| outer.map_or(&[][..], |outer| &outer.inner));
        let hosts = after.iter().chain(before).filter(|(_, table, _)| *table == number);
        let is_unchanged = |host| before.contains(host) && after.contains(host);
        hosts.min_by_key(|&host| (Some(host.0) != source, is_unchanged(host))).map(|host| host.0)
    }
}

/// The timer or the condition of the first row that was tried.
fn first_trigger(table: &Table, effects: &[Effect], tables: Tables) -> Option<String> {
    effects.iter().find_map(|effect| match effect {
        Effect::Inner(number, inner, _) => first_trigger(tables(*number)?, inner, tables),
        Effect::Row(row) | Effect::Refused(row) => {
            let row = table.rows.get(*row)?;
            Some(row.trigger.text().or(row.guard.as_ref().map(|guard| format!("if {guard}")))?)
        }
        _ => None,
    })
}
