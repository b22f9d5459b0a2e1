//! Files that Minecraft and MagicaVoxel wrote, against values from an independent reader.
//!
//! They are other projects' files, so they live beside the repository, in `../shared/worlds`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use voxel::import::{self, Import};
use voxel::store::{Store, Values};
use voxel::{ChunkPos, World, ivec3};

use crate::support::*;

#[derive(Deserialize)]
struct Expected {
    data_versions: Vec<i32>,
    chunk_count: usize,
    block_counts: BTreeMap<String, u64>,
    block_entity_counts: BTreeMap<String, u64>,
    block_entities: Vec<Sample>,
    samples: Vec<Sample>,
}

#[derive(Deserialize)]
struct Sample {
    x: i32,
    y: i32,
    z: i32,
    #[serde(alias = "block")]
    state: String,
    id: Option<String>,
}

fn folder(test: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/worlds");
    if !folder.is_dir() {
        // Not `eprintln!`, which the test harness hides when a test passes.
        _ = writeln!(std::io::stderr(), "skipped {test}: there is no ../shared/worlds");
        return None;
    }
    Some(folder)
}

fn imported(file: &Path) -> Result<World, import::ImportError> {
    let mut world = empty_world();
    Import::read(file, world.registry())?.add_to(&mut world).unwrap();
    Ok(world)
}

fn assert_as_expected(world: &World, expected: &Expected) {
    assert_eq!(world.chunks().len(), expected.chunk_count);
    let mut blocks = expected.block_counts.clone();
    blocks.remove("minecraft:air");
    assert_eq!(counts(world), blocks);

    let mut tiles = BTreeMap::new();
    for (_, tile) in world.chunks().flat_map(|(_, chunk)| chunk.tiles()) {
        *tiles.entry(tile.name.clone()).or_default() += 1;
    }
    assert_eq!(tiles, expected.block_entity_counts);

    for sample in expected.samples.iter().chain(&expected.block_entities) {
        let pos = ivec3(sample.x, sample.y, sample.z);
        assert_eq!(name(world, pos), sample.state.replace("minecraft:air", "air"), "at {pos}");
        if let Some(id) = &sample.id {
            let tile = world.chunk(ChunkPos::of(pos)).unwrap().tile(pos).unwrap();
            let nbt: BTreeMap<String, fastnbt::Value> = fastnbt::from_bytes(&tile.bytes).unwrap();
            assert_eq!((&tile.name, &nbt["x"]), (id, &fastnbt::Value::Int(pos.x)));
        }
    }
}

#[test]
fn regions_give_their_expected_values_before_and_after_a_save() {
    let Some(folder) = folder("real regions") else {
        return;
    };
    let scratch = Scratch::new();
    for (index, file) in import::files(&folder).unwrap().iter().enumerate() {
        println!("{}", file.display());
        let expected: Expected =
            serde_json::from_slice(&fs::read(file.with_extension("expected.json")).unwrap())
                .unwrap();
        if expected.data_versions == [1343] {
            assert_mentions(imported(file).unwrap_err(), &["Minecraft 1.12.2", "1343"]);
            continue;
        }
        let mut world = imported(file).unwrap();
        assert_as_expected(&world, &expected);

        let path = scratch.path(&index.to_string());
        let mut store = Store::open(&path).unwrap();
        store.save(&mut world, Values::new()).unwrap();
        store.compact().unwrap();
        drop(store);
        assert_as_expected(&loaded(&path), &expected);
    }
}

#[test]
fn models_give_their_voxels() {
    let Some(folder) = folder("real models") else {
        return;
    };
    // The scene of `axes.vox` shows each of its first three models three times.
    for (file, voxels) in [("axes.vox", 3 * (920 + 1640 + 1480) + 332), ("placeholder.vox", 4)] {
        let world = imported(&folder.join(file)).unwrap();
        assert_eq!(counts(&world).values().sum::<u64>(), voxels, "{file}");
        assert!(counts(&world).keys().all(|name| name.starts_with("vox:") && name.len() == 10));
    }
}
