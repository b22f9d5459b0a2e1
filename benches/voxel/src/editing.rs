//! The feed of changes, replicas, pasting and undoing.

use harness::Race;
use voxel::terrain::{Meadow, Terrain};
use voxel::{BlockId, Bounds, Delta, IVec3, Registry, World, ivec3};

use crate::timing::edited;
use crate::worlds::random_in;

const EDITS: usize = 10_000;

pub fn run() {
    feeds();
    pasting();
}

fn meadow() -> World {
    let mut world = World::new(Registry::new());
    let terrain = Terrain::new(1, Meadow::new(world.registry()).unwrap());
    terrain.generate(&mut world, Bounds::new([0; 3], [159, 0, 79])).unwrap();
    world
}

fn air(world: &World) -> u64 {
    world.count(Bounds::new([0; 3], [159, 127, 79]), BlockId::AIR)
}

fn feeds() {
    let Some(race) = Race::named("editing/feeds") else {
        return;
    };
    let mut random = fastrand::Rng::with_seed(1);
    let area = Bounds::new([0; 3], [63, 40, 63]);
    let places: Vec<IVec3> = (0..EDITS).map(|_| random_in(area, &mut random)).collect();
    let dig = |world: &mut World| places.iter().for_each(|&pos| _ = world.set(pos, BlockId::AIR));
    let with_feed = |world: &mut World| {
        let mut feed = world.feed();
        dig(world);
        feed.read(world).unwrap();
    };
    let pair = || {
        let (mut server, mut replica) = (meadow(), World::replica(Registry::new()));
        let mut feed = server.replica_feed();
        let bytes = feed.read(&mut server).unwrap().unwrap().encode().unwrap();
        replica.apply(&Delta::decode(&bytes, replica.registry()).unwrap()).unwrap();
        (replica, server, feed)
    };
    let replicate = |(replica, server, feed): &mut (World, World, voxel::ReplicaFeed)| {
        dig(server);
        let bytes = feed.read(server).unwrap().unwrap().encode().unwrap();
        replica.apply(&Delta::decode(&bytes, replica.registry()).unwrap()).unwrap();
    };
    race.per(EDITS, "set")
        .entry_timed("with no feed", edited(meadow, dig, air))
        .entry_timed("read from a feed", edited(meadow, with_feed, air))
        .entry_timed("encoded, decoded and applied", edited(pair, replicate, |pair| air(&pair.0)))
        .run();
}

fn pasting() {
    let Some(race) = Race::named("editing/copy and paste") else {
        return;
    };
    let (source, corner) = (Bounds::new([3, 30, 3], [66, 93, 66]), ivec3(85, 35, 7));
    let paste = |world: &mut World| _ = world.paste(&world.copy(source).unwrap(), corner).unwrap();
    let undo_and_redo = |world: &mut World| {
        let ((), undo) = world.undoable(paste);
        let redo = world.undo(&undo).unwrap();
        world.undo(&redo).unwrap();
    };
    let by_hand = |world: &mut World| {
        for pos in source.positions() {
            world.set(pos - source.min() + corner, world.get(pos)).unwrap();
        }
    };
    race.per(source.volume() as usize, "block")
        .entry_timed("a clipboard", edited(meadow, paste, air))
        .entry_timed("then undone and redone", edited(meadow, undo_and_redo, air))
        .entry_timed("get and set", edited(meadow, by_hand, air))
        .run();
}
