//! All that the page knows of one machine, apart from its picture.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::Result;
use serde_json::{Value, json};

use super::catalogue::Catalogue;
use crate::machine::{Lines, Problem};
use crate::table::Table;

/// A larger machine opens with its outermost states folded.
const MAX_UNFOLDED_STATES: usize = 80;

pub fn describe(catalogue: &Catalogue, id: &str) -> Result<Value> {
    let entry = catalogue.get(id)?;
    let (table, machine) = (entry.table, entry.source.map(|(_, machine)| machine));
    let range = |lines: &Lines| [*lines.start(), *lines.end()];
    let states = table.states.iter().enumerate().map(|(position, state)| {
        json!({
            "name": state.name,
            "hasChildren": state.kind.has_children(),
            "inner": catalogue.inner(table, position).map(|inner| &inner.id),
            "lines": machine.map(|machine| range(&machine.state_lines[position])),
        })
    });
    let rows = table.rows.iter().enumerate().map(|(position, row)| {
            json!({ "lines": machine.map_or([row.line; 2], |machine| range(&machine.row_lines[position])) })
        });
    let source: Vec<_> = match entry.source {
        Some((file, machine)) => {
            (1..).zip(file.text.lines()).filter(|(line, _)| machine.lines.contains(line)).collect()
        }
        None => table.rows.iter().map(|row| (row.line, row.text.as_str())).collect(),
    };
    let mut problems: Vec<_> = entry.mistakes().map(Problem::from).collect();
    problems.extend(machine.into_iter().flat_map(|machine| machine.problems.clone()));
    let mut coverage = Vec::new();
    catalogue.coverage(entry, "", &mut coverage);
    Ok(json!({
        "id": id,
        "name": table.name,
        "file": table.file,
        "line": entry.first_line(),
        "shape": shape(table),
        "states": states.collect::<Value>(),
        "rows": rows.collect::<Value>(),
        "source": source,
        "problems": problems,
        "coverage": coverage,
        "folded": folded_at_first(table),
        "canSimulate": machine.is_some_and(|machine| machine.chart.is_some()),
        "isRecordedOnly": machine.is_none(),
    }))
}

/// A text that changes when the states or the rows do, but not when they only move in the file.
fn shape(table: &Table) -> String {
    let rows: Vec<_> = table.rows.iter().map(|row| &row.text).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one((&table.states, rows)).to_string()
}

/// The keys of the states that are so deep that showing their children would show too many.
fn folded_at_first(table: &Table) -> Vec<String> {
    let depths: Vec<_> =
        (0..table.states.len()).map(|state| table.lineage(Some(state)).count()).collect();
    let mut sorted = depths.clone();
    sorted.sort_unstable();
    let deepest_shown =
        sorted.get(MAX_UNFOLDED_STATES).map_or(usize::MAX, |depth| (depth - 1).max(1));
    let folded = (0..depths.len())
        .filter(|&state| depths[state] >= deepest_shown && table.states[state].kind.has_children());
    folded.map(|state| state.to_string()).collect()
}
