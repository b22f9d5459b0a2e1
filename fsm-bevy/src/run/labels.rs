//! Tells a recording whose machine takes each step, and when.
//!
//! A build that records must play the same game as one that does not. One more resource or observer
//! would change the ids of entities and the order of queries, so both builds have the same ones.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use fsm_runtime::{Label, Timestamp, label, timestamp};

pub(super) const IS_RECORDING: bool = cfg!(feature = "record");

/// The `Name` that each entity had when its first machine came. A query for it could conflict with a
/// machine's parameters.
#[derive(Resource, Default)]
pub(super) struct Names(EntityHashMap<Option<String>>);

pub(super) fn remember_name(world: &mut World, entity: Entity) {
    if IS_RECORDING {
        let name = world.get::<Name>(entity).map(Name::to_string);
        world.resource_mut::<Names>().0.entry(entity).or_insert(name);
    }
}

#[derive(SystemParam)]
pub(super) struct Labels<'w> {
    names: Res<'w, Names>,
    time: Option<Res<'w, Time>>,
}

impl Labels<'_> {
    pub fn timestamp(&self) -> Option<Timestamp> {
        self.time.as_ref().map(|time| timestamp(|| time.elapsed()))
    }

    #[inline(always)]
    pub fn label(&self, entity: &Entity) -> Option<Label> {
        IS_RECORDING.then(|| match self.names.0.get(entity) {
            Some(Some(name)) => label(format_args!("{name} ({entity})")),
            _ => label(format_args!("entity {entity}")),
        })
    }
}
