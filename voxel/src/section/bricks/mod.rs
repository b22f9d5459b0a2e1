//! The usual form of a section: 64 bricks of 4³ blocks, each with a palette of its own.
//!
//! Most bricks hold one to three kinds of block, even where the section holds twenty. Everything
//! is in one allocation:
//!
//! | Part | Holds |
//! |---|---|
//! | 64 headers | `offset << 3 \| width` as a `u16` |
//! | the section's palette | the block of each *entry*, as a `u16` |
//! | numbers | each entry's own number, as a byte |
//! | bricks | at `offset`: `width` bit planes of 64 cells, then `2^width` *slots* that name entries |
//! | padding | so that any brick of up to three planes, or 16 entries, can be read at once |
//!
//! Bit `c` of plane `p` is bit `p` of the slot of cell `c`. A brick of one block has no planes, and
//! its entry's number serves as its only slot. Slots and entries may be unused or repeated.

mod edit;

use super::cells::{self, Cells};
use super::{Blocks, Wear, palette};
use crate::bits::with_width;
use crate::brick::{self, everywhere};
use crate::{BlockId, bits};
pub(super) use edit::Full;

const HEADERS: usize = 128;
/// The bytes of an entry and of its number.
const ENTRY: usize = 3;
const PADDING: usize = 32;
/// An offset has 13 bits.
const MAX_BYTES: usize = 1 << 13;
/// The saved form needs the other values of a byte for widths.
pub(super) const MAX_ENTRIES: usize = 248;
pub(super) const MAX_WIDTH: usize = 6;

static SLOT_MASKS: [u8; 4] = [0, 1, 3, 7];

#[derive(Clone, Debug)]
pub(super) struct Bricks {
    bytes: Box<[u8]>,
    /// Where the padding starts. From here on all bytes are zero.
    end: u16,
    entries: u8,
    /// How many entries fit before the first brick.
    room: u8,
    pub wear: Wear,
}

/// Where a brick is, and how many planes it has.
#[derive(Clone, Copy, Default)]
pub(super) struct Header {
    pub offset: usize,
    pub width: usize,
}

impl Header {
    #[inline]
    fn from_bytes(bytes: [u8; 2]) -> Self {
        let word = usize::from(u16::from_le_bytes(bytes));
        Self { offset: word >> 3, width: word & 7 }
    }

    /// The header of a brick that holds only this entry, of a palette with room for so many.
    #[inline]
    pub fn uniform(entry: u8, room: usize) -> Self {
        Self { offset: HEADERS + 2 * room + usize::from(entry), width: 0 }
    }

    #[inline]
    fn to_bytes(self) -> [u8; 2] {
        ((self.offset << 3 | self.width) as u16).to_le_bytes()
    }

    #[inline]
    pub fn slots(self) -> usize {
        self.offset + 8 * self.width
    }

    #[inline]
    pub fn end(self) -> usize {
        self.slots() + (1 << self.width)
    }
}

/// One brick's bytes.
#[derive(Clone, Copy)]
pub(super) struct Brick<'a> {
    planes: &'a [[u8; 8]],
    pub slots: &'a [u8],
}

impl Brick<'_> {
    /// The cells that use a slot.
    #[inline]
    pub fn cells(self, slot: usize) -> u64 {
        self.planes.iter().enumerate().fold(!0, |cells, (bit, &plane)| {
            cells & !(u64::from_le_bytes(plane) ^ everywhere(slot >> bit))
        })
    }
}

#[inline(always)]
fn slot_of(planes: &[[u8; 8]], cell: u32) -> usize {
    let bits = planes.iter().rev().map(|&plane| u64::from_le_bytes(plane).wrapping_shr(cell) & 1);
    bits.fold(0, |slot, bit| slot + slot + bit as usize)
}

impl Bricks {
    /// Lays out a section. The offset of a brick with planes counts from the start of `body`, and
    /// that of one without is its entry.
    pub fn assemble(palette: &[BlockId], headers: &[Header; 64], body: &[u8]) -> Self {
        let start = HEADERS + ENTRY * palette.len();
        let mut bytes = Vec::with_capacity(start + body.len() + PADDING);
        let placed = headers.map(|Header { offset, width }| {
            Header {
                offset: offset + if width == 0 { start - palette.len() } else { start },
                width,
            }
            .to_bytes()
        });
        bytes.extend_from_slice(placed.as_flattened());
        bytes.extend(palette.iter().flat_map(|block| block.0.to_le_bytes()));
        bytes.extend(0..palette.len() as u8);
        bytes.extend_from_slice(body);
        bytes.extend([0; PADDING]);
        let entries = palette.len() as u8;
        Self {
            end: (bytes.len() - PADDING) as u16,
            bytes: bytes.into(),
            entries,
            room: entries,
            wear: Wear::PACKED,
        }
    }

    /// A section of one block, ready for edits.
    pub fn of_one(block: BlockId) -> Self {
        Self::assemble(&[block], &[Header::default(); 64], &[])
    }

    /// Packs an array, unless it is too noisy for bricks.
    pub fn pack(blocks: &Blocks) -> Option<Self> {
        let mut palette = Vec::with_capacity(32);
        let mut body = Vec::with_capacity(2048);
        let mut headers = [Header::default(); 64];
        // Past an average of eight kinds in a brick, their palettes cost more than they save.
        let mut allowance = 64 * 8_usize;
        for (brick, header) in headers.iter_mut().enumerate() {
            let cells = cells::gather(blocks, brick);
            let (mut planes, mut slots) = ([0; MAX_WIDTH], [0; 64]);
            let (mut left, mut count) = (!0_u64, 0);
            while left != 0 {
                let block = cells[left.trailing_zeros() as usize];
                let holding = cells::holding(&cells, block);
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane |= holding & everywhere(count >> bit);
                }
                slots[count] =
                    palette.iter().position(|&known| known == block).unwrap_or_else(|| {
                        palette.push(block);
                        palette.len() - 1
                    }) as u8;
                (left, count) = (left & !holding, count + 1);
            }
            allowance = allowance.checked_sub(count).filter(|_| palette.len() <= MAX_ENTRIES)?;
            let width = bits::width_for(count);
            if width == 0 {
                header.offset = slots[0].into();
            } else {
                *header = Header { offset: body.len(), width };
                body.extend_from_slice(planes.map(u64::to_le_bytes)[..width].as_flattened());
                body.extend_from_slice(&slots[..1 << width]);
            }
        }
        Some(Self::assemble(&palette, &headers, &body))
    }

    pub fn resident_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Whether so much room is left that many edits will pass before the next [`Full`].
    pub fn is_roomy(&self) -> bool {
        usize::from(self.entries) <= MAX_ENTRIES / 2 && self.bytes.len() <= MAX_BYTES / 2
    }

    /// Has no branch between the common widths, which random positions would mispredict.
    #[inline(always)]
    pub fn get(&self, index: usize) -> BlockId {
        let (brick, cell) = cells::locate(index);
        // Starts to fetch the palette now, not once the brick has arrived.
        std::hint::black_box(self.bytes[HEADERS]);
        let header = self.header(brick);
        if header.width > 3 {
            return self.get_wide(header, cell);
        }
        let (window, _) = self.bytes[header.offset..header.offset + 32].as_chunks();
        let slot = slot_of(&window[..3], cell) & usize::from(SLOT_MASKS[header.width]);
        block_of(&self.bytes, window[header.width][slot])
    }

    #[cold]
    fn get_wide(&self, header: Header, cell: u32) -> BlockId {
        let brick = self.brick(header);
        block_of(&self.bytes, brick.slots[slot_of(brick.planes, cell)])
    }

    /// The block of each entry.
    #[inline]
    pub fn palette(&self) -> impl ExactSizeIterator<Item = BlockId> + Clone {
        palette::blocks(&self.bytes[HEADERS..], self.entries.into())
    }

    #[inline]
    pub fn header(&self, brick: usize) -> Header {
        Header::from_bytes(self.bytes[..HEADERS].as_chunks().0[brick & 63])
    }

    #[inline]
    pub fn brick(&self, header: Header) -> Brick<'_> {
        let (planes, slots) = self.bytes[header.offset..header.end()].split_at(8 * header.width);
        Brick { planes: planes.as_chunks().0, slots }
    }

    /// The bytes of all bricks with planes. Unless it is loose, they are in order and without gaps.
    pub fn body(&self) -> &[u8] {
        &self.bytes[HEADERS + ENTRY * usize::from(self.room)..usize::from(self.end)]
    }

    /// The block of each slot of a brick, with the cells that use it, which may be none.
    #[inline]
    pub fn layers(&self, brick: usize) -> impl Iterator<Item = (BlockId, u64)> {
        let brick = self.brick(self.header(brick));
        let slots = brick.slots.iter().enumerate();
        slots.map(move |(slot, &entry)| (block_of(&self.bytes, entry), brick.cells(slot)))
    }

    /// See [`Section::masks`](super::Section::masks).
    #[inline]
    pub fn masks<const N: usize>(&self, brick: usize, flags: impl Fn(BlockId) -> u8) -> [u64; N] {
        let Header { offset, width } = self.header(brick);
        with_width!(width, [0, 1, 2, 3, 4, 5, 6], WIDTH => {
            let brick = self.brick(Header { offset, width: WIDTH });
            let mut all = [0; N];
            for slot in 0..1 << WIDTH {
                let (flags, cells) = (flags(block_of(&self.bytes, brick.slots[slot])), brick.cells(slot));
                for (bit, all) in all.iter_mut().enumerate() {
                    *all |= cells & everywhere(usize::from(flags) >> bit);
                }
            }
            all
        })
    }

    /// Writes what `map` gives for the blocks of the chosen bricks.
    #[inline]
    pub fn unpack(&self, chosen: u64, map: impl Fn(BlockId) -> BlockId, blocks: &mut Blocks) {
        for number in bits::ones(chosen).map(|number| number as usize) {
            let Header { offset, width } = self.header(number);
            with_width!(width, [0, 1, 2, 3, 4, 5, 6], WIDTH => {
                let brick = self.brick(Header { offset, width: WIDTH });
                let first = map(block_of(&self.bytes, brick.slots[0]));
                let mut cells: Cells = [first; 64];
                for slot in 1..brick.slots.len() {
                    let difference = first.0 ^ map(block_of(&self.bytes, brick.slots[slot])).0;
                    brick::toggle(&mut cells, brick.cells(slot), difference, |cell, by| BlockId(cell.0 ^ by));
                }
                cells::scatter(&cells, number, blocks);
            });
        }
    }
}

#[inline]
fn block_of(bytes: &[u8], entry: u8) -> BlockId {
    let at = HEADERS + 2 * usize::from(entry);
    BlockId(u16::from_le_bytes(bytes[at..at + 2].as_chunks().0[0]))
}
