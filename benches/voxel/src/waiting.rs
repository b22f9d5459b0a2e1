//! What blocks cost while they wait: seas, floods, and chests in a streamed world.

use std::time::Duration;

use fsm_runtime::fsm;
use harness::{Race, heap_use};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::{Block, BlockId, Bounds, IVec3, Properties, Registry, Site, UpTo, World, ivec3};

use crate::timing::edited;

const FRAME: Duration = Duration::from_millis(50);
const FLOOD: usize = 100_000;
const OUTLETS: [IVec3; 5] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y];

type Level = UpTo<8>;

fsm! {
    /// Looks at the blocks beside and under it, and runs into those that are air.
    #[derive(Clone, Serialize, Deserialize)]
    machine Water(site: &mut Site) {
        states { level: Level = Level::MAX, Still, Flowing }
        #[derive(Serialize, Deserialize)]
        events { Disturbed }
        transitions {
            Still + Disturbed => Flowing;
            Flowing + after(250ms) => Still do {
                for pos in OUTLETS.map(|side| site.pos() + side) {
                    if *level > Level::ZERO && site.get(pos) == Some(BlockId::AIR) {
                        site.set(pos, site.world().get(site.pos()));
                    }
                }
            };
        }
    }
}

impl Block for Water {
    type Event = WaterEvent;
    const ON_NEIGHBOUR: Option<WaterEvent> = Some(WaterEvent::Disturbed);

    fn concerns_neighbours(&self, before: &Self) -> bool {
        self.level != before.level
    }
}

#[derive(Clone, Copy)]
enum Form {
    Plain,
    Stateful,
    Tile,
}

pub fn run() {
    still_sea();
    flood();
    idle_chests();
}

/// Water in a basin of stone.
fn sea(form: Form, basin: Bounds) -> World {
    let (registry, looks) = (Registry::new(), || Properties::liquid([40, 90, 200, 160]));
    let water = match form {
        Form::Plain => registry.add("water", looks()),
        Form::Stateful => registry.add_stateful("water", |_: &Water| looks()),
        Form::Tile => registry.add_tile::<Water>("water", looks()),
    };
    let stone = registry.intern("stone").unwrap();
    let mut world = World::new(registry);
    world.fill(basin.grown(1), stone).unwrap();
    world.fill(basin, water.unwrap()).unwrap();
    world.compact();
    world
}

fn disturb(world: &mut World, basin: Bounds) {
    basin.positions().for_each(|pos| _ = world.send(pos, WaterEvent::Disturbed));
}

fn frames(world: &mut World, count: usize) -> u64 {
    (0..count).map(|_| world.update(FRAME).len() as u64).sum()
}

fn still_sea() {
    let Some(race) = Race::named("waiting/a still sea") else {
        return;
    };
    // One that has had a storm, and has come to rest.
    let basin = Bounds::new([0, 3, 0], [255, 32, 255]);
    let (mut stateful, ours) = heap_use(|| {
        let mut world = sea(Form::Stateful, basin);
        disturb(&mut world, basin);
        frames(&mut world, 5);
        world.compact();
        world
    });
    let (mut plain, theirs) = heap_use(|| sea(Form::Plain, basin));
    harness::figure("bytes for each chunk", ours.bytes as f64 / stateful.chunks().len() as f64, "");
    harness::at_most("bytes against plain blocks", ours.bytes as f64 / theirs.bytes as f64, 2.0);
    race.per(1000, "frame")
        .entry("water with timers", || frames(&mut stateful, 1000))
        .entry("plain blocks", || frames(&mut plain, 1000))
        .target("plain blocks", 1.0 / 1.1)
        .run();
}

fn flood() {
    let Some(race) = Race::named("waiting/100,000 flowing blocks") else {
        return;
    };
    let basin = Bounds::new([0; 3], [99, 9, 99]);
    let [ours, theirs] = [Form::Stateful, Form::Tile].map(|form| {
        let (_world, used) = heap_use(|| {
            let mut world = sea(form, basin);
            disturb(&mut world, basin);
            world
        });
        used.bytes as f64 / FLOOD as f64
    });
    harness::figure("bytes for each block", ours, "");
    harness::figure("as tile entities", theirs, "");
    harness::at_least("memory of tile entities against ours", theirs / ours, 5.0);

    // Each block is woken, waits for its timer, looks around and comes to rest.
    let wave = |world: &mut World| {
        disturb(world, basin);
        frames(world, 5);
    };
    // The reads and the writes alone, with a list for the timers: no machine can take less.
    let by_hand = |world: &mut World| {
        let still = world.get(basin.min());
        let flowing = world.registry().intern("flowing_water").unwrap();
        let woken: Vec<_> = basin
            .positions()
            .filter(|&pos| world.get(pos) == still && world.set(pos, flowing).is_ok())
            .collect();
        for pos in woken {
            assert!(OUTLETS.iter().all(|&side| !world.get(pos + side).is_air()));
            world.set(pos, still).unwrap();
        }
    };
    let waiting = |world: &World| world.waiting_changes() as u64;
    race.per(FLOOD, "block")
        .entry_timed("stateful", edited(|| sea(Form::Stateful, basin), wave, waiting))
        .entry_timed("tile entities", edited(|| sea(Form::Tile, basin), wave, waiting))
        .entry_timed("plain blocks, by hand", edited(|| sea(Form::Plain, basin), by_hand, waiting))
        .target("tile entities", 5.0)
        .run();
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Chest {
        states { items: Vec<u8> = Vec::new(), Shut }
        events = u8;
        transitions { Shut + item do { items.push(item); }; }
    }
}

impl Block for Chest {
    type Event = u8;
}

fn idle_chests() {
    let Some(race) = Race::named("waiting/a streamed frame") else {
        return;
    };
    let game = |has_chests: bool| {
        let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(Registry::new()));
        let chest = world.registry().add_tile::<Chest>("chest", Properties::EMPTY).unwrap();
        let store = Store::open(folder.path().join("world")).unwrap();
        let mut streamer = Streamer::new(&mut world, store, None).unwrap();
        let viewers = [Viewer::new(ivec3(50, 0, 50), 8)];
        streamer.settle(&mut world, viewers).unwrap();
        if has_chests {
            world.fill(Bounds::new([0; 3], [99, 9, 99]), chest).unwrap();
        }
        streamer.flush(&mut world, Values::new()).unwrap();
        move || {
            let _keeps_the_file = &folder;
            for _ in 0..100 {
                world.update(FRAME);
                streamer.update(&mut world, viewers, Values::new).unwrap();
            }
            world.chunks().len() as u64
        }
    };
    race.per(100, "frame")
        .entry("100,000 idle chests", game(true))
        .entry("none", game(false))
        .target("none", 0.5)
        .run();
}
