//! What belongs to a block besides its id: its tile entity and its timers.
//!
//! Those of a registered machine are live, in [`Machines`]. All others stay in the [`Chunk`] as data.

use std::sync::OnceLock;
use std::time::Duration;

use glam::IVec3;

use super::{Loaded, World};
use crate::behaviour::{AnyMachine, TileSlot, Timers};
use crate::chunk::SavedTimers;
use crate::space::{Cell, CellMap};
use crate::tile::LooseTile;
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error};

/// The live tile entities and timers of one chunk.
#[derive(Default)]
pub(crate) struct Machines {
    tiles: CellMap<TileSlot>,
    pub timers: Timers,
    /// Whether time alone changes what a save of them holds. Found out on demand.
    ages: OnceLock<bool>,
}

impl Machines {
    #[inline]
    pub fn tile(&self, pos: IVec3) -> Option<&TileSlot> {
        self.tiles.get(Cell::of(pos))
    }

    pub fn insert_tile(&mut self, pos: IVec3, slot: TileSlot) {
        self.tiles.insert(Cell::of(pos), slot);
    }

    /// Every deadline, in no particular order.
    pub fn deadlines(&self) -> impl Iterator<Item = (Cell, u64)> {
        self.tiles.iter().map(|(cell, slot)| (cell, slot.deadline)).chain(self.timers.iter())
    }

    /// Makes up for a pause of so many nanoseconds.
    pub fn delay(&mut self, pause: u64) {
        self.tiles.values_mut().for_each(|slot| slot.delay(pause));
        self.timers.delay(Duration::from_nanos(pause));
    }

    pub(super) fn ages(&self) -> bool {
        let ages = || self.timers.any_runs() || self.tiles.iter().any(|(_, slot)| slot.ages());
        *self.ages.get_or_init(ages)
    }
}

/// The tile entity and the timers of one block, outside any world.
#[derive(Clone, Default)]
pub(crate) struct Attachments {
    pub tile: Option<LooseTile>,
    pub timers: SavedTimers,
}

impl Attachments {
    pub fn is_empty(&self) -> bool {
        self.tile.is_none() && self.timers.is_empty()
    }
}

impl World {
    #[inline]
    pub(crate) fn machines_at(&self, pos: IVec3) -> Option<&Machines> {
        self.loaded(ChunkPos::of(pos))?.machines.as_deref()
    }

    #[inline]
    pub(crate) fn machines_mut(&mut self, pos: IVec3) -> &mut Machines {
        self.loaded_mut(ChunkPos::of(pos)).machines_mut()
    }

    /// A tile entity's slot, and the time in its chunk.
    #[inline]
    pub(crate) fn tile_slot_mut(&mut self, pos: IVec3) -> Option<(&mut TileSlot, u64)> {
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos)).filter(|it| it.machines.is_some())?;
        let now = loaded.paused_at.unwrap_or(self.activity.clock());
        Some((loaded.machines_mut().tiles.get_mut(Cell::of(pos))?, now))
    }

    pub(crate) fn tile_slots(&self) -> impl Iterator<Item = (IVec3, &TileSlot)> {
        self.chunks.iter().flat_map(|(pos, loaded)| {
            let tiles = loaded.machines.iter().flat_map(|machines| machines.tiles.iter());
            tiles.map(|(cell, slot)| (pos.origin() + cell.pos(), slot))
        })
    }

    /// A copy of a block's tile entity.
    pub(crate) fn copy_tile(&self, pos: IVec3) -> Option<LooseTile> {
        let data =
            || Some(LooseTile::Data(self.chunk(ChunkPos::of(pos))?.tile(pos)?.clone().into()));
        self.copy_machine(pos).map(LooseTile::Machine).or_else(data)
    }

    pub(super) fn copy_attachments(&self, pos: IVec3) -> Attachments {
        Attachments { tile: self.copy_tile(pos), timers: self.timers_of(pos, self.get(pos)) }
    }

    fn timers_of(&self, pos: IVec3, block: BlockId) -> SavedTimers {
        let saved = self.chunk(ChunkPos::of(pos)).and_then(|chunk| chunk.timers(pos));
        saved.cloned().unwrap_or_else(|| self.copy_timers(pos, block))
    }

    /// Takes away what belongs to the `block` that is, or just was, at a position.
    pub(crate) fn detach(&mut self, pos: IVec3, block: BlockId) -> Attachments {
        let timers = self.timers_of(pos, block);
        let attachments = Attachments { tile: self.drop_attachments(pos, block, None), timers };
        self.attachments_changed(pos, &attachments);
        attachments
    }

    /// Ends what belongs to the `old` block at a position, and returns its tile entity. A `new`
    /// block of the same kind keeps that, and the timers that it has too.
    #[inline]
    pub(crate) fn drop_attachments(
        &mut self,
        pos: IVec3,
        old: BlockId,
        new: Option<BlockId>,
    ) -> Option<LooseTile> {
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos)).filter(|it| it.has_attachments())?;
        let heir = new.filter(|&new| self.registry.same_kind(old, new));
        if let Some(machines) = &mut loaded.machines {
            let kept = heir.map_or(&[][..], |heir| self.registry.timers(heir));
            let old_rows = self.registry.timers(old);
            if !old_rows.is_empty() {
                machines.timers.end(pos, old_rows, kept);
                machines.ages.take();
            }
        }
        loaded.chunk.remove_timers(pos);
        if heir.is_some() {
            return None;
        }
        let now = loaded.paused_at.unwrap_or(self.activity.clock());
        let machine = loaded.machines.as_mut().and_then(|machines| {
            let slot = machines.tiles.remove(Cell::of(pos))?;
            machines.ages.take();
            slot.into_machine(now)
        });
        let data = || loaded.chunk.remove_tile(pos).map(|data| LooseTile::Data(data.into()));
        machine.map(LooseTile::Machine).or_else(data)
    }

    /// Gives the `block` at a position, which has nothing, what belongs to it.
    pub(crate) fn attach(&mut self, pos: IVec3, block: BlockId, attachments: Attachments) {
        self.attachments_changed(pos, &attachments);
        match attachments.tile {
            Some(LooseTile::Machine(machine)) => self.insert_tile(pos, machine),
            Some(LooseTile::Data(data)) => {
                self.loaded_mut(ChunkPos::of(pos)).chunk.set_tile(pos, *data);
            }
            None => {}
        }
        if !attachments.timers.is_empty() {
            self.attach_timers(pos, block, attachments.timers);
        }
    }

    fn attachments_changed(&mut self, pos: IVec3, attachments: &Attachments) {
        if attachments.tile.is_some() {
            self.tile_changed(pos);
        } else if !attachments.timers.is_empty() {
            self.touch(ChunkPos::of(pos));
        }
    }

    fn attach_timers(&mut self, pos: IVec3, block: BlockId, timers: SavedTimers) {
        if self.registry.vtable(block).is_some() {
            self.restore_timers(pos, block, &timers);
        } else {
            self.loaded_mut(ChunkPos::of(pos)).chunk.set_timers(pos, timers);
        }
    }

    /// Takes out of a chunk each tile entity whose block has a machine here, as that machine.
    pub(super) fn revive_tiles(
        &self,
        pos: ChunkPos,
        chunk: &mut Chunk,
    ) -> Result<Vec<(IVec3, AnyMachine)>, Error> {
        let mut revived = Vec::new();
        for (at, data) in chunk.tiles() {
            let machine = self.registry.revive(pos.origin() + at, chunk.get(at), data)?;
            revived.extend(machine.map(|machine| (pos.origin() + at, machine)));
        }
        revived.iter().for_each(|&(pos, _)| _ = chunk.remove_tile(pos));
        Ok(revived)
    }

    /// Makes the saved timers of a chunk that was just inserted live.
    pub(super) fn revive_timers(&mut self, pos: ChunkPos) {
        for (cell, timers) in self.loaded_mut(pos).chunk.take_timers() {
            let at = pos.origin() + cell.pos();
            self.attach_timers(at, self.get(at), timers);
        }
    }

    /// Writes the live tile entities and timers of a chunk into a copy of it.
    pub(super) fn save_attachments(&self, pos: ChunkPos, copy: &mut Chunk) -> Result<(), Error> {
        let Some(machines) = self.machines_at(pos.origin()) else {
            return Ok(());
        };
        for at in machines.tiles.iter().map(|(cell, _)| pos.origin() + cell.pos()) {
            let name = self.registry.kind(copy.get(at));
            let tile = self.copy_tile(at).ok_or_else(|| Error::Tile {
                name: name.to_owned(),
                pos: at,
                cause: "it is in the middle of a step".into(),
            })?;
            copy.set_tile(at, tile.save(at, name)?);
        }
        for at in machines.timers.iter().map(|(cell, _)| pos.origin() + cell.pos()) {
            copy.set_timers(at, self.copy_timers(at, copy.get(at)));
        }
        Ok(())
    }

    /// The position and block of all that has attachments in a box within one loaded chunk's
    /// column, from the bottom up.
    pub(crate) fn attached_in(&self, pos: ChunkPos, bounds: Bounds) -> Vec<(IVec3, BlockId)> {
        let loaded = self.loaded(pos).filter(|loaded| loaded.has_attachments());
        let (Some(loaded), Some(bounds)) = (loaded, bounds.intersection(pos.bounds())) else {
            return Vec::new();
        };
        let layers = Cell::layers(bounds.min().y, bounds.max().y);
        let mut cells: Vec<_> = loaded.chunk.attached_cells(layers).collect();
        if let Some(machines) = &loaded.machines {
            cells.extend(machines.tiles.cells_at_heights_of(bounds));
            if !machines.timers.is_empty() {
                let timed = self.find(bounds, |block| !self.registry.timers(block).is_empty());
                cells.extend(timed.into_iter().map(|(at, _)| Cell::of(at)));
            }
        }
        cells.sort_unstable();
        cells.dedup();
        let positions = cells.into_iter().map(|cell| pos.origin() + cell.pos());
        positions.filter(|&at| bounds.contains(at)).map(|at| (at, loaded.chunk.get(at))).collect()
    }
}

impl Loaded {
    /// Its live tile entities and timers, for a change.
    #[inline]
    pub fn machines_mut(&mut self) -> &mut Machines {
        let machines = self.machines.get_or_insert_default();
        machines.ages.take();
        machines
    }

    /// `false` is certain.
    #[inline]
    pub(super) fn has_attachments(&self) -> bool {
        self.machines.is_some() || self.chunk.has_extras()
    }
}
