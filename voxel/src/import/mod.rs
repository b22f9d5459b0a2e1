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
mod left_out;
mod nbt;
mod region;
mod vox;

use std::collections::BTreeMap;
use std::error::Error as StdError;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub use left_out::LeftOut;

use crate::{Bounds, Chunk, ChunkPos, Error, Registry, World};

type Cause = Box<dyn StdError + Send + Sync>;

/// Why a file could not be imported.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ImportError {
    /// The file or folder.
    pub path: PathBuf,
    cause: Cause,
}

impl ImportError {
    fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

/// The contents of one file.
#[derive(Debug, Default)]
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
    /// # Errors
    /// If the file is of another kind, damaged, from before Minecraft 1.13 or over a limit.
    pub fn read(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let read = || {
            let mut magic = Vec::new();
            File::open(path)?.take(4).read_to_end(&mut magic)?;
            match &magic[..] {
                b"VOX " => vox::import(path, registry),
                _ => anvil::import(path, registry),
            }
        };
        read().map_err(|cause| ImportError::new(path, cause))
    }

    /// Puts it into a world with the registry that it was read with.
    ///
    /// # Errors
    /// If a model reaches a chunk that a streamed world has not loaded. Nothing is added then.
    pub fn add_to(self, world: &mut World) -> Result<(), Error> {
        let missing = self.chunks.keys().find(|&&pos| world.chunk(pos).is_none());
        if let Some(&pos) = missing.filter(|_| self.is_overlay && world.is_streamed()) {
            return Err(Error::NotLoaded(pos));
        }
        for (pos, chunk) in self.chunks {
            if !self.is_overlay {
                world.insert_chunk(pos, chunk)?;
                continue;
            }
            for (y, section) in chunk.sections() {
                let places = Bounds::of_section([pos.x, y, pos.z].into()).positions();
                for (place, block) in
                    places.zip(section.to_blocks()).filter(|(_, block)| !block.is_air())
                {
                    world.set(place, block)?;
                }
            }
        }
        Ok(())
    }
}

/// The files that a path stands for: itself, or the regions of a folder, sorted.
///
/// A Minecraft world's own folder stands for the regions of its overworld.
///
/// # Errors
/// If a folder cannot be read, or holds no `.mca` file.
pub fn files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, ImportError> {
    let path = path.as_ref();
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let inner = ["dimensions/minecraft/overworld/region", "region"].map(|inner| path.join(inner));
    let folder = inner.iter().find(|folder| folder.is_dir()).map_or(path, PathBuf::as_path);
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| ImportError::new(folder, error))?;
    // macOS leaves a `._` file beside each file that it copies to another kind of disk.
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|file| region::has_extension(file) && !is_hidden(file));
    files.sort();
    if files.is_empty() {
        return Err(ImportError::new(folder, "the folder holds no .mca file"));
    }
    Ok(files)
}
