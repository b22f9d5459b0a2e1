//! Blocks whose machines the world can call by itself.

use std::convert::Infallible;
use std::time::Duration;

use fsm_runtime::{Outcome, Run};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Behaviour, Site, TileEntity};

/// Makes a machine fit to be a block, and says which events the world sends it. Its context is
/// `site: &mut Site`, or nothing.
///
/// Register it as [a stateful block](crate::Registry::add_stateful) if it has few enough states, or
/// else as [a tile entity](crate::Registry::add_tile). For a machine with any other context,
/// implement [`Behaviour`] instead.
///
/// ```
/// use fsm_runtime::fsm;
/// use serde::{Deserialize, Serialize};
/// use voxel::{Block, Properties, Registry};
///
/// fsm! {
///     machine Sapling {
///         states { Small, Tall }
///         #[derive(Serialize, Deserialize)]
///         events { Grow }
///         transitions { Small + Grow => Tall; Tall + Grow; }
///     }
/// }
///
/// impl Block for Sapling {
///     type Event = SaplingEvent;
///     const ON_RANDOM_TICK: Option<SaplingEvent> = Some(SaplingEvent::Grow);
/// }
///
/// Registry::new().add_stateful("sapling", |_: &Sapling| Properties::plant([90, 170, 60]))?;
/// # Ok::<(), voxel::Error>(())
/// ```
pub trait Block:
    for<'a, 'w> Run<&'a mut Site<'w>, <Self as Block>::Event, Error = Infallible>
    + Send
    + Sync
    + 'static
{
    /// The machine's events. One that is still on its way when the world is saved is saved too.
    type Event: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// The event that it gets when it takes the place of a block of another kind, or is moved.
    const ON_PLACE: Option<Self::Event> = None;

    /// The event that it gets when one of its six neighbours has changed: the one at
    /// [`Site::source`].
    const ON_NEIGHBOUR: Option<Self::Event> = None;

    /// The event that it gets at [random times](crate::World::set_random_tick_interval).
    const ON_RANDOM_TICK: Option<Self::Event> = None;

    /// The event that it gets each time that its chunk [begins to run](crate::World::is_running).
    const ON_CHUNK_START: Option<Self::Event> = None;

    /// Whether the neighbours of a stateful block hear of a step that has led from the state
    /// `before` to this one. A liquid compares only its levels, so that a block which starts or
    /// stops waiting wakes no other.
    fn concerns_neighbours(&self, _before: &Self) -> bool {
        true
    }
}

impl<M: Block> Behaviour for M {
    type Event = <M as Block>::Event;
    const ON_PLACE: Option<Self::Event> = <M as Block>::ON_PLACE;
    const ON_NEIGHBOUR: Option<Self::Event> = <M as Block>::ON_NEIGHBOUR;
    const ON_RANDOM_TICK: Option<Self::Event> = <M as Block>::ON_RANDOM_TICK;
    const ON_CHUNK_START: Option<Self::Event> = <M as Block>::ON_CHUNK_START;
    const UPDATE: Option<fn(&mut Self, Duration, &mut Site)> = Some(update);

    #[inline]
    fn concerns_neighbours(&self, before: &Self) -> bool {
        Block::concerns_neighbours(self, before)
    }

    #[inline]
    fn on_event(&mut self, event: Self::Event, site: &mut Site) -> Outcome {
        let Ok(outcome) = Run::handle(self, event, site);
        outcome
    }
}

impl<M: Block + Clone + Serialize + DeserializeOwned> TileEntity for M {
    fn on_start(site: &mut Site) -> Self {
        let Ok(machine) = <M as Run<&mut Site, <M as Block>::Event>>::start(site);
        machine
    }

    fn on_update(&mut self, dt: Duration, site: &mut Site) {
        update(self, dt, site);
    }
}

#[inline]
fn update<M: Block>(machine: &mut M, dt: Duration, site: &mut Site) {
    let Ok(_) = <M as Run<&mut Site, <M as Block>::Event>>::update(machine, dt, site);
}
