//! Quads, and the vertex and index buffers that are made of them.

use glam::{IVec3, Vec3, vec3};

use crate::{BlockId, Bounds};

/// A rectangle of faces of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    /// The blocks that it covers one side of, relative to the section's origin.
    pub blocks: Bounds,
    /// Which side: one of [`SIDES`](crate::SIDES).
    pub normal: IVec3,
    /// The block. Liquids of one colour are all drawn as the first of them in the registry.
    pub block: BlockId,
}

impl Quad {
    /// Its corners, counter-clockwise as seen from outside. On a wall the first is the lower left.
    #[inline]
    pub fn corners(&self) -> [Vec3; 4] {
        let up = if self.normal.y == 0 { IVec3::Y } else { IVec3::NEG_Z };
        let right = up.cross(self.normal);
        let (min, max) = (self.blocks.min(), self.blocks.max() + 1);
        [-right - up, right - up, right + up, up - right].map(|towards| {
            IVec3::select((towards + self.normal).cmpgt(IVec3::ZERO), max, min).as_vec3()
        })
    }
}

/// One corner of a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// Relative to [`Mesh::origin`], in `0.0..=16.0`.
    pub position: [f32; 3],
    /// Of length 1.
    pub normal: [f32; 3],
    /// In blocks, to the right and downwards, so that a repeating texture shows once on each.
    pub uv: [f32; 2],
    /// The block's colour.
    pub colour: [u8; 4],
    /// The block's [number](BlockId::raw), to choose a texture by.
    pub block: u32,
}

/// A list of triangles, counter-clockwise as seen from outside. Each quad has four vertices and
/// six indices, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buffers {
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Buffers {
    #[inline]
    fn push(
        &mut self,
        corners: [Vec3; 4],
        normal: Vec3,
        size: [f32; 2],
        block: BlockId,
        colour: [u8; 4],
    ) {
        let first = self.vertices.len() as u32;
        let [width, height] = size;
        let uvs = [[0.0, height], [width, height], [width, 0.0], [0.0, 0.0]];
        self.vertices.extend(std::array::from_fn::<_, 4, _>(|corner| Vertex {
            position: corners[corner].into(),
            normal: normal.into(),
            uv: uvs[corner],
            colour,
            block: block.raw().into(),
        }));
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    #[inline]
    pub(super) fn push_quad(&mut self, quad: Quad, colour: [u8; 4]) {
        let corners = quad.corners();
        let size = [corners[1], corners[3]].map(|corner| (corner - corners[0]).abs().element_sum());
        self.push(corners, quad.normal.as_vec3(), size, quad.block, colour);
    }

    /// Both sides of both diagonals of a block.
    pub(super) fn push_plant(&mut self, pos: IVec3, block: BlockId, colour: [u8; 4]) {
        let centre = pos.as_vec3() + vec3(0.5, 0.0, 0.5);
        for (x, z) in [(0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5)] {
            let half = vec3(x, 0.0, z);
            let (left, right) = (centre - half, centre + half);
            self.push(
                [left, right, right + Vec3::Y, left + Vec3::Y],
                half.cross(Vec3::Y).normalize(),
                [1.0; 2],
                block,
                colour,
            );
        }
    }
}

/// The surface of one section, in the order in which to draw it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Where the section starts in the world.
    pub origin: IVec3,
    /// The faces of opaque cubes.
    pub opaque: Buffers,
    /// Four quads for each plant: both sides of two that cross.
    pub plants: Buffers,
    /// The faces of see-through cubes, to be blended.
    pub see_through: Buffers,
}

impl Mesh {
    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        [&self.opaque, &self.plants, &self.see_through]
            .iter()
            .all(|buffers| buffers.indices.is_empty())
    }
}
