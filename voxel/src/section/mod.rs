//! A cube of 16³ blocks.

use glam::IVec3;

use crate::{BlockId, Error};

/// A cube of 16³ blocks. Positions are taken modulo 16, so world coordinates work as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    uniform: BlockId,
    blocks: Option<Box<[BlockId; Self::VOLUME]>>,
}

impl Section {
    /// How many blocks a section holds.
    pub const VOLUME: usize = 4096;

    /// Where a block stands in the arrays of [`from_blocks`](Self::from_blocks) and
    /// [`to_blocks`](Self::to_blocks): `256 y + 16 z + x`.
    pub const fn index(pos: IVec3) -> usize {
        ((pos.y & 15) << 8 | (pos.z & 15) << 4 | pos.x & 15) as usize
    }

    /// A section of one block.
    pub const fn uniform(block: BlockId) -> Self {
        Self {
            uniform: block,
            blocks: None,
        }
    }

    /// Packs an array of blocks.
    pub fn from_blocks(blocks: &[BlockId; Self::VOLUME]) -> Self {
        if blocks.iter().all(|&block| block == blocks[0]) {
            return Self::uniform(blocks[0]);
        }
        Self {
            uniform: BlockId::AIR,
            blocks: Some(Box::new(*blocks)),
        }
    }

    /// Packs indices into a palette, which may have unused and repeated entries.
    ///
    /// # Errors
    /// If an index is past the palette's end.
    pub fn from_palette(palette: &[BlockId], indices: &[u16; Self::VOLUME]) -> Result<Self, Error> {
        let mut blocks = [BlockId::AIR; Self::VOLUME];
        for (block, &index) in blocks.iter_mut().zip(indices) {
            *block = *palette
                .get(usize::from(index))
                .ok_or(Error::DamagedSection("an index is past the palette's end"))?;
        }
        Ok(Self::from_blocks(&blocks))
    }

    /// All its blocks.
    pub fn to_blocks(&self) -> [BlockId; Self::VOLUME] {
        self.blocks
            .as_deref()
            .copied()
            .unwrap_or([self.uniform; Self::VOLUME])
    }

    /// Its only block, if it is stored as one.
    pub fn as_uniform(&self) -> Option<BlockId> {
        self.blocks.is_none().then_some(self.uniform)
    }

    /// The block at a position.
    pub fn get(&self, pos: IVec3) -> BlockId {
        self.blocks
            .as_ref()
            .map_or(self.uniform, |blocks| blocks[Self::index(pos)])
    }

    /// Puts a block at a position, and returns the one that was there.
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> BlockId {
        let blocks = self
            .blocks
            .get_or_insert_with(|| Box::new([self.uniform; Self::VOLUME]));
        std::mem::replace(&mut blocks[Self::index(pos)], block)
    }

    /// The heap memory that it holds.
    pub fn resident_bytes(&self) -> usize {
        self.blocks.as_deref().map_or(0, size_of_val)
    }

    /// Appends the compact form to `out`. `number` gives each block its place in the caller's palette.
    pub fn encode(&self, out: &mut Vec<u8>, mut number: impl FnMut(BlockId) -> u16) {
        let blocks = self
            .blocks
            .as_deref()
            .map_or(std::slice::from_ref(&self.uniform), |all| all);
        out.push(u8::from(self.blocks.is_some()));
        out.extend(blocks.iter().flat_map(|&block| number(block).to_le_bytes()));
    }

    /// Reads what [`encode`](Self::encode) wrote from the front of `bytes`, and advances them.
    ///
    /// # Errors
    /// If the bytes are no section, or name a block past the palette's end.
    pub fn decode(bytes: &mut &[u8], palette: &[BlockId]) -> Result<Self, Error> {
        let short = Error::DamagedSection("it ends early");
        let count = if *bytes.split_off_first().ok_or(short.clone())? == 0 {
            1
        } else {
            Self::VOLUME
        };
        let (words, _) = bytes.split_off(..2 * count).ok_or(short)?.as_chunks();
        Self::from_palette(
            palette,
            &std::array::from_fn(|at| u16::from_le_bytes(words[at % count])),
        )
    }
}
