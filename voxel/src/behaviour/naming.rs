//! The names under which the states and the timers of a stateful block are saved.

use std::sync::Arc;

use fsm_runtime::chart::{Chart, Kind, Trigger};
use fsm_runtime::{Enumerable, StateId};
use heck::ToSnakeCase;

use crate::registry::NewState;

/// Gives a state its keys, its timers, and what it takes to find it under an earlier name.
pub(super) fn describe<M: Enumerable>(
    machine: &M,
    mut state: NewState,
    timer_keys: &[(u16, Arc<str>)],
) -> Result<NewState, String> {
    let chart = M::CHART;
    let is_region = |state: usize| {
        chart.states[state].parent.is_some_and(|parent| chart.states[parent].kind == Kind::Parallel)
    };
    let name = |state: usize| chart.states[state].name.to_snake_case();
    let active: Vec<_> = machine.active().map(StateId::index).collect();

    let mut pairs = Vec::new();
    for &leaf in &active {
        if matches!(chart.states[leaf].kind, Kind::Atomic | Kind::Final) {
            let region = [leaf].into_iter().chain(chart.ancestors(leaf)).find(|&at| is_region(at));
            pairs.push((region.map_or("state".to_owned(), name), name(leaf)));
        }
    }
    let is_unusual = |&&state: &&usize| !chart.states[state].initial && !is_region(state);
    state.lineage.departures = active.iter().filter(is_unusual).count();
    state.lineage.active = active.iter().map(|&state| name(state)).collect();
    machine.fields(&mut |field, value, is_default| {
        let (key, value) = (field.to_snake_case(), value.to_string());
        // Only a name has a case to change. A number keeps its sign.
        let is_name = value.starts_with(char::is_alphabetic);
        pairs.push((key.clone(), if is_name { value.to_snake_case() } else { value }));
        state.lineage.fields.push(key);
        state.lineage.departures += usize::from(!is_default);
    });

    pairs.sort_unstable();
    if let Some([(key, _), _]) = pairs.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(format!("two of its fields or regions would both have the key `{key}`"));
    }
    let pairs: Vec<_> = pairs.iter().map(|(key, value)| format!("{key}={value}")).collect();
    state.name = format!("{}[{}]", state.name, pairs.join(","));
    let is_active = |row: &u16| {
        chart.rows[usize::from(*row)].source.is_none_or(|source| active.contains(&source))
    };
    state.timers = timer_keys.iter().map(|&(row, _)| row).filter(is_active).collect();
    Ok(state)
}

/// Each timer's row, with a key that outlives edits to other rows: `Flowing+after(250ms)`.
pub(super) fn timer_keys(chart: &Chart) -> Result<Vec<(u16, Arc<str>)>, String> {
    let (mut keys, mut seen) = (Vec::new(), Vec::new());
    for (index, row) in chart.rows.iter().enumerate().filter(|(_, row)| !row.is_else) {
        let trigger = match row.trigger {
            Trigger::After(length) => format!("after({length})"),
            Trigger::Every(length) => format!("every({length})"),
            _ => continue,
        };
        let index = u16::try_from(index).map_err(|_| "it has more than 65,536 rows")?;
        let source = row.source.map_or("_", |source| chart.states[source].name);
        let key = format!("{source}+{trigger}").replace(char::is_whitespace, "");
        let twins = seen.iter().filter(|&earlier| *earlier == key).count();
        let numbered = if twins == 0 { key.clone() } else { format!("{key}#{}", twins + 1) };
        keys.push((index, numbered.into()));
        seen.push(key);
    }
    Ok(keys)
}
