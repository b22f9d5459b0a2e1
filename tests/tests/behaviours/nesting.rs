//! Nesting and regions.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};
use fsm_tests::Log;

fsm! {
    #[fsm(allow(all))]
    machine Nest(log: &Log) {
        states {
            Outside,
            Job { Working, final Worked },
            Instant { final Over },
            parallel Both {
                Left { L1, L2, final LeftDone },
                parallel Right {
                    Up { U1, final UpDone },
                    Down { D1, final DownDone },
                },
            },
        }
        events { ToJob, Work, Leave, ToInstant, ToL2, Back, Restart, EndLeft, EndUp, EndDown }
        transitions {
            Outside + ToJob     => Job;
            Working + Work      => Worked;
            Job     + Leave     => Outside;
            Outside + ToInstant => Instant;
            Instant + done      do { log.push("done"); };
            Outside + ToL2      => L2;
            L2      + Back      => L1;
            L2      + Restart   => Left;
            L2      + EndLeft   => LeftDone;
            U1      + EndUp     => UpDone;
            D1      + EndDown   => DownDone;
            Both    + done      do { log.push("done"); };
        }
        observe {
            enter(id) { log.push(format!("+{id}")); }
            exit(id) { log.push(format!("-{id}")); }
        }
    }
}

use NestEvent::*;

/// The effects of each event.
fn traces<const N: usize>(events: [NestEvent; N]) -> [String; N] {
    let log = Log::default();
    let mut nest = Nest::start(&log);
    log.take();
    events.map(|event| {
        nest.handle(event, &log);
        log.take()
    })
}

#[test]
fn a_completed_state_starts_over_when_entered_again() {
    let [.., again] = traces([ToJob, Work, Leave, ToJob]);
    assert_eq!(again, "-Outside, +Job, +Working");
}

#[test]
fn an_initial_final_child_completes_its_parent() {
    assert_eq!(traces([ToInstant]), ["-Outside, +Instant, +Over, done"]);
}

#[test]
fn a_row_in_one_region_runs_no_hook_in_another() {
    assert_eq!(traces([ToL2, Back])[1], "-L2, +L1");
    assert_eq!(traces([ToL2, Restart])[1], "-L2, -Left, +Left, +L1");
}

#[test]
fn a_row_into_one_region_enters_the_others_too() {
    assert_eq!(traces([ToL2]), ["-Outside, +Both, +Left, +L2, +Right, +Up, +U1, +Down, +D1"]);
}

#[test]
fn a_parallel_state_is_done_once_when_all_its_regions_are() {
    for endings in [[EndLeft, EndUp, EndDown], [EndUp, EndDown, EndLeft], [EndDown, EndLeft, EndUp]]
    {
        let [a, b, c] = endings;
        let dones = traces([ToL2, a, b, c, c]).map(|trace| trace.matches("done").count());
        assert_eq!(dones, [0, 0, 0, 1, 0]);
    }
}

#[test]
fn deferred_events_come_back_in_order_or_are_dropped_as_ignored() {
    fsm! {
        #[fsm(allow(all))]
        machine Printer(log: &Log) {
            states { Warming, Ready }
            #[derive(Debug)]
            events { Print(u8), Scan, Warm }
            transitions {
                Warming + Print(_) | Scan => defer;
                Warming + Warm            => Ready;
                Ready   + Print(page)     do { log.push(page); };
            }
            observe { ignored(event) { log.push(format!("ignored {event:?}")); } }
        }
    }
    let log = Log::default();
    let mut printer = Printer::start(&log);
    for event in [PrinterEvent::Print(1), PrinterEvent::Scan, PrinterEvent::Print(2)] {
        assert_eq!(printer.handle(event, &log), Outcome::Deferred);
    }
    printer.handle(PrinterEvent::Warm, &log);
    assert_eq!(log.take(), "1, ignored Scan, 2");
}

#[test]
fn two_conditions_that_undo_each_other_do_not_hang() {
    fsm! {
        machine Flicker(c: bool) {
            states { A, B }
            transitions {
                A if c => B;
                B if c => A;
            }
        }
    }
    let mut flicker = Flicker::start(false);
    assert_eq!(flicker.update(Duration::from_millis(16), true), Outcome::Transitioned);
    assert!(flicker.is_in(FlickerId::A));
}

#[test]
fn a_wildcard_condition_enters_its_target_once() {
    fsm! {
        machine Mortal {
            states {
                hp: u32 = 1,
                deaths: u32 = 0,
                Alive,
                Dead { enter { *deaths += 1; } },
            }
            transitions {
                _    if *hp == 0 => Dead;
                Dead + after(3s) => Alive do { *hp = 1; };
            }
        }
    }
    let mut mortal = Mortal::start();
    mortal.hp = 0;
    mortal.update(Duration::ZERO);
    for _ in 0..29 {
        mortal.update(Duration::from_millis(100));
    }
    assert!(mortal.is_in(MortalId::Dead));
    mortal.update(Duration::from_millis(100));
    assert!(mortal.is_in(MortalId::Alive));
    assert_eq!(mortal.deaths, 1);
}
