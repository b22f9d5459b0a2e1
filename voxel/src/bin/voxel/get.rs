//! `get`.

use anyhow::{Context, Result, ensure};
use voxel::{BlockId, Bounds, ChunkPos, Error, IVec3, Light, Registry, World};

use crate::source::Source;

pub fn block(source: &Source, registry: &Registry, pos: IVec3) -> Result<String> {
    ensure!(Bounds::WORLD.contains(pos), Error::OutOfRange(pos));
    let chunk = source.chunks([ChunkPos::of(pos)], registry)?.into_values().next();
    Ok(registry.name(chunk.map_or(BlockId::AIR, |chunk| chunk.get(pos))).into())
}

/// Computes the light from the chunks that are near enough to matter. Missing ones are air.
pub fn light(source: &Source, registry: Registry, pos: IVec3) -> Result<String> {
    ensure!(Bounds::WORLD.contains(pos), Error::OutOfRange(pos));
    let mut world = World::new(registry);
    // Light loses a level with each step, so none comes from further than this.
    let reach = Bounds::new(pos, pos).grown((Light::MAX - 1).into());
    for (pos, chunk) in source.chunks(reach.chunks(), world.registry())? {
        world.insert_chunk(pos, chunk)?;
    }
    world.set_lit(true);
    let Light { sky, block } = world.light(pos).context("the world has no light")?;
    Ok(format!("{sky} {block}"))
}
