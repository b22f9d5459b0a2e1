//! A column of sections, as a plain value.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use glam::{IVec3, ivec3};

use crate::{BlockId, Bounds, Error, Section, TileData};

pub(crate) static AIR: Section = Section::uniform(BlockId::AIR);

/// A column of 16 × 16 blocks over the whole height of the world, with its tile entities as data.
///
/// It needs no world, so worker threads can make, clone and save it. X and Z are taken modulo 16,
/// so world coordinates work as they are.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The Y of `sections[0]`. Everything below and above them is air.
    bottom: i32,
    sections: Box<[Section]>,
    tiles: BTreeMap<Cell, TileData>,
}

/// A position in a chunk, as `256 y + 16 z + x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell(i64);

impl Cell {
    pub fn of(pos: IVec3) -> Self {
        Self(i64::from(pos.y) << 8 | i64::from((pos.z & 15) << 4 | pos.x & 15))
    }

    /// All cells from one height to another.
    pub fn layers(bottom: i32, top: i32) -> RangeInclusive<Self> {
        Self::of(ivec3(0, bottom, 0))..=Self::of(ivec3(15, top, 15))
    }

    pub fn pos(self) -> IVec3 {
        ivec3(self.0 as i32 & 15, (self.0 >> 8) as i32, self.0 as i32 >> 4 & 15)
    }
}

impl Chunk {
    /// The Y that a section can have: block coordinates divided by 16.
    pub const SECTIONS: RangeInclusive<i32> =
        Bounds::WORLD.min().y >> 4..=Bounds::WORLD.max().y >> 4;

    /// A chunk of air.
    pub fn new() -> Self {
        Self::default()
    }

    /// The block at a position.
    #[inline(always)]
    pub fn get(&self, pos: IVec3) -> BlockId {
        let section = self.sections.get(self.slot(pos.y >> 4));
        if let Some(section) = section { section.get(pos) } else { BlockId::AIR }
    }

    /// Puts a block at a position, and returns the one that was there. Tile entities are left alone.
    ///
    /// # Errors
    /// If Y is outside the world.
    #[inline]
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> Result<BlockId, Error> {
        if !Self::SECTIONS.contains(&(pos.y >> 4)) {
            return Err(Error::OutOfRange(pos));
        }
        Ok(self.section_mut(pos.y >> 4).set(pos, block))
    }

    /// The section that starts at the height `16 * y`.
    #[inline]
    pub fn section(&self, y: i32) -> &Section {
        self.sections.get(self.slot(y)).unwrap_or(&AIR)
    }

    /// Replaces the section that starts at the height `16 * y`.
    ///
    /// # Errors
    /// If `y` is outside [`SECTIONS`](Self::SECTIONS).
    pub fn set_section(&mut self, y: i32, section: Section) -> Result<(), Error> {
        if !Self::SECTIONS.contains(&y) {
            return Err(Error::OutOfRange(ivec3(0, y.saturating_mul(16), 0)));
        }
        if !section.is_air() || !self.section(y).is_air() {
            *self.section_mut(y) = section;
        }
        Ok(())
    }

    /// Each section with its Y, from the bottom up, leaving out those stored as nothing but air.
    pub fn sections(&self) -> impl DoubleEndedIterator<Item = (i32, &Section)> + Clone {
        self.heights().zip(&self.sections).filter(|(_, section)| !section.is_air())
    }

    /// The height of the highest wanted block at an X and Z, with that block. Air is never wanted.
    pub fn top(
        &self,
        x: i32,
        z: i32,
        mut wanted: impl FnMut(BlockId) -> bool,
    ) -> Option<(i32, BlockId)> {
        let mut column = self.sections().rev().flat_map(|(y, section)| {
            (16 * y..16 * y + 16).rev().map(move |y| (y, section.get(ivec3(x, y, z))))
        });
        column.find(|&(_, block)| !block.is_air() && wanted(block))
    }

    /// The tile entity at a position.
    pub fn tile(&self, pos: IVec3) -> Option<&TileData> {
        self.tiles.get(&Cell::of(pos))
    }

    /// Puts a tile entity at a position, and returns the one that was there.
    pub fn set_tile(&mut self, pos: IVec3, tile: TileData) -> Option<TileData> {
        self.tiles.insert(Cell::of(pos), tile)
    }

    /// Takes away the tile entity at a position.
    pub fn remove_tile(&mut self, pos: IVec3) -> Option<TileData> {
        self.tiles.remove(&Cell::of(pos))
    }

    /// Each tile entity, from the bottom up. X and Z are in `0..16`.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec3, &TileData)> {
        self.tiles.iter().map(|(cell, tile)| (cell.pos(), tile))
    }

    pub(crate) fn tile_cells(&self, cells: RangeInclusive<Cell>) -> impl Iterator<Item = Cell> {
        self.tiles.range(cells).map(|(&cell, _)| cell)
    }

    /// The heap memory that its blocks take.
    pub fn resident_bytes(&self) -> usize {
        size_of_val(&*self.sections)
            + self.sections.iter().map(Section::resident_bytes).sum::<usize>()
    }

    /// Packs its sections again after edits.
    pub fn compact(&mut self) {
        self.sections.iter_mut().for_each(Section::compact);
    }

    /// The Y of the sections that are stored.
    #[inline]
    pub(crate) fn heights(&self) -> Range<i32> {
        self.bottom..self.bottom + self.sections.len() as i32
    }

    #[inline]
    fn slot(&self, y: i32) -> usize {
        y.wrapping_sub(self.bottom) as u32 as usize
    }

    /// `y` must be in [`SECTIONS`](Self::SECTIONS).
    #[inline]
    pub(crate) fn section_mut(&mut self, y: i32) -> &mut Section {
        if self.slot(y) >= self.sections.len() {
            self.grow_to(y);
        }
        &mut self.sections[self.slot(y)]
    }

    #[cold]
    fn grow_to(&mut self, y: i32) {
        let mut sections = std::mem::take(&mut self.sections).into_vec();
        if sections.is_empty() {
            self.bottom = y;
        }
        let below = (self.bottom - y).max(0) as usize;
        self.bottom = self.bottom.min(y);
        let len = (sections.len() + below).max(self.slot(y) + 1);
        sections.reserve_exact(len - sections.len());
        sections.resize_with(len, Section::default);
        sections.rotate_right(below);
        self.sections = sections.into();
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        let mut heights = self.sections().chain(other.sections());
        self.tiles == other.tiles && heights.all(|(y, _)| self.section(y) == other.section(y))
    }
}

impl Eq for Chunk {}
