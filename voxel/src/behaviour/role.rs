//! What the registry keeps of a block's machine, with its type erased.

use std::any::{Any, TypeId};

use fsm_runtime::{Inspection, Outcome};
use glam::IVec3;

use super::tiles::TileType;
use super::{Behaviour, from_cbor, to_cbor};
use crate::World;

pub(crate) type AnyEvent = Box<dyn Any + Send + Sync>;

/// Something that a block is told.
pub(crate) enum Message {
    Placed,
    Neighbour,
    RandomTick,
    Event(AnyEvent),
}

impl Message {
    /// The event that it is to a machine, if any.
    pub(super) fn into_event<M: Behaviour>(self) -> Option<M::Event> {
        match self {
            Self::Placed => M::ON_PLACE,
            Self::Neighbour => M::ON_NEIGHBOUR,
            Self::RandomTick => M::ON_RANDOM_TICK,
            Self::Event(event) => event.downcast().ok().map(|event| *event),
        }
    }
}

/// Runs the machine at the first position with a message from the second.
type Deliver = fn(&mut World, IVec3, IVec3, Message) -> Outcome;
type Inspect = fn(&World, IVec3) -> Option<Inspection>;
type SaveEvent = fn(&AnyEvent) -> Option<Result<Vec<u8>, String>>;

/// Shared by all states of a kind of block that has a machine.
pub(crate) struct Role {
    pub machine: TypeId,
    pub hears_placing: bool,
    pub hears_neighbours: bool,
    pub hears_random_ticks: bool,
    pub deliver: Deliver,
    pub inspect: Inspect,
    /// Gives `None` for the event of another machine.
    pub save_event: SaveEvent,
    pub load_event: fn(&[u8]) -> Result<AnyEvent, String>,
    /// `None` for a stateful block.
    pub tile: Option<&'static dyn TileType>,
}

impl Role {
    pub(super) fn of<M: Behaviour>(
        deliver: Deliver,
        inspect: Inspect,
        tile: Option<&'static dyn TileType>,
    ) -> Self {
        Self {
            machine: TypeId::of::<M>(),
            hears_placing: M::ON_PLACE.is_some(),
            hears_neighbours: M::ON_NEIGHBOUR.is_some(),
            hears_random_ticks: M::ON_RANDOM_TICK.is_some(),
            deliver,
            inspect,
            save_event: |event| event.downcast_ref::<M::Event>().map(to_cbor),
            load_event: |bytes| Ok(Box::new(from_cbor::<M::Event>(bytes)?)),
            tile,
        }
    }

    /// Whether each new block of this kind has to be visited.
    pub fn greets(&self) -> bool {
        self.hears_placing || self.tile.is_some()
    }
}

impl World {
    /// What the machine of the block at a position is doing, if it has one.
    pub fn inspect(&self, pos: IVec3) -> Option<Inspection> {
        (self.role_at(pos)?.inspect)(self, pos)
    }

    #[inline]
    pub(crate) fn role_at(&self, pos: IVec3) -> Option<&Role> {
        self.registry().role(self.get(pos))
    }
}
