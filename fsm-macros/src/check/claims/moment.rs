//! All that the search knows of a machine at one point of a run.

use std::hash::{Hash, Hasher};
use std::ops::Range;

/// Bit `n` says that state `n` is active. The model gives the later bits their meanings.
#[derive(Clone, PartialEq, Eq)]
pub struct Moment {
    words: Box<[u64]>,
    /// The signals that wait, oldest first.
    pub queue: Vec<usize>,
}

impl Moment {
    pub fn new(bits: usize) -> Self {
        Self { words: vec![0; bits.div_ceil(64)].into(), queue: Vec::new() }
    }

    pub fn has(&self, bit: usize) -> bool {
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn set(&mut self, bit: usize) {
        self.words[bit / 64] |= 1 << (bit % 64);
    }

    pub fn clear(&mut self, bit: usize) {
        self.words[bit / 64] &= !(1 << (bit % 64));
    }

    pub fn clear_all(&mut self, bits: &Range<usize>) {
        let mut bit = bits.start;
        while bit < bits.end {
            let count = (64 - bit % 64).min(bits.end - bit);
            self.words[bit / 64] &= !(u64::MAX >> (64 - count) << (bit % 64));
            bit += count;
        }
    }
}

/// A macro usually runs unoptimized, where each call to the hasher is dear.
impl Hash for Moment {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        u64::hash_slice(&self.words, hasher);
        if !self.queue.is_empty() {
            self.queue.hash(hasher);
        }
    }
}
