//! Holds a crowd to a plain `Vec` in which every agent is updated every frame.

use std::time::Duration;

use fsm_runtime::{AgentId, Crowd, Wake};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::guard::{Body, EVENTS, Guard, GuardEvent, GuardId};

#[derive(Clone, Debug)]
enum Action {
    Insert(Vec<u64>),
    Remove(Index),
    Handle(Index, GuardEvent),
    /// `with_each`, which gives the event to every other agent.
    Broadcast(GuardEvent),
    Update(Duration),
    /// Ends on the very nanosecond at which an agent is due.
    UpdateUntilDue(Index),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let nanos = prop_oneof![
        1 => Just(0),
        2 => 0..1_000_000_u64,
        12 => 0..40_000_000_u64,
        6 => 0..10_000_000_000_u64,
        1 => 0..10_000_000_000_000_u64,
    ];
    let action = prop_oneof![
        2 => prop::collection::vec(any::<u64>(), 1..12).prop_map(Action::Insert),
        2 => any::<Index>().prop_map(Action::Remove),
        5 => (any::<Index>(), select(EVENTS)).prop_map(|(at, event)| Action::Handle(at, event)),
        1 => select(EVENTS).prop_map(Action::Broadcast),
        6 => nanos.prop_map(|nanos| Action::Update(Duration::from_nanos(nanos))),
        1 => any::<Index>().prop_map(Action::UpdateUntilDue),
    ];
    prop::collection::vec(action, 0..120)
}

type Guards = Crowd<Guard, Body>;
type Update = fn(&mut Guards, Duration);

fn step(guard: &mut Guard, body: &mut Body, dt: Duration) {
    guard.update(dt, body);
}

fn update(crowd: &mut Guards, dt: Duration) {
    crowd.update(dt, step);
}

/// A crowd, and what it should hold for each id that it ever gave.
#[derive(Default)]
struct Pair {
    crowd: Guards,
    model: Vec<(AgentId, Option<(Guard, Body)>)>,
}

impl Pair {
    fn apply(&mut self, action: &Action, update: Update) {
        let Self { crowd, model } = self;
        match *action {
            Action::Insert(ref seeds) => {
                for &seed in seeds {
                    let mut body = Body::new(seed);
                    let guard = Guard::start(&mut body);
                    let id = crowd.insert(guard.clone(), body.clone());
                    assert!(model.iter().all(|(earlier, _)| *earlier != id));
                    model.push((id, Some((guard, body))));
                }
            }
            Action::Update(dt) => {
                update(crowd, dt);
                for (guard, body) in model.iter_mut().filter_map(|(_, agent)| agent.as_mut()) {
                    step(guard, body, dt);
                }
            }
            Action::Broadcast(event) => {
                let handle = |id: AgentId, guard: &mut Guard, body: &mut Body| {
                    guard.handle_all(id.index().is_multiple_of(2).then_some(event), body);
                };
                crowd.with_each(handle);
                for (id, agent) in model {
                    agent.iter_mut().for_each(|(guard, body)| handle(*id, guard, body));
                }
            }
            _ if model.is_empty() => {}
            Action::Remove(at) => {
                let (id, agent) = at.get_mut(model);
                assert_eq!(crowd.remove(*id), agent.take());
            }
            Action::Handle(at, event) => {
                let (id, agent) = at.get_mut(model);
                let expected = agent.as_mut().map(|(guard, body)| guard.handle(event, body));
                assert_eq!(crowd.with(*id, |guard, body| guard.handle(event, body)), expected);
            }
            Action::UpdateUntilDue(at) => {
                if let (_, Some((guard, _))) = at.get(model)
                    && let Wake::After(wait) = guard.next_wake()
                {
                    self.apply(&Action::Update(wait), update);
                }
            }
        }
    }

    fn assert_agree(&self) {
        // Reading a sleeper's clocks moves them, so that is done to a clone.
        let mut clone = self.crowd.clone();
        for (id, agent) in &self.model {
            let body = self.crowd.get(*id).map(|(_, body)| body);
            assert_eq!(body, agent.as_ref().map(|(_, body)| body));
            assert_eq!(&clone.remove(*id), agent);
        }
        assert!(clone.is_empty());

        let living = || self.model.iter().filter_map(|(id, agent)| Some((*id, &agent.as_ref()?.0)));
        let mut listed: Vec<_> = self.crowd.iter().map(|(id, ..)| id).collect();
        let mut expected: Vec<_> = living().map(|(id, _)| id).collect();
        listed.sort();
        expected.sort();
        assert_eq!(listed, expected);

        let awake = living().filter(|(_, guard)| guard.next_wake() == Wake::EveryFrame);
        assert_eq!(self.crowd.count_awake(), awake.count());
        for &state in GuardId::ALL {
            let expected = living().filter(|(_, guard)| guard.is_in(state)).count();
            assert_eq!(self.crowd.count_in(state), expected, "{state}");
        }
    }
}

/// Checks that another way to update leaves the same agents, with the same ids, in the same order.
fn assert_same_as_update(actions: &[Action], other_update: Update) {
    let (mut plain, mut other) = (Pair::default(), Pair::default());
    for action in actions {
        plain.apply(action, update);
        other.apply(action, other_update);
        assert!(plain.crowd.iter().eq(other.crowd.iter()));
    }
    other.assert_agree();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_crowd_ends_as_a_vec_does(actions in actions()) {
        let mut pair = Pair::default();
        for action in &actions {
            pair.apply(action, update);
            pair.assert_agree();
        }
    }

    #[test]
    fn a_clone_goes_on_as_the_original(actions in actions()) {
        assert_same_as_update(&actions, |crowd, dt| {
            *crowd = crowd.clone();
            update(crowd, dt);
        });
    }

    #[cfg(feature = "rayon")]
    #[test]
    fn par_update_ends_as_update_does(actions in actions()) {
        assert_same_as_update(&actions, |crowd, dt| crowd.par_update(dt, step));
    }

    #[cfg(feature = "serde")]
    #[test]
    fn a_loaded_crowd_goes_on_as_the_saved_one(actions in actions()) {
        assert_same_as_update(&actions, |crowd, dt| {
            *crowd = serde_json::from_str(&serde_json::to_string(crowd).unwrap()).unwrap();
            update(crowd, dt);
        });
    }
}
