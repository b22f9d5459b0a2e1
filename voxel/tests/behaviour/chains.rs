//! Changes that lead to more changes.

use std::time::Duration;

use voxel::{BlockId, Bounds, Chunk, ChunkPos, IVec3, World, ivec3};

use crate::machines::*;
use crate::{EAST, HERE, reload};

fn relays(count: i32) -> World {
    let (mut world, blocks) = world();
    world.fill(Bounds::new([0, 0, 0], [count - 1, 0, 0]), blocks.probe).unwrap();
    world
}

fn notes_taken(world: &World) -> usize {
    world.tiles::<Probe>().map(|(_, probe)| probe.notes.len()).sum()
}

#[test]
fn a_block_hears_once_of_each_neighbour_that_changed() {
    let (mut world, blocks) = world();
    let heard = |world: &mut World| {
        world.with_tile(HERE, |probe: &mut Probe, _| std::mem::take(&mut probe.heard)).unwrap()
    };
    world.set(HERE, blocks.probe).unwrap();
    world.set(EAST, blocks.stone).unwrap();
    world.set(EAST, blocks.stone).unwrap();
    world.set(EAST + IVec3::Y, blocks.stone).unwrap();
    assert_eq!(heard(&mut world), [EAST]);

    world.fill(Bounds::new([-9, -9, -9], [9, -1, 9]), blocks.stone).unwrap();
    assert_eq!(heard(&mut world), [HERE - IVec3::Y]);
    world.replace(Bounds::WORLD, blocks.stone, BlockId::AIR).unwrap();
    assert_eq!(heard(&mut world), [EAST, HERE - IVec3::Y]);
}

#[test]
fn changes_are_made_in_order_after_the_step() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.oven).unwrap();
    world.with_tile(HERE, |_: &mut Oven, site| {
        site.send(EAST, ProbeEvent::Note(1));
        site.set(EAST, blocks.probe);
        site.send(EAST, ProbeEvent::Note(2));
        site.set(IVec3::MAX, blocks.stone);
        site.send(EAST, ProbeEvent::Note(3));
        assert_eq!(site.world().get(EAST), BlockId::AIR);
    });
    assert_eq!(world.tile::<Probe>(EAST).unwrap().notes, [2, 3]);
}

#[test]
fn what_is_over_the_budget_waits_for_the_next_update() {
    let mut world = relays(25);
    world.set_change_budget(10);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    world.set(ivec3(0, 9, 0), BlockId::AIR).unwrap();
    assert_eq!((notes_taken(&world), world.waiting_changes()), (11, 1));
    world.update(Duration::ZERO);
    assert_eq!(notes_taken(&world), 21);
    world.update(Duration::ZERO);
    assert_eq!((notes_taken(&world), world.waiting_changes()), (25, 0));
}

#[test]
fn changes_that_wait_are_saved() {
    let mut world = relays(25);
    let stone = world.registry().id("stone").unwrap();
    world.set_change_budget(10);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    world.with_tile(IVec3::ZERO, |_: &mut Probe, site| site.set(HERE, stone));
    let mut loaded = reload(&world);
    loaded.update(Duration::ZERO);
    assert_eq!(loaded.tile::<Probe>(ivec3(24, 0, 0)).unwrap().notes, [24]);
    assert_eq!((notes_taken(&loaded), loaded.get(HERE)), (25, stone));
    assert!(loaded.load_activity(b"nonsense").is_err());
}

#[test]
fn a_change_for_a_chunk_that_is_not_loaded_waits_for_it() {
    let (mut world, next) = (relays(20), ChunkPos::new(1, 0));
    let saved = world.snapshot(next).unwrap();
    world.remove_chunk(next);
    world.set_streamed(true);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    world.insert_chunk(ChunkPos::new(5, 5), Chunk::new()).unwrap();
    world.update(Duration::ZERO);
    assert_eq!((notes_taken(&world), world.waiting_changes()), (16, 1));

    let mut world = reload(&world);
    world.set_streamed(true);
    world.update(Duration::ZERO);
    world.insert_chunk(next, saved).unwrap();
    world.update(Duration::ZERO);
    assert_eq!((notes_taken(&world), world.waiting_changes()), (20, 0));
}
