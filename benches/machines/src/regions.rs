//! Regions and `is_in`, beside the same machine written by hand.

use fsm_runtime::fsm;
use harness::Race;

use crate::{EVENTS, LEVEL, random, repeating};

pub fn races() {
    regions("random", random);
    regions("repeating", repeating);
    is_in();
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
            Standing | Crouching + Run    => Running;
            Standing             + Crouch => Crouching;
            Running | Crouching  + Halt   => Standing;
            Ready                + Fire   => Firing;
            Firing               + Reload => Reloading;
            Firing | Reloading   + Halt   => Ready;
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
            ours.iter().filter(|soldier| soldier.is_in(SoldierId::Firing)).count() as u64
        })
        .entry("==", || theirs.iter().filter(|soldier| soldier.1 == Arms::Firing).count() as u64)
        .target("==", LEVEL)
        .run();
}
