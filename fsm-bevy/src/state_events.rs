//! The events that tell observers of the states that machines enter and leave.

use bevy_ecs::prelude::*;
use fsm_runtime::StateId;

macro_rules! state_events {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<Id: StateId> {
            /// The entity that has the machine.
            pub entity: Entity,
            /// The state, such as `GruntId::Combat`.
            pub state: Id,
        }
    )*};
}

state_events! {
    /// A machine has entered a state. Observe it as `On<Entered<GruntId>>`.
    Entered
    /// A machine has exited a state. Observe it as `On<Exited<GruntId>>`.
    ///
    /// If a despawn has stopped the machine, the entity is gone by now.
    Exited
    /// A `push` has paused a state.
    Paused
    /// A `pop` has resumed a state.
    Resumed
}
