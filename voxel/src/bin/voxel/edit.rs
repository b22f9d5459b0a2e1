//! `generate` and `fill`. Each is one save.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressIterator};
use rayon::prelude::*;
use voxel::store::{Save, Store, StoreError};
use voxel::terrain::{Meadow, Terrain};
use voxel::{BlockId, Bounds, ChunkPos, Error, Registry, World};

use crate::progress;
use crate::report::complain;
use crate::source::named;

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
pub fn edited(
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
pub fn save_once(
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
        complain(
            "warning",
            &format!("{} is saved, but could not be compacted: {error}", named(path)),
        );
    }
    Ok(if is_new { format!("created {}\n{report}", named(path)) } else { report })
}
