//! Why a registry or a world refused something.

use glam::IVec3;

use crate::{BlockId, Bounds, ChunkPos};

/// Why a registry or a world refused something. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The registry is full.
    #[error("no room for `{0}`: a registry holds at most {limit} block states", limit = BlockId::LIMIT)]
    TooManyBlocks(String),

    /// The name is taken.
    #[error("the block `{0}` is in the registry already; register blocks once, before loading any")]
    DuplicateBlock(String),

    /// The text is no name of a block.
    #[error(
        "`{0}` is not a block's name, which looks like `stone` or `door[hinge=open,power=off]`"
    )]
    BadName(String),

    /// The boxes or the depth make no [`Shape`](crate::Shape).
    #[error("malformed shape: {0}")]
    BadShape(String),

    /// The box or the motion is not one that [`World::sweep`](crate::World::sweep) takes.
    #[error("cannot sweep: {0}")]
    BadSweep(String),

    /// The id is from another registry.
    #[error("block id {} is not in this world's registry", .0.raw())]
    UnknownBlock(BlockId),

    /// The position is outside [`Bounds::WORLD`].
    #[error("{0} is outside the world, which spans {world}", world = Bounds::WORLD)]
    OutOfRange(IVec3),

    /// The box is larger than [`World::FILL_LIMIT`](crate::World::FILL_LIMIT).
    #[error("the box {0} touches more than {limit} sections of 16³ blocks; fill it in parts", limit = crate::World::FILL_LIMIT)]
    TooLarge(Bounds),

    /// The box is larger than [`World::MACHINE_FILL_LIMIT`](crate::World::MACHINE_FILL_LIMIT).
    #[error("the box {0} would start more than {limit} machines; fill it in parts", limit = crate::World::MACHINE_FILL_LIMIT)]
    TooManyMachines(Bounds),

    /// The changes that are waiting could not be saved or loaded.
    #[error("the world's waiting changes: {0}")]
    Activity(String),

    /// The world is [streamed](crate::World::set_streamed), and the chunk is not in memory.
    #[error("chunk {0} is not loaded")]
    NotLoaded(ChunkPos),

    /// The bytes are no section.
    #[error("damaged section: {0}")]
    DamagedSection(&'static str),

    /// A tile entity could not be saved, or its saved form does not fit its machine.
    #[error("the tile entity `{name}` at {pos}: {cause}")]
    Tile {
        /// The name that it was registered under.
        name: String,
        /// Where it stands.
        pos: IVec3,
        /// What went wrong.
        cause: String,
    },
}
