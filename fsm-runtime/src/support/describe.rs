//! Builds a machine's [`Chart`] at compile time.

use crate::chart::{self, Row};
pub use crate::chart::{Chart, Kind::*, Place::*, Target::*, Trigger::*};
use crate::{Machine, StateId};

/// A chart of these states and rows.
pub const fn chart(
    name: &'static str,
    states: &'static [chart::State],
    rows: &'static [Row],
) -> Chart {
    Chart { name, states, rows }
}

/// A machine's chart. Where code names `CHART` itself, even `cargo check` evaluates every row.
#[inline(always)]
pub const fn chart_of<M: Machine>() -> &'static Chart {
    M::CHART
}

/// A state at the top level.
pub const fn state(name: &'static str, kind: chart::Kind) -> chart::State {
    chart::State { name, parent: None, kind, initial: false, accept: false, machine: None }
}

/// A state inside another.
pub const fn child(parent: usize, name: &'static str, kind: chart::Kind) -> chart::State {
    chart::State { parent: Some(parent), ..state(name, kind) }
}

/// The state that its parent starts in.
pub const fn initial(state: chart::State) -> chart::State {
    chart::State { initial: true, ..state }
}

/// A state that is marked `accept`.
pub const fn accept(state: chart::State) -> chart::State {
    chart::State { accept: true, ..state }
}

/// A state that holds an inner machine of this type.
pub const fn holding(machine: &'static str, state: chart::State) -> chart::State {
    chart::State { machine: Some(machine), ..state }
}

/// A row. [`number`] gives it its place.
pub const fn row(
    text: &'static str,
    source: Option<usize>,
    trigger: chart::Trigger,
    guard: Option<&'static str>,
    target: chart::Target,
) -> Row {
    Row {
        index: 0,
        text,
        file: "",
        line: 0,
        is_else: false,
        source,
        trigger,
        guard,
        target,
        clock: None,
    }
}

/// The row `source + event => target`.
pub const fn plain(text: &'static str, source: usize, event: &'static str, target: usize) -> Row {
    row(
        text,
        Some(source),
        chart::Trigger::Event(event),
        None,
        chart::Target::To(chart::Place::State(target)),
    )
}

/// An `else` row.
pub const fn otherwise(row: Row) -> Row {
    Row { is_else: true, ..row }
}

/// A row that owns the timer in this slot of the clocks.
pub const fn timed(slot: usize, row: Row) -> Row {
    Row { clock: Some(slot), ..row }
}

/// The rows, each with its index.
pub const fn number<const N: usize>(mut rows: [Row; N]) -> [Row; N] {
    let mut index = 0;
    while index < N {
        rows[index].index = index;
        index += 1;
    }
    rows
}

/// The rows, each with its file and its line.
pub const fn locate<const N: usize>(
    file: &'static str,
    lines: [u32; N],
    mut rows: [Row; N],
) -> [Row; N] {
    let mut index = 0;
    while index < N {
        (rows[index].file, rows[index].line) = (file, lines[index]);
        index += 1;
    }
    rows
}

/// The child of `parent`, or the top-level state, that contains `target`.
pub fn child_towards<Id: StateId>(chart: &Chart, parent: Option<Id>, target: Id) -> Option<Id> {
    let mut lineage = core::iter::once(target.index()).chain(chart.ancestors(target.index()));
    let child = lineage.find(|&state| chart.states[state].parent == parent.map(Id::index))?;
    Some(Id::ALL[child])
}

/// The first leaf that entering a state by default leads to.
pub fn initial_leaf<Id: StateId>(chart: &Chart, state: Id) -> Id {
    let initial = chart.children(Some(state.index())).find(|&child| chart.states[child].initial);
    initial.map_or(state, |child| initial_leaf(chart, Id::ALL[child]))
}
