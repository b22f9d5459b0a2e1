//! The machines that several of the example programs share.

pub mod agents;
#[cfg(feature = "voxel")]
pub mod blocks;
mod dice;
pub mod dungeon;
mod lawn;
mod outline;
#[cfg(feature = "voxel")]
pub mod village;

pub use dice::Dice;
pub use lawn::Lawn;
pub use outline::Outline;
