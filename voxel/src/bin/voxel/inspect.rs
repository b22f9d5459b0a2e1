//! `stats` and `check`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use indicatif::{HumanBytes, HumanCount};
use serde::Serialize;
use voxel::store::Store;
use voxel::{BlockId, Chunk, ChunkPos, Registry};

use crate::progress;
use crate::report::Report;
use crate::source::{Source, named};

#[derive(Default, Serialize)]
struct Stats {
    chunk_columns: u64,
    blocks: BTreeMap<String, u64>,
    tile_entities: BTreeMap<String, u64>,
    resident_bytes: u64,
}

pub fn stats(source: &Source, registry: &Registry, json: bool) -> Result<Report> {
    let mut stats = Stats::default();
    let mut counts = vec![0; BlockId::LIMIT];
    let report = source.for_each(registry, |_, chunk| {
        stats.chunk_columns += 1;
        stats.resident_bytes += (size_of::<(ChunkPos, Chunk)>() + chunk.resident_bytes()) as u64;
        for block in chunk.sections().flat_map(|(_, section)| section.to_blocks()) {
            counts[block.index()] += 1;
        }
        for (_, tile) in chunk.tiles() {
            *stats.tile_entities.entry(tile.name.clone()).or_default() += 1;
        }
    })?;
    for block in registry.ids().filter(|block| !block.is_air() && counts[block.index()] > 0) {
        *stats.blocks.entry(registry.kind(block).into()).or_default() += counts[block.index()];
    }
    if json {
        return Ok(Report { text: serde_json::to_string_pretty(&stats)?, ..report });
    }

    let mut text = format!(
        "{} chunk columns, {} in memory",
        HumanCount(stats.chunk_columns),
        HumanBytes(stats.resident_bytes)
    );
    for (heading, counts) in
        [("blocks besides air", &stats.blocks), ("tile entities", &stats.tile_entities)]
    {
        write!(text, "\n\n{} {heading}", HumanCount(counts.values().sum()))?;
        let mut rows: Vec<_> = counts.iter().collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        for (name, &count) in rows {
            // A file's names must not reach the terminal as control codes.
            write!(text, "\n{:>15}  {}", HumanCount(count).to_string(), name.escape_debug())?;
        }
    }
    Ok(Report { text, ..report })
}

pub fn check(path: &Path) -> Result<String> {
    let store = Store::open_read_only(path).context(named(path))?;
    let bar = progress(0, "chunks");
    let show = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let faults: Vec<_> =
        store.check(show).context(named(path))?.iter().map(ToString::to_string).collect();
    if !faults.is_empty() {
        bail!("{}: {}", named(path), faults.join("\n"));
    }
    Ok(format!("{} is sound: {} chunk columns", named(path), HumanCount(bar.length().unwrap_or(0))))
}
