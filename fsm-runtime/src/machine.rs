//! What generic code can ask of any machine. `fsm!` implements these traits.

use core::error::Error;
use core::fmt::{self, Debug, Display};
use core::hash::Hash;
use core::str::FromStr;
use core::time::Duration;

use crate::{Chart, Wake};

/// The fieldless enum of a machine's states, such as `ButlerId`.
pub trait StateId:
    Copy + Ord + Hash + Debug + Display + FromStr<Err = UnknownState> + Send + Sync + 'static
{
    /// Every state, in the order of declaration.
    const ALL: &'static [Self];

    /// The state's name as written.
    fn name(self) -> &'static str;

    /// The state's position in [`ALL`](Self::ALL) and in [`Chart::states`].
    fn index(self) -> usize;
}

/// The part of a machine that needs no context.
///
/// Calls that run user code (`start`, `handle`, `update`) take each machine's own parameters, so
/// generic code receives them as closures.
pub trait Machine {
    /// The enum of this machine's states.
    type Id: StateId;

    /// The states and rows as static data.
    const CHART: &'static Chart;

    /// Whether the state is active.
    fn is_in(&self, id: Self::Id) -> bool;

    /// The first active state that has no children.
    fn leaf(&self) -> Self::Id;

    /// Every active state, parents included, in the order of declaration.
    fn active(&self) -> impl Iterator<Item = Self::Id>;

    /// Whether the machine is in a top-level `final` state.
    fn is_finished(&self) -> bool;

    /// Whether a panic or a dropped future left a step half done. If so, the other calls panic.
    fn is_interrupted(&self) -> bool;

    /// When `update` next has work.
    fn next_wake(&self) -> Wake;

    /// Moves the clocks forward and runs nothing.
    ///
    /// This equals `update(dt)` for any `dt` that ends before [`next_wake`](Self::next_wake). A
    /// timer that falls due in a longer `dt` fires at the start of the next `update`.
    fn skip(&mut self, dt: Duration);

    /// Each running timer: the position of its row in [`Chart::rows`], and the time left.
    fn timers(&self) -> impl Iterator<Item = (usize, Duration)>;
}

/// A machine that is nothing but its configuration, so that a number can stand for it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is more than its configuration",
    note = "only a machine without fields, timers, history, deferral, conditions or update hooks can be stored as a number"
)]
pub trait Enumerable: Machine + Sized {
    /// How many configurations there are, reachable or not.
    const COUNT: usize;

    /// This configuration's number, below [`COUNT`](Self::COUNT). It changes when states are
    /// added or reordered, so store names instead.
    fn to_index(&self) -> usize;

    /// The machine in the configuration with this number. Runs no hook.
    fn from_index(index: usize) -> Option<Self>;
}

/// The error of parsing a [`StateId`] from a name that no state has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownState {
    /// The machine that was asked.
    pub machine: &'static str,
}

impl Display for UnknownState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` has no state of that name", self.machine)
    }
}

impl Error for UnknownState {}
