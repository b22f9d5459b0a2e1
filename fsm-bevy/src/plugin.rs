//! Adding machines to an app.

use std::any::{TypeId, type_name};

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_reflect::PartialReflect;
use fsm_runtime::{Machine, StateId};

use crate::markers::Markers;

/// A machine that an app can run. [`fsm!`](crate::fsm) implements this for a machine that derives
/// `Component`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine that an app can run",
    note = "declare it with `fsm_bevy::fsm!`, and write `#[derive(Component)]` before `machine`"
)]
pub trait MachineComponent: Machine + Component<Mutability = Mutable> + Sized {
    /// The values of the fields that have no default: `()`, the one value, or a tuple.
    type Fields: Send + Sync + 'static;

    #[doc(hidden)]
    fn __add(app: &mut App, schedule: InternedScheduleLabel);

    #[doc(hidden)]
    fn __reflect_fields(_fields: &mut Self::Fields) -> Option<&mut dyn PartialReflect> {
        None
    }
}

/// The calls that set up machines in an [`App`].
pub trait AddMachine {
    /// Runs every `M` of the world in this schedule, with that schedule's time.
    ///
    /// # Panics
    ///
    /// If `M` was added before, or if two of its parameters conflict as a system's would.
    fn add_machine<M: MachineComponent>(&mut self, schedule: impl ScheduleLabel) -> &mut Self;

    /// Keeps the component `C` on each entity for as long as this state is active in one of its
    /// machines, or in a machine inside them.
    ///
    /// One marker may stand for several states, also of different machines. On an entity that has a
    /// machine, leave inserting and removing it to this crate.
    fn add_marker<C: Component + Default>(&mut self, state: impl StateId) -> &mut Self;
}

impl AddMachine for App {
    fn add_machine<M: MachineComponent>(&mut self, schedule: impl ScheduleLabel) -> &mut Self {
        let is_new = self.world_mut().get_resource_or_init::<Markers>().add_machine::<M>();
        assert!(is_new, "the machine `{}` was added twice; add it once", type_name::<M>());
        M::__add(self, schedule.intern());
        self
    }

    fn add_marker<C: Component + Default>(&mut self, state: impl StateId) -> &mut Self {
        self.world_mut().get_resource_or_init::<Markers>().add::<C>(state);
        self
    }
}

/// The systems that start and update machines, to order others by or to give a run condition.
///
/// ```
/// # use bevy_app::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use fsm_bevy::prelude::*;
/// # fn sense() {}
/// # let mut app = App::new();
/// app.add_systems(Update, sense.before(MachineSystems::ALL));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineSystems(Option<TypeId>);

impl MachineSystems {
    /// Those of every machine.
    pub const ALL: Self = Self(None);

    /// Those of one type of machine.
    pub fn of<M: MachineComponent>() -> Self {
        Self(Some(TypeId::of::<M>()))
    }
}
