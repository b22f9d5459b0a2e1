//! Reads Minecraft Java regions (`.mca`, 1.13 and later) and MagicaVoxel models (`.vox`).
//!
//! ```no_run
//! use voxel::import::Import;
//! use voxel::{Registry, World};
//!
//! let mut world = World::new(Registry::new());
//! Import::read("r.0.0.mca", world.registry())?.add_to(&mut world)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anvil;
mod folder;
mod left_out;
mod nbt;
mod region;
mod state;
mod vox;

use std::collections::BTreeMap;
use std::error::Error as StdError;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use folder::{files, other_dimensions};
pub use left_out::{LeftOut, Unread};

use crate::{Bounds, Chunk, ChunkPos, Error, Registry, World};

type Cause = Box<dyn StdError + Send + Sync>;

/// Where each kind of archive has its signature. In a region's table each would be an offset of
/// several gigabytes.
const ARCHIVES: [(usize, &[u8], &str); 9] = [
    (0, b"PK\x03\x04", "a zip archive"),
    (0, b"PK\x05\x06", "a zip archive"),
    (0, b"7z\xbc\xaf", "a 7z archive"),
    (0, b"Rar!", "a RAR archive"),
    (0, b"\xfd7zXZ", "an xz archive"),
    (0, b"BZh", "a bzip2 archive"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (0, b"\x1f\x8b\x08", "a gzip archive (as are `level.dat` and schematics, which are not read)"),
    (257, b"ustar", "a tar archive"),
];

/// Why a file could not be imported.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    /// The file or folder.
    pub path: PathBuf,
    cause: Cause,
    /// If it is a region of which no chunk could be read, those chunks.
    chunks: Vec<Unread>,
}

impl ImportError {
    fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into(), chunks: Vec::new() }
    }

    /// The first of the chunks stands for all in the message.
    fn of_chunks(path: &Path, chunks: Vec<Unread>) -> Self {
        let cause = format!("chunk {}: {}", chunks[0].place(), chunks[0].cause).into();
        Self { path: path.to_owned(), cause, chunks }
    }
}

/// The contents of one file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Import {
    /// Its blocks and tile entities, at the coordinates that the file gives them.
    pub chunks: BTreeMap<ChunkPos, Chunk>,
    /// Whether its air lets what is there show, as a model's does. A region replaces whole chunks.
    pub is_overlay: bool,
    /// What the file holds besides.
    pub left_out: LeftOut,
}

impl Import {
    /// Reads a region or a model, told apart by their contents, and registers the blocks it meets.
    ///
    /// A region's old and damaged chunks are listed in [`left_out`](Self::left_out).
    ///
    /// # Errors
    /// If the file is of another kind or over a limit, a damaged model, or a region of which no
    /// chunk can be read. [`LeftOut::skip`] lets a loop over regions go on.
    pub fn read(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(512).read_to_end(&mut start))
            .map_err(|error| ImportError::new(path, error))?;
        if start.starts_with(b"VOX ") {
            return vox::import(path, registry).map_err(|cause| ImportError::new(path, cause));
        }
        match ARCHIVES.iter().find(|(at, magic, _)| start.get(*at..at + magic.len()) == Some(magic))
        {
            Some((.., kind)) => Err(ImportError::new(
                path,
                format!("it is {kind}; unpack it, and import the world's folder or its regions"),
            )),
            None => anvil::import(path, registry),
        }
    }

    /// Puts it into a world with the registry that it was read with. The next
    /// [`update`](World::update) returns the tile entities that a model has replaced.
    ///
    /// # Errors
    /// If a model reaches a chunk that a streamed world has not loaded, or a region would replace
    /// [a saved chunk](World::overwrite_saved) that was never loaded. Nothing is added then.
    pub fn add_to(self, world: &mut World) -> Result<(), Error> {
        if !self.is_overlay {
            return world.insert_chunks(self.chunks);
        }
        let missing = self.chunks.keys().find(|&&pos| world.chunk(pos).is_none());
        if let Some(&pos) = missing.filter(|_| world.is_streamed()) {
            return Err(Error::NotLoaded(pos));
        }
        for (pos, chunk) in self.chunks {
            for (y, section) in chunk.sections() {
                let places = Bounds::of_section(pos.section(y)).positions();
                for (place, block) in
                    places.zip(section.to_blocks()).filter(|(_, block)| !block.is_air())
                {
                    world.set_and_drop(place, block)?;
                }
            }
        }
        Ok(())
    }
}
