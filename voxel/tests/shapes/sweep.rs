//! Moving boxes.

use voxel::glam::bvec3;
use voxel::{Aabb, Bounds, DVec3, Error, IVec3, World, dvec3, ivec3};

use crate::{Builder, fill, world_of};

fn player(x: f64, y: f64, z: f64) -> Aabb {
    Aabb::standing(dvec3(x, y, z), 0.6, 1.8)
}

fn solids(world: &World, around: Aabb) -> impl Iterator<Item = Aabb> {
    let [min, max] = [around.min, around.max].map(|corner| corner.floor().as_ivec3());
    Bounds::new(min - IVec3::Y, max).positions().flat_map(|pos| world.collision_boxes(pos))
}

fn is_inside(world: &World, body: Aabb) -> bool {
    solids(world, body).any(|solid| solid.overlaps(body))
}

/// The same world with its blocks somewhere else.
fn shifted(world: &World, by: IVec3) -> World {
    let mut copy = World::new(world.registry().clone());
    for (pos, chunk) in world.chunks() {
        copy.insert_chunk(voxel::ChunkPos::of(pos.origin() + by), chunk.clone()).unwrap();
    }
    copy
}

#[test]
fn a_box_never_ends_inside_a_block_or_passes_through_one() {
    let mut contacts = 0;
    for seed in 0..6 {
        let mut builder = Builder::new(seed);
        (0..40).for_each(|_| builder.edit());
        let offset = ivec3(1, 0, -1) * [0, 4096, 1 << 29][seed as usize % 3];
        let world = shifted(&builder.world, offset);
        for _ in 0..30 {
            let start = (builder.position() + offset).as_dvec3();
            // Round numbers make edges meet exactly.
            let is_round = builder.random.bool();
            let mut vector = |size: f64| {
                let vector = DVec3::from([0; 3].map(|_| builder.random.f64())) * size;
                if is_round { (vector * 2.0).round() / 2.0 } else { vector }
            };
            let min = start + vector(1.0);
            let mut body = Aabb::new(min, min + vector(1.5).max(DVec3::splat(0.125)));
            if is_inside(&world, body) {
                continue;
            }
            for turn in 0..12 {
                let speed = [1.0, 4.0, 16.0][turn % 3];
                let motion = vector(speed) - speed / 2.0;
                let swept = world.sweep(body, motion, [0.0, 0.6][turn % 2]).unwrap();
                assert!(!is_inside(&world, swept.body), "{body:?} by {motion}: {swept:?}");
                let size = |it: Aabb| it.max - it.min;
                assert!(size(swept.body).abs_diff_eq(size(body), 1e-5));

                // Up to its first contact it goes straight through open space, and there it touches.
                let fraction = swept.contact.map_or(1.0, |contact| contact.fraction);
                let core = Aabb::new(body.min + 1e-5, body.max - 1e-5);
                for step in 0..=40 {
                    assert!(!is_inside(
                        &world,
                        core.moved(motion * fraction * f64::from(step) / 40.0)
                    ));
                }
                if let Some(contact) = swept.contact {
                    let there = body.moved(motion * fraction);
                    let near = Aabb::new(there.min - 1e-5, there.max + 1e-5);
                    assert!(world.collision_boxes(contact.pos).any(|solid| solid.overlaps(near)));
                    contacts += 1;
                } else {
                    assert!(swept.body.min.abs_diff_eq(body.min + motion, 1e-5));
                }
                body = swept.body;
            }
        }
    }
    assert!(contacts > 200, "{contacts}");
}

#[test]
fn nothing_gets_out_of_a_cage_of_panes_at_any_speed() {
    let mut world = world_of([]);
    fill(&mut world, [-3, -1, -3], [3, 5, 3], "glass_pane");
    fill(&mut world, [-2, 0, -2], [2, 4, 2], "air");
    fill(&mut world, [-3, -1, -3], [3, -1, 3], "oak_slab");
    fill(&mut world, [-3, 5, -3], [3, 5, 3], "oak_trapdoor");
    fill(&mut world, [1, 0, 1], [2, 0, 2], "oak_stairs");
    let (mut random, mut feet) = (fastrand::Rng::with_seed(1), dvec3(-1.0, 0.0, -1.0));
    for _ in 0..3000 {
        let speed = 10_f64.powi(random.i32(-6..5));
        let motion = (DVec3::from([0; 3].map(|_| random.f64())) - 0.5) * speed;
        let swept = world.sweep(Aabb::standing(feet, 0.6, 1.8), motion, 1.1).unwrap();
        // As a game would, that keeps its positions as `f32`.
        feet = swept.body.feet().as_vec3().into();
        assert!(
            feet.cmpgt(dvec3(-2.139, -0.501, -2.139)).all()
                && feet.cmplt(dvec3(3.139, 3.201, 3.139)).all(),
            "{feet}"
        );
        assert!(!world.collides(Aabb::standing(feet, 0.6, 1.8)).unwrap());
    }
}

#[test]
fn a_box_slides_along_floors_and_walls_without_catching_on_seams() {
    let mut world = world_of([]);
    fill(&mut world, [-9, -1, -9], [9, -1, 9], "stone");
    fill(&mut world, [-9, 0, 1], [9, 3, 1], "stone");
    for (body, end) in [(Aabb::new([0.0; 3], [1.0; 3]), 0.5), (player(0.5, 0.0, 0.5), 0.7)] {
        let swept = world.sweep(body, dvec3(5.0, -2.0, 3.0), 0.6).unwrap();
        assert!(swept.body.feet().abs_diff_eq(dvec3(5.5, 0.0, end), 1e-9), "{swept:?}");
        assert_eq!((swept.blocked, swept.on_ground), (bvec3(false, true, true), true));
    }
}

#[test]
fn a_box_climbs_stairs_but_no_walls_and_not_under_a_low_ceiling() {
    let mut world =
        world_of([([1, 0, 0], "oak_stairs[facing=east]"), ([2, 1, 0], "oak_stairs[facing=east]")]);
    fill(&mut world, [0, -1, 0], [0, -1, 0], "stone");
    fill(&mut world, [3, 1, 0], [4, 2, 0], "stone");
    let walk = |world: &World, y, step| {
        world.sweep(player(0.5, y, 0.5), dvec3(4.0, -0.01, 0.0), step).unwrap().body.feet()
    };
    let assert_at = |feet: DVec3, x, y| assert!(feet.abs_diff_eq(dvec3(x, y, 0.5), 1e-9), "{feet}");
    assert_at(walk(&world, 0.0, 0.5), 2.7, 2.0);
    assert_at(walk(&world, 0.0, 1.0), 4.5, 3.0);
    assert_at(walk(&world, 0.0, 0.4), 0.7, 0.0);
    assert_at(walk(&world, 0.25, 0.5), 0.7, 0.24);
    fill(&mut world, [0, 2, 0], [0, 2, 0], "stone");
    assert_at(walk(&world, 0.0, 0.5), 0.7, 0.0);
}

#[test]
fn fences_walls_and_shut_gates_are_too_high_to_jump_and_have_no_gaps() {
    for name in ["oak_fence", "cobblestone_wall", "oak_fence_gate[facing=east,open=false]"] {
        let mut world = world_of([]);
        fill(&mut world, [2, 0, -1], [2, 0, 1], name);
        let passes = |body| world.sweep(body, DVec3::X * 4.0, 0.0).unwrap().contact.is_none();
        assert!(!passes(player(0.5, 1.25, 0.5)) && passes(player(0.5, 1.5, 0.5)), "{name}");
        assert!(!passes(Aabb::standing(dvec3(0.5, 0.0, 0.1), 0.1, 0.1)), "{name}");
        let fallen = world.sweep(player(2.5, 9.0, 0.5), DVec3::NEG_Y * 20.0, 0.0).unwrap();
        assert_eq!((fallen.body.min.y, fallen.on_ground), (1.5, true), "{name}");
        assert!(world.collides(player(2.5, 1.25, 0.5)).unwrap(), "{name}");
        assert_eq!(world.raycast_f64(dvec3(0.5, 1.25, 0.5), DVec3::X, 9.0, |_| true), None);
    }
}

#[test]
fn liquids_stop_nothing_a_missing_chunk_is_a_wall_and_a_buried_box_gets_out() {
    let mut world = world_of([([2, 0, 0], "lava"), ([4, 0, 0], "water"), ([0, 0, 0], "stone")]);
    let end = |world: &World| {
        world.sweep(player(0.5, 0.0, 0.5), DVec3::X * 30.0, 0.6).unwrap().body.max.x
    };
    assert_eq!(end(&world), 30.8);
    world.set_streamed(true);
    assert_eq!(end(&world), 16.0);
}

#[test]
fn the_largest_box_stops_at_one_block_near_the_end_of_the_longest_motion() {
    let world = world_of([([65_000, 5, 65_000], "stone")]);
    let swept = world.sweep(Aabb::new([0.0; 3], [64.0; 3]), dvec3(65_536.0, 0.0, 65_536.0), 0.0);
    assert_eq!(swept.unwrap().contact.map(|contact| contact.pos), Some(ivec3(65_000, 5, 65_000)));
}

#[test]
fn what_is_not_finite_or_past_a_limit_is_refused() {
    let (world, body) = (world_of([]), player(0.0, 0.0, 0.0));
    for (body, motion, step, cause) in [
        (body, DVec3::NAN, 0.0, "motion [NaN, NaN, NaN] is not finite"),
        (body, DVec3::X * 1e9, 0.0, "65536"),
        (body.moved(DVec3::INFINITY), DVec3::X, 0.0, "not finite"),
        (body.moved(DVec3::X * 1e10), DVec3::X, 0.0, "outside the world"),
        (Aabb::new(body.max, body.min), DVec3::X, 0.0, "each side"),
        (body, DVec3::X, f64::NAN, "step"),
    ] {
        let result = world.sweep(body, motion, step);
        assert!(
            matches!(&result, Err(Error::BadSweep(text)) if text.contains(cause)),
            "{result:?}"
        );
    }
}
