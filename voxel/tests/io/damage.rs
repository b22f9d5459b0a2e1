//! Flipped bits and truncation in a closed world.

use std::fs;
use std::path::Path;

use voxel::store::redb::{Database, TableDefinition};
use voxel::store::{Store, StoreError, Values};
use voxel::{ChunkPos, World};

use crate::support::*;

/// Two saves, so that falling back to the first would show.
fn saved_world(path: &Path) -> World {
    let (mut store, mut world) = (Store::open(path).unwrap(), empty_world());
    for save in 0..2 {
        for x in 0..4 {
            world
                .insert_chunk(ChunkPos::new(x, save), noisy_chunk(world.registry(), 4, x as u64))
                .unwrap();
        }
        store.save(&mut world, Values::new().with("save", &save)).unwrap();
    }
    store.compact().unwrap();
    world
}

/// Whether the file was refused. If it was not, everything in it must be right.
fn is_refused(path: &Path, bytes: &[u8], writable: bool, expected: &World) -> bool {
    fs::write(path, bytes).unwrap();
    let read = || {
        let store = if writable { Store::open(path) } else { Store::open_read_only(path) }?;
        assert_eq!(store.value("save")?, Some(1));
        assert_eq!(store.positions()?.len(), expected.chunks().len());
        for (pos, chunk) in expected.chunks() {
            assert!(store.chunk(pos, expected.registry())?.as_ref() == Some(chunk));
        }
        Ok::<_, StoreError>(())
    };
    read().map_err(|error| assert_mentions(error, &["damaged"])).is_err()
}

fn flip(bits: impl FnOnce(usize) -> Vec<usize>) {
    let scratch = Scratch::new();
    let path = scratch.path("a");
    let world = saved_world(&path);
    let bytes = fs::read(&path).unwrap();
    assert!(!is_refused(&path, &bytes, true, &world));
    let refused = bits(bytes.len() * 8).into_iter().enumerate().filter(|&(round, bit)| {
        println!("bit {bit}");
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        is_refused(&path, &bytes, round % 7 == 0, &world)
    });
    assert!(refused.count() > 100);
}

#[test]
fn a_flipped_bit_gives_the_right_world_or_an_error() {
    // All of the header's first fields, which no checksum covers, and a sample of the rest.
    flip(|len| {
        (0..32 * 8).chain((32 * 8..320 * 8).step_by(13)).chain((0..len).step_by(1009)).collect()
    });
}

#[test]
#[ignore = "slow: run with --release after updating redb"]
fn a_flip_in_any_byte_gives_the_right_world_or_an_error() {
    // Every bit of the header seven times, so that each meets a writable open too.
    flip(|len| (0..320 * 8 * 7).map(|n| n / 7).chain((0..len).step_by(7)).collect());
}

#[test]
fn a_truncated_world_is_an_error() {
    let scratch = Scratch::new();
    let path = scratch.path("a");
    let world = saved_world(&path);
    let bytes = fs::read(&path).unwrap();
    for len in (0..bytes.len()).step_by(2048).chain([1, 8, 9, 100, 319, 320, bytes.len() - 1]) {
        for writable in [false, true] {
            assert!(is_refused(&path, &bytes[..len], writable, &world), "cut to {len}");
        }
    }
}

/// Overwrites the start of a chunk in a way that the database's own checksums cannot notice.
pub fn spoil(path: &Path, pos: ChunkPos) {
    let database = Database::open(path).unwrap();
    let write = database.begin_write().unwrap();
    let table = TableDefinition::<(i32, i32, u32), &[u8]>::new("chunks");
    write.open_table(table).unwrap().insert((pos.x, pos.z, 0), &b"spoilt"[..]).unwrap();
    write.commit().unwrap();
}

#[test]
fn a_damaged_chunk_is_named_and_the_others_still_read() {
    let scratch = Scratch::new();
    let path = scratch.path("a");
    let world = saved_world(&path);
    spoil(&path, ChunkPos::new(2, 1));
    let store = Store::open(&path).unwrap();
    let [fault] = &store.check(|_, _| {}).unwrap()[..] else { panic!("one chunk is damaged") };
    assert_mentions(fault, &["chunk (2, 1) is damaged"]);
    assert_mentions(store.load_all(&mut empty_world()).unwrap_err(), &["chunk (2, 1) is damaged"]);
    assert!(store.chunk(ChunkPos::new(2, 0), world.registry()).unwrap().is_some());
}
