//! One step is one transaction: its writes, moves and emitted values.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use serde::{Deserialize, Serialize};
use voxel::{Behaviour, BlockId, Bounds, IVec3, Payload, Properties, Reason, Site, World, ivec3};

use crate::machines::*;
use crate::{EAST, HERE, reasons, reload};

const MS: Duration = Duration::from_millis(1);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Seed(u32);

fsm! {
    /// Steps into the origin if that is air, and crumbles if it has just lost its ground.
    machine Weed(site: &mut Site) {
        states { Alive }
        #[derive(Serialize, Deserialize)]
        events { Look }
        transitions {
            Alive + Look if site.get(site.pos() - IVec3::Y) == Some(BlockId::AIR) do {
                site.set(site.pos(), BlockId::AIR);
                site.emit(Seed(1));
            };
            Alive + Look if site.get(IVec3::ZERO) == Some(BlockId::AIR) do {
                site.set(IVec3::ZERO, site.world().get(site.pos()));
                site.set(site.pos(), BlockId::AIR);
            };
        }
    }
}

impl Behaviour for Weed {
    type Event = WeedEvent;
    const ON_NEIGHBOUR: Option<WeedEvent> = Some(WeedEvent::Look);

    fn on_event(&mut self, event: WeedEvent, site: &mut Site) -> Outcome {
        self.handle(event, site)
    }
}

#[test]
fn a_block_that_has_moved_or_removed_itself_does_not_run_again() {
    let (mut world, blocks) = world();
    let weed = world.registry().add_stateful("weed", |_: &Weed| Properties::EMPTY).unwrap();
    world.fill(Bounds::new([-2, -1, -2], [2, 0, 2]), blocks.stone).unwrap();
    for side in [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z] {
        world.set(side, weed).unwrap();
    }
    world.set(IVec3::ZERO, BlockId::AIR).unwrap();
    assert_eq!((world.count(Bounds::WORLD, weed), world.get(IVec3::ZERO)), (4, weed));

    world.replace(Bounds::WORLD, blocks.stone, BlockId::AIR).unwrap();
    assert_eq!((world.count(Bounds::WORLD, weed), world.take_emitted::<Seed>().len()), (0, 4));
}

#[test]
fn writes_never_wait_for_the_budget() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.oven).unwrap();
    world.set_change_budget(0);
    world.with_tile(HERE, |_: &mut Oven, site| site.set(EAST, blocks.cask));
    assert!(world.tile::<Cask>(EAST).is_some());
}

#[test]
fn a_moved_block_keeps_its_machine_and_its_timer_and_hands_over_what_it_crushes() {
    let (mut world, blocks) = world();
    let hand = ivec3(9, 9, 9);
    for (pos, block) in [(HERE, blocks.oven), (EAST, blocks.cask), (hand, blocks.probe)] {
        world.set(pos, block).unwrap();
    }
    world.send(HERE, OvenEvent::Light);
    world.update(1500 * MS);
    world.with_tile(hand, |_: &mut Probe, site| {
        assert!(site.move_block(HERE, HERE) && site.move_block(HERE, EAST));
        assert!(!site.move_block(EAST, IVec3::MAX));
    });
    assert_eq!([HERE, EAST].map(|pos| world.get(pos)), [BlockId::AIR, blocks.oven]);

    // The crushed cask is in the save until an update has handed it over.
    for mut world in [reload(&world), world] {
        let [(pos, crushed)] = world.update(499 * MS).try_into().unwrap();
        assert!(pos == EAST && crushed.downcast::<Cask>().is_ok());
        assert_eq!(world.tile::<Oven>(EAST).unwrap().loaves, 0);
        assert!(reload(&world).update(MS).is_empty() && world.update(MS).is_empty());
        assert_eq!(world.tile::<Oven>(EAST).unwrap().loaves, 1);
    }
}

#[test]
fn a_block_can_swap_itself_with_another() {
    let (mut world, blocks) = world();
    world.fill(Bounds::new(HERE, EAST), blocks.probe).unwrap();
    world.send(EAST, ProbeEvent::Note(2));
    world.with_tile(HERE, |probe: &mut Probe, site| {
        site.swap(HERE, EAST);
        probe.notes.push(1);
    });
    assert_eq!([HERE, EAST].map(|pos| world.tile::<Probe>(pos).unwrap().notes[0]), [2, 1]);
    assert!(world.update(MS).is_empty());
}

#[test]
fn emitted_values_are_taken_by_type_once_and_saved_until_then() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.oven).unwrap();
    world.with_tile(HERE, |_: &mut Oven, site| {
        site.emit(Seed(1));
        site.emit("ding".to_owned());
        site.emit(Seed(2));
    });
    for mut world in [reload(&reload(&world)), world] {
        assert_eq!(world.take_emitted::<Seed>(), [(HERE, Seed(1)), (HERE, Seed(2))]);
        assert_eq!(reload(&world).take_emitted::<Seed>(), []);
        assert_eq!(world.take_emitted::<String>(), [(HERE, "ding".to_owned())]);
    }
}

#[test]
fn values_that_nobody_takes_are_counted_instead_of_piling_up() {
    let (mut world, blocks) = world();
    let count = World::OUTBOX_LIMIT as u32 + 5;
    world.set(HERE, blocks.oven).unwrap();
    world.with_tile(HERE, |_: &mut Oven, site| (0..count).for_each(|n| site.emit(Seed(n))));
    world.update(MS);
    assert_eq!(reload(&world).take_emitted::<Seed>().len(), count as usize);
    world.update(MS);
    assert_eq!(world.take_emitted::<Seed>()[0], (HERE, Seed(5)));
    assert!(matches!(&world.take_undelivered()[0].payload, Payload::Discarded(5)));
}

#[test]
fn an_event_of_the_wrong_type_comes_back() {
    let (mut world, blocks) = world();
    world.set(HERE, blocks.door).unwrap();
    let refused = world.try_send(HERE, 7_u8).unwrap_err();
    assert!(refused.to_string().ends_with("takes events of another type"), "{refused}");
    assert!(
        matches!(refused.payload, Payload::Event(event) if event.downcast_ref() == Some(&7_u8))
    );

    assert_eq!(world.send(HERE, LeverEvent::Pull), Outcome::Ignored);
    assert_eq!(reasons(&mut reload(&world)), [Reason::WrongType]);
}
