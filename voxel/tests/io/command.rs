//! The `voxel` command, as a user runs it.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use serde_json::{Value, json};
use voxel::ChunkPos;
use voxel::store::Store;

use crate::support::*;
use crate::{damage, models, regions};

impl Scratch {
    fn run(&self, line: &str) -> Result<String, String> {
        let output = Command::new(env!("CARGO_BIN_EXE_voxel"))
            .args(line.split(' '))
            .current_dir(self.path(""))
            .output()
            .unwrap();
        let [out, error] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8(bytes).unwrap().trim().to_owned());
        match output.status.code() {
            Some(0) if error.is_empty() => Ok(out),
            Some(1 | 2) if out.is_empty() => Err(error),
            code => panic!("`{line}` ended with {code:?}: {out}{error}"),
        }
    }

    fn stats(&self, source: &str) -> Value {
        serde_json::from_str(&self.run(&format!("stats {source} --json")).unwrap()).unwrap()
    }
}

fn with_files() -> Scratch {
    let scratch = Scratch::new();
    scratch.file(
        "region/r.-1.-1.mca",
        &regions::region(&[regions::modern_chunk(-1, -1), regions::modern_chunk(-2, -1)]),
    );
    scratch.file("region/r.0.0.mca", &regions::region(&[regions::modern_chunk(0, 0)]));
    scratch.file("region/r.5.5.mca", &[]);
    scratch.file("axes.vox", &models::axes_file());
    scratch
}

#[test]
fn a_folder_and_the_world_imported_from_it_read_alike() {
    let scratch = with_files();
    assert_mentions(
        scratch.run("import w region").unwrap(),
        &["created w", "3 chunk columns", "left out", "biomes", "mobs"],
    );
    for source in ["region", "w"] {
        let stats = scratch.stats(source);
        assert_eq!(stats["chunk_columns"], 3);
        assert_eq!(
            stats["blocks"],
            json!({"minecraft:stone": 3 * 4096, "minecraft:wheat": 3 * 4096})
        );
        assert_eq!(stats["tile_entities"], json!({"minecraft:chest": 3}));
        assert!(stats["resident_bytes"].as_u64() > Some(3 * 512));
        assert_eq!(
            scratch.run(&format!("get {source} -14 -16 -16")).unwrap(),
            "minecraft:wheat[age=1,n=2]"
        );
        assert_eq!(scratch.run(&format!("get {source} 0 16 0")).unwrap(), "air");
        assert_eq!(scratch.run(&format!("get {source} 999 0 0")).unwrap(), "air");
        assert_mentions(
            scratch.run(&format!("stats {source}")).unwrap(),
            &["12,288  minecraft:stone"],
        );
    }
    assert_mentions(scratch.run("check w").unwrap(), &["sound", "3 chunk"]);
}

#[test]
fn fills_and_models_keep_what_is_around_them() {
    let scratch = with_files();
    scratch.run("import w region axes.vox").unwrap();
    assert_mentions(
        scratch.run("fill w 3 4 5 -1 4 4 log[b=1,a=2]").unwrap(),
        &["10 blocks", "removed 1 tile"],
    );
    scratch.run("fill w 9 9 9 9 9 900 minecraft:air").unwrap();
    assert_eq!(scratch.run("get w -1 4 4").unwrap(), "log[a=2,b=1]");
    let stats = scratch.stats("w");
    assert_eq!(stats["blocks"]["minecraft:stone"], 3 * 4096 - 3 - 8 - 7);
    assert_eq!(
        [
            &stats["blocks"]["vox:ff0000"],
            &stats["tile_entities"]["minecraft:chest"],
            &stats["chunk_columns"]
        ],
        [1, 2, 4]
    );
}

#[test]
fn generating_again_keeps_edits_and_the_seed() {
    let scratch = Scratch::new();
    scratch.run("generate w --seed -5 --radius 0").unwrap();
    scratch.run("fill w 0 0 0 0 0 0 gold").unwrap();
    assert_mentions(scratch.run("generate w --radius 1").unwrap(), &["generated 8 "]);
    assert_mentions(scratch.run("generate w --seed 6 --radius 2").unwrap_err(), &["seed", "not 6"]);
    assert_eq!(scratch.run("get w 0 0 0").unwrap(), "gold");
    assert_eq!(scratch.stats("w")["chunk_columns"], 9);
}

#[test]
fn a_command_that_fails_saves_nothing() {
    let scratch = with_files();
    scratch.file("bad.mca", b"cut");
    scratch.file("bad.vox", b"VOX cut");
    assert_mentions(scratch.run("import w bad.mca").unwrap_err(), &["bad.mca"]);
    assert_mentions(scratch.run("import w region bad.vox").unwrap_err(), &["bad.vox"]);
    assert!(!scratch.path("w").exists());

    scratch.run("import w axes.vox").unwrap();
    let before = scratch.stats("w");
    for (line, cause) in [
        ("import w region bad.vox", "bad.vox"),
        ("import w region absent.mca", "absent.mca"),
        ("import axes.vox w", "the order is"),
        ("import axes.vox region", "not a saved world"),
        ("fill w 0 0 0 0 5000 0 stone", "outside the world"),
        ("fill w -999999 0 -999999 999999 0 999999 stone", "split it"),
        ("fill w 0 0 0 0 0 0 log[axis", "not a block's name"),
        ("generate w --radius 100000", "512"),
        ("get w 0 0 -2147483648", "outside the world"),
        ("map axes.vox w", "not a picture"),
        ("check absent", "absent"),
    ] {
        assert_mentions(scratch.run(line).unwrap_err(), &[cause]);
    }
    assert_eq!(scratch.stats("w"), before);
    assert_eq!(fs::read(scratch.path("axes.vox")).unwrap(), models::axes_file());
}

#[test]
fn an_open_a_damaged_and_an_emptied_world_are_refused() {
    let scratch = with_files();
    scratch.run("import w region").unwrap();
    let store = Store::open(scratch.path("w")).unwrap();
    for line in ["stats w", "fill w 0 0 0 0 0 0 air"] {
        assert_mentions(scratch.run(line).unwrap_err(), &["w: ", "already open"]);
    }
    drop(store);

    damage::spoil(&scratch.path("w"), ChunkPos::new(0, 0));
    scratch.run("generate w --radius 0").unwrap();
    for line in ["check w", "stats w", "get w 0 0 0", "fill w 0 0 0 0 0 0 air", "import w axes.vox"]
    {
        assert_mentions(scratch.run(line).unwrap_err(), &["w: chunk (0, 0) is damaged"]);
    }

    scratch.file("w", b"");
    for line in ["check w", "stats w", "generate w"] {
        assert_mentions(scratch.run(line).unwrap_err(), &["w: "]);
    }
}

#[test]
fn a_map_shows_the_top_blocks_and_scales_a_wide_world_down() {
    let scratch = with_files();
    let draw = |source: &str| {
        scratch.run(&format!("map {source} out.png")).unwrap();
        let mut png = png::Decoder::new(Cursor::new(fs::read(scratch.path("out.png")).unwrap()))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        (png.next_frame(&mut pixels).unwrap().width, pixels.as_chunks::<4>().0.to_vec())
    };
    let (width, pixels) = draw("axes.vox");
    assert_eq!(width, 16);
    assert_eq!(
        [0, 2 * 16, 2 * 16 + 2].map(|at| pixels[at]),
        [[0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 0, 255]]
    );
    assert_eq!(pixels[1][3], 0);

    scratch.run("fill w -1073741824 0 0 -1073741824 0 0 stone").unwrap();
    scratch.run("fill w 1073741823 0 0 1073741823 0 0 stone").unwrap();
    let (width, pixels) = draw("w");
    assert_eq!((width, pixels[0][3], pixels[8191][3]), (8192, 255, 255));
}

#[test]
fn light_is_computed_across_chunks() {
    let scratch = Scratch::new();
    for line in ["-20 0 -20 20 9 20 stone", "-9 4 0 9 4 0 air", "-3 4 0 -3 4 0 minecraft:torch"] {
        scratch.run(&format!("fill w {line}")).unwrap();
    }
    for (place, light) in
        [("2 4 0", "0 9"), ("2 10 0", "15 0"), ("18 -50 0", "12 0"), ("999 0 0", "15 0")]
    {
        assert_eq!(scratch.run(&format!("get w {place} --light")).unwrap(), light);
    }
}
