//! A machine with every way to sleep and to wake, and a body that records all that it does.

use std::time::Duration;

use fsm_runtime::fsm;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    seed: u64,
    walked: Duration,
    waited: Duration,
    rounds: u64,
}

impl Body {
    pub fn new(seed: u64) -> Self {
        Self { seed, walked: Duration::ZERO, waited: Duration::ZERO, rounds: 0 }
    }

    /// From a millisecond to an hour: within one bucket of the wheel, up to many of its turns.
    fn wait(&mut self) -> Duration {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let bits = 20 + (self.seed >> 40) % 23;
        Duration::from_nanos(1_000_000 + (self.seed >> 8) % (1 << bits))
    }
}

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub machine Guard(body: &mut Body) {
        states {
            OnDuty {
                Watching,
                Walking { update(dt) { body.walked += dt; } },
                Listening,
            },
            OffDuty,
            parallel Alarmed {
                Voice { Silent, Shouting { update(dt) { body.waited += dt; } } },
                Hands { Empty, Armed },
            },
            final Retired,
        }
        events { Noise, Relieve, Alarm, Retire }
        transitions {
            Watching  + after(body.wait()) => Walking;
            Walking   + after(body.wait()) => Watching;
            OnDuty    + every(17min)       do { body.rounds += 1; };
            Watching  + Noise              => Listening do { body.waited += elapsed!(); };
            Listening if elapsed!() >= 20s => Watching;
            OnDuty    + Relieve            => OffDuty;
            OffDuty   + Relieve            => history(OnDuty) do { body.waited += elapsed!(); };
            OnDuty    + Alarm              => Alarmed;
            Silent    + after(body.wait()) => Shouting;
            Shouting  + after(body.wait()) => Silent;
            Empty     + after(body.wait()) => Armed;
            Armed     + Noise              => Empty;
            Alarmed   + Relieve            => OnDuty;
            OffDuty   + Retire             => Retired;
        }
    }
}

pub const EVENTS: &[GuardEvent] = {
    use GuardEvent::*;
    &[Noise, Relieve, Alarm, Retire]
};
