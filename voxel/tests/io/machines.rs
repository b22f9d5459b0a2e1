//! Blocks' machines in saved and streamed worlds, and a world of the first format.

use std::fs;
use std::path::Path;
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, StoreError, Values};
use voxel::{
    Behaviour, Bounds, Chunk, ChunkPos, IVec3, Properties, Registry, Section, Site, TileData,
    TileEntity, TileFormat, World, ivec3,
};

use crate::disk::Disk;
use crate::stream::{Game, at};
use crate::support::*;

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Kiln {
        states { pots: u8 = 0, Cold, Firing }
        events = u8;
        transitions {
            Cold   + count      => Firing do { *pots = count; };
            Firing + after(10s) => Cold;
        }
    }
}

fsm! {
    /// The kiln of a later release, with a new state and another order.
    #[derive(Clone, Serialize, Deserialize)]
    machine NewKiln {
        states { pots: u8 = 0, Cooling, Firing, initial Cold }
        events = u8;
        transitions {
            Cooling + after(1s)  => Cold;
            Firing  + after(10s) => Cooling;
            Cold    + _          => Firing;
        }
    }
}

fsm! {
    /// One that no saved kiln fits.
    #[derive(Clone, Serialize, Deserialize)]
    machine Lamp {
        states { Dark, Lit }
        events = u8;
        transitions {
            Dark + _ => Lit;
            Lit  + _ => Dark;
        }
    }
}

macro_rules! tile_entities {
    ($($machine:ty),*) => {$(
        impl Behaviour for $machine {
            type Event = u8;

            fn on_event(&mut self, event: u8, _: &mut Site) -> Outcome {
                self.handle(event)
            }
        }

        impl TileEntity for $machine {
            fn on_start(_: &mut Site) -> Self {
                Self::start()
            }

            fn on_update(&mut self, dt: Duration, _: &mut Site) {
                self.update(dt);
            }
        }
    )*};
}
tile_entities!(Kiln, NewKiln, Lamp);

const KILN: IVec3 = ivec3(1, 1, 1);
const LAMP: IVec3 = ivec3(2, 1, 1);
const SECOND: Duration = Duration::from_secs(1);

fn world_with<M: TileEntity>() -> World {
    let (registry, grey) = (Registry::new(), || Properties::solid([99; 3]));
    registry.add_tile::<M>("kiln", grey()).unwrap();
    registry.add_stateful("lamp", |_: &Lamp| grey()).unwrap();
    World::new(registry)
}

/// Lights a lamp, and a kiln for ten seconds.
fn light(world: &mut World) {
    put(world, KILN, "kiln");
    put(world, LAMP, "lamp[state=dark]");
    assert_eq!([KILN, LAMP].map(|pos| world.send(pos, 5_u8)), [Outcome::Transitioned; 2]);
}

#[track_caller]
fn assert_six_seconds_to_go(world: &mut World) {
    assert!(world.state::<Lamp>(LAMP).unwrap().is_in(LampId::Lit));
    assert_eq!(world.tile::<Kiln>(KILN).unwrap().pots, 5);
    for (dt, state) in [
        (6 * SECOND - Duration::from_nanos(1), KilnId::Firing),
        (Duration::from_nanos(1), KilnId::Cold),
    ] {
        world.update(dt);
        assert!(world.tile::<Kiln>(KILN).unwrap().is_in(state));
    }
}

fn store_with_kiln() -> Store {
    let (store, mut world) = (Disk::default().store(), world_with::<Kiln>());
    light(&mut world);
    world.update(4 * SECOND);
    store.save(&mut world, Values::new()).unwrap();
    store
}

#[test]
fn machines_of_unknown_names_survive_a_save_and_come_back() {
    let (store, mut world) = (store_with_kiln(), empty_world());
    store.load_all(&mut world).unwrap();
    put(&mut world, [3, 1, 1], "stone");
    world.update(60 * SECOND);
    store.save(&mut world, Values::new()).unwrap();

    let mut world = world_with::<Kiln>();
    store.load_all(&mut world).unwrap();
    assert_eq!(world.time(), 64 * SECOND);
    assert_six_seconds_to_go(&mut world);
}

#[test]
fn a_machine_goes_on_after_its_table_has_changed() {
    let mut world = world_with::<NewKiln>();
    store_with_kiln().load_all(&mut world).unwrap();
    world.update(6 * SECOND);
    assert!(world.tile::<NewKiln>(KILN).unwrap().is_in(NewKilnId::Cooling));
}

#[test]
fn a_machine_that_does_not_fit_is_named_and_stays_in_the_file() {
    let mut game = Game::new(world_with::<Lamp>(), store_with_kiln());
    let error = game.streamer.settle(&mut game.world, at(0, 0)).unwrap_err();
    assert_mentions(error, &["`kiln`", "[1, 1, 1]", "Firing"]);
    game.flush().unwrap();
    let mut world = world_with::<Kiln>();
    game.streamer.store().load_all(&mut world).unwrap();
    assert_six_seconds_to_go(&mut world);
}

#[test]
fn tile_entities_leave_and_come_back_with_their_chunk() {
    for through_the_file in [false, true] {
        let mut game = Game::new(world_with::<Kiln>(), Disk::default().store());
        game.go(at(0, 0));
        light(&mut game.world);
        // Only time passes after this save, and that too must be kept.
        game.flush().unwrap();
        game.world.update(4 * SECOND);
        game.go(at(50, 0));
        assert_eq!(game.world.tiles::<Kiln>().count(), 0);
        game.world.update(60 * SECOND);
        if through_the_file {
            game.flush().unwrap();
        }
        game.go(at(0, 0));
        assert_six_seconds_to_go(&mut game.world);
    }
}

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/io/format-1.world");
const FAR: ChunkPos = ChunkPos::new(-70_000, 3);

/// A section of each form, and a foreign tile entity.
fn far_chunk(registry: &Registry) -> Chunk {
    let mut chunk = Chunk::new();
    let patterns: [fn(usize) -> usize; 4] =
        [|_| 0, |at| at / 700, |at| at * at / 7 % 11, |at| at % 300];
    for (y, pattern) in [-256, -1, 0, 255].into_iter().zip(patterns) {
        let blocks = std::array::from_fn(|at| {
            registry.intern(&format!("cloth[dye={}]", pattern(at))).unwrap()
        });
        chunk.set_section(y, Section::from_blocks(&blocks)).unwrap();
    }
    chunk.set_tile(
        ivec3(4, -9, 11),
        TileData {
            name: "other:loom".into(),
            format: TileFormat::Foreign,
            bytes: vec![10, 0, 0, 0],
        },
    );
    chunk
}

#[test]
fn a_world_of_format_1_opens_and_takes_a_save() {
    let scratch = Scratch::new();
    let store = Store::open(scratch.file("a", &fs::read(FIXTURE).unwrap())).unwrap();
    let mut world = world_with::<Kiln>();
    store.load_all(&mut world).unwrap();
    assert_eq!(store.seed().unwrap(), Some(7));
    assert_eq!(store.value("player").unwrap(), Some(("walker".to_owned(), [1.5, -2.0])));
    assert_eq!(world.chunk(FAR), Some(&far_chunk(world.registry())));
    assert_eq!(world.time(), 4 * SECOND);
    assert_six_seconds_to_go(&mut world);
    world.fill(Bounds::new(KILN, LAMP), voxel::BlockId::AIR).unwrap();
    store.save(&mut world, Values::new()).unwrap();
    assert!(store.check(|_, _| {}).unwrap().is_empty());
}

/// How the fixture was made. It stands for users' files, so it is never made again.
#[test]
#[ignore = "for a new format: give its fixture a new name"]
fn write_fixture() {
    if Path::new(FIXTURE).exists() {
        return;
    }
    let (mut store, mut world) = (Store::open(FIXTURE).unwrap(), world_with::<Kiln>());
    light(&mut world);
    world.update(4 * SECOND);
    world.insert_chunk(FAR, far_chunk(world.registry())).unwrap();
    store.save(&mut world, Values::new().with("player", &("walker", [1.5, -2.0]))).unwrap();
    store.write::<_, StoreError>(world.registry(), |save| save.put_seed(7)).unwrap();
    store.compact().unwrap();
}
