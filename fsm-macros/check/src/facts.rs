//! Fills in the model's facts from the user's tokens.

use fsm_model::{
    Claim, CodeId, Event, EventId, Facts, Hooks, InnerMachine, Length, Level, Levels, Lint,
    Observers, ROOT, RowFacts, RowId, StateFacts, StateId,
};
use fsm_syntax::errors::Errors;
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{Attributes, ClaimKind, Events, Hook, Trigger, text};

use crate::cases::Cases;
use crate::code::Role;
use crate::formula::Flags;
use crate::patterns::is_irrefutable;

pub struct Gatherer<'c, 'a> {
    pub chart: &'c Resolved<'a>,
    pub facts: Facts,
    pub cases: Cases<'a>,
    flags: Flags<'a>,
}

pub fn gather(chart: &Resolved, errors: &mut Errors) -> Facts {
    let mut facts = Facts::default();
    facts.queue_capacity = chart.machine.attrs.queue;
    let cases = Cases::new(chart, &mut facts);
    let mut gatherer = Gatherer { chart, facts, cases, flags: Flags::new(chart) };
    gatherer.add_events();
    // Code raises cases, so all the patterns come first.
    chart.row_ids().for_each(|row| gatherer.add_pattern(row));
    gatherer.cases.compare(chart, &mut gatherer.facts);
    chart.row_ids().for_each(|row| gatherer.add_row_code(row));
    chart.subtree(ROOT).iter().for_each(|state| gatherer.add_state(state));
    gatherer.add_observers();

    let mut facts = gatherer.facts;
    for change in facts.code.iter().flat_map(|code| &code.timer_changes) {
        if let Some(length) = &mut facts.rows[change.timer.index()].length {
            length.is_changed = true;
        }
    }
    for written in &chart.machine.checks {
        facts.claims.extend(claim(chart, written, errors));
    }
    facts
}

impl Gatherer<'_, '_> {
    fn add_events(&mut self) {
        let Events::Declared(declared) = &self.chart.machine.events else {
            return;
        };
        for (index, &event) in self.chart.events.iter().enumerate() {
            let mut levels = levels(&declared.attrs);
            let own = &declared.options[declared.variants.element_offset(event).unwrap_or(index)];
            levels.0.extend(self::levels(own).0);
            let is_internal = self.chart.internal_events.contains(&EventId::new(index));
            self.facts.events.push(Event { name: event.ident.to_string(), is_internal, levels });
        }
    }

    fn add_pattern(&mut self, id: RowId) {
        let chart = self.chart;
        let tokens = self.chart.row(id);
        let syntax = tokens.syntax;
        let mut row = RowFacts {
            written: chart.machine.rows.element_offset(syntax).unwrap_or_default(),
            line: tokens.span().start().line,
            is_catch_all: syntax.pattern().is_some_and(is_irrefutable),
            levels: levels(&syntax.attrs),
            ..RowFacts::default()
        };
        match &syntax.trigger {
            Trigger::Event(_) if row.is_catch_all => self.facts.catch_alls.push(id),
            Trigger::Event(pattern) => {
                row.cases = self.cases.add_row(chart, &mut self.facts, id, pattern);
            }
            _ => {}
        }
        self.facts.rows.push(row);
    }

    fn add_row_code(&mut self, id: RowId) {
        let chart = self.chart;
        let tokens = self.chart.row(id);
        let source = chart[id].source;
        let syntax = tokens.syntax;
        let mut row = std::mem::take(&mut self.facts.rows[id.index()]);
        if let Some(guard) = &syntax.guard {
            row.guard = Some(self.flags.formula(chart, id, guard));
            row.guard_binds = guard.has_let;
        }
        let deciding = syntax.deciding_code();
        if !deciding.is_empty() {
            row.deciding = Some(self.add_code(source, &deciding, Role::Expression));
        }
        if let Some(action) = &syntax.action {
            row.action = Some(self.add_code(source, &[action], Role::Block));
        }
        for values in &tokens.values {
            let values =
                values.iter().map(|value| self.add_code(source, &[value.code], Role::Expression));
            row.values.push(values.collect());
        }
        if let Some(timer) = syntax.timer().filter(|_| chart[id].else_of.is_none()) {
            row.length = Some(Length {
                code: self.add_code(source, &[&timer.length], Role::Default),
                text: text(&timer.length),
                value: timer.fixed_length().map(|length| self.in_whole_ticks(length)),
                is_changed: false,
            });
        }
        self.facts.rows[id.index()] = row;
    }

    fn add_state(&mut self, id: StateId) {
        let tokens = self.chart.state(id);
        let mut state = StateFacts { levels: levels(tokens.attrs), ..StateFacts::default() };
        if !tokens.hooks.is_empty() {
            state.hooks = self.add_hooks(id, tokens.hooks);
            state.update = self.add_hook(id, tokens.hooks, "update");
        }
        for field in &tokens.fields {
            if let Some(default) = &field.default {
                state.defaults.push(self.add_code(id, &[default], Role::Default));
            }
            if let Some(machine) = &field.machine {
                let call = self.add_code(id, &Vec::from_iter(&machine.arguments), Role::InnerCall);
                state.machine =
                    Some(InnerMachine { call, takes_events: field.attrs.own_events.is_none() });
            }
        }
        self.facts.states.push(state);
    }

    fn add_observers(&mut self) {
        let observers = &self.chart.machine.observers;
        let uses_event = |hook: &Hook| {
            (hook.name == "event" || hook.name == "ignored")
                && hook.params.iter().any(|param| param != "_" && hook.body.mentions(param))
        };
        self.facts.observers = Observers {
            states: self.add_hooks(ROOT, observers),
            event: self.add_hook(ROOT, observers, "event"),
            ignored: self.add_hook(ROOT, observers, "ignored"),
            row: self.add_hook(ROOT, observers, "row"),
            refused: self.add_hook(ROOT, observers, "refused"),
            transition: self.add_hook(ROOT, observers, "transition"),
            use_events: observers.iter().any(uses_event),
        };
    }

    fn add_hooks(&mut self, state: StateId, hooks: &[Hook]) -> Hooks {
        let [enter, exit, pause, resume] =
            ["enter", "exit", "pause", "resume"].map(|name| self.add_hook(state, hooks, name));
        Hooks { enter, exit, pause, resume }
    }

    fn add_hook(&mut self, state: StateId, hooks: &[Hook], name: &str) -> Option<CodeId> {
        let hook = hooks.iter().find(|hook| hook.name == name)?;
        Some(self.add_code(state, &[&hook.body], Role::Block))
    }
}

fn levels(attrs: &Attributes) -> Levels {
    let mut levels = Vec::new();
    for (word, name) in &attrs.lints {
        let lint = Lint::ALL.iter().copied().find(|lint| name == lint.name());
        if lint.is_some() || name == "all" {
            levels.push((lint, if word == "allow" { Level::Allow } else { Level::Deny }));
        }
    }
    Levels(levels)
}

/// The claim with its states' ids, unless one of them is unknown.
fn claim(chart: &Resolved, claim: &fsm_syntax::Claim, errors: &mut Errors) -> Option<Claim> {
    let (mut active, mut inactive) = (Vec::new(), Vec::new());
    for state in &claim.states {
        if state.is_negated { &mut inactive } else { &mut active }
            .extend(chart.resolve(&state.name, errors));
    }
    if active.len() + inactive.len() < claim.states.len() {
        return None;
    }
    Some(match claim.kind {
        ClaimKind::Exhaustive => Claim::Exhaustive,
        ClaimKind::Never => Claim::Never { active, inactive },
        ClaimKind::CanAlwaysReach => Claim::CanAlwaysReach(active),
        ClaimKind::TimesOut => Claim::TimesOut(*active.first()?),
    })
}
