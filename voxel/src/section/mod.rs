//! A cube of 16³ blocks, in whichever form suits it.

mod boxes;
mod bricks;
mod cells;
mod codec;
mod edit;
mod flat;
mod palette;
mod wear;

use glam::{IVec3, ivec3};

use crate::{BlockId, Error};
pub(crate) use boxes::runs;
use bricks::Bricks;
use flat::Flat;
use wear::Wear;

pub(crate) type Blocks = [BlockId; Section::VOLUME];

/// A cube of 16³ blocks. Positions are taken modulo 16, so world coordinates work as they are.
///
/// It takes no heap when it is all one block, about 900 bytes in real terrain, and never more than
/// the 8,192 of a flat array.
///
/// ```
/// use voxel::{BlockId, Section, ivec3};
///
/// let stone = BlockId::from_raw(1);
/// let mut section = Section::uniform(stone);
/// assert_eq!(section.set(ivec3(3, 4, 5), BlockId::AIR), stone);
/// assert_eq!(section.to_blocks()[Section::index(ivec3(3, 4, 5))], BlockId::AIR);
/// ```
#[derive(Clone, Debug)]
pub struct Section(Form);

#[derive(Clone, Debug)]
enum Form {
    Uniform(BlockId),
    Bricks(Bricks),
    Flat(Flat),
    /// For more kinds of block than a palette holds, and while a section is edited heavily.
    Dense {
        blocks: Box<Blocks>,
        wear: Wear,
    },
}

impl Section {
    /// How many blocks a section holds.
    pub const VOLUME: usize = 4096;

    /// Where a block stands in the arrays of [`from_blocks`](Self::from_blocks) and
    /// [`to_blocks`](Self::to_blocks): `256 y + 16 z + x`.
    #[inline]
    pub const fn index(pos: IVec3) -> usize {
        ((pos.y & 15) << 8 | (pos.z & 15) << 4 | pos.x & 15) as usize
    }

    /// The position in `0..16` that has this [`index`](Self::index).
    #[inline]
    pub const fn position(index: usize) -> IVec3 {
        ivec3(index as i32 & 15, index as i32 >> 8 & 15, index as i32 >> 4 & 15)
    }

    /// A section of one block.
    pub const fn uniform(block: BlockId) -> Self {
        Self(Form::Uniform(block))
    }

    /// Packs an array of blocks.
    pub fn from_blocks(blocks: &[BlockId; Self::VOLUME]) -> Self {
        let differs =
            |layer: &[BlockId]| layer.iter().fold(false, |any, &block| any | (block != blocks[0]));
        if !blocks.chunks_exact(256).any(differs) {
            return Self::uniform(blocks[0]);
        }
        // Bricks are quicker to edit and to count, so they may be a little larger.
        let pays =
            |bricks: &Bricks| bricks.resident_bytes() <= Flat::size(bricks.palette().len()) / 8 * 9;
        let packed = Bricks::pack(blocks)
            .filter(pays)
            .map(Form::Bricks)
            .or_else(|| Flat::pack(blocks).map(Form::Flat));
        Self(
            packed.unwrap_or_else(|| Form::Dense { blocks: Box::new(*blocks), wear: Wear::PACKED }),
        )
    }

    /// Packs indices into a palette, which may have unused and repeated entries.
    ///
    /// # Errors
    /// If an index is past the palette's end.
    pub fn from_palette(palette: &[BlockId], indices: &[u16; Self::VOLUME]) -> Result<Self, Error> {
        let highest = indices.iter().fold(0, |a, &b| a.max(b));
        codec::ensure(usize::from(highest) < palette.len(), codec::PAST_PALETTE)?;
        Ok(Self::from_blocks(&std::array::from_fn(|at| palette[usize::from(indices[at])])))
    }

    /// All its blocks.
    pub fn to_blocks(&self) -> [BlockId; Self::VOLUME] {
        let mut blocks = [BlockId::AIR; Self::VOLUME];
        self.unpack(&mut blocks);
        blocks
    }

    pub(crate) fn unpack(&self, out: &mut Blocks) {
        match &self.0 {
            &Form::Uniform(block) => out.fill(block),
            Form::Bricks(bricks) => bricks.unpack(!0, |block| block, out),
            Form::Flat(flat) => flat.unpack(out),
            Form::Dense { blocks, .. } => *out = **blocks,
        }
    }

    /// Writes what `map` gives for the blocks of the chosen bricks, and perhaps of others.
    #[inline]
    pub(crate) fn unpack_bricks(
        &self,
        chosen: u64,
        map: impl Fn(BlockId) -> BlockId,
        out: &mut Blocks,
    ) {
        if let Form::Bricks(bricks) = &self.0 {
            return bricks.unpack(chosen, map, out);
        }
        self.unpack(out);
        if self.may_hold(|block| map(block) != block) {
            out.iter_mut().for_each(|block| *block = map(*block));
        }
    }

    /// Its only block, if it is stored as one. After edits that takes a [`compact`](Self::compact).
    #[inline]
    pub fn as_uniform(&self) -> Option<BlockId> {
        match self.0 {
            Form::Uniform(block) => Some(block),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_air(&self) -> bool {
        self.as_uniform() == Some(BlockId::AIR)
    }

    /// Whether a wanted block may be here, judged by the palette. `false` is certain.
    #[inline]
    pub fn may_hold(&self, mut wanted: impl FnMut(BlockId) -> bool) -> bool {
        match &self.0 {
            &Form::Uniform(block) => wanted(block),
            Form::Bricks(bricks) => bricks.palette().any(wanted),
            Form::Flat(flat) => flat.palette().any(wanted),
            Form::Dense { blocks, .. } => blocks.iter().copied().any(wanted),
        }
    }

    /// The block at a position.
    #[inline(always)]
    pub fn get(&self, pos: IVec3) -> BlockId {
        self.at(Self::index(pos))
    }

    #[inline(always)]
    fn at(&self, index: usize) -> BlockId {
        match &self.0 {
            &Form::Uniform(block) => block,
            Form::Bricks(bricks) => bricks.get(index),
            Form::Flat(flat) => flat.get(index),
            Form::Dense { blocks, .. } => blocks[index % Self::VOLUME],
        }
    }

    /// The heap memory that it holds.
    pub fn resident_bytes(&self) -> usize {
        match &self.0 {
            Form::Bricks(bricks) => bricks.resident_bytes(),
            Form::Flat(flat) => flat.resident_bytes(),
            Form::Dense { .. } => size_of::<Blocks>(),
            Form::Uniform(_) => 0,
        }
    }
}

impl Default for Section {
    fn default() -> Self {
        Self::uniform(BlockId::AIR)
    }
}

/// Sections are equal when their blocks are, in whatever form.
impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        match (self.as_uniform(), other.as_uniform()) {
            (Some(a), Some(b)) => a == b,
            _ => self.to_blocks() == other.to_blocks(),
        }
    }
}

impl Eq for Section {}
