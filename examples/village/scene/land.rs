//! A mesh for each section of the world, made again when its blocks change.

use std::collections::{HashMap, HashSet};

use examples::village::{Blocks, Village};
use glam::{IVec3, Vec3};
use voxel::{BlockId, Bounds, Mesher, Quad, Shape, World};

use super::models;
use super::shapes::{Paint, Pattern, Shapes};

/// The radius of a ball that holds a section.
pub const SECTION_RADIUS: f32 = 14.0;

#[derive(Default)]
pub struct SectionMesh {
    /// All that casts a shadow.
    pub solid: Shapes,
    pub plants: Shapes,
    pub see_through: Shapes,
}

#[derive(Default)]
pub struct Land {
    mesher: Mesher,
    meshes: HashMap<IVec3, SectionMesh>,
    stale: HashSet<IVec3>,
}

impl Land {
    /// Meshes up to `most` of the sections that have changed, the nearest first.
    pub fn remesh(&mut self, village: &mut Village, eye: Vec3, most: usize) {
        self.stale.extend(village.world_mut().take_stale_sections());
        let mut nearest: Vec<_> = self.stale.iter().copied().collect();
        nearest.sort_unstable_by_key(|&section| middle_of(section).distance_squared(eye) as u64);
        for &section in nearest.iter().take(most) {
            self.stale.remove(&section);
            if village.world().section(section).as_uniform() == Some(BlockId::AIR) {
                self.meshes.remove(&section);
            } else {
                let mesh = self.mesh(village.world(), village.blocks(), section);
                self.meshes.insert(section, mesh);
            }
        }
    }

    /// Each mesh, after its middle.
    pub fn meshes(&self) -> impl Iterator<Item = (Vec3, &SectionMesh)> {
        self.meshes.iter().map(|(&section, mesh)| (middle_of(section), mesh))
    }

    fn mesh(&mut self, world: &World, blocks: &Blocks, section: IVec3) -> SectionMesh {
        let (registry, bounds) = (world.registry(), Bounds::of_section(section));
        let mut mesh = SectionMesh::default();
        for quad in self.mesher.quads(world, section) {
            let properties = registry.properties(quad.block);
            let pattern = pattern_of(registry.kind(quad.block));
            let paint = Paint { colour: properties.colour, pattern };
            let blocks =
                Bounds::new(bounds.min() + quad.blocks.min(), bounds.min() + quad.blocks.max());
            let quad = Quad { blocks, ..quad };
            match properties.opaque {
                true => add_shaded(&mut mesh.solid, world, quad, paint),
                false => {
                    mesh.see_through.quad(quad.corners(), quad.normal.as_vec3(), [1.0; 4], paint)
                }
            }
        }
        let has_model = |block: BlockId| {
            let properties = registry.properties(block);
            properties.shape != Shape::Cube && properties.colour[3] > 0
        };
        for (pos, block) in world.find(bounds, has_model) {
            match registry.properties(block).shape {
                Shape::Plant => models::plant(&mut mesh.plants, world, blocks, pos),
                _ => models::fitting(&mut mesh.solid, world, blocks, pos),
            }
        }
        mesh
    }
}

fn middle_of(section: IVec3) -> Vec3 {
    (section * 16 + 8).as_vec3()
}

/// Cuts a merged quad apart wherever blocks around it darken its corners.
fn add_shaded(shapes: &mut Shapes, world: &World, quad: Quad, paint: Paint) {
    let face = |blocks| Quad { blocks, ..quad };
    let unit = face(Bounds::new([0; 3], [0; 3])).corners();
    let outwards = unit.map(|corner| (corner.as_ivec3() * 2 - 1) - quad.normal);
    let along = (unit[1] - unit[0]).abs().as_ivec3();
    let mut add = |first, last, light| {
        shapes.quad(face(Bounds::new(first, last)).corners(), quad.normal.as_vec3(), light, paint);
    };
    let (min, max) = (quad.blocks.min(), quad.blocks.max());
    let length = (max - min).dot(along) + 1;
    for start in Bounds::new(min, max - along * (length - 1)).positions() {
        let light_at =
            |step| outwards.map(|out| corner_light(world, start + along * step + quad.normal, out));
        let (mut first, mut light) = (0, light_at(0));
        for step in 1..length {
            let next = light_at(step);
            if next != light {
                add(start + along * first, start + along * (step - 1), light);
                (first, light) = (step, next);
            }
        }
        add(start + along * first, start + along * (length - 1), light);
    }
}

/// How open a corner of a face is, given the cell before the face and the diagonal towards the corner.
fn corner_light(world: &World, cell: IVec3, diagonal: IVec3) -> f32 {
    let one_side = if diagonal.x == 0 { diagonal.with_z(0) } else { IVec3::X * diagonal.x };
    let around = [one_side, diagonal - one_side, diagonal];
    let blocked = around.into_iter().filter(|&offset| world.properties(cell + offset).opaque);
    1.0 - 0.22 * blocked.count() as f32
}

/// By the end of the name, so that imported blocks have patterns too.
fn pattern_of(kind: &str) -> Pattern {
    let patterns = [
        (&["grass", "grass_block"][..], Pattern::Turf),
        (&["planks"], Pattern::Boards),
        (&["cobbles", "cobblestone", "bricks"], Pattern::Stones),
        (&["tiles"], Pattern::Tiles),
        (&["leaves"], Pattern::Leaves),
        (&["log"], Pattern::Bark),
        (&["glass"], Pattern::Smooth),
        (&["lava", "glowstone"], Pattern::Glow),
    ];
    let mut fitting =
        patterns.into_iter().filter(|(words, _)| words.iter().any(|word| kind.ends_with(word)));
    fitting.next().map_or(Pattern::Grain, |(_, pattern)| pattern)
}
