//! The form of a noisy section: one palette, and an index of one width for each block.

use super::{Blocks, Section, Wear, palette};
use crate::bits::with_width;
use crate::{BlockId, bits};

pub(super) const MAX_WIDTH: usize = 8;
/// Lets the last index be read as part of a `u64`.
const PADDING: usize = 7;

/// Any edit but a [`set`](Self::set) unpacks it.
#[derive(Clone, Debug)]
pub(super) struct Flat {
    /// `2^width` blocks as `u16`, the indices from the lowest bit up, and padding.
    bytes: Box<[u8]>,
    width: u8,
    pub wear: Wear,
}

impl Flat {
    /// The size of the form for so many kinds of block.
    pub fn size(kinds: usize) -> usize {
        let width = bits::width_for(kinds);
        (2 << width) + Self::indices_len(width) + PADDING
    }

    pub fn indices_len(width: usize) -> usize {
        Section::VOLUME / 8 * width
    }

    /// An index past the palette's end means its first block.
    pub fn assemble(palette: &[BlockId], indices: &[u8]) -> Self {
        let width = bits::width_for(palette.len());
        let mut bytes = Vec::with_capacity(Self::size(palette.len()));
        let padded = palette.iter().chain(std::iter::repeat(&palette[0])).take(1 << width);
        bytes.extend(padded.flat_map(|block| block.0.to_le_bytes()));
        bytes.extend_from_slice(indices);
        bytes.extend([0; PADDING]);
        Self { bytes: bytes.into(), width: width as u8, wear: Wear::PACKED }
    }

    /// Packs an array of at least two kinds of block, unless it has too many.
    pub fn pack(blocks: &Blocks) -> Option<Self> {
        let highest = blocks.iter().map(|block| block.0).max()?;
        let mut numbers = vec![None; usize::from(highest) + 1];
        let mut palette = Vec::new();
        for &block in blocks {
            if numbers[block.index()].is_none() {
                numbers[block.index()] = Some(u8::try_from(palette.len()).ok()?);
                palette.push(block);
            }
        }
        let width = bits::width_for(palette.len());
        let mut indices = [0; Section::VOLUME + PADDING];
        for (group, blocks) in blocks.as_chunks::<8>().0.iter().enumerate() {
            let number = |block: &BlockId| u64::from(numbers[block.index()].unwrap_or_default());
            let word = blocks.iter().rev().fold(0, |word, block| word << width | number(block));
            indices[group * width..][..8].copy_from_slice(&word.to_le_bytes());
        }
        Some(Self::assemble(&palette, &indices[..Self::indices_len(width)]))
    }

    pub fn resident_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The palette, with its first block repeated up to a power of two.
    pub fn palette(&self) -> impl ExactSizeIterator<Item = BlockId> + Clone {
        palette::blocks(&self.bytes, 1 << self.width)
    }

    pub fn indices(&self) -> &[u8] {
        &self.bytes[2 << self.width..self.bytes.len() - PADDING]
    }

    #[inline]
    pub fn get(&self, index: usize) -> BlockId {
        let bit = index * usize::from(self.width);
        let number = (word_at(&self.bytes, (2 << self.width) + bit / 8) >> (bit % 8)) as usize
            & ((1 << self.width) - 1);
        BlockId(u16::from_le_bytes(self.bytes.as_chunks().0[number]))
    }

    /// Writes a block if the palette has it and edits are few, and says whether it did.
    #[inline]
    pub fn set(&mut self, index: usize, block: BlockId) -> bool {
        let Some(number) = palette::find(&self.bytes, 1 << self.width, block) else {
            return false;
        };
        if !self.wear.bears(1) {
            return false;
        }
        let bit = index * usize::from(self.width);
        let (at, mask) = ((2 << self.width) + bit / 8, (1 << self.width) - 1);
        let word = word_at(&self.bytes, at) & !(mask << (bit % 8)) | (number as u64) << (bit % 8);
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.wear.touch();
        true
    }

    pub fn unpack(&self, blocks: &mut Blocks) {
        let mut palette = [BlockId::AIR; 1 << MAX_WIDTH];
        palette.iter_mut().zip(self.palette()).for_each(|(place, block)| *place = block);
        let indices = &self.bytes[2 << self.width..];
        let pairs = || {
            std::array::from_fn(|both| {
                [palette[both & ((1 << self.width) - 1)], palette[both >> self.width]]
            })
        };
        // Narrow indices are looked up two at a time.
        match self.width {
            ..=4 => {
                with_width!(self.width, [1, 2, 3, 4], WIDTH => look_up::<_, { 2 * WIDTH }>(indices, &pairs(), blocks.as_chunks_mut().0))
            }
            _ => {
                with_width!(self.width, [5, 6, 7, 8], WIDTH => look_up::<_, WIDTH>(indices, &palette, blocks))
            }
        }
    }
}

/// Fills `out` from a table, by packed indices.
#[inline]
fn look_up<T: Copy, const WIDTH: usize>(indices: &[u8], table: &[T; 256], out: &mut [T]) {
    for (group, items) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let word = word_at(indices, group * WIDTH);
        for (place, item) in items.iter_mut().enumerate() {
            *item = table[(word >> (place * WIDTH)) as usize & ((1 << WIDTH) - 1)];
        }
    }
}

#[inline]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].as_chunks().0[0])
}
