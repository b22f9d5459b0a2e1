//! A mesh for each section of the world, made again when its blocks or its light change.

use std::collections::{HashMap, HashSet};

use examples::village::{Pattern, Village};
use glam::{IVec3, Vec3};
use voxel::{BlockId, Buffers, Mesher, SectionPos, Shape, World};

use super::shapes::{Corner, Shapes};

/// The radius of a ball that holds a section.
pub const SECTION_RADIUS: f32 = 14.0;

pub struct SectionMesh {
    pub solid: Shapes,
    pub cut_out: Shapes,
    pub see_through: Shapes,
}

pub struct Land {
    mesher: Mesher,
    meshes: HashMap<SectionPos, SectionMesh>,
    stale: HashSet<SectionPos>,
    /// For each block of the registry.
    patterns: Vec<Pattern>,
}

impl Land {
    pub fn new() -> Self {
        let mesher = Mesher::new().with_textures();
        Self { mesher, meshes: HashMap::new(), stale: HashSet::new(), patterns: Vec::new() }
    }

    /// Meshes up to `most` of the sections that have changed, the nearest first.
    pub fn remesh(&mut self, village: &mut Village, eye: Vec3, most: usize) {
        self.stale.extend(village.world_mut().take_stale_sections());
        let world = village.world();
        let unmet = world.registry().ids().skip(self.patterns.len());
        self.patterns.extend(unmet.map(|block| pattern_of(world, block)));

        let mut nearest: Vec<_> = self.stale.iter().copied().collect();
        nearest.sort_unstable_by_key(|&section| middle_of(section).distance_squared(eye) as u64);
        for &section in nearest.iter().take(most) {
            self.stale.remove(&section);
            let mesh = self.mesher.mesh(world, section);
            if mesh.is_empty() {
                self.meshes.remove(&section);
                continue;
            }
            let [solid, cut_out, see_through] = [&mesh.opaque, &mesh.plants, &mesh.see_through]
                .map(|buffers| {
                    let mut shapes = Shapes::default();
                    for quad in 0..buffers.vertices.len() / 4 {
                        self.add(&mut shapes, world, mesh.origin, buffers, quad);
                    }
                    shapes
                });
            self.meshes.insert(section, SectionMesh { solid, cut_out, see_through });
        }
    }

    /// Each mesh, after its middle.
    pub fn meshes(&self) -> impl Iterator<Item = (Vec3, &SectionMesh)> {
        self.meshes.iter().map(|(&section, mesh)| (middle_of(section), mesh))
    }

    /// Puts one quad of the mesher's into the form that the shader takes.
    fn add(
        &self,
        shapes: &mut Shapes,
        world: &World,
        origin: IVec3,
        buffers: &Buffers,
        quad: usize,
    ) {
        let (vertices, light) = (&buffers.vertices[4 * quad..][..4], &buffers.light[4 * quad..]);
        let place = |at: usize| origin.as_vec3() + Vec3::from(vertices[at].position);
        let block = BlockId::from_raw(vertices[0].block as u16);
        let pattern = match (buffers.textures[4 * quad], self.patterns[block.index()]) {
            // The lower half of a tall plant.
            (0, Pattern::Blades)
                if world.get(place(2).midpoint(place(3)).floor().as_ivec3()) == block =>
            {
                Pattern::Stalks as u32
            }
            // The stick of a torch has a colour of its own.
            (0, Pattern::Glow)
                if vertices[0].colour != world.registry().properties(block).colour =>
            {
                Pattern::Grain as u32
            }
            (0, by_name) => by_name as u32,
            (own, _) => own,
        };
        let corners = std::array::from_fn(|at| Corner {
            place: place(at),
            light: [light[at].sky, light[at].block].map(|level| f32::from(level) / 255.0),
            openness: 1.0 - 0.6 * f32::from(light[at].occlusion) / 255.0,
        });
        let order = std::array::from_fn(|at| (buffers.indices[6 * quad + at] % 4) as u16);
        shapes.push(corners, order, vertices[0].normal.into(), vertices[0].colour, pattern);
    }
}

fn middle_of(section: SectionPos) -> Vec3 {
    (section.origin() + 8).as_vec3()
}

/// By the end of the name, so that imported blocks have patterns too.
fn pattern_of(world: &World, block: BlockId) -> Pattern {
    let (kind, properties) = (world.registry().kind(block), world.registry().properties(block));
    let patterns = [
        (&["grass", "grass_block"][..], Pattern::Turf),
        (&["planks"], Pattern::Boards),
        (&["cobbles", "cobblestone", "bricks", "steps"], Pattern::Stones),
        (&["tiles"], Pattern::Tiles),
        (&["leaves"], Pattern::Leaves),
        (&["log"], Pattern::Bark),
        (&["glass", "pane"], Pattern::Glass),
    ];
    let is_named = |words: &[&str]| words.iter().any(|word| kind.ends_with(word));
    match properties.shape {
        Shape::Plant => Pattern::Blades,
        _ if properties.emission >= 14 => Pattern::Glow,
        _ => patterns
            .into_iter()
            .find(|(words, _)| is_named(words))
            .map_or(Pattern::Grain, |it| it.1),
    }
}
