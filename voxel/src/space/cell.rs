//! Positions within one chunk, and a map whose keys they are.

use std::ops::RangeInclusive;

use glam::{IVec3, ivec3};
use rustc_hash::FxHashMap;

use super::Bounds;
use crate::bits::{ones, rank};

/// A position in a chunk, as `256 y + 16 z + x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell(pub i32);

impl Cell {
    #[inline]
    pub fn of(pos: IVec3) -> Self {
        let y = pos.y.clamp(i32::MIN >> 8, i32::MAX >> 8);
        Self(y << 8 | (pos.z & 15) << 4 | pos.x & 15)
    }

    /// All cells from one height to another.
    pub fn layers(bottom: i32, top: i32) -> RangeInclusive<Self> {
        Self::of(ivec3(0, bottom, 0))..=Self::of(ivec3(15, top, 15))
    }

    #[inline]
    pub fn pos(self) -> IVec3 {
        ivec3(self.0 & 15, self.0 >> 8, self.0 >> 4 & 15)
    }

    /// The first cell of its *strip* of 16 × 4 cells, and its own bit among those 64.
    #[inline]
    pub fn in_strip(self) -> (Self, u64) {
        (Self(self.0 & !63), 1 << (self.0 & 63))
    }

    /// The cells that have these bits in the strip which starts here.
    pub fn strip_cells(self, bits: u64) -> impl Iterator<Item = Self> {
        ones(bits).map(move |bit| Self(self.0 + bit as i32))
    }
}

/// Values by cell. Those of one strip lie together, since neighbours are mostly visited in turn.
pub(crate) struct CellMap<T>(FxHashMap<Cell, (u64, Vec<T>)>);

impl<T> Default for CellMap<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> CellMap<T> {
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&T> {
        let (first, bit) = cell.in_strip();
        let (cells, values) = self.0.get(&first).filter(|(cells, _)| cells & bit != 0)?;
        values.get(rank(*cells, bit))
    }

    #[inline]
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        let (first, bit) = cell.in_strip();
        let (cells, values) = self.0.get_mut(&first).filter(|(cells, _)| cells & bit != 0)?;
        values.get_mut(rank(*cells, bit))
    }

    pub fn insert(&mut self, cell: Cell, value: T) {
        let (first, bit) = cell.in_strip();
        let (cells, values) = self.0.entry(first).or_insert_with(|| (0, Vec::with_capacity(1)));
        if *cells & bit == 0 {
            values.insert(rank(*cells, bit), value);
            *cells |= bit;
        } else {
            values[rank(*cells, bit)] = value;
        }
    }

    pub fn remove(&mut self, cell: Cell) -> Option<T> {
        let (first, bit) = cell.in_strip();
        let (cells, values) = self.0.get_mut(&first).filter(|(cells, _)| cells & bit != 0)?;
        let value = values.remove(rank(*cells, bit));
        *cells &= !bit;
        if *cells == 0 {
            self.0.remove(&first);
        }
        Some(value)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.0.iter().flat_map(|(first, (cells, values))| first.strip_cells(*cells).zip(values))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut().flat_map(|(_, values)| values)
    }

    /// The cells with a value at the heights of a box, in no particular order.
    pub fn cells_at_heights_of(&self, bounds: Bounds) -> Vec<Cell> {
        let layers = Cell::layers(bounds.min().y, bounds.max().y);
        let strips = (layers.start().0..=layers.end().0).step_by(64).map(Cell);
        if strips.size_hint().0 > self.0.len() {
            return self
                .iter()
                .map(|(cell, _)| cell)
                .filter(|cell| layers.contains(cell))
                .collect();
        }
        let strips = strips.filter_map(|first| Some((first, self.0.get(&first)?.0)));
        strips.flat_map(|(first, cells)| first.strip_cells(cells)).collect()
    }
}
