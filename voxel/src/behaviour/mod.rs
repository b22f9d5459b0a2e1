//! Blocks whose behaviour is an `fsm!` machine.

mod activity;
mod role;
mod save;
mod site;
mod stateful;
mod ticks;
mod tiles;

use std::time::Duration;

use fsm_runtime::{Machine, Outcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use activity::Activity;
pub(crate) use role::{Message, Role};
pub use site::Site;
pub(crate) use tiles::{AnyMachine, Crowds, TileType};

/// How a world drives the machine of a block. `docs/voxel.md` has examples.
///
/// A machine that is nothing but its configuration needs no more to be
/// [a stateful block](crate::Registry::add_stateful). Any other is a [`TileEntity`] too.
pub trait Behaviour: Machine + Sized + Send + Sync + 'static {
    /// The machine's events. One that is still on its way when the world is saved is saved too.
    type Event: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// The event that it gets when it takes the place of a block of another kind.
    const ON_PLACE: Option<Self::Event> = None;

    /// The event that it gets when one of its six neighbours has changed: the one at
    /// [`Site::source`].
    const ON_NEIGHBOUR: Option<Self::Event> = None;

    /// The event that it gets at [random times](crate::World::set_random_tick_interval).
    const ON_RANDOM_TICK: Option<Self::Event> = None;

    /// Calls the machine's `handle`.
    fn on_event(&mut self, event: Self::Event, site: &mut Site) -> Outcome;
}

/// A machine with fields or timers, of which each block has its own.
pub trait TileEntity: Behaviour + Clone + Serialize + DeserializeOwned {
    /// Calls the machine's `start`, for a new block.
    fn on_start(site: &mut Site) -> Self;

    /// Calls the machine's `update`. A machine that only waits is not called until a timer is due.
    fn on_update(&mut self, dt: Duration, site: &mut Site);
}

pub(crate) fn to_cbor(value: &impl Serialize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|error| match error {
        ciborium::ser::Error::Value(cause) => cause,
        other => other.to_string(),
    })?;
    Ok(bytes)
}

pub(crate) fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        ciborium::de::Error::Semantic(_, cause) => cause,
        ciborium::de::Error::RecursionLimitExceeded => {
            "it is nested more than 256 levels deep".into()
        }
        other => format!("its bytes are damaged ({other})"),
    })
}
