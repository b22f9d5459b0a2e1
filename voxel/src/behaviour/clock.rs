//! Deadlines, which count the nanoseconds for which a world has run.

use std::time::Duration;

/// The deadline of a timer that is not running.
pub(super) const NEVER: u64 = u64::MAX;
/// The deadline of a tile entity that is updated in every frame.
pub(super) const EVERY_FRAME: u64 = NEVER - 1;

/// A duration on the clock of deadlines.
#[inline]
pub(super) fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// The deadline that is `left` after `now`.
#[inline]
pub(super) fn deadline(now: u64, left: Duration) -> u64 {
    now.saturating_add(nanos(left)).min(EVERY_FRAME - 1)
}

/// The time until a deadline, unless the timer is not running.
#[inline]
pub(super) fn time_left(now: u64, deadline: u64) -> Option<Duration> {
    (deadline != NEVER).then(|| Duration::from_nanos(deadline.saturating_sub(now)))
}
