//! Minecraft regions that the tests write.

use std::io::{Cursor, Write};

use fastanvil::{CompressionScheme, Region};
use fastnbt::{LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use voxel::import::{self, Import};
use voxel::{Bounds, ChunkPos, IVec3, Registry, Section, World, ivec3};

use crate::support::*;

/// A section whose block number `n` is state `n % states`, written bit by bit.
fn section(states: usize, padded: bool) -> (Vec<Value>, LongArray) {
    let palette = (0..states)
        .map(|n| nbt!({"Name": "minecraft:wheat", "Properties": {"n": n.to_string(), "age": "1"}}));
    let bits = (4..).find(|bits| states <= 1 << bits).unwrap();
    let (mut words, mut bit) = (Vec::new(), 0);
    for index in 0..4096 {
        if padded && bit % 64 + bits > 64 {
            bit = usize::next_multiple_of(bit, 64);
        }
        for place in 0..bits {
            words.resize(bit / 64 + 1, 0);
            words[bit / 64] |= ((index % states) as i64 >> place & 1) << (bit % 64);
            bit += 1;
        }
    }
    (palette.collect(), LongArray::new(words))
}

/// A chunk of 1.21 with wheat from Y = -16, stone from Y = 0 and a chest's data.
pub fn modern_chunk(x: i32, z: i32) -> Vec<u8> {
    let (palette, data) = section(5, true);
    let chunk = nbt!({
        "DataVersion": 3953, "xPos": x, "zPos": z, "Status": "minecraft:full",
        "sections": [
            {"Y": -2_i8},
            {"Y": -1_i8, "block_states": {"palette": palette, "data": data}},
            {"Y": 0_i8, "block_states": {"palette": [{"Name": "minecraft:stone"}]}},
            {"Y": 1_i8, "block_states": {"palette": [{"Name": "minecraft:air"}]}},
        ],
        "block_entities": [{"id": "minecraft:chest", "x": x * 16 + 3, "y": 4, "z": z * 16 + 5, "Items": [{"count": 7}]}],
    });
    fastnbt::to_bytes(&chunk).unwrap()
}

fn region_of(chunks: impl IntoIterator<Item = (CompressionScheme, Vec<u8>)>) -> Vec<u8> {
    let mut region = Region::create(Cursor::new(Vec::new())).unwrap();
    for (index, (scheme, bytes)) in chunks.into_iter().enumerate() {
        region.write_compressed_chunk(index % 32, index / 32, scheme, &bytes).unwrap();
    }
    region.into_inner().unwrap().into_inner()
}

fn zlib(bytes: &[u8]) -> (CompressionScheme, Vec<u8>) {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    (CompressionScheme::Zlib, encoder.finish().unwrap())
}

pub fn region(chunks: &[Vec<u8>]) -> Vec<u8> {
    region_of(chunks.iter().map(|chunk| zlib(chunk)))
}

fn read(name: &str, bytes: &[u8]) -> Result<World, String> {
    let mut world = empty_world();
    let import = Import::read(Scratch::new().file(name, bytes), world.registry())
        .map_err(|error| error.to_string())?;
    import.add_to(&mut world).unwrap();
    Ok(world)
}

fn refusal(bytes: &[u8]) -> String {
    read("r.1.-1.mca", bytes).expect_err("the file was accepted")
}

#[test]
fn every_width_of_index_reads_in_every_layout() {
    for states in [2, 16, 17, 33, 65, 257, 4096] {
        for version in [1631, 2528, 2529, 2840, 3953] {
            let (palette, data) = section(states, version >= 2529);
            let chunk = match version {
                3953 => {
                    nbt!({"DataVersion": version, "xPos": -3, "zPos": 2, "sections": [{"Y": 1_i8, "block_states": {"palette": palette, "data": data}}]})
                }
                2840 => {
                    nbt!({"DataVersion": version, "Level": {"xPos": -3, "zPos": 2, "Sections": [{"Y": 1_i8, "block_states": {"palette": palette, "data": data}}]}})
                }
                _ => {
                    nbt!({"DataVersion": version, "Level": {"xPos": -3, "zPos": 2, "Sections": [{"Y": 1_i8, "Palette": palette, "BlockStates": data}]}})
                }
            };
            let world =
                read("renamed.bin", &region(&[fastnbt::to_bytes(&chunk).unwrap()])).unwrap();
            for pos in Bounds::of_section(ivec3(-3, 1, 2)).positions() {
                assert_eq!(
                    name(&world, pos),
                    format!("minecraft:wheat[age=1,n={}]", Section::index(pos) % states)
                );
            }
        }
    }
}

#[test]
fn every_compression_reads() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&modern_chunk(0, 0)).unwrap();
    let mut lz4 = Vec::new();
    lz4_java_wrc::Lz4BlockOutput::new(&mut lz4).write_all(&modern_chunk(3, 0)).unwrap();
    let file = region_of([
        (CompressionScheme::Gzip, gzip.finish().unwrap()),
        zlib(&modern_chunk(1, 0)),
        (CompressionScheme::Uncompressed, modern_chunk(2, 0)),
        (CompressionScheme::Lz4, lz4),
    ]);
    assert_eq!(counts(&read("r.0.0.mca", &file).unwrap())["minecraft:stone"], 4 * 4096);
}

#[test]
fn a_large_chunk_is_read_from_its_own_file() {
    let (scratch, registry) = (Scratch::new(), Registry::new());
    let mut file = region_of([(CompressionScheme::Zlib, Vec::new())]);
    file[8192 + 4] |= 0x80;
    let path = scratch.file("r.1.-1.mca", &file);
    assert_mentions(Import::read(&path, &registry).unwrap_err(), &["c.32.-32.mcc"]);
    scratch.file("c.32.-32.mcc", &zlib(&modern_chunk(32, -32)).1);
    assert!(Import::read(&path, &registry).unwrap().chunks.contains_key(&ChunkPos::new(32, -32)));
}

#[test]
fn a_tile_entity_keeps_its_bytes() {
    let chunk = modern_chunk(-1, -2);
    let world = read("r.-1.-1.mca", &region(std::slice::from_ref(&chunk))).unwrap();
    let pos = ivec3(-13, 4, -27);
    let tile = world.chunk(ChunkPos::of(pos)).unwrap().tile(pos).unwrap();
    let expected =
        nbt!({"id": "minecraft:chest", "x": -13, "y": 4, "z": -27, "Items": [{"count": 7}]});
    assert_eq!(fastnbt::from_bytes::<Value>(&tile.bytes).unwrap(), expected);
    assert!(chunk.windows(tile.bytes.len() - 3).any(|window| window == &tile.bytes[3..]));
    assert_eq!(name(&world, pos + IVec3::Y * 16), "air");
}

#[test]
fn empty_regions_unfinished_chunks_and_unpadded_ends_are_ordinary() {
    for file in [&[][..], &[0], &[0; 4096], &[0; 8192]] {
        assert_eq!(read("r.0.0.mca", file).unwrap().chunks().len(), 0);
    }
    let bare = nbt!({"DataVersion": 2566, "Level": {"xPos": 0, "zPos": 0, "Status": "structure_starts", "Entities": [{"id": "pig"}]}});
    let last = zlib(&modern_chunk(1, 0));
    let len = 3 * 4096 + 5 + last.1.len();
    let file = region_of([zlib(&fastnbt::to_bytes(&bare).unwrap()), last]);
    let import =
        Import::read(Scratch::new().file("r.0.0.mca", &file[..len]), &Registry::new()).unwrap();
    assert_eq!(import.chunks.len(), 2);
    assert!(import.left_out.iter().any(|item| item == ("mobs and other entities", 1)));
}

#[test]
fn a_folder_stands_for_its_regions() {
    let scratch = Scratch::new();
    let files =
        ["save/region/r.0.0.mca", "save/region/r.1.0.MCA"].map(|name| scratch.file(name, &[]));
    for other in ["save/region/._r.0.0.mca", "save/entities/r.0.0.mca", "notes/a.txt"] {
        scratch.file(other, b"other");
    }
    assert_eq!(import::files(scratch.path("save")).unwrap(), files);
    assert_eq!(import::files(scratch.path("save/region")).unwrap(), files);
    assert_mentions(import::files(scratch.path("notes")).unwrap_err(), &["notes", "no .mca"]);

    let others = ["save/DIM-1/region", "save/dimensions/mod/moon/region"];
    for folder in others {
        scratch.file(&format!("{folder}/r.0.0.mca"), &[]);
    }
    scratch.file("save/DIM1/data/raids.dat", &[]);
    assert_eq!(import::files(scratch.path("save")).unwrap(), files);
    assert_eq!(import::other_dimensions(scratch.path("save")), others.map(|it| scratch.path(it)));
}

#[test]
fn refusals_name_the_file_the_chunk_and_the_cause() {
    let good = region(&[modern_chunk(32, -32), modern_chunk(33, -32)]);
    assert_mentions(
        refusal(&good[..2 * 4096 + 20]),
        &["r.1.-1.mca", "chunk (32, -32)", "cut short"],
    );
    assert_mentions(refusal(&good[..5000]), &["r.1.-1.mca", "cut short"]);
    assert_mentions(
        refusal(&b"not a region. ".repeat(1000)),
        &["r.1.-1.mca", "chunk (", "no region"],
    );
    assert_mentions(read("a.txt", b"text").unwrap_err(), &["a.txt", "neither"]);
    assert_mentions(read("a.world", b"").unwrap_err(), &["a.world", "empty"]);
    let tar = [&[b'a'; 257][..], b"ustar"].concat();
    for archive in [&b"PK\x03\x04"[..], b"\x1f\x8b\x08", &tar] {
        assert_mentions(read("world", &[archive, &good].concat()).unwrap_err(), &["archive"]);
    }

    let (palette, _) = section(3, true);
    let with_data = |words: Vec<i64>| nbt!({"DataVersion": 3953, "xPos": 0, "zPos": 0, "sections": [{"Y": 2_i8, "block_states": {"palette": palette.clone(), "data": LongArray::new(words)}}]});
    for (chunk, cause) in [
        (nbt!({"DataVersion": 1343, "Level": {"xPos": 0, "zPos": 0}}), "Minecraft 1.12.2"),
        (nbt!({"Level": {"xPos": 0, "zPos": 0}}), "Minecraft 1.8 or earlier"),
        (nbt!({"DataVersion": 3953, "Entities": []}), "`region` folder"),
        (nbt!({"DataVersion": 3953, "xPos": i32::MAX, "zPos": 0}), "outside the world"),
        (
            nbt!({"DataVersion": 3953, "xPos": 0, "zPos": 0, "block_entities": vec![nbt!({}); 2000]}),
            "more than 1024 tile entities",
        ),
        (with_data(vec![0; 255]), "section 2: it has 255 words"),
        (with_data(vec![3; 256]), "palette"),
    ] {
        assert_mentions(
            refusal(&region(&[fastnbt::to_bytes(&chunk).unwrap()])),
            &["chunk (32, -32)", cause],
        );
    }
}

#[test]
fn false_sizes_and_depths_are_refused() {
    let list = |items: &[u8]| [&[10, 0, 0, 9, 0, 0], items].concat();
    assert_mentions(refusal(&region(&[list(&[9, 0, 0, 0, 1].repeat(100_000))])), &["512 levels"]);
    assert_mentions(refusal(&region(&[list(&[10, 0x7f, 0xff, 0xff, 0xff, 0])])), &["ends early"]);
    assert_mentions(refusal(&region(&[list(&[0, 0x7f, 0xff, 0xff, 0xff, 0])])), &["unknown tag"]);
    assert_mentions(refusal(&region(&[vec![0; 33 << 20]])), &["limit of 32 MiB"]);
    let lz4 = [&b"LZ4Block\x26"[..], &i32::MAX.to_le_bytes(), &[1; 8]].concat();
    assert_mentions(refusal(&region_of([(CompressionScheme::Lz4, lz4)])), &["ends early"]);
}

#[test]
fn no_damage_panics() {
    let file = region_of([(CompressionScheme::Uncompressed, modern_chunk(0, 0))]);
    let (mut dice, end) = (fastrand::Rng::with_seed(1), 8192 + modern_chunk(0, 0).len());
    let refused = (0..400).filter(|_| {
        let mut file = file.clone();
        (0..3).for_each(|_| file[dice.usize(8192..end)] = dice.u8(..16));
        read("r.0.0.mca", &file).is_err()
    });
    assert!(refused.count() > 100);
}

pub fn old_chunk(x: i32) -> Vec<u8> {
    fastnbt::to_bytes(&nbt!({"DataVersion": 1343, "Level": {"xPos": x, "zPos": 0}})).unwrap()
}

fn import_of(bytes: &[u8]) -> Import {
    Import::read(Scratch::new().file("renamed.mca", bytes), &Registry::new()).unwrap()
}

#[test]
fn every_spelling_of_a_palette_reads() {
    let log = nbt!({"id": "minecraft:oak_log", "properties": {"axis": "x"}});
    for (palette, second) in [
        (nbt!(["minecraft:air", "minecraft:oak_log"]), "minecraft:oak_log"),
        (nbt!([{"": "minecraft:air"}, log]), "minecraft:oak_log[axis=x]"),
        (nbt!([{"id": "minecraft:air"}, {"id": "minecraft:dirt", "new": 1}]), "minecraft:dirt"),
    ] {
        let states = nbt!({"palette": palette, "data": section(2, true).1});
        let sections = [nbt!({"Y": 0_i8, "block_states": states})];
        let chunk =
            nbt!({"DataVersion": 5023, "xPos": 0, "zPos": 0, "sections": sections.to_vec()});
        let world = read("r.0.0.mca", &region(&[fastnbt::to_bytes(&chunk).unwrap()])).unwrap();
        assert_eq!([name(&world, [0, 0, 0]), name(&world, [1, 0, 0])], ["air", second]);
    }
}

#[test]
fn an_old_or_damaged_chunk_costs_only_itself() {
    let old = import_of(&region(&[modern_chunk(32, 0), old_chunk(33), old_chunk(34)]));
    assert_eq!((old.chunks.len(), old.left_out.has_damage()), (1, false));
    assert_mentions(&old.left_out, &["2 chunks, at (33, 0), (34, 0)", "1.12.2"]);

    let good = region(&[modern_chunk(32, 0), modern_chunk(33, 0), modern_chunk(34, 0)]);
    let spoiled = |at: usize, bytes: &[u8]| {
        let mut file = good.clone();
        file[at..][..bytes.len()].copy_from_slice(bytes);
        file
    };
    for (file, cause) in [
        (good[..4 * 4096 + 20].to_vec(), "cut short"),
        (spoiled(4 * 4096, &[0; 5]), "blank"),
        (spoiled(4 * 4096 + 4, &[9]), "compression 9"),
        (spoiled(8, &good[..4]), "also claims"),
        (spoiled(8, &[0, 0, 1, 1]), "outside the file"),
    ] {
        let import = import_of(&file);
        assert_eq!(Vec::from_iter(import.chunks.keys().map(|pos| pos.x)), [32, 33]);
        assert!(import.left_out.has_damage());
        assert_mentions(&import.left_out, &["renamed.mca: chunk (34, 0)", cause]);
        let [unread] = import.left_out.unread() else { panic!("{}", import.left_out) };
        assert_eq!([34, 33, 2].map(|x| unread.may_hold(ChunkPos::new(x, 0))), [true, false, false]);
    }
}

#[test]
fn a_length_that_is_one_byte_short_or_too_long_reads() {
    for error in [-1, 100_000] {
        let mut file = region(&[modern_chunk(0, 0)]);
        let len = file[8192..].first_chunk_mut().unwrap();
        *len = (i32::from_be_bytes(*len) + error).to_be_bytes();
        assert_eq!(import_of(&file).chunks.len(), 1);
    }
}

#[test]
fn a_table_that_repeats_one_huge_chunk_is_refused() {
    let mut file = region(&[vec![0; 30 << 20]]);
    let entry = file[..4].repeat(1024);
    file[..4096].copy_from_slice(&entry);
    assert_mentions(refusal(&file), &["expands past the limit"]);
}
