//! Turns the syntax tree into a chart, and keeps the user's tokens beside it.
//!
//! The chart is always sound: a part with an error is reported and left out.

mod code;
mod events;
mod findings;
mod moves;
mod regions;
mod rows;
mod size;
mod states;
mod targets;
mod timers;
mod values;

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;

use crate::errors::Errors;
use crate::{self as syntax, Code, Hook};
use fsm_model::{Chart, EventId, Matches, ROOT, RowId, StateId, Timer};
use proc_macro2::{Ident, Span};

pub use findings::{Findings, Warning};

/// A chart with the tokens that it came from. It dereferences to the chart.
pub struct Resolved<'a> {
    /// The states and rows as plain data.
    pub chart: Chart,
    /// The syntax tree.
    pub machine: &'a syntax::Machine,
    /// The declared events, by [`EventId`]; there are none with an outside type.
    pub events: Vec<&'a syn::Variant>,
    /// The declared events that are marked `#[fsm(internal)]`.
    pub internal_events: Vec<EventId>,
    /// Parts are missing after an error, so the rest may look unused.
    pub has_gaps: bool,
    state_tokens: Vec<StateTokens<'a>>,
    row_tokens: Vec<RowTokens<'a>>,
    state_positions: HashMap<String, usize>,
    event_positions: HashMap<String, usize>,
    /// The states whose name is declared again.
    repeated_states: Vec<StateId>,
}

/// What the user wrote for a state.
#[derive(Debug)]
pub struct StateTokens<'a> {
    /// Its name, made unique if it is declared twice.
    pub name: Ident,
    /// Its attributes, or the machine's for the root.
    pub attrs: &'a syntax::Attributes,
    /// Its fields. An inner machine is the last of them.
    pub fields: Vec<&'a syntax::Field>,
    /// Its hooks.
    pub hooks: &'a [Hook],
}

/// What the user wrote for a row.
#[derive(Debug)]
pub struct RowTokens<'a> {
    /// The row, which may have other sources too.
    pub syntax: &'a syntax::Row,
    /// The source as this row spells it.
    pub source_name: &'a Ident,
    /// The fields that it takes by value, as its source spells them.
    pub moved: Vec<(FieldId, &'a Ident)>,
    /// For each of its transitions, the values that it gives.
    pub values: Vec<Vec<Value<'a>>>,
}

/// A value that a target gives to a field.
#[derive(Debug)]
pub struct Value<'a> {
    /// The field.
    pub field: FieldId,
    /// The field as the target spells it.
    pub name: &'a Ident,
    /// The expression.
    pub code: &'a Code,
}

/// A field, by the state that owns it and its position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    /// The state that declares it.
    pub owner: StateId,
    /// Its position in [`StateTokens::fields`].
    pub position: usize,
}

impl Deref for Resolved<'_> {
    type Target = Chart;

    fn deref(&self) -> &Chart {
        &self.chart
    }
}

impl fmt::Debug for Resolved<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Resolved").field("chart", &self.chart).finish_non_exhaustive()
    }
}

impl<'a> Resolved<'a> {
    /// Resolves every name in a machine, and notes what is wrong with it.
    pub fn new(machine: &'a syntax::Machine, errors: &mut Errors) -> Self {
        let mut resolved = Self {
            chart: Chart::default(),
            machine,
            events: Vec::new(),
            internal_events: Vec::new(),
            has_gaps: false,
            state_tokens: Vec::new(),
            row_tokens: Vec::new(),
            state_positions: HashMap::new(),
            event_positions: HashMap::new(),
            repeated_states: Vec::new(),
        };
        resolved.add_states(errors);
        resolved.add_events(errors);
        resolved.chart.start = resolved.entry(ROOT, &[]);
        resolved.add_rows(errors);
        resolved.find_concurrent_rows(errors);
        resolved.check_timers(errors);
        resolved.check_code(errors);
        resolved.has_gaps = !errors.is_empty();
        resolved
    }

    /// The parameters of `start`: the fields without a default in the states that it enters.
    pub fn start_params(&self) -> Vec<FieldId> {
        let mut params = Vec::new();
        for entry in self.start.entries() {
            params.extend(self.fields_of(entry.state).filter(|&field| self.needs_value(field)));
        }
        params
    }

    /// The tokens of a state.
    pub fn state(&self, state: StateId) -> &StateTokens<'a> {
        &self.state_tokens[state.index()]
    }

    /// The tokens of a row.
    pub fn row(&self, row: RowId) -> &RowTokens<'a> {
        &self.row_tokens[row.index()]
    }

    /// The state of this name.
    pub fn find(&self, name: &Ident) -> Option<StateId> {
        Some(StateId::new(*self.state_positions.get(&name.to_string())?))
    }

    /// The declared event of this name.
    pub fn find_event(&self, name: &Ident) -> Option<EventId> {
        Some(EventId::new(*self.event_positions.get(&name.to_string())?))
    }

    /// Whether the events are declared in the machine, rather than being an outside type.
    pub fn declares_events(&self) -> bool {
        matches!(self.machine.events, syntax::Events::Declared(_))
    }

    /// The declared events among these.
    pub fn matched(&self, matches: &Matches) -> Vec<EventId> {
        match matches {
            Matches::Any => (0..self.events.len()).map(EventId::new).collect(),
            Matches::Only(events) => events.clone(),
        }
    }

    /// The declaration of a field.
    pub fn field(&self, id: FieldId) -> &'a syntax::Field {
        self.state(id.owner).fields[id.position]
    }

    /// The fields of a state.
    pub fn fields_of(&self, owner: StateId) -> impl DoubleEndedIterator<Item = FieldId> + use<> {
        (0..self.state(owner).fields.len()).map(move |position| FieldId { owner, position })
    }

    /// The fields of a state and of its ancestors.
    pub fn visible_fields(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        self.lineage(state).flat_map(|owner| self.fields_of(owner))
    }

    /// The field of this name that code in a state sees.
    pub fn find_field(&self, state: StateId, name: &Ident) -> Option<FieldId> {
        self.visible_fields(state).find(|&field| self.field(field).name == *name)
    }

    /// The field that holds a state's inner machine.
    pub fn inner_machine(&self, state: StateId) -> Option<FieldId> {
        self.fields_of(state).next_back().filter(|_| self[state].has_machine)
    }

    /// The row of the named timer that code in this state means.
    pub fn find_timer(&self, state: StateId, name: &Ident) -> Option<RowId> {
        let is_it = |&&row: &&RowId| matches!(self[row].timer(), Some(Timer { name: Some(own), .. }) if name == own);
        self.lineage(state).find_map(|source| self[source].rows.iter().find(is_it)).copied()
    }
}

impl RowTokens<'_> {
    /// The token that stands for the row: its source, or its `else`.
    pub fn span(&self) -> Span {
        self.syntax.else_keyword.unwrap_or_else(|| self.source_name.span())
    }
}

impl<'a> StateTokens<'a> {
    /// The hook of this name.
    pub fn hook(&self, name: &str) -> Option<&'a Hook> {
        self.hooks.iter().find(|hook| hook.name == name)
    }
}
