//! Random games of blocks that move, throw and break each other, in which nothing may be lost or
//! doubled by streaming, loading, generating, saves, backups and crashes.

use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, Values};
use voxel::stream::{Streamer, Viewer};
use voxel::terrain::{Canvas, Terrain};
use voxel::{
    Behaviour, BlockId, Bounds, IVec3, Payload, Properties, Registry, SIDES, Site, TileEntity,
    World, ivec3,
};

use crate::support::*;

/// The blocks keep to a corridor of so many blocks along X, and two along Z.
const LENGTH: i32 = 160;

fn corridor() -> Bounds {
    Bounds::new([0, 0, -1], [LENGTH - 1, 0, 0])
}

/// A block that was broken, by its kind.
#[derive(Serialize, Deserialize)]
struct Drop(String);

fn near(site: &mut Site) -> Option<IVec3> {
    let pos = site.pos() + SIDES[(site.random() * 6.0) as usize];
    corridor().contains(pos).then_some(pos)
}

fn anywhere(site: &mut Site) -> IVec3 {
    site.pos().with_x((site.random() * LENGTH as f32) as i32)
}

/// Moves by two writes, and trusts the air that it reads.
fn creep(site: &mut Site, to: Option<IVec3>) {
    if let Some(to) = to.filter(|&to| site.world().get(to).is_air()) {
        site.set(to, site.world().get(site.pos()));
        site.set(site.pos(), BlockId::AIR);
    }
}

fsm! {
    machine Slime(site: &mut Site) {
        states { Alive }
        #[derive(Serialize, Deserialize)]
        events { Tick, Nudge }
        transitions {
            Alive + Tick do {
                let to = if site.random() < 0.3 { Some(anywhere(site)) } else { near(site) };
                creep(site, to);
            };
            Alive + Nudge do {
                let to = near(site);
                creep(site, to);
            };
        }
    }
}

impl Behaviour for Slime {
    type Event = SlimeEvent;
    const ON_RANDOM_TICK: Option<SlimeEvent> = Some(SlimeEvent::Tick);
    const ON_NEIGHBOUR: Option<SlimeEvent> = Some(SlimeEvent::Nudge);

    fn on_event(&mut self, event: SlimeEvent, site: &mut Site) -> Outcome {
        self.handle(event, site)
    }
}

fsm! {
    /// Drives over whatever is in its way, or swaps places with it, and throws coins.
    #[derive(Clone, Serialize, Deserialize)]
    machine Cart(site: &mut Site) {
        states { coins: u64 = 0, Rolling }
        events = u64;
        transitions {
            Rolling + more do { *coins += more; };
            Rolling + every(300ms) do {
                if *coins > 0 {
                    *coins -= 1;
                    let target = anywhere(site);
                    site.send(target, 1_u64);
                }
                if let Some(to) = near(site) {
                    let world = site.world();
                    if site.random() < 0.9 {
                        site.swap(site.pos(), to);
                    } else if site.move_block(site.pos(), to) {
                        site.emit(Drop(world.registry().kind(world.get(to)).into()));
                    }
                }
            };
        }
    }
}

impl Behaviour for Cart {
    type Event = u64;

    fn on_event(&mut self, event: u64, site: &mut Site) -> Outcome {
        self.handle(event, site)
    }
}

impl TileEntity for Cart {
    fn on_start(site: &mut Site) -> Self {
        Self::start(site)
    }

    fn on_update(&mut self, dt: Duration, site: &mut Site) {
        self.update(dt, site);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Goods {
    stones: u64,
    slimes: u64,
    carts: u64,
    coins: u64,
}

const ALL: Goods = Goods { stones: 60, slimes: 40, carts: 30, coins: 600 };

impl Goods {
    fn add(&mut self, kind: &str) {
        match kind {
            "stone" => self.stones += 1,
            "slime" => self.slimes += 1,
            "cart" => self.carts += 1,
            _ => {}
        }
    }

    /// Runs a frame, and pockets all that it hands over.
    fn frame(&mut self, world: &mut World, dt: Duration) {
        for (_, tile) in world.update(dt) {
            self.coins += tile.downcast::<Cart>().unwrap().coins;
        }
        world.take_emitted::<Drop>().iter().for_each(|(_, Drop(kind))| self.add(kind));
        for undelivered in world.take_undelivered() {
            match undelivered.payload {
                Payload::Event(event) => self.coins += *event.downcast::<u64>().unwrap(),
                Payload::Block(block) => self.add(world.registry().kind(block)),
                other => panic!("{other}"),
            }
        }
    }

    fn values(&self) -> Values {
        Values::new().with("pocket", self)
    }
}

fn new_world() -> (World, Terrain) {
    let registry = Registry::new();
    registry.add_stateful("slime", |_: &Slime| Properties::EMPTY).unwrap();
    registry.add_tile::<Cart>("cart", Properties::EMPTY).unwrap();
    let pebble = registry.intern("pebble").unwrap();
    let mut world = World::new(registry);
    world.set_random_tick_interval(Duration::from_secs(2));
    (world, Terrain::new(1, move |it: &mut Canvas| it.set(it.bounds().min().with_y(9), pebble)))
}

fn found(path: &Path, dice: &mut Rng) {
    let (mut world, _) = new_world();
    let mut places: Vec<_> = corridor().positions().collect();
    dice.shuffle(&mut places);
    for (kind, count) in [("stone", ALL.stones), ("cart", ALL.carts), ("slime", ALL.slimes)] {
        for _ in 0..count {
            let pos = std::iter::from_fn(|| places.pop()).find(|&pos| world.get(pos).is_air());
            put(&mut world, pos.unwrap(), kind);
            _ = world.try_send(pos.unwrap(), ALL.coins / ALL.carts);
        }
    }
    Store::open(path).unwrap().save(&mut world, Goods::default().values()).unwrap();
}

/// All that a file holds, once what was on its way has arrived.
fn total(store: &Store) -> Goods {
    let (mut world, _) = new_world();
    let mut goods: Goods = store.value("pocket").unwrap().unwrap();
    store.load_all(&mut world).unwrap();
    goods.frame(&mut world, Duration::ZERO);
    assert_eq!(world.waiting_changes(), 0);
    world.blocks(corridor()).for_each(|(_, block)| goods.add(world.registry().kind(block)));
    goods.coins += world.tiles::<Cart>().map(|(_, cart)| cart.coins).sum::<u64>();
    goods
}

enum Keeper {
    Store(Store),
    Streamer(Box<Streamer>),
}

/// Plays from opening a file until quitting, with or without a save.
fn play(path: &Path, backup: &Path, dice: &mut Rng) {
    let ((mut world, terrain), store) = (new_world(), Store::open(path).unwrap());
    let mut pocket: Goods = store.value("pocket").unwrap().unwrap();
    let spot = |dice: &mut Rng| ivec3(dice.i32(0..LENGTH), 0, 0);
    let area = |dice: &mut Rng| Bounds::new(spot(dice), spot(dice));
    world.set_change_budget(if dice.bool() { 3 } else { 1000 });
    if dice.bool() {
        terrain.generate(&mut world, area(dice)).unwrap();
    }
    let mut keeper = if dice.bool() {
        Keeper::Streamer(Streamer::new(&mut world, store, terrain.clone()).unwrap().into())
    } else {
        Keeper::Store(store)
    };

    let mut viewers = [Viewer::new(spot(dice), 1)];
    for _ in 0..40 {
        match (dice.u8(..16), &mut keeper) {
            (0, _) => terrain.generate(&mut world, area(dice)).unwrap(),
            (1 | 2, Keeper::Store(store)) => store.load(&mut world, area(dice)).unwrap(),
            (3, Keeper::Store(store)) => store.load_all(&mut world).unwrap(),
            (4, Keeper::Store(store)) => store.save(&mut world, pocket.values()).unwrap(),
            (5, Keeper::Store(store)) => store.backup(&mut world, pocket.values(), backup).unwrap(),
            (1 | 2, Keeper::Streamer(streamer)) => {
                viewers = [Viewer::new(spot(dice), dice.u8(..2))];
                streamer.settle(&mut world, viewers).unwrap();
            }
            (3, Keeper::Streamer(streamer)) => {
                viewers = [Viewer::new(spot(dice), 1)];
                streamer.set_autosave(if dice.bool() { Duration::ZERO } else { Duration::MAX });
            }
            (4, Keeper::Streamer(it)) => it.flush(&mut world, pocket.values()).unwrap(),
            (5, Keeper::Streamer(it)) => it.backup(&mut world, pocket.values(), backup).unwrap(),
            (6, _) => {
                // What these set off is still waiting when the next save comes.
                let carts: Vec<_> = world.tiles::<Cart>().map(|(pos, _)| pos).collect();
                if let Some(&pos) = carts.iter().min_by_key(|pos| pos.to_array()) {
                    world.with_tile(pos, |_: &mut Cart, site| {
                        site.set(pos, BlockId::AIR);
                        site.emit(Drop("cart".into()));
                    });
                }
            }
            _ => pocket.frame(&mut world, Duration::from_millis(dice.u64(..600))),
        }
        if let Keeper::Streamer(streamer) = &mut keeper {
            streamer.update(&mut world, viewers, || pocket.values()).unwrap();
        }
        // At most each coin, and for each slime a write or a notice from each side at each place.
        assert!(world.waiting_changes() as u64 <= ALL.coins + ALL.slimes + 3 * 2 * LENGTH as u64);
    }
}

#[test]
fn every_save_of_a_random_game_holds_every_block_and_coin_once() {
    let mut pocketed = Goods::default();
    for seed in 0..8 {
        let (scratch, mut dice) = (Scratch::new(), Rng::with_seed(seed));
        let mut paths = [scratch.path("a"), scratch.path("b")];
        found(&paths[0], &mut dice);
        for round in 0..6 {
            play(&paths[0], &paths[1], &mut dice);
            for path in paths.iter().filter(|path| path.exists()) {
                let store = Store::open_read_only(path).unwrap();
                assert_eq!(total(&store), ALL, "seed {seed}, round {round}");
                let pocket: Goods = store.value("pocket").unwrap().unwrap();
                pocketed.slimes += pocket.slimes;
                pocketed.coins += pocket.coins;
                pocketed.stones += pocket.stones;
            }
            // Sometimes the game goes on from its backup.
            if paths[1].exists() && dice.bool() {
                paths.swap(0, 1);
            }
        }
    }
    assert!(pocketed.slimes > 0 && pocketed.coins > 0 && pocketed.stones > 0, "{pocketed:?}");
}
