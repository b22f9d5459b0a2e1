//! Makes the table that `CHART` would hold.

use fsm_model::{self as model, RowId, StateId};
use fsm_syntax::resolve::Resolved;
use fsm_syntax::{self as syntax, text};

use crate::table::{Kind, Place, Row, State, Table, Target, Trigger};

pub fn table(resolved: &Resolved, file: &str) -> Table {
    Table {
        name: resolved.machine.name.to_string(),
        file: file.to_owned(),
        states: resolved.ids().map(|id| state(resolved, id)).collect(),
        rows: resolved.row_ids().map(|id| row(resolved, id)).collect(),
    }
}

/// A state's position in a table, which does not list the root.
pub fn position(state: StateId) -> Option<usize> {
    state.index().checked_sub(1)
}

fn state(resolved: &Resolved, id: StateId) -> State {
    let (state, parent) = (&resolved[id], &resolved[resolved[id].parent]);
    State {
        name: state.name.clone(),
        parent: position(state.parent),
        kind: match state.kind {
            model::Kind::Atomic => Kind::Atomic,
            model::Kind::Compound => Kind::Compound,
            model::Kind::Parallel => Kind::Parallel,
            model::Kind::Final => Kind::Final,
        },
        initial: parent.kind != model::Kind::Parallel && parent.initial == id,
        accept: state.accept,
        machine: resolved.inner_machine(id).map(|field| text(&resolved.field(field).ty)),
    }
}

fn row(resolved: &Resolved, id: RowId) -> Row {
    let tokens = resolved.row(id);
    let written = tokens.syntax;
    let places = |option: usize| match resolved[id].transitions.get(option) {
        Some(transition) => transition.places.iter().filter_map(place).collect(),
        None => Vec::new(),
    };
    Row {
        source: position(resolved[id].source),
        trigger: match &written.trigger {
            syntax::Trigger::Condition => Trigger::Condition,
            syntax::Trigger::Event(pattern) => Trigger::Event(text(pattern)),
            syntax::Trigger::Error(pattern) => Trigger::Error(text(pattern)),
            syntax::Trigger::Done(_) => Trigger::Done,
            syntax::Trigger::Timer(timer) if timer.repeats => Trigger::Every(text(&timer.length)),
            syntax::Trigger::Timer(timer) => Trigger::After(text(&timer.length)),
        },
        guard: written.guard.as_ref().map(|guard| text(&guard.code)),
        target: match &written.target {
            syntax::Target::Stay => Target::Stay,
            syntax::Target::Defer(_) => Target::Defer,
            syntax::Target::Pop(_) => Target::Pop,
            syntax::Target::To(_) => Target::To(places(0)),
            syntax::Target::Push(..) => Target::Push(places(0)),
            syntax::Target::Choice { roll, options } => {
                let options = options.iter().enumerate();
                let options =
                    options.map(|(option, (score, _))| (text(score), places(option))).collect();
                if roll.is_some() { Target::Weighted(options) } else { Target::Best(options) }
            }
        },
        is_else: written.else_keyword.is_some(),
        text: written.text(tokens.source_name),
        line: resolved.row(id).span().start().line,
    }
}

fn place(place: &model::Place) -> Option<Place> {
    position(place.state).map(match place.history {
        None => Place::State,
        Some(model::History::Shallow) => Place::History,
        Some(model::History::Deep) => Place::DeepHistory,
    })
}
