//! Writes a save.

use serde::ser::{Error, SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

use super::clocks::Reading;
use super::fields::WriteRecords;
use super::names::WriteState;
use super::snapshot::{Group, Snapshot};
use super::{FORMAT, KEYS, Schema, WriteFields};
use crate::__private::Stack;
use crate::chart::Kind;

/// Writes a machine, given its parts. `unset` has a flag for each of [`Schema::optional`].
pub fn store<
    S: Serializer,
    Events: Iterator<Item: Serialize>,
    const STATES: usize,
    const TIMERS: usize,
    const WATCHES: usize,
>(
    snapshot: &Snapshot<STATES, TIMERS, WATCHES>,
    fields: &impl WriteFields,
    unset: &[bool],
    deferred: impl Fn() -> Events,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let schema = snapshot.schema;
    let state = |state| WriteState(schema, state);
    let members = |group| (0..STATES).filter(move |&state| snapshot.groups[state] == group);
    let is_leaf =
        |&state: &usize| matches!(schema.chart.states[state].kind, Kind::Atomic | Kind::Final);
    let leaves = |group| List(move || members(group).filter(is_leaf).map(state));
    let timers = || schema.timers.iter().map(|timer| timer.key).zip(snapshot.timers);
    let running = || {
        timers().filter_map(|(key, reading)| match reading {
            Reading::Left(left) => Some((key, left)),
            Reading::Off | Reading::Unstarted => None,
        })
    };
    let spent = || timers().filter(|&(_, reading)| reading == Reading::Off).map(|(key, _)| key);
    let elapsed = || {
        let watches = schema.watches.iter().map(|&(state, _)| state).zip(snapshot.elapsed);
        let running = watches.filter(|&(state, _)| snapshot.group(state) != Group::NONE);
        running.map(|(state, elapsed)| (schema.name(state), elapsed))
    };
    let history = || {
        let children = snapshot.remembered.iter().enumerate();
        children.filter_map(|(parent, child)| Some((state(parent), state((*child)? as usize))))
    };
    let paused = || (Group::ACTIVE.next().0..=snapshot.last_group.0).map(Group).map(leaves);
    let unset = || {
        let fields = schema.optional.iter().zip(unset).filter(|(_, is_unset)| **is_unset);
        fields.map(|(field, _)| FieldName(schema.name(field.owner), field.names[0]))
    };

    let mut save = serializer.serialize_struct("Machine", KEYS.len())?;
    save.serialize_field("format", &FORMAT)?;
    save.serialize_field("active", &List(|| members(Group::ACTIVE).map(state)))?;
    save.serialize_field("leaves", &leaves(Group::ACTIVE))?;
    save.serialize_field("fields", &WriteRecords(schema, fields))?;
    save.serialize_field("timers", &Map(running))?;
    save.serialize_field("spent", &List(spent))?;
    save.serialize_field("elapsed", &Map(elapsed))?;
    save.serialize_field("history", &Map(history))?;
    save.serialize_field("deferred", &List(deferred))?;
    save.serialize_field("paused", &List(paused))?;
    save.serialize_field("unset", &List(unset))?;
    save.serialize_field("stopped", &snapshot.is_stopped())?;
    save.end()
}

/// The deferred events of a machine that has no queue.
pub fn no_events() -> core::iter::Empty<()> {
    core::iter::empty()
}

/// A state's own child, and then those on its stack from the bottom up, each with its clocks.
pub fn layers<'a, Child, Clocks, const N: usize>(
    child: &'a Child,
    stack: &'a Stack<Child, Clocks, N>,
) -> impl Iterator<Item = (&'a Child, Option<&'a Clocks>)> {
    [(child, None)].into_iter().chain(stack.layers().map(|(child, clocks)| (child, Some(clocks))))
}

/// The error for a machine that has no state to save.
#[cold]
pub fn interrupted<T, E: Error>(schema: &Schema) -> Result<T, E> {
    Err(E::custom(format_args!(
        "this `{}` cannot be saved: a panic or a dropped future interrupted its step",
        schema.chart.name
    )))
}

/// `State.field`
struct FieldName(&'static str, &'static str);

impl Serialize for FieldName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}.{}", self.0, self.1))
    }
}

// Binary formats need the length first, so these make their items twice.

struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

struct Map<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Map<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0().count()))?;
        self.0().try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.end()
    }
}
