//! Where the sun or the moon stands at an hour of the day.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

#[derive(Clone, Copy)]
pub struct Daylight {
    /// The direction of the sun, or at night of the moon.
    pub source: Vec3,
    /// The sine of the sun's height, which is below zero at night.
    pub sun_height: f32,
}

impl Daylight {
    pub fn at(hour: f32) -> Self {
        let (sin, cos) = ((hour - 6.0) / 24.0 * TAU).sin_cos();
        // It passes to the south, and stays high enough for shadows to end.
        let source = vec3(cos * sin.signum(), 0.15 + 0.7 * sin.abs(), 0.42).normalize();
        Self { source, sun_height: sin }
    }
}
