//! `update` with timers and with conditions, beside the same machines written by hand.

use std::time::Duration;

use features::{Contender, frames, in_release, one_machine, race_on};
use fsm_runtime::fsm;
use harness::{EVENTS, Race};

fn main() {
    timers();
    conditions();
    harness::summary();
}

fsm! {
    machine Lights(green: &mut u64) {
        states {
            Red,
            Green { update(dt) { *green += dt.as_nanos() as u64; } },
            Amber,
        }
        transitions {
            Red   + after(3s)    => Green;
            Green + after(2s)    => Amber;
            Amber + after(500ms) => Red;
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    Red,
    Green,
    Amber,
}

struct PlainLights {
    colour: Colour,
    left: u64,
}

impl Contender<Duration> for PlainLights {
    fn new(_: &mut u64) -> Self {
        Self { colour: Colour::Red, left: 3_000_000_000 }
    }

    #[inline(always)]
    fn take(&mut self, dt: Duration, green: &mut u64) {
        let mut dt = dt.as_nanos() as u64;
        loop {
            let piece = dt.min(self.left);
            if self.colour == Colour::Green {
                *green += piece;
            }
            (dt, self.left) = (dt - piece, self.left - piece);
            if self.left > 0 {
                return;
            }
            (self.colour, self.left) = match self.colour {
                Colour::Red => (Colour::Green, 2_000_000_000),
                Colour::Green => (Colour::Amber, 500_000_000),
                Colour::Amber => (Colour::Red, 3_000_000_000),
            };
        }
    }
}

impl Contender<Duration> for Lights {
    fn new(green: &mut u64) -> Self {
        Self::start(green)
    }

    #[inline(always)]
    fn take(&mut self, dt: Duration, green: &mut u64) {
        self.update(dt, green);
    }
}

fn timers() {
    let (ours, by_hand) = (one_machine::<Lights, _>(), one_machine::<PlainLights, _>());
    race_on("update/timers", &frames(), ours, by_hand, 1.0);
}

/// How far a runner has come, in microseconds of walking.
struct Track {
    position: u64,
    laps: u64,
}

const HILL: u64 = 2_000_000;
const LAP: u64 = 9_000_000;

fsm! {
    machine Runner(track: &mut Track) {
        states {
            Moving {
                Walking { update(dt) { track.position += u64::from(dt.subsec_micros()); } },
                Running { update(dt) { track.position += 3 * u64::from(dt.subsec_micros()); } },
            },
            Resting { enter { (track.position, track.laps) = (0, track.laps + 1); } },
        }
        transitions {
            Walking if track.position >= HILL => Running;
            Moving  if track.position >= LAP  => Resting;
            Resting + after(1s)               => Moving;
        }
    }
}

enum PlainRunner {
    Walking,
    Running,
    Resting(Duration),
}

impl PlainRunner {
    #[inline]
    fn update(&mut self, mut dt: Duration, track: &mut Track) {
        if let Self::Resting(left) = self {
            if dt < *left {
                *left -= dt;
                return;
            }
            dt -= *left;
            *self = Self::Walking;
        }
        let is_walking = matches!(self, Self::Walking);
        track.position += if is_walking { 1 } else { 3 } * u64::from(dt.subsec_micros());
        if is_walking && track.position >= HILL {
            *self = Self::Running;
        }
        if track.position >= LAP {
            (track.position, track.laps) = (0, track.laps + 1);
            *self = Self::Resting(Duration::from_secs(1));
        }
    }
}

fn conditions() {
    for (name, count, target) in
        [("update/conditions/1", 1, 1.0), ("update/conditions/128", 128, 2.0)]
    {
        let Some(race) = Race::named(name) else {
            continue;
        };
        let frames = &frames()[..EVENTS / count];
        race.per(EVENTS, "update")
            .entry("fsm", || {
                run(count, frames, Runner::start, |runner, dt, track| _ = runner.update(dt, track))
            })
            .entry("by hand", || run(count, frames, |_| PlainRunner::Walking, PlainRunner::update))
            .target("by hand", in_release(target))
            .run();
    }
}

/// Updates runners that start spread out over the track, and sums up how far they came.
fn run<R>(
    count: usize,
    frames: &[Duration],
    start: impl Fn(&mut Track) -> R,
    update: impl Fn(&mut R, Duration, &mut Track),
) -> u64 {
    let mut runners = Vec::new();
    for number in 0..count as u64 {
        let mut track = Track { position: number * 7919 * 7919 % HILL, laps: 0 };
        runners.push((start(&mut track), track));
    }
    for &dt in frames {
        for (runner, track) in &mut runners {
            update(runner, dt, track);
        }
    }
    runners.iter().map(|(_, track)| track.laps * LAP + track.position).sum()
}
