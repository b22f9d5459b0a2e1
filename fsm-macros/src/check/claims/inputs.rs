//! What can happen to a machine, and which rows each input is offered to.
//!
//! An event stands for several inputs: one for each pattern that the rows test its payload with,
//! and one for all other payloads. So two rows with one pattern always agree.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::guard::Truth;
use crate::chart::{Chart, Row, RowId, StateId};
use crate::check::cases::{ANY, Case, cases};
use crate::syntax::{is_disjoint, text};

pub struct Input {
    pub kind: InputKind,
    /// Its name in a trace.
    pub label: String,
    /// Descendants come before their state, and the rows of a state in table order.
    pub offers: Vec<Offer>,
}

pub enum InputKind {
    Event {
        /// Its position among the declared events, or 0 for an outside type.
        event: usize,
        /// The pattern that its payload matches, or `None` if it matches none.
        key: Option<String>,
    },
    Timer(RowId),
    /// A call to `update` in which no timer is due.
    Update,
    Conditions,
    Done,
}

pub struct Offer {
    pub row: RowId,
    pub source: StateId,
    /// Whether the row's trigger matches.
    pub matches: Truth,
    /// The row has the very pattern that the input stands for.
    pub is_own: bool,
}

impl Input {
    /// An input that is sure to match these rows.
    pub fn new(
        chart: &Chart,
        kind: InputKind,
        label: String,
        rows: impl IntoIterator<Item = RowId>,
    ) -> Self {
        let offers = rows.into_iter().map(|row| Offer::new(chart, row, Truth::Yes, false));
        Self::with_offers(kind, label, offers.collect())
    }

    fn with_offers(kind: InputKind, label: String, mut offers: Vec<Offer>) -> Self {
        offers.sort_by_key(|offer| {
            (Reverse(offer.source), offer.row, Reverse((offer.matches, offer.is_own)))
        });
        offers.dedup_by_key(|offer| offer.row);
        Self { kind, label, offers }
    }
}

impl Offer {
    fn new(chart: &Chart, row: RowId, matches: Truth, is_own: bool) -> Self {
        let source = chart.rows[row].source;
        Self { row, source, matches, is_own }
    }
}

/// A pattern, and the rows that have it among their alternatives.
type Tested<'a> = (Case<'a>, Vec<RowId>);

pub fn events(chart: &Chart) -> Vec<Input> {
    let mut by_key: BTreeMap<String, Tested> = BTreeMap::new();
    for (id, row) in chart.rows.iter().enumerate() {
        for case in row.pattern().into_iter().flat_map(|pattern| cases(chart, pattern)) {
            by_key.entry(case.key.clone()).or_insert((case, Vec::new())).1.push(id);
        }
    }
    let mut take_rows = |key: &str| by_key.remove(key).map(|(_, rows)| rows).unwrap_or_default();
    let catch_alls = take_rows(ANY);
    if !chart.declares_events() {
        let tested: Vec<_> = by_key.into_values().collect();
        return payloads(chart, 0, "_".to_owned(), &catch_alls, &tested);
    }

    let names: Vec<_> = chart.events.iter().map(|event| event.ident.to_string()).collect();
    let takers: Vec<_> =
        names.iter().map(|name| [take_rows(name), catch_alls.clone()].concat()).collect();
    let mut by_event: BTreeMap<String, Vec<Tested>> = BTreeMap::new();
    for tested in by_key.into_values() {
        by_event.entry(tested.0.head.clone()).or_default().push(tested);
    }
    let inputs = names.into_iter().enumerate().flat_map(|(event, name)| {
        let tested = by_event.remove(&name).unwrap_or_default();
        let label = if tested.is_empty() { name } else { format!("{name}(..)") };
        payloads(chart, event, label, &takers[event], &tested)
    });
    inputs.collect()
}

/// The inputs of one event, whose `takers` match any payload.
fn payloads(
    chart: &Chart,
    event: usize,
    label: String,
    takers: &[RowId],
    tested: &[Tested],
) -> Vec<Input> {
    let others =
        Input::new(chart, InputKind::Event { event, key: None }, label, takers.iter().copied());
    let patterns = tested.iter().map(|(case, _)| {
        let mut offers: Vec<_> =
            takers.iter().map(|&row| Offer::new(chart, row, Truth::Yes, false)).collect();
        for (other, rows) in tested {
            let matches = match () {
                () if case.covering_keys().contains(&other.key.as_str()) => Truth::Yes,
                () if is_disjoint(case.pattern, other.pattern) => continue,
                () => Truth::Maybe,
            };
            offers.extend(
                rows.iter().map(|&row| Offer::new(chart, row, matches, other.key == case.key)),
            );
        }
        let key = Some(case.key.clone());
        Input::with_offers(InputKind::Event { event, key }, text(case.pattern), offers)
    });
    [others].into_iter().chain(patterns).collect()
}

/// The timers that can come due before their state is left.
pub fn timers(chart: &Chart) -> Vec<Input> {
    let deadline = |id: RowId, row: &Row| Some((row.syntax.timer()?.fixed_length()?, id));
    // For each state, the first timer that is sure to end it. An ancestor's has run for longer.
    let mut ends = vec![None; chart.states.len()];
    for (id, state) in chart.states.iter().enumerate() {
        let exits =
            chart.rows_of(id).filter(|(_, row)| row.is_unguarded() && chart.always_exits(row, id));
        ends[id] = exits.filter_map(|(id, row)| deadline(id, row)).chain(ends[state.parent]).min();
    }
    let timers = chart.rows.iter().enumerate().filter_map(|(id, row)| {
        let timer = row.syntax.timer()?;
        let is_too_late =
            deadline(id, row).zip(ends[row.source]).is_some_and(|(due, end)| due > end);
        let word = timer.keyword();
        let label = format!("{word}({}) in {}", text(&timer.length), row.source_name);
        (!is_too_late).then(|| Input::new(chart, InputKind::Timer(id), label, [id]))
    });
    timers.collect()
}
