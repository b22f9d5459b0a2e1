//! The legs of an agent: it goes from cell to cell, and so is never inside a block.

use std::time::Duration;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::ground::{Ground, cell_of, place_of};

/// How far from the middle of a cell a walker may keep, so that a crowd does not walk in single file.
pub const LANE_WIDTH: f32 = 0.2;
/// A chase asks for the way on every frame, even where there is none.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
const DEEPEST_FALL: i32 = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walker {
    /// The step that it is taking, or took last.
    from: IVec3,
    to: IVec3,
    /// From 0 to 1.
    progress: f32,
    lane: Vec3,
    /// The cells after `to`, the last one first.
    way: Vec<IVec3>,
    goal: Option<IVec3>,
    speed: f32,
    /// A goal that it found no way to, and when.
    failure: Option<(IVec3, Duration)>,
    /// The level direction that it looks in.
    pub facing: Vec3,
}

impl Walker {
    pub fn new(cell: IVec3, lane: Vec3) -> Self {
        Self {
            from: cell,
            to: cell,
            progress: 1.0,
            lane,
            way: Vec::new(),
            goal: None,
            speed: 0.0,
            failure: None,
            facing: lane.normalize_or(Vec3::Z),
        }
    }

    /// It climbs before it reaches a ledge, and drops once it is past one.
    pub fn position(&self) -> Vec3 {
        let (from, to) = (place_of(self.from), place_of(self.to));
        let edge = 0.5 - LANE_WIDTH;
        let start = if to.y > from.y { 0.0 } else { 1.0 - edge };
        let climbed = ((self.progress - start) / edge).clamp(0.0, 1.0);
        let y = from.y + (to.y - from.y) * climbed;
        from.lerp(to, self.progress).with_y(y) + self.lane
    }

    /// Metres a second.
    pub fn speed(&self) -> f32 {
        if self.is_walking() { self.speed } else { 0.0 }
    }

    pub fn is_walking(&self) -> bool {
        self.goal.is_some()
    }

    /// The places that it has yet to pass, in order.
    pub fn way(&self) -> impl Iterator<Item = Vec3> {
        let cells = self.way.iter().rev();
        cells.map(|&cell| place_of(cell) + self.lane)
    }

    pub fn face(&mut self, place: Vec3) {
        let towards = (place - self.position()).with_y(0.0);
        self.facing = towards.normalize_or(self.facing);
    }

    pub fn walk_to(&mut self, place: Vec3, speed: f32, ground: Ground, now: Duration) {
        self.speed = speed;
        let Some(goal) = ground.footing(cell_of(place), 3) else {
            return self.halt();
        };
        let has_just_failed = |(cell, at)| cell == goal && now < at + PAUSE_AFTER_FAILURE;
        if self.goal != Some(goal) && !self.failure.is_some_and(has_just_failed) {
            self.plan(goal, ground, now);
        }
    }

    pub fn halt(&mut self) {
        self.goal = None;
        self.way.clear();
        // Nobody stops in the air.
        if self.from.y != self.to.y {
            self.stand_in(if self.progress < 0.5 { self.from } else { self.to });
        }
    }

    /// Walks on. Returns the closed door that it waits at, if any.
    pub fn advance(&mut self, dt: Duration, ground: Ground, now: Duration) -> Option<IVec3> {
        let mut stride = self.speed * dt.as_secs_f32();
        while let Some(goal) = self.goal {
            let length = (self.to - self.from).as_vec3().length();
            let left = (1.0 - self.progress) * length;
            if stride < left {
                self.progress += stride / length;
                let heading = (self.to - self.from).with_y(0).as_vec3().normalize();
                let turn = (10.0 * dt.as_secs_f32()).min(1.0);
                self.facing = self.facing.lerp(heading, turn).normalize_or(heading);
                break;
            }
            stride -= left;
            self.stand_in(self.to);
            match self.way.last() {
                None => self.halt(),
                Some(&next) if !ground.can_step(self.to, next) => {
                    self.plan(goal, ground, now);
                    break;
                }
                Some(&next) => {
                    if let Some(door) = ground.door_in(next) {
                        return Some(door);
                    }
                    self.way.pop();
                    (self.to, self.progress) = (next, 0.0);
                }
            }
        }
        None
    }

    /// Drops to the ground, if the block that it stood on has gone.
    pub fn regain_footing(&mut self, ground: Ground, now: Duration) {
        if ground.can_stand(self.from) && ground.can_stand(self.to) {
            return;
        }
        let cell = cell_of(self.position());
        let mut below = (0..DEEPEST_FALL).map(|depth| cell - IVec3::Y * depth);
        if let Some(footing) = below.find(|&cell| ground.can_stand(cell)) {
            self.stand_in(footing);
        }
        if let Some(goal) = self.goal {
            self.plan(goal, ground, now);
        }
    }

    fn plan(&mut self, goal: IVec3, ground: Ground, now: Duration) {
        match ground.way(self.to, goal) {
            Some(way) => (self.way, self.goal) = (way, Some(goal)),
            None => {
                self.failure = Some((goal, now));
                self.halt();
            }
        }
    }

    fn stand_in(&mut self, cell: IVec3) {
        (self.from, self.to, self.progress) = (cell, cell, 1.0);
    }
}
