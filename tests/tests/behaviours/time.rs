//! Time.

use std::time::Duration;

use fsm_runtime::{Wake, fsm};
use fsm_tests::Log;
use serde::{Deserialize, Serialize};

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fsm! {
    #[derive(Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Wait(log: &Log) {
        states {
            Parent {
                A { enter { log.push("enter A"); } },
                Away,
                C,
            },
            Slow,
            Quick,
        }
        events { Leave, Back, Ask, Other }
        transitions {
            A      + after(5s) => Slow;
            A      + after(2s) => Quick;
            A      + Leave     => Away;
            A      + _         => C;
            Away   + Back      => A;
            Parent + Ask       do { log.push(format!("{:?}", elapsed!())); };
        }
    }
}

#[test]
fn a_wildcard_trigger_takes_no_timer() {
    let log = &Log::default();
    let mut wait = Wait::start(log);
    wait.update(millis(2000), log);
    assert!(wait.is_in(WaitId::Quick));
}

#[test]
fn timers_do_not_drift_at_sixty_frames_a_second() {
    fsm! {
        #[fsm(allow(all))]
        machine Ticker {
            states { ticks: u32 = 0, Early, Late }
            transitions {
                Early + after(1s) => Late;
                _     + every(1s) do { *ticks += 1; };
            }
        }
    }
    let mut ticker = Ticker::start();
    for frame in 1..=60 * 3600 {
        ticker.update(Duration::from_nanos(16_666_667));
        assert_eq!(ticker.is_in(TickerId::Late), frame >= 60);
    }
    assert_eq!(ticker.ticks, 3600);
}

#[test]
fn coming_back_starts_the_full_wait_again() {
    let log = &Log::default();
    let mut wait = Wait::start(log);
    wait.update(millis(1900), log);
    wait.handle_all([WaitEvent::Leave, WaitEvent::Back], log);
    assert_eq!(wait.next_wake(), Wake::After(millis(2000)));
    wait.update(millis(1999), log);
    assert!(wait.is_in(WaitId::A));
}

#[test]
fn the_earlier_deadline_wins_whatever_the_table_s_order() {
    let log = &Log::default();
    let mut wait = Wait::start(log);
    wait.update(millis(10_000), log);
    assert!(wait.is_in(WaitId::Quick));
}

#[test]
fn a_parent_s_elapsed_time_outlives_its_children() {
    let log = &Log::default();
    let mut wait = Wait::start(log);
    wait.update(millis(1000), log);
    wait.handle(WaitEvent::Leave, log);
    wait.update(millis(500), log);
    log.take();
    wait.handle(WaitEvent::Ask, log);
    assert_eq!(log.take(), "1.5s");
}

#[test]
fn a_loaded_machine_finishes_its_wait_and_runs_no_entry() {
    let log = &Log::default();
    let mut wait = Wait::start(log);
    wait.update(millis(1500), log);
    log.take();
    let mut loaded: Wait = serde_json::from_str(&serde_json::to_string(&wait).unwrap()).unwrap();
    loaded.update(millis(499), log);
    assert!(loaded.is_in(WaitId::A));
    loaded.update(millis(1), log);
    assert!(loaded.is_in(WaitId::Quick));
    assert_eq!(log.take(), "");
}

#[test]
fn a_clone_does_what_the_original_does() {
    let log = &Log::default();
    let mut original = Wait::start(log);
    original.update(millis(700), log);
    log.take();
    let [first, second] = [original.clone(), original].map(|mut wait| {
        wait.handle_all([WaitEvent::Leave, WaitEvent::Ask, WaitEvent::Back], log);
        wait.update(millis(2100), log);
        (wait, log.take())
    });
    assert_eq!(first, second);
    assert_eq!(first.1, "700ms, enter A");
}
