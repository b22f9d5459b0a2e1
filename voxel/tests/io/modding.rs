//! A mod, written from the manual: a biome, a stateful block and a tile entity, added to a world
//! that was saved without them.

use std::path::Path;
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Biome, Canvas, Meadow, Terrain};
use voxel::{
    Behaviour, BlockId, Bounds, IVec3, Properties, Registry, Site, TileEntity, World, ivec3,
};

use crate::support::*;

fsm! {
    #[fsm(deny(all))]
    machine Clover {
        states { Bud, Bloom }
        #[derive(Serialize, Deserialize)]
        events { Grow, Visit }
        transitions {
            Bud   + Grow  => Bloom;
            Bloom + Visit => Bud;
        }
    }
}

impl Behaviour for Clover {
    type Event = CloverEvent;

    fn on_event(&mut self, event: CloverEvent, _: &mut Site) -> Outcome {
        self.handle(event)
    }
}

fsm! {
    /// Makes honey from the clover that grows on its lid.
    #[derive(Clone, Serialize, Deserialize)]
    #[fsm(deny(all))]
    machine Hive(site: &mut Site) {
        states { honey: u32 = 0, Resting, Brewing }
        events = ();
        transitions {
            Resting + every(5s) if is_blooming(site) => Brewing do {
                site.send(site.pos() + IVec3::Y, CloverEvent::Visit);
            };
            Brewing + after(1min) => Resting do { *honey += 1; };
        }
    }
}

fn is_blooming(site: &Site) -> bool {
    let clover = site.world().state::<Clover>(site.pos() + IVec3::Y);
    clover.is_some_and(|clover| clover.is_in(CloverId::Bloom))
}

impl Behaviour for Hive {
    type Event = ();

    fn on_event(&mut self, (): (), site: &mut Site) -> Outcome {
        self.handle((), site)
    }
}

impl TileEntity for Hive {
    fn on_start(site: &mut Site) -> Self {
        Self::start(site)
    }

    fn on_update(&mut self, dt: Duration, site: &mut Site) {
        self.update(dt, site);
    }
}

/// The meadow, with a hive under clover floating over each chunk's corner.
fn apiary(registry: &Registry) -> impl Biome + use<> {
    let clover = registry.add_stateful("clover", |_: &Clover| Properties::plant([90, 170, 60]));
    let hive = registry.add_tile::<Hive>("hive", Properties::solid([220, 180, 60]));
    let (clover, hive, meadow) = (clover.unwrap(), hive.unwrap(), Meadow::new(registry).unwrap());
    move |canvas: &mut Canvas| {
        meadow.paint(canvas);
        let corner = canvas.bounds().min().with_y(HIGH);
        canvas.set(corner, hive);
        canvas.set(corner + IVec3::Y, clover);
    }
}

const HIGH: i32 = 125;
const HOME: IVec3 = ivec3(0, HIGH, 0);
const AWAY: IVec3 = ivec3(800, HIGH, -800);

/// Opens the world, lets `play` act at a place, and quits.
fn visit(path: &Path, with_mod: bool, place: IVec3, play: impl FnOnce(&mut World)) {
    let (mut world, store) = (empty_world(), Store::open(path).unwrap());
    let mut streamer = if with_mod {
        let terrain = Terrain::new(7, apiary(world.registry()));
        Streamer::new(&mut world, store, terrain)
    } else {
        let terrain = Terrain::new(7, Meadow::new(world.registry()).unwrap());
        Streamer::new(&mut world, store, terrain)
    }
    .unwrap();
    streamer.settle(&mut world, [Viewer::new(place, 1)]).unwrap();
    play(&mut world);
    streamer.flush(&mut world, Values::new()).unwrap();
}

fn honey(world: &World, pos: IVec3) -> u32 {
    world.tile::<Hive>(pos).expect("a hive").honey
}

#[test]
fn a_mod_joins_a_world_that_was_saved_without_it() {
    let scratch = Scratch::new();
    let (path, mut before) = (scratch.path("world"), None);
    visit(&path, false, HOME, |world| {
        put(world, HOME - IVec3::Y, "log");
        before = Some(counts(world));
    });

    // The old land is as it was, although every id has moved, and takes the new blocks.
    visit(&path, true, HOME, |world| {
        assert_eq!(Some(counts(world)), before);
        assert_eq!(name(world, HOME - IVec3::Y), "log");
        put(world, HOME, "hive");
        assert_eq!(honey(world, HOME), 0);
    });

    // New land has the new biome, and the machines that it painted run.
    visit(&path, true, AWAY, |world| {
        assert_eq!(name(world, AWAY + IVec3::Y), "clover[state=bud]");
        world.send(AWAY + IVec3::Y, CloverEvent::Grow);
        world.update(Duration::from_secs(35));
        assert!(world.tile::<Hive>(AWAY).unwrap().is_in(HiveId::Brewing));
        assert_eq!(name(world, AWAY + IVec3::Y), "clover[state=bud]");
    });

    // Without the mod its blocks wait, also in a chunk that is edited and saved again.
    visit(&path, false, AWAY, |world| {
        world.fill(Bounds::new(AWAY.with_y(60), AWAY.with_y(70)), BlockId::AIR).unwrap();
        world.update(Duration::from_secs(3600));
        assert_eq!(name(world, AWAY), "hive");
    });

    visit(&path, true, AWAY, |world| {
        world.update(Duration::from_secs(29));
        assert_eq!(honey(world, AWAY), 0);
        world.update(Duration::from_secs(1));
        assert_eq!(honey(world, AWAY), 1);
        assert_eq!(honey(world, AWAY + 16 * IVec3::X), 0);
    });
}
