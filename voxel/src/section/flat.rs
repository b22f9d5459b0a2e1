//! The form of a noisy section, and of one with many scattered edits:
//! one palette, and an index of one width for each block.

use super::bricks::Bricks;
use super::{Blocks, Section, Wear, cells, palette};
use crate::bits::with_width;
use crate::{BlockId, bits};

pub(super) const MAX_WIDTH: usize = 8;
/// Lets the last index be read as part of a `u64`.
const PADDING: usize = 7;
/// How many new kinds of block a section that is being edited should have room for.
const SPARE_ENTRIES: usize = 4;

/// The bytes of the palette and of the indices when those have four bits, as they mostly do.
const NIBBLE_FORM: usize = 32 + Section::VOLUME / 2;

/// Any edit but a [`set`](Self::set) unpacks it.
#[derive(Clone, Debug)]
pub(super) struct Flat {
    /// `2^width` blocks as `u16`, the indices from the lowest bit up, and padding.
    bytes: Box<[u8]>,
    width: u8,
    /// `2^width - 1`.
    mask: u8,
    /// The last place in the palette that an index may name. Those after it are free.
    last: u8,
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

    /// Takes indices of any width that can name the whole palette.
    pub fn assemble(palette: &[BlockId], indices: &[u8]) -> Self {
        let width = indices.len() / Self::indices_len(1);
        let mut bytes = Vec::with_capacity(Self::size(1 << width));
        let padded = palette.iter().chain(std::iter::repeat(&palette[0])).take(1 << width);
        bytes.extend(padded.flat_map(|block| block.0.to_le_bytes()));
        bytes.extend_from_slice(indices);
        bytes.extend([0; PADDING]);
        let (mask, last) = (((1 << width) - 1) as u8, (palette.len() - 1) as u8);
        Self { bytes: bytes.into(), width: width as u8, mask, last, wear: Wear::PACKED }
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

    /// The same blocks with indices of four bits, if that leaves room for a few more kinds.
    #[inline]
    pub fn for_edits(bricks: &Bricks) -> Option<Self> {
        (bricks.palette().len() + SPARE_ENTRIES <= 16).then(|| Self::with_nibbles(bricks))
    }

    #[cold]
    fn with_nibbles(bricks: &Bricks) -> Self {
        let mut rows = [[0; 2]; Section::VOLUME / 4];
        for number in 0..64 {
            let brick = bricks.brick(bricks.header(number));
            for (slot, &entry) in brick.slots.iter().enumerate().filter(|&(_, &entry)| entry != 0) {
                let chosen = brick.cells(slot);
                for row in 0..16 {
                    // Each of four bits goes to the bottom of a nibble.
                    let bits = (chosen >> (4 * row)) as u16;
                    let ones = bits & 1 | (bits & 2) << 3 | (bits & 4) << 6 | (bits & 8) << 9;
                    let nibbles = &mut rows[cells::row(number, row).start / 4];
                    *nibbles =
                        (u16::from_le_bytes(*nibbles) | (ones * u16::from(entry))).to_le_bytes();
                }
            }
        }
        let palette: Vec<_> = bricks.palette().collect();
        Self { wear: Wear::EDITED, ..Self::assemble(&palette, rows.as_flattened()) }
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

    /// The byte in which an index starts, and the bit in that byte.
    #[inline(always)]
    fn locate(&self, index: usize) -> (usize, usize) {
        let bit = index % Section::VOLUME * usize::from(self.width);
        (2 * usize::from(self.mask) + 2 + bit / 8, bit % 8)
    }

    /// The block of the entry that the lowest bits name.
    #[inline(always)]
    pub fn block(&self, bits: u8) -> BlockId {
        let at = 2 * usize::from(bits & self.mask);
        BlockId(u16::from_le_bytes(self.bytes[at..at + 2].as_chunks().0[0]))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> BlockId {
        if let (4, Some(bytes)) = (self.width, self.bytes.first_chunk::<NIBBLE_FORM>()) {
            // Starts to fetch the palette now, not once the index has arrived.
            std::hint::black_box(bytes[0]);
            let entry = bytes[32 + index % Section::VOLUME / 2] >> (index % 2 * 4) & 15;
            return BlockId(u16::from_le_bytes(bytes.as_chunks().0[usize::from(entry)]));
        }
        let (at, shift) = self.locate(index);
        self.block((word_at(&self.bytes, at) >> shift) as u8)
    }

    /// The entries of the block at an index, and of the three after it.
    #[inline(always)]
    pub fn four_entries(&self, index: usize) -> [u8; 4] {
        let (at, shift) = self.locate(index);
        let word = word_at(&self.bytes, at) >> shift;
        let entry = |place: u8| (word >> (place * self.width)) as u8 & self.mask;
        [entry(0), entry(1), entry(2), entry(3)]
    }

    /// Writes a block and returns the old one, if the palette has it or has room, and edits are few.
    #[inline(always)]
    pub fn set(&mut self, index: usize, block: BlockId) -> Option<BlockId> {
        let (at, shift) = self.locate(index);
        let word = word_at(&self.bytes, at);
        let old = self.block((word >> shift) as u8);
        if old == block {
            return Some(old);
        }
        let known = palette::find(&self.bytes, usize::from(self.last) + 1, block);
        let number = known.or_else(|| self.add_to_palette(block)).filter(|_| self.wear.bears(1))?;
        let word = word & !(u64::from(self.mask) << shift) | (number as u64) << shift;
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.wear.touch();
        Some(old)
    }

    /// The usual case of [`set`](Self::set): it is loose, its indices have four bits, and the palette
    /// has the block.
    #[inline(always)]
    pub fn set_nibble(&mut self, index: usize, block: BlockId) -> Option<BlockId> {
        if self.width != 4 || !self.wear.loose || self.wear.is_worn_out() {
            return None;
        }
        let (entries, indices) = self.bytes.split_first_chunk_mut()?;
        let pair = &mut indices.first_chunk_mut::<{ Section::VOLUME / 2 }>()?[index / 2];
        // The free entries repeat the first, so none of them is found.
        let (entry, shift) = (palette::find_among_16(entries, block)? as u8, index % 2 * 4);
        let old =
            BlockId(u16::from_le_bytes(entries.as_chunks().0[usize::from(*pair >> shift & 15)]));
        *pair = *pair & !(15 << shift) | entry << shift;
        self.wear.count_write(old != block);
        Some(old)
    }

    #[cold]
    fn add_to_palette(&mut self, block: BlockId) -> Option<usize> {
        self.last = self.last.checked_add(1).filter(|&next| next <= self.mask)?;
        self.bytes.as_chunks_mut().0[usize::from(self.last)] = block.0.to_le_bytes();
        Some(self.last.into())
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
