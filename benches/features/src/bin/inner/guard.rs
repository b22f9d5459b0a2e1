//! An inner machine with an `update` hook, in an outer one that has hooks and conditions too.

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

pub fn race() {
    use Sense::{Lost, Noise, Seen};
    let events = [Noise(2), Noise(9), Seen, Lost].map(Event);
    features::race::<Guard, PlainGuard, _>("guard/events", &events, 0.9);
    let inputs = features::among_frames(&[Noise(2), Noise(9), Seen]);
    features::race::<Guard, PlainGuard, _>("guard/frames", &inputs, 0.9);
}

#[derive(Clone, Copy)]
enum Sense {
    Noise(u32),
    Seen,
    Lost,
}

fsm! {
    machine Patrol(tally: &mut u64) {
        states {
            Walking { update(dt) { *tally = tally.wrapping_add(dt.as_nanos() as u64); } },
            Looking { enter { note(tally, 1); } },
        }
        events = Sense;
        transitions {
            Walking + after(700ms)                     => Looking;
            Walking + Sense::Noise(level) if level < 5 => Looking;
            Looking + after(400ms)                     => Walking;
        }
    }
}

fsm! {
    machine Guard(tally: &mut u64) {
        states {
            Calm { alarm: u32 = 0, machine patrol: Patrol(tally) },
            Chasing { millis: u32 = 0, update(dt) { *millis += dt.subsec_millis(); } },
        }
        events = Sense;
        transitions {
            Calm    + Sense::Noise(level) do { *alarm += level; };
            Calm    + Sense::Seen         => Chasing;
            Calm    if *alarm > 20        => Chasing;
            Chasing + Sense::Lost         => Calm;
            Chasing if *millis > 500      => Calm do { note(tally, *millis); };
        }
    }
}

impl Contender<Input<Sense>> for Guard {
    fn new(tally: &mut u64) -> Self {
        Self::start(tally)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<Sense>, tally: &mut u64) {
        match input {
            Event(event) => self.handle(event, tally),
            Frame(dt) => self.update(dt, tally),
        };
    }
}

struct PlainPatrol {
    is_walking: bool,
    left: u64,
}

impl PlainPatrol {
    const WALKING: Self = Self { is_walking: true, left: 700_000_000 };

    #[inline(always)]
    fn look(&mut self, tally: &mut u64) {
        *self = Self { is_walking: false, left: 400_000_000 };
        note(tally, 1);
    }

    #[inline(always)]
    fn update(&mut self, mut dt: u64, tally: &mut u64) {
        loop {
            let piece = dt.min(self.left);
            if self.is_walking {
                *tally = tally.wrapping_add(piece);
            }
            (dt, self.left) = (dt - piece, self.left - piece);
            match (self.left, self.is_walking) {
                (0, true) => self.look(tally),
                (0, false) => *self = Self::WALKING,
                _ => return,
            }
        }
    }
}

enum PlainGuard {
    Calm { alarm: u32, patrol: PlainPatrol },
    Chasing { millis: u32 },
}

impl PlainGuard {
    const CALM: Self = Self::Calm { alarm: 0, patrol: PlainPatrol::WALKING };
}

impl Contender<Input<Sense>> for PlainGuard {
    fn new(_: &mut u64) -> Self {
        Self::CALM
    }

    #[inline(always)]
    fn take(&mut self, input: Input<Sense>, tally: &mut u64) {
        match (&mut *self, input) {
            (Self::Calm { patrol, .. }, Frame(dt)) => patrol.update(dt.as_nanos() as u64, tally),
            (Self::Calm { alarm, patrol }, Event(Sense::Noise(level))) => {
                if patrol.is_walking && level < 5 {
                    return patrol.look(tally);
                }
                *alarm += level;
                if *alarm > 20 {
                    *self = Self::Chasing { millis: 0 };
                }
            }
            (Self::Calm { .. }, Event(Sense::Seen)) => *self = Self::Chasing { millis: 0 },
            (Self::Chasing { millis }, Frame(dt)) => {
                *millis += dt.subsec_millis();
                if *millis > 500 {
                    note(tally, *millis);
                    *self = Self::CALM;
                }
            }
            (Self::Chasing { .. }, Event(Sense::Lost)) => *self = Self::CALM,
            _ => {}
        }
    }
}
