//! What a game does each frame: updates, events and rays.

#[path = "../../../examples/src/blocks/furnace.rs"]
mod furnace;

use std::time::Duration;

use harness::Race;
use voxel::{Bounds, IVec3, Properties, Registry, World};

use crate::timing::warmed;
use crate::worlds::{SCENES, random_in};
use furnace::{Furnace, FurnaceEvent};

const FRAME: Duration = Duration::from_millis(20);

pub fn run() {
    updates();
    events();
    rays();
}

fn furnaces(count: usize) -> (World, Vec<IVec3>) {
    let registry = Registry::new();
    let furnace = registry.add_tile::<Furnace>(furnace::COLD, Properties::EMPTY).unwrap();
    registry.add(furnace::LIT, Properties::EMPTY).unwrap();
    let mut world = World::new(registry);
    let places: Vec<_> = Bounds::new([0; 3], [99; 3]).positions().take(count).collect();
    places.iter().for_each(|&pos| _ = world.set(pos, furnace).unwrap());
    (world, places)
}

fn updates() {
    let Some(race) = Race::named("playing/update") else {
        return;
    };
    // Eight seconds, in which a burning furnace smelts four times and takes more coal once.
    let frames = |count, burning: bool| {
        let (mut world, places) = furnaces(count);
        for pos in places.into_iter().filter(|_| burning) {
            for event in
                [FurnaceEvent::AddOre(1 << 30), FurnaceEvent::AddCoal(1 << 30), FurnaceEvent::Light]
            {
                world.send(pos, event);
            }
        }
        move || (0..400).map(|_| world.update(FRAME).len() as u64).sum()
    };
    race.per(400, "frame")
        .entry("10,000 cold furnaces", frames(10_000, false))
        .entry("100,000 cold furnaces", frames(100_000, false))
        .entry("one cold furnace", frames(1, false))
        .entry_timed("10,000 burning furnaces", warmed(frames(10_000, true)))
        .target("one cold furnace", 1.0 / 1.1)
        .run();
}

fn events() {
    let Some(race) = Race::named("playing/send") else {
        return;
    };
    let (mut world, places) = furnaces(10_000);
    let send = || places.iter().map(|&pos| world.send(pos, FurnaceEvent::AddOre(1)) as u64).sum();
    race.per(places.len(), "event").entry("to a tile entity", send).run();
}

fn rays() {
    let Some(race) = Race::named("playing/rays") else {
        return;
    };
    let scene = SCENES.iter().find_map(|(_, scene)| scene.as_ref()).unwrap();
    let (world, mut random) = (scene.world(), fastrand::Rng::with_seed(5));
    let mut on_ground = || {
        let pos = random_in(scene.bounds(), &mut random);
        pos.with_y(world.top(pos.x, pos.z, |_| true).map_or(0, |(y, _)| y + 2)).as_vec3() + 0.5
    };
    let rays: Vec<_> = (0..1000).map(|_| (on_ground(), on_ground())).collect();
    let cast = || {
        rays.iter().filter_map(|&(from, to)| world.raycast(from, to - from, 64.0, |_| true)).count()
            as u64
    };
    race.per(rays.len(), "ray").entry("along the ground, up to 64 blocks", cast).run();
}
