//! The machines that several of the example programs share.

pub mod agents;
pub mod blocks;
mod dice;
mod inspection;
mod lawn;
pub mod village;

pub use dice::Dice;
pub use inspection::Inspection;
pub use lawn::Lawn;

#[cfg(all(doctest, feature = "bevy"))]
#[doc = include_str!("../../docs/bevy.md")]
struct BevyPage;
