//! A player who walks, runs and jumps, with coyote time.

use std::time::Duration;

use fsm_runtime::fsm;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Witness;

/// Metres a second.
pub const WALK_SPEED: f32 = 3.0;
/// Metres a second.
pub const RUN_SPEED: f32 = 6.0;
/// Metres a second, upwards.
pub const JUMP_SPEED: f32 = 8.0;
/// For how long after stepping off a ledge a jump still works.
pub const COYOTE_TIME: Duration = Duration::from_millis(100);

/// The keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Where to go, as (x, z). Its length does not matter, but zero stands still.
    pub direction: Vec2,
    /// Whether shift is down.
    pub run: bool,
}

impl Controls {
    /// Reads held keys such as `"wd"`. A capital letter is one with shift, and W is towards -z.
    pub fn from_keys(keys: &str) -> Self {
        let direction = |key: char| match key.to_ascii_lowercase() {
            'w' => Vec2::NEG_Y,
            'a' => Vec2::NEG_X,
            's' => Vec2::Y,
            'd' => Vec2::X,
            _ => Vec2::ZERO,
        };
        Self {
            direction: keys.chars().map(direction).sum(),
            run: keys.chars().any(char::is_uppercase),
        }
    }

    fn is_moving(self) -> bool {
        self.direction != Vec2::ZERO
    }

    fn velocity(self) -> Vec2 {
        self.direction.normalize_or_zero() * if self.run { RUN_SPEED } else { WALK_SPEED }
    }
}

/// What the player needs of the world's physics, which owns gravity and collisions.
pub trait PlayerBody: Witness {
    /// Whether it stands on something.
    fn is_on_ground(&self) -> bool;

    /// Sets the level velocity, as (x, z).
    fn steer(&mut self, velocity: Vec2);

    /// Sets the upward speed. The body is off the ground from this call on.
    fn jump(&mut self, speed: f32);
}

fsm! {
    /// Idles, walks and runs on the ground, and jumps from it.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[fsm(deny(all))]
    pub machine Player<B: PlayerBody>(controls: Controls, body: &mut B) {
        states {
            update(_dt) { body.steer(controls.velocity()); }
            Ground { Idle, Walk, Run },
            Air {
                Falling,
                Jumping { enter { body.jump(JUMP_SPEED); } },
            },
        }
        events {
            /// The jump key went down.
            Jump,
        }
        transitions {
            Ground  if !body.is_on_ground()                  => Falling;
            Ground  if !controls.is_moving()                 => Idle;
            Ground  if controls.is_moving() && !controls.run => Walk;
            Ground  if controls.is_moving() && controls.run  => Run;
            Ground  + Jump                                   => Jumping;
            Falling + Jump if elapsed!() < COYOTE_TIME       => Jumping;
            Air     if body.is_on_ground()                   => Ground;
        }
        observe {
            transition(source, target) { body.transition(source.name(), target.name()); }
        }
    }
}
