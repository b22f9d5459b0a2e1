//! Whether `#[fsm(typestate)]` applies, and which state each of its methods is sure to end in.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::{ANY, cases};
use crate::chart::{Chart, Kind, ROOT, Row, StateId};
use crate::errors::Errors;
use crate::syntax::{Code, Trigger};

/// The state that a call ends in, if that is known before it runs.
pub type Landing = Option<StateId>;

pub(super) fn check(chart: &Chart, errors: &mut Errors) {
    let Some(attribute) = chart.machine.attrs.typestate else {
        return;
    };
    let mut refuse = |span, reason: &str| {
        errors.at(span, format!("`#[fsm(typestate)]` {reason}, or remove the attribute"));
    };
    if !chart.declares_events() {
        refuse(
            attribute,
            "makes a method of each event, so it needs their names; declare them with `events { … }`",
        );
    }
    if let Some(parent) = chart.states[ROOT + 1..].iter().find(|state| !state.children.is_empty()) {
        refuse(
            parent.name.span(),
            &format!("needs a flat machine, and `{}` has children; move them out", parent.name),
        );
    }
    for row in &chart.machine.rows {
        let (span, what) = match &row.trigger {
            Trigger::Timer(timer) => (timer.length.span, "timer"),
            Trigger::Condition => (row.sources[0].name.span(), "row without a trigger"),
            _ => continue,
        };
        refuse(
            span,
            &format!(
                "allows no {what}, which would change the state but not the type; use an event"
            ),
        );
    }
}

pub fn start(chart: &Chart) -> Landing {
    let initial = chart.states[ROOT].initial;
    (!raises_on(chart, ROOT, "enter") && !raises_on(chart, initial, "enter")).then_some(initial)
}

/// The events that a state takes, in a machine that `defers` some or none.
pub fn landings(chart: &Chart, state: StateId, defers: bool) -> BTreeMap<usize, Landing> {
    let mut rows_by_event: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
    if chart.states[state].kind != Kind::Final {
        for (_, row) in chart.lineage(state).flat_map(|source| chart.rows_of(source)) {
            for event in chart.matched(&row.matches) {
                rows_by_event.entry(event).or_default().push(row);
            }
        }
    }
    let landings = rows_by_event
        .into_iter()
        .map(|(event, rows)| (event, landing(chart, defers, state, event, &rows)));
    landings.collect()
}

fn landing(chart: &Chart, defers: bool, state: StateId, event: usize, rows: &[&Row]) -> Landing {
    let name = chart.events[event].ident.to_string();
    let always_wins = |row: &&Row| {
        let mut cases = row.pattern().into_iter().flat_map(|pattern| cases(chart, pattern));
        row.is_unguarded() && cases.any(|case| case.key == ANY || case.key == name)
    };
    let winner = rows.iter().position(always_wins);
    let mut ends = BTreeSet::new();
    if winner.is_none() {
        ends.insert((!raises_on(chart, state, "ignored")).then_some(state));
    }
    for row in &rows[..winner.map_or(rows.len(), |winner| winner + 1)] {
        let is_quiet = !raises(row.syntax.running_code());
        if row.jumps.is_empty() {
            ends.insert(is_quiet.then_some(state));
        }
        for jump in &row.jumps {
            let hooks = [(state, "exit"), (state, "transition"), (jump.target, "enter")];
            // A deferred event may come back after any transition.
            let is_last = is_quiet
                && !defers
                && !hooks.iter().any(|&(state, hook)| raises_on(chart, state, hook));
            ends.insert(is_last.then_some(jump.target));
        }
    }
    ends.pop_first().filter(|_| ends.is_empty())?
}

/// Whether a state's hook of this name, the observer of that name, or a default on entry, raises.
fn raises_on(chart: &Chart, state: StateId, name: &str) -> bool {
    let state = &chart.states[state];
    let hooks = state.hook(name).into_iter().chain(chart.machine.observer(name));
    let defaults = state.fields.iter().filter_map(|field| field.default.as_ref());
    raises(hooks.map(|hook| &hook.body)) || name == "enter" && raises(defaults)
}

fn raises<'c>(code: impl IntoIterator<Item = &'c Code>) -> bool {
    code.into_iter().any(|code| code.raise().is_some())
}
