//! Saving and loading, beside a hand-written machine that derives serde's traits.
//!
//! There is no target: the peer writes no names of states or timers, so its saves outlive no edit.

use std::time::Duration;

use fsm_runtime::fsm;
use harness::{Race, figure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const SAVES: usize = 1000;
const STEP: Duration = Duration::from_millis(500);

fsm! {
    #[derive(Serialize, Deserialize)]
    machine Oven {
        states { loaves: u64 = 0, Off, On { celsius: u32 = 180, Baking, Cooling } }
        transitions {
            Off     + after(1s) => On;
            Baking  + after(3s) => Cooling do { *loaves += u64::from(*celsius); };
            Cooling + after(1s) => Off;
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum State {
    Off,
    Baking { celsius: u32 },
    Cooling { celsius: u32 },
}

#[derive(Serialize, Deserialize)]
struct PlainOven {
    loaves: u64,
    state: State,
    left: u64,
}

trait Subject: Serialize + DeserializeOwned {
    fn new() -> Self;

    /// Lets [`STEP`] pass, and gives the count of loaves.
    fn step(&mut self) -> u64;
}

impl Subject for Oven {
    fn new() -> Self {
        Self::start()
    }

    fn step(&mut self) -> u64 {
        self.update(STEP);
        self.loaves
    }
}

impl Subject for PlainOven {
    fn new() -> Self {
        Self { loaves: 0, state: State::Off, left: 1_000_000_000 }
    }

    fn step(&mut self) -> u64 {
        self.left -= STEP.as_nanos() as u64;
        if self.left == 0 {
            (self.state, self.left) = match self.state {
                State::Off => (State::Baking { celsius: 180 }, 3_000_000_000),
                State::Baking { celsius } => {
                    self.loaves += u64::from(celsius);
                    (State::Cooling { celsius }, 1_000_000_000)
                }
                State::Cooling { .. } => (State::Off, 1_000_000_000),
            };
        }
        self.loaves
    }
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Postcard,
}

impl Format {
    fn save(self, subject: &impl Subject) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(subject).unwrap(),
            Self::Postcard => postcard::to_allocvec(subject).unwrap(),
        }
    }

    fn round_trips<S: Subject>(self) -> u64 {
        let (mut subject, mut sum) = (S::new(), 0);
        for _ in 0..SAVES {
            let bytes = self.save(&subject);
            subject = match self {
                Self::Json => serde_json::from_slice(&bytes).unwrap(),
                Self::Postcard => postcard::from_bytes(&bytes).unwrap(),
            };
            sum += subject.step();
        }
        sum
    }
}

fn main() {
    for (name, format) in [("saves/json", Format::Json), ("saves/postcard", Format::Postcard)] {
        let Some(race) = Race::named(name) else {
            continue;
        };
        race.per(SAVES, "machine")
            .entry("fsm", || format.round_trips::<Oven>())
            .entry("derived", || format.round_trips::<PlainOven>())
            .run();
        figure("a save of fsm", format.save(&Oven::new()).len() as f64, "bytes");
        figure("a derived one", format.save(&PlainOven::new()).len() as f64, "bytes");
    }
}
