//! A world, held to a flat array under random edits.

use std::collections::BTreeMap;

use proptest::prelude::*;
use voxel::{BlockId, Bounds, Chunk, IVec3, Section, World};

use crate::{KINDS, config, encoded, id, identity, region, world_of};

#[derive(Clone, Debug)]
enum Edit {
    Set(IVec3, usize),
    Scatter { within: Bounds, kinds: usize, count: usize, seed: u64 },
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
        assert_eq!(world.set(pos, block).unwrap().block, std::mem::replace(flat.at(pos), block))
    };
    match *edit {
        Edit::Set(pos, block) => set(pos, id(block)),
        Edit::Scatter { within, kinds, count, seed } => {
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
    blocks.iter().for_each(|&(_, block)| *counts.entry(block).or_default() += 1);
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
}
