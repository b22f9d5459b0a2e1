//! The saved form of a section. `docs/world-format.md` describes it, and it never changes.

use super::bricks::{self, Bricks, Header};
use super::flat::Flat;
use super::{Form, Section, Wear};
use crate::{BlockId, Error, bits};

const UNIFORM: u8 = 0;
const BRICKS: u8 = 1;
const FLAT: u8 = 2;
const DENSE: u8 = 3;

/// A brick's descriptor is its only entry, or this plus its width.
const WIDE: u8 = bricks::MAX_ENTRIES as u8;

impl Section {
    /// Appends the compact form to `out`. `number` gives each block its place in the palette that
    /// the caller will pass to [`decode`](Self::decode).
    pub fn encode(&self, out: &mut Vec<u8>, mut number: impl FnMut(BlockId) -> u16) {
        if self.is_loose() {
            Self::from_blocks(&self.to_blocks()).encode_packed(out, &mut number);
        } else {
            self.encode_packed(out, &mut number);
        }
    }

    fn encode_packed(&self, out: &mut Vec<u8>, number: &mut impl FnMut(BlockId) -> u16) {
        let mut bytes = |block| number(block).to_le_bytes();
        match &self.0 {
            &Form::Uniform(block) => {
                out.push(UNIFORM);
                out.extend(bytes(block));
            }
            Form::Bricks(bricks) => {
                out.extend([BRICKS, (bricks.palette().len() - 1) as u8]);
                out.extend(bricks.palette().flat_map(bytes));
                out.extend((0..64).map(|brick| {
                    let header = bricks.header(brick);
                    let first = bricks.brick(header).slots[0];
                    if header.width == 0 { first } else { WIDE + header.width as u8 }
                }));
                out.extend_from_slice(bricks.body());
            }
            Form::Flat(flat) => {
                out.extend([FLAT, (flat.palette().len() - 1) as u8]);
                out.extend(flat.palette().flat_map(bytes));
                out.extend_from_slice(flat.indices());
            }
            Form::Dense { blocks, .. } => {
                out.push(DENSE);
                out.extend(blocks.iter().copied().flat_map(bytes));
            }
        }
    }

    /// Reads what [`encode`](Self::encode) wrote from the front of `bytes`, and advances them.
    ///
    /// # Errors
    /// If the bytes are no section, or name a block past the palette's end.
    pub fn decode(bytes: &mut &[u8], palette: &[BlockId]) -> Result<Self, Error> {
        let mut reader = Reader { bytes, palette };
        let mut entries = [BlockId::AIR; 256];
        Ok(match reader.take(1)?[0] {
            UNIFORM => Self::uniform(reader.blocks(&mut entries[..1])?[0]),
            BRICKS => {
                let entries = reader.entries(&mut entries)?;
                Self(Form::Bricks(reader.bricks(entries)?))
            }
            FLAT => {
                let entries = reader.entries(&mut entries)?;
                ensure(
                    entries.len() > 1 && entries.len().is_power_of_two(),
                    "its palette has a wrong size",
                )?;
                let indices = reader.take(Flat::indices_len(bits::width_for(entries.len())))?;
                Self(Form::Flat(Flat::assemble(entries, indices)))
            }
            DENSE => {
                let mut blocks = Box::new([BlockId::AIR; Self::VOLUME]);
                reader.blocks(&mut *blocks)?;
                Self(Form::Dense { blocks, wear: Wear::PACKED })
            }
            _ => return Err(Error::DamagedSection("its form is unknown")),
        })
    }
}

pub(super) const PAST_PALETTE: &str = "an index is past the palette's end";

pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::DamagedSection(otherwise)) }
}

struct Reader<'a, 'b> {
    bytes: &'a mut &'b [u8],
    palette: &'a [BlockId],
}

impl<'b> Reader<'_, 'b> {
    fn take(&mut self, count: usize) -> Result<&'b [u8], Error> {
        ensure(count <= self.bytes.len(), "it ends early")?;
        Ok(self.bytes.split_off(..count).unwrap_or_default())
    }

    fn blocks<'c>(&mut self, blocks: &'c mut [BlockId]) -> Result<&'c [BlockId], Error> {
        let (numbers, _) = self.take(2 * blocks.len())?.as_chunks();
        for (block, &number) in blocks.iter_mut().zip(numbers) {
            let number = usize::from(u16::from_le_bytes(number));
            ensure(number < self.palette.len(), PAST_PALETTE)?;
            *block = self.palette[number];
        }
        Ok(blocks)
    }

    fn entries<'c>(&mut self, room: &'c mut [BlockId; 256]) -> Result<&'c [BlockId], Error> {
        let last = usize::from(self.take(1)?[0]);
        self.blocks(&mut room[..=last])
    }

    fn bricks(&mut self, entries: &[BlockId]) -> Result<Bricks, Error> {
        ensure(entries.len() <= bricks::MAX_ENTRIES, "its palette is too long")?;
        let mut headers = [Header::default(); 64];
        let (mut size, mut wide, mut highest) = (0, 0, 0);
        // Uniform and mixed bricks alternate at random, so this loop chooses without branching.
        for (brick, &descriptor) in self.take(64)?.iter().enumerate() {
            let width = usize::from(descriptor.saturating_sub(WIDE));
            ensure(width <= bricks::MAX_WIDTH, "a brick is too wide")?;
            let mixed = Header { offset: size, width };
            (headers[brick], size, highest) = std::hint::select_unpredictable(
                width == 0,
                (Header { offset: descriptor.into(), width }, size, highest.max(descriptor)),
                (mixed, mixed.end(), highest),
            );
            wide |= u64::from(width != 0) << brick;
        }
        let body = self.take(size)?;
        for header in bits::ones(wide).map(|brick| headers[brick as usize]) {
            highest = body[header.slots()..header.end()].iter().fold(highest, |a, &b| a.max(b));
        }
        ensure(usize::from(highest) < entries.len(), PAST_PALETTE)?;
        Ok(Bricks::assemble(entries, &headers, body))
    }
}
