//! Gives an event to the machines of one type.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::system::StaticSystemParam;

use super::labels::Labels;
use super::report::Report;
use super::start::start;
use super::{Call, Caller, Runner};
use crate::events::Copies;
use crate::parameters::Parameters;
use crate::{MachineComponent, Start};

#[derive(Event)]
struct HandleEvent<M: MachineComponent, E: Send + Sync + 'static> {
    entities: Vec<Entity>,
    event: Copies<E>,
    machine: PhantomData<M>,
}

pub(super) fn deliver<M: MachineComponent, E: Send + Sync + 'static>(
    world: &mut World,
    target: Option<Entity>,
    event: &Copies<E>,
) {
    let mut entities = match target {
        Some(entity) => vec![entity],
        None => {
            world.query_filtered::<Entity, Or<(With<M>, With<Start<M>>)>>().iter(world).collect()
        }
    };
    start::<M>(world, &entities);
    entities.retain(|&entity| {
        world.get_entity(entity).is_ok_and(|it| it.contains::<M>() || it.contains::<Start<M>>())
    });
    if !entities.is_empty() {
        world.trigger(HandleEvent::<M, E> {
            entities,
            event: event.duplicate(),
            machine: PhantomData,
        });
        world.flush();
    }
}

impl<M: MachineComponent, E: Send + Sync + 'static, P: Parameters, F: Caller<M, E, P>>
    Runner<M, E, P, F>
{
    pub(super) fn event_observer(self) -> Observer {
        Observer::new(
            move |request: On<HandleEvent<M, E>>,
                  mut commands: Commands,
                  mut machines: Query<(&mut M, P::Own)>,
                  labels: Labels,
                  shared: StaticSystemParam<P::Unchecked>| {
                const TASK: &str = "handle an event";
                let Some(mut shared) = self.check(shared, &mut commands, TASK) else {
                    return;
                };
                let mut report = Report::new::<M>(&labels);
                for &entity in &request.entities {
                    match machines.get_mut(entity) {
                        Ok((machine, _)) if machine.is_interrupted() => {
                            report.note_error(
                                entity,
                                "a panic has interrupted it, so it takes no events".into(),
                            );
                        }
                        Ok((mut machine, mut own)) => {
                            let call = Call::Handle(
                                machine.bypass_change_detection(),
                                request.event.next(),
                            );
                            if report.run(&entity, || (self.call)(call, &mut own, &mut shared)) {
                                machine.set_changed();
                            }
                        }
                        Err(error) => self.report_missing(&mut commands, TASK, error),
                    }
                }
                report.send(&mut commands);
            },
        )
    }
}
