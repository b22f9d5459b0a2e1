//! Shadows: how far everything is from the sun, as the sun sees it.

use ::glam::Vec3;
use anyhow::Result;
use macroquad::prelude::*;

use super::shapes::Shapes;
use crate::view::to_macroquad;

const PIXELS: u32 = 2048;
/// How far from the middle shadows reach, in metres.
pub const REACH: f32 = 64.0;

pub struct Sun {
    target: RenderTarget,
    material: Material,
}

impl Sun {
    pub fn new() -> Result<Self> {
        let target =
            render_target_ex(PIXELS, PIXELS, RenderTargetParams { sample_count: 1, depth: true });
        target.texture.set_filter(FilterMode::Nearest);
        let material = super::material(include_str!("depth.frag"), MaterialParams::default())?;
        Ok(Self { target, material })
    }

    /// Draws the shadows around a place of light from a direction, and hands them to the scene's material.
    pub fn cast<'a>(
        &self,
        middle: Vec3,
        direction: Vec3,
        casters: impl Iterator<Item = &'a Shapes>,
        scene: &Material,
    ) {
        let middle = on_a_pixel(middle, direction);
        let camera = Camera3D {
            position: to_macroquad(middle + direction * 128.0),
            target: to_macroquad(middle),
            up: to_macroquad(Vec3::Y),
            projection: Projection::Orthographics,
            fovy: 2.0 * REACH,
            z_near: 0.0,
            z_far: 256.0,
            render_target: Some(self.target.clone()),
            ..Camera3D::default()
        };
        set_camera(&camera);
        clear_background(WHITE);
        gl_use_material(&self.material);
        casters.for_each(Shapes::draw);
        scene.set_uniform("SunView", camera.matrix());
        scene.set_texture("Shadows", self.target.texture.clone());
    }
}

/// Moving by whole pixels keeps the edges of shadows from crawling.
fn on_a_pixel(place: Vec3, direction: Vec3) -> Vec3 {
    let pixel = 2.0 * REACH / PIXELS as f32;
    let right = direction.cross(Vec3::Y).normalize();
    let axes = [right, right.cross(direction).normalize()];
    place - axes.map(|axis| axis * place.dot(axis).rem_euclid(pixel)).iter().sum::<Vec3>()
}
