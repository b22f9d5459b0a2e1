//! The feed of changes, replicas, and games that are saved between their frames.

use std::collections::BTreeMap;
use std::time::Duration;

use voxel::store::{Store, Values};
use voxel::{BlockId, Bounds, Change, ChunkPos, Delta, Error, Feed, IVec3, Registry, World, ivec3};

use crate::machines::*;
use crate::pasting::random_edit;
use crate::{EAST, HERE, contents, name_at, reload};

const MS: Duration = Duration::from_millis(1);

#[test]
fn each_feed_gets_every_change_once_with_those_of_hooks() {
    let (mut world, blocks) = world();
    let mut early = world.feed();
    world.set(HERE, blocks.door).unwrap();
    world.set(EAST, blocks.lever).unwrap();
    let mut late = world.feed();
    world.send(EAST, LeverEvent::Pull);
    let (small, large) = (Bounds::new([0, 9, 0], [1, 9, 0]), Bounds::new([0, 20, 0], [99; 3]));
    world.fill(small, blocks.stone).unwrap();
    world.fill(large, blocks.stone).unwrap();
    world.fill(large, blocks.stone).unwrap();

    let changed = |pos, old| Change::Block { pos, old, new: world.get(pos) };
    let expected = [
        changed(EAST, blocks.lever),
        changed(HERE, blocks.door),
        changed(small.min(), BlockId::AIR),
        changed(small.max(), BlockId::AIR),
        Change::Fill { bounds: large, old: None, new: blocks.stone },
    ];
    assert_eq!(late.read(&mut world).unwrap(), expected);
    assert_eq!(early.read(&mut world).unwrap()[2..], expected);
    assert_eq!(late.read(&mut world).unwrap(), []);
    assert_eq!(late.read(&mut World::new(Registry::new())), Err(Error::OtherWorld));
}

#[test]
fn a_feed_that_falls_too_far_behind_says_so_and_a_replica_starts_afresh() {
    let mut world = World::new(Registry::new());
    let stone = world.registry().intern("stone").unwrap();
    let mut replica = World::replica(world.registry().clone());
    let (mut feed, mut deltas) = (world.feed(), world.replica_feed());
    replica.apply(&deltas.read(&mut world).unwrap().unwrap()).unwrap();
    for block in [stone, BlockId::AIR].into_iter().cycle().take(Feed::LIMIT + 1) {
        world.set(HERE, block).unwrap();
    }
    assert_eq!(
        [feed.read(&mut world), feed.read(&mut world)],
        [Err(Error::FeedOverrun), Ok(vec![])]
    );
    replica.apply(&deltas.read(&mut world).unwrap().unwrap()).unwrap();
    assert_eq!(replica.get(HERE), stone);
}

#[test]
fn a_delta_that_is_damaged_or_out_of_turn_changes_nothing() {
    let ((mut server, blocks), mut replica) = (world(), World::replica(Registry::new()));
    let (mut feed, registry) = (server.replica_feed(), replica.registry().clone());
    let [whole, second, third] = [0, 1, 2].map(|x| {
        server.set(ivec3(x, 0, 0), blocks.stone).unwrap();
        feed.read(&mut server).unwrap().unwrap()
    });
    assert!(feed.read(&mut server).unwrap().is_none());
    assert_eq!(server.apply(&whole), Err(Error::NotAReplica));
    assert_eq!(replica.apply(&whole), Err(Error::OtherRegistry));

    let bytes = whole.encode().unwrap();
    for at in 0..bytes.len() {
        assert!(Delta::decode(&bytes[..at], &registry).is_err());
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        let decoded = Delta::decode(&flipped, &registry);
        assert!(decoded.ok().is_none_or(|delta| delta.encode().unwrap() == bytes));
    }

    let mut apply = |delta: &Delta| {
        let result = replica.apply(&Delta::decode(&delta.encode().unwrap(), &registry).unwrap());
        (result, replica.blocks(Bounds::WORLD).count())
    };
    assert_eq!(apply(&second), (Err(Error::FeedGap { expected: 0, found: 1 }), 0));
    assert_eq!(apply(&whole), (Ok(()), 1));
    assert_eq!(apply(&third), (Err(Error::FeedGap { expected: 1, found: 2 }), 1));
    feed.restart();
    assert_eq!(apply(&feed.read(&mut server).unwrap().unwrap()), (Ok(()), 3));
}

fn named_blocks(world: &World) -> BTreeMap<[i32; 3], &str> {
    world.blocks(Bounds::WORLD).map(|(pos, _)| (pos.to_array(), name_at(world, pos))).collect()
}

fn notes(world: &World) -> BTreeMap<[i32; 3], &[u32]> {
    world.tiles::<Probe>().map(|(pos, probe)| (pos.to_array(), &probe.notes[..])).collect()
}

#[test]
fn replicas_equal_their_server_and_see_only_the_tile_entities_that_it_shows() {
    for seed in 0..12 {
        let ((mut server, blocks), mut dice) = (world(), fastrand::Rng::with_seed(seed));
        // One knows the machines and is shown the probes. The other knows nothing, and joins late.
        let mut trusted = (server.replica_feed(), World::replica(world().0.registry().clone()));
        let mut guest = None;
        for frame in 0..40 {
            let (_, undo) = server.undoable(|server| random_edit(server, &blocks, &mut dice));
            let chunk = ChunkPos::new(dice.i32(-1..1), dice.i32(-1..1));
            match dice.u8(..12) {
                0 => _ = server.undo(&undo).unwrap(),
                1 => _ = server.remove_chunk(chunk),
                2 => {
                    let copy = server.snapshot(ChunkPos::of(IVec3::ZERO)).unwrap_or_default();
                    server.insert_chunk(chunk, copy).unwrap();
                }
                _ => _ = server.update(dice.u32(..3000) * MS),
            }
            if frame == 15 {
                guest = Some((server.replica_feed(), World::replica(Registry::new())));
            }
            let followers = [(Some(&mut trusted), blocks.probe), (guest.as_mut(), BlockId::AIR)];
            for (follower, shown) in followers {
                let Some((feed, replica)) = follower.filter(|_| dice.bool()) else { continue };
                let delta = feed.read_with_tiles(&mut server, |_, block| block == shown).unwrap();
                if let Some(bytes) = delta.map(|delta| delta.encode().unwrap()) {
                    replica.apply(&Delta::decode(&bytes, replica.registry()).unwrap()).unwrap();
                }
                replica.update(Duration::from_secs(600));
                assert_eq!(named_blocks(replica), named_blocks(&server), "seed {seed}");
                let tiles: usize = contents(replica).values().map(|it| it.tiles().len()).sum();
                if shown == blocks.probe {
                    assert_eq!(notes(replica), notes(&server), "seed {seed}");
                    assert_eq!(tiles, notes(&server).len());
                } else {
                    assert_eq!(tiles, 0);
                }
            }
        }
    }
}

#[test]
fn light_follows_moves_pastes_undos_and_deltas() {
    let ((mut server, blocks), mut dice) = (world(), fastrand::Rng::with_seed(1));
    let (mut feed, mut replica) =
        (server.replica_feed(), World::replica(server.registry().clone()));
    server.set_lit(true);
    replica.set_lit(true);
    let lights = |world: &World| {
        Bounds::new([-9; 3], [9; 3]).positions().map(|pos| world.light(pos)).collect::<Vec<_>>()
    };
    for step in 0..30 {
        let (_, undo) = server.undoable(|server| random_edit(server, &blocks, &mut dice));
        if step % 4 == 3 {
            server.undo(&undo).unwrap();
        }
        feed.read(&mut server).unwrap().inspect(|delta| replica.apply(delta).unwrap());
        let mut afresh = reload(&server);
        afresh.set_lit(true);
        let expected = lights(&afresh);
        assert!(lights(&server) == expected && lights(&replica) == expected, "step {step}");
    }
}

#[test]
fn a_game_with_saves_and_reloads_between_its_frames_equals_one_without() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..8 {
        let fresh = || {
            let (mut world, blocks) = world();
            world.set_change_budget(if seed % 2 == 0 { 7 } else { 10_000 });
            world.set_random_tick_interval(Duration::from_secs(5));
            (world, blocks)
        };
        let store = Store::open(folder.path().join(seed.to_string())).unwrap();
        let ((mut steady, blocks), (mut interrupted, _)) = (fresh(), fresh());
        let mut dice = fastrand::Rng::with_seed(seed);
        for frame in 0..40 {
            let (dt, edits) = (dice.u32(..900) * MS, dice.fork());
            let dropped = [&mut steady, &mut interrupted].map(|world| {
                let dropped: Vec<_> = world.update(dt).into_iter().map(|(pos, _)| pos).collect();
                random_edit(world, &blocks, &mut edits.clone());
                dropped
            });
            if dice.u8(..3) == 0 {
                store.save(&mut interrupted, Values::new()).unwrap();
                interrupted = fresh().0;
                store.load_all(&mut interrupted).unwrap();
            }
            assert_eq!(dropped[0], dropped[1]);
            assert!(contents(&steady) == contents(&interrupted), "seed {seed}, frame {frame}");
            assert_eq!(steady.save_activity(), interrupted.save_activity());
        }
    }
}
