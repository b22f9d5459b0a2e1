//! A set of small numbers, such as active states or conditions that have fired.

use core::ops::{BitOr, Range};

use crate::StateId;

/// One bit for each number below `64 * WORDS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<const WORDS: usize>([u64; WORDS]);

// These run in every frame of a debug build too, hence `inline(always)` and plain loops.
impl<const WORDS: usize> Set<WORDS> {
    /// The set without members.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Whether the number is a member.
    #[inline(always)]
    pub fn contains(&self, number: usize) -> bool {
        self.0[number >> 6] & 1 << (number & 63) != 0
    }

    /// Adds a member.
    #[inline(always)]
    pub fn insert(&mut self, number: usize) {
        self.0[number >> 6] |= 1 << (number & 63);
    }

    /// Adds a number, and says whether it is new.
    #[inline(always)]
    pub fn insert_new(&mut self, number: usize) -> bool {
        let is_new = !self.contains(number);
        self.insert(number);
        is_new
    }

    /// Takes a member out.
    #[inline(always)]
    pub fn remove(&mut self, number: usize) {
        self.0[number >> 6] &= !(1 << (number & 63));
    }

    /// Whether it has no member.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    /// The members that lie in one of these ranges.
    #[inline(always)]
    pub fn among(&self, ranges: &[Range<usize>]) -> Self {
        let mut found = Self::EMPTY;
        for range in ranges {
            let mut number = range.start;
            while number < range.end {
                let count = (64 - number % 64).min(range.end - number);
                let mask = u64::MAX >> (64 - count) << (number % 64);
                found.0[number / 64] |= self.0[number / 64] & mask;
                number += count;
            }
        }
        found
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

impl<const WORDS: usize> BitOr for Set<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(core::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_may_span_words() {
        let mut set = Set::<3>::EMPTY;
        [0, 5, 63, 64, 127, 128, 191].into_iter().for_each(|number| set.insert(number));
        assert!(set.among(&[5..6, 63..128, 191..192]).members().eq([5, 63, 64, 127, 191]));
    }
}
