//! Runs [`fsm!`] machines in Bevy. A machine's parameters are fetched as a system's are, so you write
//! no system and no glue.
//!
//! ```
//! use bevy_app::prelude::*;
//! use bevy_ecs::prelude::*;
//! use bevy_time::TimePlugin;
//! use fsm_bevy::prelude::*;
//!
//! #[derive(Component)]
//! struct Brightness(f32);
//!
//! fsm! {
//!     #[derive(Component)]
//!     machine Lamp(brightness: &mut Brightness) {
//!         states {
//!             Off { enter { brightness.0 = 0.0; } },
//!             On { enter { brightness.0 = 1.0; } },
//!         }
//!         events { Press }
//!         transitions {
//!             Off + Press => On;
//!             On + after(3s) => Off;
//!         }
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(TimePlugin).add_machine::<Lamp>(Update);
//!
//! let world = app.world_mut();
//! let lamp = world.spawn((Start::<Lamp>::default(), Brightness(0.0))).id();
//! world.send_to(lamp, LampEvent::Press);
//! assert_eq!(world.get::<Brightness>(lamp).unwrap().0, 1.0);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Run a machine, or query for a state | [`AddMachine`] |
//! | Give an entity a machine | [`Start`] |
//! | Send events | [`SendEvent`] |
//! | Observe states | [`Entered`], [`Exited`], [`Paused`], [`Resumed`] |
//! | Order systems around machines | [`MachineSystems`] |
//!
//! This crate also exports all of `fsm-runtime`. The manual's page is `docs/bevy.md`.

mod events;
mod journal;
mod markers;
mod parameters;
mod plugin;
mod reflect;
mod run;
mod start;
mod state_events;

pub use events::SendEvent;
pub use fsm_runtime::*;
pub use plugin::{AddMachine, MachineComponent, MachineSystems};
pub use start::Start;
pub use state_events::{Entered, Exited, Paused, Resumed};

/// All that most programs need: `use fsm_bevy::prelude::*;`.
pub mod prelude {
    pub use crate::{
        AddMachine, Entered, Exited, MachineSystems, Paused, Resumed, Run, SendEvent, Start, fsm,
    };
}

/// What generated code calls. None of it is part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use bevy_app::App;
    pub use bevy_ecs::entity::{EntityMapper, MapEntities};
    pub use bevy_ecs::schedule::InternedScheduleLabel;
    pub use bevy_reflect::PartialReflect;
    pub use fsm_bevy_macros::compile;
    pub use fsm_runtime::{Outcome, fsm};

    pub use crate::journal::listen;
    pub use crate::parameters::{ComesFrom, Lend, Parameter, Probe, RefuseSkipping};
    pub use crate::reflect::{map_entities, register};
    pub use crate::run::{Call, Runner};
}

/// [`fsm_runtime::fsm!`] for Bevy. The language is the same.
///
/// - With `#[derive(Component)]`, the machine can be given to [`AddMachine::add_machine`], which
///   fetches its parameters from the world.
/// - `#[derive(Reflect)]` reaches the machine's states too, and scenes remap every `Entity` in it.
/// - Its entries and exits trigger [`Entered`] and [`Exited`], also where it is an inner machine.
#[macro_export]
macro_rules! fsm {
    ($($machine:tt)*) => {
        $crate::__private::compile! { $crate; $($machine)* }
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct ManualPage;
