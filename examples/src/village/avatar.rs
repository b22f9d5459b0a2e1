//! The player: the `Player` machine, in a box that falls and collides.

use std::time::Duration;

use glam::{DVec3, Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};
use voxel::{Aabb, Bounds, World};

use super::trail::{Trail, Transition};
use crate::agents::Witness;
use crate::agents::player::{Controls, Player, PlayerBody, PlayerEvent};
use crate::blocks::Item;

const WIDTH: f64 = 0.6;
const HEIGHT: f64 = 1.8;
/// It walks up stairs, and must jump onto a whole block.
const STEP: f64 = 0.6;
const GRAVITY: f32 = 22.0;
const FASTEST_FALL: f32 = 40.0;

/// The player.
#[derive(Serialize, Deserialize)]
pub struct Avatar {
    /// Idles, walks, runs, jumps or falls.
    pub machine: Player,
    /// The direction of view, of length 1. The simulation only saves it.
    pub gaze: Vec3,
    /// What it has gathered, the latest last.
    pub bag: Vec<Item>,
    body: Physics,
}

#[derive(Default, Serialize, Deserialize)]
struct Physics {
    position: DVec3,
    velocity: Vec3,
    is_on_ground: bool,
    now: Duration,
    trail: Trail,
}

impl Avatar {
    pub(super) fn new() -> Self {
        let mut body = Physics::default();
        Self {
            machine: Player::start(Controls::default(), &mut body),
            // Across the square, with the sun from the side.
            gaze: vec3(-0.48, 0.0, -0.88).normalize(),
            bag: [&[Item::Coal; 4][..], &[Item::Ore; 16], &[Item::Apple; 3]].concat(),
            body,
        }
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.body.position.as_vec3()
    }

    /// Where it looks from.
    pub fn eyes(&self) -> Vec3 {
        self.position() + Vec3::Y * 1.6
    }

    /// Metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// The room that it takes.
    pub fn body(&self) -> Aabb {
        body_at(self.body.position)
    }

    /// The cells that its box is in, and does not merely touch.
    pub fn cells(&self) -> Bounds {
        let Aabb { min, max } = self.body();
        Bounds::new((min + 0.001).floor().as_ivec3(), (max - 0.001).floor().as_ivec3())
    }

    pub(super) fn trail(&self) -> Vec<Transition> {
        self.body.trail.to_vec()
    }

    /// Puts it at a place, or as far above as it takes to be clear of blocks.
    pub(super) fn drop_at(&mut self, place: Vec3, world: &World) {
        let mut place = place.as_dvec3();
        // A chunk that is not loaded is solid all the way up.
        while world.collides(body_at(place)) == Ok(true) && place.y < Bounds::WORLD.max().y.into() {
            place.y += 1.0;
        }
        (self.body.position, self.body.velocity) = (place, Vec3::ZERO);
    }

    pub(super) fn jump(&mut self, controls: Controls) {
        self.machine.handle(PlayerEvent::Jump, controls, &mut self.body);
    }

    pub(super) fn update(&mut self, dt: Duration, controls: Controls, world: &World) {
        self.body.advance(dt, world);
        self.machine.update(dt, controls, &mut self.body);
    }
}

impl Physics {
    fn advance(&mut self, dt: Duration, world: &World) {
        self.now = world.time();
        let dt = dt.as_secs_f32();
        // The mean speed, so that a jump is as high at any frame rate.
        let travel = (self.velocity - Vec3::Y * GRAVITY * dt / 2.0) * dt;
        self.velocity.y = (self.velocity.y - GRAVITY * dt).max(-FASTEST_FALL);
        // It is refused only far outside the world, where there is nowhere to go.
        let Ok(swept) = world.sweep(body_at(self.position), travel.into(), STEP) else {
            return;
        };
        (self.position, self.is_on_ground) =
            (swept.body.feet(), swept.on_ground && travel.y <= 0.0);
        if swept.blocked.y {
            self.velocity.y = 0.0;
        }
    }
}

fn body_at(feet: DVec3) -> Aabb {
    Aabb::standing(feet, WIDTH, HEIGHT)
}

impl PlayerBody for Physics {
    fn is_on_ground(&self) -> bool {
        self.is_on_ground
    }

    fn steer(&mut self, velocity: Vec2) {
        (self.velocity.x, self.velocity.z) = velocity.into();
    }

    fn jump(&mut self, speed: f32) {
        (self.velocity.y, self.is_on_ground) = (speed, false);
    }
}

impl Witness for Physics {
    fn transition(&mut self, source: &'static str, target: &'static str) {
        self.trail.record(self.now, source, target);
    }
}
