//! Changing blocks.

use glam::IVec3;

use super::{Loaded, World};
use crate::behaviour::Role;
use crate::{BlockId, Bounds, Chunk, ChunkPos, Error, Section, Tile};

/// What [`World::set`] took away.
#[derive(Debug)]
pub struct Replaced {
    /// The block that was there.
    pub block: BlockId,
    /// Its tile entity, unless the new block is of the same kind and keeps it.
    pub tile: Option<Tile>,
}

/// How many single edits the edit of a part of a section counts as, towards the next packing.
const EDITS_IN_A_PART: u32 = 16;

impl World {
    /// The most sections of 16³ blocks that one fill may touch: 4,096 × 1,024 × 4,096 blocks.
    pub const FILL_LIMIT: u64 = 1 << 22;

    /// The most blocks that one fill may hold, if each gets a tile entity or hears of its placing.
    pub const MACHINE_FILL_LIMIT: u64 = 1 << 22;

    /// Puts a block at a position, and makes the changes that follow from it.
    ///
    /// A stateful block is put there as it is, running no hook. A block with a tile entity starts
    /// its machine. Neighbours hear of the change.
    ///
    /// # Errors
    /// If the position is outside the world or in a chunk that a streamed world has not loaded, or
    /// the id is from another registry.
    #[inline]
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> Result<Replaced, Error> {
        let (old, has_effects) = self.write(pos, block)?;
        if !has_effects {
            return Ok(Replaced { block: old, tile: None });
        }
        let tile = self.follow_up(pos, old, block);
        self.settle();
        Ok(Replaced { block: old, tile })
    }

    /// A [`set`](Self::set) that only queues the changes that follow.
    pub(crate) fn place(&mut self, pos: IVec3, block: BlockId) -> Result<Option<Tile>, Error> {
        let (old, has_effects) = self.write(pos, block)?;
        Ok(if has_effects { self.follow_up(pos, old, block) } else { None })
    }

    /// Stores a block. Returns the old one, and whether a tile entity or a machine may be concerned.
    #[inline(always)]
    fn write(&mut self, pos: IVec3, block: BlockId) -> Result<(BlockId, bool), Error> {
        self.check_known(block)?;
        check_inside(pos)?;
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
        let old = loaded.chunk.get(pos);
        if old == block {
            return Ok((old, false));
        }
        let section = loaded.chunk.section_mut(pos.y >> 4);
        if !section.is_loose() {
            self.packer.add(pos >> 4);
        }
        section.put(pos, block);
        loaded.changed = self.revision.advance();
        let has_effects = loaded.has_tiles() || self.registry.has_machines();
        self.block_changed(pos, old, block);
        Ok((old, has_effects))
    }

    fn follow_up(&mut self, pos: IVec3, old: BlockId, new: BlockId) -> Option<Tile> {
        let tile = self.take_tile_of(pos, old);
        self.announce(pos, old, new);
        tile
    }

    /// Fills a box, and returns the tile entities of the blocks that it replaced.
    ///
    /// # Errors
    /// As for [`set`](Self::set), or if the box is past [`FILL_LIMIT`](Self::FILL_LIMIT). A fill
    /// with air has no limit.
    pub fn fill(&mut self, bounds: Bounds, block: BlockId) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.edit_box(bounds, block, |_| true, |section, part| section.fill(part, block))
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
        self.edit_box(
            bounds,
            to,
            |block| block == from,
            |section, part| section.replace(part, from, to),
        )
    }

    /// Runs `edit`, which writes `block` over those that it `replaces` and says whether it changed
    /// any, on each part of a box.
    fn edit_box(
        &mut self,
        bounds: Bounds,
        block: BlockId,
        replaces: impl Fn(BlockId) -> bool,
        edit: impl Fn(&mut Section, Bounds) -> bool,
    ) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.check_known(block)?;
        // Unless it builds in the air, only stored sections need a visit.
        let builds = replaces(BlockId::AIR) && !block.is_air();
        let greets = self.registry.role(block).is_some_and(Role::greets);
        if builds && greets && bounds.volume() > Self::MACHINE_FILL_LIMIT.into() {
            return Err(Error::TooManyMachines(bounds));
        }
        self.prepare(bounds, builds)?;

        let listeners = self.listeners(bounds);
        let is_new = |old| replaces(old) && !self.registry.same_kind(old, block);
        let newcomers: Vec<_> = match (greets, builds) {
            (false, _) => Vec::new(),
            (true, true) => bounds.positions().filter(|&pos| is_new(self.get(pos))).collect(),
            (true, false) => self.find(bounds, is_new).into_iter().map(|(pos, _)| pos).collect(),
        };
        let (mut tiles, before) = (Vec::new(), self.revision);
        for pos in self.loaded_in(bounds) {
            let occupied = self.chunks[&pos].tiles_in(pos, bounds);
            self.edit_chunk(pos, bounds, builds, self.hears_random_ticks(block), &edit);
            tiles.extend(
                occupied
                    .into_iter()
                    .filter_map(|(at, old)| Some((at, self.take_tile_of(at, old)?))),
            );
        }
        if self.revision != before {
            self.box_changed(bounds);
        }
        newcomers.into_iter().for_each(|pos| self.greet(pos));
        self.tell_listeners(listeners);
        self.settle();
        Ok(tiles)
    }

    /// Checks that all of a box can be written, and makes its chunks if the edit `builds`.
    fn prepare(&mut self, bounds: Bounds, builds: bool) -> Result<(), Error> {
        check_inside(bounds.min())?;
        check_inside(bounds.max())?;
        if builds && bounds.sections().volume() > Self::FILL_LIMIT.into() {
            return Err(Error::TooLarge(bounds));
        }
        if builds || self.streamed {
            for pos in bounds.chunks() {
                match self.chunks.contains_key(&pos) {
                    true => {}
                    false if self.streamed => return Err(Error::NotLoaded(pos)),
                    false => self.put(pos, Loaded { began_empty: true, ..Loaded::default() }),
                }
            }
        }
        Ok(())
    }

    fn edit_chunk(
        &mut self,
        pos: ChunkPos,
        bounds: Bounds,
        builds: bool,
        ticks: bool,
        edit: impl Fn(&mut Section, Bounds) -> bool,
    ) {
        let loaded = self.chunks.get_mut(&pos).expect("the caller found it loaded");
        if builds {
            // Growing to both ends first takes two allocations, however tall the box is.
            loaded.chunk.section_mut(bounds.min().y >> 4);
            loaded.chunk.section_mut(bounds.max().y >> 4);
        }
        let mut edits = 0;
        for (at, part) in parts(pos, &loaded.chunk, bounds) {
            let loaded = self.chunks.get_mut(&pos).expect("the caller found it loaded");
            let section = loaded.chunk.section_mut(at.y);
            let (was_loose, has_changed) = (section.is_loose(), edit(section, part));
            let is_loose = section.is_loose();
            if has_changed {
                loaded.changed = self.revision.advance();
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
