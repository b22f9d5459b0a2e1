//! What several of these tests need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use voxel::store::Store;
use voxel::{Bounds, Chunk, IVec3, Registry, World};

/// A folder that goes with the test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

pub fn empty_world() -> World {
    World::new(Registry::new())
}

pub fn loaded(path: &Path) -> World {
    let mut world = empty_world();
    Store::open_read_only(path).unwrap().load_all(&mut world).unwrap();
    world
}

pub fn name(world: &World, pos: impl Into<IVec3>) -> &str {
    world.registry().name(world.get(pos.into()))
}

pub fn put(world: &mut World, pos: impl Into<IVec3>, name: &str) {
    world.set(pos.into(), world.registry().intern(name).unwrap()).unwrap();
}

/// How many of each kind of block there are, besides air.
pub fn counts(world: &World) -> BTreeMap<String, u64> {
    let mut by_id = vec![0; world.registry().len()];
    for (_, section) in world.chunks().flat_map(|(_, chunk)| chunk.sections()) {
        section.to_blocks().iter().for_each(|block| by_id[block.index()] += 1);
    }
    let mut counts = BTreeMap::new();
    for (id, count) in world.registry().ids().zip(by_id).skip(1).filter(|&(_, count)| count > 0) {
        *counts.entry(world.registry().kind(id).to_owned()).or_default() += count;
    }
    counts
}

/// A section of `kinds` blocks at random, which hardly compresses.
pub fn noisy_chunk(registry: &Registry, kinds: usize, seed: u64) -> Chunk {
    let (mut chunk, mut dice) = (Chunk::new(), fastrand::Rng::with_seed(seed));
    let blocks: Vec<_> =
        (0..kinds).map(|kind| registry.intern(&format!("noise[n={kind}]")).unwrap()).collect();
    for pos in Bounds::of_section(IVec3::ZERO).positions() {
        chunk.set(pos, blocks[dice.usize(..kinds)]).unwrap();
    }
    chunk
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}
