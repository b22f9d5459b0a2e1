use std::collections::BTreeSet;
use std::time::Duration;

use fsm_runtime::{Machine, Outcome, StateId};
use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Thing::*;
use super::butler::Butler;
use super::soldier::Soldier;
use super::villager::Villager;
use super::wanderer::Wanderer;
use crate::{Dice, Lawn};

/// Plays two minutes twice, the second time through JSON every half second, and compares.
fn assert_saves_change_nothing<M: Machine + Serialize + DeserializeOwned>(
    start: fn(&mut Lawn) -> M,
    update: fn(&mut M, Duration, &mut Lawn) -> Outcome,
) {
    let play = |through: fn(M) -> M| {
        let (mut lawn, mut dice) = (Lawn::new(1), Dice::new(2));
        let mut machine = start(&mut lawn);
        let mut leaves = BTreeSet::new();
        for step in 0..240 {
            if step % 20 == 0 {
                let things = [Player, Enemy, Ammo, Food, Bed, Friend];
                lawn.things = things.map(|thing| (thing, dice.offset(12.0))).into();
            }
            lawn.play(0.5, |dt, lawn| update(&mut machine, dt, lawn));
            leaves.insert(machine.leaf().name());
            machine = through(machine);
        }
        assert!(leaves.len() >= 3, "saved only in {leaves:?}");
        lawn
    };
    let reload = |machine| serde_json::from_str(&serde_json::to_string(&machine).unwrap()).unwrap();
    assert_eq!(play(|machine| machine), play(reload));
}

#[test]
fn agents_can_be_saved_in_the_middle_of_anything() {
    const ROUTE: &[Vec3] = &[Vec3::ZERO, Vec3::new(5.0, 0.0, 5.0)];
    assert_saves_change_nothing(Wanderer::start, Wanderer::update);
    assert_saves_change_nothing(Soldier::start, Soldier::update);
    assert_saves_change_nothing(Villager::start, Villager::update);
    assert_saves_change_nothing(
        |lawn| Butler::start(lawn, ROUTE),
        |butler, dt, lawn| butler.update(dt, lawn, ROUTE),
    );
}
