//! Coordinates, limits, dirty chunks and opaque tile entities.

use voxel::{BlockId, Bounds, Chunk, ChunkPos, Error, IVec3, Tile, TileData, TileFormat, ivec3};

use crate::{id, region, world_of};

#[test]
fn more_states_than_an_id_holds_is_an_error() {
    let world = world_of(BlockId::LIMIT);
    let registry = world.registry();
    assert_eq!(registry.intern("one_more"), Err(Error::TooManyBlocks("one_more".into())));
    assert_eq!(registry.intern("block65535"), Ok(id(65_535)));
    assert_eq!((registry.len(), registry.ids().count()), (65_536, 65_536));
    assert_eq!(registry.name(BlockId::AIR), "air");
}

#[test]
fn negative_coordinates_round_down() {
    let chunks = [-17, -16, -1, 0, 15, 16].map(|x| ChunkPos::of(ivec3(x, 0, x)));
    assert_eq!(chunks, [-2, -1, -1, 0, 0, 1].map(|x| ChunkPos::new(x, x)));
}

#[test]
fn the_ends_of_the_range_work_or_are_refused() {
    let mut world = world_of(2);
    let (min, max) = (Bounds::WORLD.min(), Bounds::WORLD.max());
    world.set(min, id(1)).unwrap();
    world.fill(Bounds::new(max, max), id(1)).unwrap();
    let beyond = IVec3::AXES
        .into_iter()
        .flat_map(|axis| [min - axis, max + axis, axis * i32::MIN, axis * i32::MAX]);
    for pos in beyond {
        assert_eq!(world.set(pos, id(1)).unwrap_err(), Error::OutOfRange(pos));
        assert_eq!(world.get(pos), BlockId::AIR);
    }
    let everything = Bounds::new(IVec3::MIN, IVec3::MAX);
    assert_eq!(world.blocks(everything).collect::<Vec<_>>(), [(min, id(1)), (max, id(1))]);
    assert_eq!(world.count(everything, BlockId::AIR), u64::MAX);
    assert_eq!(world.fill(everything, id(1)).unwrap_err(), Error::OutOfRange(IVec3::MIN));
    assert_eq!(world.fill(Bounds::WORLD, id(1)).unwrap_err(), Error::TooLarge(Bounds::WORLD));
    let wide = Bounds::new([0; 3], [1 << 24, 0, 0]);
    let wider = Bounds::new([0; 3], [1 << 26, 0, 0]);
    assert_eq!(world.fill(wider, id(1)).unwrap_err(), Error::TooLarge(wider));
    assert_eq!(world.copy(wide).unwrap_err(), Error::TooManyChunks(wide));
    assert!(world.insert_chunk(ChunkPos::new(1 << 28, 0), Chunk::new()).is_err());
    world.fill(Bounds::WORLD, BlockId::AIR).unwrap();
    assert_eq!(world.blocks(everything).count(), 0);
}

#[test]
fn a_world_built_block_by_block_packs_itself() {
    let mut world = world_of(5);
    for pos in Bounds::new([0, 0, 0], [63, 31, 63]).positions() {
        world.set(pos, id(1 + usize::from(pos.y > 20))).unwrap();
    }
    assert!(world.resident_bytes() < 64 * 32 * 64 / 4, "{}", world.resident_bytes());
}

#[test]
fn an_id_of_another_registry_is_refused() {
    let mut world = world_of(2);
    assert_eq!(world.set(IVec3::ZERO, id(2)).unwrap_err(), Error::UnknownBlock(id(2)));
    let mut chunk = Chunk::new();
    chunk.set(IVec3::ZERO, id(2)).unwrap();
    assert_eq!(world.insert_chunk(ChunkPos::new(0, 0), chunk), Err(Error::UnknownBlock(id(2))));
}

#[test]
fn a_streamed_world_refuses_all_of_an_edit_that_leaves_the_loaded_chunks() {
    let mut world = world_of(2);
    world.insert_chunk(ChunkPos::new(0, 0), Chunk::new()).unwrap();
    world.set_streamed(true);
    let missing = Error::NotLoaded(ChunkPos::new(1, 0));
    assert_eq!(world.fill(Bounds::new([0, 0, 0], [16, 0, 0]), id(1)).unwrap_err(), missing);
    assert_eq!(world.set(ivec3(16, 0, 0), BlockId::AIR).unwrap_err(), missing);
    assert_eq!((world.chunks().len(), world.count(Bounds::WORLD, id(1))), (1, 0));
}

#[test]
fn only_a_change_after_the_snapshot_keeps_a_chunk_dirty() {
    let (mut world, pos) = (world_of(3), ChunkPos::new(0, 0));
    world.set(IVec3::ZERO, id(1)).unwrap();
    let snapshot = world.revision();
    world.set(IVec3::X, id(1)).unwrap();
    world.mark_saved(pos, snapshot);
    assert_eq!(world.dirty_chunks().collect::<Vec<_>>(), [pos]);

    world.mark_saved(pos, world.revision());
    world.set(IVec3::X, id(1)).unwrap();
    world.fill(Bounds::new(IVec3::ZERO, IVec3::X), id(1)).unwrap();
    world.replace(Bounds::WORLD, id(2), id(1)).unwrap();
    world.compact();
    assert!(!world.is_dirty(pos));
}

#[test]
fn an_imported_tile_entity_survives_a_change_of_state_and_is_handed_over_once() {
    let mut world = world_of(1);
    let [cold, lit] =
        ["oven[lit=false]", "oven[lit=true]"].map(|name| world.registry().intern(name).unwrap());
    let data = TileData { name: "oven".into(), format: TileFormat::Foreign, bytes: vec![1, 2] };
    let (a, b) = (ivec3(-1, 5, -1), ivec3(-2, 5, -1));
    let mut chunk = Chunk::new();
    for pos in [a, b] {
        chunk.set(pos, cold).unwrap();
        chunk.set_tile(pos, data.clone());
    }
    world.insert_chunk(ChunkPos::of(a), chunk).unwrap();

    assert!(world.set(a, lit).unwrap().tile.is_none());
    assert!(world.fill(Bounds::new(a, b), lit).unwrap().is_empty());
    assert!(
        matches!(world.set(a, BlockId::AIR).unwrap().tile, Some(Tile::Opaque(tile)) if *tile == data)
    );
    let filled = world.fill(Bounds::new(a, b), BlockId::AIR).unwrap();
    assert!(matches!(&filled[..], [(pos, Tile::Opaque(tile))] if *pos == b && **tile == data));
    assert_eq!(world.chunk(ChunkPos::of(a)).unwrap().tiles().len(), 0);
}

#[test]
fn threads_read_a_world_and_add_names_together() {
    let mut world = world_of(2);
    world.fill(region(), id(1)).unwrap();
    let read =
        || (world.count(Bounds::WORLD, id(1)), world.registry().intern("new[b=1,a=2]").unwrap());
    std::thread::scope(|scope| {
        for thread in [scope.spawn(read), scope.spawn(read)] {
            assert_eq!(thread.join().unwrap(), (region().volume() as u64, id(2)));
        }
    });
}
