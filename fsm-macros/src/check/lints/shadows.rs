//! `shadowed_row`: a row whose every trigger is taken by an earlier row of its state.

use std::collections::HashMap;
use std::time::Duration;

use super::Linter;
use crate::chart::Row;
use crate::check::cases::cases;
use crate::syntax::Trigger;

const LINT: &str = "shadowed_row";

/// What the rows of one state compete for.
#[derive(PartialEq, Eq, Hash)]
enum Turn {
    Event(String),
    Condition,
    Done,
    Deadline(Duration),
}

impl Linter<'_, '_> {
    pub(super) fn shadowed_rows(&mut self) {
        let chart = self.chart;
        for state in (0..chart.states.len()).filter(|&state| chart.states[state].rows.len() > 1) {
            let mut winners: HashMap<Turn, &Row> = HashMap::new();
            for (_, row) in chart.rows_of(state) {
                let turns = self.turns(row);
                let beaten_by: Option<Vec<_>> = turns
                    .iter()
                    .map(|covering| covering.iter().find_map(|turn| winners.get(turn)))
                    .collect();
                if let Some(winner) = beaten_by.and_then(|mut rows| rows.pop()) {
                    let (name, line) = (row.source_name, winner.source_name.span().start().line);
                    let message = format!(
                        "this row never fires in `{name}`, because the row on line {line} always wins; put this one first, give that one a guard, or remove one"
                    );
                    self.report(LINT, self.row_level(LINT, row), name.span(), message);
                } else if self.always_wins(row) {
                    for turn in turns.into_iter().filter_map(|mut covering| covering.pop()) {
                        winners.entry(turn).or_insert(row);
                    }
                }
            }
        }
    }

    /// For each alternative of the trigger, the turns that cover it. Its own is the last.
    fn turns(&self, row: &Row) -> Vec<Vec<Turn>> {
        let only = match &row.syntax.trigger {
            Trigger::Event(pattern) => {
                let cases = cases(self.chart, pattern);
                let keys = cases.iter().map(|case| case.covering_keys());
                return keys
                    .map(|keys| keys.map(|key| Turn::Event(key.to_owned())).into())
                    .collect();
            }
            Trigger::Condition => Some(Turn::Condition),
            Trigger::Done(_) => Some(Turn::Done),
            Trigger::Timer(timer) => timer.fixed_length().map(Turn::Deadline),
        };
        vec![only.into_iter().collect()]
    }

    fn always_wins(&self, row: &Row) -> bool {
        let chart = self.chart;
        // Timers that are due together all fire, unless the first ends their state.
        row.is_unguarded()
            && !row.jumps.iter().any(|jump| chart.yields_to_target(row, jump))
            && (row.syntax.timer().is_none() || chart.always_exits(row, row.source))
    }
}
