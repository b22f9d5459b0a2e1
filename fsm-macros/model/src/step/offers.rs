//! Which rows each trigger is offered to, in the order in which they are tried.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::{CaseId, Chart, Configuration, Overlap, Row, RowId, StateId, Trigger};

/// A row that a trigger is offered to, together with its `else` rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    pub row: RowId,
    pub source: StateId,
    /// Its pattern is sure to match.
    pub is_sure: bool,
}

/// Each list has descendants before their state, regions in order, and a state's rows in order.
#[derive(Clone, Debug)]
pub(crate) struct Offers {
    /// By case, built when first needed: together they can be far larger than the table.
    events: Vec<OnceLock<Vec<Offer>>>,
    pub conditions: Vec<Offer>,
    pub errors: Vec<Offer>,
    /// By state.
    pub done: Vec<Vec<Offer>>,
    /// For each state, the rows that own a timer.
    pub timers: Vec<Vec<RowId>>,
    /// The states that hold an inner machine.
    pub machines: Vec<StateId>,
    /// For each state, whether some row's history can enter it in place of its initial sibling.
    pub is_remembered: Vec<bool>,
    /// Some row defers.
    pub defers: bool,
    /// Some row pushes.
    pub pushes: bool,
}

impl Offers {
    fn new(chart: &Chart) -> Self {
        let mut offers = Self {
            events: vec![OnceLock::new(); chart.facts.cases.len()],
            conditions: Vec::new(),
            errors: Vec::new(),
            done: vec![Vec::new(); chart.states.len()],
            timers: vec![Vec::new(); chart.states.len()],
            machines: chart.ids().filter(|&state| chart[state].has_machine).collect(),
            is_remembered: vec![false; chart.states.len()],
            defers: chart.rows.iter().any(Row::defers),
            pushes: chart.states.iter().any(|state| state.is_pushed),
        };
        for id in chart.row_ids() {
            offers.add(chart, id);
        }
        sort(chart, &mut offers.conditions);
        sort(chart, &mut offers.errors);
        offers
    }

    fn add(&mut self, chart: &Chart, id: RowId) {
        let row = &chart[id];
        let offer = Offer { row: id, source: row.source, is_sure: true };
        match row.trigger {
            _ if row.else_of.is_some() => {}
            Trigger::Condition => self.conditions.push(offer),
            Trigger::Error => {
                self.errors.push(Offer { is_sure: chart.facts[id].is_catch_all, ..offer });
            }
            Trigger::Done => self.done[row.source.index()].push(offer),
            Trigger::Timer(_) => self.timers[row.source.index()].push(id),
            Trigger::Event(_) => {}
        }
        for transition in row.transitions.iter().filter(|transition| transition.uses_history()) {
            for entry in transition.entries().into_iter().filter(|entry| entry.from_history) {
                for child in &entry.children {
                    self.is_remembered[child.state.index()] =
                        child.state != chart[entry.state].initial;
                }
            }
        }
    }

    pub fn of_event(&self, chart: &Chart, case: CaseId) -> &[Offer] {
        self.events[case.index()].get_or_init(|| {
            let facts = &chart.facts;
            let mut offers = Vec::new();
            let mut add = |rows: &[RowId], is_sure: bool| {
                for &row in rows.iter().filter(|&&row| chart[row].else_of.is_none()) {
                    offers.push(Offer { row, source: chart[row].source, is_sure });
                }
            };
            add(&facts.catch_alls, true);
            for sure in facts.covering(case) {
                add(&facts[sure].rows, true);
            }
            match &facts[case].overlap {
                Overlap::Nothing => {}
                Overlap::With(others) => {
                    others.iter().for_each(|&other| add(&facts[other].rows, false));
                }
                Overlap::Unknown => {
                    let others =
                        facts.cases.iter().filter(|other| other.event == facts[case].event);
                    others.for_each(|other| add(&other.rows, false));
                }
            }
            sort(chart, &mut offers);
            offers.dedup_by_key(|offer| offer.row);
            offers
        })
    }
}

/// The sort is stable, so of two offers to one row the sure one stays first.
pub(super) fn sort(chart: &Chart, offers: &mut [Offer]) {
    offers.sort_by_key(|offer| (chart[offer.source].end, Reverse(offer.source), offer.row));
}

impl Chart {
    pub(crate) fn offers(&self) -> &Offers {
        self.facts.offers.get_or_init(|| Offers::new(self))
    }

    /// The offers from the first whose source is active. A long table is not walked row by row.
    pub(crate) fn skip_inactive<'o>(
        &self,
        configuration: &Configuration,
        mut offers: &'o [Offer],
    ) -> &'o [Offer] {
        const WORTH_A_SEARCH: usize = 32;
        while let [first, rest @ ..] = offers
            && !configuration.is_active(first.source)
        {
            offers = rest;
            if rest.len() >= WORTH_A_SEARCH {
                let mut outer = self.lineage(first.source);
                let Some(outer) = outer.find(|&state| configuration.is_active(state)) else {
                    return &[];
                };
                let next = configuration.next_active(first.source);
                let bound = next.map_or(self[outer].end, |next| next.min(self[outer].end));
                let is_passed =
                    |offer: &Offer| offer.source > outer && self[offer.source].end <= bound;
                offers = &rest[rest.partition_point(is_passed)..];
            }
        }
        offers
    }
}
