//! The saved format: one that a release wrote, and ones that are damaged.

use fsm_runtime::{AgentId, Crowd, Wake, fsm};
use serde_json::{Value, json};

use crate::calls::{OvenId, Ovens, SECOND, add, update};

/// Every later release must load this. The first oven has baked for 20 s, and the second is gone.
const FORMAT_1: &str = include_str!("format-1.json");

fn id(generation: u64, slot: u64) -> AgentId {
    AgentId::from_bits(generation << 32 | slot).unwrap()
}

#[test]
fn format_1_loads() {
    let mut ovens: Ovens = serde_json::from_str(FORMAT_1).unwrap();
    let counts = [OvenId::Cold, OvenId::Baking, OvenId::Cleaning].map(|id| ovens.count_in(id));
    assert_eq!(counts, [1, 1, 1]);
    assert!(!ovens.contains(id(1, 1)));
    assert_eq!(add(&mut ovens, None), id(2, 1));

    assert_eq!(update(&mut ovens, 39 * SECOND), [39 * SECOND]);
    assert_eq!(update(&mut ovens, SECOND), [60 * SECOND]);
}

#[test]
fn a_sleeper_whose_state_has_gained_a_hook_keeps_the_time_that_it_slept() {
    fsm! {
        #[derive(serde::Deserialize)]
        #[fsm(allow(all))]
        machine Oven {
            states { Cold, Baking { update(_dt) {} }, Cleaning }
            transitions { Baking + after(1min) => Cold; }
        }
    }
    let mut ovens: Crowd<Oven, u32> = serde_json::from_str(FORMAT_1).unwrap();
    ovens.update(40 * SECOND, |oven, _, dt| {
        oven.update(dt);
    });
    assert_eq!(ovens.get(id(1, 0)).unwrap().0.next_wake(), Wake::Never);
}

#[test]
fn a_timer_that_a_sleeper_has_gained_starts_after_loading() {
    fsm! {
        #[derive(serde::Deserialize)]
        #[fsm(allow(all))]
        machine Oven(ticks: &mut u32) {
            states { Cold, Baking, Cleaning }
            transitions {
                Baking + after(1min) => Cold;
                _      + every(1s)   do { *ticks += 1; };
            }
        }
    }
    let mut ovens: Crowd<Oven, u32> = serde_json::from_str(FORMAT_1).unwrap();
    let mut pass = |dt| {
        ovens.update(dt, |oven, ticks, dt| _ = oven.update(dt, ticks));
        assert!(ovens.iter().all(|(.., ticks)| *ticks == *ovens.get(id(1, 0)).unwrap().1));
        let (oven, ticks) = ovens.get(id(1, 0)).unwrap();
        (oven.is_in(OvenId::Baking), *ticks)
    };
    assert_eq!(pass(SECOND / 2), (true, 0));
    assert_eq!(pass(39 * SECOND), (true, 39));
    assert_eq!(pass(SECOND / 2), (false, 40));
}

#[test]
fn a_damaged_save_is_refused_with_the_cause() {
    for (path, value, cause) in [
        ("/version", json!(2), "saved in format 2"),
        ("/clock", json!(u64::MAX), "clock is out of range"),
        ("/clock", json!(0), "slept for longer"),
        ("/agents/0/id", json!(7), "7 is no agent's id"),
        ("/agents/0/id", json!(id(1, 0)), "repeated or out of range"),
        ("/vacant/0", json!(id(1, 4_000_000_000)), "repeated or out of range"),
    ] {
        let mut save: Value = serde_json::from_str(FORMAT_1).unwrap();
        *save.pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<Ovens>(save).unwrap_err();
        assert!(error.to_string().contains(cause), "{path}: {error}");
    }
}
