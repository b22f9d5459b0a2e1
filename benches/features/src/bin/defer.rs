//! `defer`, beside a hand-written machine with a queue of jobs.

use std::collections::VecDeque;

use PrinterEvent::{Done, Job, Status};
use features::{Contender, note, one_machine, race_on};
use fsm_runtime::fsm;
use harness::at_most;

fn main() {
    let choices = [Job(3), Job(8), Done, Done, Done, Status];
    features::race::<Printer, PlainPrinter, _>("defer/short", &choices, 0.95);
    let times = [1024, 10_240].map(backlog);
    if let [Some(usual), Some(large)] = times {
        at_most("cost of an event with ten times as many", large / usual, 1.5);
    }
    harness::summary();
}

/// Lets this many jobs wait, and works through them. Gives our time for each event.
fn backlog(jobs: u32) -> Option<f64> {
    let events: Vec<_> = (0..=jobs).map(Job).chain((0..=jobs).map(|_| Done)).collect();
    let (ours, by_hand) = (one_machine::<Printer, _>(), one_machine::<PlainPrinter, _>());
    Some(race_on(&format!("defer/{jobs} waiting"), &events, ours, by_hand, 0.9)?.of("fsm"))
}

fsm! {
    machine Printer(tally: &mut u64) {
        states { Idle, Busy }
        #[derive(Clone, Copy)]
        events { Job(u32), Done, Status }
        transitions {
            Idle + Job(pages) => Busy do { note(tally, pages); };
            Busy + Job(_)     => defer;
            Busy + Status     do { note(tally, 1); };
            Busy + Done       => Idle;
        }
    }
}

impl Contender<PrinterEvent> for Printer {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: PrinterEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

#[derive(Default)]
struct PlainPrinter {
    is_busy: bool,
    waiting: VecDeque<u32>,
}

impl PlainPrinter {
    #[inline(always)]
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

impl Contender<PrinterEvent> for PlainPrinter {
    fn new(_: &mut u64) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn take(&mut self, input: PrinterEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}
