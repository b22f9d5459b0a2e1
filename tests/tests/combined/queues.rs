//! Deferred events with inner machines, `push` and queues that are full.

use std::hash::{BuildHasher, RandomState};

use fsm_runtime::Outcome::*;
use fsm_runtime::fsm;
use fsm_tests::Log;

use crate::Input::{self, *};
use crate::ms;

fsm! {
    #[fsm(queue = 2, can)]
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    machine Worker(log: &Log) {
        states { Busy, Free }
        events = Input;
        transitions {
            Busy + Job(_)      => defer;
            Busy + after(10ms) => Free;
            Free + Job(job)    => Busy do { log.push(format!("job {job}")); };
        }
    }
}

fsm! {
    #[fsm(can, allow(all))]
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    machine Shop(log: &Log) {
        states { Open { machine worker: Worker(log) }, Lunch, Shut }
        events = Input;
        transitions {
            Open         + Job(job) if job < 9 do { log.push(format!("turned {job} away")); };
            Open         + Stun                => push Lunch;
            Lunch        + Wake                => pop;
            Lunch | Shut + Job(_)              => defer;
            _            + Quit                => Shut;
            Shut         + Go                  => Open;
        }
    }
}

#[test]
fn what_a_full_inner_queue_cannot_hold_goes_to_the_outer_rows() {
    let log = &Log::default();
    let mut shop = Shop::start(log);
    assert!(shop.can(Job(9), log));
    let outcomes = [1, 2, 3, 9].map(|job| shop.handle(Job(job), log));
    assert_eq!(outcomes, [Deferred, Deferred, Handled, Ignored]);
    assert!(!shop.can(Job(9), log));
    shop.update(ms(100), log);
    assert_eq!(log.take(), "turned 3 away, job 1, job 2");
}

#[test]
fn an_outer_queue_empties_into_the_inner_machine_when_that_resumes_or_starts() {
    let log = &Log::default();
    let mut shop = Shop::start(log);
    shop.handle_all([Job(1), Stun, Job(2), Job(3), Wake], log);
    shop.update(ms(100), log);
    assert_eq!(log.take(), "turned 3 away, job 1, job 2");

    // What the inner machine has deferred ends with it.
    shop.handle_all([Job(4), Job(5), Quit, Job(6), Go], log);
    shop.update(ms(100), log);
    assert_eq!(log.take(), "job 4, job 6");
}

#[test]
fn a_transition_of_an_inner_machine_brings_the_outer_deferred_events_back() {
    fsm! {
        machine Cook(log: &Log) {
            states { Washing, Cooking }
            events = Input;
            transitions {
                Washing + after(10ms) => Cooking;
                Cooking + Job(job)    do { log.push(job); };
            }
        }
    }
    fsm! {
        machine Kitchen(log: &Log) {
            states { Open { machine cook: Cook(log) } }
            events = Input;
            transitions { Open + Job(_) => defer; }
        }
    }
    let log = &Log::default();
    let mut kitchen = Kitchen::start(log);
    kitchen.handle_all([Job(1), Job(2)], log);
    kitchen.update(ms(10), log);
    assert_eq!(log.take(), "1, 2");
}

#[test]
fn stacks_and_queues_that_were_emptied_leave_no_trace_in_equality() {
    let log = &Log::default();
    let (fresh, mut used) = (Shop::start(log), Shop::start(log));
    used.update(ms(3), log);
    used.handle_all([Job(1), Stun, Job(2), Wake], log);
    used.update(ms(17), log);
    assert_eq!(used, fresh);
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(used), hasher.hash_one(fresh));
}

#[test]
fn an_else_row_may_defer_what_cannot_be_pushed() {
    fsm! {
        #[fsm(allow(all))]
        machine Dialogs {
            states { Game, Help, Alert }
            events = Input;
            transitions {
                _ + Go   => push Help;
                else     => defer;
                _ + Stun => push Alert;
                _ + Quit => Game;
            }
        }
    }
    let mut dialogs = Dialogs::start();
    let outcomes = [Go, Stun, Go, Quit].map(|event| dialogs.handle(event));
    assert_eq!(outcomes, [Transitioned, Transitioned, Deferred, Transitioned]);
    assert!(dialogs.is_in(DialogsId::Help));
}

#[test]
fn an_event_that_was_deferred_for_want_of_a_choice_is_offered_again() {
    fsm! {
        #[fsm(allow(all))]
        machine Porter(is_rested: bool) {
            states { Idle, Sitting, Carrying }
            events = Input;
            transitions {
                _ + Job(_) => best { if is_rested { 1.0 } else { f32::NAN } => Carrying };
                else       => defer;
                _ + Go     => Sitting;
            }
        }
    }
    let mut porter = Porter::start(false);
    assert_eq!(porter.handle(Job(1), false), Deferred);
    porter.handle(Go, true);
    assert!(porter.is_in(PorterId::Carrying));
}

#[test]
fn can_moves_no_payload_out_of_an_event_that_a_full_queue_refuses() {
    fsm! {
        #[fsm(can, queue = 1, allow(all))]
        machine Tray {
            states { Desk { Full } }
            events { Letter(String) }
            transitions {
                Full + Letter(text) if !text.is_empty() => defer;
                Desk + Letter(text)                     do { drop(text); };
            }
        }
    }
    let letter = |text: &str| TrayEvent::Letter(text.to_owned());
    let mut tray = Tray::start();
    for (text, outcome) in [("first", Deferred), ("second", Ignored), ("", Handled)] {
        assert_eq!(tray.can(letter(text)), outcome != Ignored);
        assert_eq!(tray.handle(letter(text)), outcome);
    }
}
