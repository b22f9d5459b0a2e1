//! Biomes, and the meadow's rules.

use voxel::terrain::{Canvas, Field, Meadow, Seed, Terrain};
use voxel::{BlockId, Bounds, ChunkPos, Error, IVec3, World, ivec3};

use crate::support::*;

/// With seed 7, this has crags and forest.
fn area() -> Bounds {
    Bounds::new([-48, 0, -48], [47, 127, 47])
}

fn meadow(seed: u64, area: Bounds) -> (World, Meadow) {
    let mut world = empty_world();
    let meadow = Meadow::new(world.registry()).unwrap();
    Terrain::new(seed, meadow.clone()).generate(&mut world, area).unwrap();
    (world, meadow)
}

#[test]
fn a_seed_gives_one_world_in_any_order_on_any_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let (world, biome) = pool.install(|| meadow(7, area()));
    let (same, other) = (Terrain::new(7, biome.clone()), Terrain::new(8, biome));
    let mut positions: Vec<_> = area().chunks().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut positions);
    for pos in positions {
        assert_eq!(world.chunk(pos), Some(&same.chunk(pos)));
    }
    assert_ne!(same.chunk(ChunkPos::new(0, 0)), other.chunk(ChunkPos::new(0, 0)));
}

/// Saved worlds go on generating at their edges, so a change here would leave seams in them.
#[test]
fn a_seed_gives_the_same_world_in_every_release() {
    let counts: Vec<_> = counts(&meadow(7, area()).0)
        .into_iter()
        .map(|(name, count)| format!("{name} {count}"))
        .collect();
    assert_eq!(
        counts.join(", "),
        "apple 30, dirt 27757, grass 9260, leaves 1468, log 140, orange 40, ore 26994, \
         stone 512892, tall_weed 298, weed 602"
    );
}

#[test]
fn grass_and_three_dirt_lie_under_all_air_overhangs_included() {
    let (world, Meadow { blocks, .. }) = meadow(7, area());
    let mut under_overhangs = 0;
    for column in Bounds::new(area().min(), area().max().with_y(0)).positions() {
        let (mut depth, mut surfaces) = (0, 0);
        for pos in (0..128).rev().map(|y| column.with_y(y)) {
            let block = world.get(pos);
            if [blocks.grass, blocks.dirt, blocks.stone].contains(&block) {
                let expected = [blocks.grass, blocks.dirt, blocks.dirt, blocks.dirt, blocks.stone]
                    [depth.min(4)];
                assert_eq!(block, expected, "at {pos}");
                surfaces += usize::from(depth == 0);
                depth += 1;
            } else if block != blocks.ore {
                depth = 0;
            }
        }
        under_overhangs += surfaces - 1;
    }
    assert!(under_overhangs > 0);
}

#[test]
fn plants_stand_on_grass_and_trees_are_whole_across_borders() {
    let (world, Meadow { blocks, .. }) = meadow(7, area());
    let mut crossing = 0;
    for pos in Bounds::new([-46, 40, -46], [45, 126, 45]).positions() {
        let [below, block, above] = [-1, 0, 1].map(|dy| world.get(pos + IVec3::Y * dy));
        if block == blocks.weed || block == blocks.tall_weed {
            assert!(
                below == blocks.grass || [block, below] == [blocks.tall_weed; 2],
                "weed at {pos}"
            );
        } else if block == blocks.apple || block == blocks.orange {
            assert!(!above.is_air(), "fruit at {pos}");
        } else if block == blocks.log && above != blocks.log {
            let tips = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].map(|side| pos + side * 2);
            assert!(tips.iter().all(|&tip| !world.get(tip).is_air()), "crown at {pos}");
            crossing += tips.iter().filter(|&&tip| ChunkPos::of(tip) != ChunkPos::of(pos)).count();
        }
    }
    assert!(crossing > 0);
}

#[test]
fn nothing_grows_into_a_box_that_is_kept_out_and_its_floor_is_grass() {
    let mut world = empty_world();
    let floor = Meadow::ground_height(Seed::new(7), 0, 0) - 8;
    let site = Bounds::new([-4, floor + 1, -4], [4, 127, 4]);
    let biome = Meadow::new(world.registry()).unwrap().keep_out(site);
    Terrain::new(7, biome).generate(&mut world, site).unwrap();
    assert!(site.positions().all(|pos| name(&world, pos) == "keep_out"));
    assert_eq!(
        [0, 1, 3].map(|depth| name(&world, [0, floor - depth, 0])),
        ["grass", "dirt", "dirt"]
    );
}

#[test]
fn a_closure_is_a_biome_and_a_field_agrees_with_what_it_paints() {
    let mut world = empty_world();
    let sand = world.registry().intern("sand").unwrap();
    let dunes = |seed: Seed| {
        let noise = seed.noise("Dunes", 20.0);
        Field::new(0..32, move |x, z| {
            let height = 16.0 + 8.0 * noise.over(x, z);
            move |y| height - y as f32
        })
    };
    let terrain = Terrain::new(3, move |canvas: &mut Canvas| {
        canvas.replace(&mut dunes(canvas.seed()), BlockId::AIR, sand)
    });
    let floor = Bounds::new([-16, 0, -16], [15, 0, 15]);
    terrain.generate(&mut world, floor).unwrap();
    let mut field = dunes(Seed::new(3));
    for pos in floor.positions() {
        let top = pos.with_y(field.top(pos.x, pos.z).unwrap());
        assert_eq!([world.get(top), world.get(top + IVec3::Y)], [sand, BlockId::AIR]);
    }
}

#[test]
fn generating_keeps_edits_works_at_the_worlds_ends_and_refuses_beyond() {
    let (mut world, biome) = meadow(u64::MAX, Bounds::new([0; 3], [0; 3]));
    let terrain = Terrain::new(u64::MAX, biome);
    put(&mut world, [0, 0, 0], "gold");
    for pos in [IVec3::ZERO, Bounds::WORLD.min(), Bounds::WORLD.max()] {
        terrain.generate(&mut world, Bounds::new(pos, pos)).unwrap();
        assert_eq!(name(&world, pos.with_y(1)), "stone");
    }
    assert_eq!(name(&world, [0, 0, 0]), "gold");
    assert!(matches!(terrain.generate(&mut world, Bounds::WORLD), Err(Error::TooLarge(_))));
    let far = ivec3(i32::MAX, 0, 0);
    assert_eq!(terrain.generate(&mut world, Bounds::new(far, far)), Err(Error::OutOfRange(far)));
}
