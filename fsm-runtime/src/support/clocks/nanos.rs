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
        self.is_clear(dt.subsec_nanos() as u64, dt.as_secs() > 0)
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

    /// Takes from the nanoseconds that are `left` the piece up to the next deadline, and lets it pass.
    #[inline(always)]
    pub fn cut(&mut self, left: &mut u128) -> u128 {
        self.cut_before(left, NEVER)
    }

    /// [`cut`](Self::cut), stopping at an inner machine's deadline too.
    #[inline(always)]
    pub fn cut_before(&mut self, left: &mut u128, inner: u64) -> u128 {
        let most = self.longest_piece(inner);
        let (piece, count);
        if *left <= u64::MAX as u128 {
            count = if most < *left as u64 { most } else { *left as u64 };
            (piece, *left) = (count as u128, (*left as u64 - count) as u128);
        } else {
            core::hint::cold_path();
            // No deadline lies beyond the longest time.
            (piece, count) =
                if most <= Self::LONGEST { (most as u128, most) } else { (*left, Self::LONGEST) };
            *left -= piece;
        }
        self.advance_piece(count);
        piece
    }

    /// The piece that [`cut`](Self::cut) would take.
    #[inline(always)]
    pub fn next_piece(mut self, mut left: u128) -> u128 {
        if TIMERS == 0 { left } else { self.cut(&mut left) }
    }

    /// Lets no more than the [next piece](Self::next_piece) pass.
    #[inline(always)]
    pub fn pass_piece(&mut self, nanos: u128) {
        self.advance_piece(if nanos < Self::LONGEST as u128 {
            nanos as u64
        } else {
            Self::LONGEST
        });
    }
}

/// The length of a piece.
#[inline(always)]
pub fn duration_of_nanos(nanos: u128) -> Duration {
    if nanos > u64::MAX as u128 {
        core::hint::cold_path();
        return Duration::from_nanos_u128(nanos);
    }
    Duration::from_nanos(nanos as u64)
}
