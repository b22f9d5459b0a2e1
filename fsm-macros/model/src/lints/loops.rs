//! `endless_loop`: conditions that lead back to each other, and steps that never settle.

use super::{Level, Lint, Linter, Subject, level};
use crate::search::Graph;
use crate::step::Step;
use crate::{Chart, Configuration, Effect, Oracle, Question, ROOT, RowId, Target, insert_sorted};

/// A step that has had no choice for this many rounds, in a small machine, is taken to be endless.
const ROUNDS_WATCHED: usize = 400;

/// Says no to everything, and notes the rows that fire.
struct Watcher<'c> {
    chart: &'c Chart,
    /// In table order.
    fired: Vec<RowId>,
    /// The user's code had a say in where the machine goes.
    had_choice: bool,
}

impl<'c> Watcher<'c> {
    fn new(chart: &'c Chart) -> Self {
        Self { chart, fired: Vec::new(), had_choice: false }
    }
}

impl Oracle for Watcher<'_> {
    fn decide(&mut self, question: Question, _: &Configuration) -> bool {
        self.had_choice |= !matches!(question, Question::Guard(row)
            if self.chart[row].is_condition() && self.chart[row].target == Target::Stay);
        false
    }

    fn hear(&mut self, effect: Effect) {
        if let Effect::Fire(row, _) = effect {
            insert_sorted(&mut self.fired, row);
        }
    }
}

impl Linter<'_> {
    /// Conditions without a guard that lead back to each other, with no guarded way out.
    pub(super) fn condition_rings(&mut self) {
        let chart = self.chart;
        // Each row has at most one successor, so a walk that meets its own track has found a ring.
        let mut is_walked = vec![false; chart.rows.len()];
        let mut guarded: Vec<_> =
            chart.row_ids().filter(|&row| chart[row].is_condition()).collect();
        guarded.retain(|&row| !chart.cannot_refuse(row));
        for offer in &chart.offers().conditions {
            let mut track = Vec::new();
            let mut next = Some(offer.row);
            while let Some(row) = next.filter(|row| !is_walked[row.index()]) {
                is_walked[row.index()] = true;
                track.push(row);
                next = successor(chart, row);
            }
            if let Some(start) = track.iter().position(|&row| Some(row) == next)
                && !track[start..]
                    .iter()
                    .any(|&row| guarded.iter().any(|&other| is_way_out(chart, other, row)))
            {
                self.report_ring(&mut track[start..]);
            }
        }
    }

    fn report_ring(&mut self, ring: &mut [RowId]) {
        let chart = self.chart;
        let earliest = (0..ring.len()).min_by_key(|&at| ring[at]);
        ring.rotate_left(earliest.unwrap_or(0));
        let link = |&row: &RowId| {
            let target = chart[row].transitions[0].places[0].state;
            format!("`{} => {}`", chart.source_name(row), chart[target].name)
        };
        let message = format!(
            "nothing holds back {}, so the machine goes round on every call; add a trigger or a guard",
            ring.iter().map(link).collect::<Vec<_>>().join(" then ")
        );
        self.report_loop(ring, message);
    }

    /// Raised and `done` events that always bring each other about.
    pub(super) fn endless_steps(&mut self, graph: &Graph) {
        let settles = graph.leading_to(&|node| node.state.is_settled(), &|_, _| true);
        let mut loops = Vec::new();
        let mut walked_from = vec![None; graph.nodes.len()];
        for first in (0..graph.nodes.len()).filter(|&node| !settles[node]) {
            let mut node = first;
            while walked_from[node].is_none() {
                walked_from[node] = Some(first);
                node = graph.nodes[node].edges[0].to();
            }
            if walked_from[node] == Some(first) {
                loops.extend(watch(self.chart, &graph.nodes[node].state.configuration));
            }
        }
        // The search loses count of events that multiply, and lets them stop.
        let multiplying = graph.overflows.iter().filter_map(|from| watch(self.chart, from));
        loops.extend(multiplying.filter(|watcher| !watcher.had_choice));

        let mut reported = Vec::new();
        for Watcher { fired, .. } in loops {
            if reported.contains(&fired.first().copied()) {
                continue;
            }
            reported.push(fired.first().copied());
            let mut lines: Vec<_> =
                fired.iter().map(|&row| self.chart.facts[row].line.to_string()).collect();
            lines.dedup();
            let what = match &lines[..] {
                [] => "an observer always raises another event".to_owned(),
                [_] => "this row always brings about the event that fires it again".to_owned(),
                _ => format!(
                    "the rows on lines {} always bring about each other's events",
                    lines.join(", ")
                ),
            };
            let message =
                format!("{what}, so the step never ends and panics; add a guard, or raise less");
            self.report_loop(&fired, message);
        }
    }

    /// An `allow` on any row of a loop counts, and otherwise a `deny`.
    fn report_loop(&mut self, rows: &[RowId], message: String) {
        let subject = rows.first().map_or(Subject::State(ROOT), |&row| Subject::Row(row));
        let subjects = rows.iter().map(|&row| Subject::Row(row)).chain([subject]);
        let levels: Vec<_> = subjects.map(|it| level(self.chart, Lint::EndlessLoop, it)).collect();
        let spoken = [Level::Allow, Level::Deny].into_iter().find(|level| levels.contains(level));
        self.report_at(spoken.unwrap_or(Level::Warn), Lint::EndlessLoop, subject, message);
    }
}

/// Runs a step on. If it does not end, gives the rows that still fire late in it, in table order.
fn watch<'c>(chart: &'c Chart, from: &Configuration) -> Option<Watcher<'c>> {
    let mut configuration = from.clone();
    let mut watcher = Watcher::new(chart);
    for round in 0..ROUNDS_WATCHED {
        if round == ROUNDS_WATCHED / 2 {
            watcher.fired.clear();
        }
        if !Step::new(chart, &mut configuration, &mut watcher).settle_once() {
            return None;
        }
    }
    Some(watcher)
}

/// Whether a condition moves to a known place for sure.
fn is_sure_move(chart: &Chart, row: RowId) -> bool {
    let leaves_own_region = |transition: &crate::Transition| {
        transition.targets().any(|target| chart.are_orthogonal(chart[row].source, target))
    };
    chart.cannot_refuse(row)
        && matches!(&chart[row].transitions[..], [only] if !only.uses_history() && !leaves_own_region(only))
}

/// The row that is sure to fire after this one, whatever other regions hold.
fn successor(chart: &Chart, row: RowId) -> Option<RowId> {
    if !is_sure_move(chart, row) {
        return None;
    }
    let mut configuration = Configuration::resting_in(chart, chart[row].source);
    Step::new(chart, &mut configuration, &mut Watcher::new(chart)).force(row);
    // A raised event or a `done` may lead anywhere.
    if configuration.is_finished() || !configuration.queue.is_empty() {
        return None;
    }
    let mut watcher = Watcher::new(chart);
    let mut step = Step::new(chart, &mut configuration, &mut watcher);
    step.forget_fired();
    step.poll();
    watcher.fired.first().copied().filter(|_| !watcher.had_choice)
}

/// Whether a condition of another state can take the machine out of a row's source.
fn is_way_out(chart: &Chart, condition: RowId, row: RowId) -> bool {
    let other = &chart[condition];
    let source = chart[row].source;
    other.source != source
        && other.transitions.iter().any(|transition| chart.within(transition.slot).contains(source))
        && chart.can_coexist(other.source, source)
}
