//! The camera: at the player's eyes, or some way behind them.

use examples::village::{Avatar, Village};
use glam::{Vec2, Vec3, vec3};
use macroquad::prelude::{Camera, Camera3D, screen_height, screen_width};

const FIELD_OF_VIEW: f32 = 1.0;
const STEEPEST: f32 = 1.55;
const BIRDS_EYE: f32 = 27.0;
const FARTHEST: f32 = 48.0;

pub struct View {
    pub position: Vec3,
    /// Where the fog has swallowed everything, in metres.
    pub range: f32,
    /// Radians to the right of north, and upwards.
    pub angles: Vec2,
    /// How far behind the eyes it wants to be.
    pub distance: f32,
}

/// macroquad has an older release of glam.
pub fn to_macroquad(vector: Vec3) -> macroquad::math::Vec3 {
    vector.to_array().into()
}

impl View {
    pub fn new(player: &Avatar, chunks: u8) -> Self {
        let gaze = player.gaze;
        Self {
            position: player.eyes(),
            range: 16.0 * f32::from(chunks),
            angles: Vec2::new(gaze.x.atan2(-gaze.z), gaze.y.asin()),
            distance: 0.0,
        }
    }

    pub fn turn(&mut self, by: Vec2) {
        self.angles += by;
        self.angles.y = self.angles.y.clamp(-STEEPEST, STEEPEST);
    }

    /// Only the sign counts, since systems differ in the size of a notch.
    pub fn zoom(&mut self, wheel: f32) {
        if wheel != 0.0 {
            self.distance = (self.distance - 3.0 * wheel.signum()).clamp(0.0, FARTHEST);
        }
    }

    /// To a bird's view.
    pub fn rise(&mut self) {
        (self.distance, self.angles.y) = (BIRDS_EYE, -0.27);
    }

    /// To the player's eyes.
    pub fn come_down(&mut self) {
        if self.distance > 0.0 {
            (self.distance, self.angles.y) = (0.0, 0.0);
        }
    }

    /// A near camera stays in front of walls. A far one looks over them, and only keeps out of the land.
    pub fn follow(&mut self, village: &Village) {
        let (world, eyes) = (village.world(), village.player().eyes());
        let back = Vec3::Y * 0.12 - self.direction();
        let is_opaque = |block| world.registry().properties(block).opaque;
        let wall =
            world.raycast(eyes, back, self.distance, is_opaque).filter(|_| self.distance < 10.0);
        self.position = eyes
            + back.normalize() * wall.map_or(self.distance, |hit| (hit.distance - 0.3).max(0.0));
        while world.properties(self.position.floor().as_ivec3()).opaque {
            self.position.y += 1.0;
        }
    }

    pub fn direction(&self) -> Vec3 {
        let ((sin, cos), (rise, level)) = (self.angles.x.sin_cos(), self.angles.y.sin_cos());
        vec3(sin * level, rise, -cos * level)
    }

    /// The direction of a point of the window, which reaches from -1 to 1, y downwards.
    pub fn direction_through(&self, point: Vec2) -> Vec3 {
        let (forward, point) = (self.direction(), point * half_screen());
        let right = forward.cross(Vec3::Y).normalize();
        (forward + right * point.x - right.cross(forward) * point.y).normalize()
    }

    /// The pixel that shows a place, unless that is behind the camera.
    pub fn project(&self, place: Vec3) -> Option<Vec2> {
        let clip = self.camera().matrix() * to_macroquad(place).extend(1.0);
        let screen = Vec2::new(screen_width(), screen_height());
        (clip.w > 0.1).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * screen / 2.0)
    }

    /// Tests whether any of a ball, given by its middle and radius, may be in view.
    pub fn sieve(&self) -> impl Fn(Vec3, f32) -> bool + use<> {
        let (position, forward) = (self.position, self.direction());
        let range = self.range + self.distance;
        let (sin, cos) = half_screen().length().atan().sin_cos();
        move |middle, radius| {
            let offset = middle - position;
            let (ahead, aside) = (offset.dot(forward), offset.cross(forward).length());
            aside * cos - ahead * sin < radius && offset.with_y(0.0).length() < range + radius
        }
    }

    pub fn camera(&self) -> Camera3D {
        Camera3D {
            position: to_macroquad(self.position),
            target: to_macroquad(self.position + self.direction() * 100.0),
            up: to_macroquad(Vec3::Y),
            fovy: FIELD_OF_VIEW,
            z_near: 0.15,
            z_far: 1000.0,
            ..Camera3D::default()
        }
    }
}

/// Half the window's size, one metre from the eye.
fn half_screen() -> Vec2 {
    Vec2::new(screen_width() / screen_height(), 1.0) * (FIELD_OF_VIEW / 2.0).tan()
}
