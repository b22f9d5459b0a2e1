//! An inner machine with timers that finishes, in an outer one that only waits for it.

use std::time::Duration;

use features::Input::{self, Event, Frame};
use features::{Contender, note};
use fsm_runtime::fsm;

pub fn race() {
    use Sense::{Hit, Lost, Seen};
    let events = [Seen, Hit(3), Hit(5), Hit(8), Lost].map(Event);
    features::race::<Grunt, PlainGrunt, _>("grunt/events", &events, 0.9);
    let inputs = features::among_frames(&[Seen, Hit(3)]);
    features::race::<Grunt, PlainGrunt, _>("grunt/frames", &inputs, 0.9);
}

#[derive(Clone, Copy)]
enum Sense {
    Seen,
    Hit(u32),
    Lost,
}

const WINDUP: Duration = Duration::from_millis(300);
const STRIKE: Duration = Duration::from_millis(200);

fsm! {
    machine Melee(tally: &mut u64) {
        states {
            Windup { power: u32 = 0 },
            Strike { enter { note(tally, 1); } exit { note(tally, 2); } },
            final Over,
        }
        events = Sense;
        transitions {
            Windup + Sense::Hit(8)     => Strike do { note(tally, *power); };
            Windup + Sense::Hit(force) do { *power += force; };
            Windup + after(300ms)      => Strike do { note(tally, *power); };
            Strike + Sense::Hit(_)     => Over;
            Strike + after(200ms)      => Over;
        }
    }
}

fsm! {
    machine Grunt(tally: &mut u64) {
        states { Calm, Combat { machine melee: Melee(tally) } }
        events = Sense;
        transitions {
            Calm   + Sense::Seen => Combat;
            Combat + Sense::Lost => Calm;
            Combat + done        => Calm do { note(tally, 4); };
        }
    }
}

impl Contender<Input<Sense>> for Grunt {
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

enum PlainMelee {
    Windup { power: u32, left: Duration },
    Strike { left: Duration },
}

impl PlainMelee {
    /// Goes on to the next state, and says whether the fight is over.
    #[inline(always)]
    fn advance(&mut self, tally: &mut u64) -> bool {
        let Self::Windup { power, .. } = *self else {
            self.stop(tally);
            return true;
        };
        note(tally, power);
        note(tally, 1);
        *self = Self::Strike { left: STRIKE };
        false
    }

    #[inline(always)]
    fn hit(&mut self, force: u32, tally: &mut u64) -> bool {
        match self {
            Self::Windup { power, .. } if force != 8 => {
                *power += force;
                false
            }
            _ => self.advance(tally),
        }
    }

    #[inline(always)]
    fn update(&mut self, mut dt: Duration, tally: &mut u64) -> bool {
        loop {
            let (Self::Windup { left, .. } | Self::Strike { left }) = self;
            if dt < *left {
                *left -= dt;
                return false;
            }
            dt -= *left;
            if self.advance(tally) {
                return true;
            }
        }
    }

    #[inline(always)]
    fn stop(&self, tally: &mut u64) {
        if let Self::Strike { .. } = self {
            note(tally, 2);
        }
    }
}

/// The fight, if there is one.
struct PlainGrunt(Option<PlainMelee>);

impl Contender<Input<Sense>> for PlainGrunt {
    fn new(_: &mut u64) -> Self {
        Self(None)
    }

    #[inline(always)]
    fn take(&mut self, input: Input<Sense>, tally: &mut u64) {
        let is_over = match (&mut self.0, input) {
            (None, Event(Sense::Seen)) => {
                self.0 = Some(PlainMelee::Windup { power: 0, left: WINDUP });
                false
            }
            (Some(melee), Event(Sense::Lost)) => {
                melee.stop(tally);
                self.0 = None;
                false
            }
            (Some(melee), Event(Sense::Hit(force))) => melee.hit(force, tally),
            (Some(melee), Frame(dt)) => melee.update(dt, tally),
            _ => false,
        };
        if is_over {
            note(tally, 4);
            self.0 = None;
        }
    }
}
