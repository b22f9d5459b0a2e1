//! Copy, paste and undo.

use std::time::Duration;

use voxel::{BlockId, Bounds, Chunk, ChunkPos, Error, IVec3, Registry, World, ivec3};

use crate::machines::*;
use crate::{EAST, HERE, contents, name_at};

const MS: Duration = Duration::from_millis(1);

#[test]
fn a_paste_has_copies_of_the_machines_with_their_timers() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.oven).unwrap();
    world.send(HERE, OvenEvent::Light);
    world.update(1500 * MS);
    let clipboard = world.copy(Bounds::new(HERE, EAST)).unwrap();
    world.update(400 * MS);

    let there = ivec3(100, -7, 15);
    world.set(there + IVec3::X, blocks.cask).unwrap();
    assert!(world.paste(&clipboard.clone().without_air(), there).unwrap().is_empty());
    assert_eq!(world.paste(&clipboard, there).unwrap().len(), 2);
    let left = |pos| world.inspect(pos).unwrap().timers[0].1;
    assert_eq!([left(HERE), left(there)], [100 * MS, 500 * MS]);

    // Through a world that knows no ovens, and into one with other ids.
    let mut stranger = World::new(Registry::new());
    stranger.paste(&clipboard, HERE).unwrap();
    let (mut other, _) = crate::machines::world();
    other.paste(&stranger.copy(Bounds::new(HERE, HERE)).unwrap(), EAST).unwrap();
    other.update(500 * MS);
    assert_eq!(other.tile::<Oven>(EAST).unwrap().loaves, 1);
}

#[test]
fn no_block_hears_of_a_paste_until_it_is_whole() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.door).unwrap();
    world.set(EAST, blocks.lever).unwrap();
    world.send(EAST, LeverEvent::Pull);
    let clipboard = world.copy(Bounds::new(HERE, EAST)).unwrap();
    let mut feed = world.feed();
    world.set(ivec3(14, 9, 0), blocks.probe).unwrap();
    feed.read(&mut world).unwrap();

    // The door lands in one chunk, and its lever in the next.
    world.paste(&clipboard, ivec3(15, 9, 0)).unwrap();
    assert_eq!(world.get(ivec3(15, 9, 0)), world.get(HERE));
    assert_eq!(world.tile::<Probe>(ivec3(14, 9, 0)).unwrap().heard, [ivec3(15, 9, 0)]);
    assert_eq!(feed.read(&mut world).unwrap().len(), 3, "two blocks, and the probe's step");
}

#[test]
fn turning_and_mirroring_move_blocks_and_change_their_directions() {
    let (mut world, blocks) = world();
    let names = [
        "stairs[facing=north,shape=outer_left]",
        "log[axis=x]",
        "fence[east=true,north=false,south=false,west=false]",
        "rail[shape=north_east]",
        "sign[rotation=2]",
    ];
    for (x, name) in (0..).zip(names) {
        world.set(ivec3(x, 0, 0), world.registry().intern(name).unwrap()).unwrap();
    }
    world.set(ivec3(0, 0, 1), blocks.oven).unwrap();
    world.send(ivec3(0, 0, 1), OvenEvent::Light);
    let clipboard = world.copy(Bounds::new([0, 0, 0], [4, 0, 1])).unwrap();

    assert_eq!(clipboard.turned(1).size(), ivec3(2, 1, 5));
    world.paste(&clipboard.turned(1), ivec3(0, 1, 0)).unwrap();
    assert!(world.tile::<Oven>(ivec3(0, 1, 0)).unwrap().is_in(OvenId::Baking));
    assert_eq!(
        [0, 1, 2, 3, 4].map(|z| name_at(&world, ivec3(1, 1, z))),
        [
            "stairs[facing=east,shape=outer_left]",
            "log[axis=z]",
            "fence[east=false,north=false,south=true,west=false]",
            "rail[shape=south_east]",
            "sign[rotation=6]"
        ]
    );
    world.paste(&clipboard.mirrored_x(), ivec3(0, 2, 0)).unwrap();
    assert_eq!(name_at(&world, ivec3(4, 2, 0)), "stairs[facing=north,shape=outer_right]");
    assert_eq!(name_at(&world, ivec3(1, 2, 0)), "rail[shape=north_west]");

    let (half, both) = (clipboard.turned(-2), clipboard.mirrored_x().mirrored_z());
    let mut offsets = Bounds::new(IVec3::ZERO, clipboard.size()).positions();
    assert!(offsets.all(|offset| half.get(offset) == both.get(offset)));
}

#[test]
fn a_paste_that_does_not_fit_changes_nothing() {
    let (mut world, blocks) = world();
    world.fill(Bounds::new([0; 3], [3; 3]), blocks.stone).unwrap();
    let clipboard = world.copy(Bounds::new([0; 3], [3; 3])).unwrap();
    let before = contents(&world);
    for corner in [ivec3(0, 4093, 0), Bounds::WORLD.min() - IVec3::X, IVec3::MAX, IVec3::MIN] {
        assert!(matches!(world.paste(&clipboard, corner), Err(Error::OutOfRange(_))));
    }
    assert_eq!(world.copy(Bounds::WORLD).unwrap_err(), Error::TooLargeToCopy(Bounds::WORLD));
    world.set_streamed(true);
    let missing = Error::NotLoaded(ChunkPos::new(1, 0));
    assert_eq!(world.paste(&clipboard, ivec3(14, 0, 0)).unwrap_err(), missing);
    assert_eq!(world.copy(Bounds::new([0; 3], [16, 0, 0])).unwrap_err(), missing);
    assert_eq!(contents(&world), before);
}

#[test]
fn a_late_undo_leaves_other_edits_alone_and_tells_the_neighbours() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.stone).unwrap();
    let (_, undo) = world.undoable(|world| {
        world.replace(Bounds::new(HERE - 5, HERE + 5), blocks.stone, blocks.lever).unwrap();
        world.send(HERE, LeverEvent::Pull);
    });
    world.set(EAST, blocks.door).unwrap();
    assert_eq!(name_at(&world, EAST), "door[hinge=closed,power=on]");
    world.undo(&undo).unwrap();
    assert_eq!([HERE, EAST].map(|pos| world.get(pos)), [blocks.stone, blocks.door]);

    assert_eq!(crate::machines::world().0.undo(&undo).unwrap_err(), Error::OtherWorld);
    world.set_streamed(true);
    world.remove_chunk(ChunkPos::of(HERE));
    assert_eq!(world.undo(&undo).unwrap_err(), Error::NotLoaded(ChunkPos::of(HERE)));
}

#[test]
fn an_undo_takes_back_the_tile_entity_that_a_hook_broke() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.door).unwrap();
    world.set(HERE + IVec3::Y, blocks.oven).unwrap();
    let (_, undo) = world.undoable(|world| world.send(HERE, DoorEvent::Blast));
    world.undo(&undo).unwrap();
    assert_eq!((world.tiles::<Oven>().count(), world.update(MS).len()), (1, 0));
}

/// One edit of any kind, around the corner of four chunks.
pub fn random_edit(world: &mut World, blocks: &Blocks, dice: &mut fastrand::Rng) {
    let Blocks { stone, lever, door, crop, probe, oven, cask, fuse } = *blocks;
    let burning = world.registry().id("fuse[state=burning]").unwrap();
    let kinds =
        [BlockId::AIR, BlockId::AIR, stone, lever, door, crop, probe, oven, cask, fuse, burning];
    let [a, b, c] = [(); 3].map(|()| ivec3(dice.i32(-4..4), dice.i32(-2..2), dice.i32(-4..4)));
    let [block, other] = [(); 2].map(|()| kinds[dice.usize(..kinds.len())]);
    match dice.u8(..12) {
        0 | 1 => _ = world.set(a, block).unwrap(),
        2 => _ = world.fill(Bounds::new(a, b), block).unwrap(),
        3 => _ = world.replace(Bounds::new(a, b).grown(2), other, block).unwrap(),
        4 => {
            let clipboard = world.copy(Bounds::new(a, b).grown(dice.u16(..3))).unwrap();
            world.paste(&clipboard.turned(dice.i32(..)), c).unwrap();
        }
        5 => {
            let probe = world.find(Bounds::WORLD, |block| block == probe).pop();
            probe.map(|(pos, _)| world.with_tile(pos, |_: &mut Probe, site| site.move_block(a, b)));
        }
        _ => {
            for pos in Bounds::new(a, a).grown(1).positions() {
                match world.registry().kind(world.get(pos)) {
                    "lever" => world.send(pos, LeverEvent::Pull),
                    "door" if dice.bool() => world.send(pos, DoorEvent::Blast),
                    "probe" if dice.bool() => world.send(pos, ProbeEvent::Roll),
                    "probe" => world.send(pos, ProbeEvent::Relay(0)),
                    "fuse" => world.send(pos, FuseEvent::Light),
                    "oven" => world.send(pos, OvenEvent::Light),
                    _ => continue,
                };
            }
        }
    }
}

#[test]
fn undo_restores_a_world_exactly_and_redo_its_chunks() {
    type State = (std::collections::BTreeMap<ChunkPos, Chunk>, Vec<u8>);
    let state = |world: &World| -> State { (contents(world), world.save_activity().unwrap()) };
    for seed in 0..30 {
        let ((mut world, blocks), mut dice) = (world(), fastrand::Rng::with_seed(seed));
        world.set_change_budget(if seed % 3 == 0 { 5 } else { 10_000 });
        for _ in 0..12 {
            random_edit(&mut world, &blocks, &mut dice);
            world.update(dice.u32(..400) * MS);
        }
        let mut history = Vec::new();
        for _ in 0..4 {
            let before = state(&world);
            let edits =
                |world: &mut World| (0..2).for_each(|_| random_edit(world, &blocks, &mut dice));
            history.push((before, world.undoable(edits).1));
        }
        let (end, mut redos) = (state(&world), Vec::new());
        let had_waiting = history[0].0.1 != end.1;
        while let Some((before, undo)) = history.pop() {
            redos.push(world.undo(&undo).unwrap());
            assert!(state(&world) == before, "seed {seed}, step {}", history.len());
        }
        if !had_waiting {
            redos.iter().rev().for_each(|redo| _ = world.undo(redo).unwrap());
            assert!(state(&world) == end, "seed {seed}");
        }
    }
}

#[test]
fn a_paste_that_would_start_too_many_machines_is_refused() {
    let mut plain = World::new(Registry::new());
    let bounds = Bounds::new([0; 3], [255, 64, 255]);
    plain.fill(bounds, plain.registry().intern("oven").unwrap()).unwrap();
    let (mut world, _) = world();
    let pasted = world.paste(&plain.copy(bounds).unwrap(), bounds.min());
    assert_eq!(pasted.unwrap_err(), Error::TooManyMachines(bounds));
    assert_eq!(world.chunks().len(), 0);
}
