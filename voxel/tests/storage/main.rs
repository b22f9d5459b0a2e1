//! The storage of blocks.

mod model;
mod sections;
mod worlds;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use voxel::{BlockId, Bounds, Properties, Registry, Section, World};

fn id(raw: usize) -> BlockId {
    BlockId::from_raw(raw as u16)
}

fn world_of(kinds: usize) -> World {
    let registry = Registry::new();
    for kind in 1..kinds {
        registry.add(&format!("block{kind}"), Properties::EMPTY).unwrap();
    }
    World::new(registry)
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn encoded(section: &Section) -> Vec<u8> {
    let mut bytes = Vec::new();
    section.encode(&mut bytes, BlockId::raw);
    bytes
}

fn identity(kinds: usize) -> Vec<BlockId> {
    (0..kinds).map(id).collect()
}

const KINDS: usize = 600;

/// Crosses zero on each axis, and holds one whole section and parts of eleven.
fn region() -> Bounds {
    Bounds::new([-5, -18, -3], [15, 3, 17])
}
