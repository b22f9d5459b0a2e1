//! Groups the rows for events into routes, which a table finds from the active leaf.

use fsm_model::{ROOT, RowId, StateId, TransitionKind, Trigger, insert_sorted};
use proc_macro2::Ident;

use super::{Plan, plain};
use crate::ident;
use crate::step::{is_one_variant, takes_events};

/// Past this many states times events, the table only finds the state.
const MAX_CELLS: usize = 1 << 16;
/// So it does past this many rows, where an arm for each would make every edit slow to check.
const MAX_ROWS: usize = 512;

/// Rows of one state, which are all that it has for these kinds of event.
pub struct Route {
    pub name: Ident,
    pub state: StateId,
    /// In ascending order.
    pub kinds: Vec<usize>,
    pub rows: Vec<RowId>,
    /// It is later than that of each route which can pass an event on to this one.
    pub stage: usize,
    /// An event that its rows do not take goes on to another route.
    pub passes_on: bool,
    /// The leaves have copies of it.
    is_copied: bool,
}

impl Route {
    fn new(name: Ident, state: StateId, kinds: Vec<usize>, rows: Vec<RowId>) -> Self {
        Self { name, state, kinds, rows, stage: 0, passes_on: false, is_copied: false }
    }

    fn meets(&self, kinds: &[usize]) -> bool {
        kinds.iter().any(|kind| self.kinds.binary_search(kind).is_ok())
    }
}

impl Plan<'_> {
    /// How many kinds of event the table tells apart. Those of an outside type are all one.
    pub fn event_kinds(&self) -> usize {
        let events = self.chart.events.len();
        let fits = (1..=MAX_CELLS / self.chart.states.len()).contains(&events);
        if fits && self.chart.rows.len() <= MAX_ROWS { events } else { 1 }
    }

    /// Whether events go by routes. They do not for an editor, which needs each trigger's own tokens,
    /// nor where the table would only find a top-level state.
    pub fn uses_routes(&self) -> bool {
        let spares_a_jump = self.layout.keeps_leaf || self.event_kinds() > 1;
        self.layout.has_routes && spares_a_jump && !self.options.for_editor
    }

    /// Every route, in the order of the states.
    pub fn routes(&self) -> Vec<Route> {
        let mut by_state: Vec<_> =
            self.chart.subtree(ROOT).iter().map(|state| self.routes_of(state)).collect();
        self.copy_to_leaves(&mut by_state);
        self.assign_stages(&mut by_state);
        let mut routes = Vec::new();
        by_state.iter_mut().for_each(|own| routes.append(own));
        routes.retain(|route| !route.is_copied || route.stage > 0);
        routes
    }

    /// Rows share a route if one event can meet both.
    fn routes_of(&self, state: StateId) -> Vec<Route> {
        let chart = self.chart;
        let count = self.event_kinds();
        let mut routes = Vec::new();
        if takes_events(self, state) {
            let name = ident(&format!("{}Machine", plain(self.names.of(state))));
            routes.push(Route::new(name, state, (0..count).collect(), Vec::new()));
        }
        for (id, row) in chart.rows_of(state) {
            let Trigger::Event(matches) = &row.trigger else { continue };
            let mut route = Route::new(self.row_name(id), state, Vec::new(), vec![id]);
            for event in chart.matched(matches) {
                insert_sorted(&mut route.kinds, event.index());
            }
            if count == 1 {
                route.kinds = vec![0];
            }
            while let Some(position) = routes.iter().rposition(|other| other.meets(&route.kinds)) {
                let mut earlier = routes.remove(position);
                route.kinds.iter().for_each(|&kind| insert_sorted(&mut earlier.kinds, kind));
                route.rows.iter().for_each(|&row| insert_sorted(&mut earlier.rows, row));
                route = earlier;
            }
            routes.push(route);
        }
        routes
    }

    /// Whether a row is sure to take each event that the table sends to it.
    fn is_sure(&self, row: RowId) -> bool {
        let fits = |kind| kind == TransitionKind::Replace;
        self.event_kinds() > 1
            && is_one_variant(self, row)
            && self.chart.row(row).syntax.deciding_code().is_empty()
            && self.chart[row].transitions.iter().all(|transition| fits(transition.kind))
    }

    /// An ancestor's row needs a second jump to exit the active leaf, unless the leaf has a copy of
    /// it. Only rows without the user's code are copied, and only while that at most doubles them.
    fn copy_to_leaves(&self, by_state: &mut [Vec<Route>]) {
        let chart = self.chart;
        // The observer of transitions is told the source as written.
        if self.is_observed("transition") {
            return;
        }
        let is_plain = |row: RowId| {
            let tokens = chart.row(row);
            self.is_sure(row)
                && !chart[row].transitions.is_empty()
                && tokens.syntax.running_code().is_empty()
                && tokens.moved.is_empty()
        };
        let mut copies = Vec::new();
        for leaf in self.leaves() {
            let mut nearer = Vec::new();
            for state in chart.lineage(leaf) {
                for (position, route) in by_state[state.index()].iter().enumerate() {
                    let is_lone = matches!(route.rows[..], [row] if is_plain(row));
                    if state != leaf && is_lone && !route.meets(&nearer) {
                        copies.push((leaf, state, position));
                    }
                    nearer.extend(&route.kinds);
                }
            }
            if copies.len() > chart.rows.len() {
                return;
            }
        }
        for (leaf, state, position) in copies {
            let route = &mut by_state[state.index()][position];
            route.is_copied = true;
            let name = ident(&format!("{}In{}", route.name, plain(self.names.of(leaf))));
            let copy = Route::new(name, leaf, route.kinds.clone(), route.rows.clone());
            by_state[leaf.index()].push(copy);
        }
    }

    fn assign_stages(&self, by_state: &mut [Vec<Route>]) {
        let takes_all = |route: &Route| {
            route.kinds.len() == 1 && route.rows.iter().any(|&row| self.is_sure(row))
        };
        for state in self.chart.ids().rev() {
            let (outer, own) = by_state.split_at_mut(state.index());
            for route in own[0].iter_mut().filter(|route| !takes_all(route)) {
                for ancestor in self.chart.lineage(state).skip(1) {
                    for next in &mut outer[ancestor.index()] {
                        if next.meets(&route.kinds) {
                            next.stage = next.stage.max(route.stage + 1);
                            route.passes_on = true;
                        }
                    }
                }
            }
        }
    }
}
