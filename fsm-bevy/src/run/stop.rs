//! Stops a machine that is removed or despawned, while its entity still has all its components.

use bevy_ecs::prelude::*;
use bevy_ecs::system::StaticSystemParam;

use super::labels::Labels;
use super::report::{Report, report_failure, report_missing};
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
                  mut shared: StaticSystemParam<P::Shared>| {
                const TASK: &str = "run its `exit` hooks";
                let mut report = Report::new::<M>(&labels);
                match (machines.get_mut(removal.entity), self.parameters.failure(&shared)) {
                    (Ok((machine, _)), _) if machine.is_interrupted() => {}
                    (Ok((mut machine, mut own)), None) => {
                        report.run(removal.entity, || {
                            (self.call)(Call::Stop(&mut machine), &mut own, &mut shared)
                        });
                    }
                    (Ok(_), Some(failure)) => report_failure::<M>(&mut commands, TASK, failure),
                    (Err(error), _) => {
                        report_missing::<M>(&mut commands, TASK, self.parameters, error)
                    }
                }
                // Whatever became of the hooks, the entity loses its markers.
                report.note_change(removal.entity);
                report.send(&mut commands);
            },
        )
    }
}
