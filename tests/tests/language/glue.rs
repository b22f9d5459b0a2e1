//! What an engine's glue uses: a listener, derives for a machine's parts, and `try_skip`.

use std::cell::RefCell;
use std::time::Duration;

use fsm_runtime::{Change, Machine, StateId, fsm};

thread_local!(static HEARD: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn listen(change: Change, state: impl StateId) {
    HEARD.with_borrow_mut(|heard| heard.push(format!("{change:?} {state}")));
}

#[test]
fn a_listener_hears_a_machine_that_has_no_code() {
    fsm! {
        #[fsm(listener = listen)]
        machine Lamp {
            states { Off, On }
            events { Press }
            transitions {
                Off + Press => On;
                On  + Press => Off;
            }
        }
    }
    let mut lamp = Lamp::start();
    lamp.handle_all([LampEvent::Press]);
    lamp.stop();
    assert_eq!(HEARD.take(), ["Enter Off", "Exit Off", "Enter On", "Exit On"]);
}

#[test]
fn a_listener_hears_pauses_beside_the_machines_own_observer() {
    fsm! {
        #[fsm(listener = self::listen)]
        machine Game(pauses: &mut u32) {
            states { Playing, Menu }
            events { Escape }
            transitions {
                Playing + Escape => push Menu;
                Menu    + Escape => pop;
            }
            observe { pause(_) { *pauses += 1; } }
        }
    }
    let mut pauses = 0;
    Game::start(&mut pauses).handle_all([GameEvent::Escape; 2], &mut pauses);
    assert_eq!(
        HEARD.take(),
        ["Enter Playing", "Pause Playing", "Enter Menu", "Exit Menu", "Resume Playing"]
    );
    assert_eq!(pauses, 1);
}

#[test]
fn derive_parts_reaches_the_state_types() {
    fsm! {
        #[fsm(derive_parts(Clone, PartialOrd, PartialEq))]
        machine Tank {
            states { Open { Filling { level: u8 = 0 } } }
            transitions { Filling + every(1s) do { *level += 1; }; }
        }
    }
    let mut tank = Tank::start();
    let before = tank.state().clone();
    tank.update(Duration::from_secs(1));
    assert!(before < *tank.state());
}

#[test]
fn try_skip_and_update_together_equal_update() {
    fsm! {
        #[derive(Clone, Debug, PartialEq)]
        machine Wheel(turned: &mut Duration) {
            states { Still, Turning { update(dt) { *turned += dt; } } }
            transitions {
                Still   + after(700ms) => Turning do { *turned += elapsed!(); };
                Turning + after(200ms) => Still;
            }
        }
    }
    fsm! {
        #[derive(Clone, Debug, PartialEq)]
        machine Mill(turned: &mut Duration) {
            states { Working { machine wheel: Wheel(turned) }, final Shut }
            transitions { Working + after(4s) => Shut; }
        }
    }
    macro_rules! compare {
        ($machine:ident) => {
            let (mut turned, mut sieved_turned, mut skips) = (Duration::ZERO, Duration::ZERO, 0);
            let mut plain = $machine::start(&mut turned);
            let mut sieved = plain.clone();
            for dt in
                [100, 0, 300, 300, 50, 1200, 70].repeat(4).into_iter().map(Duration::from_millis)
            {
                plain.update(dt, &mut turned);
                if sieved.try_skip(dt) {
                    skips += 1;
                } else {
                    sieved.update(dt, &mut sieved_turned);
                }
                assert_eq!((&sieved, sieved_turned), (&plain, turned));
            }
            assert!(skips > 7, "{skips}");
        };
    }
    compare!(Wheel);
    compare!(Mill);
}
