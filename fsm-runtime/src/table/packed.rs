//! The steps of up to 16 states, with one word for each event.

use super::lanes::numbered;
#[cfg(not(feature = "simd"))]
use super::lanes::{LANES, map_states};
#[cfg(feature = "simd")]
use super::vector::{MIN_BLOCK, Shuffles};
use super::{Steps, Tabled, decode};
use crate::Outcome;

/// Input that is refused is mostly refused early, so this many events go singly before a block.
#[cfg(feature = "simd")]
const LOOK_FIRST: usize = 16;

/// Serves the calls that take many events or many machines, for up to 16 states and 256 events.
///
/// Which word to load depends only on the event, so the loads run ahead, and all that a step waits
/// for is a rotation and a mask.
pub struct Packed<const EVENTS: usize> {
    /// A nibble for each state holds the next one. See [`Cursor`] for the rotation.
    next: [u64; EVENTS],
    /// The lowest bit of a state's nibble says whether it ignores the event.
    ignored: [u64; EVENTS],
    #[cfg(feature = "simd")]
    shuffles: Shuffles,
}

/// A state as the position of its nibble: four times its number. The words of `next` are stored
/// rotated left by two, so that what is read from them is such a position already.
#[derive(Clone, Copy)]
struct Cursor(u32);

impl Cursor {
    #[inline]
    fn at(state: usize) -> Self {
        Self(4 * state as u32)
    }

    #[inline]
    fn state(self) -> usize {
        self.0 as usize / 4
    }
}

impl<const EVENTS: usize> Packed<EVENTS> {
    /// Packs the steps.
    pub const fn new<const STATES: usize>(steps: &Steps<STATES, EVENTS>) -> Self {
        assert!(STATES <= 16 && EVENTS <= 256);
        let (mut next, mut ignored) = ([0_u64; EVENTS], [0; EVENTS]);
        #[cfg(feature = "simd")]
        let mut shuffles = Shuffles::EMPTY;
        let mut event = 0;
        while event < EVENTS {
            let mut state = 0;
            while state < STATES {
                let (target, outcome) = decode(steps[event][state], state);
                let ignores = matches!(outcome, Outcome::Ignored);
                next[event] |= (target as u64) << (4 * state);
                ignored[event] |= (ignores as u64) << (4 * state);
                #[cfg(feature = "simd")]
                shuffles.set(event, state, target as u8, ignores);
                state += 1;
            }
            next[event] = next[event].rotate_left(2);
            event += 1;
        }
        Self {
            next,
            ignored,
            #[cfg(feature = "simd")]
            shuffles,
        }
    }

    /// Takes a step for each event, and returns how many were ignored.
    #[inline]
    pub fn handle_all<M: Tabled>(
        &self,
        machine: &mut M,
        events: impl Iterator<Item = u8>,
    ) -> usize {
        if machine.is_stopped() {
            return events.count();
        }
        #[cfg(feature = "simd")]
        if events.size_hint().0 >= MIN_BLOCK {
            let mut events = events;
            let (state, ignored) = self.shuffles.take_blocks::<true>(machine.number(), &mut events);
            *machine = numbered(state);
            return ignored + self.handle_singly(machine, events);
        }
        self.handle_singly(machine, events)
    }

    #[inline]
    fn handle_singly<M: Tabled>(&self, machine: &mut M, events: impl Iterator<Item = u8>) -> usize {
        let start = (Cursor::at(machine.number()), 0);
        let (end, ignored) = events.fold(start, |(at, ignored), event| {
            (self.step(at, event), ignored + usize::from(self.ignores(at, event)))
        });
        *machine = numbered(end.state());
        ignored
    }

    /// The machine after all the events, or `None` once one is ignored.
    #[inline]
    pub fn follow<M: Tabled>(
        &self,
        machine: &M,
        mut events: impl Iterator<Item = u8>,
    ) -> Option<M> {
        let at = Cursor::at(machine.number());
        #[cfg(feature = "simd")]
        let at = if events.size_hint().0 >= LOOK_FIRST + MIN_BLOCK {
            let at = self.follow_singly(at, &mut events.by_ref().take(LOOK_FIRST))?;
            let (state, ignored) = self.shuffles.take_blocks::<false>(at.state(), &mut events);
            (ignored == 0).then_some(Cursor::at(state))?
        } else {
            at
        };
        Some(numbered(self.follow_singly(at, &mut events)?.state()))
    }

    #[inline]
    fn follow_singly(
        &self,
        mut at: Cursor,
        events: &mut impl Iterator<Item = u8>,
    ) -> Option<Cursor> {
        for event in events {
            if self.ignores(at, event) {
                return None;
            }
            at = self.step(at, event);
        }
        Some(at)
    }

    /// Gives one event to each machine.
    #[inline]
    pub fn handle_each<M: Tabled>(&self, machines: &mut [M], event: u8) {
        let next = |state| self.step(Cursor::at(state), event).state();
        let (groups, rest) = machines.as_chunks_mut();
        #[cfg(feature = "simd")]
        self.shuffles.handle_each(groups, event);
        #[cfg(not(feature = "simd"))]
        map_states(groups, |states| {
            // A comparison for each state is something that every target's vectors can do.
            let mut moved = [0; LANES];
            for from in 0..M::COUNT {
                let to = next(from) as u8;
                for lane in 0..LANES {
                    moved[lane] |= if states[lane] == from as u8 { to } else { 0 };
                }
            }
            moved
        });
        for machine in rest.iter_mut().filter(|machine| machine.number() < M::COUNT) {
            *machine = numbered(next(machine.number()));
        }
    }

    #[inline]
    fn step(&self, at: Cursor, event: u8) -> Cursor {
        Cursor(self.next[usize::from(event)].rotate_right(at.0) as u32 & 0b11_1100)
    }

    #[inline]
    fn ignores(&self, at: Cursor, event: u8) -> bool {
        self.ignored[usize::from(event)] >> at.0 & 1 == 1
    }
}
