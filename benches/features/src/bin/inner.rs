//! A machine inside a state, beside a hand-written enum that holds another.

use std::time::Duration;

use features::Input::{self, Event, Frame};
use features::note;
use fsm_runtime::fsm;

fn main() {
    use Sense::{Hit, Lost, Seen};
    let events = [Seen, Hit(3), Hit(5), Hit(8), Lost].map(Event);
    features::race_orders("inner/events", &events, 0.9, ours, by_hand);
    features::race_orders(
        "inner/frames",
        &features::among_frames(&[Seen, Hit(3)]),
        0.9,
        ours,
        by_hand,
    );
    harness::summary();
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
            Windup + Sense::Hit(8) => Strike do { note(tally, *power); };
            Windup + Sense::Hit(force) do { *power += force; };
            Windup + after(300ms) => Strike do { note(tally, *power); };
            Strike + Sense::Hit(_) => Over;
            Strike + after(200ms) => Over;
        }
    }
}

fsm! {
    machine Grunt(tally: &mut u64) {
        states { Calm, Combat { machine melee: Melee(tally) } }
        events = Sense;
        transitions {
            Calm + Sense::Seen => Combat;
            Combat + Sense::Lost => Calm;
            Combat + done => Calm do { note(tally, 4); };
        }
    }
}

fn ours(inputs: &[Input<Sense>]) -> u64 {
    let mut tally = 0;
    let mut grunt = Grunt::start(&mut tally);
    for &input in inputs {
        match input {
            Event(sense) => grunt.handle(sense, &mut tally),
            Frame(dt) => grunt.update(dt, &mut tally),
        };
    }
    tally
}

enum PlainMelee {
    Windup { power: u32, left: Duration },
    Strike { left: Duration },
}

impl PlainMelee {
    /// Goes on to the next state, and says whether the fight is over.
    #[inline]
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

    #[inline]
    fn hit(&mut self, force: u32, tally: &mut u64) -> bool {
        match self {
            Self::Windup { power, .. } if force != 8 => {
                *power += force;
                false
            }
            _ => self.advance(tally),
        }
    }

    #[inline]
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

    #[inline]
    fn stop(&self, tally: &mut u64) {
        if let Self::Strike { .. } = self {
            note(tally, 2);
        }
    }
}

fn by_hand(inputs: &[Input<Sense>]) -> u64 {
    let (mut combat, mut tally) = (None, 0);
    for &input in inputs {
        let is_over = match (&mut combat, input) {
            (None, Event(Sense::Seen)) => {
                combat = Some(PlainMelee::Windup { power: 0, left: WINDUP });
                false
            }
            (Some(melee), Event(Sense::Lost)) => {
                melee.stop(&mut tally);
                combat = None;
                false
            }
            (Some(melee), Event(Sense::Hit(force))) => melee.hit(force, &mut tally),
            (Some(melee), Frame(dt)) => melee.update(dt, &mut tally),
            _ => false,
        };
        if is_over {
            note(&mut tally, 4);
            combat = None;
        }
    }
    tally
}
