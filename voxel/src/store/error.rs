//! Why a saved world refused something.

use std::io;

use crate::{ChunkPos, Error};

/// Why a saved world could not be opened, read or written. A failed save has lost nothing: the file
/// holds a whole save, and the chunks are still dirty.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// Another process, or another [`Store`](super::Store), has the file open.
    #[error("the world is already open in another program")]
    InUse,

    /// The file is from a later release, and was left as it is.
    #[error("the world has format {0}, which is newer than this program's format {FORMAT}", FORMAT = super::FORMAT)]
    NewerFormat(u32),

    /// The file is something else, or has lost its beginning.
    #[error("the file is not a saved world, or is damaged or cut short at its start")]
    NotAWorld,

    /// The file is not as it was written.
    #[error("the world is damaged: {0}")]
    Damaged(String),

    /// One chunk cannot be read. The others may be.
    #[error("chunk {pos} is damaged: {cause}")]
    DamagedChunk {
        /// Which chunk.
        pos: ChunkPos,
        /// What is wrong with it.
        cause: String,
    },

    /// The disk failed or is full. The next call opens the file again.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// The store was [opened for reading](super::Store::open_read_only).
    #[error("the world was opened for reading only")]
    ReadOnly,

    /// The world has made a chunk of its own where the file has one. Saving it would destroy that.
    #[error(
        "chunk {0} was made or edited before the saved one was loaded, and would replace it; call `remove_chunk` to keep the saved one, or `overwrite_saved` to keep this one"
    )]
    NeverLoaded(ChunkPos),

    /// The world already belongs to one saved world, and this file holds another.
    #[error(
        "the file holds another world, or an unrelated copy of this one; `backup` replaces a file"
    )]
    OtherWorld,

    /// A replica's delta could not be encoded or decoded.
    #[error("the delta cannot be used: {0}")]
    BadDelta(String),

    /// The terrain would not fit the chunks that are saved.
    #[error("the world was made with the seed {saved}, not {given}")]
    OtherSeed {
        /// The world's seed.
        saved: u64,
        /// The terrain's seed.
        given: u64,
    },

    /// A chunk's tile entities hold too much.
    #[error("chunk {0} takes more than the limit of {limit} MiB", limit = super::codec::MAX_BYTES >> 20)]
    ChunkTooLarge(ChunkPos),

    /// A value of the game's could not be serialized, or is not of the type asked for.
    #[error("the value `{name}`: {cause}")]
    Value {
        /// Its name.
        name: String,
        /// What went wrong.
        cause: String,
    },

    /// The world in memory refused.
    #[error(transparent)]
    World(#[from] Error),
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        use io::ErrorKind::{InvalidData, UnexpectedEof};
        use redb::Error as Redb;
        match error {
            Redb::DatabaseAlreadyOpen | Redb::LockProtocolMismatch => Self::InUse,
            Redb::Io(error) if error.kind() == InvalidData => Self::NotAWorld,
            Redb::Io(error) if error.kind() == UnexpectedEof => {
                Self::Damaged("it is cut short".into())
            }
            Redb::Io(error) => Self::Io(error),
            Redb::PreviousIo | Redb::DatabaseClosed | Redb::Backend(_) => {
                Self::Io(io::Error::other(error.to_string()))
            }
            Redb::Corrupted(cause) => Self::Damaged(cause),
            other => Self::Damaged(other.to_string()),
        }
    }
}
