use core::time::Duration;

/// When a machine's `update` next has work to do.
///
/// The variants are ordered by urgency, so `a.min(b)` is the wake of two machines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wake {
    /// An active state has an `update` hook or a condition to poll.
    EveryFrame,
    /// Only timers are running, and the first is due after this long.
    After(Duration),
    /// Nothing happens until an event arrives.
    Never,
}
