//! Makes the runtime's `Chart`, which knows how to write Mermaid and DOT.

use fsm_runtime::__private::describe;
use fsm_runtime::chart::{self, Chart};

use crate::table::{Kind, Place, Row, State, Table, Target, Trigger};

/// What `CHART` would be. A chart is static data, so its memory is never given back.
pub fn leak_chart(table: &Table) -> Chart {
    let table: &'static Table = Box::leak(Box::new(table.clone()));
    let rows = table.rows.iter().enumerate().map(|(index, own)| row(index, own));
    describe::chart(&table.name, leak(table.states.iter().map(state)), leak(rows))
}

fn state(own: &'static State) -> chart::State {
    let kind = match own.kind {
        Kind::Atomic => chart::Kind::Atomic,
        Kind::Compound => chart::Kind::Compound,
        Kind::Parallel => chart::Kind::Parallel,
        Kind::Final => chart::Kind::Final,
    };
    let mut state = describe::state(&own.name, kind);
    (state.parent, state.initial, state.accept) = (own.parent, own.initial, own.accept);
    state.machine = own.machine.as_deref();
    state
}

fn row(index: usize, own: &'static Row) -> chart::Row {
    let trigger = match &own.trigger {
        Trigger::Event(pattern) => chart::Trigger::Event(pattern),
        Trigger::After(length) => chart::Trigger::After(length),
        Trigger::Every(length) => chart::Trigger::Every(length),
        Trigger::Error(pattern) => chart::Trigger::Error(pattern),
        Trigger::Done => chart::Trigger::Done,
        Trigger::Condition => chart::Trigger::Condition,
    };
    let option = |(score, places): &'static (String, Vec<Place>)| (score.as_str(), place(places));
    let target = match &own.target {
        Target::Stay => chart::Target::Stay,
        Target::Defer => chart::Target::Defer,
        Target::Pop => chart::Target::Pop,
        Target::To(places) => chart::Target::To(place(places)),
        Target::Push(places) => chart::Target::Push(place(places)),
        Target::Best(options) => chart::Target::Best(leak(options.iter().map(option))),
        Target::Weighted(options) => chart::Target::Weighted(leak(options.iter().map(option))),
    };
    let mut row = describe::row(&own.text, own.source, trigger, own.guard.as_deref(), target);
    (row.index, row.is_else) = (index, own.is_else);
    row
}

fn place(places: &[Place]) -> chart::Place {
    match *places {
        [Place::State(state)] => chart::Place::State(state),
        [Place::History(state)] => chart::Place::History(state),
        [Place::DeepHistory(state)] => chart::Place::DeepHistory(state),
        _ => chart::Place::Fork(leak(places.chunks(1).map(place))),
    }
}

fn leak<T>(items: impl Iterator<Item = T>) -> &'static [T] {
    items.collect::<Vec<_>>().leak()
}
