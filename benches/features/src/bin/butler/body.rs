//! What both butlers call: a body on a line, and the code of the larger states.

use std::time::Duration;

pub struct Body {
    /// How far away the player is.
    player: f32,
    steps_left: u32,
    deeds: u64,
}

impl Body {
    pub const ALONE: Self = Self { player: f32::MAX, steps_left: 0, deeds: 0 };

    /// One frame of the world.
    #[inline]
    pub fn step(&mut self, player: f32) {
        self.player = player;
        self.steps_left = self.steps_left.saturating_sub(1);
    }

    #[inline]
    pub fn spot(&self) -> Option<f32> {
        (self.player <= 9.0).then_some(self.player)
    }

    #[inline]
    pub fn reach(&self) -> Option<f32> {
        (self.player <= 1.0).then_some(self.player)
    }

    #[inline]
    pub fn hears(&self, noise: f32) -> bool {
        noise <= 7.0
    }

    #[inline]
    pub fn is_walking(&self) -> bool {
        self.steps_left > 0
    }

    #[inline]
    pub fn walk_to(&mut self, place: f32) {
        self.steps_left = 30;
        self.note(place);
    }

    #[inline]
    pub fn halt(&mut self) {
        self.steps_left = 0;
        self.note(1.0);
    }

    #[inline]
    pub fn attack(&mut self, place: f32) {
        self.note(-place);
    }

    pub fn checksum(&self) -> u64 {
        self.deeds
    }

    #[inline]
    fn note(&mut self, deed: f32) {
        self.deeds = self.deeds.rotate_left(5) ^ u64::from(deed.to_bits());
    }
}

#[derive(Default)]
pub struct Doubt {
    seen_for: Duration,
    unseen_for: Duration,
}

impl Doubt {
    #[inline]
    pub fn update(&mut self, body: &Body, dt: Duration) {
        match body.spot() {
            Some(_) => *self = Self { seen_for: self.seen_for + dt, unseen_for: Duration::ZERO },
            None => self.unseen_for += dt,
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.seen_for >= Duration::from_secs(1)
    }

    #[inline]
    pub fn is_unanswered(&self) -> bool {
        self.unseen_for >= Duration::from_secs(1)
    }
}

#[derive(Default)]
pub struct Search {
    places_tried: u32,
    looked_for: Duration,
}

impl Search {
    #[inline]
    pub fn update(&mut self, body: &mut Body, last_seen: f32, dt: Duration) {
        if body.is_walking() {
            return;
        }
        self.looked_for += dt;
        if self.looked_for >= Duration::from_millis(800) {
            *self = Self { places_tried: self.places_tried + 1, looked_for: Duration::ZERO };
            body.walk_to(last_seen + 1.0);
        }
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.places_tried >= 3
    }
}

#[derive(Default)]
pub struct Chase {
    unseen_for: Duration,
}

impl Chase {
    #[inline]
    pub fn update(&mut self, body: &mut Body, last_seen: f32, dt: Duration) {
        body.walk_to(last_seen);
        self.unseen_for = match body.spot() {
            Some(_) => Duration::ZERO,
            None => self.unseen_for + dt,
        };
    }

    #[inline]
    pub fn is_lost(&self) -> bool {
        self.unseen_for >= Duration::from_millis(1500)
    }
}
