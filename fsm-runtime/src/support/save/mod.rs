//! The saved form of a machine, which `docs/saves.md` describes.
//!
//! It is flat and keyed by name, so that it outlives changes to the chart's shape. Generated code
//! takes a machine apart into a [`Snapshot`], its fields and its queue, and builds one from them.

mod clocks;
mod configuration;
mod fields;
mod keys;
mod load;
mod names;
mod refusal;
mod seeds;
mod snapshot;
mod store;
mod timers;

pub use clocks::{FirstSlots, Reading, SavedClocks};
pub use fields::{Field, ReadFields, WriteFields, missing_field, read_record};
pub use load::{Loaded, NoEvent, load, unkept_event};
pub use snapshot::{Group, Snapshot};
pub use store::{interrupted, layers, no_events, store};

use crate::Chart;

/// The format that is written. Every earlier one is read too.
const FORMAT: u32 = 2;

/// The keys of a save, in the order in which they are written.
const KEYS: [&str; 12] = [
    "format", "active", "leaves", "fields", "timers", "spent", "elapsed", "history", "deferred",
    "paused", "unset", "stopped",
];

/// A machine that derives one of serde's traits.
pub trait Saved {
    /// What its saves hold.
    const SCHEMA: &'static Schema;
}

/// The names of a machine's parts. States are positions in its chart, and `None` is the machine.
#[derive(Debug)]
pub struct Schema {
    /// The machine's table.
    pub chart: &'static Chart,
    /// The name that each state is saved under.
    pub names: &'static [&'static str],
    /// Other names that load as a state.
    pub aliases: &'static [(&'static str, usize)],
    /// The machine's `#[serde(tag)]`, under which format 1 wrapped each name.
    pub tag: Option<&'static str>,
    /// The states that have fields.
    pub owners: &'static [Option<usize>],
    /// The saved name of each of those.
    pub owner_names: &'static [&'static str],
    /// The fields that a format may leave out.
    pub optional: &'static [Optional],
    /// Every timer, in table order.
    pub timers: &'static [Timer],
    /// Each state that uses `elapsed!()`, and the slot of its stopwatch.
    pub watches: &'static [(Option<usize>, usize)],
    /// The targets of `push` rows.
    pub pushed: &'static [usize],
}

/// One `after` or `every` row.
#[derive(Debug)]
pub struct Timer {
    /// What a save calls it, such as `Open + after(90s) as hold @0000c41d07be`.
    pub key: &'static str,
    /// The state that starts it.
    pub source: Option<usize>,
    /// Its slot in the clocks.
    pub slot: usize,
}

/// A field that is an `Option` or has `skip_serializing_if`.
///
/// A save lists those that are unset, to tell one that was left out from one that was added since.
#[derive(Debug)]
pub struct Optional {
    /// The state that declares it.
    pub owner: Option<usize>,
    /// Its name, and then its aliases.
    pub names: &'static [&'static str],
    /// Whether it counts as unset where a save of format 1, which has no such list, lacks it.
    pub is_unset_in_format_1: bool,
}
