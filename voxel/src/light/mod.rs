//! Sky light and block light, as in Minecraft.

mod flood;
mod jobs;
mod levels;
mod optics;
mod upkeep;
mod window;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::space::table_bytes;
use crate::{ChunkPos, SIDES, World};
use levels::Levels;
pub(crate) use levels::{Column, Planes};
pub(crate) use upkeep::Lighting;

const MAX: usize = Light::MAX as usize;

/// The light in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Light {
    /// How much of the sky reaches it, from 0 to 15. That is the same by day and by night.
    pub sky: u8,
    /// How much reaches it from blocks that shine, from 0 to 15.
    pub block: u8,
}

impl Light {
    /// The highest level.
    pub const MAX: u8 = 15;
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sky,
    Block,
}

/// All the light of one kind.
struct Channel {
    columns: FxHashMap<ChunkPos, Column>,
    /// The light of every other chunk: that of open air, far from any block.
    open_air: Column,
}

impl Channel {
    fn new(open_air: Levels) -> Self {
        Self { columns: FxHashMap::default(), open_air: Column::even(open_air) }
    }

    #[inline]
    fn column(&self, pos: ChunkPos) -> &Column {
        self.columns.get(&pos).unwrap_or(&self.open_air)
    }

    /// Whether a cell and its six neighbours have no light.
    fn is_dark_around(&self, pos: IVec3) -> bool {
        let mut cells = SIDES.into_iter().map(|side| pos + side).chain([pos]);
        cells.all(|cell| self.column(ChunkPos::of(cell)).level(cell) == 0)
    }

    fn resident_bytes(&self) -> usize {
        table_bytes(&self.columns)
            + self.columns.values().map(Column::resident_bytes).sum::<usize>()
    }
}

impl World {
    /// Turns light on or off. While it is on, the world keeps it right after every edit and as
    /// chunks come and go, and meshes carry it. It is off at first, and then costs nothing.
    ///
    /// ```
    /// # use voxel::*;
    /// let registry = Registry::new();
    /// let stone = registry.add("stone", Properties::solid([125, 125, 125]))?;
    /// let lamp = registry.add("lamp", Properties::solid([255, 220, 150]).with_emission(15))?;
    /// let mut world = World::new(registry);
    /// world.set_lit(true);
    /// world.fill(Bounds::new([-2, 5, -2], [2, 5, 2]), stone)?;
    /// world.set(ivec3(4, 0, 0), lamp)?;
    /// assert_eq!(world.light(IVec3::ZERO), Some(Light { sky: 12, block: 11 }));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_lit(&mut self, is_lit: bool) {
        if is_lit != self.is_lit() {
            self.lighting = is_lit.then(Box::default);
            self.light_afresh();
            self.mark_all_stale();
        }
    }

    /// What [`set_lit`](Self::set_lit) was last told.
    #[inline]
    pub fn is_lit(&self) -> bool {
        self.lighting.is_some()
    }

    /// The light in a cell. `None` if the world is not [lit](Self::set_lit), or is streamed and
    /// has not loaded the chunk.
    pub fn light(&self, pos: IVec3) -> Option<Light> {
        let columns = self.light_columns(ChunkPos::of(pos))?;
        let [sky, block] = columns.map(|column| column.level(pos));
        Some(Light { sky, block })
    }

    /// The sky light and the block light of a chunk.
    pub(crate) fn light_columns(&self, pos: ChunkPos) -> Option<[&Column; 2]> {
        let lighting = self.lighting.as_deref()?;
        let is_known = !self.is_streamed() || self.chunk(pos).is_some();
        is_known.then(|| lighting.channels.each_ref().map(|channel| channel.column(pos)))
    }

    /// The heap memory that light takes. [`resident_bytes`](Self::resident_bytes) leaves it out.
    pub fn light_bytes(&self) -> usize {
        self.lighting.as_deref().map_or(0, Lighting::resident_bytes)
    }
}
