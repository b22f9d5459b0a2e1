use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{SIGHT_DISTANCE, spot};
use crate::agents::Body;

/// How much of the gauge fills in a second, at the edge of sight and face to face.
const FAR_RATE: f32 = 0.4;
const NEAR_RATE: f32 = 2.0;
/// How long he stares at an empty spot before he goes to look.
const PATIENCE: Duration = Duration::from_secs(1);

/// The code of `Suspect`: a gauge that fills while the player is in sight, faster when close.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    level: f32,
    unseen_for: Duration,
}

impl Doubt {
    pub(super) fn update(&mut self, body: &impl Body, dt: Duration) {
        let Some(player) = spot(body) else {
            self.unseen_for += dt;
            return;
        };
        let farness = body.distance_to(player) / SIGHT_DISTANCE;
        let rate = NEAR_RATE + (FAR_RATE - NEAR_RATE) * farness;
        self.level = (self.level + rate * dt.as_secs_f32()).min(1.0);
        self.unseen_for = Duration::ZERO;
    }

    pub(super) fn level(&self) -> f32 {
        self.level
    }

    pub(super) fn is_full(&self) -> bool {
        self.level >= 1.0
    }

    pub(super) fn is_unanswered(&self) -> bool {
        self.unseen_for >= PATIENCE
    }
}
