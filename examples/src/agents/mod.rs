//! Agents that know nothing of the world they are in.
//!
//! Each one senses and acts through a [`Body`], so the same machine runs on a lawn, on a map with
//! walls or among blocks. Lengths are metres, and y is up.

mod body;
pub mod butler;
pub mod player;
pub mod soldier;
#[cfg(test)]
mod tests;
pub mod villager;
pub mod wanderer;

pub use body::{Body, Thing, Witness, closest};
