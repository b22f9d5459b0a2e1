//! Clocks that are given `Duration`s, and count nanoseconds.

use core::time::Duration;

use super::{Counters, NEVER};

const SECOND: u64 = 1_000_000_000;

impl<const TICK: u64, const TIMERS: usize, const WATCHES: usize>
    Counters<u64, TICK, TIMERS, WATCHES>
{
    #[inline(always)]
    pub(super) const fn count_of(time: Duration) -> u64 {
        // Nearly all times are short, and need not pay for 128 bits.
        if time.as_secs() < Self::LONGEST / SECOND {
            return time.as_secs() * SECOND + time.subsec_nanos() as u64;
        }
        core::hint::cold_path();
        let nanos = time.as_nanos();
        if nanos < Self::LONGEST as u128 { nanos as u64 } else { Self::LONGEST }
    }

    #[inline(always)]
    pub(super) const fn duration_of(count: u64) -> Duration {
        Duration::from_nanos(count)
    }

    /// Lets time pass, and runs nothing.
    #[inline]
    pub fn skip(&mut self, dt: Duration) {
        if self.is_quiet(dt) { self.pass_quietly(dt) } else { self.advance(Self::count_of(dt)) }
    }

    /// Whether `dt` is a frame in which no timer needs anything. A frame is shorter than a second,
    /// which spares it all arithmetic on seconds.
    #[inline(always)]
    pub fn is_quiet(&self, dt: Duration) -> bool {
        dt.as_secs() == 0 && self.is_clear(dt.subsec_nanos() as u64)
    }

    /// Lets a [quiet](Self::is_quiet) frame pass.
    #[inline(always)]
    pub fn pass_quietly(&mut self, dt: Duration) {
        self.advance_clear(dt.subsec_nanos() as u64);
    }

    /// Whether `dt` is longer than a frame, or some timer needs something in it.
    #[inline(always)]
    pub fn may_be_due(&self, dt: Duration) -> bool {
        !self.is_quiet(dt)
    }

    /// Lets `dt` pass in a machine without timers.
    #[inline(always)]
    pub fn pass(&mut self, dt: Duration) {
        self.advance_watches(Self::count_of(dt));
    }

    /// Takes from the time that is `left` the piece up to the next deadline, and lets it pass.
    #[inline(always)]
    pub fn cut(&mut self, left: &mut Duration) -> Duration {
        self.cut_before(left, NEVER)
    }

    /// [`cut`](Self::cut), stopping at an inner machine's deadline too.
    #[inline(always)]
    pub fn cut_before(&mut self, left: &mut Duration, inner: u64) -> Duration {
        if left.as_secs() > 0 {
            let piece = self.cut_long(*left, inner);
            *left = left.saturating_sub(piece);
            return piece;
        }
        let nanos = left.subsec_nanos();
        // The `min` shows the compiler that neither time has seconds.
        let piece = nanos.min(self.advance_at_most(inner.min(nanos as u64)) as u32);
        *left = Duration::new(0, nanos - piece);
        Duration::new(0, piece)
    }

    #[cold]
    fn cut_long(&mut self, left: Duration, inner: u64) -> Duration {
        let whole = Self::count_of(left);
        let has_deadline = self.deadline().min(inner) < whole;
        let piece = self.advance_at_most(inner.min(whole));
        if has_deadline { Duration::from_nanos(piece) } else { left }
    }
}
