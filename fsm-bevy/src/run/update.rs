//! Lets a frame's time pass.
//!
//! A first pass reads only the machines, and moves the clocks of those that wait. Parameters are
//! fetched for the rest alone. Nothing is kept beside a machine, so the component is always the
//! whole truth for scenes, rollbacks and inspectors.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{ScheduleSystem, StaticSystemParam};
use bevy_time::{Time, Virtual};
use fsm_runtime::Machine;

use super::labels::Labels;
use super::report::Report;
use super::{Call, Caller, Runner};
use crate::MachineComponent;
use crate::parameters::columns::Columns;
use crate::parameters::{Own, Parameters, Shared};

type Runnable<'w, 's, M, P> = Query<'w, 's, (Entity, &'static mut M, <P as Parameters>::Own)>;

/// All machines, and those whose entities have every component that they need.
type Machines<'w, 's, M, P> =
    ParamSet<'w, 's, (Query<'static, 'static, Entity, With<M>>, Runnable<'static, 'static, M, P>)>;

/// So many machines are sieved at a time. They are still in the cache when the busy ones run.
const BATCH: usize = 1024;

impl<M: MachineComponent, E: 'static, P: Parameters, F: Caller<M, E, P>> Runner<M, E, P, F> {
    pub(super) fn update_system(self) -> ScheduleSystem {
        let system =
            move |mut commands: Commands,
                  (time, virtual_time): (Option<Res<Time>>, Option<Res<Time<Virtual>>>),
                  mut machines: Machines<M, P>,
                  labels: Labels,
                  shared: StaticSystemParam<P::Unchecked>|
                  -> Result {
                let dt = time.ok_or("machines need the resource `Time`; add `TimePlugin`")?.delta();
                let is_paused = dt.is_zero() && virtual_time.is_some_and(|time| time.is_paused());
                if is_paused || machines.p0().is_empty() {
                    return Ok(());
                }
                let Some(mut shared) = self.check(shared, &mut commands, "update") else {
                    return Ok(());
                };

                let mut report = Report::new::<M>(&labels);
                self.update_all(dt, machines.p1(), &mut shared, &mut report);
                if machines.p0().count() != machines.p1().count() {
                    for entity in Vec::from_iter(&machines.p0()) {
                        if let Err(error) = machines.p1().get(entity) {
                            self.report_missing(&mut commands, "update", error);
                        }
                    }
                }
                report.send(&mut commands);
                Ok(())
            };
        Box::new(IntoSystem::into_system(system).with_name(format!("update {}", M::CHART.name)))
    }

    #[inline(never)]
    fn update_all(
        self,
        dt: Duration,
        mut machines: Runnable<M, P>,
        shared: &mut Shared<P>,
        report: &mut Report,
    ) {
        if <(&mut M, P::Own)>::IS_EXACT
            && let Ok(tables) = machines.contiguous_iter_mut()
        {
            for (entities, machines, own) in tables {
                let (mut machines, mut own) = (<&mut M>::table(machines), P::Own::table(own));
                for start in (0..entities.len()).step_by(BATCH) {
                    let end = entities.len().min(start + BATCH);
                    let busy = sieve(&mut machines.values[start..end], dt);
                    for (word, mut bits) in busy.into_iter().enumerate() {
                        while bits != 0 {
                            let row = start + 64 * word + bits.trailing_zeros() as usize;
                            let (machine, own) =
                                (<&mut M>::row(&mut machines, row), P::Own::row(&mut own, row));
                            self.update(dt, (&entities[row], machine, own), shared, report);
                            bits &= bits - 1;
                        }
                    }
                }
            }
        } else {
            // Components in sparse sets have no slices.
            for (entity, mut machine, own) in &mut machines {
                if is_busy(machine.bypass_change_detection(), dt) {
                    self.update(dt, (&entity, machine, own), shared, report);
                }
            }
        }
    }

    #[inline(always)]
    fn update(
        self,
        dt: Duration,
        (entity, mut machine, mut own): (&Entity, Mut<M>, Own<P>),
        shared: &mut Shared<P>,
        report: &mut Report,
    ) {
        let call = Call::Update(machine.bypass_change_detection(), dt);
        if report.run(
            entity,
            #[inline(always)]
            || (self.call)(call, &mut own, shared),
        ) {
            machine.set_changed();
        }
    }
}

/// Whether the machine needs an update. If not, its clocks have been moved.
#[inline(always)]
fn is_busy(machine: &mut impl Machine, dt: Duration) -> bool {
    !machine.is_interrupted() && !machine.try_skip(dt)
}

/// A bit for each busy machine. Which they are is random, so this has no branch on it.
#[inline(never)]
fn sieve(machines: &mut [impl Machine], dt: Duration) -> [u64; BATCH / 64] {
    let mut busy = [0; BATCH / 64];
    for (word, machines) in busy.iter_mut().zip(machines.chunks_mut(64)) {
        for (bit, machine) in machines.iter_mut().enumerate() {
            *word |= u64::from(is_busy(machine, dt)) << bit;
        }
    }
    busy
}
