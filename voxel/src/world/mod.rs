//! All the chunks in memory.

mod attachments;
mod boxes;
mod changes;
mod chunks;
mod clipboard;
mod data;
mod edit;
mod fill;
mod mask;
mod origins;
mod packing;
mod patch;
mod ray;
mod revisions;
mod sweep;
mod undo;

use std::fmt;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::behaviour::Activity;
use crate::chunk::AIR;
use crate::feed::Log;
use crate::light::Lighting;
use crate::mesh::Stale;
use crate::random::unique_id;
use crate::space::table_bytes;
use crate::{BlockId, Bounds, Chunk, ChunkPos, Properties, Registry, Section, SectionPos};
pub(crate) use attachments::Attachments;
use attachments::Machines;
#[cfg(feature = "store")]
pub(crate) use chunks::Arrival;
pub use clipboard::Clipboard;
pub use edit::Replaced;
#[cfg(feature = "terrain")]
pub(crate) use fill::check_size;
pub(crate) use origins::Origin;
use origins::Saves;
use packing::Packer;
pub use ray::Hit;
pub use revisions::Revision;
pub use sweep::{Contact, Swept};
use undo::Journal;
pub use undo::Undo;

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
    pub(crate) registry: Arc<Registry>,
    pub(crate) chunks: FxHashMap<ChunkPos, Loaded>,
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
    pub(crate) log: Log,
    journal: Journal,
    pub(crate) saves: Saves,
    /// Tells it from every other world, in this process and in saved files.
    pub(crate) id: u64,
    /// In a replica, the feed and the number of the delta that it applied last.
    pub(crate) last_delta: Option<(u64, u64)>,
}

pub(crate) struct Loaded {
    pub chunk: Chunk,
    pub machines: Option<Box<Machines>>,
    /// When it stopped running, on the clock of deadlines. `None` while it runs.
    pub paused_at: Option<u64>,
    #[cfg_attr(not(feature = "terrain"), expect(dead_code))]
    pub origin: Origin,
    pub arrived: Revision,
    changed: Revision,
    /// What `mark_saved` was told.
    saved: Revision,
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
            log: Log::default(),
            journal: Journal::default(),
            saves: Saves::default(),
            id: unique_id(),
            last_delta: None,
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

    /// The blocks of a section: air where no chunk is loaded.
    #[inline]
    pub fn section(&self, at: impl Into<SectionPos>) -> &Section {
        let at = at.into();
        self.chunk(at.chunk()).map_or(&AIR, |chunk| chunk.section(at.y))
    }

    /// The properties of the block at a position.
    #[inline]
    pub fn properties(&self, pos: IVec3) -> &Properties {
        self.registry.properties(self.get(pos))
    }

    /// The heap memory that the blocks take, with the table of chunks.
    pub fn resident_bytes(&self) -> usize {
        table_bytes(&self.chunks)
            + self.chunks().map(|(_, chunk)| chunk.resident_bytes()).sum::<usize>()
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
