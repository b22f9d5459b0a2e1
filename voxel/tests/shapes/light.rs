//! Light, held to a plain flood over every cell.

use voxel::{Bounds, ChunkPos, IVec3, Light, Properties, SIDES, Shape, World, ivec3};

use crate::{Builder, fill, world_of};

/// Holds all the light that a [`Builder`]'s blocks can change, down to where height no longer matters.
const AREA: [[i32; 3]; 2] = [[-47, -24, -47], [46, 34, 46]];

fn stops_light(properties: &Properties) -> bool {
    let has_boxes = matches!(properties.shape, Shape::Boxes(_));
    properties.stops_light.unwrap_or(properties.opaque || has_boxes)
}

/// Which quarters of each side of a block its boxes close, as bits.
fn closed_quarters(properties: &Properties) -> [u8; 6] {
    let (Shape::Boxes(boxes), true) = (properties.shape, stops_light(properties)) else {
        return [0; 6];
    };
    std::array::from_fn(|side| {
        let is_closed = |&quarter: &u8| {
            let mut point = [[0, 15][side % 2], 4 + 8 * (quarter & 1), 4 + 4 * (quarter & 2)];
            point.rotate_right(side / 2);
            let holds =
                |it: &voxel::Cuboid| (0..3).all(|at| (it.min[at]..it.max[at]).contains(&point[at]));
            boxes.cuboids().iter().any(holds)
        };
        (0..4).filter(is_closed).map(|quarter| 1 << quarter).sum()
    })
}

/// The light of each cell of the area, in the order of its positions.
fn flooded(world: &World) -> Vec<Light> {
    struct Cell {
        is_open: bool,
        dims: bool,
        emission: u8,
        closed: [u8; 6],
    }
    let registry = world.registry();
    let kinds = Vec::from_iter(registry.ids().map(|id| registry.properties(id)).map(|it| Cell {
        is_open: !(stops_light(it) && it.shape == Shape::Cube),
        dims: it.dims,
        emission: it.emission,
        closed: closed_quarters(it),
    }));
    let wall = Cell { is_open: false, dims: false, emission: 0, closed: [0; 6] };
    // With a wall all round, no step needs a check.
    let area = Bounds::new(AREA[0], AREA[1]);
    let is_known = |pos| !world.is_streamed() || world.chunk(ChunkPos::of(pos)).is_some();
    let cells = Vec::from_iter(area.grown(1).positions().map(|pos| {
        if area.contains(pos) && is_known(pos) { &kinds[world.get(pos).index()] } else { &wall }
    }));
    let size = area.max() - area.min() + 3;
    let steps = SIDES.map(|side| (side.x + size.x * (side.z + size.z * side.y)) as isize);
    let layer = steps[3] as usize;
    let passes = |from: usize, to: usize, side: usize| {
        cells[to].is_open && cells[from].closed[side] | cells[to].closed[side ^ 1] != 15
    };

    let mut sky = vec![0; cells.len()];
    for at in (layer..cells.len() - layer).rev() {
        let is_top = at + 2 * layer >= cells.len();
        let is_under_sky = is_top || sky[at + layer] == 15;
        sky[at] = 15 * u8::from(is_under_sky && passes(at + layer, at, 2) && !cells[at].dims);
    }
    let block = cells.iter().map(|cell| cell.emission).collect();
    let [sky, block] = [sky, block].map(|mut levels: Vec<u8>| {
        let mut pending = Vec::from_iter((0..levels.len()).filter(|&at| levels[at] > 1));
        while !pending.is_empty() {
            for from in std::mem::take(&mut pending) {
                for (side, &step) in steps.iter().enumerate() {
                    let to = from.wrapping_add_signed(step);
                    if levels[to] + 1 < levels[from] && passes(from, to, side) {
                        levels[to] = levels[from] - 1;
                        pending.push(to);
                    }
                }
            }
        }
        levels
    });
    let all = area.grown(1).positions().zip(sky.into_iter().zip(block));
    all.filter(|&(pos, _)| area.contains(pos))
        .map(|(_, (sky, block))| Light { sky, block })
        .collect()
}

#[track_caller]
fn assert_right(world: &World, context: &str) {
    for (pos, expected) in Bounds::new(AREA[0], AREA[1]).positions().zip(flooded(world)) {
        let is_known = !world.is_streamed() || world.chunk(ChunkPos::of(pos)).is_some();
        assert_eq!(world.light(pos), is_known.then_some(expected), "{context}, at {pos}");
        if pos.y == AREA[0][1] {
            assert_eq!(world.light(pos.with_y(-4000)), world.light(pos), "{context}, under {pos}");
        }
    }
}

#[test]
fn light_after_any_edits_and_any_order_of_loading_is_that_of_a_plain_flood() {
    for seed in 0..4 {
        let mut builder = Builder::new(seed);
        (0..20).for_each(|_| builder.edit());
        builder.world.set_streamed(seed % 4 == 1);
        builder.world.set_lit(true);
        for round in 0..2 {
            (0..25).for_each(|_| builder.edit());
            assert_right(&builder.world, &format!("seed {seed}, round {round}"));
            builder.world.set_streamed(seed % 2 == 1 && !builder.world.is_streamed());
        }
    }
}

fn levels(world: &World, pos: [i32; 3]) -> [u8; 2] {
    let light = world.light(pos.into()).unwrap();
    [light.sky, light.block]
}

#[test]
fn a_cave_is_dark_until_a_torch_is_placed_or_a_shaft_is_dug() {
    let mut world = world_of([]);
    assert_eq!(world.light(IVec3::ZERO), None);
    world.set_lit(true);
    fill(&mut world, [-20, -20, -20], [20, 40, 20], "stone");
    fill(&mut world, [-9, 0, 0], [9, 0, 0], "air");
    assert_eq!(levels(&world, [3, 0, 0]), [0, 0]);
    fill(&mut world, [-2, 0, 0], [-2, 0, 0], "torch");
    assert_eq!(levels(&world, [3, 0, 0]), [0, 9]);
    fill(&mut world, [5, 0, 0], [5, 40, 0], "air");
    assert_eq!(levels(&world, [3, 0, 0]), [13, 9]);
    fill(&mut world, [5, 4, 0], [5, 4, 0], "water");
    assert_eq!(levels(&world, [3, 0, 0]), [8, 9]);
    fill(&mut world, [5, 40, 0], [5, 40, 0], "stone_slab");
    fill(&mut world, [-2, 0, 0], [-2, 0, 0], "air");
    assert_eq!(levels(&world, [3, 0, 0]), [0, 0]);
}

#[test]
fn light_is_right_at_the_ends_of_the_world() {
    let (min, max) = (Bounds::WORLD.min(), Bounds::WORLD.max());
    let mut world = world_of([(max.into(), "glowstone")]);
    world.set_lit(true);
    fill(&mut world, min.into(), min.into(), "glowstone");
    fill(&mut world, max.with_y(min.y).into(), max.with_y(min.y).into(), "torch");
    assert_eq!(levels(&world, (max - IVec3::Y).into()), [14, 14]);
    assert_eq!(levels(&world, max.with_y(0).into()), [14, 0]);
    assert_eq!(levels(&world, (min - ivec3(1, 1, 1)).into()), [15, 12]);
    for far in [IVec3::MIN, IVec3::MAX] {
        assert_eq!(levels(&world, far.into()), [15, 0]);
    }
}

#[test]
fn chunks_that_go_take_their_light_with_them() {
    for is_streamed in [false, true] {
        let chunk = world_of([([0; 3], "glowstone")]).snapshot(ChunkPos::new(0, 0)).unwrap();
        let mut world = world_of([]);
        world.registry().intern("glowstone").unwrap();
        world.set_streamed(is_streamed);
        world.set_lit(true);
        let bytes = [0, 100].map(|start| {
            for x in start..start + 100 {
                world.insert_chunk(ChunkPos::new(x + 3, 0), chunk.clone()).unwrap();
                world.remove_chunk(ChunkPos::new(x, 0));
            }
            world.light_bytes()
        });
        assert!(bytes[1] <= bytes[0] + 2000, "{bytes:?}");
    }
}
