//! The component that stands for a machine until it has started.

use std::fmt::{self, Debug};

use bevy_ecs::component::{ComponentId, Mutable, RequiredComponentsRegistrator, StorageType};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;

use crate::MachineComponent;
use crate::reflect::map_entities;

/// Asks for a machine on this entity.
///
/// Starting runs `enter` hooks, which need the world. So you spawn this component, and it is
/// replaced with the running machine when the machine's schedule next runs, or when the entity is sent an
/// event. If the entity has such a machine by then, as one loaded from a scene has, that one goes on.
///
/// It requires the components that the machine does, so that they are there when it starts.
#[derive(Reflect)]
pub struct Start<M: MachineComponent> {
    /// `None` once the machine has taken them.
    pub(crate) fields: Option<M::Fields>,
}

impl<M: MachineComponent> Start<M> {
    /// For a machine whose `start` takes values for fields: the one value, or a tuple of them.
    pub const fn with(fields: M::Fields) -> Self {
        Self { fields: Some(fields) }
    }
}

impl<M: MachineComponent<Fields = ()>> Default for Start<M> {
    fn default() -> Self {
        Self::with(())
    }
}

impl<M: MachineComponent<Fields: Clone>> Clone for Start<M> {
    fn clone(&self) -> Self {
        Self { fields: self.fields.clone() }
    }
}

impl<M: MachineComponent> Debug for Start<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Start<{}>", M::CHART.name)
    }
}

impl<M: MachineComponent> MapEntities for Start<M> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        if let Some(fields) = self.fields.as_mut().and_then(M::__reflect_fields) {
            map_entities(fields, mapper);
        }
    }
}

impl<M: MachineComponent> Component for Start<M> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn register_required_components(id: ComponentId, required: &mut RequiredComponentsRegistrator) {
        M::register_required_components(id, required);
    }

    fn map_entities<E: EntityMapper>(this: &mut Self, mapper: &mut E) {
        MapEntities::map_entities(this, mapper);
    }
}
