//! `generate`, `import` and `fill`. Each is one save.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressIterator};
use rayon::prelude::*;
use voxel::import::{self, Import, LeftOut};
use voxel::store::{Save, Store, StoreError};
use voxel::terrain::{Meadow, Terrain};
use voxel::{BlockId, Bounds, ChunkPos, Error, Registry, World};

use crate::progress;
use crate::source::{is_world, named};

/// The most chunk columns that a fill may touch: a square of 16,384 blocks.
const FILL_COLUMNS: u128 = 1 << 20;

pub fn generate(
    path: &Path,
    registry: &Registry,
    meadow: Meadow,
    seed: Option<u64>,
    radius: i32,
) -> Result<String> {
    save_once(path, registry, |save| {
        let terrain = Terrain::new(seed.or(save.seed()?).unwrap_or(0), meadow);
        save.put_seed(terrain.seed())?;
        let area = Bounds::new([-16 * radius, 0, -16 * radius], [16 * radius, 0, 16 * radius]);
        let mut missing = Vec::new();
        for pos in area.chunks() {
            if !save.contains(pos)? {
                missing.push(pos);
            }
        }
        let bar = progress(missing.len(), "chunks");
        for batch in missing.chunks(256) {
            let chunks: Vec<_> = batch.par_iter().map(|&pos| (pos, terrain.chunk(pos))).collect();
            save.put_all(&chunks)?;
            bar.inc(batch.len() as u64);
        }
        Ok(format!(
            "generated {} chunk columns from the seed {}",
            HumanCount(missing.len() as u64),
            terrain.seed()
        ))
    })
}

pub fn import(path: &Path, registry: Arc<Registry>, sources: &[PathBuf]) -> Result<String> {
    let files = sources.iter().map(import::files).collect::<Result<Vec<_>, _>>()?.concat();
    if let Some(world) = files.iter().find(|file| is_world(file)) {
        anyhow::bail!(
            "{} is a saved world; the order is `voxel import WORLD FILE...`",
            named(world)
        );
    }
    save_once(path, &registry, |save| {
        let (mut columns, mut replaced, mut left_out) = (HashSet::new(), 0, LeftOut::default());
        for file in files.iter().progress_with(progress(files.len(), "files")) {
            let import = Import::read(file, &registry)?;
            left_out.merge(&import.left_out);
            let mut chunks = Vec::new();
            for (pos, mut chunk) in import.chunks {
                columns.insert(pos);
                if import.is_overlay
                    && let Some(saved) = save.chunk(pos)?
                {
                    let overlay = Import {
                        chunks: [(pos, chunk)].into(),
                        is_overlay: true,
                        ..Import::default()
                    };
                    chunk = edited(&registry, pos, saved, |world| overlay.add_to(world))?;
                } else if save.contains(pos)? {
                    replaced += 1;
                }
                chunks.push((pos, chunk));
            }
            save.put_all(&chunks)?;
        }
        let mut report = format!("imported {} chunk columns", HumanCount(columns.len() as u64));
        if replaced > 0 {
            report += &format!(", in the place of {} that were there", HumanCount(replaced));
        }
        for (what, count) in left_out.iter() {
            report += &format!("\nleft out {what} ({})", HumanCount(count as u64));
        }
        Ok(report)
    })
}

pub fn fill(path: &Path, registry: Arc<Registry>, bounds: Bounds, name: &str) -> Result<String> {
    let block = match name.trim() {
        "minecraft:air" => BlockId::AIR,
        name => registry.intern(name)?,
    };
    for corner in [bounds.min(), bounds.max()] {
        ensure!(Bounds::WORLD.contains(corner), Error::OutOfRange(corner));
    }
    let sections = Bounds::new(bounds.min() >> 4, bounds.max() >> 4);
    let columns = Bounds::new(sections.min().with_y(0), sections.max().with_y(0)).volume();
    ensure!(sections.volume() <= World::FILL_LIMIT.into(), Error::TooLarge(bounds));
    ensure!(
        columns <= FILL_COLUMNS,
        "the box touches more than {FILL_COLUMNS} chunk columns; fill it in parts"
    );

    save_once(path, &registry, |save| {
        let mut removed = 0;
        for pos in bounds.chunks().progress_with(progress(columns as usize, "chunks")) {
            let saved = save.chunk(pos)?;
            let Some(part) =
                bounds.intersection(pos.bounds()).filter(|_| saved.is_some() || !block.is_air())
            else {
                continue;
            };
            let fill =
                |world: &mut World| world.fill(part, block).map(|tiles| removed += tiles.len());
            save.put(pos, &edited(&registry, pos, saved.unwrap_or_default(), fill)?)?;
        }
        let mut report = format!(
            "filled {} blocks with {}",
            HumanCount(bounds.volume() as u64),
            registry.name(block)
        );
        if removed > 0 {
            report += &format!("\nremoved {} tile entities", HumanCount(removed as u64));
        }
        Ok(report)
    })
}

/// Edits a chunk in a world of its own, which keeps its tile entities in step with its blocks.
fn edited(
    registry: &Arc<Registry>,
    pos: ChunkPos,
    chunk: voxel::Chunk,
    edit: impl FnOnce(&mut World) -> Result<(), Error>,
) -> Result<voxel::Chunk, Error> {
    let mut world = World::new(registry.clone());
    world.insert_chunk(pos, chunk)?;
    edit(&mut world)?;
    world.snapshot(pos)
}

/// Makes one save. If it fails, all is as before, down to there being no file.
fn save_once(
    path: &Path,
    registry: &Registry,
    work: impl FnOnce(&mut Save) -> Result<String>,
) -> Result<String> {
    let size = || fs::metadata(path).map(|file| file.len()).ok();
    let size_before = size();
    let mut store = Store::open(path).context(named(path))?;
    let is_new = size_before.is_none() && store.positions().context(named(path))?.is_empty();
    let report = store.write(registry, work).map_err(|error| {
        if is_new {
            _ = fs::remove_file(path);
        }
        if error.is::<StoreError>() { error.context(named(path)) } else { error }
    })?;
    // redb grows a file in large steps.
    if size() > size_before
        && let Err(error) = store.compact()
    {
        eprintln!("warning: {} is saved, but could not be compacted: {error}", named(path));
    }
    Ok(if is_new { format!("created {}\n{report}", named(path)) } else { report })
}
