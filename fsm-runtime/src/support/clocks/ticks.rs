//! Clocks that are given ticks, and count them in 32 bits.

use core::time::Duration;

use super::{Counters, NEVER};

/// The length of some ticks of `tick` nanoseconds.
#[inline(always)]
pub const fn duration_of_ticks(ticks: u32, tick: u64) -> Duration {
    Duration::from_nanos(tick.saturating_mul(ticks as u64))
}

/// How many whole ticks of `tick` nanoseconds fit in a time.
#[inline]
pub fn whole_ticks(time: Duration, tick: u64) -> u32 {
    u32::try_from(time.as_nanos() / u128::from(tick)).unwrap_or(u32::MAX)
}

impl<const TICK: u64, const TIMERS: usize, const WATCHES: usize>
    Counters<u32, TICK, TIMERS, WATCHES>
{
    /// A length in ticks, rounded up so that no timer fires early.
    #[inline]
    pub const fn count_of(time: Duration) -> u32 {
        let ticks = Counters::<u64, 1, 0, 0>::count_of(time).div_ceil(TICK);
        if ticks < Self::LONGEST as u64 { ticks as u32 } else { Self::LONGEST }
    }

    #[inline(always)]
    pub(super) const fn duration_of(count: u32) -> Duration {
        duration_of_ticks(count, TICK)
    }

    /// Lets the whole ticks of a time pass, and runs nothing.
    #[inline]
    pub fn skip(&mut self, dt: Duration) {
        self.advance(whole_ticks(dt, TICK));
    }

    /// Whether no timer needs anything in these ticks.
    #[inline(always)]
    pub fn is_quiet(&self, dt: u32) -> bool {
        self.is_clear(dt, dt > Self::LONGEST)
    }

    /// Lets [quiet](Self::is_quiet) ticks pass.
    #[inline(always)]
    pub fn pass_quietly(&mut self, dt: u32) {
        self.advance_clear(dt);
    }

    /// Whether some timer needs something in `dt`.
    #[inline]
    pub fn may_be_due(&self, dt: Duration) -> bool {
        !self.is_quiet(whole_ticks(dt, TICK))
    }

    /// The ticks until the next deadline, given the nanoseconds until an inner machine's.
    #[inline(always)]
    pub fn next_tick(&self, inner: u64) -> Option<u32> {
        let ticks = self.next_count().min(Self::ticks_until(inner));
        (ticks <= Self::LONGEST).then_some(ticks)
    }

    #[inline(always)]
    fn ticks_until(deadline: u64) -> u32 {
        match deadline {
            NEVER => u32::MAX,
            nanos => nanos.div_ceil(TICK).min(Self::LONGEST.into()) as u32,
        }
    }

    /// Lets ticks pass in a machine without timers.
    #[inline(always)]
    pub fn pass(&mut self, dt: u32) {
        self.advance_watches(dt);
    }

    /// Takes from the ticks that are `left` the piece up to the next deadline, and lets it pass.
    #[inline(always)]
    pub fn cut(&mut self, left: &mut u32) -> u32 {
        self.cut_before(left, NEVER)
    }

    /// [`cut`](Self::cut), stopping at an inner machine's deadline too.
    #[inline(always)]
    pub fn cut_before(&mut self, left: &mut u32, inner: u64) -> u32 {
        let piece = self.longest_piece(Self::ticks_until(inner).min(*left).min(Self::LONGEST));
        self.advance_piece(piece);
        *left -= piece;
        piece
    }
}
