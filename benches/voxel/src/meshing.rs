//! From stored blocks to quads, beside block-mesh, which is handed its padded arrays for nothing.

use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads,
};
use harness::Race;
use voxel::{Bounds, IVec3, Mesher, Shape, World, glam::UVec3};

use crate::timing::warmed;
use crate::worlds::{SCENES, Scene};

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
    }
}

fn padded(world: &World, section: IVec3) -> Vec<Block> {
    let block = |index| {
        let pos = Bounds::of_section(section).min()
            + UVec3::from(Padded::delinearize(index)).as_ivec3()
            - 1;
        let visibility = match world.properties(pos) {
            properties if properties.shape != Shape::Cube => VoxelVisibility::Empty,
            properties if properties.opaque => VoxelVisibility::Opaque,
            _ => VoxelVisibility::Translucent,
        };
        Block(world.get(pos).raw(), visibility)
    };
    (0..Padded::SIZE).map(block).collect()
}

/// The checksum is the area of the opaque faces. Only we draw faces between see-through blocks.
fn mesh(race: Race, scene: &Scene) {
    let mut world = scene.world();
    let all = world.take_stale_sections();
    let sections: Vec<_> = all.iter().copied().step_by(all.len() / 300 + 1).collect();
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
