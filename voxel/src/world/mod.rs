//! All the chunks in memory.

mod boxes;
mod changes;
mod chunks;
mod edit;
mod packing;
mod ray;
mod tiles;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use fsm_runtime::AgentId;
use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::behaviour::{Activity, Crowds};
use crate::chunk::{AIR, Cell};
use crate::light::Lighting;
use crate::mesh::Stale;
use crate::{BlockId, Bounds, Chunk, ChunkPos, Properties, Registry, Section};
pub use chunks::Revision;
pub use edit::Replaced;
use packing::Packer;
pub use ray::Hit;

/// A world of blocks. Threads can read it together.
///
/// ```
/// use voxel::{Bounds, Properties, Registry, World, ivec3};
///
/// let registry = Registry::new();
/// let stone = registry.add("stone", Properties::solid([125, 125, 125]))?;
/// let mut world = World::new(registry);
/// world.fill(Bounds::new([-20, -3, -20], [19, -1, 19]), stone)?;
/// assert_eq!(world.get(ivec3(-16, -1, 5)), stone);
/// assert_eq!(world.count(Bounds::WORLD, stone), 40 * 3 * 40);
/// # Ok::<(), voxel::Error>(())
/// ```
pub struct World {
    registry: Arc<Registry>,
    chunks: FxHashMap<ChunkPos, Loaded>,
    /// Holds every chunk that was ever loaded, so that a ray can stop beyond it.
    extent: Option<Bounds>,
    streamed: bool,
    revision: Revision,
    /// When time last passed.
    aged: Revision,
    packer: Packer,
    pub(crate) stale: Stale,
    pub(crate) lighting: Option<Box<Lighting>>,
    pub(crate) activity: Activity,
    pub(crate) crowds: Crowds,
}

#[derive(Default)]
struct Loaded {
    chunk: Chunk,
    /// The tile entities that are machines. The others are in the chunk.
    agents: BTreeMap<Cell, AgentId>,
    changed: Revision,
    saved: Revision,
    began_empty: bool,
}

impl World {
    /// A world of air.
    pub fn new(registry: impl Into<Arc<Registry>>) -> Self {
        Self {
            registry: registry.into(),
            chunks: FxHashMap::default(),
            extent: None,
            streamed: false,
            revision: Revision::default(),
            aged: Revision::default(),
            packer: Packer::default(),
            stale: Stale::default(),
            lighting: None,
            activity: Activity::default(),
            crowds: Crowds::default(),
        }
    }

    /// The registry that its ids belong to.
    #[inline]
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The block at a position: air where no chunk is loaded.
    #[inline]
    pub fn get(&self, pos: IVec3) -> BlockId {
        self.chunk(ChunkPos::of(pos)).map_or(BlockId::AIR, |chunk| chunk.get(pos))
    }

    /// The section with these coordinates, which are those of its blocks divided by 16.
    #[inline]
    pub fn section(&self, at: IVec3) -> &Section {
        self.chunk(ChunkPos::new(at.x, at.z)).map_or(&AIR, |chunk| chunk.section(at.y))
    }

    /// The properties of the block at a position.
    #[inline]
    pub fn properties(&self, pos: IVec3) -> &Properties {
        self.registry.properties(self.get(pos))
    }

    /// The heap memory that the blocks take, with the table of chunks.
    pub fn resident_bytes(&self) -> usize {
        // The table keeps an eighth of its places free, and a byte beside each.
        let table =
            (self.chunks.capacity() * 8).div_ceil(7) * (size_of::<(ChunkPos, Loaded)>() + 1);
        table + self.chunks().map(|(_, chunk)| chunk.resident_bytes()).sum::<usize>()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("chunks", &self.chunks.len())
            .field("streamed", &self.streamed)
            .finish_non_exhaustive()
    }
}
