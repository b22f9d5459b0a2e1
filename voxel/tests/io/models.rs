//! MagicaVoxel files that the tests write.

use voxel::import::Import;
use voxel::{Error, World};

use crate::support::*;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn part(id: &str, content: &[&[u8]]) -> Vec<u8> {
    let content = content.concat();
    [id.as_bytes(), &words(&[content.len() as u32, 0]), &content].concat()
}

fn dict(entries: &[(&str, &str)]) -> Vec<u8> {
    let texts = entries.iter().flat_map(|&(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [words(&[text.len() as u32]), text.into()].concat());
    words(&[entries.len() as u32]).into_iter().chain(texts).collect()
}

/// Colour 1 is red, 2 green and 3 blue.
fn file(parts: &[Vec<u8>]) -> Vec<u8> {
    let palette = part("RGBA", &[&[255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255], &[9; 253 * 4]]);
    let parts = [parts.concat(), palette].concat();
    [&b"VOX "[..], &words(&[150]), b"MAIN", &words(&[0, parts.len() as u32]), &parts].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [
        part("SIZE", &[&words(&size)]),
        part("XYZI", &[&words(&[voxels.len() as u32]), voxels.as_flattened()]),
    ]
    .concat()
}

/// Red, green and blue at the ends of X, Y and Z.
fn axes() -> Vec<u8> {
    model([3, 3, 3], &[[2, 0, 0, 1], [0, 2, 0, 2], [0, 0, 2, 3]])
}

pub fn axes_file() -> Vec<u8> {
    file(&[axes()])
}

fn transform(id: u32, child: u32, layer: u32, frame: &[(&str, &str)]) -> Vec<u8> {
    part("nTRN", &[&words(&[id, 0, child, u32::MAX, layer, 1]), &dict(frame)])
}

fn group(id: u32, children: &[u32]) -> Vec<u8> {
    part("nGRP", &[&words(&[id, 0, children.len() as u32]), &words(children)])
}

fn shape(id: u32, model: u32) -> Vec<u8> {
    part("nSHP", &[&words(&[id, 0, 1, model, 0])])
}

fn add(world: &mut World, bytes: &[u8]) -> Result<String, String> {
    let import = Import::read(Scratch::new().file("a.vox", bytes), world.registry())
        .map_err(|error| error.to_string())?;
    let left_out = import.left_out.to_string();
    import.add_to(world).map_err(|error| error.to_string())?;
    Ok(left_out)
}

#[track_caller]
fn assert_axes_at(parts: &[Vec<u8>], places: [[i32; 3]; 3]) {
    let mut world = empty_world();
    add(&mut world, &file(parts)).unwrap();
    assert_eq!(places.map(|pos| name(&world, pos)), ["vox:ff0000", "vox:00ff00", "vox:0000ff"]);
    assert_eq!(counts(&world).values().sum::<u64>(), 3);
}

#[test]
fn z_becomes_up_without_mirroring() {
    assert_axes_at(&[axes()], [[2, 0, 2], [0, 0, 0], [0, 2, 2]]);
}

#[test]
fn the_tile_entity_that_a_model_replaces_is_handed_over() {
    let (mut world, mut chunk, at) = (empty_world(), voxel::Chunk::new(), [2, 0, 2].into());
    let format = voxel::TileFormat::Foreign;
    chunk.set(at, world.registry().intern("chest").unwrap()).unwrap();
    chunk.set_tile(at, voxel::TileData { name: "chest".into(), format, bytes: vec![1] });
    world.insert_chunk(Default::default(), chunk).unwrap();
    add(&mut world, &file(&[axes()])).unwrap();
    assert!(matches!(world.update(Default::default())[..], [(pos, _)] if pos == at));
}

#[test]
fn a_scene_places_a_model_by_its_middle() {
    let parts = [axes(), transform(0, 1, 0, &[("_t", "100 -20 7")]), shape(1, 0)];
    assert_axes_at(&parts, [[101, 6, 20], [99, 6, 18], [99, 8, 20]]);
}

#[test]
fn a_groups_rotation_turns_its_childrens_places_too() {
    // 17 is a quarter turn about Z, from X towards Y. The nodes are not in the order of their ids.
    let parts = [
        axes(),
        shape(9, 0),
        transform(5, 9, 0, &[("_t", "10 0 0")]),
        group(1, &[5]),
        transform(0, 1, 0, &[("_r", "17")]),
    ];
    assert_axes_at(&parts, [[0, -1, -12], [-2, -1, -10], [0, 1, -10]]);
}

#[test]
fn hidden_layers_and_later_frames_are_left_out_and_reported() {
    let layer = part("LAYR", &[&words(&[4]), &dict(&[("_hidden", "1")]), &words(&[u32::MAX])]);
    let mut world = empty_world();
    assert_eq!(
        add(&mut world, &file(&[axes(), layer, transform(0, 1, 4, &[]), shape(1, 0)])).unwrap(),
        "hidden objects: 1"
    );
    assert_eq!(world.chunks().len(), 0);
    assert_mentions(add(&mut world, &file(&[axes(), axes()])).unwrap(), &["frames", ": 1"]);
}

#[test]
fn a_models_air_leaves_the_world_as_it_is() {
    let mut world = empty_world();
    put(&mut world, [1, 1, 1], "stone");
    add(&mut world, &axes_file()).unwrap();
    assert_eq!([name(&world, [1, 1, 1]), name(&world, [0, 0, 0])], ["stone", "vox:00ff00"]);
}

#[test]
fn a_model_that_reaches_an_unloaded_chunk_adds_nothing() {
    let mut world = empty_world();
    put(&mut world, [1, 1, 1], "stone");
    world.set_streamed(true);
    let wide = file(&[model([20, 1, 1], &[[0, 0, 0, 1], [19, 0, 0, 1]])]);
    assert_eq!(
        add(&mut world, &wide),
        Err(Error::NotLoaded(voxel::ChunkPos::new(1, 0)).to_string())
    );
    assert_eq!(name(&world, [0, 0, 0]), "air");
}

#[test]
fn bad_scenes_and_false_sizes_are_refused() {
    let doubling = (0..40)
        .map(|id| group(id, &[id + 1, id + 1]))
        .chain([shape(40, 0)])
        .collect::<Vec<_>>()
        .concat();
    let large = model([100, 100, 10], &[[0, 0, 0, 1]; 100_000]);
    let ends = (0..1200).map(|n| {
        transform(
            n + 2,
            1,
            0,
            &[("_t", &format!("{} 0 {}", n / 2 * 16, ["-4000", "4000"][n as usize % 2]))],
        )
    });
    let tall = [ends.collect::<Vec<_>>().concat(), group(0, &Vec::from_iter(2..1202)), shape(1, 0)]
        .concat();
    for (parts, cause) in [
        (vec![axes(), tall], "262144 sections"),
        (vec![axes(), transform(0, 0, 0, &[])], "contains itself"),
        (vec![axes(), doubling], "1000000 nodes"),
        (vec![large, group(0, &[1; 2000]), shape(1, 0)], "200000000 voxels"),
        (vec![axes(), transform(0, 7, 0, &[])], "lacks node 7"),
        (vec![axes(), shape(0, 3)], "model 3"),
        (vec![axes(), transform(0, 1, 0, &[("_r", "0")]), shape(1, 0)], "rotation"),
        (
            vec![axes(), transform(0, 1, 0, &[("_t", "0 0 2147483647")]), shape(1, 0)],
            "outside the world",
        ),
        (vec![model([u32::MAX; 3], &[])], "limit"),
        (
            vec![part("SIZE", &[&words(&[1; 3])]), part("XYZI", &[&words(&[u32::MAX])])],
            "claims more",
        ),
    ] {
        assert_mentions(add(&mut empty_world(), &file(&parts)).unwrap_err(), &["a.vox", cause]);
    }
}

#[test]
fn every_truncation_is_refused_and_no_damage_panics() {
    let whole = file(&[
        axes(),
        transform(0, 1, 0, &[("_t", "1 2 3"), ("_r", "17")]),
        group(1, &[2]),
        shape(2, 0),
    ]);
    for at in 0..whole.len() - 1000 {
        assert!(add(&mut empty_world(), &whole[..at]).is_err(), "cut at {at}");
        for byte in [0, 0xff] {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            _ = add(&mut empty_world(), &damaged);
        }
    }
}

fn dot(colour: u8) -> Vec<u8> {
    model([1; 3], &[[0, 0, 0, colour]])
}

/// The names of the blocks that a file gives.
fn colours(bytes: &[u8]) -> Vec<String> {
    let mut world = empty_world();
    add(&mut world, bytes).unwrap();
    counts(&world).into_keys().collect()
}

#[test]
fn the_version_says_which_of_two_overlapping_models_shows() {
    let mut bytes = file(&[dot(1), dot(3), group(0, &[1, 2]), shape(1, 0), shape(2, 1)]);
    assert_eq!(colours(&bytes), ["vox:0000ff"]);
    bytes[4] = 200;
    assert_eq!(colours(&bytes), ["vox:ff0000"]);
}

#[test]
fn colour_zero_is_empty_and_a_missing_palette_is_the_editors() {
    assert_eq!(colours(&file(&[model([1; 3], &[[0, 0, 0, 2], [0, 0, 0, 0]])])), ["vox:00ff00"]);
    for (colour, name) in [(2, "vox:ffffcc"), (216, "vox:ee0000"), (255, "vox:111111")] {
        let bytes = [&b"VOX "[..], &words(&[150]), &part("MAIN", &[]), &dot(colour)].concat();
        assert_eq!(colours(&bytes), [name]);
    }
}

#[test]
fn odd_names_and_padding_do_not_matter() {
    let name = [&words(&[1, 5])[..], b"_name", &words(&[2]), &[0xca, 0xf7]].concat();
    let named = part("nTRN", &[&words(&[0]), &name, &words(&[1, u32::MAX, 0, 1, 0])]);
    let bytes = [file(&[dot(1), named, shape(1, 0)]), vec![0; 7]].concat();
    assert_eq!(colours(&bytes), ["vox:ff0000"]);
}

#[test]
fn a_model_in_unknown_parts_is_reported_and_keeps_its_number() {
    let packed = [part("SIZE", &[&words(&[1; 3])]), part("TDCZ", &[&[1; 20]])].concat();
    let alone = file(std::slice::from_ref(&packed));
    assert_mentions(add(&mut empty_world(), &alone).unwrap_err(), &["TDCZ"]);
    assert_mentions(add(&mut empty_world(), &file(&[])).unwrap_err(), &["no model"]);

    let mixed = file(&[packed, dot(2), group(0, &[1, 2]), shape(1, 0), shape(2, 1)]);
    assert_eq!(colours(&mixed), ["vox:00ff00"]);
    assert_mentions(add(&mut empty_world(), &mixed).unwrap(), &["no `XYZI` part: 1"]);
}
