//! Generating the meadow. No library does the same work, so it has no peer.

use std::hint::black_box;

use harness::Race;
use voxel::terrain::{Meadow, Terrain};
use voxel::{ChunkPos, Registry};

pub fn run() {
    let Some(race) = Race::named("terrain/chunk") else {
        return;
    };
    let terrain = Terrain::new(1, Meadow::new(&Registry::new()).unwrap());
    let places: Vec<_> = (0..8).map(|step| ChunkPos::new(step * 7, step * -11)).collect();
    let sections = |&pos| black_box(terrain.chunk(pos)).sections().count() as u64;
    race.per(places.len(), "chunk").entry("ours", || places.iter().map(sections).sum()).run();
}
