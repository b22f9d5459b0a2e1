//! What scenes need of a machine that derives `Reflect`.

use std::any::TypeId;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponentFns;
use bevy_reflect::{FromReflect, PartialReflect, ReflectMut, Reflectable};

use crate::{MachineComponent, Start};

/// Registers the machine and its `Start` as components.
pub fn register<M>(app: &mut App)
where
    M: MachineComponent + Reflectable + FromReflect,
    Start<M>: Reflectable,
{
    app.register_type::<M>().register_type::<Start<M>>();
    app.register_type_data::<Start<M>, ReflectComponent>();
    let mut registry = app.world().resource::<AppTypeRegistry>().write();
    let registration =
        registry.get_mut(TypeId::of::<M>()).expect("the machine was just registered");
    registration.insert(ReflectComponent::new(replacing::<M>()));
}

/// Makes a scene replace a machine that is already there. Bevy would merge the two, and since merging
/// never shortens a list, the machine would keep events that it has deferred since the save.
fn replacing<M: MachineComponent + Reflectable + FromReflect>() -> ReflectComponentFns {
    fn replace<M: MachineComponent + FromReflect>(
        machine: Option<Mut<M>>,
        saved: &dyn PartialReflect,
    ) {
        if let Some(mut machine) = machine
            && let Some(saved) = M::from_reflect(saved)
        {
            *machine = saved;
        }
    }
    ReflectComponentFns {
        apply: |mut entity, saved| {
            replace(entity.get_mut::<M>(), saved);
            (ReflectComponentFns::new::<M>().apply)(entity, saved);
        },
        apply_or_insert_mapped: |entity, saved, registry, mapper, mode| {
            replace(entity.get_mut::<M>(), saved);
            let usual = ReflectComponentFns::new::<M>().apply_or_insert_mapped;
            usual(entity, saved, registry, mapper, mode);
        },
        ..ReflectComponentFns::new::<M>()
    }
}

/// Remaps every `Entity` in the value, at any depth.
pub fn map_entities(value: &mut dyn PartialReflect, mapper: &mut dyn EntityMapper) {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = mapper.get_mapped(*entity);
        return;
    }
    match value.reflect_mut() {
        ReflectMut::Struct(it) => {
            map_parts(it.field_len(), it, |it, at| it.field_at_mut(at), mapper)
        }
        ReflectMut::Enum(it) => map_parts(it.field_len(), it, |it, at| it.field_at_mut(at), mapper),
        ReflectMut::Tuple(it) => map_parts(it.field_len(), it, |it, at| it.field_mut(at), mapper),
        ReflectMut::TupleStruct(it) => {
            map_parts(it.field_len(), it, |it, at| it.field_mut(at), mapper)
        }
        ReflectMut::List(it) => map_parts(it.len(), it, |it, at| it.get_mut(at), mapper),
        ReflectMut::Array(it) => map_parts(it.len(), it, |it, at| it.get_mut(at), mapper),
        ReflectMut::Map(map) => {
            for (mut key, mut value) in map.drain() {
                map_entities(&mut *key, mapper);
                map_entities(&mut *value, mapper);
                map.insert_boxed(key, value);
            }
        }
        ReflectMut::Set(set) => {
            for mut member in set.drain() {
                map_entities(&mut *member, mapper);
                set.insert_boxed(member);
            }
        }
        // Opaque values, and with a feature of `bevy_reflect`, functions.
        _ => {}
    }
}

fn map_parts<T: ?Sized>(
    count: usize,
    whole: &mut T,
    part: fn(&mut T, usize) -> Option<&mut dyn PartialReflect>,
    mapper: &mut dyn EntityMapper,
) {
    for position in 0..count {
        if let Some(part) = part(whole, position) {
            map_entities(part, mapper);
        }
    }
}
