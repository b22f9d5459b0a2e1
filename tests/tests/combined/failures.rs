//! Errors, panics and dropped futures in inner machines and in the hooks of `push`.

use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Waker};

use fsm_runtime::{Outcome, fsm};
use fsm_tests::{Log, block_on};

use crate::Input::{self, *};
use crate::ms;

type Fault = &'static str;

fn run(hook: Fault, failing: Fault) -> Result<(), Fault> {
    if hook == failing { Err(hook) } else { Ok(()) }
}

fsm! {
    #[fsm(allow(all))]
    machine Pump(failing: Fault, log: &Log) -> Result<(), Fault> {
        states {
            On {
                enter { run("enter", failing) }
                update(_dt) { run("update", failing) }
                exit { log.push("exit On"); run("exit", failing) }
                pause { run("pause", failing) }
                resume { run("resume", failing)?; run("resume, caught", failing) }
            },
            Primed,
        }
        events = Input;
        transitions { On + error("resume, caught") => Primed; }
    }
}

fsm! {
    #[fsm(allow(all))]
    machine Plant(failing: Fault, log: &Log) -> Result<(), Fault> {
        states { Off, Running { machine pump: Pump(failing, log) }, Held }
        events = Input;
        transitions {
            Off     + Go   => Running;
            Running + Stun => push Held;
            Held    + Wake => pop;
            _       + Quit => Off;

            Running + error(fault) do { log.push(format!("{fault} while running")); };
            Held    + error(fault) do { log.push(format!("{fault} while held")); };
            Off     + error(fault) do { log.push(format!("{fault} while off")); };
        }
    }
}

#[test]
fn an_inner_error_goes_to_the_rows_of_the_states_that_are_active_afterwards() {
    let log = &Log::default();
    for (failing, expected) in [
        ("enter", "enter while running, exit On"),
        ("update", "update while running, exit On"),
        ("pause", "pause while held, exit On"),
        ("resume", "resume while running, exit On"),
        ("exit", "exit On, exit while off"),
    ] {
        let mut plant = Plant::start(failing, log).unwrap();
        plant.handle(Go, failing, log).unwrap();
        plant.update(ms(1), failing, log).unwrap();
        plant.handle_all([Stun, Wake, Quit], failing, log).unwrap();
        assert_eq!(log.take(), expected);
    }
}

#[test]
fn an_inner_error_row_takes_the_error_of_a_resume_hook() {
    let (failing, log) = ("resume, caught", &Log::default());
    let mut plant = Plant::start(failing, log).unwrap();
    plant.handle_all([Go, Stun, Wake], failing, log).unwrap();
    assert_eq!(log.take(), "exit On");
}

#[test]
fn stopping_returns_the_error_of_a_paused_inner_machine() {
    let (failing, log) = ("exit", &Log::default());
    let mut plant = Plant::start(failing, log).unwrap();
    plant.handle_all([Go, Stun], failing, log).unwrap();
    assert_eq!(plant.stop_mut(failing, log), Err("exit"));
    assert_eq!(log.take(), "exit On");
    assert_eq!(plant.handle(Go, failing, log), Ok(Outcome::Ignored));
}

#[test]
fn an_error_row_may_push_and_its_else_takes_the_rest() {
    fsm! {
        #[fsm(allow(all))]
        machine Press -> Result<(), u8> {
            states { Working { pub made: u8 = 0 }, Jammed, Broken }
            events = Input;
            transitions {
                Working + Job(code)                do { *made += 1; Err(code) };
                _       + error(code) if code == 1 => push Jammed;
                else    if code == 2               => Broken;
                Jammed  + Wake                     => pop;
            }
        }
    }
    let mut press = Press::start().unwrap();
    assert_eq!(press.handle_all([Job(1), Wake]), Ok(0));
    assert_eq!(press.handle(Job(3)), Err(3));
    assert_eq!(press.made(), Some(&2));
    assert_eq!(press.handle(Job(2)), Ok(Outcome::Handled));
    assert!(press.is_in(PressId::Broken));
}

#[test]
fn a_future_that_is_dropped_in_an_inner_pause_hook_interrupts_and_drops_each_field_once() {
    fsm! {
        #[fsm(allow(all))]
        async machine Upload(log: &Log) {
            states {
                Sending {
                    _file: fsm_tests::Token = log.token("file"),
                    pause { pending::<()>().await; }
                },
            }
            events = Input;
            transitions {}
        }
    }
    fsm! {
        #[fsm(allow(all))]
        async machine Sync(log: &Log) {
            states { Busy { async machine upload: Upload(log) }, Offline }
            events = Input;
            transitions {
                Busy    + Stun => push Offline;
                Offline + Wake => pop;
            }
        }
    }
    let log = &Log::default();
    let mut sync = block_on(Sync::start(log));
    assert!(
        pin!(sync.handle(Stun, log)).poll(&mut Context::from_waker(Waker::noop())).is_pending()
    );
    assert!(sync.is_interrupted());
    drop(sync);
    assert_eq!(log.take(), "make file, drop file");
}

#[test]
fn an_inner_queue_that_overflows_interrupts_the_outer_machine() {
    fsm! {
        #[fsm(queue = 1)]
        machine Echo {
            states { On }
            events = Input;
            transitions {
                On + Go do { raise!(Job(1)); raise!(Job(2)); };
                On + Job(_);
            }
        }
    }
    fsm! {
        machine Cave {
            states { On { machine echo: Echo() } }
            events = Input;
            transitions {}
        }
    }
    let mut cave = Cave::start();
    assert!(catch_unwind(AssertUnwindSafe(|| cave.handle(Go))).is_err());
    assert!(cave.is_interrupted());
}

#[test]
fn a_panic_in_an_inner_update_hook_interrupts_the_outer_machine() {
    fsm! {
        machine Engine(breaks: bool) {
            states { On { update(_dt) { assert!(!breaks); } }, final Off }
            transitions { On + after(10ms) => Off; }
        }
    }
    fsm! {
        machine Car(breaks: bool) {
            states { On { machine engine: Engine(breaks) }, final Parked }
            transitions { On + after(10ms) => Parked; }
        }
    }
    let mut car = Car::start(false);
    assert!(catch_unwind(AssertUnwindSafe(|| car.update(ms(4), true))).is_err());
    assert!(car.is_interrupted());
}
