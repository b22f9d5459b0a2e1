//! Stateful blocks with timers and fields.

use std::time::Duration;

use fsm_runtime::{Finite, Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::store::{Store, Values};
use voxel::{
    Behaviour, Block, BlockId, Bounds, Chunk, ChunkPos, Error, IVec3, Properties, Registry, Site,
    World, ivec3,
};

use crate::machines::*;
use crate::{EAST, HERE, contents, name_at, reload};

const MS: Duration = Duration::from_millis(1);

fn left(world: &World, pos: IVec3) -> Vec<u128> {
    world.inspect(pos).unwrap().timers.iter().map(|(_, left)| left.as_millis()).collect()
}

fn lit_fuse(length: i32) -> (World, Blocks) {
    let (mut world, blocks) = world();
    world.fill(Bounds::new(HERE, HERE + IVec3::X * (length - 1)), blocks.fuse).unwrap();
    world.send(HERE, FuseEvent::Light);
    (world, blocks)
}

#[test]
fn fields_are_keys_and_start_at_their_defaults() {
    let (mut world, blocks) = lit_fuse(1);
    let registry = world.registry().clone();
    assert_eq!(registry.name(blocks.fuse), "fuse[sparks=2,state=cold]");
    assert_eq!(registry.name(registry.id("fuse[sparks=0]").unwrap()), "fuse[sparks=0,state=cold]");
    assert_eq!(registry.id("fuse[sparks=4]"), None);
    world.update(100 * MS);
    assert_eq!(name_at(&world, HERE), "fuse[sparks=3,state=burning]");
    assert_eq!(world.state::<Fuse>(HERE).unwrap().sparks.get(), 3);
}

#[test]
fn timers_fire_at_their_time_whatever_the_frames_and_saves() {
    let ((mut at_once, blocks), (mut in_frames, _)) = (lit_fuse(40), lit_fuse(40));
    at_once.update(7021 * MS);
    for frame in 0..1003 {
        in_frames.update(7 * MS);
        if frame % 100 == 0 {
            in_frames = reload(&in_frames);
        }
    }
    assert_eq!(at_once.count(Bounds::WORLD, blocks.fuse), 40 - 29);
    assert_eq!(left(&at_once, HERE + IVec3::X * 28), [79, 229]);
    assert!(contents(&at_once) == contents(&in_frames));
    assert_eq!(at_once.take_emitted::<Duration>()[27].1, 7000 * MS);
}

#[test]
fn a_block_that_is_put_into_a_timed_state_starts_its_timers_however_it_gets_there() {
    let (mut world, blocks) = world();
    let burning = world.registry().id("fuse[state=burning]").unwrap();
    let places = [0, 2, 4, 6, 100].map(|x| ivec3(x, 0, 0));
    world.update(999 * MS);
    world.set(places[0], burning).unwrap();
    world.fill(Bounds::new(places[1], places[1]), burning).unwrap();
    world.set(places[2], blocks.fuse).unwrap();
    world.replace(Bounds::WORLD, blocks.fuse, burning).unwrap();
    world.set(9 * IVec3::Y, blocks.oven).unwrap();
    world.with_tile(9 * IVec3::Y, |_: &mut Oven, site| site.set(places[3], burning));
    let mut chunk = Chunk::new();
    chunk.set(places[4], burning).unwrap();
    world.insert_chunk(ChunkPos::of(places[4]), chunk).unwrap();

    world.update(249 * MS);
    assert!(places.iter().all(|&pos| left(&world, pos) == [51, 1]));
    world.update(MS);
    assert!(places.iter().all(|&pos| world.get(pos).is_air()));
}

#[test]
fn a_timer_goes_on_through_a_change_of_field_and_a_move_and_ends_with_its_block() {
    let (mut world, blocks) = lit_fuse(1);
    world.update(30 * MS);
    let weaker = world.registry().id("fuse[sparks=0,state=burning]").unwrap();
    world.set(HERE, weaker).unwrap();
    world.set(9 * IVec3::Y, blocks.oven).unwrap();
    world.with_tile(9 * IVec3::Y, |_: &mut Oven, site| site.move_block(HERE, EAST));
    assert_eq!(left(&world, EAST), [70, 220]);

    world.fill(Bounds::new(HERE, EAST), blocks.fuse).unwrap();
    world.update(100 * MS);
    world.send(EAST, FuseEvent::Light);
    world.update(200 * MS);
    assert_eq!(left(&world, EAST), [100, 50]);
}

#[test]
fn only_a_running_timer_makes_time_a_change() {
    let ((mut world, _), chunk) = (lit_fuse(1), ChunkPos::of(HERE));
    for (dt, is_dirty) in [(MS, true), (300 * MS, true), (300 * MS, false)] {
        world.mark_saved(chunk, world.revision());
        world.update(dt);
        assert_eq!(world.is_dirty(chunk), is_dirty);
    }
    assert_eq!(world.snapshot(chunk).unwrap(), Chunk::new());
}

#[test]
fn timers_outlive_a_program_that_does_not_know_their_machine() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path().join("world")).unwrap();
    let (mut first, _) = lit_fuse(1);
    first.update(30 * MS);
    store.save(&mut first, Values::new()).unwrap();

    let mut stranger = World::new(Registry::new());
    store.load_all(&mut stranger).unwrap();
    stranger.paste(&stranger.copy(Bounds::new(HERE, HERE)).unwrap(), EAST).unwrap();
    stranger.set(HERE - IVec3::Y, stranger.registry().intern("stone").unwrap()).unwrap();
    stranger.update(1000 * MS);
    store.save(&mut stranger, Values::new()).unwrap();

    let (mut world, _) = world();
    store.load_all(&mut world).unwrap();
    assert_eq!([left(&world, HERE), left(&world, EAST)], [[70, 220]; 2]);
}

#[derive(Clone, Copy, Finite)]
enum Wax {
    Tallow,
    BeesWax,
}

fsm! {
    /// The fuse of a later release: other fields, a timer less, and two more.
    machine LaterFuse(site: &mut Site) {
        states { wax: Wax = Wax::BeesWax, Cold, Burning { is_loud: bool = false } }
        #[derive(Serialize, Deserialize)]
        events { Light }
        transitions {
            Cold    + Light       => Burning;
            Burning + after(10ms) do { site.emit(*is_loud); };
            Burning + after(Duration::from_secs(site.pos().x.unsigned_abs().into())) => Cold;
            Burning + after(250ms) if matches!(wax, Wax::Tallow)                     => Cold;
            else do { *is_loud = true; };
        }
    }
}

impl Block for LaterFuse {
    type Event = LaterFuseEvent;
}

#[test]
fn a_saved_block_follows_edits_to_its_fields_and_timers_and_a_spent_timer_stays_spent() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path().join("world")).unwrap();
    let (mut first, _) = lit_fuse(1);
    first.update(30 * MS);
    store.save(&mut first, Values::new()).unwrap();

    for (expected, bangs) in [(&[10, 1000, 220][..], 1), (&[800, 20], 0), (&[600], 0)] {
        let mut world = World::new(Registry::new());
        world.registry().add_stateful("fuse", |_: &LaterFuse| Properties::EMPTY).unwrap();
        store.load_all(&mut world).unwrap();
        assert_eq!(left(&world, HERE), expected);
        let name = format!("fuse[is_loud={},state=burning,wax=bees_wax]", expected.len() == 1);
        assert_eq!(name_at(&world, HERE), name);
        world.update(200 * MS);
        assert_eq!(world.take_emitted::<bool>().len(), bangs);
        store.save(&mut world, Values::new()).unwrap();
    }
}

fsm! {
    /// Passes an event on to itself with no delay, for ever.
    machine Spark(site: &mut Site) {
        states { Dark, Bright }
        events = ();
        transitions {
            Dark   + _         => Bright;
            Bright + after(0s) => Dark do { site.send(site.pos(), ()); };
        }
    }
}

impl Block for Spark {
    type Event = ();
}

#[test]
fn timers_without_a_delay_cannot_hang_a_frame() {
    let (mut world, _) = world();
    let spark = world.registry().add_stateful("spark", |_: &Spark| Properties::EMPTY).unwrap();
    world.set(HERE, spark).unwrap();
    world.send(HERE, ());
    for dt in [Duration::ZERO, 16 * MS, Duration::MAX] {
        let mut feed = world.feed();
        world.update(dt);
        assert!((2..=2 * 1025).contains(&feed.read(&mut world).unwrap().len()));
    }
}

fsm! {
    machine Safe {
        states { first: u8 = 0, second: u8 = 0, Locked, final Open }
        events = ();
        transitions { Locked + _ if first == second => Open; }
    }
}

fsm! {
    machine Flag {
        states { state: bool = false, Flying }
        events = ();
        transitions { Flying + _ do { *state = true; }; }
    }
}

fsm! {
    machine Egg {
        states { Whole, final Hatched }
        events = ();
        transitions { Whole + after(1s) => Hatched; }
    }
}

impl Block for Safe {
    type Event = ();
}

impl Block for Flag {
    type Event = ();
}

/// Written by hand, with no way to pass time on.
impl Behaviour for Egg {
    type Event = ();

    fn on_event(&mut self, (): (), _: &mut Site) -> Outcome {
        self.handle(())
    }
}

#[test]
fn a_machine_that_cannot_be_stateful_is_refused_with_the_reason() {
    let registry = Registry::new();
    let refusals: [(Result<BlockId, Error>, _); 3] = [
        (registry.add_stateful("safe", |_: &Safe| Properties::EMPTY), "131072 states"),
        (registry.add_stateful("flag", |_: &Flag| Properties::EMPTY), "the key `state`"),
        (registry.add_stateful("egg", |_: &Egg| Properties::EMPTY), "it has timers"),
    ];
    for (refusal, cause) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(registry.len(), 1);
}

fsm! {
    machine Ember {
        states { Glowing, final Ash }
        transitions { Glowing + after(1s) => Ash; }
    }
}

impl Block for Ember {
    type Event = ();
}

#[test]
fn a_block_needs_no_events() {
    let (mut world, _) = world();
    let ember = world.registry().add_stateful("ember", |_: &Ember| Properties::EMPTY).unwrap();
    world.set(HERE, ember).unwrap();
    world.update(Duration::from_secs(1));
    assert_eq!(name_at(&world, HERE), "ember[state=ash]");
}
