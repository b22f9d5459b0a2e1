//! The storage of blocks, held to a flat array and to mistakes that are easy to make.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use voxel::{
    BlockId, Bounds, Chunk, ChunkPos, Error, IVec3, Properties, Registry, Section, Tile, TileData,
    TileFormat, World, ivec3,
};

fn id(raw: usize) -> BlockId {
    BlockId::from_raw(raw as u16)
}

fn world_of(kinds: usize) -> World {
    let registry = Registry::new();
    for kind in 1..kinds {
        registry
            .add(&format!("block{kind}"), Properties::EMPTY)
            .unwrap();
    }
    World::new(registry)
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn encoded(section: &Section) -> Vec<u8> {
    let mut bytes = Vec::new();
    section.encode(&mut bytes, BlockId::raw);
    bytes
}

fn identity(kinds: usize) -> Vec<BlockId> {
    (0..kinds).map(id).collect()
}

/// `kinds` blocks at random in every `sparseness`-th layer, so that each form comes up.
fn noise(seed: u64, kinds: usize, sparseness: usize) -> [BlockId; Section::VOLUME] {
    let mut random = fastrand::Rng::with_seed(seed);
    std::array::from_fn(|at| {
        id(if at / 256 % sparseness == 0 {
            random.usize(..kinds)
        } else {
            0
        })
    })
}

const KINDS: usize = 600;

/// Crosses zero on each axis, and holds one whole section and parts of eleven.
fn region() -> Bounds {
    Bounds::new([-5, -18, -3], [15, 3, 17])
}

#[derive(Clone, Debug)]
enum Edit {
    Set(IVec3, usize),
    Scatter {
        within: Bounds,
        kinds: usize,
        count: usize,
        seed: u64,
    },
    Fill(Bounds, usize),
    Replace(Bounds, usize, usize),
    Compact,
    SaveAndLoad,
}

fn position() -> impl Strategy<Value = IVec3> {
    let along = |axis: usize| region().min()[axis]..=region().max()[axis];
    (along(0), along(1), along(2)).prop_map(IVec3::from)
}

fn bounds() -> impl Strategy<Value = Bounds> {
    prop_oneof![
        5 => (position(), position()).prop_map(|(a, b)| Bounds::new(a, b)),
        1 => (-16..0, -16..0).prop_map(|(a, b)| Bounds::new([0, a, 0], [15, b, 15])),
        1 => Just(region()),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    let block = || prop_oneof![4 => 0..4_usize, 1 => 0..KINDS];
    let kinds = prop::sample::select(vec![2, 3, 7, 20, 200, KINDS]);
    prop_oneof![
        2 => (position(), block()).prop_map(|(pos, block)| Edit::Set(pos, block)),
        4 => (bounds(), kinds, 1..4000_usize, any::<u64>())
            .prop_map(|(within, kinds, count, seed)| Edit::Scatter { within, kinds, count, seed }),
        3 => (bounds(), block()).prop_map(|(bounds, block)| Edit::Fill(bounds, block)),
        3 => (bounds(), block(), block()).prop_map(|(bounds, from, to)| Edit::Replace(bounds, from, to)),
        1 => Just(Edit::Compact),
        1 => Just(Edit::SaveAndLoad),
    ]
}

struct FlatArray(Vec<BlockId>);

impl FlatArray {
    fn at(&mut self, pos: IVec3) -> &mut BlockId {
        let pos = pos - region().min();
        &mut self.0[(pos.y * 1024 + pos.z * 32 + pos.x) as usize]
    }
}

fn apply(edit: &Edit, world: &mut World, flat: &mut FlatArray) {
    let mut set = |pos, block| {
        assert_eq!(
            world.set(pos, block).unwrap().block,
            std::mem::replace(flat.at(pos), block)
        )
    };
    match *edit {
        Edit::Set(pos, block) => set(pos, id(block)),
        Edit::Scatter {
            within,
            kinds,
            count,
            seed,
        } => {
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..count {
                let pos = [0, 1, 2].map(|axis| random.i32(within.min()[axis]..=within.max()[axis]));
                set(pos.into(), id(random.usize(..kinds)));
            }
        }
        Edit::Fill(bounds, block) => {
            world.fill(bounds, id(block)).unwrap();
            bounds.positions().for_each(|pos| *flat.at(pos) = id(block));
        }
        Edit::Replace(bounds, from, to) => {
            world.replace(bounds, id(from), id(to)).unwrap();
            for pos in bounds.positions() {
                if *flat.at(pos) == id(from) {
                    *flat.at(pos) = id(to);
                }
            }
        }
        Edit::Compact => world.compact(),
        Edit::SaveAndLoad => {
            for pos in region().chunks() {
                let mut chunk = Chunk::new();
                for (y, section) in world.snapshot(pos).unwrap_or_default().sections() {
                    let loaded = Section::decode(&mut &encoded(section)[..], &identity(KINDS));
                    chunk.set_section(y, loaded.unwrap()).unwrap();
                }
                world.insert_chunk(pos, chunk).unwrap();
            }
        }
    }
}

fn assert_reads_agree(world: &World, flat: &mut FlatArray, bounds: Bounds) {
    let mut blocks: Vec<_> = bounds.positions().map(|pos| (pos, *flat.at(pos))).collect();
    assert!(blocks.iter().all(|&(pos, block)| world.get(pos) == block));
    for block in [id(0), id(1)] {
        assert_eq!(
            world.count(bounds, block),
            blocks.iter().filter(|found| found.1 == block).count() as u64
        );
    }
    blocks.retain(|(_, block)| !block.is_air());

    let mut counts = BTreeMap::new();
    blocks
        .iter()
        .for_each(|&(_, block)| *counts.entry(block).or_default() += 1);
    assert_eq!(world.counts(bounds), counts);

    // The first few come through `next`, the rest through `fold`.
    let mut iterator = world.blocks(bounds);
    let mut listed: Vec<_> = std::iter::from_fn(|| iterator.next()).take(70).collect();
    iterator.for_each(|block| listed.push(block));
    listed.sort_unstable_by_key(|&(pos, _)| (pos.y, pos.z, pos.x));
    assert_eq!(listed, blocks);

    blocks.retain(|(_, block)| block.raw() % 2 == 0);
    assert_eq!(world.find(bounds, |block| block.raw() % 2 == 0), blocks);
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_world_agrees_with_a_flat_array(edits in prop::collection::vec((edit(), bounds()), 1..16)) {
        let (mut world, mut flat) = (world_of(KINDS), FlatArray(vec![BlockId::AIR; 1 << 15]));
        for (edit, read) in &edits {
            apply(edit, &mut world, &mut flat);
            assert_reads_agree(&world, &mut flat, *read);
        }
        assert_reads_agree(&world, &mut flat, region());
        prop_assert_eq!(world.counts(Bounds::WORLD), world.counts(region()));
    }

    #[test]
    fn damaged_bytes_give_an_error_or_a_usable_section(
        seed: u64,
        kinds in prop::sample::select(vec![1, 2, 5, 30, KINDS]),
        sparseness in prop::sample::select(vec![1, 16]),
    ) {
        let (bytes, palette) = (encoded(&Section::from_blocks(&noise(seed, kinds, sparseness))), identity(kinds));
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..20 {
            prop_assert!(Section::decode(&mut &bytes[..random.usize(..bytes.len())], &palette).is_err());
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len().min(200))] ^= 1 << random.u8(..8);
            if let Ok(mut section) = Section::decode(&mut &damaged[..], &palette) {
                section.set(Section::position(random.usize(..4096)), id(0));
                prop_assert!(section.to_blocks().iter().all(|block| block.index() < kinds));
            }
        }
    }
}

#[test]
fn every_form_gives_back_its_blocks_and_is_no_larger_than_a_flat_array() {
    for kinds in [1, 2, 3, 5, 9, 16, 17, 64, 128, 248, 249, 256, 257, KINDS] {
        for sparseness in [1, 4, 16] {
            let blocks = noise(1, kinds, sparseness);
            let section = Section::from_blocks(&blocks);
            assert!((0..4096).all(|at| section.get(Section::position(at)) == blocks[at]));
            assert!(section.resident_bytes() <= 8192);

            let bytes = [encoded(&section), vec![9]].concat();
            let mut rest = &bytes[..];
            assert_eq!(
                Section::decode(&mut rest, &identity(kinds))
                    .unwrap()
                    .to_blocks(),
                blocks
            );
            assert_eq!(rest, [9]);
        }
    }
}

#[test]
fn noise_takes_little_more_than_its_bits() {
    for bits in 1..=8 {
        let size = Section::from_blocks(&noise(2, 1 << bits, 1)).resident_bytes();
        assert!(
            size <= 512 * bits + (2 << bits) + 8,
            "{size} bytes for {bits} bits"
        );
    }
}

#[test]
fn the_set_that_grows_a_palette_is_written_at_the_new_width() {
    let brick: Vec<_> = Bounds::new([4, 4, 4], [7, 7, 7]).positions().collect();
    let mut section = Section::default();
    let mut expected = section.to_blocks();
    for (count, &pos) in brick.iter().enumerate() {
        section.set(pos, id(count + 1));
        expected[Section::index(pos)] = id(count + 1);
        assert_eq!(section.get(pos), id(count + 1));
        assert_eq!(section.to_blocks(), expected);
    }
}

#[test]
fn endless_edits_drop_dead_entries_and_keep_live_ones() {
    let mut expected = noise(3, 3, 16);
    let mut section = Section::from_blocks(&expected);
    for round in 0..30_000 {
        section.set(Section::position(round % 5), id(round + 3));
        expected[round % 5] = id(round + 3);
        assert!(section.resident_bytes() < 3000);
    }
    assert_eq!(section.to_blocks(), expected);
}

#[test]
fn duplicate_palette_entries_merge_and_entry_zero_need_not_be_air() {
    let palette = [id(7), id(0), id(7), id(9), id(0)];
    let indices = noise(4, 5, 8).map(BlockId::raw);
    let expected = indices.map(|index| palette[usize::from(index)]);
    let merged = Section::from_palette(&palette, &indices).unwrap();
    assert_eq!(merged.to_blocks(), expected);
    assert_eq!(
        merged.resident_bytes(),
        Section::from_blocks(&expected).resident_bytes()
    );
    assert!(Section::from_palette(&palette[..4], &indices).is_err());

    // Two saved names may have become one block.
    let saved = encoded(&Section::from_blocks(&indices.map(BlockId::from_raw)));
    let mut chunk = Chunk::new();
    chunk
        .set_section(0, Section::decode(&mut &saved[..], &palette).unwrap())
        .unwrap();
    let mut world = world_of(10);
    world.insert_chunk(ChunkPos::new(0, 0), chunk).unwrap();
    world.replace(Bounds::WORLD, id(7), id(9)).unwrap();
    let not_air = expected.iter().filter(|block| !block.is_air()).count() as u64;
    assert_eq!(world.counts(Bounds::WORLD), [(id(9), not_air)].into());
}

#[test]
fn more_states_than_an_id_holds_is_an_error() {
    let world = world_of(BlockId::LIMIT);
    let registry = world.registry();
    assert_eq!(
        registry.intern("one_more"),
        Err(Error::TooManyBlocks("one_more".into()))
    );
    assert_eq!(registry.intern("block65535"), Ok(id(65_535)));
    assert_eq!((registry.len(), registry.ids().count()), (65_536, 65_536));
    assert_eq!(registry.name(BlockId::AIR), "air");
}

#[test]
fn a_section_holds_4096_different_blocks() {
    let mut world = world_of(4097);
    for at in 0..4096 {
        world.set(Section::position(at), id(at + 1)).unwrap();
    }
    world.compact();
    assert!((0..4096).all(|at| world.get(Section::position(at)) == id(at + 1)));
    assert_eq!(world.counts(Bounds::WORLD).len(), 4096);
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
    assert_eq!(
        world.blocks(everything).collect::<Vec<_>>(),
        [(min, id(1)), (max, id(1))]
    );
    assert_eq!(world.count(everything, BlockId::AIR), u64::MAX);
    assert_eq!(
        world.fill(everything, id(1)).unwrap_err(),
        Error::OutOfRange(IVec3::MIN)
    );
    assert_eq!(
        world.fill(Bounds::WORLD, id(1)).unwrap_err(),
        Error::TooLarge(Bounds::WORLD)
    );
    assert!(
        world
            .insert_chunk(ChunkPos::new(1 << 28, 0), Chunk::new())
            .is_err()
    );
    world.fill(Bounds::WORLD, BlockId::AIR).unwrap();
    assert_eq!(world.blocks(everything).count(), 0);
}

#[test]
fn a_world_built_block_by_block_packs_itself() {
    let mut world = world_of(5);
    for pos in Bounds::new([0, 0, 0], [63, 31, 63]).positions() {
        world.set(pos, id(1 + usize::from(pos.y > 20))).unwrap();
    }
    assert!(
        world.resident_bytes() < 64 * 32 * 64 / 4,
        "{}",
        world.resident_bytes()
    );
}

#[test]
fn an_id_of_another_registry_is_refused() {
    let mut world = world_of(2);
    assert_eq!(
        world.set(IVec3::ZERO, id(2)).unwrap_err(),
        Error::UnknownBlock(id(2))
    );
    let mut chunk = Chunk::new();
    chunk.set(IVec3::ZERO, id(2)).unwrap();
    assert_eq!(
        world.insert_chunk(ChunkPos::new(0, 0), chunk),
        Err(Error::UnknownBlock(id(2)))
    );
}

#[test]
fn a_streamed_world_refuses_all_of_an_edit_that_leaves_the_loaded_chunks() {
    let mut world = world_of(2);
    world
        .insert_chunk(ChunkPos::new(0, 0), Chunk::new())
        .unwrap();
    world.set_streamed(true);
    let missing = Error::NotLoaded(ChunkPos::new(1, 0));
    assert_eq!(
        world
            .fill(Bounds::new([0, 0, 0], [16, 0, 0]), id(1))
            .unwrap_err(),
        missing
    );
    assert_eq!(
        world.set(ivec3(16, 0, 0), BlockId::AIR).unwrap_err(),
        missing
    );
    assert_eq!(
        (world.chunks().len(), world.count(Bounds::WORLD, id(1))),
        (1, 0)
    );
}

#[test]
fn only_a_change_after_the_snapshot_keeps_a_chunk_dirty() {
    let (mut world, pos) = (world_of(3), ChunkPos::new(0, 0));
    world.set(IVec3::ZERO, id(1)).unwrap();
    assert!(world.began_empty(pos));
    let snapshot = world.revision();
    world.set(IVec3::X, id(1)).unwrap();
    world.mark_saved(pos, snapshot);
    assert_eq!(world.dirty_chunks().collect::<Vec<_>>(), [pos]);

    world.mark_saved(pos, world.revision());
    world.set(IVec3::X, id(1)).unwrap();
    world
        .fill(Bounds::new(IVec3::ZERO, IVec3::X), id(1))
        .unwrap();
    world.replace(Bounds::WORLD, id(2), id(1)).unwrap();
    world.compact();
    assert!(!world.is_dirty(pos) && !world.began_empty(pos));
}

#[test]
fn an_imported_tile_entity_survives_a_change_of_state_and_is_handed_over_once() {
    let mut world = world_of(1);
    let [cold, lit] =
        ["oven[lit=false]", "oven[lit=true]"].map(|name| world.registry().intern(name).unwrap());
    let data = TileData {
        name: "oven".into(),
        format: TileFormat::Foreign,
        bytes: vec![1, 2],
    };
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
        matches!(world.set(a, BlockId::AIR).unwrap().tile, Some(Tile::Opaque(tile)) if tile == data)
    );
    let filled = world.fill(Bounds::new(a, b), BlockId::AIR).unwrap();
    assert!(matches!(&filled[..], [(pos, Tile::Opaque(tile))] if *pos == b && *tile == data));
    assert_eq!(world.chunk(ChunkPos::of(a)).unwrap().tiles().len(), 0);
}

#[test]
fn threads_read_a_world_and_add_names_together() {
    let mut world = world_of(2);
    world.fill(region(), id(1)).unwrap();
    let read = || {
        (
            world.count(Bounds::WORLD, id(1)),
            world.registry().intern("new[b=1,a=2]").unwrap(),
        )
    };
    std::thread::scope(|scope| {
        for thread in [scope.spawn(read), scope.spawn(read)] {
            assert_eq!(thread.join().unwrap(), (region().volume() as u64, id(2)));
        }
    });
}
