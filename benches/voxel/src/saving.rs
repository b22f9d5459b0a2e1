//! Saved worlds against Minecraft's regions through fastanvil, on one thread and in real files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use fastanvil::{Chunk as _, CurrentJavaChunk, Region};
use harness::Race;
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempDir, tempdir};
use voxel::import::Import;
use voxel::store::Store;
use voxel::terrain::{Meadow, Terrain};
use voxel::{Chunk, ChunkPos, Registry, ivec3};

use crate::worlds::region_files;

/// The blocks of a chunk and nothing else, already packed as Minecraft stores them.
#[derive(Clone, Serialize, Deserialize)]
struct AnvilChunk {
    #[serde(rename = "DataVersion")]
    version: i32,
    #[serde(rename = "Status")]
    status: String,
    #[serde(rename = "xPos")]
    x: i32,
    #[serde(rename = "zPos")]
    z: i32,
    sections: Vec<AnvilSection>,
}

#[derive(Clone, Serialize, Deserialize)]
struct AnvilSection {
    #[serde(rename = "Y")]
    y: i8,
    block_states: Option<AnvilBlocks>,
}

#[derive(Clone, Serialize, Deserialize)]
struct AnvilBlocks {
    palette: Vec<AnvilState>,
    data: Option<fastnbt::LongArray>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct AnvilState {
    name: String,
    properties: Option<BTreeMap<String, String>>,
}

pub fn run() {
    against_fastanvil();
    size();
    scale();
}

/// A full region's worth of real chunks from 1.18 on, repeated if need be, in both forms.
fn real_chunks(registry: &Registry) -> (Vec<Chunk>, Vec<AnvilChunk>) {
    let mut both = Vec::new();
    for file in region_files() {
        let Ok(mut import) = Import::read(&file, registry) else {
            continue;
        };
        let Ok(mut region) = Region::from_stream(File::open(&file).unwrap()) else {
            continue;
        };
        for stored in region.iter().map_while(Result::ok) {
            if let Ok(mut anvil) = fastnbt::from_bytes::<AnvilChunk>(&stored.data) {
                anvil.sections.retain(|section| section.block_states.is_some());
                both.push((import.chunks.remove(&ChunkPos::new(anvil.x, anvil.z)).unwrap(), anvil));
            }
        }
    }
    both.into_iter().cycle().take(1024).unzip()
}

fn place(index: usize) -> ChunkPos {
    ChunkPos::new(index as i32 / 200, index as i32 % 200)
}

fn new_store() -> (Store, TempDir) {
    let folder = tempdir().unwrap();
    (Store::open(folder.path().join("world")).unwrap(), folder)
}

fn save<'a>(store: &Store, registry: &Registry, chunks: impl Iterator<Item = &'a Chunk>) {
    store
        .write(registry, |save| {
            chunks.enumerate().try_for_each(|(index, chunk)| save.put(place(index), chunk))
        })
        .unwrap();
}

fn save_anvil(file: &File, chunks: &[AnvilChunk]) {
    let is_new = file.metadata().unwrap().len() == 0;
    let mut region = if is_new { Region::create(file) } else { Region::from_stream(file) }.unwrap();
    for (index, chunk) in chunks.iter().enumerate() {
        region.write_chunk(index % 32, index / 32, &fastnbt::to_bytes(chunk).unwrap()).unwrap();
    }
    file.sync_data().unwrap();
}

/// The checksum of a load is the total length of the names of one block from each chunk.
fn load(store: &Store, registry: &Registry, count: usize) -> u64 {
    let chunks = (0..count).map(|index| store.chunk(place(index), registry).unwrap().unwrap());
    chunks
        .map(|chunk| {
            registry.kind(chunk.get(ivec3(3, 20, 5))).trim_start_matches("minecraft:").len() as u64
        })
        .sum()
}

fn load_anvil(path: &Path, count: usize) -> u64 {
    let mut region = Region::from_stream(File::open(path).unwrap()).unwrap();
    let stored =
        (0..count).map(|index| region.read_chunk(index % 32, index / 32).unwrap().unwrap());
    let chunks = stored.map(|nbt| fastnbt::from_bytes::<CurrentJavaChunk>(&nbt).unwrap());
    chunks
        .map(|chunk| {
            chunk
                .block(3, 20, 5)
                .map_or("air", |block| block.name())
                .trim_start_matches("minecraft:")
                .len() as u64
        })
        .sum()
}

fn against_fastanvil() {
    const SAVES: [&str; 2] = ["store/save/new", "store/save/again"];
    if !SAVES.into_iter().chain(["store/load"]).any(harness::wanted) {
        return;
    }
    let registry = Registry::new();
    let (ours, theirs) = real_chunks(&registry);
    let count = ours.len();
    if count == 0 {
        return println!("store/save and store/load need real regions, from 1.18 or later.");
    }
    let placed: Vec<_> = (0..).map(place).zip(ours.iter().cloned()).collect();
    // A new file is synced each time that it doubles. One that has been saved twice has room.
    for (name, earlier_saves) in SAVES.into_iter().zip([0, 2]) {
        let Some(race) = Race::named(name) else {
            continue;
        };
        let our_file = || {
            let (store, folder) = new_store();
            (0..earlier_saves).for_each(|_| save(&store, &registry, ours.iter()));
            (store, folder)
        };
        let their_file = || {
            let file = NamedTempFile::new().unwrap();
            (0..earlier_saves).for_each(|_| save_anvil(file.as_file(), &theirs));
            file
        };
        race.per(count, "chunk")
            .budget(Duration::from_secs(5))
            .entry_with(
                "ours",
                our_file,
                |(store, _)| save(store, &registry, ours.iter()),
                |(store, _)| load(store, &registry, count),
            )
            .entry_with(
                "fastanvil",
                their_file,
                |file| save_anvil(file.as_file(), &theirs),
                |file| load_anvil(file.path(), count),
            )
            .entry_with(
                "ours, on all cores",
                our_file,
                |(store, _)| {
                    store
                        .write(&registry, |save| {
                            placed.chunks(256).try_for_each(|batch| save.put_all(batch))
                        })
                        .unwrap()
                },
                |(store, _)| load(store, &registry, count),
            )
            .target("fastanvil", 3.0)
            .run();
    }
    if let Some(race) = Race::named("store/load") {
        let (store, folder) = new_store();
        let (world, region) = (folder.path().join("world"), NamedTempFile::new().unwrap());
        save(&store, &registry, ours.iter());
        save_anvil(region.as_file(), &theirs);
        drop(store);
        // Both open their file, which for ours means verifying all of it.
        race.per(count, "chunk")
            .budget(Duration::from_secs(3))
            .entry("ours", || load(&Store::open_read_only(&world).unwrap(), &registry, count))
            .entry("fastanvil", || load_anvil(region.path(), count))
            .target("fastanvil", 5.0)
            .run();
    }
}

fn size() {
    if !harness::section("store/size") {
        return;
    }
    for file in region_files() {
        let (registry, (mut store, folder)) = (Registry::new(), new_store());
        let Ok(import) = Import::read(&file, &registry) else {
            continue;
        };
        store
            .write(&registry, |save| {
                import.chunks.iter().try_for_each(|(&pos, chunk)| save.put(pos, chunk))
            })
            .unwrap();
        store.compact().unwrap();
        drop(store);
        let [ours, theirs] = [&folder.path().join("world"), &file]
            .map(|path| fs::metadata(path).unwrap().len() as f64);
        let label =
            format!("{} ({} chunks)", file.file_stem().unwrap().display(), import.chunks.len());
        harness::at_most(&label, ours / theirs, 1.0);
    }
}

/// Ten times the chunks should cost the same for each. The tenth allowed is for noise.
fn scale() {
    if !harness::section("store/scale") {
        return;
    }
    let registry = Registry::new();
    let terrain = Terrain::new(1, Meadow::new(&registry).unwrap());
    let chunks: Vec<_> = (0..1000).map(|index| terrain.chunk(place(index))).collect();
    let costs = |count: usize| {
        let (mut store, folder) = new_store();
        let (path, start) = (folder.path().join("world"), Instant::now());
        save(&store, &registry, chunks.iter().cycle().take(count));
        let saved = start.elapsed();
        store.compact().unwrap();
        drop(store);
        let start = Instant::now();
        load(&Store::open_read_only(&path).unwrap(), &registry, count);
        let [save, load] = [saved, start.elapsed()].map(|time| time.as_secs_f64() * 1e6);
        [save, load, fs::metadata(path).unwrap().len() as f64].map(|total| total / count as f64)
    };
    let mut least = [[f64::MAX; 3]; 2];
    for _ in 0..7 {
        for (least, count) in least.iter_mut().zip([4_000, 40_000]) {
            least.iter_mut().zip(costs(count)).for_each(|(least, cost)| *least = least.min(cost));
        }
    }
    for (index, (what, unit)) in
        [("save", "µs"), ("open and load", "µs"), ("size", "bytes")].into_iter().enumerate()
    {
        let [small, large] = least.map(|costs| costs[index]);
        harness::figure(&format!("{what}, one of 4,000"), small, unit);
        harness::at_most(&format!("{what}, 40,000 against 4,000"), large / small, 1.1);
    }
}
