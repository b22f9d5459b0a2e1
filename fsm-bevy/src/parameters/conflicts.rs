//! Finds parameters that cannot be fetched together, before Bevy would without their names.

use std::marker::PhantomData;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemAccess, SystemParam, SystemState};

use super::{Parameters, Source, Visitor};
use crate::MachineComponent;

pub(crate) fn access_of<P: SystemParam>(world: &mut World) -> SystemAccess {
    let (state, mut access) = (P::init_state(world), SystemAccess::default());
    P::init_access(&state, SystemState::<()>::new(world).meta_mut(), &mut access, world);
    access
}

/// What one parameter reads and writes.
pub(crate) struct Access {
    text: &'static str,
    own: SystemAccess,
    pub shared: SystemAccess,
}

pub(crate) fn accesses<M: Component>(
    world: &mut World,
    parameters: impl Parameters,
) -> Vec<Access> {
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
                 machine's own entity; give the second a filter `Without<T>`, where `T` is `{machine}` \
                 or a component that is a parameter too, or drop the first and look up the machine's \
                 `Entity` in the second",
                own.text
            );
        }
    }
}
