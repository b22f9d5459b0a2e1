//! Saves of paused states, inner machines, named timers, ticks, and machines that no longer run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_runtime::{Machine, fsm};
use fsm_tests::Log;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Sense {
    See(u8),
    Stun,
    Freeze,
    Thaw,
    Wave,
    Hush,
    Rest,
}

fsm! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Swing(log: &Log) {
        states {
            Windup { power: u8 = 1 },
            Strike { exit { log.push(format!("struck {:?}", elapsed!())); } },
            final Over,
        }
        events = Sense;
        transitions {
            Windup + Sense::Wave  do { *power += 1; };
            Windup + after(300ms) => Strike do { log.push(power); };
            Strike + after(200ms) => Over;
        }
    }
}

fsm! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(allow(all))]
    machine Guard(log: &Log) {
        states {
            parallel Awake {
                exit { log.push(format!("awake for {:?}", elapsed!())); }
                Legs {
                    Idle,
                    Fight { target: u8 = 0, machine swing: Swing(log) },
                    Stunned { resume { log.push(format!("stunned for {:?}", elapsed!())); } },
                },
                Voice { Humming { pause: Option<Duration> = Some(130ms) }, Quiet },
            },
            Frozen { depth: u8 = 0 },
            Asleep,
        }
        events = Sense;
        transitions {
            Idle    + Sense::See(target) => Fight { target };
            Fight   + done               => Idle do { log.push(target); };
            Legs    + Sense::Stun        => push Stunned;
            Stunned + after(400ms)       => pop;
            #[fsm(timer = hum)]
            Humming + every(*pause)      do { log.push("hum"); };
            Humming + Sense::Hush        do { cancel!(hum); };
            Humming + Sense::Wave        do { *pause = pause.xor(Some(170ms)); restart!(hum); };
            Awake   + Sense::Freeze      => push Frozen;
            Frozen  + Sense::Wave        do { *depth += 1; log.push(depth); };
            Frozen  + Sense::See(_)      => defer;
            Frozen  + Sense::Thaw        => pop;
            Frozen  + Sense::Rest        => push Asleep;
            Asleep  + after(250ms)       => pop;
            _       + Sense::Rest        => Asleep;
            Asleep  + Sense::Wave        => deep_history(Awake);
            _       + every(1s)          do { log.push("bell"); };
        }
    }
}

/// The machine after a save in JSON, and then one in postcard.
fn reloaded<M: Serialize + DeserializeOwned>(machine: &M) -> M {
    let machine: M = serde_json::from_value(serde_json::to_value(machine).unwrap()).unwrap();
    postcard::from_bytes(&postcard::to_allocvec(&machine).unwrap()).unwrap()
}

#[test]
fn saving_and_loading_at_any_step_changes_nothing_also_while_paused() {
    use Sense::*;
    let mut most_paused = 0;
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let logs = [Log::default(), Log::default()];
        let mut guards = logs.each_ref().map(Guard::start);
        for _ in 0..60 {
            let events = [See(rng.u8(..)), Stun, Freeze, Thaw, Wave, Hush, Rest];
            let (event, dt) =
                (events.get(rng.usize(..11)), Duration::from_millis(rng.u64(..30) * 10));
            for (guard, log) in guards.iter_mut().zip(&logs) {
                match event {
                    Some(&event) => guard.handle(event, log),
                    None => guard.update(dt, log),
                };
            }
            guards[1] = reloaded(&guards[1]);
            assert_eq!(guards[0], guards[1], "seed {seed}");
            assert_eq!(logs[0].take(), logs[1].take(), "seed {seed}");
            most_paused = most_paused.max(guards[0].paused().count());
        }
    }
    assert_eq!(most_paused, 7, "a stack inside a paused state, and one of two layers");
}

/// A guard that was stunned in a fight, and then frozen, and put to sleep.
fn deeply_paused(log: &Log) -> Guard {
    let mut guard = Guard::start(log);
    guard.handle_all([Sense::See(42), Sense::Wave], log);
    guard.update(Duration::from_millis(100), log);
    guard.handle_all([Sense::Stun, Sense::Hush, Sense::Freeze, Sense::See(7), Sense::Rest], log);
    guard
}

#[test]
fn a_save_with_every_new_part_stays_readable() {
    let guard = deeply_paused(&Log::default());
    let json = include_str!("../../fixtures/guard-format-2.json");
    assert_eq!(serde_json::from_str::<Guard>(json).unwrap(), guard);
    let binary = include_bytes!("../../fixtures/guard-format-2.postcard");
    assert_eq!(postcard::from_bytes::<Guard>(binary).unwrap(), guard);
}

#[test]
fn damage_to_a_save_with_stacks_gives_an_error_or_a_machine_that_runs() {
    use Sense::*;
    let log = &Log::default();
    let bytes = postcard::to_allocvec(&deeply_paused(log)).unwrap();
    for (at, byte) in (0..bytes.len()).flat_map(|at| (0..12).map(move |byte| (at, byte))) {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        if let Ok(mut guard) = postcard::from_bytes::<Guard>(&damaged) {
            assert_eq!(reloaded(&guard), guard);
            guard.handle_all([Stun, Freeze, Rest, Thaw], log);
            guard.update(Duration::from_secs(1), log);
            guard.stop(log);
        }
    }
}

#[test]
fn a_stopped_machine_loads_stopped() {
    let log = &Log::default();
    let mut guard = deeply_paused(log);
    guard.stop_mut(log);
    let loaded = reloaded(&guard);
    assert!(loaded.is_stopped());
    assert_eq!(loaded, guard);
}

#[test]
fn an_interrupted_machine_is_an_error() {
    fsm! {
        #[derive(Serialize)]
        #[fsm(allow(all))]
        machine Fragile {
            states { Whole { name: String = String::new() }, Broken { enter { panic!("crack"); } } }
            events { Drop }
            transitions { Whole + Drop => Broken; }
        }
    }
    let mut fragile = Fragile::start();
    catch_unwind(AssertUnwindSafe(|| fragile.handle(FragileEvent::Drop))).unwrap_err();
    let message = serde_json::to_string(&fragile).unwrap_err().to_string();
    assert!(message.contains("`Fragile` cannot be saved"), "{message}");
}

#[test]
fn a_generic_inner_machine_saves() {
    fsm! {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[fsm(allow(all))]
        machine Enemy<C>(log: &Log)
        where
            C: for<'a> fsm_runtime::Run<&'a Log, Sense, Error = std::convert::Infallible>,
        {
            states { Combat { machine combat: C(log) } }
            events = Sense;
            transitions {}
        }
    }
    let log = &Log::default();
    let mut enemy = Enemy::<Swing>::start(log);
    enemy.update(Duration::from_millis(400), log);
    assert_eq!(reloaded(&enemy), enemy);
}

#[test]
fn ticks_are_saved_as_time_so_their_length_may_change() {
    macro_rules! light {
        ($name:ident, $tick:tt) => {
            fsm! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                #[fsm(tick = $tick)]
                machine $name(log: &Log) {
                    states { On { exit { log.push(elapsed!().as_millis()); } }, final Off }
                    transitions { On + after(1s) => Off; }
                }
            }
        };
    }
    light!(Fine, 1ms);
    light!(Coarse, 100ms);

    let log = &Log::default();
    let mut fine = Fine::start(log);
    fine.update(250, log);
    assert_eq!(reloaded(&fine), fine);
    let coarse: Coarse = postcard::from_bytes(&postcard::to_allocvec(&fine).unwrap()).unwrap();
    assert_eq!(coarse.next_tick(), Some(8));
}
