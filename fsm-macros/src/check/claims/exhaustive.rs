//! `exhaustive`: in every configuration, each event has a row without a guard.

use std::collections::BTreeSet;

use super::graph::Graph;
use super::inputs::InputKind;
use super::model::Model;
use super::{Failure, list};
use crate::chart::{RowId, StateId};

/// Rows that are active together, and whose patterns must cover an event between them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Coverage {
    /// Its position among the declared events, or 0 for an outside type.
    pub event: usize,
    pub rows: Vec<RowId>,
}

/// The rows without a guard that take one event.
#[derive(Clone, Default)]
struct Takers {
    /// The sources of those that take any payload.
    of_all: Vec<StateId>,
    of_some: BTreeSet<RowId>,
}

pub(super) fn check(model: &Model, graph: &Graph) -> Result<Vec<Coverage>, Failure> {
    let (chart, takers) = (model.chart, takers(model));
    let mut coverages = BTreeSet::new();
    for (node, moment) in graph.settled().filter(|(_, moment)| !model.is_finished(moment)) {
        let mut missing = Vec::new();
        for (event, takers) in takers.iter().enumerate() {
            if takers.of_all.iter().any(|&source| moment.has(source)) {
                continue;
            }
            let rows = takers.of_some.iter().copied();
            let rows: Vec<_> = rows.filter(|&row| moment.has(chart.rows[row].source)).collect();
            if rows.is_empty() {
                missing.push(event);
            } else {
                coverages.insert(Coverage { event, rows });
            }
        }
        if !missing.is_empty() {
            let events = match chart.declares_events() {
                true => list(missing.iter().map(|&event| &chart.events[event].ident), "or"),
                false => "any event".to_owned(),
            };
            return Err(Failure {
                node,
                what: format!("no row without a guard takes {events}"),
                fix: "add one; `State + Event;` takes an event and does nothing",
            });
        }
    }
    Ok(coverages.into_iter().collect())
}

fn takers(model: &Model) -> Vec<Takers> {
    let chart = model.chart;
    let count = if chart.declares_events() { chart.events.len() } else { 1 };
    let mut takers = vec![Takers::default(); count];
    for input in &model.inputs {
        let InputKind::Event { event, key } = &input.kind else {
            continue;
        };
        for offer in input.offers.iter().filter(|offer| chart.rows[offer.row].is_unguarded()) {
            match key {
                None => takers[*event].of_all.push(offer.source),
                Some(_) => takers[*event].of_some.extend(offer.is_own.then_some(offer.row)),
            }
        }
    }
    takers
}
