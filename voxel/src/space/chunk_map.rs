//! Collections whose keys are chunks.

use rustc_hash::FxHashMap;

use super::ChunkPos;

/// The heap memory of a map itself, without what its values own.
pub(crate) fn table_bytes<T>(map: &FxHashMap<ChunkPos, T>) -> usize {
    // The table keeps an eighth of its places free, and a byte beside each.
    (map.capacity() * 8).div_ceil(7) * (size_of::<(ChunkPos, T)>() + 1)
}

/// A set of chunks, as one bit for each in squares of 8 × 8.
#[derive(Default)]
pub(crate) struct ChunkSet(FxHashMap<ChunkPos, u64>);

impl ChunkSet {
    fn locate(ChunkPos { x, z }: ChunkPos) -> (ChunkPos, u64) {
        (ChunkPos::new(x >> 3, z >> 3), 1 << ((z & 7) << 3 | x & 7))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, pos: ChunkPos) -> bool {
        let (square, bit) = Self::locate(pos);
        self.0.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    pub fn insert(&mut self, pos: ChunkPos) {
        let (square, bit) = Self::locate(pos);
        *self.0.entry(square).or_default() |= bit;
    }

    pub fn remove(&mut self, pos: ChunkPos) {
        let (square, bit) = Self::locate(pos);
        if let Some(bits) = self.0.get_mut(&square) {
            *bits &= !bit;
            if *bits == 0 {
                self.0.remove(&square);
            }
        }
    }
}
