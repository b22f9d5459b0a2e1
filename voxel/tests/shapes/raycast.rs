//! Rays, held to a test of every block.

use voxel::{Bounds, DVec3, IVec3, Registry, Vec3, World, dvec3, ivec3, vec3};

fn world_with(positions: impl IntoIterator<Item = IVec3>) -> World {
    let mut world = World::new(Registry::new());
    let stone = world.registry().intern("stone").unwrap();
    for pos in positions {
        world.set(pos, stone).unwrap();
    }
    world
}

/// Where a ray enters the cube at `pos`.
fn entry(origin: Vec3, direction: Vec3, pos: IVec3) -> Option<f64> {
    let direction = direction.as_dvec3().normalize();
    let [low, high] =
        [pos, pos + 1].map(|corner| (corner.as_dvec3() - origin.as_dvec3()) / direction);
    let enters = low.min(high).max_element().max(0.0);
    (enters < low.max(high).min_element()).then_some(enters)
}

#[test]
fn a_ray_finds_the_nearest_block_from_inside_and_outside_the_loaded_chunks() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = |size: f32| (vec3(random.f32(), random.f32(), random.f32()) - 0.5) * size;
    let blocks: Vec<_> = (0..150).map(|_| point(120.0).as_ivec3()).collect();
    let world = world_with(blocks.clone());
    let mut hits = 0;
    for aim in blocks.iter().cycle().take(900) {
        let origin = point(300.0);
        let direction = aim.as_vec3() + 0.5 + point(2.0) - origin;
        let met = blocks.iter().filter_map(|&pos| Some((entry(origin, direction, pos)?, pos)));
        let nearest = met.min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = world.raycast(origin, direction, f32::INFINITY, |_| true);
        assert_eq!(hit.map(|hit| hit.pos), nearest.map(|(_, pos)| pos));
        if let Some((hit, (distance, _))) = hit.zip(nearest) {
            assert!((f64::from(hit.distance) - distance).abs() < 1e-3);
            assert!(
                entry(origin, direction, hit.pos + hit.normal)
                    .is_some_and(|before| before < distance)
            );
            hits += 1;
        }
    }
    assert!((200..800).contains(&hits), "{hits}");
}

#[test]
fn rays_along_axes_and_edges_hit_and_end() {
    let world = world_with(Bounds::new([-40, -40, -40], [40, -40, 40]).positions());
    let cast = |origin, direction, reach| world.raycast(origin, direction, reach, |_| true);
    assert_eq!(cast(Vec3::ZERO, Vec3::NEG_Y, 39.0).unwrap().pos, ivec3(0, -40, 0));
    assert_eq!(cast(Vec3::ZERO, Vec3::NEG_Y, 38.9), None);
    assert_eq!(cast(Vec3::ZERO, Vec3::NEG_ONE, 99.0).unwrap().normal, IVec3::Y);
    assert_eq!(cast(vec3(1e6, -39.5, 0.0), Vec3::NEG_X, 2e6).unwrap().pos, ivec3(40, -40, 0));
    assert_eq!(cast(vec3(0.5, -39.5, 0.5), Vec3::Y, 0.0).unwrap().normal, IVec3::ZERO);
    for direction in [Vec3::X, Vec3::Y, Vec3::ONE, Vec3::ZERO, Vec3::NAN] {
        assert_eq!(cast(Vec3::ZERO, direction, f32::INFINITY), None);
    }
    for origin in [Vec3::NAN, Vec3::MAX, vec3(500.0, 0.0, 0.0)] {
        assert_eq!(cast(origin, Vec3::NEG_Y, f32::INFINITY), None);
    }
}

#[test]
fn a_ray_passes_through_blocks_that_do_not_stop_it() {
    let mut world = world_with([ivec3(0, 0, 5)]);
    let water = world.registry().intern("water").unwrap();
    world.set(ivec3(0, 0, 2), water).unwrap();
    let solid = |block| world.registry().properties(block).solid;
    assert_eq!(world.raycast(Vec3::splat(0.5), Vec3::Z, 9.0, solid).unwrap().distance, 4.5);
    assert_eq!(world.top(0, 2, |_| true), Some((0, water)));
    assert_eq!(world.top(0, 2, solid), None);
}

#[test]
fn a_ray_crosses_the_void_between_the_ends_of_the_world() {
    let [west, east] = [Bounds::WORLD.min().x, Bounds::WORLD.max().x];
    let places = [[west, 0, 0], [-5_000, 9, 0], [70_000, 9, 0], [east, 0, 0]];
    let world = crate::world_of(places.map(|pos| (pos, "stone")));
    let cast = |y, along: f64, reach| {
        let (origin, direction) = (dvec3(0.0, y, 0.5), DVec3::X * along);
        let hit = world.raycast_f64(origin, direction, reach, |_| true)?;
        Some((hit.pos.x, hit.normal.x, hit.distance))
    };
    assert_eq!(cast(0.5, 1.0, f64::INFINITY), Some((east, -1, east.into())));
    assert_eq!(cast(0.5, -1.0, f64::INFINITY), Some((west, 1, east.into())));
    assert_eq!(cast(9.5, 1.0, f64::INFINITY), Some((70_000, -1, 70_000.0)));
    assert_eq!([cast(9.5, 1.0, 69_999.0), cast(5.5, 1.0, f64::INFINITY)], [None; 2]);
}
