//! Queues of events: inline, or growing on the heap.

use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};

/// A first-in, first-out queue.
pub trait Queue {
    /// What it holds.
    type Item;

    /// The queue that holds nothing.
    const EMPTY: Self;

    /// How many items wait.
    fn waiting(&self) -> usize;

    /// The items, oldest first.
    fn items(&self) -> impl Iterator<Item = &Self::Item>;

    /// Whether another item fits.
    fn has_room(&self) -> bool;

    /// Adds an item at the back. There must be room.
    fn push(&mut self, item: Self::Item);

    /// Takes the oldest item.
    fn pop(&mut self) -> Option<Self::Item>;

    /// Moves the last `count` items to the front.
    fn rewind(&mut self, count: usize);
}

#[cfg(feature = "alloc")]
impl<T> Queue for alloc::collections::VecDeque<T> {
    type Item = T;

    const EMPTY: Self = Self::new();

    #[inline(always)]
    fn waiting(&self) -> usize {
        self.len()
    }

    fn items(&self) -> impl Iterator<Item = &T> {
        self.iter()
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        true
    }

    #[inline(always)]
    fn push(&mut self, item: T) {
        self.push_back(item);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.pop_front()
    }

    fn rewind(&mut self, count: usize) {
        self.rotate_right(count);
    }
}

/// A queue of at most `N` items that needs no heap.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Ring<T, const N: usize> {
    /// The `len` slots from `head` on, wrapping around, are full and the others empty.
    slots: [Option<T>; N],
    head: usize,
    len: usize,
}

impl<T, const N: usize> Ring<T, N> {
    #[inline]
    fn slot(&self, offset: usize) -> usize {
        let slot = self.head + offset;
        if slot < N { slot } else { slot - N }
    }
}

impl<T, const N: usize> Queue for Ring<T, N> {
    type Item = T;

    const EMPTY: Self = Self { slots: [const { None }; N], head: 0, len: 0 };

    #[inline]
    fn waiting(&self) -> usize {
        self.len
    }

    fn items(&self) -> impl Iterator<Item = &T> {
        let (wrapped, from_head) = self.slots.split_at(self.head);
        from_head.iter().chain(wrapped).flatten()
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.len < N
    }

    #[inline]
    fn push(&mut self, item: T) {
        self.slots[self.slot(self.len)] = Some(item);
        self.len += 1;
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let oldest = self.slots[self.head].take();
        self.head = self.slot(1);
        oldest
    }

    fn rewind(&mut self, count: usize) {
        for _ in 0..count {
            let newest = self.slots[self.slot(self.len - 1)].take();
            self.head = self.slot(N - 1);
            self.slots[self.head] = newest;
        }
    }
}

// Where the head stands is no part of a queue's value, so these cannot be derived.

impl<T: Debug, const N: usize> Debug for Ring<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.items()).finish()
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Ring<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.items().eq(other.items())
    }
}

impl<T: Eq, const N: usize> Eq for Ring<T, N> {}

impl<T: PartialOrd, const N: usize> PartialOrd for Ring<T, N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.items().partial_cmp(other.items())
    }
}

impl<T: Ord, const N: usize> Ord for Ring<T, N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.items().cmp(other.items())
    }
}

impl<T: Hash, const N: usize> Hash for Ring<T, N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len.hash(state);
        self.items().for_each(|item| item.hash(state));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_keeps_its_order_wherever_its_head_is() {
        let mut ring = Ring::<u8, 3>::EMPTY;
        for _ in 0..3 {
            [1, 2, 3].into_iter().for_each(|item| ring.push(item));
            assert!(!ring.has_room());
            ring.rewind(1);
            assert!(ring.items().eq(&[3, 1, 2]));
            assert_eq!([(); 4].map(|()| ring.pop()), [Some(3), Some(1), Some(2), None]);
            assert_eq!(ring, Ring::EMPTY);
        }
    }
}
