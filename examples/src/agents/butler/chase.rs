use std::time::Duration;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::spot;
use crate::agents::Body;

/// Faster than a player walks, and slower than one runs.
const SPEED: f32 = 5.0;
/// A corner is not enough to shake him off.
const PERSISTENCE: Duration = Duration::from_millis(1500);

/// The code of `Chasing`: run at the player, and keep going for a while after losing sight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chase {
    unseen_for: Duration,
}

impl Chase {
    pub(super) fn update(&mut self, body: &mut impl Body, last_seen: Vec3, dt: Duration) {
        body.walk_to(last_seen, SPEED);
        self.unseen_for = match spot(body) {
            Some(_) => Duration::ZERO,
            None => self.unseen_for + dt,
        };
    }

    pub(super) fn is_lost(&self) -> bool {
        self.unseen_for >= PERSISTENCE
    }
}
