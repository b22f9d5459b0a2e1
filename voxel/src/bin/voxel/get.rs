//! `get`.

use anyhow::{Result, ensure};
use voxel::{BlockId, Bounds, ChunkPos, Error, IVec3, Registry};

use crate::source::Source;

pub fn block(source: &Source, registry: &Registry, pos: IVec3) -> Result<String> {
    ensure!(Bounds::WORLD.contains(pos), Error::OutOfRange(pos));
    let chunk = source.chunks([ChunkPos::of(pos)], registry)?.into_values().next();
    Ok(registry.name(chunk.map_or(BlockId::AIR, |chunk| chunk.get(pos))).into())
}
