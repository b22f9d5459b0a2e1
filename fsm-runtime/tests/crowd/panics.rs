//! A panic in one agent's turn costs the others nothing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use fsm_runtime::{AgentId, Crowd, fsm};

use crate::calls::{OvenEvent, OvenId, Ovens, SECOND, add, update};
use crate::guard::{Body, Guard, GuardEvent, GuardId};

/// Panics without printing.
fn fail() -> ! {
    resume_unwind(Box::new(()))
}

fn assert_panics<R>(call: impl FnOnce() -> R) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

#[test]
fn a_panic_in_with_does_not_leave_the_agent_asleep() {
    let mut ovens = Ovens::new();
    let id = add(&mut ovens, None);
    assert_panics(|| {
        ovens.with(id, |oven, baked| {
            oven.handle(OvenEvent::Clean, baked);
            fail()
        })
    });
    assert_eq!(ovens.count_in(OvenId::Cleaning), 1);
    assert_eq!(update(&mut ovens, SECOND), [SECOND]);
}

#[test]
fn a_panic_in_with_each_files_those_visited_so_far() {
    let mut ovens = Ovens::new();
    let ids = [(); 5].map(|()| add(&mut ovens, None));
    assert_panics(|| {
        ovens.with_each(|id, oven, baked| {
            oven.handle(OvenEvent::Clean, baked);
            if id == ids[2] {
                fail();
            }
        });
    });
    assert_eq!((ovens.len(), ovens.count_awake()), (5, 3));
}

type Guards = Crowd<Guard, (usize, Body)>;
type Step<'a> = &'a (dyn Fn(&mut Guard, &mut (usize, Body), Duration) + Sync);

/// Lets frames panic after one agent's update, and compares the crowd with a `Vec`.
fn assert_no_time_is_lost(update: impl Fn(&mut Guards, Duration, Step)) {
    let start = |number: usize| {
        let mut body = Body::new(number as u64);
        let mut guard = Guard::start(&mut body);
        guard.handle_all(number.is_multiple_of(3).then_some(GuardEvent::Alarm), &mut body);
        (guard, (number, body))
    };
    let mut plain = Vec::from_iter((0..2000).map(start));
    let mut crowd: Guards = plain.iter().cloned().collect();
    let mut panics = 0;
    for frame in 0..60 {
        let dt = SECOND / 7;
        let step = |guard: &mut Guard, (number, body): &mut (usize, Body), dt| {
            guard.update(dt, body);
            if frame < 59 && *number % 400 == frame {
                fail();
            }
        };
        panics += catch_unwind(AssertUnwindSafe(|| update(&mut crowd, dt, &step))).is_err() as u32;
        // A visit must not swallow the time that an agent is owed.
        crowd.with_each(|_, _, _| {});
        plain.iter_mut().for_each(|(guard, (_, body))| _ = guard.update(dt, body));
    }
    assert!(panics > 20);
    for &state in GuardId::ALL {
        let expected = plain.iter().filter(|(guard, _)| guard.is_in(state)).count();
        assert_eq!(crowd.count_in(state), expected, "{state}");
    }
    for id in Vec::from_iter(crowd.iter().map(|(id, ..)| id)) {
        let agent = crowd.remove(id).unwrap();
        assert_eq!(agent, plain[agent.1.0]);
    }
}

#[test]
fn agents_that_miss_a_frame_get_its_time_with_the_next() {
    assert_no_time_is_lost(|crowd, dt, step| crowd.update(dt, step));
    #[cfg(feature = "rayon")]
    assert_no_time_is_lost(|crowd, dt, step| crowd.par_update(dt, step));
}

fsm! {
    machine Hiker(is_faulty: bool) {
        states {
            Walking { boots: String = String::new(), update(_dt) { boots.clear(); } },
            Resting {
                enter {
                    if is_faulty {
                        fail();
                    }
                }
            },
        }
        transitions {
            Walking + after(1s) => Resting;
            Resting + after(1s) => Walking;
        }
    }
}

fn hikers_of_which_one_is_interrupted() -> (Crowd<Hiker, bool>, AgentId) {
    let mut hikers: Crowd<_, _> = (0..9).map(|number| (Hiker::start(false), number == 4)).collect();
    let faulty = hikers.iter().find(|(.., is_faulty)| **is_faulty).unwrap().0;
    assert_panics(|| hike(&mut hikers));
    assert!(hikers.get(faulty).unwrap().0.is_interrupted());
    (hikers, faulty)
}

fn hike(hikers: &mut Crowd<Hiker, bool>) {
    hikers.update(SECOND, |hiker, is_faulty, dt| _ = hiker.update(dt, *is_faulty));
}

#[test]
fn an_interrupted_agent_is_set_aside_until_it_is_removed() {
    let (mut hikers, faulty) = hikers_of_which_one_is_interrupted();
    hike(&mut hikers);
    hikers.with_each(|_, hiker, _| assert!(hiker.is_in(HikerId::Walking)));
    assert_eq!((hikers.len(), hikers.count_in(HikerId::Walking)), (9, 8));
    assert!(hikers.interrupted().eq([faulty]));

    assert!(hikers.remove(faulty).unwrap().0.is_interrupted());
    assert_eq!((hikers.len(), hikers.interrupted().count()), (8, 0));
}

#[test]
fn an_interrupted_agent_can_be_given_a_new_machine() {
    let (mut hikers, faulty) = hikers_of_which_one_is_interrupted();
    hikers.with(faulty, |hiker, is_faulty| (*hiker, *is_faulty) = (Hiker::start(false), false));
    hike(&mut hikers);
    assert!(hikers.get(faulty).unwrap().0.is_in(HikerId::Resting));
}

#[test]
fn retain_can_drop_an_interrupted_agent() {
    let (mut hikers, faulty) = hikers_of_which_one_is_interrupted();
    hikers.retain(|_, hiker, _| !hiker.is_interrupted());
    assert_eq!((hikers.len(), hikers.contains(faulty)), (8, false));
}
