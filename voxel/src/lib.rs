//! Compact block worlds for any engine, whose blocks are state machines.
//!
//! ```
//! use voxel::{Bounds, Properties, Registry, World, ivec3};
//!
//! let registry = Registry::new();
//! let stone = registry.add("stone", Properties::solid([125, 125, 125]))?;
//! let mut world = World::new(registry);
//! world.fill(Bounds::new([-50, -8, -50], [49, -1, 49]), stone)?;
//! assert_eq!(world.get(ivec3(-3, -1, 7)), stone);
//! # Ok::<(), voxel::Error>(())
//! ```
//!
//! Each kind of block exists once, in the [`Registry`], and a [`World`] holds only its id. An `fsm!`
//! machine that implements [`Block`] gives a block its behaviour. A [`Mesher`] makes
//! what an engine draws.
//!
//! The modules `terrain`, `import` and `store` need the Cargo features of those names, and `stream`
//! comes with `store`. The manual is the folder `docs` of the repository.

#![warn(missing_debug_implementations)]

mod behaviour;
mod bits;
mod block;
mod brick;
mod cbor;
mod chunk;
mod error;
mod feed;
mod light;
mod mesh;
mod random;
mod registry;
mod section;
mod shape;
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

pub use behaviour::{Behaviour, Block, Payload, Reason, Site, TileEntity, Undelivered, UpTo};
pub use block::{BlockId, Properties};
pub use chunk::Chunk;
pub use error::Error;
pub use feed::{Change, Delta, Feed, ReplicaFeed};
pub use glam::{self, DVec3, IVec3, Vec3, dvec3, ivec3, vec3};
pub use light::Light;
pub use mesh::{Buffers, Corners, Mesh, Mesher, Quad, Vertex, VertexLight};
pub use registry::Registry;
pub use section::Section;
pub use shape::{Aabb, Boxes, Cuboid, Depth, Shape};
pub use space::{Bounds, ChunkPos, SIDES, SectionPos};

pub use tile::{Tile, TileData, TileFormat};
pub use world::{Clipboard, Contact, Hit, Replaced, Revision, Swept, Undo, World};

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/voxel.md")]
    struct Voxel;
    #[doc = include_str!("../../docs/blocks.md")]
    struct Blocks;
    #[doc = include_str!("../../docs/changes.md")]
    struct Changes;
    #[doc = include_str!("../../docs/terrain.md")]
    struct Terrain;
    #[doc = include_str!("../../docs/shapes.md")]
    struct Shapes;
    #[doc = include_str!("../../docs/light.md")]
    struct Light;
    #[doc = include_str!("../../docs/meshes.md")]
    struct Meshes;
    #[doc = include_str!("../../docs/importing.md")]
    struct Importing;
    #[doc = include_str!("../../docs/saved-worlds.md")]
    struct SavedWorlds;
    #[doc = include_str!("../../docs/streaming.md")]
    struct Streaming;
}
