//! One agent, awake or asleep, and what the crowd asks of its machine.

use core::mem;
use core::time::Duration;

use crate::label::AgentName;
use crate::{Machine, StateId};

/// When a sleeper without a timer is due. The crowd's clock stays below it.
pub(super) const NEVER: u64 = crate::__private::NEVER;

/// A machine and its data, with what the crowd needs to move them.
#[derive(Clone)]
pub(super) struct Agent<M, D> {
    pub machine: M,
    pub data: D,
    /// The index of its id.
    pub slot: u32,
    /// The leaf state under which the agent is counted.
    pub leaf: u32,
    pub name: AgentName,
}

impl<M, D> Agent<M, D> {
    pub fn new(machine: M, data: D, slot: u32) -> Self {
        Self { machine, data, slot, leaf: NO_LEAF, name: AgentName::new::<M>(slot) }
    }
}

/// The leaf of a machine that has no active state to count.
const NO_LEAF: u32 = u32::MAX;

/// An agent whose clocks may be behind the crowd's.
#[derive(Clone)]
pub(super) struct Sleeper<M, D> {
    pub agent: Agent<M, D>,
    /// The time on the crowd's clock that the machine's clocks have reached.
    pub since: u64,
}

impl<M: Machine, D> Sleeper<M, D> {
    #[inline]
    pub fn due(&self) -> u64 {
        Status::of(&self.agent.machine).due(self.since)
    }

    /// Moves the machine's clocks to `now`, unless it has missed a frame in which it had work. Then
    /// the next frame gives it that time.
    #[inline]
    pub fn catch_up(&mut self, now: u64) {
        if self.due() > now {
            self.skip_to(now);
        }
    }

    #[inline]
    pub fn skip_to(&mut self, now: u64) {
        let slept = now - mem::replace(&mut self.since, now);
        if is_running(&self.agent.machine) {
            let _label = self.agent.name.label();
            self.agent.machine.skip(Duration::from_nanos(slept));
        }
    }
}

/// All that the crowd needs to know of a machine to file it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Status {
    pub leaf: u32,
    /// It has work in every frame.
    pub is_busy: bool,
    /// The nanoseconds until it has work, or `NEVER`. A `Wake` would cost a division each way.
    pub wait: u64,
}

impl Status {
    #[inline]
    pub fn of<M: Machine>(machine: &M) -> Self {
        const {
            let states = M::CHART.states.len();
            assert!(states <= 1 << 16, "a crowd's machine has at most 65,536 states");
        }
        if !is_running(machine) {
            return Self { leaf: NO_LEAF, is_busy: false, wait: NEVER };
        }
        let leaf = machine.leaf().index() as u32;
        let is_busy = machine.__is_busy() && !machine.__has_finished();
        Self { leaf, is_busy, wait: if is_busy { 0 } else { machine.__deadline() } }
    }

    /// When the machine needs an update, if its clocks have reached `since`. A wait beyond the
    /// clock's end is worked out again when the clock is wound back.
    #[inline]
    pub fn due(self, since: u64) -> u64 {
        since.saturating_add(self.wait)
    }
}

/// Whether the machine has active states, and may be asked about them.
#[inline]
pub(super) fn is_running<M: Machine>(machine: &M) -> bool {
    !machine.is_interrupted() && !machine.is_stopped()
}
