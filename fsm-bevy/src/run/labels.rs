//! Tells a recording whose machine takes each step, and when.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use fsm_runtime::{Label, Timestamp, label, timestamp};

/// The first `Name` of each entity. A query for it could conflict with a machine's parameters.
#[derive(Resource, Default)]
struct Names(EntityHashMap<String>);

#[derive(SystemParam)]
pub struct Labels<'w> {
    names: Res<'w, Names>,
    time: Option<Res<'w, Time>>,
}

impl Labels<'_> {
    pub fn init(world: &mut World) {
        if world.contains_resource::<Names>() {
            return;
        }
        let mut named = world.query::<(Entity, &Name)>();
        let names = named.iter(world).map(|(entity, name)| (entity, name.to_string())).collect();
        world.insert_resource(Names(names));
        world.add_observer(|add: On<Add<Name>>, named: Query<&Name>, mut names: ResMut<Names>| {
            if let Ok(name) = named.get(add.entity) {
                names.0.entry(add.entity).or_insert_with(|| name.to_string());
            }
        });
    }

    pub fn timestamp(&self) -> Option<Timestamp> {
        self.time.as_ref().map(|time| timestamp(|| time.elapsed()))
    }

    pub fn label(&self, entity: Entity) -> Label {
        match self.names.0.get(&entity) {
            Some(name) => label(format_args!("{name} ({entity})")),
            None => label(format_args!("entity {entity}")),
        }
    }
}
