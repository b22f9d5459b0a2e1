//! Saving and loading.

use std::fs;

use voxel::store::redb::{Database, TableDefinition};
use voxel::store::{FORMAT, Store, StoreError, Values};
use voxel::{Bounds, ChunkPos, Error, Properties, Registry, World, ivec3};

use crate::support::*;

const HOME: ChunkPos = ChunkPos::new(0, 0);

#[test]
fn blocks_are_saved_by_name_whatever_the_registry() {
    let scratch = Scratch::new();
    let path = scratch.path("a.world");
    let names = ["stone", "door[hinge=open,power=off]", "moss"];
    let mut world = empty_world();
    (0..).zip(names).for_each(|(x, block)| put(&mut world, [x, -1, 0], block));
    Store::open(&path).unwrap().save(&mut world, Values::new()).unwrap();

    // Reordered, with a new block, and without the door. Then the chunk is saved again.
    let registry = Registry::new();
    let ids =
        ["new", "moss", "stone"].map(|name| registry.add(name, Properties::solid([0; 3])).unwrap());
    let (mut world, store) = (World::new(registry), Store::open(&path).unwrap());
    store.load_all(&mut world).unwrap();
    assert_eq!([world.get(ivec3(2, -1, 0)), world.get(ivec3(0, -1, 0))], ids[1..]);
    put(&mut world, [3, -1, 0], "new");
    store.save(&mut world, Values::new()).unwrap();
    drop(store);

    let world = loaded(&path);
    assert_eq!([0, 1, 2].map(|x| name(&world, [x, -1, 0])), names);
    assert_eq!(world.dirty_chunks().count(), 0);
}

#[test]
fn values_stay_until_replaced_and_a_wrong_type_is_named() {
    let scratch = Scratch::new();
    let (store, mut world) = (Store::open(scratch.path("a")).unwrap(), empty_world());
    store.save(&mut world, Values::new().with("format", "mine").with("score", &1)).unwrap();
    store.save(&mut world, Values::new().with("score", &2)).unwrap();
    assert_eq!(store.value("format").unwrap(), Some("mine".to_owned()));
    assert_eq!(store.value("score").unwrap(), Some(2));
    assert_eq!(store.value::<i32>("absent").unwrap(), None);
    assert_mentions(store.value::<String>("score").unwrap_err(), &["`score`", "expected string"]);
}

#[test]
fn a_save_that_fails_leaves_no_trace() {
    let scratch = Scratch::new();
    let (store, mut world) = (Store::open(scratch.path("a")).unwrap(), empty_world());
    put(&mut world, [0, 0, 0], "stone");
    let too_deep =
        (0..300).fold(serde_json::json!(0), |inner, _| serde_json::Value::Array(vec![inner]));
    assert_mentions(
        store.save(&mut world, Values::new().with("deep", &too_deep)).unwrap_err(),
        &["`deep`", "nested"],
    );
    assert!(world.is_dirty(HOME));
    assert_eq!(store.positions().unwrap(), []);
}

#[test]
fn writing_to_a_chunk_that_is_saved_but_not_loaded_never_replaces_it() {
    let scratch = Scratch::new();
    let (store, mut world) = (Store::open(scratch.path("a")).unwrap(), empty_world());
    put(&mut world, [0, 0, 0], "gold");
    store.save(&mut world, Values::new()).unwrap();

    world.remove_chunk(HOME);
    for mut world in [world, empty_world()] {
        put(&mut world, [1, 0, 0], "stone");
        assert!(matches!(
            store.save(&mut world, Values::new()),
            Err(StoreError::NeverLoaded(HOME))
        ));
    }

    let mut world = empty_world();
    store.load(&mut world, ChunkPos::new(2, 0).bounds()).unwrap();
    put(&mut world, [16, 0, 0], "stone");
    assert_eq!(
        world.set(ivec3(1, 0, 0), world.get(ivec3(16, 0, 0))).unwrap_err(),
        Error::NotLoaded(HOME)
    );
    store.save(&mut world, Values::new()).unwrap();
    store.load(&mut world, Bounds::new([0; 3], [0; 3])).unwrap();
    assert_eq!(name(&world, [0, 0, 0]), "gold");
}

#[test]
fn a_loaded_world_saved_to_another_file_is_all_there() {
    let scratch = Scratch::new();
    let mut world = empty_world();
    put(&mut world, [0, 0, 0], "gold");
    for path in [scratch.path("a"), scratch.path("b")] {
        Store::open(&path).unwrap().save(&mut world, Values::new()).unwrap();
        assert_eq!(name(&loaded(&path), [0, 0, 0]), "gold");
    }
}

#[test]
fn rewrites_do_not_grow_the_file_and_leave_nothing_of_a_longer_chunk() {
    let scratch = Scratch::new();
    let (store, mut world) = (Store::open(scratch.path("a")).unwrap(), empty_world());
    let chunks = [200, 2, 20].map(|kinds| noisy_chunk(world.registry(), kinds, 1));
    let sizes: Vec<_> = (chunks.iter().cycle().take(150))
        .map(|chunk| {
            world.insert_chunk(HOME, chunk.clone()).unwrap();
            store.save(&mut world, Values::new()).unwrap();
            assert_eq!(store.chunk(HOME, world.registry()).unwrap().as_ref(), Some(chunk));
            fs::metadata(scratch.path("a")).unwrap().len()
        })
        .collect();
    assert!(sizes[30..].iter().max() <= sizes[..30].iter().max(), "{sizes:?}");
}

#[test]
fn a_world_has_one_writer_or_any_number_of_readers() {
    let scratch = Scratch::new();
    let path = scratch.path("a");
    let writer = Store::open(&path).unwrap();
    assert!(matches!(Store::open(&path), Err(StoreError::InUse)));
    assert!(matches!(Store::open_read_only(&path), Err(StoreError::InUse)));
    drop(writer);

    let before = fs::read(&path).unwrap();
    let readers = [(); 2].map(|()| Store::open_read_only(&path).unwrap());
    assert!(matches!(Store::open(&path), Err(StoreError::InUse)));
    assert!(matches!(
        readers[0].save(&mut empty_world(), Values::new()),
        Err(StoreError::ReadOnly)
    ));
    drop(readers);
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn newer_and_foreign_files_are_refused_and_stay_untouched() {
    let scratch = Scratch::new();
    let database = |name, table| {
        let database = Database::create(scratch.path(name)).unwrap();
        let write = database.begin_write().unwrap();
        let table = TableDefinition::<&str, &[u8]>::new(table);
        write.open_table(table).unwrap().insert("format", &(FORMAT + 1).to_le_bytes()[..]).unwrap();
        write.commit().unwrap();
        scratch.path(name)
    };
    for (path, cause) in [
        (database("newer", "meta"), "has format 3, which is newer"),
        (database("other", "accounts"), "not a saved world"),
        (scratch.file("empty", b""), "not a saved world"),
        (scratch.file("text", &b"some text ".repeat(1000)), "not a saved world"),
    ] {
        let before = fs::read(&path).unwrap();
        assert_mentions(Store::open(&path).unwrap_err(), &[cause]);
        assert_mentions(Store::open_read_only(&path).unwrap_err(), &[cause]);
        assert!(fs::read(&path).unwrap() == before);
    }
    assert!(Store::open_read_only(scratch.path("absent")).is_err());
    assert!(!scratch.path("absent").exists());
}
