//! Changes that lead to more changes.

use std::time::Duration;

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};
use voxel::{Block, BlockId, Bounds, IVec3, Properties, Reason, Site, World, ivec3};

use crate::machines::*;
use crate::{EAST, HERE, contents, reasons, reload};

#[test]
fn a_block_in_or_beside_a_box_hears_once_of_each_neighbour_that_the_edit_changes() {
    let around = Bounds::new([-20; 3], [20; 3]);
    let beside = Bounds::new([0, -20, -20], [20; 3]);
    for (bounds, is_fill) in [(around, false), (beside, false), (beside, true)] {
        let (mut world, blocks) = world();
        // The probe's own section holds nothing that is replaced.
        world.set(EAST, blocks.stone).unwrap();
        world.set(HERE, blocks.probe).unwrap();
        match is_fill {
            true => world.fill(bounds, blocks.crop).unwrap(),
            false => world.replace(bounds, blocks.stone, BlockId::AIR).unwrap(),
        };
        assert_eq!(world.tile::<Probe>(HERE).unwrap().heard, [EAST]);
    }
}

fn relays(count: i32) -> World {
    let (mut world, blocks) = world();
    world.fill(Bounds::new([0, 0, 0], [count - 1, 0, 0]), blocks.probe).unwrap();
    world
}

fn notes_taken(world: &World) -> usize {
    world.tiles::<Probe>().map(|(_, probe)| probe.notes.len()).sum()
}

#[test]
fn a_block_hears_once_of_each_neighbour_that_changed() {
    let (mut world, blocks) = world();
    let heard = |world: &mut World| {
        world.with_tile(HERE, |probe: &mut Probe, _| std::mem::take(&mut probe.heard)).unwrap()
    };
    world.set(HERE, blocks.probe).unwrap();
    world.set(EAST, blocks.stone).unwrap();
    world.set(EAST, blocks.stone).unwrap();
    world.set(EAST + IVec3::Y, blocks.stone).unwrap();
    assert_eq!(heard(&mut world), [EAST]);

    world.fill(Bounds::new([-9, -9, -9], [9, -1, 9]), blocks.stone).unwrap();
    assert_eq!(heard(&mut world), [HERE - IVec3::Y]);
    world.replace(Bounds::WORLD, blocks.stone, BlockId::AIR).unwrap();
    assert_eq!(heard(&mut world), [EAST, HERE - IVec3::Y]);
}

#[test]
fn changes_are_made_in_order_after_the_step() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.oven).unwrap();
    world.with_tile(HERE, |_: &mut Oven, site| {
        site.send(EAST, ProbeEvent::Note(1));
        site.set(EAST, blocks.probe);
        site.send(EAST, ProbeEvent::Note(2));
        site.set(IVec3::MAX, blocks.stone);
        site.send(EAST, ProbeEvent::Note(3));
        assert_eq!(site.world().get(EAST), BlockId::AIR);
    });
    assert_eq!(world.tile::<Probe>(EAST).unwrap().notes, [2, 3]);
    assert_eq!(reasons(&mut world), [Reason::NoMachine, Reason::OutsideWorld]);
}

#[test]
fn what_is_over_the_budget_waits_for_the_next_update() {
    let mut world = relays(25);
    world.set_change_budget(10);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    world.set(ivec3(0, 9, 0), BlockId::AIR).unwrap();
    assert_eq!((notes_taken(&world), world.waiting_changes()), (11, 1));
    world.update(Duration::ZERO);
    assert_eq!(notes_taken(&world), 21);
    world.update(Duration::ZERO);
    assert_eq!((notes_taken(&world), world.waiting_changes()), (25, 0));
}

#[test]
fn changes_that_wait_are_saved() {
    let mut world = relays(25);
    world.set_change_budget(10);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    let mut loaded = reload(&world);
    loaded.update(Duration::ZERO);
    assert_eq!(loaded.tile::<Probe>(ivec3(24, 0, 0)).unwrap().notes, [24]);
    assert_eq!(notes_taken(&loaded), 25);
    assert!(loaded.load_activity(b"nonsense").is_err());
}

#[test]
fn a_backlog_delays_no_other_call() {
    let mut world = relays(25);
    world.set_change_budget(10);
    world.send(IVec3::ZERO, ProbeEvent::Relay(0));
    world.send(ivec3(22, 0, 0), ProbeEvent::Relay(100));
    assert_eq!(world.tile::<Probe>(ivec3(24, 0, 0)).unwrap().notes, [102]);
    assert_eq!(world.waiting_changes(), 1);
}

#[test]
fn a_message_is_not_for_a_block_of_another_kind_and_equal_notices_merge() {
    let (mut world, blocks) = world();
    let twin = world.registry().add_tile::<Probe>("twin", Properties::EMPTY).unwrap();
    world.set(HERE, blocks.probe).unwrap();
    world.set_change_budget(0);
    for block in [blocks.stone, BlockId::AIR, blocks.stone] {
        world.set(EAST, block).unwrap();
    }
    world.with_tile(HERE, |_: &mut Probe, site| site.send(HERE, ProbeEvent::Note(1)));
    assert_eq!(world.waiting_changes(), 2);

    world.set(HERE, twin).unwrap();
    let mut loaded = World::new(world.registry().clone());
    loaded.insert_chunks(contents(&world)).unwrap();
    loaded.load_activity(&world.save_activity().unwrap()).unwrap();
    loaded.update(Duration::ZERO);
    let probe = loaded.tile::<Probe>(HERE).unwrap();
    assert!(probe.notes.is_empty() && probe.heard.is_empty());
    assert_eq!(reasons(&mut loaded), [Reason::BlockChanged]);
}

fsm! {
    /// Flips whenever a neighbour changes, and answers each echo with two.
    machine Echo(site: &mut Site) {
        states { Off, On }
        #[derive(Serialize, Deserialize)]
        events { Flip, Echo }
        transitions {
            Off + Flip => On;
            On  + Flip => Off;
            _   + Echo do { (0..2).for_each(|_| site.send(site.pos(), EchoEvent::Echo)); };
        }
    }
}

impl Block for Echo {
    type Event = EchoEvent;
    const ON_NEIGHBOUR: Option<EchoEvent> = Some(EchoEvent::Flip);
}

#[test]
fn blocks_that_set_each_other_off_leave_a_bounded_backlog() {
    let (mut world, _) = world();
    let echo = world.registry().add_stateful("echo", |_: &Echo| Properties::EMPTY).unwrap();
    world.fill(Bounds::new([0, 0, 0], [1, 0, 1]), echo).unwrap();
    world.set_change_budget(100);
    world.send(IVec3::ZERO, EchoEvent::Flip);
    for _ in 0..20 {
        world.update(Duration::ZERO);
        assert!((1..=8).contains(&world.waiting_changes()));
    }
}

#[test]
fn events_past_the_limit_are_handed_to_the_game() {
    let (mut world, _) = world();
    let echo = world.registry().add_stateful("echo", |_: &Echo| Properties::EMPTY).unwrap();
    world.set(HERE, echo).unwrap();
    world.set_change_budget(World::MESSAGE_LIMIT + 98);
    world.send(HERE, EchoEvent::Echo);
    assert_eq!(world.waiting_changes(), World::MESSAGE_LIMIT);
    assert_eq!(reasons(&mut world), vec![Reason::TooMany; 100]);
}

#[test]
fn random_ticks_never_wait() {
    let (mut world, blocks) = world();
    world.fill(Bounds::new([0; 3], [15; 3]), blocks.crop).unwrap();
    world.set_change_budget(1);
    world.update(Duration::from_secs(1200));
    assert_eq!((world.waiting_changes(), world.count(Bounds::WORLD, blocks.crop)), (0, 0));
}
