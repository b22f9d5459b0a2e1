//! Blocks that are machines. Each chest and each furnace has a machine of its own. All the others
//! are only their state, and so cost no more than stone unless a timer runs.

mod chest;
mod crop;
mod door;
mod furnace;
mod lever;
mod piston;
mod sand;
mod water;
mod wire;

use voxel::{BlockId, Error, Properties, Registry};

pub use chest::{Chest, ChestEvent, ChestId, Item};
pub use crop::{Crop, CropEvent, CropId};
pub use door::{Door, DoorEvent, DoorId};
pub use furnace::{Furnace, FurnaceEvent, FurnaceId};
pub use lever::{Lever, LeverEvent, LeverId};
pub use piston::{Facing, Piston, PistonEvent, PistonId};
pub use sand::{Sand, SandEvent, SandId};
pub use water::{Level, Water, WaterEvent, WaterId};
pub use wire::{Button, ButtonEvent, ButtonId, Signal, Wire, WireEvent};

/// Each kind of block, in its initial state.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Blocks {
    pub lever: BlockId,
    pub door: BlockId,
    pub crop: BlockId,
    pub chest: BlockId,
    pub furnace: BlockId,
    pub water: BlockId,
    pub sand: BlockId,
    pub wire: BlockId,
    pub button: BlockId,
    pub piston: BlockId,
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
            water: registry.add_stateful("water", Water::properties)?,
            sand: registry.add_stateful("sand", |_: &Sand| Properties::solid([220, 208, 162]))?,
            wire: registry.add_stateful("wire", Wire::properties)?,
            button: registry.add_stateful("button", Button::properties)?,
            piston: registry
                .add_stateful("piston", |_: &Piston| Properties::solid([150, 120, 80]))?,
        };
        registry.add(furnace::LIT, Properties::solid([240, 130, 40]))?;
        Ok(blocks)
    }
}
