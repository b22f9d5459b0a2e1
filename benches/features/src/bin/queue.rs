//! Several raised events that wait at once, beside a hand-written machine with a queue.

use std::collections::VecDeque;

use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use PumpEvent::{Poll, Start, Stop};
    features::race::<Pump, PlainPump, _>("queue", &[Start, Poll, Poll, Stop], 0.9);
    harness::summary();
}

fsm! {
    machine Pump(tally: &mut u64) {
        states { Off, On { enter { raise!(Report(1)); } } }
        #[derive(Clone, Copy)]
        events { Start, Poll, Stop, Report(u32) }
        transitions {
            Off + Start         => On do { raise!(Report(2)); };
            On  + Poll          do { raise!(Report(3)); };
            On  + Report(value) do { note(tally, value); };
            On  + Stop          => Off;
        }
    }
}

impl Contender<PumpEvent> for Pump {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: PumpEvent, tally: &mut u64) {
        self.handle(input, tally);
    }
}

#[derive(Default)]
struct PlainPump {
    is_on: bool,
    raised: VecDeque<PumpEvent>,
}

impl Contender<PumpEvent> for PlainPump {
    fn new(_: &mut u64) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn take(&mut self, input: PumpEvent, tally: &mut u64) {
        let mut next = Some(input);
        while let Some(event) = next {
            match (self.is_on, event) {
                (false, PumpEvent::Start) => {
                    self.raised.push_back(PumpEvent::Report(2));
                    self.raised.push_back(PumpEvent::Report(1));
                    self.is_on = true;
                }
                (true, PumpEvent::Poll) => self.raised.push_back(PumpEvent::Report(3)),
                (true, PumpEvent::Report(value)) => note(tally, value),
                (true, PumpEvent::Stop) => self.is_on = false,
                _ => {}
            }
            next = self.raised.pop_front();
        }
    }
}
