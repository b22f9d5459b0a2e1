//! Writes a save.

use core::time::Duration;

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::{FORMAT, Save, Saved, name};
use crate::__private::{Clocks, Queue, Set};
use crate::StateId;
use crate::chart::Kind;

/// Writes a machine, given its parts.
pub fn store<
    M: Saved<Id: Serialize>,
    S: Serializer,
    const WORDS: usize,
    const TIMERS: usize,
    const WATCHES: usize,
>(
    active: Set<WORDS>,
    fields: impl Serialize,
    clocks: &Clocks<TIMERS, WATCHES>,
    history: &[Option<M::Id>],
    deferred: &impl Queue<Item: Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let is_active = |state: Option<usize>| state.is_none_or(|state| active.contains(state));
    let is_leaf =
        |id: &M::Id| matches!(M::CHART.states[id.index()].kind, Kind::Atomic | Kind::Final);
    let timers = || {
        M::TIMERS.iter().filter(|timer| is_active(timer.source) && !clocks.is_postponed(timer.slot))
    };
    let watches = || M::WATCHES.iter().filter(|(state, _)| is_active(*state));
    let remembered = || M::REMEMBERED.iter().zip(history);

    let save = Save {
        format: FORMAT,
        active: List(|| active.states::<M::Id>()),
        leaves: List(|| active.states::<M::Id>().filter(is_leaf)),
        fields,
        timers: Map(|| {
            timers().filter_map(|timer| Some((timer.key, nanos(clocks.left(timer.slot)?))))
        }),
        spent: List(|| {
            timers().filter(|timer| clocks.left(timer.slot).is_none()).map(|timer| timer.key)
        }),
        elapsed: Map(|| {
            watches().map(|&(state, slot)| (name::<M>(state), nanos(clocks.elapsed(slot))))
        }),
        history: Map(|| {
            remembered().filter_map(|(&state, child)| Some((M::Id::ALL[state], (*child)?)))
        }),
        deferred: List(|| deferred.items()),
    };
    save.serialize(serializer)
}

/// Clocks count in a `u64`, so nothing is cut off.
fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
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
