//! The JSON of a recording. It is written here, since turning the recorder on can add no dependency.

use core::fmt::{self, Display, Write};
use std::format;
use std::string::String;
use std::vec::Vec;

use crate::chart::{Chart, Place, Row, State, Target, Trigger};

pub fn table(chart: &Chart) -> String {
    let (name, file) = (quoted(chart.name), quoted(chart.rows.first().map_or("", |row| row.file)));
    let (states, rows) = (list(chart.states, state), list(chart.rows, row));
    format!(r#"{{"name":{name},"file":{file},"states":{states},"rows":{rows}}}"#)
}

pub fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        text.chars().try_for_each(|letter| match letter {
            '"' | '\\' => write!(f, "\\{letter}"),
            ..' ' => write!(f, "\\u{:04x}", u32::from(letter)),
            _ => f.write_char(letter),
        })?;
        f.write_char('"')
    })
}

pub fn optional(value: Option<impl Display>) -> impl Display {
    fmt::from_fn(move |f| match &value {
        Some(value) => value.fmt(f),
        None => f.write_str("null"),
    })
}

fn state(state: &State) -> String {
    let State { kind, initial, accept, .. } = state;
    let (name, parent, machine) =
        (quoted(state.name), optional(state.parent), optional(state.machine.map(quoted)));
    format!(
        r#"{{"name":{name},"parent":{parent},"kind":"{kind:?}","initial":{initial},"accept":{accept},"machine":{machine}}}"#
    )
}

fn row(row: &Row) -> String {
    let trigger = match row.trigger {
        Trigger::Event(pattern) => tagged("Event", quoted(pattern)),
        Trigger::After(length) => tagged("After", quoted(length)),
        Trigger::Every(length) => tagged("Every", quoted(length)),
        Trigger::Error(pattern) => tagged("Error", quoted(pattern)),
        Trigger::Done | Trigger::Condition => format!("\"{:?}\"", row.trigger),
    };
    let option = |(score, place): &(&str, Place)| format!("[{},{}]", quoted(score), places(place));
    let target = match &row.target {
        Target::To(place) => tagged("To", places(place)),
        Target::Push(place) => tagged("Push", places(place)),
        Target::Best(options) => tagged("Best", list(options, option)),
        Target::Weighted(options) => tagged("Weighted", list(options, option)),
        Target::Stay | Target::Defer | Target::Pop => format!("\"{:?}\"", row.target),
    };
    let Row { is_else, line, .. } = row;
    let (source, guard, text) =
        (optional(row.source), optional(row.guard.map(quoted)), quoted(row.text));
    format!(
        r#"{{"source":{source},"trigger":{trigger},"guard":{guard},"target":{target},"is_else":{is_else},"text":{text},"line":{line}}}"#
    )
}

/// A list of the places of a fork, or of one place.
fn places(place: &Place) -> String {
    let all = if let Place::Fork(all) = place { all } else { core::slice::from_ref(place) };
    list(all, |place| match place {
        Place::History(state) => tagged("History", state),
        Place::DeepHistory(state) => tagged("DeepHistory", state),
        _ => tagged("State", place.state()),
    })
}

fn tagged(tag: &str, value: impl Display) -> String {
    format!("{{\"{tag}\":{value}}}")
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(","))
}
