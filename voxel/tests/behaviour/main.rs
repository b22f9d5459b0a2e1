//! Blocks that are machines.

mod chains;
mod machines;
mod stateful;
mod tiles;

use voxel::{IVec3, World};

const HERE: IVec3 = IVec3::new(-1, 0, 0);
/// In the next chunk.
const EAST: IVec3 = IVec3::ZERO;

fn name_at(world: &World, pos: IVec3) -> &str {
    world.registry().name(world.get(pos))
}

/// Moves everything into a fresh world, as a save and a load would.
fn reload(old: &World) -> World {
    let (mut new, _) = machines::world();
    for (pos, _) in old.chunks() {
        new.insert_chunk(pos, old.snapshot(pos).unwrap()).unwrap();
    }
    new.load_activity(&old.save_activity().unwrap()).unwrap();
    new
}
