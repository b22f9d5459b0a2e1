//! The blocks that everything is measured on.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use voxel::import::{self, Import};
use voxel::terrain::{Meadow, Terrain};
use voxel::{Bounds, Chunk, ChunkPos, IVec3, Registry, Section, World, ivec3};

/// How many chunks lie side by side.
const ROW: usize = 16;

/// Chunks, laid out in rows.
pub struct Scene {
    pub registry: Arc<Registry>,
    pub chunks: Vec<Chunk>,
    /// The Y of the sections that count as blocks of the scene, air included.
    pub heights: Range<i32>,
}

/// Each scene is made when it is first used.
pub static SCENES: [(&str, LazyLock<Option<Scene>>); 3] = [
    ("real", LazyLock::new(real)),
    ("terrain", LazyLock::new(|| Some(terrain()))),
    ("noise", LazyLock::new(|| Some(noise()))),
];

impl Scene {
    pub fn place(index: usize) -> ChunkPos {
        ChunkPos::new((index % ROW) as i32, (index / ROW) as i32)
    }

    pub fn world(&self) -> World {
        let mut world = World::new(self.registry.clone());
        for (index, chunk) in self.chunks.iter().enumerate() {
            world.insert_chunk(Self::place(index), chunk.clone()).unwrap();
        }
        world
    }

    pub fn volume(&self) -> usize {
        self.chunks.len() * self.heights.len() * Section::VOLUME
    }

    /// The rows of chunks that are complete.
    pub fn bounds(&self) -> Bounds {
        let end = ivec3(ROW as i32, self.heights.end, (self.chunks.len() / ROW) as i32);
        Bounds::new([0, 16 * self.heights.start, 0], end * 16 - 1)
    }
}

pub fn random_in(bounds: Bounds, random: &mut fastrand::Rng) -> IVec3 {
    [0, 1, 2].map(|axis| random.i32(bounds.min()[axis]..=bounds.max()[axis])).into()
}

/// The region files in the folder `VOXEL_REGIONS`, or else in `shared/worlds` beside the project.
pub fn region_files() -> Vec<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/worlds");
    import::files(std::env::var_os("VOXEL_REGIONS").map_or(beside, PathBuf::from))
        .unwrap_or_default()
}

/// The chunks of a region that reach below zero: those with blocks, in a world 384 high.
pub fn region(path: &Path, registry: &Arc<Registry>) -> Option<Scene> {
    let mut world = World::new(registry.clone());
    Import::read(path, registry).ok()?.add_to(&mut world).unwrap();
    let mut deep: Vec<_> =
        world.chunks().filter(|(_, chunk)| chunk.sections().any(|(y, _)| y < 0)).collect();
    deep.sort_by_key(|&(pos, _)| pos);
    let blocks_only = |(_, chunk): &(_, &Chunk)| {
        let mut copy = Chunk::new();
        chunk.sections().for_each(|(y, section)| copy.set_section(y, section.clone()).unwrap());
        copy
    };
    let chunks: Vec<_> = deep.iter().map(blocks_only).collect();
    (!chunks.is_empty()).then(|| Scene { registry: registry.clone(), chunks, heights: -4..20 })
}

fn real() -> Option<Scene> {
    let registry = Arc::new(Registry::new());
    let regions = region_files().into_iter().filter_map(|path| region(&path, &registry));
    let all = regions.reduce(|mut all, more| {
        all.chunks.extend(more.chunks);
        all
    });
    let all = all.filter(|scene| scene.chunks.len() >= ROW);
    if all.is_none() {
        println!(
            "No real regions: set VOXEL_REGIONS to a folder of .mca files from 1.18 or later."
        );
    }
    all
}

fn terrain() -> Scene {
    let registry = Arc::new(Registry::new());
    let terrain = Terrain::new(1, Meadow::new(&registry).unwrap());
    let chunks: Vec<_> = (0..ROW * ROW).map(|index| terrain.chunk(Scene::place(index))).collect();
    let heights = || chunks.iter().flat_map(Chunk::sections).map(|(y, _)| y);
    Scene { heights: heights().min().unwrap()..heights().max().unwrap() + 1, registry, chunks }
}

/// Air and fifteen kinds of block, each as likely as any other.
fn noise() -> Scene {
    let registry = Arc::new(Registry::new());
    (1..16).for_each(|kind| _ = registry.intern(&format!("noise{kind}")).unwrap());
    let (blocks, mut random) = (registry.ids().collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    let mut chunks = vec![Chunk::new(); ROW * ROW];
    for chunk in &mut chunks {
        for y in 0..4 {
            let noise = std::array::from_fn(|_| blocks[random.usize(..16)]);
            chunk.set_section(y, Section::from_blocks(&noise)).unwrap();
        }
    }
    Scene { registry, chunks, heights: 0..4 }
}

/// A region as it is, with each chunk beside its true neighbours.
pub fn imported(path: &Path) -> Option<World> {
    let mut world = World::new(Registry::new());
    Import::read(path, world.registry()).ok()?.add_to(&mut world).unwrap();
    Some(world)
}

/// The chunks of the real scene in a streamed world, each beside its true neighbours.
pub fn real_in_place() -> World {
    let mut world = World::new(Registry::new());
    world.set_streamed(true);
    for (number, path) in (0..).zip(region_files()) {
        let chunks = Import::read(path, world.registry()).map(|import| import.chunks);
        for (pos, chunk) in chunks.unwrap_or_default() {
            if chunk.sections().any(|(y, _)| y < 0) {
                world.insert_chunk(ChunkPos::new(pos.x + 1024 * number, pos.z), chunk).unwrap();
            }
        }
    }
    world
}

pub fn copy(world: &World) -> World {
    let mut copy = World::new(world.registry().clone());
    world.chunks().for_each(|(pos, chunk)| copy.insert_chunk(pos, chunk.clone()).unwrap());
    copy
}
