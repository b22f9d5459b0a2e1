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
    #[error("the box {0} touches more than {limit} sections of 16³ blocks; split it into smaller boxes", limit = crate::World::FILL_LIMIT)]
    TooLarge(Bounds),

    /// The box is wider than [`World::CHUNK_LIMIT`](crate::World::CHUNK_LIMIT).
    #[error("the box {0} touches more than {limit} chunks; split it into smaller boxes", limit = crate::World::CHUNK_LIMIT)]
    TooManyChunks(Bounds),

    /// The edit of the box is past [`World::MACHINE_FILL_LIMIT`](crate::World::MACHINE_FILL_LIMIT).
    #[error("the box {0} would start more than {limit} machines; split it into smaller boxes", limit = crate::World::MACHINE_FILL_LIMIT)]
    TooManyMachines(Bounds),

    /// The changes that are waiting could not be saved or loaded.
    #[error("the world's waiting changes: {0}")]
    Activity(String),

    /// The world is [streamed](crate::World::set_streamed), and the chunk is not in memory.
    #[error("chunk {0} is not loaded")]
    NotLoaded(ChunkPos),

    /// A chunk was inserted where a saved one is, which this world has never loaded.
    #[error(
        "chunk {0} is saved, and this world has not loaded it; to replace it, call `overwrite_saved` first"
    )]
    WouldReplaceSaved(ChunkPos),

    /// The machine cannot be a stateful block.
    #[error("`{name}` cannot be a stateful block: {cause}")]
    BadMachine {
        /// The name that it was to have.
        name: String,
        /// What stands in the way.
        cause: String,
    },

    /// A chunk's value of the game's could not be serialized, or is not of the type asked for.
    #[error("the chunk's value `{name}`: {cause}")]
    ChunkData {
        /// Its name.
        name: String,
        /// What went wrong.
        cause: String,
    },

    /// The box is larger than [`Clipboard::LIMIT`](crate::Clipboard::LIMIT).
    #[error("the box {0} holds more than {limit} blocks; copy it in parts", limit = crate::Clipboard::LIMIT)]
    TooLargeToCopy(Bounds),

    /// A feed or an undo was used with another world than the one that made it.
    #[error("this feed or undo belongs to another world")]
    OtherWorld,

    /// A feed has fallen behind by more than [`Feed::LIMIT`](crate::Feed::LIMIT).
    #[error("the feed has missed changes: more than {limit} were made since it was read", limit = crate::Feed::LIMIT)]
    FeedOverrun,

    /// A replica was given a delta out of turn: see [`restart`](crate::ReplicaFeed::restart).
    #[error("the feed has a gap: this is delta {found}, and the replica needs delta {expected}")]
    FeedGap {
        /// The number of the next delta. 0 is the one that holds the whole world.
        expected: u64,
        /// The number of this one.
        found: u64,
    },

    /// A delta was applied to a world that runs its own blocks.
    #[error("only a world from `World::replica` takes deltas")]
    NotAReplica,

    /// A delta numbers its blocks by another registry than the replica's.
    #[error("the delta is of another registry; encode it, and decode it with the replica's")]
    OtherRegistry,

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
