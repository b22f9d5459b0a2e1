//! Clocks as a save sees them: in nanoseconds, whatever they count in.

use core::time::Duration;

use crate::__private::Counters;

/// What a timer's clock says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It starts at the next call, or its source is neither active nor paused.
    Unstarted,
    /// It has fired, was cancelled, or has no length.
    Off,
    /// These nanoseconds are left.
    Left(u64),
}

/// The slots of the machine's clocks at which those of a stack begin.
#[derive(Clone, Copy, Debug)]
pub struct FirstSlots {
    /// The first timer.
    pub timer: usize,
    /// The first stopwatch.
    pub watch: usize,
}

impl FirstSlots {
    /// For the machine's own clocks.
    pub const ZERO: Self = Self { timer: 0, watch: 0 };
}

/// The clocks of a machine, or of one paused state.
pub trait SavedClocks {
    /// Nothing is running.
    const STOPPED: Self;

    /// Reads a timer.
    fn timer(&self, _slot: usize) -> Reading {
        Reading::Unstarted
    }

    /// Sets a timer.
    fn set_timer(&mut self, _slot: usize, _reading: Reading) {}

    /// Reads a stopwatch.
    fn stopwatch(&self, _slot: usize) -> u64 {
        0
    }

    /// Sets a stopwatch.
    fn set_stopwatch(&mut self, _slot: usize, _nanos: u64) {}
}

/// The clocks of paused states that have no slots.
impl SavedClocks for () {
    const STOPPED: Self = ();
}

macro_rules! saved_counters {
    ($($Count:ty),*) => {$(
        impl<const TICK: u64, const TIMERS: usize, const WATCHES: usize> SavedClocks
            for Counters<$Count, TICK, TIMERS, WATCHES>
        {
            const STOPPED: Self = Self::STOPPED;

            fn timer(&self, slot: usize) -> Reading {
                match self.left(slot) {
                    Some(left) => Reading::Left(nanos(left)),
                    None if self.is_postponed(slot) => Reading::Unstarted,
                    None => Reading::Off,
                }
            }

            fn set_timer(&mut self, slot: usize, reading: Reading) {
                match reading {
                    Reading::Left(left) => self.start(slot, Duration::from_nanos(left)),
                    Reading::Unstarted => self.postpone(slot),
                    Reading::Off => self.cancel(slot),
                }
            }

            fn stopwatch(&self, slot: usize) -> u64 {
                nanos(self.elapsed(slot))
            }

            fn set_stopwatch(&mut self, slot: usize, nanos: u64) {
                self.watch(slot, Duration::from_nanos(nanos));
            }
        }
    )*};
}

saved_counters!(u64, u32);

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
