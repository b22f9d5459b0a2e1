//! Stops a machine that is removed or despawned, while its entity still has all its components.

use bevy_ecs::prelude::*;
use bevy_ecs::system::StaticSystemParam;

use super::labels::Labels;
use super::report::Report;
use super::{Call, Caller, Runner};
use crate::MachineComponent;
use crate::parameters::Parameters;

impl<M: MachineComponent, E: 'static, P: Parameters, F: Caller<M, E, P>> Runner<M, E, P, F> {
    pub(super) fn stop_observer(self) -> Observer {
        Observer::new(
            move |removal: On<Remove<M>>,
                  mut commands: Commands,
                  mut machines: Query<(&mut M, P::Own)>,
                  labels: Labels,
                  shared: StaticSystemParam<P::Unchecked>| {
                const TASK: &str = "run its `exit` hooks";
                let mut report = Report::new::<M>(&labels);
                match machines.get_mut(removal.entity) {
                    Ok((machine, _)) if machine.is_interrupted() => {}
                    Ok((mut machine, mut own)) => {
                        if let Some(mut shared) = self.check(shared, &mut commands, TASK) {
                            report.run(&removal.entity, || {
                                (self.call)(Call::Stop(&mut machine), &mut own, &mut shared)
                            });
                        }
                    }
                    Err(error) => self.report_missing(&mut commands, TASK, error),
                }
                // Whatever became of the hooks, the entity loses its markers.
                report.note_change(removal.entity);
                report.send(&mut commands);
            },
        )
    }
}
