//! Shapes, and all that uses them: meshes, rays, sweeps and light.

mod light;
mod lit_meshes;
mod mesh;
mod minecraft_light;
mod models;
mod raycast;
mod sweep;

use voxel::{BlockId, Bounds, ChunkPos, IVec3, Registry, World};

/// One of each kind of thing that light, the mesher or a sweep treats in its own way.
const BLOCKS: [&str; 19] = [
    "air",
    "air",
    "stone",
    "stone",
    "glass",
    "water[level=0]",
    "water[level=3]",
    "oak_leaves",
    "glowstone",
    "torch",
    "lava",
    "redstone_torch",
    "oak_slab[type=bottom]",
    "oak_slab[type=top,waterlogged=true]",
    "oak_stairs[facing=east]",
    "oak_stairs[facing=north,half=top]",
    "oak_fence",
    "glass_pane",
    "fern",
];

/// Random edits of every kind, in the 4 × 4 chunks around the origin.
struct Builder {
    world: World,
    blocks: [BlockId; 19],
    random: fastrand::Rng,
}

impl Builder {
    fn new(seed: u64) -> Self {
        let registry = Registry::new();
        let blocks = BLOCKS.map(|name| registry.intern(name).unwrap());
        Self { world: World::new(registry), blocks, random: fastrand::Rng::with_seed(seed) }
    }

    fn position(&mut self) -> IVec3 {
        [-18..6, -6..12, -18..6].map(|range| self.random.i32(range)).into()
    }

    fn any_box(&mut self, longest: i32) -> Bounds {
        let corner = self.position();
        let size = [longest, longest.min(8), longest].map(|side| self.random.i32(0..side));
        Bounds::new(corner, corner + IVec3::from(size))
    }

    fn block(&mut self) -> BlockId {
        self.blocks[self.random.usize(..BLOCKS.len())]
    }

    /// An edit that a streamed world refuses is as good as any other.
    fn edit(&mut self) {
        let (block, other, chunk) = (self.block(), self.block(), ChunkPos::of(self.position()));
        let (small, large) = (self.any_box(3), self.any_box(26));
        match self.random.u8(..22) {
            0 => _ = self.world.remove_chunk(chunk),
            1..=3 => {
                let source = ChunkPos::of(self.position());
                let copy = self.world.snapshot(source).unwrap_or_default();
                self.world.insert_chunk(chunk, copy).unwrap();
            }
            4 => _ = self.world.replace(Bounds::WORLD, self.blocks[8], block),
            5 => _ = self.world.replace(large, other, block),
            6..=8 => _ = self.world.fill(large, self.blocks[2]),
            9..=11 => _ = self.world.fill(large, block),
            12..=14 => _ = self.world.fill(small, block),
            15 | 16 => {
                let (to, undoes) = (self.position(), self.random.bool());
                let Ok(copy) = self.world.copy(large) else { return };
                let (_, undo) = self.world.undoable(|world| world.paste(&copy.turned(1), to));
                if undoes {
                    self.world.undo(&undo).unwrap();
                }
            }
            _ => {
                for pos in small.positions() {
                    let block = self.block();
                    _ = self.world.set(pos, block);
                }
            }
        }
    }
}

fn world_of<'a>(blocks: impl IntoIterator<Item = ([i32; 3], &'a str)>) -> World {
    let mut world = World::new(Registry::new());
    for (pos, name) in blocks {
        world.set(pos.into(), world.registry().intern(name).unwrap()).unwrap();
    }
    world
}

fn fill(world: &mut World, a: [i32; 3], b: [i32; 3], name: &str) {
    world.fill(Bounds::new(a, b), world.registry().intern(name).unwrap()).unwrap();
}
