//! A set of small numbers: active states, or conditions that have fired.

use crate::StateId;

/// One bit for each number below `64 * WORDS`.
#[derive(Clone, Copy)]
pub struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    /// The set without members.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Whether the number is a member.
    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.0[number / 64] & 1 << (number % 64) != 0
    }

    /// Adds a member.
    #[inline]
    pub fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    /// Takes a member out.
    #[inline]
    pub fn remove(&mut self, number: usize) {
        self.0[number / 64] &= !(1 << (number % 64));
    }

    /// The states whose positions are members, in order.
    #[inline]
    pub fn states<Id: StateId>(self) -> impl Iterator<Item = Id> {
        self.members().map(|position| Id::ALL[position])
    }

    /// The members, in order.
    #[inline]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        let mut word = 0;
        core::iter::from_fn(move || {
            while *self.0.get(word)? == 0 {
                word += 1;
            }
            let number = word * 64 + self.0[word].trailing_zeros() as usize;
            self.remove(number);
            Some(number)
        })
    }
}
