//! Coordinates. Y is up.

mod bounds;
mod cell;
mod chunk_map;
mod positions;

use glam::IVec3;

use crate::Error;
pub use bounds::Bounds;
pub(crate) use cell::{Cell, CellMap};
pub(crate) use chunk_map::{ChunkSet, table_bytes};
pub use positions::{ChunkPos, SectionPos};

/// The steps to a block's six neighbours.
pub const SIDES: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

#[inline]
pub(crate) fn check_in_world(pos: IVec3) -> Result<(), Error> {
    if Bounds::WORLD.contains(pos) { Ok(()) } else { Err(Error::OutOfRange(pos)) }
}
