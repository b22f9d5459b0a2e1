//! Components that an entity has while a state is active.
//!
//! Markers are worked out from the machines as they are, never from their transitions. So they are
//! right after a scene or a rollback has replaced a machine too.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use fsm_runtime::{InnerVisitor, Machine, StateId};

use crate::MachineComponent;

/// A state of any machine: the type of its id, and its index.
type State = (TypeId, usize);

fn state_of<Id: StateId>(id: Id) -> State {
    (TypeId::of::<Id>(), id.index())
}

/// The app's markers, and its machines.
#[derive(Resource, Default)]
pub(crate) struct Markers {
    markers: Vec<Marker>,
    machines: Vec<(TypeId, HasActive)>,
}

/// Whether an entity has a machine of one type in which one of these states is active.
type HasActive = fn(EntityRef, &[State]) -> bool;

struct Marker {
    component: TypeId,
    states: Vec<State>,
    set: fn(EntityWorldMut, bool),
}

impl Markers {
    /// Returns whether the machine is new.
    pub fn add_machine<M: MachineComponent>(&mut self) -> bool {
        let is_new = self.machines.iter().all(|(known, _)| *known != TypeId::of::<M>());
        self.machines.push((TypeId::of::<M>(), |entity, states| {
            entity.get::<M>().is_some_and(|machine| has_active(machine, states))
        }));
        is_new
    }

    pub fn add<C: Component + Default>(&mut self, state: impl StateId) {
        let (component, state) = (TypeId::of::<C>(), state_of(state));
        match self.markers.iter_mut().find(|marker| marker.component == component) {
            Some(marker) => marker.states.push(state),
            None => self.markers.push(Marker { component, states: vec![state], set: set::<C> }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.markers.is_empty()
    }
}

fn set<C: Component + Default>(mut entity: EntityWorldMut, is_wanted: bool) {
    if is_wanted {
        entity.insert(C::default());
    } else {
        entity.remove::<C>();
    }
}

fn has_active<M: Machine>(machine: &M, states: &[State]) -> bool {
    struct Search<'a> {
        states: &'a [State],
        is_found: bool,
    }
    impl InnerVisitor for Search<'_> {
        fn visit<M: Machine>(&mut self, _state: usize, inner: &M) {
            self.is_found |= has_active(inner, self.states);
        }
    }

    if machine.is_interrupted() {
        return false;
    }
    let is_active =
        |&(id, index): &State| id == TypeId::of::<M::Id>() && machine.is_in(M::Id::ALL[index]);
    let mut search = Search { states, is_found: states.iter().any(is_active) };
    machine.visit_inner(&mut search);
    search.is_found
}

/// Removes the markers that the entity should not have, and then inserts those that it lacks.
pub(crate) fn refresh(world: &mut World, entity: Entity) {
    let count = world.resource::<Markers>().markers.len();
    for is_wanted in [false, true] {
        for position in 0..count {
            // Observers of the last marker may have changed the machines, or despawned the entity.
            let Ok(components) = world.get_entity(entity) else {
                return;
            };
            let Markers { markers, machines } = world.resource();
            let Marker { component, states, set } = &markers[position];
            if components.contains_type_id(*component) != is_wanted
                && machines.iter().any(|(_, has_active)| has_active(components, states))
                    == is_wanted
            {
                let set = *set;
                set(world.entity_mut(entity), is_wanted);
            }
        }
    }
}

/// For a machine that a system has written to, as in a rollback.
pub(crate) fn refresh_changed<M: Component>(
    changed: Query<Entity, Changed<M>>,
    markers: Res<Markers>,
    mut commands: Commands,
) {
    if !markers.is_empty() {
        for entity in &changed {
            commands.queue(move |world: &mut World| refresh(world, entity));
        }
    }
}
