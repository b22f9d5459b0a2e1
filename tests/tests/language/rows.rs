//! Triggers, guards, actions and observers.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

#[test]
fn is_in_follows_the_transition_as_it_runs() {
    fsm! {
        #[fsm(allow(all))]
        machine Mirror(log: &Log) {
            states {
                A { exit { log.push(format!("exit {} {}", is_in!(A), is_in!(B))); } },
                B { enter { log.push(format!("enter {} {}", is_in!(B), is_in!(Inner))); } Inner },
            }
            events { Go }
            transitions {
                A + Go if is_in!(A)
                    => B do { log.push(format!("act {} {}", is_in!(A), is_in!(B))); };
            }
        }
    }
    let log = &Log::default();
    Mirror::start(log).handle(MirrorEvent::Go, log);
    assert_eq!(log.take(), "exit true false, act false false, enter true false");
}

#[test]
fn observers_stand_outside_a_state_s_own_hooks() {
    fsm! {
        #[fsm(allow(all))]
        machine Seen(log: &Log) {
            states {
                enter { log.push("machine in"); }
                exit { log.push("machine out"); }
                Outer { A { exit { log.push("own exit"); } } },
                final B { enter { log.push("own enter"); } },
            }
            events { Go }
            transitions { _ + Go => B do { log.push("action"); }; }
            observe {
                enter(id) { log.push(format!("+{id}")); }
                exit(id) { log.push(format!("-{id}")); }
                transition(source, target) { log.push(format!("{source}>{target}")); }
                ignored(event) { log.push(format!("ignored {event:?}")); }
            }
        }
    }
    let log = &Log::default();
    let mut seen = Seen::start(log);
    assert_eq!(log.take(), "machine in, +Outer, +A");
    seen.handle_all([SeenEvent::Go; 2], log);
    assert_eq!(log.take(), "own exit, -A, -Outer, A>B, action, +B, own enter, ignored Go");
    seen.stop(log);
    assert_eq!(log.take(), "-B, machine out");
}

#[test]
fn return_ends_a_hook_or_an_action_and_nothing_more() {
    fsm! {
        #[fsm(allow(all))]
        machine Early(log: &Log, quit: bool) {
            states {
                A {
                    exit {
                        if quit {
                            return;
                        }
                        log.push("exit");
                    }
                },
                B { enter { log.push("enter"); } },
            }
            events { Go }
            transitions {
                A + Go => B do {
                    if quit {
                        return;
                    }
                    log.push("action");
                };
            }
        }
    }
    let log = &Log::default();
    assert_eq!(Early::start(log, true).handle(EarlyEvent::Go, log, true), Outcome::Transitioned);
    assert_eq!(log.take(), "enter");
}

#[test]
fn a_condition_s_guard_is_not_run_again_for_nothing() {
    fsm! {
        machine Drain(jobs: &mut Vec<u8>, log: &Log) {
            states { Working }
            transitions { Working if let Some(job) = jobs.pop() do { log.push(job); }; }
        }
    }
    let (jobs, log) = (&mut vec![1, 2, 3], &Log::default());
    let mut drain = Drain::start(jobs, log);
    assert_eq!(drain.update(Duration::ZERO, jobs, log), Outcome::Handled);
    assert_eq!((log.take().as_str(), &jobs[..]), ("3, 2", &[1][..]));
}

#[test]
fn an_outside_event_type_is_matched_as_in_a_match() {
    #[derive(Clone, Copy)]
    enum Key {
        Space,
        Digit(u8),
    }
    use Key::Space;
    const LUCKY: u8 = 7;

    fsm! {
        #[fsm(allow(all))]
        machine Keys(log: &Log) {
            states { Listening }
            events = Key;
            transitions {
                Listening + Space             do { log.push("space"); };
                Listening + Key::Digit(LUCKY) do { log.push("lucky"); };
                Listening + Key::Digit(mut digit @ (1 | 2)) if digit == 2 || digit == 9
                    do { digit += 1; log.push(digit); };
            }
        }
    }
    let log = &Log::default();
    assert_eq!(
        Keys::start(log).handle_all([Key::Digit(7), Space, Key::Digit(2), Key::Digit(1)], log),
        1
    );
    assert_eq!(log.take(), "lucky, space, 3");
}

#[test]
fn an_action_may_hand_the_context_to_a_generic_function() {
    fn greet(mut out: impl std::fmt::Write) {
        out.write_str("hello ").unwrap();
    }
    fsm! {
        #[fsm(allow(all))]
        machine Polite(out: &mut String) {
            states { A, B { enter { greet(out); } } }
            events { Go }
            transitions { A + Go => B do { greet(out); }; }
        }
    }
    let out = &mut String::new();
    Polite::start(out).handle(PoliteEvent::Go, out);
    assert_eq!(out, "hello hello ");
}

#[test]
fn a_machine_can_come_from_the_user_s_own_macro() {
    macro_rules! counter {
        ($name:ident, $state:ident, $count:ident: $ty:ty, $trigger:pat, $limit:expr, $wait:expr, $action:block) => {
            fsm! {
                #[fsm(allow(all))]
                machine $name($count: &mut $ty) {
                    states { $state, Full }
                    events = u8;
                    transitions {
                        $state + $trigger if *$count < $limit do $action;
                        $state + after($wait) => Full;
                    }
                }
            }
        };
    }
    counter!(Tally, Counting, total: u32, 1 | 2, 1 + 1, 1s, { *total += 1; });
    let total = &mut 0;
    let mut tally = Tally::start(total);
    assert_eq!(tally.handle_all([1, 3, 2, 1], total), 2);
    assert_eq!(tally.update(Duration::from_secs(1), total), Outcome::Transitioned);
}
