//! Changing all the blocks of a box.

use glam::IVec3;

use super::World;
use crate::behaviour::Listener;
use crate::{BlockId, Bounds, Change, Chunk, ChunkPos, Error, SectionPos, Tile};

/// How many single edits the edit of a part of a section counts as, towards the next packing.
const EDITS_IN_A_PART: u32 = 16;

/// A feed lists the blocks of a fill that has no more than this many.
const SMALL_FILL: u128 = 64;

impl World {
    /// The most sections of 16³ blocks that one fill may touch: 4,096 × 1,024 × 4,096 blocks.
    pub const FILL_LIMIT: u64 = 1 << 22;

    /// The most chunks that one call may copy or load: a square of 16,384 blocks.
    pub const CHUNK_LIMIT: u64 = 1 << 20;

    /// The most blocks that one fill, replacement or paste may put in, if each starts a machine or
    /// hears of its placing.
    pub const MACHINE_FILL_LIMIT: u64 = 1 << 22;

    /// Fills a box, and returns the tile entities of the blocks that it replaced.
    ///
    /// # Errors
    /// As for [`set`](Self::set), or past [`FILL_LIMIT`](Self::FILL_LIMIT) or
    /// [`MACHINE_FILL_LIMIT`](Self::MACHINE_FILL_LIMIT). A fill with air has no limit.
    pub fn fill(&mut self, bounds: Bounds, block: BlockId) -> Result<Vec<(IVec3, Tile)>, Error> {
        self.edit_box(bounds, None, block)
    }

    /// Turns every `from` in a box into `to`, and returns the tile entities of those blocks.
    ///
    /// # Errors
    /// As for [`fill`](Self::fill). The limits on the size of the box apply only when `from` is air.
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
        self.ensure_chunks(bounds, builds)?;

        let listeners = self.listeners_to_fill(bounds, old, new);
        let placed = self.to_be_placed(bounds, old, new);
        let is_listed = self.log.is_read() && bounds.volume() <= SMALL_FILL;
        let listed = is_listed.then(|| {
            let blocks = bounds.positions().map(|pos| (pos, self.get(pos)));
            let replaced = blocks.filter(|&(_, block)| replaces(old, new, block));
            replaced.map(|(pos, old)| Change::Block { pos, old, new }).collect::<Vec<_>>()
        });

        let (mut tiles, before) = (Vec::new(), self.revision);
        // A fill that builds has all its chunks by now, so none needs looking for.
        let chunks = if builds { bounds.chunks().collect() } else { self.loaded_in(bounds) };
        for pos in chunks {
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

    fn listeners_to_fill(
        &self,
        bounds: Bounds,
        old: Option<BlockId>,
        new: BlockId,
    ) -> Vec<Listener> {
        let is_replaced = |block| replaces(old, new, block);
        let stays = |block| !is_replaced(block) || self.registry.same_kind(block, new);
        if builds(old, new) || !self.registry.any_hears_neighbours() {
            return self.listeners(bounds, [bounds], stays);
        }
        let changing = self.parts(bounds).filter(|(_, section, _)| section.may_hold(is_replaced));
        let near = |(origin, _, part): (IVec3, _, Bounds)| {
            part.map(|corner| origin + corner).grown(1).intersection(bounds)
        };
        self.listeners(bounds, changing.filter_map(near), stays)
    }

    /// Whether each new block has to be visited.
    pub(super) fn is_woken(&self, block: BlockId) -> bool {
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
        if !self.is_woken(new) || self.activity.is_replica {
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
        if self.is_woken(new) && !self.activity.is_replica {
            let placed = match old.filter(|old| !old.is_air()) {
                Some(old) if old == new => 0,
                Some(old) => self.count(bounds, old).into(),
                None => bounds.volume(),
            };
            check_machines(bounds, placed)?;
        }
        bounds.check_in_world()?;
        if builds(old, new) { check_size(bounds) } else { Ok(()) }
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
}

/// Refuses a box in which one call may not build.
pub(crate) fn check_size(bounds: Bounds) -> Result<(), Error> {
    if bounds.in_sections().volume() > World::FILL_LIMIT.into() {
        Err(Error::TooLarge(bounds))
    } else {
        Ok(())
    }
}

/// Refuses the edit of a box that would have to wake so many blocks.
pub(super) fn check_machines(bounds: Bounds, woken: u128) -> Result<(), Error> {
    if woken > World::MACHINE_FILL_LIMIT.into() {
        Err(Error::TooManyMachines(bounds))
    } else {
        Ok(())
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

/// Each stored section of a chunk that a box touches, with the box's part of it in `0..16`.
#[inline]
pub(super) fn parts(
    pos: ChunkPos,
    chunk: &Chunk,
    bounds: Bounds,
) -> impl Iterator<Item = (SectionPos, Bounds)> + use<> {
    let (stored, wanted) = (chunk.heights(), bounds.in_sections());
    (stored.start.max(wanted.min().y)..stored.end.min(wanted.max().y + 1)).filter_map(move |y| {
        let part = bounds.intersection(Bounds::of_section(pos.section(y)))?;
        Some((pos.section(y), part.map(|corner| corner & 15)))
    })
}
