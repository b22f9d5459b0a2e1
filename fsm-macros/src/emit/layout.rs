//! What a machine needs beside its states, so that it pays for nothing else.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::chart::{Chart, FieldId, Jump, Kind, ROOT, Row, RowId, Slot, StateId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Enter,
    Exit,
}

pub struct Layout {
    pub timers: Slots,
    /// One for each state that uses `elapsed!()`.
    pub watches: Slots,
    /// The compound states whose latest child is remembered, in the order of their slots.
    pub remembered: Vec<StateId>,
    /// The conditions, each with its place in the set of those that have fired.
    pub conditions: Vec<RowId>,
    /// The states whose entries and exits are noted while a transition runs.
    pub marked: BTreeSet<StateId>,
    /// The states whose `done` is queued.
    pub completing: BTreeSet<StateId>,
    /// The declared events that can be deferred.
    pub deferred_events: BTreeSet<usize>,
    pub raises: bool,
    pub defers: bool,
    /// The states are in an `Option`, which is empty while a transition has them apart.
    pub can_be_apart: bool,
    /// For each state, whether it or a descendant has fields.
    pub has_data: Vec<bool>,
    /// For each direction and state, what passing its descendants needs.
    inside: [Vec<Inside>; 2],
}

/// What entering or exiting the descendants of a state involves.
#[derive(Clone, Default)]
pub struct Inside {
    pub has_work: bool,
    /// The fields of that state and its ancestors that the work names.
    pub fields: BTreeSet<FieldId>,
}

/// Slots of one kind, shared between states that exclude each other.
pub struct Slots {
    /// For each state, its own slots.
    own: Vec<Range<usize>>,
    /// For each state, one past the last slot of its subtree.
    end: Vec<usize>,
}

impl Slots {
    fn new(chart: &Chart, count: impl Fn(StateId) -> usize) -> Self {
        let mut slots =
            Self { own: vec![0..0; chart.states.len()], end: vec![0; chart.states.len()] };
        slots.assign(chart, ROOT, 0, &count);
        slots
    }

    fn assign(
        &mut self,
        chart: &Chart,
        state: StateId,
        first: usize,
        count: &impl Fn(StateId) -> usize,
    ) {
        self.own[state] = first..first + count(state);
        let mut end = self.own[state].end;
        for &child in &chart.states[state].children {
            let first = if chart.is_region(child) { end } else { self.own[state].end };
            self.assign(chart, child, first, count);
            end = end.max(self.end[child]);
        }
        self.end[state] = end;
    }

    pub fn total(&self) -> usize {
        self.end[ROOT]
    }

    pub fn of(&self, state: StateId) -> Range<usize> {
        self.own[state].clone()
    }

    /// Those that the states in a slot of the chart can use.
    pub fn within(&self, slot: Slot) -> Range<usize> {
        match slot {
            Slot::Child(parent) => self.own[parent].end..self.end[parent],
            Slot::Region(region) => self.own[region].start..self.end[region],
        }
    }
}

impl Layout {
    pub fn new(chart: &Chart, traces: bool) -> Self {
        let all_code = chart.deciding_code().chain(chart.running_code());
        let watched: BTreeSet<_> =
            all_code.filter(|(_, code)| code.reads_clock()).map(|(state, _)| state).collect();
        let entries =
            chart.rows.iter().flat_map(|row| &row.jumps).flat_map(|jump| jump.entry.entries());
        let remembered: BTreeSet<_> =
            entries.filter(|entry| entry.from_history).map(|entry| entry.state).collect();
        let conditions: Vec<_> =
            (0..chart.rows.len()).filter(|&id| chart.rows[id].is_condition()).collect();

        // Even a `done` without a row is an event, after which conditions may fire again.
        let is_heard =
            |state| !conditions.is_empty() || chart.rows_of(state).any(|(_, row)| row.is_done());
        let completing: BTreeSet<_> =
            chart.ids().filter(|&state| chart.can_complete(state) && is_heard(state)).collect();
        let awaited =
            completing.iter().filter(|&&state| chart.states[state].kind == Kind::Parallel);
        let awaited = awaited
            .flat_map(|&state| chart.subtree(state))
            .filter(|&state| chart.states[state].kind == Kind::Final);
        let tested = chart
            .running_code()
            .flat_map(|(_, code)| code.tested_states())
            .filter_map(|name| chart.find(name));
        let deferring = || chart.rows.iter().filter(|row| row.defers());

        let mut has_data: Vec<_> =
            chart.states.iter().map(|state| !state.fields.is_empty()).collect();
        for state in chart.ids().rev() {
            has_data[chart.states[state].parent] |= has_data[state];
        }

        let mut layout = Self {
            timers: Slots::new(chart, |state| {
                chart.rows_of(state).filter(|(_, row)| row.syntax.timer().is_some()).count()
            }),
            watches: Slots::new(chart, |state| usize::from(watched.contains(&state))),
            remembered: remembered.into_iter().collect(),
            marked: awaited.chain(tested).collect(),
            conditions,
            completing,
            deferred_events: deferring().flat_map(|row| chart.matched(&row.matches)).collect(),
            raises: chart.running_code().any(|(_, code)| code.raise().is_some()),
            defers: deferring()
                .any(|row| !chart.declares_events() || !chart.matched(&row.matches).is_empty()),
            can_be_apart: false,
            has_data,
            inside: Default::default(),
        };
        layout.can_be_apart = chart
            .rows
            .iter()
            .any(|row| row.jumps.iter().any(|jump| layout.takes_apart(chart, row, jump)));
        layout.inside = [Direction::Enter, Direction::Exit]
            .map(|direction| layout.survey(chart, direction, traces));
        layout
    }

    pub fn has_clocks(&self) -> bool {
        self.timers.total() + self.watches.total() > 0
    }

    /// Whether anything can follow a transition in the same step.
    pub fn settles(&self) -> bool {
        self.has_signals() || self.defers || !self.conditions.is_empty()
    }

    pub fn has_signals(&self) -> bool {
        self.raises || !self.completing.is_empty()
    }

    /// A state's timers in table order, each with its slot.
    pub fn timers_of<'c>(
        &self,
        chart: &'c Chart,
        state: StateId,
    ) -> impl Iterator<Item = (RowId, usize)> + use<'c> {
        let timed = chart.states[state]
            .rows
            .iter()
            .copied()
            .filter(|&id| chart.rows[id].syntax.timer().is_some());
        timed.zip(self.timers.of(state))
    }

    pub fn history_slot(&self, state: StateId) -> Option<usize> {
        self.remembered.binary_search(&state).ok()
    }

    pub fn inside(&self, direction: Direction, state: StateId) -> &Inside {
        &self.inside[direction as usize][state]
    }

    /// Whether a jump takes the states out of the machine while it runs.
    ///
    /// Old fields must be moved or dropped before new ones are made. And a future that is dropped
    /// halfway must not leave a state whose timers are another's.
    pub fn takes_apart(&self, chart: &Chart, row: &Row, jump: &Jump) -> bool {
        let left = chart.within(jump.slot);
        let drops_data = chart.lineage(row.source).any(|state| {
            let node = &chart.states[state];
            let is_unknown = |&child: &StateId| !chart.contains(child, row.source);
            let may_be_active = state == row.source || node.kind == Kind::Parallel;
            left.contains(&state) && !node.fields.is_empty()
                || may_be_active
                    && node.children.iter().any(|child| {
                        left.contains(child) && self.has_data[*child] && is_unknown(child)
                    })
        });
        drops_data || chart.machine.is_async && self.has_clocks()
    }

    fn survey(&self, chart: &Chart, direction: Direction, traces: bool) -> Vec<Inside> {
        let name = if direction == Direction::Enter { "enter" } else { "exit" };
        let mut inside = vec![Inside::default(); chart.states.len()];
        for state in chart.ids().rev() {
            let node = &chart.states[state];
            let mut code: Vec<_> =
                node.hook(name).map(|hook| (state, &hook.body)).into_iter().collect();
            code.extend(chart.machine.observer(name).map(|observer| (ROOT, &observer.body)));
            let keeps_books = match direction {
                Direction::Enter => {
                    code.extend(
                        chart
                            .rows_of(state)
                            .filter_map(|(_, row)| row.syntax.timer())
                            .map(|timer| (state, &timer.length)),
                    );
                    !self.watches.of(state).is_empty()
                        || node.kind == Kind::Final && !self.completing.is_empty()
                }
                Direction::Exit => self.history_slot(node.parent).is_some(),
            };

            let own = inside[state].clone();
            let named = code.iter().flat_map(|&(scope, code)| {
                chart.visible_fields(scope).filter(|&field| code.mentions(&chart.field(field).name))
            });
            let outer = &mut inside[node.parent];
            outer.has_work |= own.has_work
                || traces
                || keeps_books
                || !code.is_empty()
                || self.marked.contains(&state);
            outer
                .fields
                .extend(own.fields.into_iter().chain(named).filter(|field| field.owner != state));
        }
        inside
    }
}
