//! `never_done`, `dead_row`, `racing_timers` and `history_from_inside`.

use std::collections::HashMap;

use super::{Level, Lint, Linter, Subject, level};
use crate::search::Graph;
use crate::{Chart, Formula, Kind, ROOT, RowId, StateId, Trigger};

/// Whether a `done` row of this state could fire.
pub(super) fn hears_done(chart: &Chart, state: StateId) -> bool {
    state != ROOT && chart.can_complete(state)
}

impl Linter<'_> {
    pub(super) fn never_done(&mut self) {
        let chart = self.chart;
        for (index, offers) in chart.offers().done.iter().enumerate() {
            let state = StateId::new(index);
            if offers.is_empty() || hears_done(chart, state) {
                continue;
            }
            let name = &chart[state].name;
            let reason = match chart[state].kind {
                _ if state == ROOT => {
                    "a finished machine fires no row; name the state that completes".to_owned()
                }
                Kind::Atomic => format!(
                    "`{name}` has no children; give it some, one of them `final`, or use an event or a timer"
                ),
                _ => format!(
                    "`{}` has no `final` child; mark one",
                    chart[blocker(chart, state)].name
                ),
            };
            for offer in offers {
                let message =
                    format!("`{}` is never done, because {reason}", chart.source_name(offer.row));
                self.report(Lint::NeverDone, Subject::Row(offer.row), message);
            }
        }
    }

    /// A row with several sources is dead only if it fires from none.
    pub(super) fn dead_rows(&mut self, graph: &Graph, reported: &[RowId]) {
        let chart = self.chart;
        let facts = &self.chart.facts;
        let written = facts.rows.iter().map(|row| row.written + 1).max().unwrap_or(0);
        let mut is_settled = vec![false; written];
        let used = chart.row_ids().filter(|row| graph.is_used[row.index()]);
        for row in used.chain(reported.iter().flat_map(|&row| chart.chain(row))) {
            is_settled[facts[row].written] = true;
        }
        for id in chart.row_ids() {
            // A catch-all is there in case, and a state that is never entered has a lint of its own.
            if facts[id].is_catch_all
                || !graph.is_entered[chart[id].source.index()]
                || is_suppressed(chart, id)
                || std::mem::replace(&mut is_settled[facts[id].written], true)
            {
                continue;
            }
            let message = format!(
                "this row never fires in `{}`, because {}; change that, or remove the row",
                chart.source_name(id),
                why_dead(chart, id)
            );
            self.report(Lint::DeadRow, Subject::Row(id), message);
        }
    }

    pub(super) fn racing_timers(&mut self) {
        let chart = self.chart;
        for timers in chart.offers().timers.iter().filter(|timers| timers.len() > 1) {
            let mut guarded = HashMap::new();
            for &id in timers {
                let (Some(timer), Some(length)) = (chart[id].timer(), &chart.facts[id].length)
                else {
                    continue;
                };
                if timer.name.is_some() {
                    continue;
                }
                let key = (timer.repeats, length.value.ok_or(length.text.as_str()));
                // Two rows that only run actions are two chores, and neither was meant to wait.
                let moves = |row: RowId| !chart[row].transitions.is_empty();
                if let Some(&first) = guarded.get(&key).filter(|&&first| moves(first) || moves(id))
                {
                    let message = format!(
                        "this row has a timer of its own, which comes due whether or not the guard on line {} passes; to fire only when that guard fails, write `else` in place of its source and trigger",
                        chart.facts[first].line
                    );
                    self.report(Lint::RacingTimers, Subject::Row(id), message);
                } else if chart.facts[id].guard.is_some() && chart.chain(id).nth(1).is_none() {
                    guarded.entry(key).or_insert(id);
                }
            }
        }
    }

    pub(super) fn history_from_inside(&mut self) {
        let chart = self.chart;
        for (index, row) in chart.rows.iter().enumerate() {
            for transition in &row.transitions {
                for place in &transition.places {
                    if place.history.is_some()
                        && chart.descendants(place.state).contains(row.source)
                    {
                        let outer = &chart[place.state].name;
                        let source = &chart[row.source].name;
                        let message = format!(
                            "`{source}` is inside `{outer}`, so the history of `{outer}` leads back to where this row starts; to return to the state before, enter with `push` and leave with `pop`"
                        );
                        self.report(
                            Lint::HistoryFromInside,
                            Subject::Row(RowId::new(index)),
                            message,
                        );
                    }
                }
            }
        }
    }
}

/// The state or region whose lack of a `final` child keeps this state from completing.
fn blocker(chart: &Chart, state: StateId) -> StateId {
    let mut regions = chart[state].children.iter().copied();
    regions
        .find(|&region| chart.is_region(region) && !chart.can_complete(region))
        .map_or(state, |region| blocker(chart, region))
}

/// Whether the row itself allows a lint that already says that it never fires.
fn is_suppressed(chart: &Chart, row: RowId) -> bool {
    let own = [Lint::ShadowedRow, Lint::NeverDone];
    own.into_iter().any(|lint| chart.facts[row].levels.of(lint) == Some(Level::Allow))
        && level(chart, Lint::DeadRow, Subject::Row(row)) != Level::Deny
}

fn why_dead(chart: &Chart, id: RowId) -> &'static str {
    let row = &chart[id];
    let facts = &chart.facts[id];
    let is_internal = facts.cases.iter().all(|&case| chart.facts.is_internal(case));
    let pops = row.transitions.iter().any(|transition| transition.entry.is_none());
    match (&row.trigger, &facts.guard) {
        (_, Some(guard)) if *guard != Formula::Unknown && guard.can_be_sure(false) => {
            "its guard is false whenever it is tried, or another row comes first"
        }
        _ if row.else_of.is_some() => "the row above it matches whenever it is tried",
        _ if pops => "nothing is paused whenever it is tried",
        (Trigger::Event(_), _) if is_internal => "nothing raises its event while it could be taken",
        (Trigger::Event(_), _) => {
            "another row always takes the event, or the state is left at once"
        }
        (Trigger::Timer(_), _) => "the state is always left before the timer is due",
        (Trigger::Done, _) => "the state never completes, or is left before its `done` comes",
        (Trigger::Error, _) => "no error reaches it",
        (Trigger::Condition, _) => "another condition comes first, or its target is active already",
    }
}
