//! Generational ids, and where the agent of each one lies.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::capacity::reserve_one;

/// Names one agent of a [`Crowd`](crate::Crowd), its clones and its saves.
///
/// Once the agent is removed, the crowd never gives this id to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    pub(super) slot: u32,
    pub(super) generation: NonZeroU32,
}

impl AgentId {
    /// A number that no other living agent of the crowd has, for indexing arrays of your own.
    ///
    /// The numbers of removed agents are used again, so they stay about as small as the crowd.
    pub const fn index(self) -> usize {
        self.slot as usize
    }

    /// The id as one number, never zero: for a physics engine's user data, say.
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.slot as u64
    }

    /// The id that gave these [bits](Self::to_bits), or `None` if no id gives them.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = NonZeroU32::new((bits >> 32) as u32)?;
        let slot = bits as u32;
        Some(Self { slot, generation })
    }
}

/// Where an agent lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub group: Group,
    pub position: u32,
}

/// An array of agents. A `u16` keeps a slot at 12 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    /// Those awake in the leaf state of this index.
    Awake(u16),
    /// Those in this bucket of the wheel.
    Asleep(u16),
}

#[derive(Clone, Copy)]
struct Slot {
    /// That of the agent in the slot, or else that of the next one.
    generation: NonZeroU32,
    place: Option<Place>,
}

/// A slot that has reached this generation is never used again.
const RETIRED: NonZeroU32 = NonZeroU32::MAX;

/// The map from ids to places.
#[derive(Clone)]
pub(super) struct Ids {
    slots: Vec<Slot>,
    free: Vec<u32>,
    len: usize,
    /// New places that `slots` does not have yet. Empty between the crowd's calls.
    notes: Vec<(u32, Place)>,
}

impl Ids {
    pub const fn new() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), len: 0, notes: Vec::new() }
    }

    pub const fn len(&self) -> usize {
        self.len
    }

    /// An unused id, which has no place until one is noted.
    #[inline]
    pub fn allocate(&mut self) -> AgentId {
        let slot = self.free.pop().unwrap_or_else(|| {
            let slot = u32::try_from(self.slots.len()).expect("a crowd holds at most 2^32 agents");
            reserve_one(&mut self.slots);
            self.slots.push(Slot { generation: NonZeroU32::MIN, place: None });
            slot
        });
        self.len += 1;
        self.id(slot)
    }

    #[inline]
    pub fn release(&mut self, id: AgentId) {
        let generation = id.generation.saturating_add(1);
        self.slots[id.index()] = Slot { generation, place: None };
        if generation != RETIRED {
            self.free.push(id.slot);
        }
        self.len -= 1;
    }

    #[inline]
    pub fn id(&self, slot: u32) -> AgentId {
        let generation = self.slots[slot as usize].generation;
        AgentId { slot, generation }
    }

    #[inline]
    pub fn place(&self, id: AgentId) -> Option<Place> {
        let slot = self.slots.get(id.index())?;
        slot.place.filter(|_| slot.generation == id.generation)
    }

    /// Notes an agent's new place, which counts from [`apply_notes`](Self::apply_notes) on.
    #[inline]
    pub fn note_place(&mut self, slot: u32, place: Place) {
        const MAX_NOTES: usize = 1024;
        self.notes.push((slot, place));
        if self.notes.len() == MAX_NOTES {
            self.apply_notes();
        }
    }

    /// Each of these writes misses the cache. In a loop of their own they wait side by side.
    #[inline]
    pub fn apply_notes(&mut self) {
        for (slot, place) in self.notes.drain(..) {
            self.slots[slot as usize].place = Some(place);
        }
    }
}

#[cfg(feature = "serde")]
impl Ids {
    /// The next id of each slot that has no agent. The last is handed out first.
    pub fn vacant(&self) -> impl Iterator<Item = AgentId> {
        let retired = (0..).zip(&self.slots);
        let retired = retired.filter_map(|(at, slot)| (slot.generation == RETIRED).then_some(at));
        let slots = retired.chain(self.free.iter().copied());
        slots.map(|slot| self.id(slot))
    }

    /// The map with these ids and no places, or else an id that does not fit the others.
    pub fn restore(living: &[AgentId], vacant: &[AgentId]) -> Result<Self, AgentId> {
        if let Some(&id) = living.iter().find(|id| id.generation == RETIRED) {
            return Err(id);
        }
        let mut slots = alloc::vec![None; living.len() + vacant.len()];
        for &id in living.iter().chain(vacant) {
            let Some(slot @ None) = slots.get_mut(id.index()) else {
                return Err(id);
            };
            *slot = Some(Slot { generation: id.generation, place: None });
        }
        let usable = vacant.iter().filter(|id| id.generation != RETIRED);
        Ok(Self {
            slots: slots.into_iter().flatten().collect(),
            free: usable.map(|id| id.slot).collect(),
            len: living.len(),
            notes: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_before_its_generation_would_repeat() {
        let mut ids = Ids::new();
        ids.allocate();
        ids.slots[0].generation = NonZeroU32::new(u32::MAX - 1).unwrap();
        ids.release(ids.id(0));

        #[cfg(feature = "serde")]
        let mut ids = Ids::restore(&[], &ids.vacant().collect::<Vec<_>>()).unwrap();
        assert_eq!(ids.allocate().index(), 1);
    }
}
