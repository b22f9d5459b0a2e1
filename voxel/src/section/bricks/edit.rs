//! Editing bricks in place. One that needs another plane moves to the end, and leaves garbage.

use super::{
    Brick, Bricks, ENTRY, HEADERS, Header, MAX_BYTES, MAX_ENTRIES, MAX_WIDTH, PADDING, everywhere,
};
use crate::bits::with_width;
use crate::section::{Wear, palette};
use crate::{BlockId, bits};

/// An edit found no room, or too much garbage, and changed no block.
pub(in crate::section) struct Full;

impl Bricks {
    /// The entry of a block, which is added if need be. Each edit starts here.
    #[inline]
    pub fn entry_for(&mut self, block: BlockId) -> Result<u8, Full> {
        self.wear.touch();
        if let Some(entry) = palette::find(&self.bytes[HEADERS..], self.entries.into(), block) {
            return Ok(entry as u8);
        }
        if self.entries == self.room {
            self.grow_palette()?;
        }
        let entry = self.entries;
        self.bytes[HEADERS..].as_chunks_mut().0[usize::from(entry)] = block.0.to_le_bytes();
        self.entries += 1;
        Ok(entry)
    }

    #[cold]
    fn grow_palette(&mut self) -> Result<(), Full> {
        let old = usize::from(self.room);
        let more = (old / 2).max(8).min(MAX_ENTRIES - old);
        if more == 0 {
            return Err(Full);
        }
        let (end, room) = (self.extend(ENTRY * more)?, old + more);
        let bytes = &mut self.bytes;
        bytes.copy_within(HEADERS + ENTRY * old..end, HEADERS + ENTRY * room);
        bytes[HEADERS + 2 * room..][..room]
            .iter_mut()
            .zip(0..)
            .for_each(|(byte, number)| *byte = number);
        for word in bytes[..HEADERS].as_chunks_mut().0 {
            let Header { offset, width } = Header::from_bytes(*word);
            *word = Header { offset: offset + more * if width == 0 { 2 } else { ENTRY }, width }
                .to_bytes();
        }
        self.room = room as u8;
        Ok(())
    }

    /// Makes zeroed room before the padding, and returns where it starts.
    #[inline(always)]
    fn extend(&mut self, more: usize) -> Result<usize, Full> {
        let start = usize::from(self.end);
        if start + more + PADDING > self.bytes.len() {
            self.reallocate(start + more + PADDING)?;
        }
        self.end += more as u16;
        Ok(start)
    }

    #[cold]
    fn reallocate(&mut self, needed: usize) -> Result<(), Full> {
        if needed > MAX_BYTES {
            return Err(Full);
        }
        let size = (needed + needed.max(512)).min(MAX_BYTES);
        let mut bytes = std::mem::take(&mut self.bytes).into_vec();
        bytes.reserve_exact(size - bytes.len());
        bytes.resize(size, 0);
        self.bytes = bytes.into();
        Ok(())
    }

    #[inline]
    fn set_header(&mut self, brick: usize, header: Header) {
        self.bytes[..HEADERS].as_chunks_mut().0[brick & 63] = header.to_bytes();
    }

    /// Gives some cells of a brick, at least one, the block of an entry.
    #[inline]
    pub fn paint(&mut self, brick: usize, chosen: u64, entry: u8) -> Result<(), Full> {
        if chosen == !0 {
            self.set_header(brick, Header::uniform(entry, self.room.into()));
            return Ok(());
        }
        let Header { offset, width } = self.header(brick);
        with_width!(width, [0, 1, 2, 3, 4, 5, 6], WIDTH => {
            self.paint_brick::<{ 1 << WIDTH }>(brick, Header { offset, width: WIDTH }, chosen, entry)
        })
    }

    #[inline(always)]
    fn paint_brick<const SLOTS: usize>(
        &mut self,
        brick: usize,
        header: Header,
        chosen: u64,
        entry: u8,
    ) -> Result<(), Full> {
        let old = self.brick(header);
        // A uniform brick's slot is shared, and it has no dead one.
        if SLOTS == 1 && old.slots[0] == entry {
            return Ok(());
        }
        match slot_for::<SLOTS>(old, chosen, entry) {
            slot if slot < SLOTS => self.write(header, chosen, slot, entry),
            _ => {
                let wider = self.widen(brick, header)?;
                self.write(wider, chosen, SLOTS, entry);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, header: Header, chosen: u64, slot: usize, entry: u8) {
        let (planes, slots) =
            self.bytes[header.offset..header.end()].split_at_mut(8 * header.width);
        slots[slot] = entry;
        for (bit, plane) in planes.as_chunks_mut().0.iter_mut().enumerate() {
            *plane = (u64::from_le_bytes(*plane) & !chosen | chosen & everywhere(slot >> bit))
                .to_le_bytes();
        }
    }

    /// Copies a brick to the end with one more plane, of zeros. Its new slots name entry 0.
    #[inline(always)]
    fn widen(&mut self, brick: usize, old: Header) -> Result<Header, Full> {
        assert!(old.width < MAX_WIDTH, "with a slot for each cell, one is dead");
        if !self.wear.bears(Wear::WIDENING) {
            return Err(Full);
        }
        let width = old.width + 1;
        let new = Header { offset: self.extend(8 * width + (1 << width))?, width };
        let bytes = &mut self.bytes;
        bytes.copy_within(old.offset..old.slots(), new.offset);
        bytes.copy_within(old.slots()..old.end(), new.slots());
        self.set_header(brick, new);
        Ok(new)
    }
}

/// The slot that names an entry, or else one that only the chosen cells use, or else 255.
#[inline(always)]
fn slot_for<const SLOTS: usize>(brick: Brick, chosen: u64, entry: u8) -> usize {
    let known = bits::position::<_, SLOTS>(std::array::from_fn(|slot| brick.slots[slot]), entry);
    if known < SLOTS {
        return known;
    }
    bits::position::<_, SLOTS>(std::array::from_fn(|slot| brick.cells(slot) & !chosen), 0)
}
