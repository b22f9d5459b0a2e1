use core::time::Duration;

/// When a machine's `update` next has work to do.
///
/// The variants are ordered by urgency, so `a.min(b)` is the wake of two machines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wake {
    /// An active state has an `update` hook or a condition to poll.
    EveryFrame,
    /// Only timers are running, and the first is due after this long.
    After(Duration),
    /// Nothing happens until an event arrives.
    Never,
}

impl Wake {
    /// How long a loop may sleep before it calls `update`, given the length of its frames.
    /// `None` means until the next event.
    ///
    /// ```
    /// use fsm_runtime::Wake;
    /// use std::time::Duration;
    ///
    /// let frame = Duration::from_millis(16);
    /// assert_eq!(Wake::EveryFrame.sleep_time(frame), Some(frame));
    /// assert_eq!(Wake::After(100 * frame).sleep_time(frame), Some(100 * frame));
    /// assert_eq!(Wake::Never.sleep_time(frame), None);
    /// ```
    pub const fn sleep_time(self, frame: Duration) -> Option<Duration> {
        match self {
            Self::EveryFrame => Some(frame),
            Self::After(left) => Some(left),
            Self::Never => None,
        }
    }
}
