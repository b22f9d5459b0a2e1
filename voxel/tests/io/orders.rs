//! Generating, inserting, loading, saving and backing up, in any order and with several files.

use std::fs;
use std::time::Duration;

use voxel::store::{Store, StoreError, Values};
use voxel::stream::Streamer;
use voxel::terrain::{Canvas, Terrain};
use voxel::{Bounds, Chunk, ChunkPos, Error, IVec3, World, ivec3};

use crate::disk::Disk;
use crate::stream::at;
use crate::support::*;

const HOUSE: IVec3 = ivec3(48, 5, 0);
const HOUR: Duration = Duration::from_secs(3600);

/// Six chunks in a row, of which the fourth has the house.
fn strip() -> Bounds {
    Bounds::new([0; 3], [95, 0, 0])
}

/// One pebble in each chunk.
fn terrain(world: &World) -> Terrain {
    let pebble = world.registry().intern("pebble").unwrap();
    Terrain::new(7, move |canvas: &mut Canvas| canvas.set(canvas.bounds().min(), pebble))
}

fn save(store: &Store, world: &mut World) -> Result<(), StoreError> {
    store.save(world, Values::new())
}

fn reloaded(store: &Store) -> World {
    let mut world = empty_world();
    store.load_all(&mut world).unwrap();
    world
}

/// A world that is an hour old, and has only the house.
fn with_house(store: Store) -> Store {
    let mut world = empty_world();
    put(&mut world, HOUSE, "house");
    world.update(HOUR);
    save(&store, &mut world).unwrap();
    store
}

#[test]
fn generating_fills_the_gaps_around_what_is_saved_in_any_order_of_calls() {
    for order in 0..4_usize.pow(3) {
        let (store, mut world) = (with_house(Disk::default().store()), empty_world());
        let (terrain, calls) = (terrain(&world), [order % 4, order / 4 % 4, order / 16]);
        world.update(Duration::from_millis(16));
        for call in calls.into_iter().chain([0, 3]) {
            match call {
                0 => terrain.generate(&mut world, strip()).unwrap(),
                1 => store.load(&mut world, Bounds::new([0; 3], [0; 3])).unwrap(),
                2 => store.load_all(&mut world).unwrap(),
                _ => save(&store, &mut world).unwrap(),
            }
        }
        let saved = reloaded(&store);
        assert_eq!((name(&saved, HOUSE), counts(&saved)["pebble"]), ("house", 5), "{calls:?}");
        assert_eq!(saved.time(), HOUR);
    }
}

#[test]
fn a_streamer_puts_saved_chunks_in_the_place_of_generated_ones() {
    let mut world = empty_world();
    let terrain = terrain(&world);
    terrain.generate(&mut world, strip()).unwrap();
    let store = with_house(Disk::default().store());
    let mut streamer = Streamer::new(&mut world, store, terrain.clone()).unwrap();
    assert_eq!((name(&world, HOUSE), world.time()), ("house", HOUR));

    // Nor does generating replace a chunk that has left and is still waiting for the disk.
    put(&mut world, [1, 1, 1], "tent");
    streamer.settle(&mut world, at(50, 0)).unwrap();
    terrain.generate(&mut world, strip()).unwrap();
    streamer.flush(&mut world, Values::new()).unwrap();
    let saved = reloaded(streamer.store());
    assert_eq!([name(&saved, HOUSE), name(&saved, [1, 1, 1])], ["house", "tent"]);
}

#[test]
fn a_chunk_replaces_a_saved_one_that_was_never_loaded_only_on_request() {
    let pos = ChunkPos::of(HOUSE);
    for keeps_saved in [true, false] {
        let (store, mut world) = (with_house(Disk::default().store()), empty_world());
        terrain(&world).generate(&mut world, strip()).unwrap();
        put(&mut world, HOUSE, "tent");
        assert_mentions(store.load_all(&mut world).unwrap_err(), &["(3, 0)", "`remove_chunk`"]);
        assert_mentions(save(&store, &mut world).unwrap_err(), &["`overwrite_saved`"]);
        if keeps_saved {
            world.remove_chunk(pos);
        } else {
            world.overwrite_saved(pos);
        }
        save(&store, &mut world).unwrap();
        assert_eq!(name(&reloaded(&store), HOUSE), if keeps_saved { "house" } else { "tent" });
    }

    let (store, mut world) = (with_house(Disk::default().store()), empty_world());
    let mut streamer = Streamer::new(&mut world, store, None).unwrap();
    let both = [(ChunkPos::new(0, 0), Chunk::new()), (pos, Chunk::new())];
    assert_eq!(world.insert_chunks(both.clone()), Err(Error::WouldReplaceSaved(pos)));
    assert_eq!(world.chunks().len(), 0);
    world.overwrite_saved(pos);
    world.insert_chunks(both).unwrap();
    streamer.flush(&mut world, Values::new()).unwrap();
    assert_eq!(name(&reloaded(streamer.store()), HOUSE), "air");
}

#[test]
fn each_file_gets_all_that_it_lacks_even_if_it_is_a_copy_or_was_put_back() {
    let scratch = Scratch::new();
    let [main, copy, second, old] = ["main", "copy", "second", "old"].map(|it| scratch.path(it));
    drop(with_house(Store::open(&main).unwrap()));
    let mut world = loaded(&main);
    fs::copy(&main, &copy).unwrap();
    fs::copy(&main, &old).unwrap();

    let mut dice = fastrand::Rng::with_seed(1);
    for step in 0..24 {
        put(&mut world, [16 * dice.i32(0..6), step, 1], "gold");
        if step == 12 {
            fs::copy(&old, &main).unwrap();
        }
        let path = [&main, &copy, &second][dice.usize(..3)];
        save(&Store::open(path).unwrap(), &mut world).unwrap();
        assert_eq!(counts(&loaded(path)), counts(&world), "step {step}");
    }
}

#[test]
fn a_world_is_not_saved_into_another() {
    let [first, second] = [(); 2].map(|()| with_house(Disk::default().store()));
    let mut world = reloaded(&first);
    put(&mut world, HOUSE, "tent");
    assert!(matches!(save(&second, &mut world), Err(StoreError::OtherWorld)));
    assert_eq!(name(&reloaded(&second), HOUSE), "house");
    second.load_all(&mut world).unwrap();
    save(&first, &mut world).unwrap();
    assert_eq!(name(&reloaded(&first), HOUSE), "tent");
}

#[test]
fn a_backup_holds_the_chunks_that_are_not_loaded_and_replaces_only_a_world() {
    let scratch = Scratch::new();
    let (main, backup) = (scratch.path("main"), scratch.path("backup"));
    let mut stranger = empty_world();
    put(&mut stranger, [999, 0, 0], "ruin");
    save(&Store::open(&backup).unwrap(), &mut stranger).unwrap();

    let (store, mut world) = (with_house(Store::open(&main).unwrap()), empty_world());
    store.load(&mut world, Bounds::new([0; 3], [0; 3])).unwrap();
    put(&mut world, [0, 0, 0], "tent");
    store.backup(&mut world, Values::new().with("score", &1), &backup).unwrap();
    assert_eq!(counts(&loaded(&backup)), [("house".into(), 1), ("tent".into(), 1)].into());
    assert_eq!(Store::open(&backup).unwrap().value("score").unwrap(), Some(1));

    let notes = scratch.file("notes", b"not a world");
    assert!(matches!(store.copy_to(&notes), Err(StoreError::NotAWorld)));
    assert!(matches!(store.copy_to(&main), Err(StoreError::InUse)));
    assert_eq!(fs::read(notes).unwrap(), b"not a world");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn readers_share_the_file_of_a_killed_writer_and_leave_it_as_it_is() {
    let scratch = Scratch::new();
    let _writer = with_house(Store::open(scratch.path("open")).unwrap());
    // A copy of an open file is what a kill leaves.
    let before = fs::read(scratch.path("open")).unwrap();
    let path = scratch.file("killed", &before);
    let readers = [(); 4].map(|()| Store::open_read_only(&path).unwrap());
    assert!(readers.iter().all(|reader| name(&reloaded(reader), HOUSE) == "house"));
    assert!(matches!(Store::open(&path), Err(StoreError::InUse)));
    assert!(matches!(save(&readers[0], &mut empty_world()), Err(StoreError::ReadOnly)));
    drop(readers);
    assert!(fs::read(&path).unwrap() == before);
    assert_eq!(name(&reloaded(&Store::open(&path).unwrap()), HOUSE), "house");
}
