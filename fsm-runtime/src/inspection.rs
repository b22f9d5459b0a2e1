//! A look inside a machine of any type.

use alloc::vec::Vec;
use core::time::Duration;

use crate::{Chart, Machine, StateId};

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
pub struct Inspection {
    /// Its states and rows.
    pub chart: &'static Chart,
    /// The position in [`Chart::states`] of each active state.
    pub active: Vec<usize>,
    /// Each running timer: the position of its row in [`Chart::rows`], and the time left.
    pub timers: Vec<(usize, Duration)>,
}

impl Inspection {
    /// The machine as it is now.
    pub fn of<M: Machine>(machine: &M) -> Self {
        Self {
            chart: M::CHART,
            active: machine.active().map(StateId::index).collect(),
            timers: machine.timers().collect(),
        }
    }

    /// The names of the active states, in the order of declaration.
    pub fn active_names(&self) -> Vec<&'static str> {
        self.active.iter().map(|&state| self.chart.states[state].name).collect()
    }
}
