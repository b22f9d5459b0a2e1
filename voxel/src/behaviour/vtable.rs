//! What the registry keeps of a block's machine, with its type erased.

use std::any::{Any, TypeId};
use std::sync::Arc;

use fsm_runtime::{Inspection, Outcome};
use glam::IVec3;

use super::mailbox::Notice;
use super::{AnyMachine, Behaviour, Site};
use crate::cbor::{from_cbor, to_loadable};
use crate::{BlockId, World};

pub(crate) type AnyEvent = Box<dyn Any + Send + Sync>;

/// The cause of a machine's step.
pub(crate) enum Input<'a> {
    Notice(Notice),
    Event(AnyEvent),
    /// An `Option` of an event, on the stack of a caller who waits for the step.
    Lent(&'a mut dyn Any),
    /// Its clocks catch up with the world's, and timers that have not started do so.
    Time,
}

impl Input<'_> {
    /// The event that it is to a machine, if any.
    #[inline]
    pub(super) fn into_event<M: Behaviour>(self) -> Option<M::Event> {
        match self {
            Self::Notice(Notice::Placed) => M::ON_PLACE,
            Self::Notice(Notice::Neighbour) => M::ON_NEIGHBOUR,
            Self::Notice(Notice::RandomTick) => M::ON_RANDOM_TICK,
            Self::Notice(Notice::ChunkStart) => M::ON_CHUNK_START,
            Self::Event(event) => event.downcast().ok().map(|event| *event),
            Self::Lent(event) => event.downcast_mut().and_then(Option::take),
            Self::Notice(Notice::Start) | Self::Time => None,
        }
    }
}

/// The block that takes a step, and where its input came from.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub pos: IVec3,
    pub source: IVec3,
    pub block: BlockId,
}

type Step = fn(&mut World, &Target, Input) -> Outcome;
type Inspect = fn(&World, IVec3) -> Option<Inspection>;

/// Shared by all states of a kind of block that has a machine.
pub(crate) struct BehaviourVtable {
    pub machine: TypeId,
    pub event: TypeId,
    pub hears_placing: bool,
    pub hears_neighbours: bool,
    pub hears_random_ticks: bool,
    pub hears_chunk_start: bool,
    pub step: Step,
    pub inspect: Inspect,
    /// Only for an event of the type `event`.
    pub save_event: fn(&AnyEvent) -> Result<Vec<u8>, String>,
    pub load_event: fn(&[u8]) -> Result<AnyEvent, String>,
    /// `None` for a stateful block.
    pub tile: Option<TileVtable>,
    /// The row of each timer of a stateful block, and the key that it is saved under.
    pub timer_keys: Vec<(u16, Arc<str>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct TileVtable {
    pub start: fn(&mut Site) -> AnyMachine,
    pub load: fn(&[u8]) -> Result<AnyMachine, String>,
}

impl BehaviourVtable {
    pub(super) fn of<M: Behaviour>(step: Step, inspect: Inspect) -> Self {
        Self {
            machine: TypeId::of::<M>(),
            event: TypeId::of::<M::Event>(),
            hears_placing: M::ON_PLACE.is_some(),
            hears_neighbours: M::ON_NEIGHBOUR.is_some(),
            hears_random_ticks: M::ON_RANDOM_TICK.is_some(),
            hears_chunk_start: M::ON_CHUNK_START.is_some(),
            step,
            inspect,
            save_event: |event| {
                let event = event.downcast_ref::<M::Event>().expect("the caller checked its type");
                to_loadable::<M::Event>(event)
            },
            load_event: |bytes| Ok(Box::new(from_cbor::<M::Event>(bytes)?)),
            tile: None,
            timer_keys: Vec::new(),
        }
    }
}

impl World {
    /// What the machine of the block at a position is doing, if it has one.
    pub fn inspect(&self, pos: IVec3) -> Option<Inspection> {
        (self.vtable_at(pos)?.inspect)(self, pos)
    }

    #[inline]
    pub(crate) fn vtable_at(&self, pos: IVec3) -> Option<&BehaviourVtable> {
        self.registry().vtable(self.get(pos))
    }
}
