//! Blocks that are machines.

mod chains;
mod feed;
mod format_1;
mod machines;
mod pasting;
mod running;
mod stateful;
mod steps;
mod tiles;
mod timers;

use std::collections::BTreeMap;

use voxel::{Chunk, ChunkPos, IVec3, Reason, World};

const HERE: IVec3 = IVec3::new(-1, 0, 0);
/// In the next chunk.
const EAST: IVec3 = IVec3::ZERO;

fn name_at(world: &World, pos: IVec3) -> &str {
    world.registry().name(world.get(pos))
}

/// Every chunk that holds anything or is streamed, with its tile entities and timers.
fn contents(world: &World) -> BTreeMap<ChunkPos, Chunk> {
    let chunks = world.chunks().map(|(pos, _)| (pos, world.snapshot(pos).unwrap()));
    chunks.filter(|(_, chunk)| world.is_streamed() || *chunk != Chunk::new()).collect()
}

fn reasons(world: &mut World) -> Vec<Reason> {
    world.take_undelivered().into_iter().map(|undelivered| undelivered.reason).collect()
}

/// Moves everything into a fresh world, as a save and a load would.
fn reload(old: &World) -> World {
    let (mut new, _) = machines::world();
    new.set_streamed(old.is_streamed());
    new.insert_chunks(contents(old)).unwrap();
    new.load_activity(&old.save_activity().unwrap()).unwrap();
    new
}
