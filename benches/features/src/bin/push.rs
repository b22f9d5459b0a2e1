//! `push` and `pop`, beside a hand-written machine that keeps its paused state in an `Option`.

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

fn main() {
    use OrcEvent::{Recover, See, Stun};
    let events = [See(3), Stun, See(5), Recover].map(Event);
    features::race::<Orc, PlainOrc, _>("push/events", &events, 0.9);
    features::race::<Orc, PlainOrc, _>(
        "push/frames",
        &features::among_frames(&[See(3), Stun]),
        0.9,
    );
    harness::summary();
}

const CHASE: u64 = 900_000_000;
const STUN: u64 = 250_000_000;

fsm! {
    machine Orc(tally: &mut u64) {
        states {
            Idle,
            Chase { target: u32, resume { note(tally, *target); } },
            Stunned { enter { note(tally, 1); } },
        }
        #[derive(Clone, Copy)]
        events { See(u32), Stun, Recover }
        transitions {
            Idle         + See(target)  => Chase { target };
            Chase        + See(_)       => Idle do { note(tally, *target); };
            Chase        + after(900ms) => Idle do { note(tally, *target); };
            Idle | Chase + Stun         => push Stunned;
            Stunned      + Recover      => pop;
            Stunned      + after(250ms) => pop;
        }
    }
}

impl Contender<Input<OrcEvent>> for Orc {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<OrcEvent>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt, tally),
        };
    }
}

/// Times are the nanoseconds that are left.
#[derive(Clone, Copy)]
enum State {
    Idle,
    Chase { target: u32, left: u64 },
    Stunned { left: u64 },
}

struct PlainOrc {
    state: State,
    paused: Option<State>,
}

impl PlainOrc {
    #[inline(always)]
    fn handle(&mut self, event: OrcEvent, tally: &mut u64) {
        match (self.state, event) {
            (State::Idle, OrcEvent::See(target)) => {
                self.state = State::Chase { target, left: CHASE }
            }
            (State::Chase { .. }, OrcEvent::See(_))
            | (State::Stunned { .. }, OrcEvent::Recover) => {
                self.leave(tally);
            }
            (State::Idle | State::Chase { .. }, OrcEvent::Stun) => {
                (self.paused, self.state) = (Some(self.state), State::Stunned { left: STUN });
                note(tally, 1);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn update(&mut self, mut dt: u64, tally: &mut u64) {
        while let State::Chase { left, .. } | State::Stunned { left } = &mut self.state {
            if dt < *left {
                *left -= dt;
                return;
            }
            dt -= *left;
            self.leave(tally);
        }
    }

    /// Ends a chase or a stun.
    #[inline(always)]
    fn leave(&mut self, tally: &mut u64) {
        if let State::Chase { target, .. } = self.state {
            note(tally, target);
        }
        self.state = self.paused.take().unwrap_or(State::Idle);
        if let State::Chase { target, .. } = self.state {
            note(tally, target);
        }
    }
}

impl Contender<Input<OrcEvent>> for PlainOrc {
    fn new(_: &mut u64) -> Self {
        Self { state: State::Idle, paused: None }
    }

    #[inline(always)]
    fn take(&mut self, input: Input<OrcEvent>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt.as_nanos() as u64, tally),
        }
    }
}
