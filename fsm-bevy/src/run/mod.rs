//! The systems and observers that call the machines of one type.

mod handle;
mod labels;
mod report;
mod start;
mod stop;
mod unfetched;
mod update;

use std::marker::PhantomData;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use fsm_runtime::Outcome;

use self::labels::Names;
use crate::parameters::{Own, Parameters, Shared, conflicts, filters};
use crate::{MachineComponent, MachineSystems, events, markers};

/// One of a machine's calls, without its context.
pub enum Call<'a, M: MachineComponent, E> {
    /// `start`, and where to put the machine.
    Start(M::Fields, &'a mut Option<M>),
    /// `handle`
    Handle(&'a mut M, E),
    /// `update`
    Update(&'a mut M, Duration),
    /// `stop_mut`
    Stop(&'a mut M),
}

/// The generated closure that makes a call with the fetched parameters.
pub trait Caller<M: MachineComponent, E, P: Parameters>:
    Fn(Call<M, E>, &mut Own<P>, &mut Shared<P>) -> Result<Outcome> + Copy + Send + Sync + 'static
{
}

impl<M: MachineComponent, E, P: Parameters, F> Caller<M, E, P> for F where
    F: Fn(Call<M, E>, &mut Own<P>, &mut Shared<P>) -> Result<Outcome>
        + Copy
        + Send
        + Sync
        + 'static
{
}

/// All that it takes to run machines of the type `M`, whose events are `E`.
pub struct Runner<M, E, P, F> {
    parameters: P,
    call: F,
    machine: PhantomData<fn(M, E)>,
}

impl<M, E, P: Copy, F: Copy> Clone for Runner<M, E, P, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, E, P: Copy, F: Copy> Copy for Runner<M, E, P, F> {}

impl<M: MachineComponent, E: 'static, P: Parameters, F: Caller<M, E, P>> Runner<M, E, P, F> {
    /// `call` is given what was fetched for `parameters`.
    pub fn new(parameters: P, call: F) -> Self
    where
        // Written out, so that the compiler infers the types of the closure's parameters.
        F: Fn(Call<M, E>, &mut Own<P>, &mut Shared<P>) -> Result<Outcome>,
    {
        Self { parameters, call, machine: PhantomData }
    }

    /// Adds what starts, updates and stops the machines.
    pub fn add(self, app: &mut App, schedule: InternedScheduleLabel) {
        let world = app.world_mut();
        world.init_resource::<Names>();
        conflicts::check::<M, P>(world, self.parameters);
        filters::add_observer::<M, P>(world, self.parameters, true, self.start_observer());
        filters::add_observer::<M, P>(world, self.parameters, false, self.stop_observer());
        world.add_observer(start::adopt::<M>);

        let prepare = (start::start_waiting::<M>, markers::refresh_changed::<M>);
        let systems = (prepare, self.update_system()).chain();
        app.add_systems(
            schedule,
            systems.in_set(MachineSystems::of::<M>()).in_set(MachineSystems::ALL),
        );
    }

    /// Lets the machines be sent events.
    pub fn add_events(self, app: &mut App)
    where
        E: Send + Sync,
    {
        let world = app.world_mut();
        filters::add_observer::<M, P>(world, self.parameters, false, self.event_observer());
        events::add_receiver(world, handle::deliver::<M, E>);
    }
}
