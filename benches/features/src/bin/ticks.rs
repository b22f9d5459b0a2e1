//! Timers that count ticks, beside a hand-written button with a countdown.

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use ButtonEvent::{Down, Up};
    features::race::<Button, PlainButton, _>("ticks", &features::among_frames(&[Down, Up]), 0.9);
    harness::summary();
}

fsm! {
    #[fsm(tick = 1ms)]
    machine Button(tally: &mut u64) {
        states { Released, Pressed, Held }
        events { Down, Up }
        transitions {
            Released       + Down         => Pressed;
            Pressed        + after(400ms) => Held do { note(tally, 1); };
            Held           + every(150ms) do { note(tally, 2); };
            Pressed | Held + Up           => Released;
        }
    }
}

impl Contender<Input<ButtonEvent>> for Button {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<ButtonEvent>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt.subsec_millis(), tally),
        };
    }
}

/// While it is down: whether it is held, and the ticks that are left.
struct PlainButton(Option<(bool, u32)>);

impl Contender<Input<ButtonEvent>> for PlainButton {
    fn new(_: &mut u64) -> Self {
        Self(None)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<ButtonEvent>, tally: &mut u64) {
        match (&mut self.0, input) {
            (None, Event(ButtonEvent::Down)) => self.0 = Some((false, 400)),
            (Some(_), Event(ButtonEvent::Up)) => self.0 = None,
            (Some((is_held, left)), Frame(dt)) => {
                let mut ticks = dt.subsec_millis();
                while ticks >= *left {
                    note(tally, if *is_held { 2 } else { 1 });
                    (ticks, *is_held, *left) = (ticks - *left, true, 150);
                }
                *left -= ticks;
            }
            _ => {}
        }
    }
}
