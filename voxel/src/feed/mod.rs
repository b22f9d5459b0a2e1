//! The changes to a world, for whoever follows them: a mini-map, a path finder, or a replica.

mod log;
mod replica;

use glam::IVec3;

pub(crate) use log::Log;
pub use replica::{Delta, ReplicaFeed};

use crate::{BlockId, Bounds, ChunkPos, Error, World};

/// One change to a world, by the game or by a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// One block has taken the place of another.
    Block {
        /// Where.
        pos: IVec3,
        /// The block that was there.
        old: BlockId,
        /// The block that is there now.
        new: BlockId,
    },
    /// A [`fill`](World::fill) or a [`replace`](World::replace) of a box of more than 64 blocks.
    Fill {
        /// The box.
        bounds: Bounds,
        /// The block that was replaced, or `None` for all.
        old: Option<BlockId>,
        /// The block that took its place.
        new: BlockId,
    },
    /// A paste or an undo has changed many blocks in a box, to be read from the world.
    Paste {
        /// The box, which lies in one chunk.
        bounds: Bounds,
    },
    /// A tile entity has started, taken a step, or been moved or pasted.
    Tile(IVec3),
    /// A chunk was loaded, generated or inserted.
    ChunkCame(ChunkPos),
    /// A chunk was removed.
    ChunkLeft(ChunkPos),
}

/// One reader's place in the changes to a world. A world without feeds records nothing.
///
/// ```
/// use voxel::{BlockId, Change, Registry, World, ivec3};
///
/// let mut world = World::new(Registry::new());
/// let (pos, stone) = (ivec3(1, 2, 3), world.registry().intern("stone")?);
/// let mut feed = world.feed();
/// world.set(pos, stone)?;
/// assert_eq!(feed.read(&mut world)?, [Change::Block { pos, old: BlockId::AIR, new: stone }]);
/// # Ok::<(), voxel::Error>(())
/// ```
#[derive(Debug)]
pub struct Feed {
    world: u64,
    cursor: log::Cursor,
}

impl Feed {
    /// The most changes that a feed may fall behind by.
    pub const LIMIT: usize = 1 << 20;

    /// The changes since the last call, in order.
    ///
    /// # Errors
    /// If the world is another, or the feed has fallen behind by more than [`LIMIT`](Self::LIMIT).
    /// It then goes on from the present.
    pub fn read(&mut self, world: &mut World) -> Result<Vec<Change>, Error> {
        if self.world != world.id {
            return Err(Error::OtherWorld);
        }
        world.log.read(&self.cursor).ok_or(Error::FeedOverrun)
    }
}

impl World {
    /// A new reader of all changes from now on. Dropping it ends their recording.
    pub fn feed(&mut self) -> Feed {
        Feed { world: self.id, cursor: self.log.add_reader() }
    }
}
