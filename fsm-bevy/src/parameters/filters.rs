//! Makes the observers that run machines, with the query filters that their parameters need.

use std::collections::VecDeque;
use std::mem;

use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;

use super::Parameters;
use super::conflicts::{access_of, accesses};
use crate::{MachineComponent, Start};

/// Adds an observer whose own queries see disabled entities too, and whose last parameter is
/// `P::Unchecked`. With `for_starts`, it is one that starts machines.
///
/// An entity has no `M` while it starts, so a query with `Without<M>` would reach the components
/// that the machine has been lent. Such a query is given `Without<Start<M>>` as well. The one way to
/// add a filter to any system parameter is to make it a default filter while that parameter is made.
pub(crate) fn add_observer<M: MachineComponent, P: Parameters>(
    world: &mut World,
    parameters: P,
    for_starts: bool,
    observer: Observer,
) {
    let starting =
        access_of::<Query<(&mut Start<M>, P::Own), (Without<M>, Allow<Disabled>)>>(world);
    let start = world.register_component::<Start<M>>();
    let all = accesses::<M>(world, parameters);
    let usual = mem::replace(&mut *world.resource_mut(), DefaultQueryFilters::empty());
    let plan = all.iter().map(|parameter| {
        let hidden = (for_starts && !parameter.shared.is_compatible(&starting)).then_some(start);
        let mut filters = DefaultQueryFilters::empty();
        usual.disabling_ids().chain(hidden).for_each(|id| filters.register_disabling_component(id));
        filters
    });
    world.insert_resource(PlannedFilters(plan.collect()));
    world.spawn(observer);
    world.flush();
    *world.resource_mut() = usual;
}

/// The default filters for each parameter that has yet to be made.
#[derive(Resource)]
struct PlannedFilters(VecDeque<DefaultQueryFilters>);

/// Stands before each parameter, and as it is made sets the filters that are planned for that one.
pub struct NextParameter(());

impl FromWorld for NextParameter {
    fn from_world(world: &mut World) -> Self {
        let planned = world.get_resource_mut::<PlannedFilters>();
        if let Some(filters) = planned.and_then(|mut planned| planned.0.pop_front()) {
            *world.resource_mut() = filters;
        }
        Self(())
    }
}
