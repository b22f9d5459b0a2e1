//! Collects quads into meshes for the scene's shader.

use glam::{Affine3A, Vec3};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use voxel::{Bounds, Quad, SIDES};

use crate::palette::Rgb;
use crate::view::to_macroquad;

/// A mesh's indices have 16 bits.
pub const QUADS_IN_A_MESH: usize = 16_000;

/// What `scene.frag` paints on a surface. It knows them by these numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Smooth,
    Grain,
    Turf,
    Boards,
    Stones,
    Tiles,
    Leaves,
    Bark,
    Glow,
    Sky,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: [u8; 4],
    pub pattern: Pattern,
}

impl Pattern {
    pub fn of(self, [red, green, blue]: Rgb) -> Paint {
        Paint { colour: [red, green, blue, 255], pattern: self }
    }
}

#[derive(Default)]
pub struct Shapes(Vec<Mesh>);

impl Shapes {
    /// The corners go counter-clockwise. `light` says how much of the sky each one sees.
    pub fn quad(&mut self, corners: [Vec3; 4], normal: Vec3, light: [f32; 4], paint: Paint) {
        if self.0.last().is_none_or(|mesh| mesh.vertices.len() == 4 * QUADS_IN_A_MESH) {
            self.0.push(Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None });
        }
        let mesh = self.0.last_mut().expect("one was just added");
        // Split along the brighter diagonal, a dark corner stays in its corner.
        let order = match light[0] + light[2] >= light[1] + light[3] {
            true => [0, 1, 2, 0, 2, 3],
            false => [1, 2, 3, 1, 3, 0],
        };
        let first = mesh.vertices.len() as u16;
        mesh.indices.extend(order.map(|corner| first + corner));
        let normal = to_macroquad(normal).extend(0.0);
        for (corner, light) in corners.into_iter().zip(light) {
            mesh.vertices.push(Vertex {
                position: to_macroquad(corner),
                uv: [f32::from(paint.pattern as u8), light].into(),
                color: paint.colour,
                normal,
            });
        }
    }

    /// A box between two corners, which are given in `frame`.
    pub fn cuboid(&mut self, frame: Affine3A, min: [f32; 3], max: [f32; 3], paint: Paint) {
        let (min, size) = (Vec3::from(min), Vec3::from(max) - Vec3::from(min));
        for (normal, corners) in *CUBE {
            let corners = corners.map(|corner| frame.transform_point3(min + corner * size));
            self.quad(corners, frame.transform_vector3(normal), [1.0; 4], paint);
        }
    }

    pub fn draw(&self) {
        self.0.iter().for_each(draw_mesh);
    }
}

/// The normal and the corners of each side of the block at the origin.
pub static CUBE: std::sync::LazyLock<[(Vec3, [Vec3; 4]); 6]> = std::sync::LazyLock::new(|| {
    let (blocks, block) = (Bounds::new([0; 3], [0; 3]), Default::default());
    SIDES.map(|normal| (normal.as_vec3(), Quad { blocks, normal, block }.corners()))
});
