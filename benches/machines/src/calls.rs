//! Regions, timers, `is_in` and saving, beside the same machines written by hand.

use std::time::Duration;

use fsm_runtime::fsm;
use harness::Race;
use serde::{Deserialize, Serialize};

use crate::{EVENTS, LEVEL, random, repeating};

pub fn races() {
    regions("random", random);
    regions("repeating", repeating);
    timers();
    is_in();
    saving();
}

#[derive(Default)]
struct Counts {
    steps: u64,
    shots: u64,
}

impl Counts {
    fn checksum(&self) -> u64 {
        self.steps.rotate_left(32) ^ self.shots
    }
}

fsm! {
    machine Soldier(counts: &mut Counts) {
        states {
            parallel Alive {
                Legs {
                    Standing,
                    Running { enter { counts.steps += 1; } },
                    Crouching { exit { counts.steps ^= 5; } },
                },
                Arms {
                    Ready,
                    Firing { enter { counts.shots += 1; } },
                    Reloading { exit { counts.shots ^= 3; } },
                },
            },
        }
        events { Run, Crouch, Fire, Reload, Halt }
        transitions {
            Standing | Crouching + Run => Running;
            Standing + Crouch => Crouching;
            Running | Crouching + Halt => Standing;
            Ready + Fire => Firing;
            Firing + Reload => Reloading;
            Firing | Reloading + Halt => Ready;
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Legs {
    Standing,
    Running,
    Crouching,
}

#[derive(Clone, Copy, PartialEq)]
enum Arms {
    Ready,
    Firing,
    Reloading,
}

#[derive(Clone)]
struct PlainSoldier(Legs, Arms);

impl PlainSoldier {
    const START: Self = Self(Legs::Standing, Arms::Ready);

    #[inline]
    fn handle(&mut self, event: SoldierEvent, counts: &mut Counts) {
        use SoldierEvent::*;

        self.0 = match (self.0, event) {
            (Legs::Standing, Run) => {
                counts.steps += 1;
                Legs::Running
            }
            (Legs::Crouching, Run) => {
                counts.steps = (counts.steps ^ 5) + 1;
                Legs::Running
            }
            (Legs::Standing, Crouch) => Legs::Crouching,
            (Legs::Running, Halt) => Legs::Standing,
            (Legs::Crouching, Halt) => {
                counts.steps ^= 5;
                Legs::Standing
            }
            (legs, _) => legs,
        };
        self.1 = match (self.1, event) {
            (Arms::Ready, Fire) => {
                counts.shots += 1;
                Arms::Firing
            }
            (Arms::Firing, Reload) => Arms::Reloading,
            (Arms::Firing, Halt) => Arms::Ready,
            (Arms::Reloading, Halt) => {
                counts.shots ^= 3;
                Arms::Ready
            }
            (arms, _) => arms,
        };
    }
}

const ORDERS: &[SoldierEvent] = {
    use SoldierEvent::*;
    &[Run, Crouch, Fire, Reload, Halt]
};

fn regions(name: &str, input: fn(&[SoldierEvent]) -> Vec<SoldierEvent>) {
    let Some(race) = Race::named(&format!("handle/regions/{name}")) else {
        return;
    };
    let events = input(ORDERS);
    race.per(EVENTS, "event")
        .entry("fsm", || {
            let mut counts = Counts::default();
            let mut soldier = Soldier::start(&mut counts);
            for &event in &events {
                soldier.handle(event, &mut counts);
            }
            counts.checksum()
        })
        .entry("match", || {
            let (mut soldier, mut counts) = (PlainSoldier::START, Counts::default());
            for &event in &events {
                soldier.handle(event, &mut counts);
            }
            counts.checksum()
        })
        .target("match", LEVEL)
        .run();
}

fn is_in() {
    let Some(race) = Race::named("is_in") else {
        return;
    };
    let counts = &mut Counts::default();
    let (mut soldier, mut plain) = (Soldier::start(counts), PlainSoldier::START);
    let (ours, theirs): (Vec<_>, Vec<_>) = (random(ORDERS).into_iter())
        .map(|event| {
            soldier.handle(event, counts);
            plain.handle(event, counts);
            (soldier.clone(), plain.clone())
        })
        .unzip();
    race.per(EVENTS, "call")
        .entry("fsm", || {
            ours.iter()
                .filter(|soldier| soldier.is_in(SoldierId::Firing))
                .count() as u64
        })
        .entry("==", || {
            theirs
                .iter()
                .filter(|soldier| soldier.1 == Arms::Firing)
                .count() as u64
        })
        .target("==", LEVEL)
        .run();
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
    const START: Self = Self {
        colour: Colour::Red,
        left: 3_000_000_000,
    };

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
    let frames = random(&[15, 16, 17, 33].map(Duration::from_millis));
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
        .entry(
            "derived",
            round_trips(|| PlainLights::START, PlainLights::update),
        )
        .run();
}
