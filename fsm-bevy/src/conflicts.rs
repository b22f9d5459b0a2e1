//! Finds parameters that cannot be fetched together, before Bevy would without their names.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::mem;

use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemAccess, SystemParam, SystemState};

use crate::parameters::{Parameters, Source, Visitor};
use crate::{MachineComponent, Start};

fn access_of<P: SystemParam>(world: &mut World) -> SystemAccess {
    let (state, mut access) = (P::init_state(world), SystemAccess::default());
    P::init_access(&state, SystemState::<()>::new(world).meta_mut(), &mut access, world);
    access
}

/// What one parameter reads and writes.
struct Access {
    text: &'static str,
    own: SystemAccess,
    shared: SystemAccess,
}

fn accesses<M: Component>(world: &mut World, parameters: impl Parameters) -> Vec<Access> {
    struct Collector<'w, M>(&'w mut World, Vec<Access>, PhantomData<M>);
    impl<M: Component> Visitor for Collector<'_, M> {
        fn visit<S: Source>(&mut self, text: &'static str) {
            let own = access_of::<Query<S::Own, (With<M>, Allow<Disabled>)>>(self.0);
            self.1.push(Access { text, own, shared: access_of::<S::Shared>(self.0) });
        }
    }
    let mut collector = Collector::<M>(world, Vec::new(), PhantomData);
    parameters.visit(&mut collector);
    collector.1
}

/// Panics, as adding such a system would, if one parameter writes what another can reach.
pub(crate) fn check<M: MachineComponent, P: Parameters>(world: &mut World, parameters: P) {
    let (machine, all) = (M::CHART.name, accesses::<M>(world, parameters));
    for (position, first) in all.iter().enumerate() {
        for second in &all[position + 1..] {
            assert!(
                first.own.is_compatible(&second.own) && first.shared.is_compatible(&second.shared),
                "the parameters `{}` and `{}` of `{machine}` conflict, since one writes what the other \
                 can reach; keep only one, or separate them with `Without`",
                first.text,
                second.text
            );
        }
    }
    let itself = access_of::<Query<&mut M, Allow<Disabled>>>(world);
    let entity = access_of::<Query<(&mut M, P::Own), Allow<Disabled>>>(world);
    for Access { text, shared, .. } in &all {
        assert!(
            shared.is_compatible(&itself),
            "the parameter `{text}` of `{machine}` can reach the machine itself; query for a marker \
             of its state instead, or add `Without<{machine}>`"
        );
        let own = all.iter().find(|other| !other.own.is_compatible(shared));
        if let Some(own) = own.filter(|_| !shared.is_compatible(&entity)) {
            panic!(
                "the parameters `{}` and `{text}` of `{machine}` conflict, since both can reach the \
                 machine's own entity; add `Without<{machine}>` to the second, or drop the first and \
                 look up the machine's `Entity` in the second",
                own.text
            );
        }
    }
}

/// Adds an observer whose own queries see disabled entities too, and whose last parameter is
/// `P::Shared`. With `for_starts`, it is one that starts machines.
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
