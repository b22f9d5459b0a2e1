//! Tile entities that are machines.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::{
    Behaviour, BlockId, Bounds, Chunk, ChunkPos, Error, IVec3, Properties, Registry, Site,
    TileEntity, World,
};

use crate::machines::*;
use crate::{EAST, HERE, reload};

const MS: Duration = Duration::from_millis(1);

fn notes(world: &World, pos: IVec3) -> &[u32] {
    &world.tile::<Probe>(pos).unwrap().notes
}

fn two_probes() -> (World, Blocks) {
    let (mut world, blocks) = world();
    world.fill(Bounds::new(HERE, EAST), blocks.probe).unwrap();
    world.send(HERE, ProbeEvent::Note(1));
    world.send(EAST, ProbeEvent::Note(2));
    (world, blocks)
}

#[test]
fn each_block_has_its_own_machine_and_hooks_read_the_others() {
    let (mut world, _) = two_probes();
    world.send(HERE, ProbeEvent::CopyFrom(EAST));
    assert_eq!((notes(&world, HERE), notes(&world, EAST)), (&[1, 2][..], &[2][..]));
    assert_eq!(world.with_tile(HERE, |probe: &mut Probe, _| probe.notes.pop()), Some(Some(2)));
    assert_eq!(world.with_tile(HERE, |oven: &mut Oven, _| oven.loaves), None);
}

#[test]
fn replacing_a_block_hands_over_its_machine_once_and_a_change_of_state_keeps_it() {
    let (mut world, blocks) = two_probes();
    let both = Bounds::new(HERE, EAST);
    let lit = world.registry().add("probe[lit=true]", Properties::EMPTY).unwrap();
    assert!(world.set(HERE, lit).unwrap().tile.is_none());
    assert!(world.fill(both, lit).unwrap().is_empty());
    assert!(world.replace(both, lit, blocks.probe).unwrap().is_empty());

    let taken = world.set(HERE, blocks.oven).unwrap().tile.unwrap();
    assert_eq!(taken.downcast::<Probe>().unwrap().notes, [1]);
    let [(_, oven), (pos, probe)] = world.fill(both, blocks.stone).unwrap().try_into().unwrap();
    assert!(oven.downcast::<Oven>().is_ok());
    assert_eq!((pos, probe.downcast::<Probe>().unwrap().notes), (EAST, vec![2]));
    assert!(world.fill(both, BlockId::AIR).unwrap().is_empty());
    assert_eq!(world.tiles::<Probe>().count() + world.tiles::<Oven>().count(), 0);
}

#[test]
fn a_machine_whose_block_a_hook_replaces_is_handed_over_by_the_next_update() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.door).unwrap();
    world.set(HERE + IVec3::Y, blocks.oven).unwrap();
    world.send(HERE, DoorEvent::Blast);
    assert_eq!(world.get(HERE + IVec3::Y), BlockId::AIR);
    assert_eq!(world.update(MS).iter().map(|&(pos, _)| pos).collect::<Vec<_>>(), [HERE + IVec3::Y]);
    assert!(world.update(MS).is_empty());
}

#[test]
fn only_machines_with_a_timer_due_are_updated() {
    let (mut world, blocks) = world();
    world.fill(Bounds::new([-50, 0, -50], [49, 0, 49]), blocks.oven).unwrap();
    world.send(HERE, OvenEvent::Light);
    (0..300).for_each(|_| _ = world.update(10 * MS));
    assert_eq!(world.tiles::<Oven>().count(), 10_000);
    assert_eq!(world.tiles::<Oven>().map(|(_, oven)| oven.updates).sum::<u32>(), 1);
    assert_eq!(world.tile::<Oven>(HERE).unwrap().loaves, 1);
}

#[test]
fn a_saved_machine_keeps_the_time_that_it_slept() {
    let (mut world, blocks) = world();
    world.update(700 * MS);
    world.set(HERE, blocks.oven).unwrap();
    world.send(HERE, OvenEvent::Light);
    (0..15).for_each(|_| _ = world.update(100 * MS));
    for mut world in [reload(&world), world] {
        assert_eq!(world.inspect(HERE).unwrap().timers, [(1, 500 * MS)]);
        world.update(499 * MS);
        assert_eq!(world.tile::<Oven>(HERE).unwrap().loaves, 0);
        world.update(MS);
        assert_eq!(world.tile::<Oven>(HERE).unwrap().loaves, 1);
    }
}

#[test]
fn time_makes_a_chunk_dirty_only_where_a_clock_runs() {
    let (mut world, blocks) = world();
    let places = [0, 1, 2].map(|x| ChunkPos::new(x, 0));
    for (pos, block) in places.into_iter().zip([blocks.probe, blocks.oven, blocks.cask]) {
        world.set(pos.origin(), block).unwrap();
    }
    world.send(places[1].origin(), OvenEvent::Light);
    places.into_iter().for_each(|pos| world.mark_saved(pos, world.revision()));
    assert_eq!(world.dirty_chunks().count(), 0);
    world.update(MS);
    assert_eq!(places.map(|pos| world.is_dirty(pos)), [false, true, true]);
    world.send(places[0].origin(), ProbeEvent::Note(1));
    assert!(world.is_dirty(places[0]));

    world.update(60_000 * MS);
    assert_eq!(reload(&world).send(places[2].origin(), CaskEvent::Tap), Outcome::Transitioned);
}

#[test]
fn machines_leave_with_their_chunk_and_outlive_a_world_that_does_not_know_them() {
    let (mut world, _) = two_probes();
    let pos = ChunkPos::of(HERE);
    let saved = world.snapshot(pos).unwrap();
    world.remove_chunk(pos);
    assert_eq!(world.tiles::<Probe>().map(|(pos, _)| pos).collect::<Vec<_>>(), [EAST]);

    let mut stranger = World::new(Registry::new());
    world.registry().ids().for_each(|id| _ = stranger.registry().intern(world.registry().name(id)));
    stranger.insert_chunk(pos, saved).unwrap();
    world.insert_chunk(pos, stranger.snapshot(pos).unwrap()).unwrap();
    assert_eq!(notes(&world, HERE), [1]);
}

#[test]
fn a_saved_machine_that_does_not_fit_is_an_error_that_changes_nothing() {
    let (mut world, _) = two_probes();
    let mut chunk = world.snapshot(ChunkPos::of(HERE)).unwrap();
    let mut data = chunk.remove_tile(HERE).unwrap();
    data.bytes.pop();
    chunk.set_tile(HERE, data);
    let error = world.insert_chunk(ChunkPos::of(HERE), chunk).unwrap_err();
    assert!(matches!(&error, Error::Tile { name, pos: HERE, .. } if name == "probe"), "{error}");
    assert_eq!(notes(&world, HERE), [1]);
}

#[test]
fn a_generated_block_gets_a_new_machine() {
    let (mut world, blocks) = world();
    let mut chunk = Chunk::new();
    chunk.set(HERE, blocks.oven).unwrap();
    world.insert_chunk(ChunkPos::of(HERE), chunk).unwrap();
    assert_eq!(world.send(HERE, OvenEvent::Light), Outcome::Transitioned);
}

#[test]
fn a_fill_of_too_many_machines_is_refused() {
    let (mut world, blocks) = world();
    let huge = Bounds::new([0; 3], [200; 3]);
    assert_eq!(world.fill(huge, blocks.oven).unwrap_err(), Error::TooManyMachines(huge));
    assert_eq!(world.chunks().len(), 0);
    world.fill(huge, blocks.stone).unwrap();
    let replaced = world.replace(Bounds::WORLD, blocks.stone, blocks.oven);
    assert_eq!(replaced.unwrap_err(), Error::TooManyMachines(Bounds::WORLD));
    assert_eq!(world.count(huge, blocks.oven), 0);
}

#[test]
fn a_hook_that_panics_does_not_cost_the_block_its_machine() {
    let (mut world, _) = two_probes();
    assert!(
        catch_unwind(AssertUnwindSafe(|| world.send(HERE, ProbeEvent::CopyFrom(IVec3::MAX))))
            .is_err()
    );
    assert_eq!(notes(&world, HERE), [1]);
}

#[test]
fn random_numbers_go_on_after_a_load() {
    let (mut world, _) = two_probes();
    world.send(HERE, ProbeEvent::Roll);
    let mut loaded = reload(&world);
    world.send(HERE, ProbeEvent::Roll);
    loaded.send(HERE, ProbeEvent::Roll);
    assert_eq!(notes(&world, HERE), notes(&loaded, HERE));
    assert_ne!(notes(&world, HERE)[1], notes(&world, HERE)[2]);
}

fsm! {
    /// The oven of a later release, with more states and rows, in another order.
    #[derive(Clone, Serialize, Deserialize)]
    machine LaterOven {
        states { loaves: u32 = 0, Baking, Smoking, initial Cold }
        events = u8;
        transitions {
            Smoking + after(9s) => Cold;
            Baking  + after(2s) => Smoking do { *loaves += 1; };
            Cold    + _         => Baking;
        }
    }
}

impl Behaviour for LaterOven {
    type Event = u8;

    fn on_event(&mut self, event: u8, _: &mut Site) -> Outcome {
        self.handle(event)
    }
}

impl TileEntity for LaterOven {
    fn on_start(_: &mut Site) -> Self {
        Self::start()
    }

    fn on_update(&mut self, dt: Duration, _: &mut Site) {
        self.update(dt);
    }
}

#[test]
fn a_saved_machine_goes_on_after_its_table_has_changed() {
    let [mut old, mut new] = [(); 2].map(|()| World::new(Registry::new()));
    let oven = old.registry().add_tile::<Oven>("oven", Properties::EMPTY).unwrap();
    new.registry().add_tile::<LaterOven>("oven", Properties::EMPTY).unwrap();
    old.set(HERE, oven).unwrap();
    old.send(HERE, OvenEvent::Light);
    old.update(1500 * MS);
    new.insert_chunk(ChunkPos::of(HERE), old.snapshot(ChunkPos::of(HERE)).unwrap()).unwrap();
    new.update(500 * MS);
    assert!(new.tile::<LaterOven>(HERE).unwrap().is_in(LaterOvenId::Smoking));
}
