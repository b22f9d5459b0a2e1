//! One kind of agent, written with `fsm!` and with statig. It rests, or does one of three things,
//! and after a random time picks again.

use std::time::Duration;

use fsm_runtime::fsm;
use serde::{Deserialize, Serialize};

/// What agents choose by.
#[derive(Clone, Copy)]
pub struct Habits {
    /// Of 30 choices, how many are to rest. A multiple of three.
    pub rests: u32,
    /// The least and the most time in one state.
    pub stay: (Duration, Duration),
}

impl Habits {
    fn each_activity(&self) -> u32 {
        (30 - self.rests) / 3
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Body<const HEAVY: bool> {
    position: [f32; 2],
    velocity: [f32; 2],
    goods: f32,
    seed: u32,
}

impl<const HEAVY: bool> Body<HEAVY> {
    pub fn new(number: usize) -> Self {
        let seed = fastrand::Rng::with_seed(number as u64).u32(..);
        Self { position: [0.0; 2], velocity: [1.0, 0.5], goods: 0.0, seed }
    }

    pub fn checksum(&self) -> u64 {
        let [x, y] = self.position;
        u64::from((x + y + self.goods).to_bits() ^ self.seed)
    }

    pub fn push(&mut self) {
        self.position[0] += 0.25;
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (u64::from(self.seed) * bound) >> 32
    }

    fn stay(&mut self, habits: &Habits) -> Duration {
        let (least, most) = habits.stay;
        least + Duration::from_nanos(self.below((most - least).as_nanos() as u64))
    }

    fn walk(&mut self, seconds: f32) {
        self.position[0] += self.velocity[0] * seconds;
        self.position[1] += self.velocity[1] * seconds;
        self.think();
    }

    fn turn(&mut self, seconds: f32) {
        self.velocity[0] -= self.velocity[1] * seconds;
        self.think();
    }

    fn work(&mut self, seconds: f32) {
        self.goods += seconds;
        self.think();
    }

    fn think(&mut self) {
        if HEAVY {
            let [x, y] = self.position;
            self.goods += (y.atan2(x + 1.0) + self.goods).sin() * (-x.abs().min(9.0)).exp() * 0.01;
        }
    }
}

fsm! {
    #[derive(Clone, Serialize, Deserialize)]
    pub machine Npc<const HEAVY: bool>(body: &mut Body<HEAVY>, habits: &Habits) {
        states {
            Resting,
            Walking { update(dt) { body.walk(dt.as_secs_f32()); } },
            Turning { update(dt) { body.turn(dt.as_secs_f32()); } },
            Working { update(dt) { body.work(dt.as_secs_f32()); } },
        }
        events { Call, Whisper, Shuffle }
        transitions {
            Resting | Walking | Turning | Working + after(body.stay(habits)) =>
                weighted((body.below(30) as f32 + 0.5) / 30.0) {
                habits.rests as f32           => Resting,
                habits.each_activity() as f32 => Walking,
                habits.each_activity() as f32 => Turning,
                habits.each_activity() as f32 => Working,
            };
            _                 + Call    => Walking;
            Working           + Whisper do { body.push(); };
            Resting | Walking + Shuffle => Turning;
            Turning | Working + Shuffle => Resting;
        }
    }
}

pub mod peer {
    use statig::prelude::*;

    use super::{Body, Duration, Habits};

    /// A frame's length, converted once for all agents.
    pub struct Tick {
        nanos: u64,
        seconds: f32,
        habits: Habits,
    }

    impl Tick {
        pub fn new(dt: Duration, habits: Habits) -> Self {
            Self { nanos: dt.as_nanos() as u64, seconds: dt.as_secs_f32(), habits }
        }
    }

    pub struct Npc<const HEAVY: bool> {
        pub body: Body<HEAVY>,
        /// Nanoseconds until it picks again.
        left: u64,
    }

    pub type Agent<const HEAVY: bool> = statig::blocking::InitializedStateMachine<Npc<HEAVY>>;

    #[state_machine(initial = "State::resting()")]
    impl<const HEAVY: bool> Npc<HEAVY> {
        #[state]
        fn resting(&mut self, event: &Tick) -> Outcome<State> {
            self.pass(event, |_, _| {})
        }

        #[state]
        fn walking(&mut self, event: &Tick) -> Outcome<State> {
            self.pass(event, Body::walk)
        }

        #[state]
        fn turning(&mut self, event: &Tick) -> Outcome<State> {
            self.pass(event, Body::turn)
        }

        #[state]
        fn working(&mut self, event: &Tick) -> Outcome<State> {
            self.pass(event, Body::work)
        }
    }

    impl<const HEAVY: bool> Npc<HEAVY> {
        pub fn start(mut body: Body<HEAVY>, habits: &Habits) -> Agent<HEAVY> {
            let left = body.stay(habits).as_nanos() as u64;
            Self { body, left }.uninitialized_state_machine().init()
        }

        #[inline]
        fn pass(&mut self, tick: &Tick, act: impl Fn(&mut Body<HEAVY>, f32)) -> Outcome<State> {
            if tick.nanos < self.left {
                self.left -= tick.nanos;
                act(&mut self.body, tick.seconds);
                return Handled;
            }
            act(&mut self.body, Duration::from_nanos(self.left).as_secs_f32());
            Transition(self.pick(tick))
        }

        /// Gives the next state the rest of the frame, which no stay is shorter than.
        fn pick(&mut self, tick: &Tick) -> State {
            let Tick { nanos, habits, .. } = tick;
            let activity = (self.body.below(30) as u32).checked_sub(habits.rests);
            let (state, act): (_, fn(&mut Body<HEAVY>, f32)) =
                match activity.map(|roll| roll / habits.each_activity()) {
                    None => (State::resting(), |_, _| {}),
                    Some(0) => (State::walking(), Body::walk),
                    Some(1) => (State::turning(), Body::turn),
                    Some(_) => (State::working(), Body::work),
                };
            let rest = nanos - self.left;
            self.left = self.body.stay(habits).as_nanos() as u64 - rest;
            if rest > 0 {
                act(&mut self.body, Duration::from_nanos(rest).as_secs_f32());
            }
            state
        }
    }
}
