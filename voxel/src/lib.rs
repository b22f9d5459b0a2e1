//! Compact block worlds for any engine, whose blocks are state machines.

mod behaviour;
mod bits;
mod block;
mod chunk;
mod error;
mod mesh;
mod registry;
mod section;
mod space;
mod tile;
mod world;

#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "store")]
pub mod store;
#[cfg(feature = "store")]
pub mod stream;
#[cfg(feature = "terrain")]
pub mod terrain;

pub use behaviour::{Behaviour, Inspection, Site, TileEntity};
pub use block::{BlockId, Properties, Shape};
pub use chunk::Chunk;
pub use error::Error;
pub use glam::{self, IVec3, Vec3, ivec3, vec3};
pub use mesh::{Buffers, Mesh, Mesher, Quad, Vertex};
pub use registry::Registry;
pub use section::Section;
pub use space::{Bounds, ChunkPos, SIDES};
pub use tile::{Tile, TileData, TileFormat};
pub use world::{Hit, Replaced, Revision, World};

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/voxel.md")]
    struct Voxel;
    #[doc = include_str!("../../docs/terrain.md")]
    struct Terrain;
    #[doc = include_str!("../../docs/importing.md")]
    struct Importing;
    #[doc = include_str!("../../docs/saved-worlds.md")]
    struct SavedWorlds;
    #[doc = include_str!("../../docs/streaming.md")]
    struct Streaming;
}
