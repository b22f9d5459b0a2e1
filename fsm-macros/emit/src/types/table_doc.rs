//! The table on a machine's rustdoc page.

use fsm_syntax::{History, Machine, Place, Row, Target, Trigger, text};
use proc_macro2::TokenStream;

/// Nobody reads more, and a generated table of thousands should not pay for it.
const MAX_ROWS: usize = 200;

/// Follows the user's own docs.
pub fn table_doc(machine: &Machine) -> TokenStream {
    let rows = &machine.rows;
    let mut lines = Vec::new();
    if machine.attrs.named(&["doc"]).next().is_none() {
        lines.push("A state machine.".to_owned());
    }
    if !rows.is_empty() {
        let head = ["", "# Transitions", "", "| From | On | If | To |", "|---|---|---|---|"];
        lines.extend(head.map(str::to_owned));
    }
    lines.extend(rows.iter().take(MAX_ROWS).map(line));
    if rows.len() > MAX_ROWS {
        lines.push(format!("| … | | | {} more rows, which `CHART` has |", rows.len() - MAX_ROWS));
    }
    let doc = format!(" {}", lines.join("\n "));
    quote!(#[doc = #doc])
}

fn line(row: &Row) -> String {
    let sources: Vec<_> = row.sources.iter().map(|source| code(&source.name.to_string())).collect();
    let trigger = match &row.trigger {
        _ if row.else_keyword.is_some() => code("else"),
        Trigger::Condition => String::new(),
        Trigger::Error(pattern) => code(&format!("error({})", text(pattern))),
        Trigger::Done(_) => code("done"),
        Trigger::Event(pattern) => code(&text(pattern)),
        Trigger::Timer(timer) => code(&format!("{}({})", timer.keyword(), text(&timer.length))),
    };
    let guard = row.guard.as_ref().map(|guard| code(&text(&guard.code))).unwrap_or_default();
    let places = row.places().into_iter().map(place).collect::<Vec<_>>().join(", ");
    let target = match &row.target {
        Target::Stay => "stays".to_owned(),
        Target::Defer(_) => "defers".to_owned(),
        Target::To(_) => places,
        Target::Push(..) => format!("pushes {places}"),
        Target::Pop(_) => "pops".to_owned(),
        Target::Choice { roll: None, .. } => format!("the best of {places}"),
        Target::Choice { .. } => format!("by weight, one of {places}"),
    };
    format!("| {} | {trigger} | {guard} | {target} |", sources.join(", "))
}

fn place(Place { name, history, .. }: &Place) -> String {
    code(&match history {
        None => name.to_string(),
        Some(History::Shallow) => format!("history({name})"),
        Some(History::Deep) => format!("deep_history({name})"),
    })
}

/// A code span that nothing in the text can end, in a cell that nothing in it can split.
fn code(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0) + 1);
    let text = text.replace('|', "\\|").replace(char::is_control, " ");
    format!("{fence}{text}{fence}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_leave_its_cell() {
        assert_eq!(super::code("a || b == \"``\n\""), "```a \\|\\| b == \"`` \"```");
    }
}
