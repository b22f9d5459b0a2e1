//! Palettes, and the saved form of a section.

use proptest::prelude::*;
use voxel::{BlockId, Bounds, Chunk, ChunkPos, Section};

use crate::{KINDS, config, encoded, id, identity, world_of};

/// `kinds` blocks at random in every `sparseness`-th layer, so that each form comes up.
fn noise(seed: u64, kinds: usize, sparseness: usize) -> [BlockId; Section::VOLUME] {
    let mut random = fastrand::Rng::with_seed(seed);
    std::array::from_fn(|at| id(if at / 256 % sparseness == 0 { random.usize(..kinds) } else { 0 }))
}

proptest! {
    #![proptest_config(config(40))]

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
            assert_eq!(Section::decode(&mut rest, &identity(kinds)).unwrap().to_blocks(), blocks);
            assert_eq!(rest, [9]);
        }
    }
}

#[test]
fn noise_takes_little_more_than_its_bits() {
    for bits in 1..=8 {
        let size = Section::from_blocks(&noise(2, 1 << bits, 1)).resident_bytes();
        assert!(size <= 512 * bits + (2 << bits) + 8, "{size} bytes for {bits} bits");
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
    assert_eq!(merged.resident_bytes(), Section::from_blocks(&expected).resident_bytes());
    assert!(Section::from_palette(&palette[..4], &indices).is_err());

    // Two saved names may have become one block.
    let saved = encoded(&Section::from_blocks(&indices.map(BlockId::from_raw)));
    let mut chunk = Chunk::new();
    chunk.set_section(0, Section::decode(&mut &saved[..], &palette).unwrap()).unwrap();
    let mut world = world_of(10);
    world.insert_chunk(ChunkPos::new(0, 0), chunk).unwrap();
    world.replace(Bounds::WORLD, id(7), id(9)).unwrap();
    let not_air = expected.iter().filter(|block| !block.is_air()).count() as u64;
    assert_eq!(world.counts(Bounds::WORLD), [(id(9), not_air)].into());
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

/// Saved worlds hold these bytes, so they must mean the same in every release.
#[test]
fn the_bytes_are_as_the_manual_says() {
    let palette = [id(5), id(6), id(7)];
    let decode = |bytes: &[u8]| Section::decode(&mut &bytes[..], &palette).unwrap().to_blocks();
    assert_eq!(decode(&[0, 2, 0]), [id(7); 4096]);

    // Brick 1 is all entry 1. Brick 4 has two planes, and its cell 17 uses slot 2.
    let mut descriptors = [0; 64];
    (descriptors[1], descriptors[4]) = (1, 250);
    let planes = [0, 1_u64 << 17].map(u64::to_le_bytes);
    let bricks =
        [&[1, 2, 0, 0, 1, 0, 2, 0][..], &descriptors, planes.as_flattened(), &[0, 0, 2, 0]];
    let mut expected = [id(5); 4096];
    Bounds::new([4, 0, 0], [7, 3, 3])
        .positions()
        .for_each(|pos| expected[Section::index(pos)] = id(6));
    expected[256 + 4 * 16 + 1] = id(7);
    assert_eq!(decode(&bricks.concat()), expected);

    let flat = [&[2, 1, 2, 0, 0, 0][..], &[0b10; 512]].concat();
    assert_eq!(decode(&flat), std::array::from_fn(|at| id(if at % 8 == 1 { 5 } else { 7 })));
    let dense = [vec![3], [0, 0, 1, 0].repeat(2048)].concat();
    assert_eq!(decode(&dense), std::array::from_fn(|at| id(5 + at % 2)));
}

#[test]
fn scattered_edits_of_ever_more_kinds_read_back() {
    let mut random = fastrand::Rng::with_seed(5);
    for kinds in [2, 12, 16, 17, 300] {
        let mut blocks = [BlockId::from_raw(1); Section::VOLUME];
        blocks[..1500].fill(BlockId::from_raw(0x8001));
        let mut section = Section::from_blocks(&blocks);
        for edit in 0..900 {
            let index = random.usize(..Section::VOLUME);
            let block = BlockId::from_raw(random.u16(..kinds.min(2 + edit / 3)));
            assert_eq!(section.set(Section::position(index), block), blocks[index]);
            blocks[index] = block;
            assert!(edit % 30 != 0 || section.to_blocks() == blocks);
        }
    }
}
