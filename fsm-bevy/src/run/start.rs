//! Replaces each `Start<M>` with a running machine, and takes in machines that come running.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::StaticSystemParam;

use super::labels::{IS_RECORDING, Labels, remember_name};
use super::report::Report;
use super::{Call, Caller, Runner};
use crate::markers::{self, Markers};
use crate::parameters::Parameters;
use crate::{MachineComponent, Start};

#[derive(Event)]
struct StartMachines<M: MachineComponent>(Vec<Entity>, PhantomData<M>);

pub(super) fn start_waiting<M: MachineComponent>(
    waiting: Query<Entity, With<Start<M>>>,
    mut commands: Commands,
) {
    if !waiting.is_empty() {
        let entities = Vec::from_iter(&waiting);
        commands.queue(move |world: &mut World| start::<M>(world, &entities));
    }
}

/// Starts the machines of those among the entities that wait for one.
pub(super) fn start<M: MachineComponent>(world: &mut World, entities: &[Entity]) {
    let mut waiting = Vec::new();
    for &entity in entities {
        let Some(start) = world.get::<Start<M>>(entity) else {
            continue;
        };
        if start.fields.is_some() && world.get::<M>(entity).is_none() {
            remember_name(world, entity);
            waiting.push(entity);
        } else {
            world.entity_mut(entity).remove::<Start<M>>();
        }
    }
    if !waiting.is_empty() {
        world.trigger(StartMachines::<M>(waiting, PhantomData));
        world.flush();
    }
}

/// Takes in a machine that is inserted while running, as by a scene.
pub(super) fn adopt<M: Component>(
    insert: On<Insert<M>>,
    markers: Res<Markers>,
    mut commands: Commands,
) {
    if IS_RECORDING || !markers.is_empty() {
        let entity = insert.entity;
        commands.queue(move |world: &mut World| {
            remember_name(world, entity);
            markers::refresh(world, entity);
        });
    }
}

impl<M: MachineComponent, E: 'static, P: Parameters, F: Caller<M, E, P>> Runner<M, E, P, F> {
    pub(super) fn start_observer(self) -> Observer {
        Observer::new(
            move |request: On<StartMachines<M>>,
                  mut commands: Commands,
                  mut waiting: Query<(&mut Start<M>, P::Own), Without<M>>,
                  labels: Labels,
                  shared: StaticSystemParam<P::Unchecked>| {
                let Some(mut shared) = self.check(shared, &mut commands, "start") else {
                    return;
                };
                let (mut report, mut started, mut used) =
                    (Report::new::<M>(&labels), Vec::new(), Vec::new());
                let mut missing = Vec::new();
                for &entity in &request.0 {
                    let (fields, mut own) = match waiting.get_mut(entity) {
                        Ok((mut start, own)) => (start.fields.take(), own),
                        Err(error) => {
                            missing.push(error);
                            continue;
                        }
                    };
                    let (Some(fields), mut machine) = (fields, None) else {
                        continue;
                    };
                    report.run(&entity, || {
                        (self.call)(Call::Start(fields, &mut machine), &mut own, &mut shared)
                    });
                    started.extend(machine.map(|machine| (entity, machine)));
                    used.push(entity);
                }
                // As one batch, so that every machine is in place before anything sends it an event.
                report.send_after(&mut commands, |world| _ = world.try_insert_batch(started));
                for entity in used {
                    commands.entity(entity).try_remove::<Start<M>>();
                }
                for error in missing {
                    self.report_missing(&mut commands, "start", error);
                }
            },
        )
    }
}
