//! Collects quads into meshes for the scene's shader.

use examples::village::Pattern;
use glam::{Affine3A, Vec3};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use voxel::{Bounds, Light, Quad, SIDES, World};

use crate::palette::Rgb;
use crate::view::to_macroquad;

/// A mesh's indices have 16 bits.
pub const QUADS_IN_A_MESH: usize = 16_000;

#[derive(Clone, Copy)]
pub struct Paint {
    colour: Rgb,
    pattern: Pattern,
}

pub trait Tint {
    fn of(self, colour: Rgb) -> Paint;
}

impl Tint for Pattern {
    fn of(self, colour: Rgb) -> Paint {
        Paint { colour, pattern: self }
    }
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub place: Vec3,
    /// The sky light and the block light, from 0 to 1.
    pub light: [f32; 2],
    /// 1 unless blocks crowd it.
    pub openness: f32,
}

#[derive(Default)]
pub struct Shapes {
    meshes: Vec<Mesh>,
    /// Of the quads and boxes that are added next.
    light: [f32; 2],
}

impl Shapes {
    /// The corners go counter-clockwise, and `order` cuts them into two triangles.
    pub fn push(
        &mut self,
        corners: [Corner; 4],
        order: [u16; 6],
        normal: Vec3,
        color: [u8; 4],
        pattern: u32,
    ) {
        if self.meshes.last().is_none_or(|mesh| mesh.vertices.len() == 4 * QUADS_IN_A_MESH) {
            self.meshes.push(Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None });
        }
        let mesh = self.meshes.last_mut().expect("one was just added");
        let first = mesh.vertices.len() as u16;
        mesh.indices.extend(order.map(|corner| first + corner));
        // macroquad's vertex is fixed, so the openness goes into the length of the normal.
        mesh.vertices.extend(corners.map(|corner| Vertex {
            position: to_macroquad(corner.place),
            uv: corner.light.into(),
            color,
            normal: to_macroquad(normal * corner.openness).extend(pattern as f32),
        }));
    }

    /// Lights what is added next as the world lights this place.
    pub fn light_as(&mut self, world: &World, place: Vec3) {
        let light = world.light(place.floor().as_ivec3()).unwrap_or_default();
        self.light = [light.sky, light.block].map(|level| f32::from(level) / f32::from(Light::MAX));
    }

    pub fn quad(&mut self, corners: [Vec3; 4], normal: Vec3, paint: Paint) {
        let corners = corners.map(|place| Corner { place, light: self.light, openness: 1.0 });
        let [red, green, blue] = paint.colour;
        self.push(
            corners,
            [0, 1, 2, 0, 2, 3],
            normal,
            [red, green, blue, 255],
            paint.pattern as u32,
        );
    }

    /// A box between two corners, which are given in `frame`.
    pub fn cuboid(&mut self, frame: Affine3A, min: [f32; 3], max: [f32; 3], paint: Paint) {
        let (min, size) = (Vec3::from(min), Vec3::from(max) - Vec3::from(min));
        for (normal, corners) in *CUBE {
            let corners = corners.map(|corner| frame.transform_point3(min + corner * size));
            self.quad(corners, frame.transform_vector3(normal), paint);
        }
    }

    pub fn draw(&self) {
        self.meshes.iter().for_each(draw_mesh);
    }
}

/// The normal and the corners of each side of the block at the origin.
pub static CUBE: std::sync::LazyLock<[(Vec3, [Vec3; 4]); 6]> = std::sync::LazyLock::new(|| {
    let (blocks, block) = (Bounds::new([0; 3], [0; 3]), Default::default());
    SIDES.map(|normal| (normal.as_vec3(), Quad { blocks, normal, block }.corners()))
});
