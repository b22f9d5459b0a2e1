//! Blocks that are machines. The lever, the door and the crop are only their configuration, and so
//! cost no more than stone. Each chest and each furnace has a machine of its own.

mod chest;
mod crop;
mod door;
mod furnace;

use voxel::{BlockId, Error, Properties, Registry};

pub use chest::{Chest, ChestEvent, ChestId, Item};
pub use crop::{Crop, CropEvent, CropId};
pub use door::{Door, DoorEvent, DoorId, Lever, LeverEvent, LeverId};
pub use furnace::{Furnace, FurnaceEvent, FurnaceId};

/// Each kind of block, in its initial state.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Blocks {
    pub lever: BlockId,
    pub door: BlockId,
    pub crop: BlockId,
    pub chest: BlockId,
    pub furnace: BlockId,
}

impl Blocks {
    /// Adds them to a registry.
    pub fn register(registry: &Registry) -> Result<Self, Error> {
        let blocks = Self {
            lever: registry.add_stateful("lever", Lever::properties)?,
            door: registry.add_stateful("door", Door::properties)?,
            crop: registry.add_stateful("crop", Crop::properties)?,
            chest: registry.add_tile::<Chest>("chest", Properties::solid([170, 115, 45]))?,
            furnace: registry
                .add_tile::<Furnace>(furnace::COLD, Properties::solid([70, 70, 75]))?,
        };
        registry.add(furnace::LIT, Properties::solid([240, 130, 40]))?;
        Ok(blocks)
    }
}
