//! The usual form of a section: 64 bricks of 4³ blocks, each with a palette of its own.
//!
//! Most bricks hold one to three kinds of block, even where the section holds twenty. Everything
//! is in one allocation:
//!
//! | Part | Holds |
//! |---|---|
//! | 64 headers | `offset << 3 \| width` as a `u16` |
//! | the section's palette | for each *entry* its block as a `u16`, then its own number as a byte |
//! | bricks | at `offset`: `width` bit planes of 64 cells, then `2^width` *slots* that name entries |
//! | padding | so that `get` can read three planes of any brick |
//!
//! Bit `c` of plane `p` is bit `p` of the slot of cell `c`. A brick of one block has no planes, and
//! the last byte of its entry serves as its only slot. Slots and entries may be unused or repeated.

use std::hint::select_unpredictable;

use glam::IVec3;

use super::Blocks;
use super::cells::{self, Cells};
use crate::{BlockId, bits};

const HEADERS: usize = 128;
const ENTRY: usize = 3;
const PADDING: usize = 24;
/// An offset has 13 bits.
const MAX_BYTES: usize = 1 << 13;
/// The saved form needs the other values of a byte for widths.
pub(super) const MAX_ENTRIES: usize = 248;
pub(super) const MAX_WIDTH: usize = 6;

/// What a section of one block reads in place of its bytes: all headers lead to a zero entry.
static BLANK: [u8; HEADERS + ENTRY] = [0; HEADERS + ENTRY];

#[derive(Clone, Debug, Default)]
pub(super) struct Bricks {
    /// Empty in a section of one block.
    bytes: Vec<u8>,
    /// That block, or else zero.
    uniform: BlockId,
    entries: u8,
    /// How many entries fit before the first brick.
    room: u8,
    /// Whether it was edited since it was packed, and so may hold garbage.
    pub loose: bool,
}

/// An edit found no room, and changed no block.
pub(super) struct Full;

/// Where a brick is, and how many planes it has.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub offset: usize,
    pub width: usize,
}

impl Header {
    #[inline]
    fn read(bytes: &[u8], brick: usize) -> Self {
        let word = usize::from(u16::from_le_bytes(
            bytes[..HEADERS].as_chunks().0[brick & 63],
        ));
        Self {
            offset: word >> 3,
            width: word & 7,
        }
    }

    /// The header of a brick that holds only this entry.
    #[inline]
    pub fn uniform(entry: u8) -> Self {
        Self {
            offset: HEADERS + ENTRY * usize::from(entry) + 2,
            width: 0,
        }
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
        self.planes
            .iter()
            .enumerate()
            .fold(!0, |cells, (bit, &plane)| {
                cells & !(u64::from_le_bytes(plane) ^ everywhere(slot >> bit))
            })
    }
}

/// A word full of the number's lowest bit.
#[inline]
fn everywhere(number: usize) -> u64 {
    (number as u64 & 1).wrapping_neg()
}

impl Bricks {
    pub const fn uniform(block: BlockId) -> Self {
        Self {
            bytes: Vec::new(),
            uniform: block,
            entries: 0,
            room: 0,
            loose: false,
        }
    }

    /// Lays out a section. The offsets of bricks with planes count from the start of `body`.
    pub fn assemble(palette: &[BlockId], headers: &[Header; 64], body: &[u8]) -> Self {
        let start = HEADERS + ENTRY * palette.len();
        let mut bytes = Vec::with_capacity(start + body.len() + PADDING);
        let placed = headers.map(|Header { offset, width }| {
            Header {
                offset: offset + if width == 0 { 0 } else { start },
                width,
            }
            .to_bytes()
        });
        bytes.extend_from_slice(placed.as_flattened());
        bytes.extend(
            palette
                .iter()
                .zip(0..)
                .flat_map(|(&block, entry)| entry_bytes(block, entry)),
        );
        bytes.extend_from_slice(body);
        bytes.extend([0; PADDING]);
        let entries = palette.len() as u8;
        Self {
            bytes,
            uniform: BlockId::AIR,
            entries,
            room: entries,
            loose: false,
        }
    }

    /// Packs an array, unless it is too noisy for bricks.
    pub fn pack(blocks: &Blocks) -> Option<Self> {
        let mut palette = Vec::with_capacity(32);
        let mut body = Vec::with_capacity(2048);
        let mut headers = [Header::uniform(0); 64];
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
                slots[count] = palette
                    .iter()
                    .position(|&known| known == block)
                    .unwrap_or_else(|| {
                        palette.push(block);
                        palette.len() - 1
                    }) as u8;
                (left, count) = (left & !holding, count + 1);
            }
            allowance = allowance
                .checked_sub(count)
                .filter(|_| palette.len() <= MAX_ENTRIES)?;
            let width = bits::width_for(count);
            if width == 0 {
                *header = Header::uniform(slots[0]);
            } else {
                *header = Header {
                    offset: body.len(),
                    width,
                };
                body.extend_from_slice(planes.map(u64::to_le_bytes)[..width].as_flattened());
                body.extend_from_slice(&slots[..1 << width]);
            }
        }
        Some(Self::assemble(&palette, &headers, &body))
    }

    #[inline]
    pub fn as_uniform(&self) -> Option<BlockId> {
        self.bytes.is_empty().then_some(self.uniform)
    }

    pub fn resident_bytes(&self) -> usize {
        self.bytes.capacity()
    }

    /// Whether so much room is left that many edits will pass before the next [`Full`].
    pub fn is_roomy(&self) -> bool {
        usize::from(self.entries) <= MAX_ENTRIES / 2 && self.bytes.len() <= MAX_BYTES / 2
    }

    /// Has no branch on the kind of section or brick, which random positions would mispredict.
    #[inline]
    pub fn get(&self, pos: IVec3) -> BlockId {
        let (brick, cell) = cells::locate(pos);
        let bytes = select_unpredictable(self.bytes.is_empty(), &BLANK[..], &self.bytes);
        let header = Header::read(bytes, brick);
        let bit =
            |slot, &plane| slot << 1 | (u64::from_le_bytes(plane) >> (cell & 63) & 1) as usize;
        let read = |planes: usize| {
            bytes[header.offset..header.offset + 8 * planes]
                .as_chunks()
                .0
                .iter()
                .rev()
                .fold(0, bit)
        };
        let slot = if header.width <= 3 {
            read(3) & ((1 << header.width) - 1)
        } else {
            read(header.width)
        };
        BlockId(block_of(bytes, bytes[header.slots() + slot]).0 | self.uniform.0)
    }

    /// The block of each entry. A section of one block has none.
    #[inline]
    pub fn palette(&self) -> impl ExactSizeIterator<Item = BlockId> + Clone {
        let entries = self
            .bytes
            .get(HEADERS..HEADERS + ENTRY * usize::from(self.entries));
        let entries = entries.unwrap_or_default().as_chunks::<ENTRY>().0;
        entries
            .iter()
            .map(|&[low, high, _]| BlockId(u16::from_le_bytes([low, high])))
    }

    /// This and all that follows needs a section that is not uniform: see [`split`](Self::split).
    #[inline]
    pub fn header(&self, brick: usize) -> Header {
        Header::read(&self.bytes, brick)
    }

    #[inline]
    pub fn brick(&self, header: Header) -> Brick<'_> {
        let (planes, slots) = self.bytes[header.offset..header.end()].split_at(8 * header.width);
        Brick {
            planes: planes.as_chunks().0,
            slots,
        }
    }

    /// The bytes of all bricks with planes. Unless it is loose, they are in order and without gaps.
    pub fn body(&self) -> &[u8] {
        &self.bytes[HEADERS + ENTRY * usize::from(self.room)..self.bytes.len() - PADDING]
    }

    /// The block of each slot of a brick, with the cells that use it, which may be none.
    #[inline]
    pub fn layers(&self, brick: usize) -> impl Iterator<Item = (BlockId, u64)> {
        let brick = self.brick(self.header(brick));
        let slots = brick.slots.iter().enumerate();
        slots.map(move |(slot, &entry)| (block_of(&self.bytes, entry), brick.cells(slot)))
    }

    /// The cells of a brick that hold a wanted block.
    #[inline]
    pub fn cells_with(&self, brick: usize, wanted: impl Fn(BlockId) -> bool) -> u64 {
        self.layers(brick).fold(0, |all, (block, cells)| {
            all | cells & everywhere(wanted(block).into())
        })
    }

    pub fn unpack(&self, blocks: &mut Blocks) {
        for brick in 0..64 {
            let mut layers = self.layers(brick);
            let (first, _) = layers.next().expect("a brick has a slot");
            let mut cells: Cells = [first; 64];
            for (block, chosen) in layers {
                cells::toggle(&mut cells, chosen, first.0 ^ block.0);
            }
            cells::scatter(&cells, brick, blocks);
        }
    }

    /// Gives a section of one block its 64 bricks.
    #[cold]
    fn split(&mut self) {
        *self = Self::assemble(&[self.uniform], &[Header::uniform(0); 64], &[]);
    }

    /// The entry of a block, which is added if need be. Each edit starts here.
    #[inline]
    pub fn entry_for(&mut self, block: BlockId) -> Result<u8, Full> {
        if self.bytes.is_empty() {
            self.split();
        }
        self.loose = true;
        if let Some(entry) = self.palette().position(|known| known == block) {
            return Ok(entry as u8);
        }
        if self.entries == self.room {
            self.grow_palette()?;
        }
        let entry = self.entries;
        self.bytes[HEADERS..].as_chunks_mut().0[usize::from(entry)] = entry_bytes(block, entry);
        self.entries += 1;
        Ok(entry)
    }

    #[cold]
    fn grow_palette(&mut self) -> Result<(), Full> {
        let room = usize::from(self.room);
        let more = (room / 2).max(8).min(MAX_ENTRIES - room);
        if more == 0 {
            return Err(Full);
        }
        let (start, shift) = (HEADERS + ENTRY * room, ENTRY * more);
        let end = self.extend(shift)?;
        self.bytes.copy_within(start..end, start + shift);
        for brick in 0..64 {
            let mut header = self.header(brick);
            header.offset += if header.width == 0 { 0 } else { shift };
            self.set_header(brick, header);
        }
        self.room += more as u8;
        Ok(())
    }

    /// Makes room before the padding, and returns where it starts.
    #[inline]
    fn extend(&mut self, more: usize) -> Result<usize, Full> {
        let len = self.bytes.len();
        if len + more > MAX_BYTES {
            return Err(Full);
        }
        if len + more > self.bytes.capacity() {
            self.bytes
                .reserve_exact((more + len / 2).min(MAX_BYTES - len));
        }
        self.bytes.resize(len + more, 0);
        Ok(len - PADDING)
    }

    #[inline]
    fn set_header(&mut self, brick: usize, header: Header) {
        self.bytes[..HEADERS].as_chunks_mut().0[brick & 63] = header.to_bytes();
    }

    /// Gives some cells of a brick, at least one, the block of an entry.
    #[inline]
    pub fn paint(&mut self, brick: usize, chosen: u64, entry: u8) -> Result<(), Full> {
        if chosen == !0 {
            self.set_header(brick, Header::uniform(entry));
            return Ok(());
        }
        let mut header = self.header(brick);
        let old = self.brick(header);
        let known = old.slots.iter().position(|&known| known == entry);
        let dead = || (0..old.slots.len()).find(|&slot| old.cells(slot) & !chosen == 0);
        let slot = match known.or_else(dead) {
            Some(slot) => slot,
            None => {
                header = self.widen(brick, header)?;
                1 << (header.width - 1)
            }
        };
        let (planes, slots) =
            self.bytes[header.offset..header.end()].split_at_mut(8 * header.width);
        slots[slot] = entry;
        for (bit, plane) in planes.as_chunks_mut().0.iter_mut().enumerate() {
            *plane = (u64::from_le_bytes(*plane) & !chosen | chosen & everywhere(slot >> bit))
                .to_le_bytes();
        }
        Ok(())
    }

    /// Copies a brick to the end with one more plane, of zeros. Its new slots name entry 0.
    ///
    /// A brick of the greatest width never gets here: it has a slot for each cell, so one is dead.
    #[inline]
    fn widen(&mut self, brick: usize, old: Header) -> Result<Header, Full> {
        let width = old.width + 1;
        let new = Header {
            offset: self.extend(8 * width + (1 << width))?,
            width,
        };
        self.bytes.copy_within(old.offset..old.slots(), new.offset);
        self.bytes.copy_within(old.slots()..old.end(), new.slots());
        self.set_header(brick, new);
        Ok(new)
    }
}

#[inline]
fn entry_bytes(block: BlockId, entry: u8) -> [u8; ENTRY] {
    let [low, high] = block.0.to_le_bytes();
    [low, high, entry]
}

#[inline]
fn block_of(bytes: &[u8], entry: u8) -> BlockId {
    let at = HEADERS + ENTRY * usize::from(entry);
    BlockId(u16::from_le_bytes(bytes[at..at + 2].as_chunks().0[0]))
}
