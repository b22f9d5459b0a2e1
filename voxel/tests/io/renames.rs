//! Saved blocks, tile entities and events in a later release of their game.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, Values};
use voxel::{
    Behaviour, Bounds, IVec3, Properties, Reason, Registry, Site, TileEntity, World, ivec3,
};

use crate::disk::Disk;
use crate::support::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sack(Option<Box<(Sack,)>>);

fsm! {
    machine Hatch {
        states { Shut, Open }
        events = u8;
        transitions {
            Shut + _ => Open;
            Open + _ => Shut;
        }
    }
}

fsm! {
    machine NewHatch {
        states {
            parallel Hung { Lock { Free, Locked }, Lid { Shut, Open { Wide, initial Ajar } } },
        }
        events = String;
        transitions {
            Shut + _ => Open;
            Ajar + _ => Wide;
            Wide + _ => Locked;
        }
    }
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Jar {
        states { coins: u32 = 0, sack: Sack = Sack::default(), Standing }
        events = u8;
        transitions { Standing + more do { *coins += u32::from(more); }; }
    }
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    machine Safe {
        states { cents: u64 = 0, Locked }
        events = u8;
        transitions { Locked + more do { *cents += 100 * u64::from(more); }; }
    }
}

macro_rules! behaviours {
    ($($machine:ty: $event:ty),*) => {$(
        impl Behaviour for $machine {
            type Event = $event;

            fn on_event(&mut self, event: $event, _: &mut Site) -> Outcome {
                self.handle(event)
            }
        }
    )*};
}
behaviours!(Hatch: u8, NewHatch: String, Jar: u8, Safe: u8);

macro_rules! tile_entities {
    ($($machine:ty),*) => {$(
        impl TileEntity for $machine {
            fn on_start(_: &mut Site) -> Self {
                Self::start()
            }

            fn on_update(&mut self, _: Duration, _: &mut Site) {}
        }
    )*};
}
tile_entities!(Jar, Safe);

const AT: IVec3 = ivec3(1, 1, 1);

/// Saves a block that has had an event, and for which another waits.
fn saved(name: &str, register: impl FnOnce(&Registry)) -> Store {
    let (store, mut world) = (Disk::default().store(), empty_world());
    register(world.registry());
    put(&mut world, AT, name);
    world.send(AT, 2_u8);
    store.save(&mut world, Values::new()).unwrap();
    world.remove_chunk(voxel::ChunkPos::of(AT));
    world.send(AT, 3_u8);
    store.save(&mut world, Values::new()).unwrap();
    store
}

fn load(store: &Store, register: impl FnOnce(&Registry)) -> World {
    let mut world = empty_world();
    register(world.registry());
    store.load_all(&mut world).unwrap();
    world
}

fn hatch(registry: &Registry) {
    registry.add_stateful("hatch", |_: &Hatch| Properties::liquid([1, 2, 3, 4])).unwrap();
}

fn jar(registry: &Registry) {
    registry.add_tile::<Jar>("jar", Properties::EMPTY).unwrap();
}

#[test]
fn a_block_follows_its_machine_and_an_event_that_does_not_fit_is_reported() {
    let mut world = load(&saved("hatch", hatch), |registry| {
        registry.add_stateful("hatch", |_: &NewHatch| Properties::EMPTY).unwrap();
    });
    assert_eq!((name(&world, AT), world.waiting_changes()), ("hatch[lid=ajar,lock=free]", 0));
    let [report] = world.take_undelivered().try_into().unwrap();
    assert!(matches!(report.reason, Reason::Unfit(_)));
    assert_mentions(report, &["`hatch`", "[1, 1, 1]", "expected string"]);
}

#[test]
fn a_plain_block_that_has_gained_a_key_is_in_its_first_state() {
    let world = load(&saved("log[bark=true]", |_| {}), |registry| {
        for name in ["log[axis=y,bark=false]", "log[axis=y,bark=true]", "log[axis=x,bark=true]"] {
            registry.add(name, Properties::EMPTY).unwrap();
        }
    });
    assert_eq!(name(&world, AT), "log[axis=y,bark=true]");
}

#[test]
fn a_block_whose_name_is_gone_keeps_its_looks_and_its_waiting_event() {
    let store = saved("hatch", hatch);
    for edit in ["stone", "gold"] {
        let mut world = load(&store, |_| {});
        assert_eq!(
            (world.properties(AT).solid, world.properties(AT).colour),
            (false, [1, 2, 3, 4])
        );
        put(&mut world, AT + IVec3::Y, edit);
        store.save(&mut world, Values::new()).unwrap();
    }
    let mut world = load(&store, hatch);
    world.update(Duration::ZERO);
    assert_eq!(name(&world, AT), "hatch[state=shut]");
}

#[test]
fn aliases_carry_states_tile_entities_and_events_through_a_chain_of_names() {
    let mut world = load(&saved("jar", jar), |registry| {
        registry.add_tile::<Jar>("urn", Properties::EMPTY).unwrap();
        for (old, new) in [("pot", "urn"), ("jar", "pot"), ("yin", "yang"), ("yang", "yin")] {
            registry.add_alias(old, new).unwrap();
        }
        assert!(registry.add_alias("urn", "vase").is_err() && registry.id("yin").is_none());
    });
    world.update(Duration::ZERO);
    assert_eq!((name(&world, AT), world.tile::<Jar>(AT).unwrap().coins), ("urn", 5));

    let world = load(&saved("hatch", hatch), |registry| {
        registry.add_stateful("trapdoor", |_: &NewHatch| Properties::EMPTY).unwrap();
        registry.add_alias("hatch", "trapdoor").unwrap();
        registry.add_alias("hatch[state=open]", "hatch[lid=wide]").unwrap();
    });
    assert_eq!(name(&world, AT), "trapdoor[lid=wide,lock=free]");
}

#[test]
fn an_upgrade_makes_a_tile_entity_fit_and_a_check_finds_one_that_does_not() {
    let (store, mut world) = (saved("jar", jar), empty_world());
    let registry = world.registry().clone();
    registry.add_tile::<Safe>("jar", Properties::EMPTY).unwrap();
    let [fault] = store.check_with(registry.clone(), |_, _| {}).unwrap().try_into().unwrap();
    assert_eq!(fault.to_string(), store.load_all(&mut world).unwrap_err().to_string());

    registry.add_upgrade(|jar: Jar| {
        let mut safe = Safe::start();
        safe.cents = 100 * u64::from(jar.coins);
        safe
    });
    store.load_all(&mut world).unwrap();
    world.update(Duration::ZERO);
    assert_eq!(world.tile::<Safe>(AT).unwrap().cents, 500);
}

#[test]
fn what_could_not_be_loaded_again_fails_the_save() {
    let deep = || (0..300).fold(Sack(None), |inner, _| Sack(Some(Box::new((inner,)))));
    let store = saved("jar", jar);
    for in_tile in [true, false] {
        let mut world = load(&store, jar);
        world.with_tile(
            AT,
            |jar: &mut Jar, site| if in_tile { jar.sack = deep() } else { site.emit(deep()) },
        );
        assert_mentions(store.save(&mut world, Values::new()).unwrap_err(), &["nested"]);
        assert_mentions(
            world.set_chunk_data(Default::default(), "sack", &deep()).unwrap_err(),
            &["`sack`"],
        );
    }
}

#[test]
fn a_machine_that_a_load_has_started_is_saved() {
    let store = saved("jar", |_| {});
    store.save(&mut load(&store, jar), Values::new()).unwrap();
    let chunk = Bounds::new(AT, AT).chunks().next().unwrap();
    assert!(store.chunk(chunk, &Registry::new()).unwrap().unwrap().tile(AT).is_some());
}
