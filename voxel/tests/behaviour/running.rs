//! Blocks run only among loaded chunks, and what is meant for others waits.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::{
    Block, BlockId, Bounds, Chunk, ChunkPos, IVec3, Payload, Properties, Reason, Site, World, ivec3,
};

use crate::machines::*;
use crate::{reasons, reload};

const SECOND: Duration = Duration::from_secs(1);
const HOME: ChunkPos = ChunkPos::new(0, 0);
/// In the ring around `HOME`.
const RING: IVec3 = ivec3(16, 0, 0);
const FAR: IVec3 = ivec3(40, 0, 0);

/// Inserts the chunks around one that the world lacks, as air.
fn surround(world: &mut World, pos: IVec3) {
    for pos in Bounds::new(pos, pos).grown(16).chunks() {
        if world.chunk(pos).is_none() {
            world.insert_chunk(pos, Chunk::new()).unwrap();
        }
    }
}

fn island() -> (World, Blocks) {
    let (mut world, blocks) = world();
    world.set_streamed(true);
    surround(&mut world, IVec3::ZERO);
    world.set(IVec3::ZERO, blocks.probe).unwrap();
    (world, blocks)
}

#[test]
fn timers_ticks_and_messages_wait_in_the_ring() {
    let (mut world, blocks) = island();
    let [probe, oven, crop] = [0, 2, 4].map(|y| RING.with_y(y));
    for (pos, block) in [(probe, blocks.probe), (oven, blocks.oven), (crop, blocks.crop)] {
        world.set(pos, block).unwrap();
    }
    world.send(oven, OvenEvent::Light);
    let (fuse, burning) = (RING.with_y(6), world.registry().id("fuse[state=burning]").unwrap());
    world.set(fuse, burning).unwrap();
    world.with_tile(IVec3::ZERO, |_: &mut Probe, site| site.send(probe, ProbeEvent::Note(1)));
    world.set(probe - IVec3::X, blocks.stone).unwrap();
    world.update(3600 * SECOND);
    assert!(world.is_running(HOME) && !world.is_running(ChunkPos::of(RING)));
    assert_eq!((world.get(crop), world.waiting_changes()), (blocks.crop, 2));

    for mut world in [reload(&world), world] {
        surround(&mut world, RING);
        world.update(SECOND / 20);
        assert_eq!(world.get(fuse), burning);
        world.update(SECOND * 19 / 20);
        assert!(world.get(fuse).is_air());
        let probe = world.tile::<Probe>(probe).unwrap();
        assert_eq!((probe.notes.len(), probe.heard.len()), (1, 1));
        assert_eq!(world.inspect(oven).unwrap().timers, [(1, SECOND)]);

        // Losing a neighbour stops the clock again.
        world.remove_chunk(ChunkPos::new(2, 1));
        world.update(9 * SECOND);
        surround(&mut world, RING);
        assert_eq!(world.tile::<Oven>(oven).unwrap().loaves, 0);
        world.update(SECOND);
        assert_eq!(world.tile::<Oven>(oven).unwrap().loaves, 1);
    }
}

#[test]
fn a_far_write_lands_only_on_air_and_is_otherwise_handed_back() {
    let (mut world, blocks) = island();
    world.with_tile(IVec3::ZERO, |_: &mut Probe, site| {
        assert_eq!([RING, FAR].map(|pos| site.get(pos)), [Some(BlockId::AIR), None]);
        assert!(!site.move_block(IVec3::ZERO, FAR));
        site.set(FAR, blocks.oven);
        site.set(FAR + IVec3::Y, blocks.oven);
    });
    assert_eq!(world.send(FAR + IVec3::Y, OvenEvent::Light), Outcome::Deferred);

    let (mut world, mut chunk) = (reload(&world), Chunk::new());
    chunk.set(FAR, blocks.stone).unwrap();
    world.insert_chunk(ChunkPos::of(FAR), chunk).unwrap();
    surround(&mut world, FAR);
    world.update(2 * SECOND);
    assert_eq!(world.get(FAR), blocks.stone);
    assert_eq!(world.tile::<Oven>(FAR + IVec3::Y).unwrap().loaves, 1);
    let [back] = world.take_undelivered().try_into().unwrap();
    assert_eq!((back.pos, back.source, back.reason), (FAR, IVec3::ZERO, Reason::Occupied));
    assert!(matches!(back.payload, Payload::Block(block) if block == blocks.oven));
}

#[test]
fn a_chunk_that_never_comes_keeps_a_limited_number_of_events() {
    let (mut world, _) = island();
    world.with_tile(IVec3::ZERO, |_: &mut Probe, site| {
        (0..World::CHUNK_MESSAGE_LIMIT + 3).for_each(|_| site.send(FAR, OvenEvent::Light));
        site.send(2 * FAR, OvenEvent::Light);
    });
    assert_eq!(world.waiting_changes(), World::CHUNK_MESSAGE_LIMIT + 1);
    assert_eq!(reasons(&mut world), vec![Reason::TooMany; 3]);
}

fsm! {
    machine Bell(site: &mut Site) {
        states { Hung }
        #[derive(Serialize, Deserialize)]
        events { Ring }
        transitions { Hung + Ring do { site.emit(()); }; }
    }
}

impl Block for Bell {
    type Event = BellEvent;
    const ON_CHUNK_START: Option<BellEvent> = Some(BellEvent::Ring);
}

#[test]
fn a_block_hears_each_time_that_its_chunk_begins_to_run() {
    let (mut world, _) = island();
    let bell = world.registry().add_stateful("bell", |_: &Bell| Properties::EMPTY).unwrap();
    let rung = |world: &mut World| {
        world.update(SECOND);
        world.take_emitted::<()>()
    };
    world.set(RING, bell).unwrap();
    assert_eq!(rung(&mut world), []);
    for _ in 0..2 {
        surround(&mut world, RING);
        assert_eq!([rung(&mut world), rung(&mut world)], [vec![(RING, ())], vec![]]);
        world.remove_chunk(ChunkPos::of(FAR));
    }
}
