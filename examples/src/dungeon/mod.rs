//! A roster of enemies, built from small machines that they share.
//!
//! [`Enemy`] is the same for all of them. It holds [`Patrol`] and [`Investigate`], and takes the way
//! that it fights as a type parameter. Each machine acts on a [`Body`], and is tested alone.

mod body;
mod combat;
mod enemy;
pub mod map;
mod menu;
mod peace;

pub use body::Body;
pub use combat::{Archery, ArcheryId, Charge, ChargeId, Melee, MeleeId, Phases, PhasesId};
pub use enemy::{Archer, Boss, Combat, Enemy, EnemyId, Grunt, Hound, Stimulus};
pub use menu::{Key, Menu, MenuId, Settings};
pub use peace::{Investigate, InvestigateId, Patrol, PatrolId};
