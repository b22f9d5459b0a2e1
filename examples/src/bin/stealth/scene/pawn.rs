//! Somebody's body on the map, and how it moves.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use examples::Dice;
use glam::Vec3;

use super::house;

const GRAVITY: f32 = 30.0;
/// The cosine of half of the butler's field of view.
const VIEW_CONE: f32 = 0.4;
/// He senses somebody this close behind his back.
const PERSONAL_SPACE: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Player,
    Butler,
    Soldier,
    Wanderer,
}

impl Role {
    pub fn fights(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Butler, Self::Player)
                | (Self::Soldier, Self::Wanderer)
                | (Self::Wanderer, Self::Player | Self::Soldier)
        )
    }
}

pub struct Pawn {
    pub name: &'static str,
    pub role: Role,
    pub position: Vec3,
    /// Only the player has one. The others follow their route.
    pub velocity: Vec3,
    /// The animation flags that are set.
    pub flags: BTreeSet<&'static str>,
    pub dice: Dice,
    pub start: Vec3,
    facing: Vec3,
    route: VecDeque<Vec3>,
    speed: f32,
}

impl Pawn {
    pub fn new(name: &'static str, role: Role, position: Vec3, dice: Dice) -> Self {
        Self {
            name,
            role,
            position,
            velocity: Vec3::ZERO,
            flags: BTreeSet::new(),
            dice,
            start: position,
            facing: Vec3::X,
            route: VecDeque::new(),
            speed: 0.0,
        }
    }

    /// The place on the floor under it.
    pub fn feet(&self) -> Vec3 {
        self.position.with_y(0.0)
    }

    /// A calm butler looks only ahead. Everybody else looks all around.
    pub fn sees(&self, place: Vec3) -> bool {
        let way = place - self.feet();
        let is_in_view = !self.flags.contains("Calm")
            || way.length() < PERSONAL_SPACE
            || way.normalize().dot(self.facing) > VIEW_CONE;
        is_in_view && house::is_clear(self.feet(), place)
    }

    pub fn walk_to(&mut self, place: Vec3, speed: f32) {
        self.speed = speed;
        match self.route.back_mut() {
            // A chase asks on every frame, and the way stays good while the goal is in one cell.
            Some(goal) if house::cell_of(*goal) == house::cell_of(place) => *goal = place,
            _ => self.route = house::path(self.feet(), place).unwrap_or_default().into(),
        }
    }

    pub fn halt(&mut self) {
        self.route.clear();
    }

    pub fn is_walking(&self) -> bool {
        !self.route.is_empty()
    }

    pub fn put_at(&mut self, place: Vec3) {
        self.position = place;
        self.halt();
    }

    pub fn follow_route(&mut self, dt: Duration) {
        let mut stride = self.speed * dt.as_secs_f32();
        while let Some(&point) = self.route.front() {
            let way = point - self.position;
            self.facing = way.normalize_or(self.facing);
            if way.length() > stride {
                self.position += self.facing * stride;
                return;
            }
            stride -= way.length();
            self.position = point;
            self.route.pop_front();
        }
    }

    /// Which way the route leads, for a pawn that is steered along it. Zero at its end.
    pub fn heading(&mut self) -> Vec3 {
        let feet = self.feet();
        self.route.pop_front_if(|point| point.distance(feet) < 0.2);
        self.route.front().map_or(Vec3::ZERO, |&point| point - feet)
    }

    /// Moves by its velocity, an axis at a time, so that it slides along walls.
    pub fn slide(&mut self, dt: Duration) {
        let dt = dt.as_secs_f32();
        self.velocity.y -= GRAVITY * dt;
        for axis in Vec3::AXES {
            let next = self.position + self.velocity * axis * dt;
            if house::is_open(next) {
                self.position = next;
            }
        }
        if self.position.y <= 0.0 {
            (self.position.y, self.velocity.y) = (0.0, 0.0);
        }
    }
}
