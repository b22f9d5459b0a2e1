//! State machines from a table.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod chart;
#[cfg(feature = "alloc")]
mod crowd;
mod machine;
mod outcome;
mod wake;

pub use chart::Chart;
#[cfg(feature = "alloc")]
pub use crowd::{AgentId, Crowd};
pub use machine::{Enumerable, Machine, StateId, UnknownState};
pub use outcome::Outcome;
pub use wake::Wake;
