//! A look inside a machine of any type.

use alloc::vec::Vec;
use core::time::Duration;

use crate::{Chart, InnerVisitor, Machine, StateId};

/// What a machine is doing, for a debugger that does not know its type.
///
/// ```
/// use std::time::Duration;
/// use fsm_runtime::{Inspection, fsm};
///
/// fsm! {
///     machine Lamp { states { On { Bright, accept Dim } } transitions { Bright + after(5s) => Dim; } }
/// }
///
/// let lamp = Inspection::of(&Lamp::start());
/// assert_eq!(lamp.active_names(), ["On", "Bright"]);
/// assert_eq!(lamp.timers, [(0, Duration::from_secs(5))]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// Its states and rows.
    pub chart: &'static Chart,
    /// The position in [`Chart::states`] of each active state.
    pub active: Vec<usize>,
    /// Each running timer: the position of its row in [`Chart::rows`], and the time left.
    pub timers: Vec<(usize, Duration)>,
    /// The position in [`Chart::states`] of each state that `push` has paused.
    pub paused: Vec<usize>,
    /// The inner machine of each active state that holds one, with that state's position.
    pub inner: Vec<(usize, Inspection)>,
}

impl Inspection {
    /// The machine as it is now.
    pub fn of<M: Machine>(machine: &M) -> Self {
        let mut inner = InnerMachines(Vec::new());
        machine.visit_inner(&mut inner);
        Self {
            chart: M::CHART,
            active: machine.active().map(StateId::index).collect(),
            timers: machine.timers().collect(),
            paused: machine.paused().map(StateId::index).collect(),
            inner: inner.0,
        }
    }

    /// The names of the active states, in the order of declaration.
    pub fn active_names(&self) -> Vec<&'static str> {
        self.active.iter().map(|&state| self.chart.states[state].name).collect()
    }
}

struct InnerMachines(Vec<(usize, Inspection)>);

impl InnerVisitor for InnerMachines {
    fn visit<M: Machine>(&mut self, state: usize, inner: &M) {
        self.0.push((state, Inspection::of(inner)));
    }
}
