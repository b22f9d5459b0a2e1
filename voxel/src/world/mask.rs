//! Sets of the cells of one section.

use crate::bits::{gather, ones};
use crate::{Bounds, Section};

/// A set of cells of one section, by [`Section::index`].
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Mask(Box<[u64; Section::VOLUME / 64]>);

impl Mask {
    pub fn new() -> Self {
        Self(Box::new([0; _]))
    }

    /// Says whether the cell is new to the set.
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.0[index / 64] |= 1 << (index % 64);
        is_new
    }

    /// Adds a box in `0..16`.
    pub fn insert_part(&mut self, part: Bounds) {
        if part.volume() == Section::VOLUME as u128 {
            self.0.fill(u64::MAX);
        } else {
            part.positions().for_each(|pos| _ = self.insert(Section::index(pos)));
        }
    }

    /// The cells in which two sections differ.
    pub fn differences(a: &Section, b: &Section) -> Self {
        if let (Some(a), Some(b)) = (a.as_uniform(), b.as_uniform()) {
            return Self(Box::new([if a == b { 0 } else { u64::MAX }; _]));
        }
        let (a, b) = (a.to_blocks(), b.to_blocks());
        let word =
            |word| gather(std::array::from_fn(|bit| a[64 * word + bit] != b[64 * word + bit]));
        Self(Box::new(std::array::from_fn(word)))
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&*other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn keep_only(&mut self, other: &Self) {
        self.0.iter_mut().zip(&*other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit as usize))
    }
}
