//! Light, against the values that Minecraft stored in the regions of `../shared/worlds`.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};
use std::path::Path;

use fastnbt::ByteArray;
use serde::Deserialize;
use voxel::import::{self, Import};
use voxel::{Bounds, ChunkPos, Registry, Section, World};

const MINECRAFT_1_16: i32 = 2566;

#[derive(Deserialize)]
struct Stored {
    #[serde(rename = "DataVersion", default)]
    version: i32,
    #[serde(rename = "Level")]
    level: Option<Box<Stored>>,
    #[serde(rename = "xPos", default)]
    x: i32,
    #[serde(rename = "zPos", default)]
    z: i32,
    #[serde(rename = "Status", default)]
    status: String,
    #[serde(default, alias = "Sections")]
    sections: Vec<StoredSection>,
}

#[derive(Deserialize)]
struct StoredSection {
    #[serde(rename = "Y")]
    y: i32,
    #[serde(rename = "SkyLight")]
    sky: Option<ByteArray>,
    #[serde(rename = "BlockLight")]
    block: Option<ByteArray>,
}

fn finished_chunks(path: &Path) -> HashMap<ChunkPos, Stored> {
    let mut region =
        fastanvil::Region::from_stream(Cursor::new(std::fs::read(path).unwrap())).unwrap();
    let chunks =
        region.iter().map(|chunk| fastnbt::from_bytes::<Stored>(&chunk.unwrap().data).unwrap());
    let recent = chunks.filter(|chunk| chunk.version >= MINECRAFT_1_16);
    let bodies = recent.map(|mut chunk| chunk.level.take().map_or(chunk, |level| *level));
    let finished = bodies.filter(|chunk| chunk.status.ends_with("full"));
    finished.map(|chunk| (ChunkPos::new(chunk.x, chunk.z), chunk)).collect()
}

#[test]
fn light_is_the_games_own() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/worlds");
    let Ok(files) = import::files(folder) else {
        // Not `eprintln!`, which the test harness hides when a test passes.
        _ = writeln!(std::io::stderr(), "skipped Minecraft's light: there is no ../shared/worlds");
        return;
    };
    let mut failed = Vec::new();
    let mut compared = 0;
    for file in files {
        let stored = finished_chunks(&file);
        let is_interior =
            |pos: &ChunkPos| pos.bounds().grown(1).chunks().all(|it| stored.contains_key(&it));
        if !stored.keys().any(is_interior) {
            continue;
        }
        let mut world = World::new(Registry::new());
        Import::read(&file, world.registry()).unwrap().add_to(&mut world).unwrap();
        world.set_lit(true);

        let (mut cells, mut wrong) = (0, BTreeMap::new());
        for (pos, chunk) in stored.iter().filter(|(pos, _)| is_interior(pos)) {
            let has_light = chunk.sections.iter().any(|it| it.sky.is_some() || it.block.is_some());
            let top = chunk.sections.iter().filter(|it| it.sky.is_some()).map(|it| it.y).max();
            let lowest = 16 * world.chunk(*pos).unwrap().sections().next().unwrap().0;
            for section in chunk.sections.iter().filter(|it| has_light && 16 * it.y >= lowest) {
                for cell in Bounds::of_section(pos.section(section.y)).positions() {
                    if world.properties(cell).opaque {
                        continue;
                    }
                    let index = Section::index(cell);
                    let level =
                        |nibbles: &ByteArray| nibbles[index / 2] as u8 >> (index % 2 * 4) & 15;
                    let ours = world.light(cell).unwrap();
                    // The game leaves out sections that are dark, and the open sky.
                    let sky = section
                        .sky
                        .as_ref()
                        .map_or(if Some(section.y) > top { 15 } else { 0 }, level);
                    let block = section.block.as_ref().map_or(0, level);
                    cells += 1;
                    if (sky, block) != (ours.sky, ours.block) {
                        let kind = (
                            world.registry().kind(world.get(cell)),
                            sky.cmp(&ours.sky),
                            block.cmp(&ours.block),
                        );
                        wrong.entry(kind).or_insert((0, cell)).0 += 1;
                    }
                }
            }
        }
        let misses: u64 = wrong.values().map(|(count, _)| count).sum();
        println!("{}: {misses} of {cells} cells differ: {wrong:?}", file.display());
        failed.extend((misses * 10_000 > cells * 2).then_some(file));
        compared += cells;
    }
    assert!(failed.is_empty() && compared > 0, "{failed:?}");
}
