//! Rows of several regions that fire on one event, with data.

use fsm_runtime::{Outcome, fsm};
use fsm_tests::{Log, Token};

fsm! {
    machine Both(log: &Log) {
        states {
            parallel Busy {
                shared: u32 = 0,
                Left {
                    Full {
                        load: Token = log.token("load"),
                        spare: Token = log.token("spare"),
                        exit { log.push("exit Full"); }
                    },
                    Holding { load: Token, enter { log.push("enter Holding"); } },
                },
                Right {
                    count: u32 = 10,
                    Quiet { exit { log.push("exit Quiet"); } },
                    Loud { word: String, enter { log.push(format!("enter Loud {word}")); } },
                },
                Idle,
            },
            final Gone { load: Token, enter { log.push("enter Gone"); } },
        }
        events { Say(String), Leave, Give(Token), Pick(u8, Token) }
        transitions {
            Full { load } + Say(mut word) => Holding { load } do {
                *shared += 1;
                word.insert_str(0, "left ");
                log.push(word);
            };
            Quiet + Say(word) if let Some(first) = word.chars().next()
                => Loud { word } do { *shared += 1; log.push(first); };
            Full { load } + Leave          => Gone { load } do { log.push("leave"); };
            Right         + Leave          do { log.push(*count + *shared); };
            Full          + Give(load)     => Holding { load };
            Full          + Pick(1, load)  => Holding { load };
            Quiet         + Pick(2, token) do { log.push(token.name); };
        }
    }
}

fn both() -> (Both, Log) {
    let log = Log::default();
    let both = Both::start(&log);
    log.take();
    (both, log)
}

#[test]
fn a_field_moves_inside_a_region_while_another_fires() {
    let (mut both, log) = both();
    assert_eq!(both.handle(BothEvent::Say("hi".into()), &log), Outcome::Transitioned);
    assert_eq!(
        log.take(),
        "exit Quiet, exit Full, left hi, h, drop spare, enter Holding, enter Loud hi"
    );
    assert!(matches!(
        both.state(),
        BothState::Busy { shared: 2, left: BothLeftState::Holding { .. }, .. }
    ));
}

#[test]
fn an_action_still_has_its_fields_when_another_region_leaves() {
    let (mut both, log) = both();
    both.handle(BothEvent::Leave, &log);
    assert_eq!(log.take(), "exit Quiet, exit Full, leave, 10, drop spare, enter Gone");
}

#[test]
fn a_payload_that_only_one_region_can_take_needs_no_clone() {
    let (mut both, log) = both();
    both.handle(BothEvent::Pick(2, log.token("two")), &log);
    assert_eq!(log.take(), "make two, two, drop two");
    both.handle(BothEvent::Give(log.token("gift")), &log);
    assert_eq!(log.take(), "make gift, exit Full, drop spare, drop load, enter Holding");
}

#[test]
fn a_guard_takes_nothing_for_a_row_that_has_lost_already() {
    fsm! {
        machine Worker(jobs: &mut Vec<u32>, is_late: bool) {
            states {
                parallel OnDuty { Clock { Watching }, Hands { Free, Busy { job: u32 } } },
                final Home,
            }
            events { Bell }
            transitions {
                Watching + Bell if is_late                    => Home;
                Watching if is_late                           => Home;
                Free     + Bell if let Some(job) = jobs.pop() => Busy { job };
                Free     if let Some(job) = jobs.pop()        => Busy { job };
            }
        }
    }
    let start = || Worker::start(&mut Vec::new(), false);
    let jobs = &mut vec![7];
    let (mut rung, mut polled) = (start(), start());
    rung.handle(WorkerEvent::Bell, jobs, true);
    polled.update(std::time::Duration::ZERO, jobs, true);
    assert!(rung.is_in(WorkerId::Home) && polled.is_in(WorkerId::Home));
    assert_eq!(*jobs, [7]);

    let mut worker = start();
    worker.handle(WorkerEvent::Bell, jobs, false);
    assert!(worker.is_in(WorkerId::Busy) && jobs.is_empty());
}
