//! Agents with inner machines, paused states and conditions on fields, and stopped ones.

use std::time::Duration;

use fsm_runtime::{Crowd, fsm};

use crate::calls::SECOND;

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    machine Round(walked: &mut Duration) {
        states { Waiting, Walking { update(dt) { *walked += dt; } } }
        transitions {
            Waiting + after(3s) => Walking;
            Walking + after(1s) => Waiting;
        }
    }
}

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    machine Warden(walked: &mut Duration) {
        states {
            OnDuty { pub fear: u8 = 0, machine round: Round(walked) },
            Stunned,
            Hiding,
        }
        events { Stun }
        transitions {
            OnDuty  if *fear > 2 => Hiding;
            Hiding  + after(2s)  => OnDuty;
            _       + Stun       => push Stunned;
            Stunned + after(5s)  => pop;
        }
    }
}

type Wardens = Crowd<Warden, Duration>;

fn update(crowd: &mut Wardens, dt: Duration) {
    crowd.update(dt, |warden, walked, dt| _ = warden.update(dt, walked));
}

#[test]
fn a_composed_agent_sleeps_and_ends_as_it_would_alone() {
    let mut walked = Duration::ZERO;
    let mut alone = Warden::start(&mut walked);
    let mut crowd = Wardens::new();
    let id = crowd.insert(alone.clone(), walked);
    let mut frames_awake = 0;
    for frame in 0..200 {
        let disturb = |warden: &mut Warden, walked: &mut Duration| match frame {
            11 | 70 | 130 => _ = warden.handle(WardenEvent::Stun, walked),
            50 | 160 => *warden.fear_mut().unwrap() = 3,
            _ => {}
        };
        if [11, 50, 70, 130, 160].contains(&frame) {
            crowd.with(id, disturb);
            disturb(&mut alone, &mut walked);
        }
        frames_awake += crowd.count_awake();
        update(&mut crowd, SECOND * 3 / 10);
        alone.update(SECOND * 3 / 10, &mut walked);
        assert_eq!(crowd.clone().remove(id), Some((alone.clone(), walked)), "frame {frame}");
    }
    assert!((1..50).contains(&frames_awake), "{frames_awake}");
}

#[test]
fn a_stopped_agent_stays_in_the_crowd_and_in_no_state() {
    let start = || (Warden::start(&mut Duration::default()), Duration::ZERO);
    let mut crowd: Wardens = [start(), start()].into_iter().collect();
    let first = crowd.iter().next().unwrap().0;
    crowd.with(first, |warden, walked| warden.stop_mut(walked));
    assert_eq!(crowd.count_in(WardenId::OnDuty), 1);

    crowd.update(4 * SECOND, |warden, walked, _| warden.stop_mut(walked));
    update(&mut crowd, SECOND);
    crowd.with_each(|_, _, _| {});
    assert_eq!(
        (crowd.len(), crowd.count_in(WardenId::OnDuty), crowd.interrupted().count()),
        (2, 0, 0)
    );
    assert!(crowd.remove(first).is_some());
}
