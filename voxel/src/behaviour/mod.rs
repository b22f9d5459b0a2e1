//! Blocks whose behaviour is an `fsm!` machine.
//!
//! A machine takes a *step* with a [`Site`], and what it asked for is done as the step ends
//! (`site`). That posts *messages* to other blocks (`mailbox`), which are delivered as far as a
//! budget goes (`delivery`). Time gives steps too (`update`), but only in the chunks that *run*
//! (`running`).

mod activity;
mod block;
mod clock;
mod delivery;
mod mailbox;
mod naming;
mod notices;
mod outbox;
mod running;
mod save;
mod schedule;
mod site;
mod stateful;
mod ticks;
mod tiles;
mod timers;
mod up_to;
mod update;
mod vtable;

use std::time::Duration;

use fsm_runtime::{Machine, Outcome};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use activity::{Activity, Mark};
pub use block::Block;
pub(crate) use notices::Listener;
pub use outbox::{Payload, Reason, Undelivered};
#[cfg(feature = "store")]
pub(crate) use save::LoadedActivity;
pub use site::Site;
pub(crate) use tiles::{AnyMachine, TileSlot};
pub(crate) use timers::Timers;
pub use up_to::UpTo;
pub(crate) use vtable::BehaviourVtable;

/// How a world calls the machine of a block. Every [`Block`] has it.
///
/// Implement it yourself for a machine that takes a context other than a [`Site`], or can fail. A
/// machine with few enough states needs no more to be [a stateful block](crate::Registry::add_stateful).
/// Any other is a [`TileEntity`] too.
pub trait Behaviour: Machine + Sized + Send + Sync + 'static {
    /// The machine's events. One that is still on its way when the world is saved is saved too.
    type Event: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// See [`Block::ON_PLACE`].
    const ON_PLACE: Option<Self::Event> = None;

    /// See [`Block::ON_NEIGHBOUR`].
    const ON_NEIGHBOUR: Option<Self::Event> = None;

    /// See [`Block::ON_RANDOM_TICK`].
    const ON_RANDOM_TICK: Option<Self::Event> = None;

    /// See [`Block::ON_CHUNK_START`].
    const ON_CHUNK_START: Option<Self::Event> = None;

    /// Calls the machine's `update`, for a stateful block with timers.
    const UPDATE: Option<fn(&mut Self, Duration, &mut Site)> = None;

    /// See [`Block::concerns_neighbours`].
    fn concerns_neighbours(&self, _before: &Self) -> bool {
        true
    }

    /// Calls the machine's `handle`.
    fn on_event(&mut self, event: Self::Event, site: &mut Site) -> Outcome;
}

/// A machine of which each block has its own, with any fields. Every [`Block`] is one if it
/// is `Clone` and has serde's traits.
pub trait TileEntity: Behaviour + Clone + Serialize + DeserializeOwned {
    /// Calls the machine's `start`, for a new block.
    fn on_start(site: &mut Site) -> Self;

    /// Calls the machine's `update`. A machine that only waits is not called until a timer is due.
    fn on_update(&mut self, dt: Duration, site: &mut Site);
}
