//! All the chunks in memory.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{BlockId, Bounds, Chunk, ChunkPos, Error, Registry, Tile};

/// A world of blocks. Threads can read it together.
pub struct World {
    registry: Arc<Registry>,
    chunks: FxHashMap<ChunkPos, Loaded>,
    streamed: bool,
    revision: Revision,
}

#[derive(Default)]
struct Loaded {
    chunk: Chunk,
    changed: Revision,
    saved: Revision,
}

/// A moment in a world's history of changes: see [`World::mark_saved`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

/// What [`World::set`] took away.
#[derive(Debug)]
pub struct Replaced {
    /// The block that was there.
    pub block: BlockId,
    /// Its tile entity, unless the new block is of the same kind and keeps it.
    pub tile: Option<Tile>,
}

impl World {
    /// The most sections of 16³ blocks that one fill may touch.
    pub const FILL_LIMIT: u64 = 1 << 24;

    /// A world of air.
    pub fn new(registry: impl Into<Arc<Registry>>) -> Self {
        Self {
            registry: registry.into(),
            chunks: FxHashMap::default(),
            streamed: false,
            revision: Revision::default(),
        }
    }

    /// The registry that its ids belong to.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The block at a position: air where no chunk is loaded.
    pub fn get(&self, pos: IVec3) -> BlockId {
        self.chunk(ChunkPos::of(pos))
            .map_or(BlockId::AIR, |chunk| chunk.get(pos))
    }

    /// Puts a block at a position.
    pub fn set(&mut self, pos: IVec3, block: BlockId) -> Result<Replaced, Error> {
        self.check_writable(Bounds::new(pos, pos))?;
        let loaded = self.chunks.entry(ChunkPos::of(pos)).or_default();
        let old = loaded.chunk.set(pos, block)?;
        self.revision.0 += 1;
        loaded.changed = self.revision;
        let tile = if self.registry.same_kind(old, block) {
            None
        } else {
            loaded.chunk.remove_tile(pos)
        };
        Ok(Replaced {
            block: old,
            tile: tile.map(Tile::Opaque),
        })
    }

    /// Fills a box, and returns the tile entities of the blocks that it replaced.
    pub fn fill(&mut self, bounds: Bounds, block: BlockId) -> Result<Vec<(IVec3, Tile)>, Error> {
        if bounds.map(|pos| pos >> 4).volume() > Self::FILL_LIMIT.into() {
            return Err(Error::TooLarge(bounds));
        }
        self.check_writable(bounds)?;
        let mut tiles = Vec::new();
        for pos in bounds.positions() {
            tiles.extend(self.set(pos, block)?.tile.map(|tile| (pos, tile)));
        }
        Ok(tiles)
    }

    fn check_writable(&self, bounds: Bounds) -> Result<(), Error> {
        if let Some(pos) = [bounds.min(), bounds.max()]
            .into_iter()
            .find(|&pos| !Bounds::WORLD.contains(pos))
        {
            return Err(Error::OutOfRange(pos));
        }
        let missing = bounds
            .chunks()
            .find(|pos| self.streamed && !self.chunks.contains_key(pos));
        missing.map_or(Ok(()), |pos| Err(Error::NotLoaded(pos)))
    }

    /// Says whether chunks exist that are not in memory. If so, a write to one is refused.
    pub fn set_streamed(&mut self, streamed: bool) {
        self.streamed = streamed;
    }

    /// A loaded chunk's blocks and opaque tile entities.
    pub fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        self.chunks.get(&pos).map(|loaded| &loaded.chunk)
    }

    /// Every loaded chunk, in no particular order.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = (ChunkPos, &Chunk)> {
        self.chunks
            .iter()
            .map(|(&pos, loaded)| (pos, &loaded.chunk))
    }

    /// Puts a whole chunk in the place of whatever was there. It counts as unsaved.
    pub fn insert_chunk(&mut self, pos: ChunkPos, chunk: Chunk) -> Result<(), Error> {
        if !Bounds::WORLD.contains(pos.origin()) {
            return Err(Error::OutOfRange(pos.origin()));
        }
        self.revision.0 += 1;
        self.chunks.insert(
            pos,
            Loaded {
                chunk,
                changed: self.revision,
                saved: Revision::default(),
            },
        );
        Ok(())
    }

    /// Drops a chunk with its tile entities, and says whether it was loaded.
    pub fn remove_chunk(&mut self, pos: ChunkPos) -> bool {
        self.chunks.remove(&pos).is_some()
    }

    /// A copy of a loaded chunk, with its machines as data.
    pub fn snapshot(&self, pos: ChunkPos) -> Result<Chunk, Error> {
        self.chunk(pos).cloned().ok_or(Error::NotLoaded(pos))
    }

    /// The present moment.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether the chunk is loaded and has changes that no save holds.
    pub fn is_dirty(&self, pos: ChunkPos) -> bool {
        self.chunks
            .get(&pos)
            .is_some_and(|loaded| loaded.changed > loaded.saved)
    }

    /// Every dirty chunk, in no particular order.
    pub fn dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks
            .keys()
            .copied()
            .filter(|&pos| self.is_dirty(pos))
    }

    /// Records that a save holds the chunk as it was at `revision`. Later edits keep it dirty.
    pub fn mark_saved(&mut self, pos: ChunkPos, revision: Revision) {
        if let Some(loaded) = self.chunks.get_mut(&pos) {
            loaded.saved = loaded.saved.max(revision);
        }
    }

    /// The heap memory that the blocks take.
    pub fn resident_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<(ChunkPos, Loaded)>()
            + self
                .chunks()
                .map(|(_, chunk)| chunk.resident_bytes())
                .sum::<usize>()
    }
}
