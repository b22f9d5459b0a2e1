//! Blocks whose ids are configurations.

use std::time::Duration;

use fsm_runtime::Outcome;
use voxel::{BlockId, Bounds, Error, IVec3, Properties, Registry, World};

use crate::machines::*;
use crate::{EAST, HERE, name_at, reload};

#[test]
fn states_are_named_by_their_regions_in_snake_case() {
    let (world, blocks) = world();
    let registry = world.registry();
    assert_eq!(registry.name(blocks.door), "door[hinge=closed,power=off]");
    assert_eq!(registry.name(blocks.lever), "lever[state=off]");
    assert!(registry.id("door[state=blown_off]").is_some());
    assert_eq!(registry.ids().filter(|&id| registry.same_kind(id, blocks.door)).count(), 5);
}

#[test]
fn keys_that_a_name_lacks_are_initial_and_an_unknown_state_stays_as_it_is() {
    let (mut world, blocks) = world();
    let registry = world.registry().clone();
    assert_eq!(registry.intern("door"), Ok(blocks.door));
    assert_eq!(
        registry.name(registry.intern("door[power=on]").unwrap()),
        "door[hinge=closed,power=on]"
    );

    world.set(HERE, registry.intern("door[hinge=ajar]").unwrap()).unwrap();
    assert_eq!(world.send(HERE, DoorEvent::Use), Outcome::Ignored);
    assert_eq!(name_at(&world, HERE), "door[hinge=ajar]");
    assert_eq!(world.properties(HERE).colour, registry.properties(blocks.door).colour);
}

#[test]
fn a_kind_is_registered_once_and_whole() {
    let (world, _) = world();
    let add_door =
        |registry: &Registry, name| registry.add_stateful(name, |_: &Door| Properties::EMPTY);
    assert_eq!(add_door(world.registry(), "stone"), Err(Error::DuplicateBlock("stone".into())));
    assert!(world.registry().add("door", Properties::EMPTY).is_err());

    let crowded = Registry::new();
    (1..BlockId::LIMIT - 4).for_each(|kind| _ = crowded.add(&kind.to_string(), Properties::EMPTY));
    assert_eq!(add_door(&crowded, "door"), Err(Error::TooManyBlocks("door".into())));
    assert_eq!(crowded.len(), BlockId::LIMIT - 4);
}

#[test]
fn an_event_runs_the_machine_and_stores_the_result() {
    let (mut world, blocks) = world();
    let gate = world.registry().add_stateful("gate", |_: &Door| Properties::EMPTY).unwrap();
    world.set(HERE, blocks.door).unwrap();
    world.set(EAST, gate).unwrap();
    assert_eq!([HERE, EAST].map(|pos| world.send(pos, DoorEvent::Use)), [Outcome::Transitioned; 2]);
    assert_eq!(
        [HERE, EAST].map(|pos| name_at(&world, pos)),
        ["door[hinge=open,power=off]", "gate[hinge=open,power=off]"]
    );
    assert!(
        world.state::<Door>(HERE).unwrap().is_in(DoorId::Open) && !world.properties(HERE).solid
    );

    let inspection = world.inspect(HERE).unwrap();
    let active: Vec<_> =
        inspection.active.iter().map(|&state| inspection.chart.states[state].name).collect();
    assert_eq!(active, ["Hung", "Power", "Off", "Hinge", "Open"]);
}

#[test]
fn an_event_for_another_machine_or_for_none_is_ignored() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.door).unwrap();
    for pos in [HERE, EAST, IVec3::MAX] {
        assert_eq!(world.send(pos, LeverEvent::Pull), Outcome::Ignored);
        assert!(world.state::<Lever>(pos).is_none() && world.tile::<Oven>(pos).is_none());
    }
}

#[test]
fn a_door_follows_a_lever_in_the_next_chunk() {
    let (mut world, blocks) = world();
    let powered = |world: &World| world.state::<Door>(HERE).unwrap().is_in(DoorId::On);
    world.set(HERE, blocks.door).unwrap();
    world.set(EAST, blocks.lever).unwrap();
    world.send(EAST, LeverEvent::Pull);
    assert!(powered(&world));

    world.set(HERE, blocks.stone).unwrap();
    world.replace(Bounds::WORLD, blocks.stone, blocks.door).unwrap();
    assert!(powered(&world), "a new door looks around");
    world.fill(Bounds::new(EAST, EAST + 20), BlockId::AIR).unwrap();
    assert!(!powered(&world));
}

fn field(seed: u64) -> World {
    let (mut world, blocks) = world();
    world.set_seed(seed);
    world.fill(Bounds::new([-20, 0, -20], [19, 0, 19]), blocks.crop).unwrap();
    world
}

fn ripe(world: &World) -> Vec<(IVec3, BlockId)> {
    world.find(Bounds::WORLD, |block| world.registry().name(block) == "crop[state=ripe]")
}

#[test]
fn random_ticks_come_at_their_rate_whatever_the_frames_and_saves() {
    let (mut at_once, mut in_frames, mut other_seed) = (field(1), field(1), field(2));
    at_once.update(Duration::from_secs(60));
    other_seed.update(Duration::from_secs(60));
    for frame in 0..3000 {
        in_frames.update(Duration::from_millis(20));
        if frame == 1234 {
            in_frames = reload(&in_frames);
        }
    }
    assert_eq!(ripe(&at_once), ripe(&in_frames));
    assert_ne!(ripe(&at_once), ripe(&other_seed));
    // After one mean interval, 1 − 1/e of 1,600 have had a tick.
    assert!(ripe(&at_once).len().abs_diff(1011) < 60, "{}", ripe(&at_once).len());
}

#[test]
fn a_crop_planted_where_none_had_been_for_long_grows() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.crop).unwrap();
    world.set(HERE, BlockId::AIR).unwrap();
    world.compact();
    world.update(Duration::from_secs(60));
    world.set(HERE, blocks.crop).unwrap();
    world.update(Duration::MAX);
    assert_eq!(name_at(&world, HERE), "crop[state=ripe]");
}
