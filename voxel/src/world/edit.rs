//! Changing one block, and the checks that every edit makes.

use glam::IVec3;

use super::World;
use crate::space::check_in_world;
use crate::tile::LooseTile;
use crate::{BlockId, Bounds, ChunkPos, Error, Tile};

/// What [`World::set`] took away.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replaced {
    /// The block that was there.
    pub block: BlockId,
    /// Its tile entity, unless the new block is of the same kind and keeps it.
    pub tile: Option<Tile>,
}

impl World {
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
        self.deliver_messages();
        Ok((old, tile))
    }

    /// Stores a block. Returns the old one, and whether a tile entity or a machine may be concerned.
    #[inline(always)]
    pub(crate) fn write(&mut self, pos: IVec3, block: BlockId) -> Result<(BlockId, bool), Error> {
        self.check_known(block)?;
        self.remember(pos);
        let loaded = self.chunks.get_mut(&ChunkPos::of(pos));
        let Some(loaded) = loaded.filter(|it| it.chunk.heights().contains(&(pos.y >> 4))) else {
            return self.write_in_new_section(pos, block);
        };
        let section = loaded.chunk.section_mut(pos.y >> 4);
        let old = section.set_if_quick(pos, block);
        let old = old.unwrap_or_else(|| self.packer.set(section, pos, block));
        if old == block {
            return Ok((old, false));
        }
        loaded.changed = self.revision.advance();
        let has_effects = loaded.has_attachments() || self.registry.has_machines();
        self.block_changed(pos, old, block);
        Ok((old, has_effects))
    }

    #[cold]
    fn write_in_new_section(
        &mut self,
        pos: IVec3,
        block: BlockId,
    ) -> Result<(BlockId, bool), Error> {
        check_in_world(pos)?;
        self.ensure_chunks(Bounds::new(pos, pos), !block.is_air())?;
        if block.is_air() {
            return Ok((block, false));
        }
        self.loaded_mut(ChunkPos::of(pos)).chunk.section_mut(pos.y >> 4);
        self.write(pos, block)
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

    /// Checks that a box is in the world, and that each of its chunks is loaded or known to be air.
    pub(super) fn check_loaded(&self, bounds: Bounds) -> Result<(), Error> {
        bounds.check_in_world()?;
        let missing = bounds.chunks().find(|&pos| self.chunk(pos).is_none() && !self.is_void(pos));
        missing.map_or(Ok(()), |pos| Err(Error::NotLoaded(pos)))
    }

    /// Checks that a streamed world has the chunks of a box. Another makes them if the edit `builds`.
    pub(super) fn ensure_chunks(&mut self, bounds: Bounds, builds: bool) -> Result<(), Error> {
        // A replica is sent the edits of a chunk before the chunk, if both are news to it.
        if self.streamed && !self.activity.is_replica {
            return self.check_loaded(bounds);
        }
        if !builds {
            return Ok(());
        }
        self.chunks.reserve((bounds.chunk_count() as usize).saturating_sub(self.chunks.len()));
        for pos in bounds.chunks() {
            if !self.chunks.contains_key(&pos) {
                check_in_world(pos.origin())?;
                self.make_chunk(pos);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_known(&self, block: BlockId) -> Result<(), Error> {
        if self.registry.contains(block) { Ok(()) } else { Err(Error::UnknownBlock(block)) }
    }
}
