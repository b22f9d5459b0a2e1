//! From stored blocks to quads, beside peers that are handed their padded arrays for nothing.

use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, UnorientedQuad, Voxel,
    VoxelVisibility, greedy_quads,
};
use block_mesh_bgm::{BinaryGreedyQuadsBuffer, binary_greedy_quads_ao_safe};
use harness::Race;
use voxel::{IVec3, Mesher, SectionPos, Shape, World, glam::UVec3};

use crate::timing::warmed;
use crate::worlds::{self, SCENES, Scene};

type Padded = ConstShape3u32<18, 18, 18>;

#[derive(Clone, Copy)]
struct Block(u16, VoxelVisibility);

impl Voxel for Block {
    fn get_visibility(&self) -> VoxelVisibility {
        self.1
    }
}

impl MergeVoxel for Block {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

pub fn run() {
    for (name, scene) in &SCENES {
        if let Some(race) = Race::named(&format!("meshing/{name}"))
            && let Some(scene) = &**scene
        {
            mesh(race, scene);
        }
        if let Some(race) = Race::named(&format!("meshing/lit {name}"))
            && let Some(scene) = &**scene
        {
            mesh_lit(race, if *name == "real" { worlds::real_in_place() } else { scene.world() });
        }
    }
}

fn padded_positions(section: SectionPos) -> impl Iterator<Item = IVec3> {
    let first = section.origin() - 1;
    (0..Padded::SIZE).map(move |index| first + UVec3::from(Padded::delinearize(index)).as_ivec3())
}

/// About 300 of a world's sections.
fn sample(world: &mut World) -> Vec<SectionPos> {
    let all = world.take_stale_sections();
    all.iter().copied().step_by(all.len() / 300 + 1).collect()
}

fn padded(world: &World, section: SectionPos) -> Vec<Block> {
    let block = |pos| {
        let visibility = match world.properties(pos) {
            _ if world.is_streamed() && world.light(pos).is_none() => VoxelVisibility::Opaque,
            properties if properties.shape != Shape::Cube => VoxelVisibility::Empty,
            properties if properties.opaque => VoxelVisibility::Opaque,
            _ => VoxelVisibility::Translucent,
        };
        Block(world.get(pos).raw(), visibility)
    };
    padded_positions(section).map(block).collect()
}

/// The checksum is the area of the opaque faces. Only we draw faces between see-through blocks.
fn mesh(race: Race, scene: &Scene) {
    let mut world = scene.world();
    let sections = sample(&mut world);
    let arrays: Vec<_> = sections.iter().map(|&section| padded(&world, section)).collect();
    let opaque: Vec<_> =
        world.registry().ids().map(|id| world.registry().properties(id).opaque).collect();

    let mut mesher = Mesher::new();
    let quads = || {
        let area = |&section| {
            mesher
                .quads(&world, section)
                .filter(|quad| opaque[quad.block.index()])
                .map(|quad| (quad.blocks.max() - quad.blocks.min() + 1).element_product() as u64)
                .sum::<u64>()
        };
        sections.iter().map(area).sum()
    };
    let mut mesher = Mesher::new();
    let buffers = || {
        let area = |&section| {
            let mesh = mesher.mesh(&world, section);
            mesh.opaque
                .vertices
                .chunks(4)
                .filter(|quad| opaque[quad[0].block as usize])
                .map(|quad| (quad[1].uv[0] * quad[1].uv[1]) as u64)
                .sum::<u64>()
        };
        sections.iter().map(area).sum()
    };
    let mut buffer = GreedyQuadsBuffer::new(Padded::USIZE);
    let peer = || {
        let area = |blocks: &Vec<Block>| {
            greedy_quads(
                blocks,
                &Padded {},
                [0; 3],
                [17; 3],
                &RIGHT_HANDED_Y_UP_CONFIG.faces,
                &mut buffer,
            );
            let quads = buffer.quads.groups.iter().flatten();
            let quads = quads.filter(|quad| {
                blocks[Padded::linearize(quad.minimum) as usize].1 == VoxelVisibility::Opaque
            });
            quads.map(|quad| u64::from(quad.width * quad.height)).sum::<u64>()
        };
        arrays.iter().map(area).sum()
    };
    race.per(sections.len(), "section")
        .entry_timed("ours, to quads", warmed(quads))
        .entry_timed("ours, to vertex buffers", warmed(buffers))
        .entry_timed("block-mesh, to quads", warmed(peer))
        .target("block-mesh, to quads", 4.0)
        .run();
}

/// The peer splits its quads for occlusion alone, and then finds the light of their corners. Ours
/// also splits where the light changes, so it makes more quads.
fn mesh_lit(race: Race, mut world: World) {
    world.set_lit(true);
    let (sections, world) = (sample(&mut world), &world);
    let opaque: Vec<_> =
        world.registry().ids().map(|id| world.registry().properties(id).opaque).collect();
    // Three bytes that can be added up: the sky light, the block light, and whether it is open.
    let light = |pos| {
        let light = world.light(pos).filter(|_| !world.properties(pos).opaque);
        light.map_or(0, |light| u32::from_le_bytes([light.sky, light.block, 1, 0]))
    };
    let arrays = Vec::from_iter(sections.iter().map(|&section| {
        (padded(world, section), Vec::from_iter(padded_positions(section).map(light)))
    }));

    let mut mesher = Mesher::new();
    let quads = || {
        let area = |&section| {
            let quads =
                mesher.lit_quads(world, section).filter(|(quad, _)| opaque[quad.block.index()]);
            quads
                .map(|(quad, _)| {
                    (quad.blocks.max() - quad.blocks.min() + 1).element_product() as u64
                })
                .sum::<u64>()
        };
        sections.iter().map(area).sum()
    };
    let mut mesher = Mesher::new();
    let buffers = || {
        let area = |&section| {
            let mesh = mesher.mesh(world, section);
            let quads =
                mesh.opaque.vertices.chunks(4).filter(|quad| opaque[quad[0].block as usize]);
            quads.map(|quad| (quad[1].uv[0] * quad[1].uv[1]) as u64).sum::<u64>()
        };
        sections.iter().map(area).sum()
    };
    let (mut buffer, mut corners) = (BinaryGreedyQuadsBuffer::new(), Vec::new());
    let faces = &RIGHT_HANDED_Y_UP_CONFIG.faces;
    let peer = || {
        let area = |(blocks, light): &(Vec<Block>, Vec<u32>)| {
            binary_greedy_quads_ao_safe(blocks, &Padded {}, [0; 3], [17; 3], faces, &mut buffer);
            corners.clear();
            let mut area = 0;
            for (quads, face) in buffer.quads.groups.iter().zip(faces) {
                let index = |step: [i32; 3]| step[0] + 18 * (step[1] + 18 * step[2]);
                let normal = index(face.signed_normal().to_array());
                let unit =
                    face.quad_corners(&UnorientedQuad { minimum: [0; 3], width: 1, height: 1 });
                let [u, v] = [1, 2].map(|at| index((unit[at] - unit[0]).as_ivec3().to_array()));
                for quad in quads {
                    let first = Padded::linearize(quad.minimum) as i32;
                    let (right, top) = ((quad.width as i32 - 1) * u, (quad.height as i32 - 1) * v);
                    let front = first + normal;
                    corners.push([
                        corner(light, front, -u, -v),
                        corner(light, front + right, u, -v),
                        corner(light, front + top, -u, v),
                        corner(light, front + right + top, u, v),
                    ]);
                    let is_opaque = blocks[first as usize].1 == VoxelVisibility::Opaque;
                    area += u64::from(is_opaque) * u64::from(quad.width * quad.height);
                }
            }
            std::hint::black_box(&corners);
            area
        };
        arrays.iter().map(area).sum()
    };
    race.per(sections.len(), "section")
        .entry_timed("ours, to lit quads", warmed(quads))
        .entry_timed("ours, to vertex buffers", warmed(buffers))
        .entry_timed("block-mesh-bgm, with corners", warmed(peer))
        .target("block-mesh-bgm, with corners", 1.4)
        .run();
}

#[inline(always)]
fn corner(light: &[u32], front: i32, u: i32, v: i32) -> u32 {
    let cell = |step: i32| light[(front + step) as usize];
    let (edges, diagonal) = (cell(u) + cell(v), cell(u + v));
    cell(0) + edges + if edges == 0 { 0 } else { diagonal }
}
