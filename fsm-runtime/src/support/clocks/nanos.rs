//! Clocks that are given `Duration`s, and count nanoseconds.

use core::time::Duration;

use super::Counters;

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
        if !self.pass_quietly(dt) {
            self.advance(Self::count_of(dt));
        }
    }

    /// Lets a frame pass if no timer needs anything in it, and says whether it did. A frame is
    /// shorter than a second, which spares it all arithmetic on seconds.
    #[inline(always)]
    pub fn pass_quietly(&mut self, dt: Duration) -> bool {
        dt.as_secs() == 0 && self.advance_if_clear(dt.subsec_nanos() as u64)
    }

    /// Whether `dt` is longer than a frame, or some timer needs something in it.
    #[inline(always)]
    pub fn may_be_due(&self, dt: Duration) -> bool {
        dt.as_secs() > 0 || !self.is_clear(dt.subsec_nanos() as u64)
    }

    /// Takes from `dt` the piece up to the next deadline, and lets it pass.
    #[inline(always)]
    pub fn cut(&mut self, dt: &mut Duration) -> Duration {
        let whole = Self::count_of(*dt);
        let Some(deadline) = self.next_count().filter(|&deadline| deadline < whole) else {
            self.advance(whole);
            return core::mem::take(dt);
        };
        self.advance(deadline);
        let piece = Duration::from_nanos(deadline);
        *dt -= piece;
        piece
    }

    /// [`cut`](Self::cut), stopping at an inner machine's deadline too.
    #[inline]
    pub fn cut_before(&mut self, dt: &mut Duration, inner: Option<Duration>) -> Duration {
        let piece = self.cut(&mut inner.map_or(*dt, |inner| inner.min(*dt)));
        *dt -= piece;
        piece
    }
}
