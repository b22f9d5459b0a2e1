//! Reads a save of any format, whatever the order of its keys.

use core::cell::Cell;
use core::convert::Infallible;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer};

use super::clocks::Reading;
use super::configuration::SavedStates;
use super::fields::ReadRecords;
use super::keys::{Read, Save};
use super::names::ReadState;
use super::refusal::Refusal;
use super::seeds::{Text, list, map};
use super::snapshot::{Group, Snapshot};
use super::timers::{self, Assignment, Key};
use super::{FORMAT, KEYS, ReadFields, Schema};
use crate::__private::Queue;

/// How many of [`KEYS`] format 1 has.
const KEYS_OF_FORMAT_1: usize = 9;

/// The parts of a machine, in a legal configuration. The lengths are those of its [`Schema`]'s lists.
#[derive(Debug)]
pub struct Loaded<
    F,
    Q,
    const STATES: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const OPTIONAL: usize,
> {
    /// The states, history and clocks.
    pub snapshot: Snapshot<STATES, TIMERS, WATCHES>,
    /// The record of each state that had one.
    pub fields: F,
    /// The optional fields that had no value to save.
    pub unset: [bool; OPTIONAL],
    /// The deferred events.
    pub deferred: Q,
}

/// Reads a machine's parts.
///
/// Deferred events are read as `Old` in format 1, as `New` since, and as `Any` while the format is
/// not known yet.
pub fn load<
    'de,
    Old: Deserialize<'de> + Into<Q::Item>,
    New: Deserialize<'de> + Into<Q::Item>,
    Any: Deserialize<'de> + Into<Q::Item>,
    F: ReadFields<'de>,
    Q: Queue,
    D: Deserializer<'de>,
    const STATES: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const OPTIONAL: usize,
>(
    schema: &'static Schema,
    fields: F,
    deserializer: D,
) -> Result<Loaded<F, Q, STATES, TIMERS, WATCHES, OPTIONAL>, D::Error> {
    let snapshot = Snapshot::new(schema);
    let mut reader = Reader::<(Old, New, Any), F, Q, STATES, TIMERS, WATCHES, OPTIONAL> {
        loaded: Loaded { snapshot, fields, unset: [false; OPTIONAL], deferred: Q::EMPTY },
        format: None,
        states: SavedStates {
            active: [false; STATES],
            last_active: None,
            leaves: [Group::NONE; STATES],
            is_stopped: false,
        },
        timers: [None; TIMERS],
        elapsed_by_written_name: [None; WATCHES],
        has_record: [false; OPTIONAL],
        events: PhantomData,
    };
    deserializer.deserialize_struct("Machine", &KEYS, Save(&mut reader))?;
    reader.finish().map_err(Error::custom)
}

/// What has been read so far. `E` is the tuple `(Old, New, Any)` of [`load`].
struct Reader<
    E,
    F,
    Q,
    const STATES: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const OPTIONAL: usize,
> {
    loaded: Loaded<F, Q, STATES, TIMERS, WATCHES, OPTIONAL>,
    format: Option<u32>,
    states: SavedStates<STATES>,
    timers: [Option<Assignment>; TIMERS],
    /// Format 1 saved a stopwatch under its state's name in the table, whatever `rename` said.
    elapsed_by_written_name: [Option<u64>; WATCHES],
    has_record: [bool; OPTIONAL],
    events: PhantomData<E>,
}

impl<E, F, Q, const STATES: usize, const TIMERS: usize, const WATCHES: usize, const OPTIONAL: usize>
    Reader<E, F, Q, STATES, TIMERS, WATCHES, OPTIONAL>
{
    fn finish(mut self) -> Result<Loaded<F, Q, STATES, TIMERS, WATCHES, OPTIONAL>, Refusal> {
        let Loaded { snapshot, unset, .. } = &mut self.loaded;
        let schema = snapshot.schema;
        snapshot.configure(&self.states)?;
        for (row, timer) in schema.timers.iter().enumerate() {
            let is_held = |state| snapshot.group(state) != Group::NONE;
            if is_held(timer.source) {
                snapshot.timers[row] = timers::reading(schema, &self.timers, row, is_held);
            }
        }
        if self.format == Some(1) {
            for (elapsed, written) in snapshot.elapsed.iter_mut().zip(self.elapsed_by_written_name)
            {
                *elapsed = written.unwrap_or(*elapsed);
            }
            for (position, field) in schema.optional.iter().enumerate() {
                unset[position] = field.is_unset_in_format_1 && self.has_record[position];
            }
        }
        Ok(self.loaded)
    }
}

impl<
    'de,
    Old: Deserialize<'de> + Into<Q::Item>,
    New: Deserialize<'de> + Into<Q::Item>,
    Any: Deserialize<'de> + Into<Q::Item>,
    F: ReadFields<'de>,
    Q: Queue,
    const STATES: usize,
    const TIMERS: usize,
    const WATCHES: usize,
    const OPTIONAL: usize,
> Read<'de> for Reader<(Old, New, Any), F, Q, STATES, TIMERS, WATCHES, OPTIONAL>
{
    fn keys(&self) -> &'static [&'static str] {
        if self.format == Some(1) { &KEYS[..KEYS_OF_FORMAT_1] } else { &KEYS }
    }

    fn read<D: Deserializer<'de>>(&mut self, key: &str, from: D) -> Result<(), D::Error> {
        let Self { loaded: Loaded { snapshot, fields, unset, deferred }, states, timers, .. } =
            self;
        let schema = snapshot.schema;
        let (state, nanos) = (ReadState(schema), PhantomData::<u64>);
        let timer = Text(|key: &str| Key::read(schema, key));
        match key {
            "format" => match u32::deserialize(from)? {
                format @ 1..=FORMAT => self.format = Some(format),
                other => return Err(Error::custom(Refusal::Format(other))),
            },
            // A parent that is gone does no harm, unless `fields` or `timers` has something of it.
            "active" => list(state, |state| {
                states.last_active = state.ok();
                state.into_iter().for_each(|state| states.active[state] = true);
                Ok(())
            })
            .deserialize(from)?,
            "leaves" | "paused" => read_leaves(schema, &mut states.leaves, key == "paused", from)?,
            "fields" => {
                ReadRecords { schema, fields, has_record: &mut self.has_record }
                    .deserialize(from)?;
            }
            "timers" => map(timer, nanos, |key, left| {
                key.map(|key| timers::assign(schema, timers, key, Reading::Left(left)))
            })
            .deserialize(from)?,
            "spent" => {
                list(timer, |key| key.map(|key| timers::assign(schema, timers, key, Reading::Off)))
                    .deserialize(from)?;
            }
            "elapsed" => {
                map(Text(|name: &str| find_watch(schema, name)), nanos, |watch, elapsed| {
                    if let Some(watch) = watch.by_saved_name {
                        snapshot.elapsed[watch] = elapsed;
                    }
                    if let Some(watch) = watch.by_written_name {
                        self.elapsed_by_written_name[watch] = Some(elapsed);
                    }
                    Ok(())
                })
                .deserialize(from)?;
            }
            "history" => map(state, state, |parent, child| {
                snapshot.remember(parent.ok(), child?);
                Ok(())
            })
            .deserialize(from)?,
            "deferred" => match self.format {
                Some(1) => read_events::<Old, _, _>(schema, deferred, from)?,
                Some(_) => read_events::<New, _, _>(schema, deferred, from)?,
                None => read_events::<Any, _, _>(schema, deferred, from)?,
            },
            "unset" => list(Text(|name: &str| find_optional(schema, name)), |field| {
                field.into_iter().for_each(|field| unset[field] = true);
                Ok(())
            })
            .deserialize(from)?,
            _ => states.is_stopped = bool::deserialize(from)?,
        }
        Ok(())
    }
}

/// Reads the list of active leaves, or a list of leaves for each paused state.
fn read_leaves<'de, D: Deserializer<'de>>(
    schema: &'static Schema,
    groups: &mut [Group],
    are_paused: bool,
    from: D,
) -> Result<(), D::Error> {
    let groups = Cell::from_mut(groups).as_slice_of_cells();
    let group = Cell::new(if are_paused { Group::ACTIVE.next() } else { Group::ACTIVE });
    let leaves = list(ReadState(schema), |leaf| {
        let leaf = leaf?;
        let earlier = groups[leaf].replace(group.get());
        if earlier == Group::NONE || earlier == group.get() {
            return Ok(());
        }
        Err(Refusal::PausedTwice(schema.written_name(Some(leaf))))
    });
    if !are_paused {
        return leaves.deserialize(from);
    }
    let next_group = |()| {
        // Empty lists take no number, so there are never more groups than states.
        if groups.iter().any(|leaf| leaf.get() == group.get()) {
            group.update(Group::next);
        }
        Ok(())
    };
    list(leaves, next_group).deserialize(from)
}

fn read_events<'de, E, Q, D>(schema: &Schema, queue: &mut Q, from: D) -> Result<(), D::Error>
where
    E: Deserialize<'de> + Into<Q::Item>,
    Q: Queue,
    D: Deserializer<'de>,
{
    let keep = |event: E| {
        if !queue.has_room() {
            return Err(Refusal::QueueFull { machine: schema.chart.name, room: queue.waiting() });
        }
        queue.push(event.into());
        Ok(())
    };
    list(PhantomData::<E>, keep).deserialize(from)
}

/// The positions in [`Schema::watches`] that a name may stand for.
struct FoundWatch {
    by_saved_name: Option<usize>,
    by_written_name: Option<usize>,
}

fn find_watch(schema: &Schema, name: &str) -> FoundWatch {
    let (owner, states) = (schema.owner(name).ok(), || schema.watches.iter().map(|watch| watch.0));
    FoundWatch {
        by_saved_name: states().position(|state| Some(state) == owner),
        by_written_name: states().position(|state| schema.written_name(state) == name),
    }
}

/// The position in [`Schema::optional`] of `State.field`.
fn find_optional(schema: &Schema, name: &str) -> Option<usize> {
    let (state, name) = name.rsplit_once('.')?;
    let owner = schema.owner(state).ok()?;
    schema.optional.iter().position(|field| field.owner == owner && field.names.contains(&name))
}

/// The deferred events of a machine that has no queue. Reading one is an error.
#[derive(Debug)]
pub enum NoEvent {}

impl<'de> Deserialize<'de> for NoEvent {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(Error::custom(Refusal::UnkeptEvent(None)))
    }
}

/// The error for a deferred event whose payload the machine's queue cannot hold.
#[cold]
pub fn unkept_event<E: Error>(name: &'static str) -> Result<Infallible, E> {
    Err(E::custom(Refusal::UnkeptEvent(Some(name))))
}
