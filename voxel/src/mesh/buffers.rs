//! Vertex and index buffers.

use glam::{IVec3, Vec3};

use super::VertexLight;
use crate::{BlockId, Properties};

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
#[non_exhaustive]
pub struct Buffers {
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The light at each vertex. It is empty unless the world is [lit](crate::World::set_lit).
    pub light: Vec<VertexLight>,
    /// The texture of each vertex. It is empty unless the mesher was made
    /// [`with_textures`](crate::Mesher::with_textures).
    pub textures: Vec<u32>,
}

/// Where a quad is.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Counter-clockwise from the lower left.
    pub corners: [Vec3; 4],
    pub normal: Vec3,
    /// At the upper left, and at the lower right.
    pub uv: [[f32; 2]; 2],
}

/// How a quad looks.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub block: BlockId,
    pub colour: [u8; 4],
    pub texture: Option<u16>,
    pub light: Option<[VertexLight; 4]>,
}

impl Buffers {
    pub(super) fn reserve(&mut self, quads: usize, is_lit: bool) {
        self.vertices.reserve_exact(4 * quads);
        self.indices.reserve_exact(6 * quads);
        self.light.reserve_exact(if is_lit { 4 * quads } else { 0 });
    }

    #[inline(always)]
    pub(super) fn push(&mut self, face: Face, paint: Paint) {
        let first = self.vertices.len() as u32;
        let [[left, top], [right, bottom]] = face.uv;
        let uvs = [[left, bottom], [right, bottom], [right, top], [left, top]];
        self.vertices.extend(std::array::from_fn::<_, 4, _>(|corner| Vertex {
            position: face.corners[corner].into(),
            normal: face.normal.into(),
            uv: uvs[corner],
            colour: paint.colour,
            block: paint.block.raw().into(),
        }));
        if let Some(texture) = paint.texture {
            self.textures.extend([u32::from(texture); 4]);
        }
        let mut order = [0, 1, 2, 0, 2, 3];
        if let Some(light) = paint.light {
            self.light.extend(light);
            // Split along the brighter diagonal, a dark corner stays in its corner.
            let [a, b, c, d] =
                light.map(|it| i32::from(it.sky.max(it.block)) - i32::from(it.occlusion));
            if a + c < b + d {
                order = [1, 2, 3, 1, 3, 0];
            }
        }
        self.indices.extend(order.map(|corner| first + corner));
    }
}

/// The surface of one section, in the order in which to draw it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Where the section starts in the world.
    pub origin: IVec3,
    /// The faces that nothing shows through.
    pub opaque: Buffers,
    /// The cut-out pass, to be drawn with an alpha test: plants, and blocks that are
    /// [`cut_out`](Properties::cut_out). A plant has four quads, for both sides of two that cross.
    pub plants: Buffers,
    /// The faces to be blended.
    pub see_through: Buffers,
}

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Opaque,
    CutOut,
    SeeThrough,
}

impl Pass {
    pub const ALL: [Self; 3] = [Self::Opaque, Self::CutOut, Self::SeeThrough];

    #[inline]
    pub fn of(properties: &Properties, is_opaque: bool) -> Self {
        match (properties.cut_out, is_opaque) {
            (true, _) => Self::CutOut,
            (false, true) => Self::Opaque,
            (false, false) => Self::SeeThrough,
        }
    }
}

impl Mesh {
    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        [&self.opaque, &self.plants, &self.see_through]
            .iter()
            .all(|buffers| buffers.indices.is_empty())
    }

    #[inline]
    pub(super) fn buffers(&mut self, pass: Pass) -> &mut Buffers {
        match pass {
            Pass::Opaque => &mut self.opaque,
            Pass::CutOut => &mut self.plants,
            Pass::SeeThrough => &mut self.see_through,
        }
    }
}
