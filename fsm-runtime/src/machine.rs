//! What generic code can ask of any machine.

use core::time::Duration;

use crate::__private::NEVER;
use crate::{Chart, StateId, Wake};

/// The calls of a machine that need no context. [`Run`](crate::Run) has those that run its code.
///
/// `fsm!` implements this for every machine.
///
/// Every call but [`is_interrupted`](Self::is_interrupted) panics if the machine was interrupted.
pub trait Machine {
    /// The enum of this machine's states.
    type Id: StateId;

    /// The states and rows as static data.
    const CHART: &'static Chart;

    /// The length of a tick, if the machine has `#[fsm(tick = …)]`.
    const TICK: Option<Duration> = None;

    /// Whether the state is active.
    #[inline]
    fn is_in(&self, id: Self::Id) -> bool {
        !self.is_stopped() && self.leaf() == id
    }

    /// The first active state that has no children.
    ///
    /// # Panics
    ///
    /// If the machine was stopped.
    fn leaf(&self) -> Self::Id;

    /// Every active state, parents included, in the order of declaration.
    fn active(&self) -> impl Iterator<Item = Self::Id>;

    /// Every state that `push` has paused, with its descendants, in the order of declaration.
    fn paused(&self) -> impl Iterator<Item = Self::Id> {
        core::iter::empty()
    }

    /// Shows the visitor the inner machine of each active state.
    fn visit_inner(&self, _visitor: &mut impl InnerVisitor) {}

    /// Whether the machine is in a top-level `final` state.
    #[inline(always)]
    fn is_finished(&self) -> bool {
        panic_if_interrupted(self);
        self.__has_finished()
    }

    /// Whether the machine is in an accepting state.
    #[inline]
    fn is_accepting(&self) -> bool {
        panic_if_interrupted(self);
        false
    }

    /// Whether `stop_mut` has stopped the machine, so that it is in no state.
    fn is_stopped(&self) -> bool;

    /// Whether a panic or a dropped future left a step half done.
    fn is_interrupted(&self) -> bool;

    /// When `update` next has work.
    #[inline]
    fn next_wake(&self) -> Wake {
        if self.is_stopped() || self.__has_finished() {
            Wake::Never
        } else if self.__is_busy() {
            Wake::EveryFrame
        } else {
            match self.__deadline() {
                NEVER => Wake::Never,
                nanos => Wake::After(Duration::from_nanos(nanos)),
            }
        }
    }

    /// Moves the clocks forward and runs nothing.
    ///
    /// This equals `update(dt)` for any `dt` that ends before [`next_wake`](Self::next_wake). A
    /// timer that falls due in a longer `dt` fires at the start of the next `update`.
    #[inline]
    fn skip(&mut self, dt: Duration) {
        crate::__private::trace::skip::<Self>(dt);
    }

    /// Does [`skip`](Self::skip) and returns `true` if `update(dt)` would run nothing. After `false`,
    /// call `update`. So a driver need not fetch the context of a machine that only waits.
    #[inline(always)]
    fn try_skip(&mut self, dt: Duration) -> bool {
        self.is_stopped() || self.__has_finished() || self.__pass_idly(dt)
    }

    /// Each running timer: the position of its row in [`Chart::rows`], and the time left.
    fn timers(&self) -> impl Iterator<Item = (usize, Duration)> {
        let rows = if self.is_finished() { &[] } else { Self::CHART.rows };
        rows.iter().filter_map(|row| {
            let left = self.__time_left(row.clock?)?;
            let is_active = row.source.is_none_or(|source| self.is_in(Self::Id::ALL[source]));
            is_active.then_some((row.index, left))
        })
    }

    // The rest is for generated code, which overrides what a machine needs.

    /// Whether `start` needs only the context.
    #[doc(hidden)]
    const __STARTS_ALONE: bool = true;

    /// Whether the machine has `can`.
    #[doc(hidden)]
    const __HAS_CAN: bool = false;

    /// Whether a step can go on after the row that takes its event.
    #[doc(hidden)]
    const __SETTLES: bool = false;

    /// Whether the machine was neither stopped nor interrupted.
    #[doc(hidden)]
    fn __is_running(&self) -> bool;

    /// Shows each active state. This form serves machines without regions.
    #[doc(hidden)]
    #[inline]
    fn __visit_active(&self, mut visit: impl FnMut(Self::Id)) {
        if !self.is_stopped() {
            visit(self.leaf());
            Self::CHART
                .ancestors(self.leaf().index())
                .for_each(|state| visit(Self::Id::ALL[state]));
        }
    }

    /// [`is_finished`](Self::is_finished) for a machine that cannot have been interrupted.
    #[doc(hidden)]
    #[inline(always)]
    fn __has_finished(&self) -> bool {
        false
    }

    /// Whether a running machine has an `update` hook, or a condition to poll.
    #[doc(hidden)]
    #[inline(always)]
    fn __is_busy(&self) -> bool {
        false
    }

    /// The nanoseconds until a timer of the machine, or of one inside it, is due, or else `NEVER`.
    #[doc(hidden)]
    #[inline(always)]
    fn __deadline(&self) -> u64 {
        NEVER
    }

    /// False only if [`__deadline`](Self::__deadline) lies beyond `dt`, and cheaper to ask.
    #[doc(hidden)]
    #[inline(always)]
    fn __may_be_due(&self, _dt: Duration) -> bool {
        false
    }

    /// [`try_skip`](Self::try_skip) for a machine that is running and has not finished.
    #[doc(hidden)]
    #[inline(always)]
    fn __pass_idly(&mut self, dt: Duration) -> bool {
        let is_idle = !self.__is_busy();
        if is_idle {
            self.skip(dt);
        }
        is_idle
    }

    // Each of the next four makes the call of that name on the inner machines of the active states.

    #[doc(hidden)]
    #[inline(always)]
    fn __inner_deadline(&self) -> u64 {
        NEVER
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __inner_may_be_due(&self, _dt: Duration) -> bool {
        false
    }

    #[doc(hidden)]
    #[inline(always)]
    fn __skip_inner(&mut self, _dt: Duration) {}

    #[doc(hidden)]
    #[inline(always)]
    fn __unpark_inner(&mut self) {}

    /// The time left in a slot of the clocks.
    #[doc(hidden)]
    fn __time_left(&self, _slot: usize) -> Option<Duration> {
        None
    }

    /// Ends a frame, so that timers which were due twice at one instant fire in the next.
    #[doc(hidden)]
    #[inline(always)]
    fn __unpark(&mut self) {}

    /// Stops every timer and stopwatch.
    #[doc(hidden)]
    #[inline(always)]
    fn __clear_clocks(&mut self) {}

    /// Leaves the machine in no state, and runs no hook.
    #[doc(hidden)]
    fn __halt(&mut self);

    /// Marks the machine as interrupted.
    #[doc(hidden)]
    fn __interrupt(&mut self);
}

/// Asking whether a machine is stopped is what makes an interrupted one panic.
#[inline(always)]
fn panic_if_interrupted(machine: &(impl Machine + ?Sized)) {
    machine.is_stopped();
}

/// What [`Machine::visit_inner`] shows the inner machines to, whatever their types.
pub trait InnerVisitor {
    /// The state at this position in [`Chart::states`] is active, and holds this machine.
    fn visit<M: Machine>(&mut self, state: usize, inner: &M);
}
