//! The machines that several of the example programs share.

pub mod agents;
pub mod blocks;
mod dice;
mod inspection;
mod lawn;

pub use dice::Dice;
pub use inspection::Inspection;
pub use lawn::Lawn;
