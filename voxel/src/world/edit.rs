//! Changing blocks.

use glam::IVec3;

use super::World;
use crate::tile::LooseTile;
use crate::{BlockId, Bounds, Change, Chunk, ChunkPos, Error, Tile};

/// What [`World::set`] took away.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replaced {
    /// The block that was there.
    pub block: BlockId,
    /// Its tile entity, unless the new block is of the same kind and keeps it.
    pub tile: Option<Tile>,
}

/// How many single edits the edit of a part of a section counts as, towards the next packing.
const EDITS_IN_A_PART: u32 = 16;

/// A feed lists the blocks of a fill that has no more than this many.
const SMALL_FILL: u128 = 64;

impl World {
    /// The most sections of 16³ blocks that one fill may touch: 4,096 × 1,024 × 4,096 blocks.
    pub const FILL_LIMIT: u64 = 1 << 22;

    /// The most blocks that one fill may hold, if each starts a machine or hears of its placing.
    pub const MACHINE_FILL_LIMIT: u64 = 1 << 22;

    /// Puts a block at a position, and makes the changes that follow from it.
    ///
    /// A stateful block is put there as it is, running no hook. A block with a tile entity starts
    /// its machine, and one with timers starts those. Neighbours hear of the change.
    ///
    /// # Errors
    /// If the position is outside the world or in a chunk that a streamed world has not loaded, or
    /// the id is from another registry.
    #[inline]
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> Result<Replaced, Error> {
        let (old, tile) = self.set_block(pos, block)?;
        Ok(Replaced { block: old, tile: tile.map(Tile::from) })
    }

    /// A [`set`](Self::set) that leaves the tile entity in its way to the next update.
    #[cfg(feature = "import")]
    pub(crate) fn set_and_drop(&mut self, pos: IVec3, block: BlockId) -> Result<(), Error> {
        let (old, tile) = self.set_block(pos, block)?;
        self.activity.drop_tile(pos, old, tile);
        Ok(())
    }

    #[inline(always)]
    fn set_block(
        &mut self,
        pos: IVec3,
        block: BlockId,
    ) -> Result<(BlockId, Option<LooseTile>), Error> {
        let (old, has_effects) = self.write(pos, block)?;
        if !has_effects {
            return Ok((old, None));
        }
        let tile = self.follow_up(pos, old, block);
        self.start_block(pos, block);
        self.settle();
        Ok((old, tile))
    }

    /// Stores a block. Returns the old one, and whether a tile entity or a machine may be concerned.
    #[inline(always)]
    pub(crate) fn write(&mut self, pos: IVec3, block: BlockId) -> Result<(BlockId, bool), Error> {
        self.check_known(block)?;
        check_inside(pos)?;
        self.remember(pos);
        let loaded = match self.chunks.get_mut(&ChunkPos::of(pos)) {
            Some(loaded) => loaded,
            None => {
                self.prepare(Bounds::new(pos, pos), !block.is_air())?;
                let Some(made) = self.chunks.get_mut(&ChunkPos::of(pos)) else {
                    return Ok((BlockId::AIR, false));
                };
                made
            }
        };
        if !loaded.chunk.heights().contains(&(pos.y >> 4)) && block.is_air() {
            return Ok((block, false));
        }
        let section = loaded.chunk.section_mut(pos.y >> 4);
        let (was_loose, old) = (section.is_loose(), section.set(pos, block));
        if old == block {
            return Ok((old, false));
        }
        if !was_loose {
            self.packer.add(pos >> 4);
        }
        loaded.changed = self.revision.advance();
        let has_effects = loaded.has_attachments() || self.registry.has_machines();
        self.block_changed(pos, old, block);
        Ok((old, has_effects))
    }

    /// Posts what follows from one block having taken the place of another, and returns the tile
    /// entity that has lost its block.
    pub(crate) fn follow_up(
        &mut self,
        pos: IVec3,
        old: BlockId,
        new: BlockId,
    ) -> Option<LooseTile> {
        let tile = self.drop_attachments(pos, old, Some(new));
        self.on_placed(pos, new, !self.registry.same_kind(old, new));
        self.tell_neighbours(pos);
        tile
    }

    /// Fills a box, and returns the tile entities of the blocks that it replaced.
    ///
    /// # Errors
    /// As for [`set`](Self::set), or if the box is past [`FILL_LIMIT`](Self::FILL_LIMIT). A fill
    /// with air has no limit.
    pub fn fill(&mut self, bounds: Bounds, block: BlockId) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.edit_box(bounds, None, block)
    }

    /// Turns every `from` in a box into `to`, and returns the tile entities of those blocks.
    ///
    /// # Errors
    /// As for [`fill`](Self::fill). The limit applies only when `from` is air.
    pub fn replace(
        &mut self,
        bounds: Bounds,
        from: BlockId,
        to: BlockId,
    ) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.edit_box(bounds, Some(from), to)
    }

    /// Writes `new` over each `old` block in a box, or with `None` over all.
    pub(crate) fn edit_box(
        &mut self,
        bounds: Bounds,
        old: Option<BlockId>,
        new: BlockId,
    ) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.check_fill(bounds, old, new)?;
        let builds = builds(old, new);
        self.prepare(bounds, builds)?;

        let listeners = self.listeners(bounds);
        let placed = self.to_be_placed(bounds, old, new);
        let is_listed = self.log.is_read() && bounds.volume() <= SMALL_FILL;
        let listed = is_listed.then(|| {
            let blocks = bounds.positions().map(|pos| (pos, self.get(pos)));
            let replaced = blocks.filter(|&(_, block)| replaces(old, new, block));
            replaced.map(|(pos, old)| Change::Block { pos, old, new }).collect::<Vec<_>>()
        });

        let (mut tiles, before) = (Vec::new(), self.revision);
        for pos in self.loaded_in(bounds) {
            let attached = self.attached_in(pos, bounds);
            self.edit_chunk(pos, bounds, old, new);
            for (at, block) in attached.into_iter().filter(|&(_, it)| replaces(old, new, it)) {
                let tile = self.drop_attachments(at, block, Some(new));
                tiles.extend(tile.map(|tile| (at, tile.into())));
            }
        }
        if self.revision != before {
            let changes = listed.unwrap_or_else(|| vec![Change::Fill { bounds, old, new }]);
            self.box_changed(bounds, changes);
        }
        self.wake_blocks(placed, listeners);
        Ok(tiles)
    }

    /// Whether each new block has to be visited.
    fn is_woken(&self, block: BlockId) -> bool {
        let hears_placing = self.registry.vtable(block).is_some_and(|vtable| vtable.hears_placing);
        hears_placing || self.registry.starts(block)
    }

    /// The blocks that a fill will have to wake, and whether each will be of a new kind.
    fn to_be_placed(
        &self,
        bounds: Bounds,
        old: Option<BlockId>,
        new: BlockId,
    ) -> Vec<(IVec3, bool)> {
        if !self.is_woken(new) || self.activity.is_passive {
            return Vec::new();
        }
        let is_replaced = |block| replaces(old, new, block);
        let place = |(pos, block)| (pos, !self.registry.same_kind(block, new));
        if builds(old, new) {
            let blocks = bounds.positions().map(|pos| (pos, self.get(pos)));
            blocks.filter(|&(_, block)| is_replaced(block)).map(place).collect()
        } else {
            self.find(bounds, is_replaced).into_iter().map(place).collect()
        }
    }

    /// Checks all about a fill but whether its chunks are loaded.
    pub(crate) fn check_fill(
        &self,
        bounds: Bounds,
        old: Option<BlockId>,
        new: BlockId,
    ) -> Result<(), Error> {
        self.check_known(new)?;
        let builds = builds(old, new);
        if builds && self.is_woken(new) && bounds.volume() > Self::MACHINE_FILL_LIMIT.into() {
            return Err(Error::TooManyMachines(bounds));
        }
        check_inside(bounds.min())?;
        check_inside(bounds.max())?;
        if builds && bounds.sections().volume() > Self::FILL_LIMIT.into() {
            return Err(Error::TooLarge(bounds));
        }
        Ok(())
    }

    /// Checks that a box is in the world, and that each of its chunks is loaded or known to be air.
    pub(super) fn check_loaded(&self, bounds: Bounds) -> Result<(), Error> {
        check_inside(bounds.min())?;
        check_inside(bounds.max())?;
        let missing = bounds.chunks().find(|&pos| self.chunk(pos).is_none() && !self.is_void(pos));
        missing.map_or(Ok(()), |pos| Err(Error::NotLoaded(pos)))
    }

    /// Checks that a streamed world has the chunks of a box. Another makes them if the edit `builds`.
    pub(super) fn prepare(&mut self, bounds: Bounds, builds: bool) -> Result<(), Error> {
        // A replica is sent the edits of a chunk before the chunk, if both are news to it.
        if self.streamed && !self.activity.is_passive {
            return self.check_loaded(bounds);
        }
        for pos in bounds.chunks().take_while(|_| builds) {
            if !self.chunks.contains_key(&pos) {
                check_inside(pos.origin())?;
                self.make_chunk(pos);
            }
        }
        Ok(())
    }

    fn edit_chunk(&mut self, pos: ChunkPos, bounds: Bounds, old: Option<BlockId>, new: BlockId) {
        let chunk = &mut self.loaded_mut(pos).chunk;
        if builds(old, new) {
            // Growing to both ends first takes two allocations, however tall the box is.
            chunk.section_mut(bounds.min().y >> 4);
            chunk.section_mut(bounds.max().y >> 4);
        }
        let (parts, ticks) = (parts(pos, chunk, bounds), self.hears_random_ticks(new));
        let mut edits = 0;
        for (at, part) in parts {
            self.remember_part(at, part);
            let section = self.loaded_mut(pos).chunk.section_mut(at.y);
            let was_loose = section.is_loose();
            let has_changed = match old {
                Some(old) => section.replace(part, old, new),
                None => section.fill(part, new),
            };
            let is_loose = section.is_loose();
            if has_changed {
                self.touch(pos);
                self.part_changed(at, part);
                if ticks {
                    self.activity.ticking.insert(at);
                }
                edits += u32::from(is_loose) * EDITS_IN_A_PART;
            }
            if is_loose && !was_loose {
                self.packer.add(at);
            }
        }
        self.count_edits(edits);
    }

    #[inline]
    pub(super) fn check_known(&self, block: BlockId) -> Result<(), Error> {
        if self.registry.contains(block) { Ok(()) } else { Err(Error::UnknownBlock(block)) }
    }
}

/// Whether a fill of `new` over `old`, or with `None` over all, changes this block.
fn replaces(old: Option<BlockId>, new: BlockId, block: BlockId) -> bool {
    block != new && old.is_none_or(|old| old == block)
}

/// Whether such a fill builds in the air. If not, only stored sections need a visit.
fn builds(old: Option<BlockId>, new: BlockId) -> bool {
    replaces(old, new, BlockId::AIR)
}

#[inline]
fn check_inside(pos: IVec3) -> Result<(), Error> {
    if Bounds::WORLD.contains(pos) { Ok(()) } else { Err(Error::OutOfRange(pos)) }
}

/// Each stored section of a chunk that a box touches, with the box's part of it in `0..16`.
#[inline]
pub(super) fn parts(
    pos: ChunkPos,
    chunk: &Chunk,
    bounds: Bounds,
) -> impl Iterator<Item = (IVec3, Bounds)> + use<> {
    let (stored, wanted) = (chunk.heights(), bounds.sections());
    (stored.start.max(wanted.min().y)..stored.end.min(wanted.max().y + 1)).filter_map(move |y| {
        let part = bounds.intersection(Bounds::of_section(pos.section(y)))?;
        Some((pos.section(y), part.map(|corner| corner & 15)))
    })
}
