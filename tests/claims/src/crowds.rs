//! A `Crowd` lets its agents sleep, and yet ends as a `Vec` that updates them all.

use fsm_runtime::Crowd;

use crate::subject::{CASES, Calls, Case, Input, Run, Subject, inputs};
use crate::world::{World, attempt};

/// Returns how often an agent slept through a frame.
pub fn run<M: Calls>(case: &Case) -> usize {
    let (mut crowd, mut agents) = (Crowd::new(), Vec::new());
    for seed in 0..6 {
        let world = World::seeded(seed);
        if let Ok(Some(Ok(machine))) = attempt(|| M::begin(&world)) {
            let twin = Run { machine: machine.copy(), world: world.clone() };
            agents.push((crowd.insert(machine, world), twin));
        }
    }

    let mut sleeps = 0;
    for (step, input) in (0..5).flat_map(inputs).enumerate() {
        // An event goes to every other agent, so that they drift apart.
        let is_given = |position: usize| !input.is_event() || (position + step).is_multiple_of(2);
        let mut twins = agents.iter_mut().enumerate().filter(|(position, _)| is_given(*position));
        if twins.any(|(_, (_, twin))| twin.give(input).is_err()) {
            break;
        }
        if let Input::Update(dt) = input {
            sleeps += agents.len();
            crowd.update(dt, |machine, world, dt| {
                sleeps -= 1;
                Calls::give(machine, Input::Update(dt), world);
            });
        }
        for (position, (id, twin)) in agents.iter().enumerate() {
            if input.is_event() && is_given(position) {
                crowd.with(*id, |machine, world| {
                    world.count_event();
                    Calls::give(machine, input, world);
                    assert_eq!(machine.view(), twin.machine.view(), "{case}{input:?}");
                });
            }
            let (machine, world) = crowd.get(*id).unwrap();
            let found = (world.take_log(), machine.view().active);
            assert_eq!(
                found,
                (twin.world.take_log(), twin.machine.view().active),
                "{case}{input:?}"
            );
        }
    }
    sleeps
}

#[test]
fn a_crowd_equals_a_vec() {
    let sleeps: usize = CASES.iter().filter_map(|case| Some(case.crowd?(case))).sum();
    assert!(sleeps > 2 * CASES.len(), "only {sleeps} sleeps");
}
