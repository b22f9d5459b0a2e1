//! The timers and stopwatches of one machine.

mod counts;
mod nanos;
mod ticks;

use core::time::Duration;

pub use nanos::duration_of_nanos;
pub use ticks::{duration_of_ticks, whole_ticks};

/// The deadline of a machine in which no timer runs.
pub const NEVER: u64 = u64::MAX;

/// Clocks that count whole nanoseconds.
pub type Clocks<const TIMERS: usize, const WATCHES: usize> = Counters<u64, 1, TIMERS, WATCHES>;

/// Clocks that count ticks of `TICK` nanoseconds, for `#[fsm(tick = …)]`.
pub type TickClocks<const TICK: u64, const TIMERS: usize, const WATCHES: usize> =
    Counters<u32, TICK, TIMERS, WATCHES>;

/// Timers and stopwatches, in slots that states which exclude each other share.
///
/// Free slots are always off, so equal machines have equal clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub struct Counters<Count, const TICK: u64, const TIMERS: usize, const WATCHES: usize> {
    /// The time left plus `DUE`, or one of the marks around that range.
    timers: [Count; TIMERS],
    /// The time since entry, for `elapsed!()`.
    watches: [Count; WATCHES],
}

/// What a timer's length may be.
#[diagnostic::on_unimplemented(
    message = "a timer's length is a `Duration` or an `Option<Duration>`, not `{Self}`",
    label = "write a length such as `2s`, or convert this to `core::time::Duration`"
)]
pub trait Length {
    /// The length, or `None` if the timer is not to run.
    fn length(self) -> Option<Duration>;
}

#[diagnostic::do_not_recommend]
impl Length for Duration {
    #[inline(always)]
    fn length(self) -> Option<Duration> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl Length for Option<Duration> {
    #[inline(always)]
    fn length(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn cuts_at_the_earliest_deadline() {
        let mut clocks = Clocks::<3, 1>::STOPPED;
        clocks.start(0, 5 * SECOND);
        clocks.start(2, 2 * SECOND);
        clocks.watch(0, Duration::ZERO);
        let mut left = 3 * SECOND.as_nanos();
        assert_eq!(duration_of_nanos(clocks.cut(&mut left)), 2 * SECOND);
        assert_eq!((left, clocks.elapsed(0)), (SECOND.as_nanos(), 2 * SECOND));
        assert_eq!(
            [0, 1, 2].map(|timer| clocks.left(timer)),
            [Some(3 * SECOND), None, Some(Duration::ZERO)]
        );
    }

    #[test]
    fn the_longest_times_do_not_wrap() {
        let mut clocks = Clocks::<1, 1>::STOPPED;
        clocks.start(0, Duration::MAX);
        clocks.watch(0, SECOND);
        clocks.skip(SECOND);
        assert!(!clocks.any_due());
        clocks.cut(&mut Duration::MAX.as_nanos());
        assert!(clocks.any_due());
        assert!(clocks.elapsed(0) > Duration::from_hours(584 * 365 * 24));
    }

    #[test]
    fn a_length_rounds_up_to_whole_ticks() {
        let mut clocks = TickClocks::<1_000_000, 1, 0>::STOPPED;
        clocks.start(0, Duration::from_micros(2_001));
        assert_eq!(clocks.left(0), Some(Duration::from_millis(3)));
    }
}
