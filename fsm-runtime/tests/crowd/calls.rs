//! What a comparison with a `Vec` does not show: who is called, and the rare paths.

use std::time::Duration;

use fsm_runtime::{AgentId, Crowd, Wake, fsm};

fsm! {
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub machine Oven(baked: &mut u32) {
        states { Cold, Baking, Cleaning { update(_dt) { *baked = 0; } } }
        events { Bake, Clean }
        transitions {
            Cold     + Bake        => Baking;
            Baking   + after(1min) => Cold do { *baked += 1; };
            Cold     + Clean       => Cleaning;
            Cleaning + after(1s)   => Cold;
        }
    }
}

pub type Ovens = Crowd<Oven, u32>;

pub const SECOND: Duration = Duration::from_secs(1);

pub fn add(ovens: &mut Ovens, event: Option<OvenEvent>) -> AgentId {
    let id = ovens.insert(Oven::start(&mut 0), 0);
    ovens.with(id, |oven, baked| oven.handle_all(event, baked));
    id
}

/// Updates the ovens, and returns each `dt` that the closure was given.
pub fn update(ovens: &mut Ovens, dt: Duration) -> Vec<Duration> {
    let mut given = Vec::new();
    ovens.update(dt, |oven, baked, dt| {
        oven.update(dt, baked);
        given.push(dt);
    });
    given
}

#[test]
fn a_sleeper_is_called_once_with_all_the_time_that_it_slept() {
    let mut ovens = Ovens::new();
    add(&mut ovens, None);
    let id = add(&mut ovens, Some(OvenEvent::Bake));
    for _ in 0..8 {
        assert_eq!(update(&mut ovens, 7 * SECOND), []);
    }
    assert_eq!(update(&mut ovens, 7 * SECOND), [63 * SECOND]);
    assert_eq!(ovens.get(id).unwrap().1, &1);
}

#[test]
fn time_goes_on_past_the_range_of_the_clock() {
    let mut ovens = Ovens::new();
    let almost_all = Duration::from_nanos(u64::MAX) - 10 * SECOND;
    for long in [almost_all, Duration::MAX, almost_all] {
        let before = add(&mut ovens, Some(OvenEvent::Bake));
        update(&mut ovens, long);
        assert_eq!(ovens.get(before).unwrap().1, &1);

        let after = add(&mut ovens, Some(OvenEvent::Bake));
        assert_eq!(update(&mut ovens, 59 * SECOND), []);
        assert_eq!(update(&mut ovens, SECOND).len(), 1);
        assert_eq!(ovens.get(after).unwrap().1, &1);
    }
}

#[test]
fn a_sleeper_whose_closure_does_not_update_it_waits_again() {
    let mut ovens = Ovens::new();
    let id = add(&mut ovens, Some(OvenEvent::Bake));
    ovens.update(60 * SECOND, |_, _, _| {});
    assert_eq!(ovens.with(id, |oven, _| oven.next_wake()), Some(Wake::After(60 * SECOND)));
}

#[test]
fn with_each_and_retain_reach_sleepers() {
    let mut ovens = Ovens::new();
    let ids = [(); 4].map(|()| add(&mut ovens, None));
    ovens.with_each(|_, oven, baked| {
        oven.handle(OvenEvent::Clean, baked);
    });
    assert_eq!(ovens.count_awake(), 4);
    update(&mut ovens, SECOND);
    ovens.retain(|id, _, _| id.index() % 2 == 0);
    assert_eq!(ids.map(|id| ovens.contains(id)), [true, false, true, false]);
}

#[test]
fn an_id_survives_as_bits() {
    let id = add(&mut Ovens::new(), None);
    assert_eq!(AgentId::from_bits(id.to_bits()), Some(id));
    assert_eq!(AgentId::from_bits(0), None);
}
