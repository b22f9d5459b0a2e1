//! The player: the `Player` machine, in a box that falls and collides.

use std::time::Duration;

use glam::{Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};
use voxel::{Bounds, ChunkPos, World};

use super::ground::cell_of;
use super::trail::{Trail, Transition};
use crate::agents::Witness;
use crate::agents::player::{Controls, Player, PlayerBody, PlayerEvent};
use crate::blocks::Item;

const HALF_WIDTH: f32 = 0.3;
const HEIGHT: f32 = 1.8;
const GRAVITY: f32 = 22.0;
const FASTEST_FALL: f32 = 40.0;
/// Less than a block, so that none is skipped.
const LONGEST_MOVE: f32 = 0.4;
/// Kept between the box and what it touches, and wider than the rounding of a position.
const GAP: f32 = 0.005;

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
    position: Vec3,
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
        self.body.position
    }

    /// Where it looks from.
    pub fn eyes(&self) -> Vec3 {
        self.position() + Vec3::Y * 1.6
    }

    /// Metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// The cells that its box is in.
    pub fn cells(&self) -> Bounds {
        cells_at(self.position())
    }

    pub(super) fn trail(&self) -> Vec<Transition> {
        self.body.trail.to_vec()
    }

    /// Puts it at a place, or as far above as it takes to be clear of blocks.
    pub(super) fn drop_at(&mut self, mut place: Vec3, world: &World) {
        while collides(world, place) {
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
        let mut travel = (self.velocity - Vec3::Y * GRAVITY * dt / 2.0) * dt;
        if self.is_on_ground {
            // However short the frame, it must find the floor again.
            travel.y -= 2.0 * GAP;
        }
        self.velocity.y = (self.velocity.y - GRAVITY * dt).max(-FASTEST_FALL);
        let is_stopped = self.slide(1, travel.y, world);
        self.is_on_ground = is_stopped && travel.y < 0.0;
        if is_stopped {
            self.velocity.y = 0.0;
        }
        self.slide(0, travel.x, world);
        self.slide(2, travel.z, world);
    }

    /// Moves along one axis, and says whether a block was in the way.
    fn slide(&mut self, axis: usize, distance: f32, world: &World) -> bool {
        let pieces = (distance.abs() / LONGEST_MOVE).ceil();
        for _ in 0..pieces as u32 {
            let mut next = self.position;
            next[axis] += distance / pieces;
            // A chunk that is still loading is a wall.
            if world.chunk(ChunkPos::of(cell_of(next))).is_none() {
                return true;
            }
            if collides(world, next) {
                let (low, high) = corners(next);
                next[axis] += match distance > 0.0 {
                    true => high[axis].floor() - high[axis] - GAP,
                    false => low[axis].floor() + 1.0 - low[axis] + GAP,
                };
                if !collides(world, next) {
                    self.position = next;
                }
                return true;
            }
            self.position = next;
        }
        false
    }
}

fn corners(feet: Vec3) -> (Vec3, Vec3) {
    let half = vec3(HALF_WIDTH, 0.0, HALF_WIDTH);
    (feet - half, feet + half + Vec3::Y * HEIGHT)
}

fn cells_at(feet: Vec3) -> Bounds {
    let (low, high) = corners(feet);
    Bounds::new(low.floor().as_ivec3(), high.floor().as_ivec3())
}

fn collides(world: &World, feet: Vec3) -> bool {
    cells_at(feet).positions().any(|cell| world.properties(cell).solid)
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
