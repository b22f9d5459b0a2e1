//! `defer`, beside a hand-written machine with a queue of jobs.

use std::collections::VecDeque;

use PrinterEvent::{Done, Job, Status};
use features::{in_release, note};
use fsm_runtime::fsm;
use harness::{Race, at_most};

fn main() {
    let choices = [Job(3), Job(8), Done, Done, Done, Status];
    features::race_orders("defer/short", &choices, 0.95, ours, by_hand);
    let times = [1024, 10_240].map(backlog);
    if let [Some(usual), Some(large)] = times {
        at_most("cost of an event with ten times as many", large / usual, 1.5);
    }
    harness::summary();
}

/// Lets this many jobs wait, and works through them. Gives our time for each event.
fn backlog(jobs: u32) -> Option<f64> {
    let race = Race::named(&format!("defer/{jobs} waiting"))?;
    let events: Vec<_> = (0..=jobs).map(Job).chain((0..=jobs).map(|_| Done)).collect();
    let race = race
        .per(events.len(), "event")
        .entry("fsm", || ours(&events))
        .entry("by hand", || by_hand(&events));
    Some(race.target("by hand", in_release(0.9)).run().of("fsm"))
}

fsm! {
    machine Printer(tally: &mut u64) {
        states { Idle, Busy }
        #[derive(Clone, Copy)]
        events { Job(u32), Done, Status }
        transitions {
            Idle + Job(pages) => Busy do { note(tally, pages); };
            Busy + Job(_) => defer;
            Busy + Status do { note(tally, 1); };
            Busy + Done => Idle;
        }
    }
}

fn ours(events: &[PrinterEvent]) -> u64 {
    let mut tally = 0;
    let mut printer = Printer::start(&mut tally);
    for &event in events {
        printer.handle(event, &mut tally);
    }
    tally
}

#[derive(Default)]
struct PlainPrinter {
    is_busy: bool,
    waiting: VecDeque<u32>,
}

impl PlainPrinter {
    #[inline]
    fn handle(&mut self, event: PrinterEvent, tally: &mut u64) {
        match (self.is_busy, event) {
            (false, Job(pages)) => {
                self.is_busy = true;
                note(tally, pages);
            }
            (true, Job(pages)) => self.waiting.push_back(pages),
            (true, Status) => note(tally, 1),
            (true, Done) => match self.waiting.pop_front() {
                Some(pages) => note(tally, pages),
                None => self.is_busy = false,
            },
            (false, Done | Status) => {}
        }
    }
}

fn by_hand(events: &[PrinterEvent]) -> u64 {
    let (mut printer, mut tally) = (PlainPrinter::default(), 0);
    for &event in events {
        printer.handle(event, &mut tally);
    }
    tally
}
