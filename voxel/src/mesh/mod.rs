//! From blocks to triangles.

mod buffers;
mod looks;
mod merge;
mod models;
mod quad;
mod shading;
mod stale;
mod volume;

use std::fmt;

use crate::{SIDES, SectionPos, World};
pub use buffers::{Buffers, Mesh, Vertex};
use buffers::{Face, Paint, Pass};
use looks::Looks;
use merge::Merger;
use models::Models;
pub use quad::Quad;
use shading::Samples;
pub use shading::{Corners, VertexLight};
pub(crate) use stale::Stale;
use volume::Volume;

/// Evaluates `body` with the constant `name` as each place in [`SIDES`], so that all that depends on
/// the side is worked out at compile time.
macro_rules! for_each_side {
    ($name:ident => $body:expr) => {
        for_each_side!($name => $body; 0 1 2 3 4 5)
    };
    ($name:ident => $body:expr; $($side:literal)*) => {{
        $({
            const $name: usize = $side;
            $body;
        })*
    }};
}
use for_each_side;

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
    looks: Looks,
    volume: Box<Volume>,
    merger: Merger,
    /// Made when light is first needed.
    samples: Option<Samples>,
    has_textures: bool,
}

impl Mesher {
    /// A mesher for any world.
    pub fn new() -> Self {
        Self {
            looks: Looks::default(),
            volume: Box::new(Volume::new()),
            merger: Merger::new(),
            samples: None,
            has_textures: false,
        }
    }

    /// Makes it fill [`Buffers::textures`], from the blocks' [`textures`](crate::Properties::textures).
    #[must_use]
    pub fn with_textures(self) -> Self {
        Self { has_textures: true, ..self }
    }

    /// The mesh of a section.
    pub fn mesh(&mut self, world: &World, section: impl Into<SectionPos>) -> Mesh {
        let section = section.into();
        let mut mesh = Mesh { origin: section.origin(), ..Mesh::default() };
        if !self.merge_faces(world, section, world.is_lit()) {
            return mesh;
        }
        self.add_cubes(world, &mut mesh);
        let samples = self.samples.as_ref().filter(|_| world.is_lit());
        let (looks, volume, has_textures) = (&self.looks, &*self.volume, self.has_textures);
        Models { world, looks, volume, samples, has_textures, mesh: &mut mesh }.add_all();
        mesh
    }

    /// The faces of a section's cubes, for those who build vertices of their own. For the other
    /// shapes, see [`World::boxes`].
    pub fn quads<S: Into<SectionPos>>(
        &mut self,
        world: &World,
        section: S,
    ) -> impl Iterator<Item = Quad> + use<'_, S> {
        self.merge_faces(world, section.into(), false);
        self.merged().map(|(quad, _)| quad)
    }

    /// The same with the light at their corners, merged only where that changes no pixel. In a world
    /// that is not lit, the corners are dark.
    pub fn lit_quads<S: Into<SectionPos>>(
        &mut self,
        world: &World,
        section: S,
    ) -> impl Iterator<Item = (Quad, Corners)> + use<'_, S> {
        self.merge_faces(world, section.into(), world.is_lit());
        self.merged()
    }

    /// Returns false for a section of air, for which nothing is loaded.
    fn merge_faces(&mut self, world: &World, at: SectionPos, is_lit: bool) -> bool {
        self.merger.rectangles.iter_mut().for_each(Vec::clear);
        let section = world.section(at);
        if section.is_air() {
            return false;
        }
        self.looks.catch_up(world.registry());
        self.volume.load(&self.looks, world, at);
        let samples = is_lit.then(|| {
            let samples = self.samples.get_or_insert_with(Samples::new);
            samples.load(&self.volume, &self.looks, world, at);
            &*samples
        });
        self.merger.merge(&self.volume, &self.looks, section, samples);
        true
    }

    #[inline]
    fn merged(&self) -> impl Iterator<Item = (Quad, Corners)> {
        let sides = self.merger.rectangles.iter().zip(SIDES);
        sides.flat_map(|(all, normal)| all.iter().map(move |it| (it.quad(normal), it.corners)))
    }

    fn add_cubes(&self, world: &World, mesh: &mut Mesh) {
        let mut counts = [0; 3];
        for rectangle in self.merger.rectangles.iter().flatten() {
            counts[self.looks.of(rectangle.block).pass as usize] += 1;
        }
        for pass in Pass::ALL {
            mesh.buffers(pass).reserve(counts[pass as usize], world.is_lit());
        }
        for_each_side!(SIDE => self.add_side::<SIDE>(world, mesh));
    }

    fn add_side<const SIDE: usize>(&self, world: &World, mesh: &mut Mesh) {
        let (registry, is_lit) = (world.registry(), world.is_lit());
        for &rectangle in &self.merger.rectangles[SIDE] {
            let Quad { blocks, normal, block } = rectangle.quad(SIDES[SIDE]);
            let (min, max) = (blocks.min().as_vec3(), blocks.max().as_vec3() + 1.0);
            let [right, up] = quad::axes(normal);
            let size = [right, up].map(|axis| (max - min)[axis.abs().max_position()]);
            let corners = quad::corners(min, max, normal);
            let properties = registry.properties(block);
            let paint = Paint {
                block,
                colour: properties.colour,
                texture: self.has_textures.then(|| properties.textures[SIDE]),
                light: is_lit.then(|| rectangle.corners.light(properties.emission)),
            };
            let face = Face { corners, normal: normal.as_vec3(), uv: [[0.0; 2], size] };
            mesh.buffers(self.looks.of(block).pass).push(face, paint);
        }
    }
}

impl Default for Mesher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Mesher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesher").field("has_textures", &self.has_textures).finish_non_exhaustive()
    }
}
