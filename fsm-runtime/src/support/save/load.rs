//! Reads a save, and fits it to today's chart.

use core::time::Duration;

use serde::de::Error;
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Deserializer};

use super::tables::{Deferred, Elapsed, History, Listed, Paired, Spent, States, Timers};
use super::{Save, Saved, name};
use crate::__private::{Clocks, Queue, Set};
use crate::chart::Kind;
use crate::{Chart, StateId};

/// The parts of a machine, in a legal configuration.
pub struct Loaded<
    Id,
    Fields,
    Q,
    const WORDS: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const HISTORY: usize,
> {
    /// The active states.
    pub active: Set<WORDS>,
    /// The fields of each state that had any.
    pub fields: Fields,
    /// The timers and stopwatches.
    pub clocks: Clocks<TIMERS, WATCHES>,
    /// The remembered children.
    pub history: [Option<Id>; HISTORY],
    /// The deferred events.
    pub deferred: Q,
}

/// Reads a machine's parts. `ROWS` and `WATCHED` are the lengths of its [`Saved`] tables.
#[expect(clippy::type_complexity, reason = "generated code infers it")]
pub fn load<
    'de,
    M,
    const ROWS: usize,
    const WATCHED: usize,
    Fields,
    Q,
    D,
    const WORDS: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const HISTORY: usize,
>(
    deserializer: D,
) -> Result<Loaded<M::Id, Fields, Q, WORDS, TIMERS, WATCHES, HISTORY>, D::Error>
where
    M: Saved<Id: Deserialize<'de>>,
    Fields: Deserialize<'de>,
    Q: Queue<Item: Deserialize<'de>>,
    D: Deserializer<'de>,
{
    let save: Save<
        Listed<States<M, WORDS>>,
        Listed<States<M, WORDS>>,
        Fields,
        Paired<Timers<M, ROWS>>,
        Listed<Spent<M, ROWS>>,
        Paired<Elapsed<M, WATCHED>>,
        Paired<History<M, HISTORY>>,
        Listed<Deferred<Q>>,
    > = Save::deserialize(deserializer)?;

    let active = configuration(M::CHART, save.active.0.set, save.leaves.0.set)?;
    let is_active = |state: Option<usize>| state.is_none_or(|state| active.contains(state));
    let mut clocks = Clocks::STOPPED;
    for (row, timer) in M::TIMERS.iter().enumerate().filter(|(_, timer)| is_active(timer.source)) {
        match save.timers.0.left[row] {
            Some(left) => clocks.start(timer.slot, Duration::from_nanos(left)),
            None if save.spent.0.is_spent[row] && !timer.repeats => {}
            None => clocks.postpone(timer.slot),
        }
    }
    for (&(state, slot), elapsed) in M::WATCHES.iter().zip(save.elapsed.0.nanos) {
        if is_active(state) {
            clocks.watch(slot, Duration::from_nanos(elapsed));
        }
    }
    Ok(Loaded {
        active,
        fields: save.fields,
        clocks,
        history: save.history.0.children,
        deferred: save.deferred.0.0,
    })
}

/// The saved fields of an active state. If it had none then, they must all have a serde default.
pub fn fields_of<'de, M: Saved, T: Deserialize<'de>, E: Error>(
    saved: Option<T>,
    state: Option<M::Id>,
) -> Result<T, E> {
    let Some(fields) = saved else {
        let nothing = MapDeserializer::<_, E>::new(core::iter::empty::<(&str, ())>());
        let state = name::<M>(state.map(StateId::index));
        return T::deserialize(nothing).map_err(|error| {
            E::custom(format_args!("the save has no fields for `{state}`: {error}"))
        });
    };
    Ok(fields)
}

/// The saved states, with the parents, children and regions that the chart has gained since.
fn configuration<E: Error, const WORDS: usize>(
    chart: &Chart,
    saved: Set<WORDS>,
    leaves: Set<WORDS>,
) -> Result<Set<WORDS>, E> {
    let name = |state: usize| chart.states[state].name;
    let misfit = |cause: core::fmt::Arguments| {
        E::custom(format_args!("the save does not fit `{}`: {cause}", chart.name))
    };
    if let Some(leaf) = leaves.members().find(|&leaf| !saved.contains(leaf)) {
        return Err(misfit(format_args!(
            "the leaf `{}` is not among the active states",
            name(leaf)
        )));
    }

    let (mut active, mut has_child) = (leaves, Set::<WORDS>::EMPTY);
    for ancestor in leaves.members().flat_map(|leaf| chart.ancestors(leaf)) {
        active.insert(ancestor);
        has_child.insert(ancestor);
    }
    if let Some(state) = saved.members().find(|&state| !active.contains(state)) {
        return Err(misfit(format_args!("`{}` is active without a child", name(state))));
    }
    if active.members().next().is_none() {
        return Err(misfit(format_args!("no state is active")));
    }

    let is_region = |state: usize| {
        chart.states[state].parent.is_some_and(|parent| chart.states[parent].kind == Kind::Parallel)
    };
    for state in active.members().filter(|&state| !is_region(state)) {
        let is_sibling = |&other: &usize| chart.states[other].parent == chart.states[state].parent;
        if let Some(other) = active.members().take_while(|&other| other < state).find(is_sibling) {
            return Err(misfit(format_args!(
                "`{}` and `{}` cannot both be active",
                name(other),
                name(state)
            )));
        }
    }

    for (state, info) in chart.states.iter().enumerate() {
        if let Some(parent) = info.parent
            && active.contains(parent)
            && (is_region(state) || info.initial && !has_child.contains(parent))
        {
            active.insert(state);
        }
    }
    Ok(active)
}
