//! A column of sections, as a plain value.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use glam::{IVec3, ivec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cbor::{from_cbor, to_loadable};
use crate::space::Cell;
use crate::{BlockId, Bounds, Error, Section, TileData};

pub(crate) static AIR: Section = Section::uniform(BlockId::AIR);

/// A column of 16 × 16 blocks over the whole height of the world, with its tile entities and timers
/// as data.
///
/// It needs no world, so worker threads can make, clone and save it. X and Z are taken modulo 16,
/// so world coordinates work as they are.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The Y of `sections[0]`. Everything below and above them is air.
    bottom: i32,
    sections: Box<[Section]>,
    extras: Option<Box<Extras>>,
}

/// What most chunks have none of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    tiles: BTreeMap<Cell, TileData>,
    pub timers: BTreeMap<Cell, SavedTimers>,
    pub data: BTreeMap<String, Vec<u8>>,
}

/// The timers of a stateful block: each one's key, and the time left unless it is spent.
pub(crate) type SavedTimers = Vec<(Arc<str>, Option<Duration>)>;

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
        self.extras().tiles.get(&Cell::of(pos))
    }

    /// Puts a tile entity at a position, and returns the one that was there.
    pub fn set_tile(&mut self, pos: IVec3, tile: TileData) -> Option<TileData> {
        self.extras_mut().tiles.insert(Cell::of(pos), tile)
    }

    /// Takes away the tile entity at a position.
    pub fn remove_tile(&mut self, pos: IVec3) -> Option<TileData> {
        self.extras.as_mut()?.tiles.remove(&Cell::of(pos))
    }

    /// Each tile entity, from the bottom up. X and Z are in `0..16`.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec3, &TileData)> {
        self.extras().tiles.iter().map(|(cell, tile)| (cell.pos(), tile))
    }

    /// A value of the game's own, such as the chunk's mobs or its biome. Each call decodes it.
    ///
    /// # Errors
    /// If it is no `T`.
    pub fn data<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        let value = self.extras().data.get(name).map(|bytes| from_cbor(bytes)).transpose();
        value.map_err(|cause| Error::ChunkData { name: name.into(), cause })
    }

    /// Stores a value of the game's own, as CBOR.
    ///
    /// # Errors
    /// If it cannot be serialized, or could not be read again.
    pub fn set_data<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &T,
    ) -> Result<(), Error> {
        self.put_data(name, Self::encode_data(name, value)?);
        Ok(())
    }

    /// Removes a value of the game's own, and says whether there was one.
    pub fn remove_data(&mut self, name: &str) -> bool {
        self.extras.as_mut().is_some_and(|extras| extras.data.remove(name).is_some())
    }

    pub(crate) fn encode_data<T: Serialize + DeserializeOwned>(
        name: &str,
        value: &T,
    ) -> Result<Vec<u8>, Error> {
        to_loadable::<T>(value).map_err(|cause| Error::ChunkData { name: name.into(), cause })
    }

    /// Says whether that changed anything.
    pub(crate) fn put_data(&mut self, name: &str, bytes: Vec<u8>) -> bool {
        let is_new = self.extras().data.get(name) != Some(&bytes);
        self.extras_mut().data.insert(name.to_owned(), bytes);
        is_new
    }

    pub(crate) fn timers(&self, pos: IVec3) -> Option<&SavedTimers> {
        self.extras().timers.get(&Cell::of(pos))
    }

    pub(crate) fn set_timers(&mut self, pos: IVec3, timers: SavedTimers) {
        if !timers.is_empty() {
            self.extras_mut().timers.insert(Cell::of(pos), timers);
        }
    }

    #[cfg(feature = "store")]
    pub(crate) fn add_timer(&mut self, pos: IVec3, key: Arc<str>, left: Option<Duration>) {
        let timers = self.extras_mut().timers.entry(Cell::of(pos));
        timers.or_insert_with(|| Vec::with_capacity(1)).push((key, left));
    }

    #[inline]
    pub(crate) fn remove_timers(&mut self, pos: IVec3) {
        if let Some(extras) = &mut self.extras {
            extras.timers.remove(&Cell::of(pos));
        }
    }

    pub(crate) fn take_timers(&mut self) -> BTreeMap<Cell, SavedTimers> {
        self.extras.as_mut().map(|extras| std::mem::take(&mut extras.timers)).unwrap_or_default()
    }

    /// Those of these cells that have a tile entity or timers.
    pub(crate) fn attached_cells(&self, cells: RangeInclusive<Cell>) -> impl Iterator<Item = Cell> {
        let tiles = self.extras().tiles.range(cells.clone()).map(|(&cell, _)| cell);
        tiles.chain(self.extras().timers.range(cells).map(|(&cell, _)| cell))
    }

    pub(crate) fn blocks_only(&self) -> Self {
        Self { bottom: self.bottom, sections: self.sections.clone(), extras: None }
    }

    /// `false` is certain.
    #[inline]
    pub(crate) fn has_extras(&self) -> bool {
        self.extras.is_some()
    }

    pub(crate) fn extras(&self) -> &Extras {
        static NONE: Extras =
            Extras { tiles: BTreeMap::new(), timers: BTreeMap::new(), data: BTreeMap::new() };
        self.extras.as_deref().unwrap_or(&NONE)
    }

    fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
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
        self.extras() == other.extras() && heights.all(|(y, _)| self.section(y) == other.section(y))
    }
}

impl Eq for Chunk {}
