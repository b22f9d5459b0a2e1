use std::ops::Range;
use std::time::Duration;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Seeded randomness that can be saved: a loaded copy goes on with the same rolls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    /// One seed gives one sequence of rolls.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Dice for somebody else, whose rolls do not disturb these.
    pub fn fork(&mut self) -> Self {
        Self(self.with(|rng| rng.u64(..)))
    }

    /// A number in `0.0..1.0`.
    pub fn roll(&mut self) -> f32 {
        self.with(fastrand::Rng::f32)
    }

    /// A time between two others.
    pub fn time(&mut self, range: Range<Duration>) -> Duration {
        range.start + (range.end - range.start).mul_f32(self.roll())
    }

    /// One of the items, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.with(|rng| rng.choice(items))
    }

    /// A level step of at most `reach` along each axis.
    pub fn offset(&mut self, reach: f32) -> Vec3 {
        Vec3::new(self.roll() - 0.5, 0.0, self.roll() - 0.5) * 2.0 * reach
    }

    fn with<T>(&mut self, draw: impl FnOnce(&mut fastrand::Rng) -> T) -> T {
        let mut rng = fastrand::Rng::with_seed(self.0);
        let drawn = draw(&mut rng);
        self.0 = rng.get_seed();
        drawn
    }
}
