//! The saved form of a machine, which `docs/saves.md` describes.
//!
//! It is flat and keyed by name, so that it outlives changes to the chart's shape.

mod load;
mod store;
mod tables;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Machine;
pub use load::{Loaded, fields_of, load};
pub use store::store;

/// The format that is written, and the only one so far.
const FORMAT: u32 = 1;

/// How the machine itself is named where a state's name could stand.
const MACHINE: &str = "_";

/// Where a machine keeps what a save holds. States are positions in its chart; `None` is the machine.
pub trait Saved: Machine {
    /// Every timer, in table order.
    const TIMERS: &'static [Timer];
    /// Each state that uses `elapsed!()`, and the slot of its stopwatch.
    const WATCHES: &'static [(Option<usize>, usize)];
    /// For each slot of the history, the state whose child it remembers.
    const REMEMBERED: &'static [usize];
}

/// One `after` or `every` row.
pub struct Timer {
    /// Its source, its trigger, and its place among equals.
    pub key: &'static str,
    /// The state that starts it.
    pub source: Option<usize>,
    /// Its slot in the clocks.
    pub slot: usize,
    /// It is an `every`, which is never spent.
    pub repeats: bool,
}

/// The parts of a save, as views when writing and as tables when reading.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Machine", deny_unknown_fields)]
struct Save<Active, Leaves, Fields, Timers, Spent, Elapsed, History, Deferred> {
    #[serde(deserialize_with = "known_format")]
    format: u32,
    active: Active,
    /// Tells a state that has been given children since from one whose child is lost to damage.
    leaves: Leaves,
    fields: Fields,
    timers: Timers,
    spent: Spent,
    elapsed: Elapsed,
    history: History,
    deferred: Deferred,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(D::Error::custom(format_args!(
            "the machine was saved in format {other}, and this version of fsm-runtime reads format {FORMAT}"
        ))),
    }
}

fn name<M: Machine>(state: Option<usize>) -> &'static str {
    state.map_or(MACHINE, |state| M::CHART.states[state].name)
}
