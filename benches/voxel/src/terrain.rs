//! The meadow against the plain way to make one.

use std::hint::black_box;
use std::rc::Rc;

use harness::Race;
use voxel::terrain::{Meadow, Seed, Terrain};
use voxel::{BlockId, Bounds, ChunkPos, Registry, ivec3};

pub fn run() {
    let Some(race) = Race::named("terrain/chunk") else {
        return;
    };
    let meadow = Meadow::new(&Registry::new()).unwrap();
    let terrain = Terrain::new(1, meadow.clone());
    let places: Vec<_> = (0..8).map(|step| ChunkPos::new(step * 7, step * -11)).collect();
    // Blending moves some surfaces by a block, so the two agree only on what is at the ends.
    let ends = |bottom: BlockId, top: BlockId| u64::from(bottom.raw()) << 16 | u64::from(top.raw());
    race.per(places.len(), "chunk")
        .entry("ours", || {
            let chunks = places.iter().map(|&pos| black_box(terrain.chunk(pos)));
            chunks.map(|chunk| ends(chunk.get(ivec3(0, 0, 0)), chunk.get(ivec3(0, 127, 0)))).sum()
        })
        .entry("block by block", || {
            let chunks =
                places.iter().map(|&pos| black_box(block_by_block(&meadow, Seed::new(1), pos)));
            chunks.map(|blocks| ends(*blocks[127], *blocks[0])).sum()
        })
        .target("block by block", 10.0)
        .run();
}

/// The same land from the same noises, sampled at each block, with an object for each block. It
/// plants nothing and packs nothing, and samples height maps once for a column and veins only in
/// the stone that can hold them.
fn block_by_block(meadow: &Meadow, seed: Seed, pos: ChunkPos) -> Vec<Rc<BlockId>> {
    let (hills, crags) = (seed.noise("Hills", 256.0).octaves(3), seed.noise("Crags", 320.0));
    let (terrain, vein) = (seed.noise("Terrain", 44.0).octaves(2), seed.noise("Vein", 18.0));
    let mut blocks = Vec::with_capacity(16 * 16 * 128);
    for column in Bounds::new(pos.origin(), pos.origin() + ivec3(15, 0, 15)).positions() {
        let ruggedness = (crags.over(column.x, column.z) - 0.3).max(0.0);
        let height = 60.0 + 12.0 * hills.over(column.x, column.z) + 24.0 * ruggedness;
        let mut depth = 0;
        for at in (0..128).rev().map(|y| column.with_y(y)) {
            let is_ground = height - at.y as f32 + (1.5 + 44.0 * ruggedness) * terrain.at(at) > 0.0;
            depth = if is_ground { depth + 1 } else { 0 };
            blocks.push(Rc::new(match depth {
                0 => BlockId::AIR,
                1 => meadow.blocks.grass,
                2..=4 => meadow.blocks.dirt,
                _ if (4..44).contains(&at.y) && vein.at(at) > 0.55 => meadow.blocks.ore,
                _ => meadow.blocks.stone,
            }));
        }
    }
    blocks
}
