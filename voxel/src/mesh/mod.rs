//! From blocks to triangles.

mod buffers;
mod stale;
mod volume;

use std::sync::{Arc, Weak};

use binary_greedy_meshing as greedy;
use glam::{IVec3, ivec3};

use crate::{BlockId, Bounds, ChunkPos, Registry, SIDES, Section, World};
pub use buffers::{Buffers, Mesh, Quad, Vertex};
pub(crate) use stale::Stale;
use volume::{Class, Looks, Volume};

/// Makes greedy meshes of sections. Keep one for each thread, as it holds buffers to work in.
///
/// No face is made against an opaque cube, between see-through cubes that are alike, or towards a
/// chunk that a [streamed](World::set_streamed) world has not loaded.
///
/// ```
/// # use voxel::*;
/// # let mut world = World::new(Registry::new());
/// # let stone = world.registry().intern("stone")?;
/// let mut mesher = Mesher::new();
/// world.fill(Bounds::new([1, 1, 1], [9, 4, 9]), stone)?;
/// for section in world.take_stale_sections() {
///     let mesh = mesher.mesh(&world, section);
///     assert_eq!(mesh.opaque.vertices.len(), 6 * 4);
/// }
/// # Ok::<(), Error>(())
/// ```
pub struct Mesher {
    greedy: greedy::Mesher<16>,
    volume: Volume,
    looks: Looks,
    /// Whose looks those are.
    registry: Weak<Registry>,
}

impl Mesher {
    /// A mesher for any world.
    pub fn new() -> Self {
        Self {
            greedy: greedy::Mesher::new(),
            volume: Volume::new(),
            looks: Looks::default(),
            registry: Weak::new(),
        }
    }

    /// The mesh of a section, given as block coordinates divided by 16.
    pub fn mesh(&mut self, world: &World, section: IVec3) -> Mesh {
        let registry = world.registry();
        let mut mesh = Mesh { origin: Bounds::of_section(section).min(), ..Mesh::default() };
        self.merge_faces(world, section);
        let opaque = self.looks.is(Class::Opaque);
        let raw = || self.greedy.quads.iter().flatten();
        let count = raw().count();
        let opaque_count = raw().filter(|quad| opaque(BlockId(quad.voxel_id() as u16))).count();
        for (buffers, quads) in
            [(&mut mesh.opaque, opaque_count), (&mut mesh.see_through, count - opaque_count)]
        {
            buffers.vertices.reserve_exact(4 * quads);
            buffers.indices.reserve_exact(6 * quads);
        }
        self.merged().for_each(|quad| {
            let buffers = if opaque(quad.block) { &mut mesh.opaque } else { &mut mesh.see_through };
            buffers.push_quad(quad, registry.properties(quad.block).colour);
        });
        let mut plants = Vec::new();
        world.section(section).find(Section::WHOLE, self.looks.is(Class::Plant), |pos, block| {
            plants.push((pos, block))
        });
        plants.sort_unstable_by_key(|&(pos, _)| Section::index(pos));
        for (pos, block) in plants {
            mesh.plants.push_plant(pos, block, registry.properties(block).colour);
        }
        mesh
    }

    /// The faces of a section's cubes, for those who build vertices of their own.
    pub fn quads(&mut self, world: &World, section: IVec3) -> impl Iterator<Item = Quad> + use<'_> {
        self.merge_faces(world, section);
        self.merged()
    }

    fn merge_faces(&mut self, world: &World, at: IVec3) {
        // Merging leaves the library's other buffers as it found them.
        self.greedy.quads.iter_mut().for_each(Vec::clear);
        if self.registry.as_ptr() != Arc::as_ptr(world.registry()) {
            (self.registry, self.looks) = (Arc::downgrade(world.registry()), Looks::default());
        }
        self.looks.catch_up(world.registry());

        let section = world.section(at);
        if section.is_air() {
            return;
        }
        let neighbours = SIDES.map(|side| {
            let at = at + side;
            let unknown = world.is_streamed() && world.chunk(ChunkPos::new(at.x, at.z)).is_none();
            (!unknown).then(|| world.section(at))
        });
        if self.volume.load(&self.looks, section, neighbours) {
            self.greedy.fast_mesh(
                &*self.volume.voxels,
                &self.volume.opaque,
                &self.volume.see_through,
            );
        }
    }

    #[inline]
    fn merged(&self) -> impl Iterator<Item = Quad> {
        let faces = self.greedy.quads.iter().zip(&FACES);
        faces.flat_map(|(quads, face)| quads.iter().map(|&quad| face.convert(quad)))
    }
}

/// How the library describes the quads of one side: by a corner, from which the width and the
/// height run in these directions.
struct Face {
    normal: IVec3,
    width: IVec3,
    height: IVec3,
}

/// In the library's order, with X and Z swapped back.
const FACES: [Face; 6] = [
    Face::new(IVec3::Y, IVec3::Z, IVec3::X),
    Face::new(IVec3::NEG_Y, IVec3::NEG_Z, IVec3::X),
    Face::new(IVec3::Z, IVec3::NEG_Y, IVec3::X),
    Face::new(IVec3::NEG_Z, IVec3::Y, IVec3::X),
    Face::new(IVec3::X, IVec3::NEG_Z, IVec3::Y),
    Face::new(IVec3::NEG_X, IVec3::Z, IVec3::Y),
];

impl Face {
    const fn new(normal: IVec3, width: IVec3, height: IVec3) -> Self {
        Self { normal, width, height }
    }

    #[inline(always)]
    fn convert(&self, quad: greedy::Quad) -> Quad {
        let [z, y, x] = quad.xyz().map(|along| along as i32);
        let span =
            self.width * quad.width() as i32 + self.height * quad.height() as i32 - self.normal;
        let min = ivec3(x, y, z) + span.min(IVec3::ZERO);
        Quad {
            blocks: Bounds::ordered(min, min + span.abs() - 1),
            normal: self.normal,
            block: BlockId(quad.voxel_id() as u16),
        }
    }
}

impl Default for Mesher {
    fn default() -> Self {
        Self::new()
    }
}
