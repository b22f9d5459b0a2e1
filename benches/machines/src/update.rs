//! `update` and saving, beside the same machines written by hand.

use std::time::Duration;

use fsm_runtime::fsm;
use harness::Race;
use serde::{Deserialize, Serialize};

use crate::{EVENTS, LEVEL, random};

pub fn races() {
    timers();
    conditions();
    saving();
}

fn frames() -> Vec<Duration> {
    random(&[15, 16, 17, 33].map(Duration::from_millis))
}

fsm! {
    #[derive(Serialize, Deserialize)]
    machine Lights(green: &mut u64) {
        states {
            Red,
            Green { update(dt) { *green += dt.as_nanos() as u64; } },
            Amber,
        }
        transitions {
            Red + after(3s) => Green;
            Green + after(2s) => Amber;
            Amber + after(500ms) => Red;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Colour {
    Red,
    Green,
    Amber,
}

#[derive(Serialize, Deserialize)]
struct PlainLights {
    colour: Colour,
    left: u64,
}

impl PlainLights {
    const START: Self = Self { colour: Colour::Red, left: 3_000_000_000 };

    #[inline]
    fn update(&mut self, dt: Duration, green: &mut u64) {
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

fn timers() {
    let Some(race) = Race::named("update/timers") else {
        return;
    };
    let frames = frames();
    race.per(EVENTS, "frame")
        .entry("fsm", || {
            let mut green = 0;
            let mut lights = Lights::start(&mut green);
            for &dt in &frames {
                lights.update(dt, &mut green);
            }
            green
        })
        .entry("by hand", || {
            let (mut lights, mut green) = (PlainLights::START, 0);
            for &dt in &frames {
                lights.update(dt, &mut green);
            }
            green
        })
        .target("by hand", LEVEL)
        .run();
}

/// How far a runner has come, in microseconds of walking.
#[derive(Default)]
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
            Moving if track.position >= LAP => Resting;
            Resting + after(1s) => Moving;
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
    let Some(race) = Race::named("update/conditions") else {
        return;
    };
    let frames = frames();
    race.per(EVENTS, "frame")
        .entry("fsm", || {
            let mut track = Track::default();
            let mut runner = Runner::start(&mut track);
            for &dt in &frames {
                runner.update(dt, &mut track);
            }
            track.laps * LAP + track.position
        })
        .entry("by hand", || {
            let (mut runner, mut track) = (PlainRunner::Walking, Track::default());
            for &dt in &frames {
                runner.update(dt, &mut track);
            }
            track.laps * LAP + track.position
        })
        .target("by hand", LEVEL)
        .run();
}

/// Saves and loads as JSON, and sums up what was loaded by running it.
fn round_trips<T: Serialize + for<'de> Deserialize<'de>>(
    start: impl Fn() -> T,
    update: impl Fn(&mut T, Duration, &mut u64),
) -> impl FnMut() -> u64 {
    move || {
        let (mut machine, mut green) = (start(), 0);
        for _ in 0..SAVES {
            machine = serde_json::from_slice(&serde_json::to_vec(&machine).unwrap()).unwrap();
            update(&mut machine, Duration::from_millis(700), &mut green);
        }
        green
    }
}

const SAVES: usize = 1000;

fn saving() {
    let Some(race) = Race::named("save_and_load") else {
        return;
    };
    let update = |lights: &mut Lights, dt, green: &mut u64| {
        lights.update(dt, green);
    };
    race.per(SAVES, "machine")
        .entry("fsm", round_trips(|| Lights::start(&mut 0), update))
        .entry("derived", round_trips(|| PlainLights::START, PlainLights::update))
        .run();
}
