use std::time::Duration;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::agents::Body;

const SPEED: f32 = 2.8;
const RADIUS: f32 = 3.0;
const PLACES: u32 = 3;
const TIME_AT_EACH: Duration = Duration::from_millis(800);

/// The code of `Searching`: go to where the player was last seen, then try a few places near it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    places_tried: u32,
    looked_for: Duration,
}

impl Search {
    pub(super) fn begin(&self, body: &mut impl Body, last_seen: Vec3) {
        body.walk_to(last_seen, SPEED);
    }

    pub(super) fn update(&mut self, body: &mut impl Body, last_seen: Vec3, dt: Duration) {
        if body.is_walking() {
            return;
        }
        self.looked_for += dt;
        if self.looked_for >= TIME_AT_EACH {
            self.looked_for = Duration::ZERO;
            self.places_tried += 1;
            let next = body.random_place(last_seen, RADIUS);
            body.walk_to(next, SPEED);
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.places_tried >= PLACES
    }
}
