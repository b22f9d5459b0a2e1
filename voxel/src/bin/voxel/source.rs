//! Whatever a command can read chunks from.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressIterator;
use voxel::import::{self, Import};
use voxel::store::Store;
use voxel::{Chunk, ChunkPos, Registry};

use crate::progress;

pub enum Source {
    Saved(Store, PathBuf),
    /// As for `import`, a later file's chunk replaces an earlier one's.
    Files(Vec<PathBuf>),
}

pub fn is_world(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && &magic == b"redb"
}

/// A path as the start of an error's message.
pub fn named(path: &Path) -> String {
    path.display().to_string()
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(if is_world(path) {
            Self::Saved(Store::open_read_only(path).context(named(path))?, path.into())
        } else {
            Self::Files(import::files(path)?)
        })
    }

    /// Visits each chunk once, holding no more than one file's chunks in memory.
    pub fn for_each(
        &self,
        registry: &Registry,
        mut visit: impl FnMut(ChunkPos, &Chunk),
    ) -> Result<()> {
        match self {
            Self::Saved(store, path) => {
                let positions = store.positions().context(named(path))?;
                for &pos in positions.iter().progress_with(progress(positions.len(), "chunks")) {
                    visit(pos, &self.chunk(pos, registry)?.unwrap_or_default());
                }
            }
            Self::Files(files) => {
                let mut seen = HashSet::new();
                for file in files.iter().rev().progress_with(progress(files.len(), "files")) {
                    let chunks = Import::read(file, registry)?.chunks;
                    chunks
                        .iter()
                        .filter(|&(&pos, _)| seen.insert(pos))
                        .for_each(|(&pos, chunk)| visit(pos, chunk));
                }
            }
        }
        Ok(())
    }

    pub fn chunk(&self, pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>> {
        match self {
            Self::Saved(store, path) => store.chunk(pos, registry).with_context(|| named(path)),
            Self::Files(files) => {
                // In a folder as Minecraft writes it, names say which one file to read.
                let usual = format!("r.{}.{}.mca", pos.x >> 5, pos.z >> 5);
                let mut files: Vec<_> = files.iter().rev().collect();
                files.sort_by_key(|file| !file.ends_with(&usual));
                for file in files.iter().progress_with(progress(files.len(), "files")) {
                    if let Some(chunk) = Import::read(file, registry)?.chunks.remove(&pos) {
                        return Ok(Some(chunk));
                    }
                }
                Ok(None)
            }
        }
    }
}
