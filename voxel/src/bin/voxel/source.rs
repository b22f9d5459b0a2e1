//! Whatever a command can read chunks from.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::ProgressIterator;
use voxel::import::{self, Import, LeftOut, Unread};
use voxel::store::Store;
use voxel::{Chunk, ChunkPos, Registry};

use crate::progress;
use crate::report::Report;

pub struct Source {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    Saved(Store),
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

/// Reads files one at a time, and goes on past regions that cannot be read.
///
/// Fails if that leaves no chunk at all.
pub fn read_files(
    files: &[PathBuf],
    registry: &Registry,
    mut visit: impl FnMut(Import) -> Result<()>,
) -> Result<LeftOut> {
    let (mut left_out, mut has_chunks) = (LeftOut::default(), false);
    for file in files.iter().progress_with(progress(files.len(), "files")) {
        let import = read_file(file, registry, &mut left_out)?;
        has_chunks |= !import.chunks.is_empty();
        visit(import)?;
    }
    if !has_chunks && !left_out.unread().is_empty() {
        bail!("{}", left_out.unread_lines().take(10).collect::<Vec<_>>().join("\n"));
    }
    Ok(left_out)
}

fn read_file(file: &Path, registry: &Registry, left_out: &mut LeftOut) -> Result<Import> {
    let import = Import::read(file, registry)
        .or_else(|error| left_out.skip(error).map(|()| Import::default()))?;
    left_out.merge(&import.left_out);
    Ok(import)
}

/// A line for each dimension of a Minecraft world but the one that was read.
pub fn other_dimensions(path: &Path) -> impl Iterator<Item = String> + use<> {
    let line = |folder: PathBuf| format!("left out the other dimension in {}", named(&folder));
    import::other_dimensions(path).into_iter().map(line)
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let contents = match is_world(path) {
            true => Contents::Saved(Store::open_read_only(path).context(named(path))?),
            false => Contents::Files(import::files(path)?),
        };
        Ok(Self { path: path.into(), contents })
    }

    /// Visits each chunk once, holding no more than one file's chunks in memory. Returns a report
    /// without text, which says what was left out.
    pub fn for_each(
        &self,
        registry: &Registry,
        mut visit: impl FnMut(ChunkPos, &Chunk),
    ) -> Result<Report> {
        let mut report = Report::default();
        match &self.contents {
            Contents::Saved(store) => {
                let positions = store.positions().context(named(&self.path))?;
                for &pos in positions.iter().progress_with(progress(positions.len(), "chunks")) {
                    let chunk = store.chunk(pos, registry).with_context(|| named(&self.path))?;
                    visit(pos, &chunk.unwrap_or_default());
                }
            }
            Contents::Files(files) => {
                let mut seen = HashSet::new();
                let latest_first: Vec<_> = files.iter().rev().cloned().collect();
                report.add_unread(&read_files(&latest_first, registry, |import| {
                    let unseen = import.chunks.iter().filter(|&(&pos, _)| seen.insert(pos));
                    unseen.for_each(|(&pos, chunk)| visit(pos, chunk));
                    Ok(())
                })?);
                report.warnings.extend(other_dimensions(&self.path));
            }
        }
        Ok(report)
    }

    /// Those of the wanted chunks that exist. Fails if one of them could not be read.
    pub fn chunks(
        &self,
        wanted: impl IntoIterator<Item = ChunkPos>,
        registry: &Registry,
    ) -> Result<BTreeMap<ChunkPos, Chunk>> {
        let mut wanted = BTreeSet::from_iter(wanted);
        let mut found = BTreeMap::new();
        match &self.contents {
            Contents::Saved(store) => {
                for pos in wanted {
                    let chunk = store.chunk(pos, registry).with_context(|| named(&self.path))?;
                    found.extend(chunk.map(|chunk| (pos, chunk)));
                }
            }
            Contents::Files(files) => {
                // In a folder as Minecraft writes it, names say which files to read.
                let name = |pos: &ChunkPos| format!("r.{}.{}.mca", pos.x >> 5, pos.z >> 5);
                let mut files: Vec<_> = files.iter().rev().collect();
                files.sort_by_key(|file| !wanted.iter().any(|pos| file.ends_with(name(pos))));
                let (mut left_out, mut has_chunks) = (LeftOut::default(), false);
                for file in files.iter().progress_with(progress(files.len(), "files")) {
                    let chunks = read_file(file, registry, &mut left_out)?.chunks;
                    has_chunks |= !chunks.is_empty();
                    found.extend(chunks.into_iter().filter(|(pos, _)| wanted.remove(pos)));
                    if wanted.is_empty() {
                        break;
                    }
                }
                // A source of which nothing can be read is refused, wherever one looks.
                let matters =
                    |it: &&Unread| !has_chunks || wanted.iter().any(|&pos| it.may_hold(pos));
                if let Some(lost) = left_out.unread().iter().find(matters) {
                    bail!("{lost}");
                }
            }
        }
        Ok(found)
    }
}
