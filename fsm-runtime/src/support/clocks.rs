//! The timers and stopwatches of one machine.

use core::ops::Range;
use core::time::Duration;

use crate::Wake;

/// A slot that no active state uses, or whose `after` is spent.
const OFF: u64 = u64::MAX;
/// A timer that a loaded save lacked. Its length needs the context, so it starts at the next call.
const UNSTARTED: u64 = OFF - 1;
/// The longest time that a clock tells apart, about 584 years.
const LONGEST: u64 = OFF - 2;

/// Whole nanoseconds, in slots that states which exclude each other share.
///
/// Free slots are always `OFF`, so equal machines have equal clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clocks<const TIMERS: usize, const WATCHES: usize> {
    /// Time left.
    timers: [u64; TIMERS],
    /// Time since entry, for `elapsed!()`.
    watches: [u64; WATCHES],
}

#[inline]
const fn nanos(time: Duration) -> u64 {
    const SECOND: u64 = 1_000_000_000;
    // Every frame comes through here, and need not pay for 128 bits.
    if time.as_secs() < LONGEST / SECOND {
        return time.as_secs() * SECOND + time.subsec_nanos() as u64;
    }
    core::hint::cold_path();
    let nanos = time.as_nanos();
    if nanos < LONGEST as u128 { nanos as u64 } else { LONGEST }
}

impl<const TIMERS: usize, const WATCHES: usize> Clocks<TIMERS, WATCHES> {
    /// Nothing is running.
    pub const STOPPED: Self = Self { timers: [OFF; TIMERS], watches: [OFF; WATCHES] };

    /// Starts a timer, or starts it again.
    #[inline]
    pub const fn start(&mut self, timer: usize, length: Duration) {
        self.timers[timer] = nanos(length);
    }

    /// Marks a timer that is to start at the next call.
    pub fn postpone(&mut self, timer: usize) {
        self.timers[timer] = UNSTARTED;
    }

    /// Ends an `after` that has fired.
    #[inline]
    pub fn spend(&mut self, timer: usize) {
        self.timers[timer] = OFF;
    }

    /// Starts a stopwatch.
    #[inline]
    pub const fn watch(&mut self, watch: usize, elapsed: Duration) {
        self.watches[watch] = nanos(elapsed);
    }

    /// Frees the slots of exited states.
    #[inline]
    pub fn clear(&mut self, timers: Range<usize>, watches: Range<usize>) {
        self.timers[timers].fill(OFF);
        self.watches[watches].fill(OFF);
    }

    /// The reading of a stopwatch.
    #[inline]
    pub fn elapsed(&self, watch: usize) -> Duration {
        Duration::from_nanos(self.watches[watch])
    }

    /// The time left on a timer, if it is running.
    pub fn left(&self, timer: usize) -> Option<Duration> {
        let left = self.timers[timer];
        (left <= LONGEST).then(|| Duration::from_nanos(left))
    }

    /// Whether a timer has run out.
    #[inline]
    pub fn is_due(&self, timer: usize) -> bool {
        self.timers[timer] == 0
    }

    /// Whether any timer has run out.
    #[inline]
    pub fn any_due(&self) -> bool {
        self.earliest() == 0
    }

    /// Whether a timer waits for the next call to start.
    #[inline]
    pub fn is_postponed(&self, timer: usize) -> bool {
        self.timers[timer] == UNSTARTED
    }

    /// Whether any timer waits for the next call to start.
    #[inline]
    pub fn any_postponed(&self) -> bool {
        (0..TIMERS).any(|timer| self.is_postponed(timer))
    }

    /// Ends due timers that no active state owns, as a panic in a transition may leave them.
    #[cold]
    pub fn spend_due(&mut self) {
        for left in self.timers.iter_mut().filter(|left| **left == 0) {
            *left = OFF;
        }
    }

    /// Lets time pass. Timers stop at zero.
    #[inline]
    pub fn advance(&mut self, dt: Duration) {
        self.advance_nanos(nanos(dt));
    }

    #[inline]
    fn advance_nanos(&mut self, dt: u64) {
        for left in self.timers.iter_mut().filter(|left| **left <= LONGEST) {
            *left = left.saturating_sub(dt);
        }
        self.advance_watches(dt);
    }

    /// Lets time pass if no timer falls due in it or has yet to start, and says whether it did.
    #[inline]
    pub fn advance_short_of_deadlines(&mut self, dt: Duration) -> bool {
        let dt = nanos(dt);
        let is_clear = self.timers.iter().all(|&left| dt < left && left != UNSTARTED);
        if is_clear {
            for left in &mut self.timers {
                *left -= if *left == OFF { 0 } else { dt };
            }
            self.advance_watches(dt);
        }
        is_clear
    }

    #[inline]
    fn advance_watches(&mut self, dt: u64) {
        for elapsed in self.watches.iter_mut().filter(|elapsed| **elapsed != OFF) {
            *elapsed = elapsed.saturating_add(dt).min(LONGEST);
        }
    }

    /// Takes from `dt` the piece up to the next deadline, and lets it pass.
    #[inline]
    pub fn cut(&mut self, dt: &mut Duration) -> Duration {
        let (whole, deadline) = (nanos(*dt), self.earliest());
        self.advance_nanos(whole.min(deadline));
        if whole <= deadline {
            return core::mem::take(dt);
        }
        let piece = Duration::from_nanos(deadline);
        *dt -= piece;
        piece
    }

    /// When the timers next need an `update`.
    #[inline]
    pub fn next_wake(&self) -> Wake {
        match self.earliest() {
            OFF => Wake::Never,
            _ if self.any_postponed() => Wake::After(Duration::ZERO),
            left => Wake::After(Duration::from_nanos(left)),
        }
    }

    #[inline]
    fn earliest(&self) -> u64 {
        self.timers.iter().copied().fold(OFF, u64::min)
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
        let mut dt = 3 * SECOND;
        assert_eq!(clocks.cut(&mut dt), 2 * SECOND);
        assert_eq!((dt, clocks.elapsed(0)), (SECOND, 2 * SECOND));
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
        clocks.advance(SECOND);
        assert!(!clocks.any_due());
        let mut dt = Duration::MAX;
        clocks.cut(&mut dt);
        assert!(clocks.any_due());
        assert_eq!(clocks.elapsed(0), Duration::from_nanos(LONGEST));
    }
}
