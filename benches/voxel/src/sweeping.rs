//! A player's box on the meadow, beside parry3d's `Voxels`, which also checks our first contacts.

use harness::Race;
use parry3d::math::{IVector, Pose, Vector};
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::{Cuboid, Voxels};
use voxel::{Aabb, Bounds, DVec3, World, dvec3};

use crate::timing::warmed;
use crate::worlds::SCENES;

pub fn run() {
    for (name, length) in [("a frame's walk", 0.3), ("a throw of 8 blocks", 8.0)] {
        if let Some(race) = Race::named(&format!("sweeping/{name}"))
            && let Some(scene) = &*SCENES[1].1
        {
            sweep(race, &scene.world(), length);
        }
    }
}

/// Ours also slides and steps up, where parry3d stops at the first contact.
fn sweep(race: Race, world: &World, length: f64) {
    let is_solid = |block| world.registry().properties(block).solid;
    let solids = world.find(Bounds::new([0; 3], [95, 255, 95]), is_solid);
    let cells: Vec<_> = solids.iter().map(|(pos, _)| IVector::from(pos.to_array())).collect();
    let voxels = Voxels::new(Vector::ONE, &cells);
    let cuboid = Cuboid::new(Vector::new(0.3, 0.9, 0.3));

    let mut random = fastrand::Rng::with_seed(1);
    let moves = std::iter::repeat_with(|| {
        let [x, z] = [0; 2].map(|_| 16.0 + 64.0 * random.f64());
        let ground = world.top(x as i32, z as i32, is_solid).unwrap().0;
        let body = Aabb::standing(dvec3(x, f64::from(ground) + 1.02, z), 0.6, 1.8);
        (body, (DVec3::from([0; 3].map(|_| random.f64())) - 0.5).normalize() * length)
    });
    let is_clear = |&(body, _): &(Aabb, _)| {
        !world.collides(Aabb::new(body.min - 0.01, body.max + 0.01)).unwrap()
    };
    let moves: Vec<_> = moves.filter(is_clear).take(2000).collect();

    let ours = |&(body, motion): &(Aabb, DVec3)| {
        Some(world.sweep(body, motion, 0.6).unwrap().contact?.fraction)
    };
    let parry = |&(body, motion): &(Aabb, DVec3)| {
        let [middle, motion] =
            [body.min.midpoint(body.max), motion].map(|it| Vector::from(it.as_vec3().to_array()));
        let (pose, options) =
            (Pose::from_translation(middle), ShapeCastOptions::with_max_time_of_impact(1.0));
        let hit =
            cast_shapes(&Pose::IDENTITY, Vector::ZERO, &voxels, &pose, motion, &cuboid, options);
        Some(f64::from(hit.unwrap()?.time_of_impact))
    };
    // parry3d misses a few floors. Where it does, the box is checked against the blocks themselves.
    let is_missed_by_parry = |it @ &(body, motion): &(Aabb, DVec3)| {
        let is_inside = |fraction: f64| {
            let further = body.moved(motion * (fraction + 1e-6));
            let cells = Bounds::new(further.min.floor().as_ivec3(), further.max.floor().as_ivec3());
            cells.positions().any(|pos| world.properties(pos).solid)
        };
        ours(it).is_some_and(|fraction| {
            is_inside(fraction) && parry(it).is_none_or(|later| (later - fraction) * length > 0.01)
        })
    };
    let (missed, moves): (Vec<_>, Vec<_>) = moves.into_iter().partition(is_missed_by_parry);
    harness::figure("true contacts that parry3d misses", missed.len() as f64, "");
    let error = |it| (ours(it).unwrap_or(1.0) - parry(it).unwrap_or(1.0)).abs() * length;
    let differing = moves.iter().filter(|it| error(it) > 0.01).count();
    harness::at_most("other first contacts that differ by 0.01 blocks", differing as f64, 0.0);

    race.per(moves.len(), "sweep")
        .entry_timed("ours", warmed(|| moves.iter().filter_map(ours).count() as u64))
        .entry_timed("parry3d", warmed(|| moves.iter().filter_map(parry).count() as u64))
        .target("parry3d", 2.0)
        .run();
}
