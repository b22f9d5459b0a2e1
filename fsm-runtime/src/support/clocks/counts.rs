//! What clocks do whatever they count in.

use core::hint::select_unpredictable;
use core::ops::Range;
use core::time::Duration;

use super::{Counters, NEVER};
use crate::__private::Empty;

/// `start` is a `const fn`, which cannot call a trait's methods, so a macro serves both widths.
/// Much of this runs in every frame of a debug build, hence `inline(always)` and plain loops.
macro_rules! counters {
    ($Count:ty) => {
        impl<const TICK: u64, const TIMERS: usize, const WATCHES: usize>
            Counters<$Count, TICK, TIMERS, WATCHES>
        {
            /// A timer whose length is yet to be evaluated.
            const POSTPONED: $Count = 0;
            /// A timer that is due again at the instant at which it fired.
            const PARKED: $Count = 1;
            /// A timer with no time left. The marks lie below it, so that one comparison tells a
            /// frame that it has nothing to do.
            const DUE: $Count = 2;
            /// A slot that no active state uses, or a timer that is spent or cancelled.
            const OFF: $Count = <$Count>::MAX;
            /// The longest time that a clock tells apart.
            pub const LONGEST: $Count = Self::OFF - 1 - Self::DUE;

            /// Nothing is running.
            pub const STOPPED: Self =
                Self { timers: [Self::OFF; TIMERS], watches: [Self::OFF; WATCHES] };

            /// Starts a timer, or starts it again.
            #[inline(always)]
            pub const fn start(&mut self, timer: usize, length: Duration) {
                self.start_count(timer, Self::count_of(length));
            }

            /// [`start`](Self::start) for a length in this clock's own unit.
            #[inline(always)]
            pub const fn start_count(&mut self, timer: usize, length: $Count) {
                self.timers[timer] = length + Self::DUE;
            }

            /// Starts a timer, or switches it off if it has no length.
            #[inline(always)]
            pub fn set(&mut self, timer: usize, length: Option<Duration>) {
                match length {
                    Some(length) => self.start(timer, length),
                    None => self.cancel(timer),
                }
            }

            /// Marks a timer that is to start as soon as its length can be evaluated.
            #[inline(always)]
            pub const fn postpone(&mut self, timer: usize) {
                self.timers[timer] = Self::POSTPONED;
            }

            /// Whether a timer waits for its length.
            #[inline(always)]
            pub fn is_postponed(&self, timer: usize) -> bool {
                self.timers[timer] == Self::POSTPONED
            }

            /// Whether any timer waits for its length.
            #[inline(always)]
            pub fn any_postponed(&self) -> bool {
                let (mut timer, mut found) = (0, false);
                while timer < TIMERS {
                    found |= self.is_postponed(timer);
                    timer += 1;
                }
                found
            }

            /// Switches a timer off.
            #[inline(always)]
            pub fn cancel(&mut self, timer: usize) {
                self.timers[timer] = Self::OFF;
            }

            /// Keeps a due timer from firing until [`unpark`](Self::unpark).
            pub fn park(&mut self, timer: usize) {
                self.timers[timer] = Self::PARKED;
            }

            /// Makes the parked timers due, at the end of an `update`.
            #[inline]
            pub fn unpark(&mut self) {
                for left in self.timers.iter_mut().filter(|left| **left == Self::PARKED) {
                    *left = Self::DUE;
                }
            }

            /// The time left on a timer, if it is running.
            #[inline]
            pub fn left(&self, timer: usize) -> Option<Duration> {
                match self.timers[timer] {
                    Self::POSTPONED | Self::OFF => None,
                    left => Some(Self::duration_of(left.saturating_sub(Self::DUE))),
                }
            }

            /// Whether a timer has run out.
            #[inline(always)]
            pub fn is_due(&self, timer: usize) -> bool {
                self.timers[timer] == Self::DUE
            }

            /// Whether any timer has run out.
            #[inline(always)]
            pub fn any_due(&self) -> bool {
                let (mut timer, mut found) = (0, false);
                while timer < TIMERS {
                    found |= self.is_due(timer);
                    timer += 1;
                }
                found
            }

            /// Starts a stopwatch at zero.
            #[inline(always)]
            pub const fn start_watch(&mut self, watch: usize) {
                self.watches[watch] = 0;
            }

            /// Starts a stopwatch with this reading.
            #[inline]
            pub const fn watch(&mut self, watch: usize, elapsed: Duration) {
                self.watches[watch] = Self::count_of(elapsed);
            }

            /// The reading of a stopwatch.
            #[inline]
            pub fn elapsed(&self, watch: usize) -> Duration {
                Self::duration_of(self.watches[watch])
            }

            /// Frees the slots of exited states.
            #[inline(always)]
            pub fn clear(&mut self, timers: Range<usize>, watches: Range<usize>) {
                let (mut timer, mut watch) = (timers.start, watches.start);
                while timer < timers.end {
                    self.timers[timer] = Self::OFF;
                    timer += 1;
                }
                while watch < watches.end {
                    self.watches[watch] = Self::OFF;
                    watch += 1;
                }
            }

            /// Exchanges the slots from `timer` and `watch` on with the clocks of paused states.
            #[inline(always)]
            pub fn swap<const T: usize, const W: usize>(
                &mut self,
                timer: usize,
                watch: usize,
                paused: &mut Counters<$Count, TICK, T, W>,
            ) {
                exchange(&mut self.timers, timer, &mut paused.timers);
                exchange(&mut self.watches, watch, &mut paused.watches);
            }

            /// Takes the slots from `timer` and `watch` on, so that they stand still.
            #[inline(always)]
            pub fn pause<const T: usize, const W: usize>(
                &mut self,
                timer: usize,
                watch: usize,
            ) -> Counters<$Count, TICK, T, W> {
                let mut paused = Counters::<$Count, TICK, T, W>::STOPPED;
                self.swap(timer, watch, &mut paused);
                paused
            }

            /// The time until a timer needs an `update`, in this clock's own unit, or else `OFF`.
            #[inline(always)]
            pub(super) fn next_count(&self) -> $Count {
                let (mut timer, mut earliest) = (0, Self::OFF);
                while timer < TIMERS {
                    let left = self.timers[timer];
                    if left < earliest && left != Self::PARKED {
                        earliest = left;
                    }
                    timer += 1;
                }
                if earliest == Self::OFF { earliest } else { earliest.saturating_sub(Self::DUE) }
            }

            /// The nanoseconds until a timer needs an `update`, or [`NEVER`].
            #[inline(always)]
            pub fn deadline(&self) -> u64 {
                match self.next_count() {
                    Self::OFF => NEVER,
                    count if TICK == 1 => count as u64,
                    count => (count as u64).saturating_mul(TICK).min(NEVER - 1),
                }
            }

            /// Lets a short `dt` pass unless the machine is busy or a timer needs something in it, and
            /// says whether it did. It has no branch, since it sieves machines in random states.
            #[inline(always)]
            pub fn try_skip(&mut self, dt: Duration, is_busy: bool) -> bool {
                let mut is_clear = !is_busy & (dt.as_secs() == 0);
                // Part of a tick is dropped, as `skip` drops it.
                let (dt, mut timer) = ((dt.subsec_nanos() as u64 / TICK) as $Count, 0);
                while timer < TIMERS {
                    is_clear &= self.timers[timer] > dt + Self::DUE;
                    timer += 1;
                }
                timer = 0;
                while timer < TIMERS {
                    let left = self.timers[timer];
                    let moves = is_clear & (left != Self::OFF);
                    self.timers[timer] = select_unpredictable(moves, left.wrapping_sub(dt), left);
                    timer += 1;
                }
                self.advance_watches(select_unpredictable(is_clear, dt, 0));
                is_clear
            }

            /// Lets time pass. Timers stop when they are due.
            #[inline(always)]
            pub(super) fn advance(&mut self, dt: $Count) {
                for left in &mut self.timers {
                    if *left > Self::DUE && *left != Self::OFF {
                        *left -= dt.min(*left - Self::DUE);
                    }
                }
                self.advance_watches(dt);
            }

            /// The time until a timer is due, or `most` if that is less. No timer may be postponed.
            /// Without a deadline it is more than [`LONGEST`](Self::LONGEST).
            #[inline(always)]
            pub(super) fn longest_piece(&self, mut most: $Count) -> $Count {
                let mut timer = 0;
                while timer < TIMERS {
                    // Less `DUE`, every mark lies above `LONGEST`.
                    let left = self.timers[timer].wrapping_sub(Self::DUE);
                    most = if left < most { left } else { most };
                    timer += 1;
                }
                most
            }

            /// Lets no more than the [longest piece](Self::longest_piece) pass.
            #[inline(always)]
            pub(super) fn advance_piece(&mut self, dt: $Count) {
                let mut timer = 0;
                while timer < TIMERS {
                    let left = self.timers[timer];
                    let runs = left.wrapping_sub(Self::DUE) <= Self::LONGEST;
                    self.timers[timer] = if runs { left.wrapping_sub(dt) } else { left };
                    timer += 1;
                }
                self.advance_watches(dt);
            }

            /// Whether no timer needs anything in this time. If it `is_long`, the answer is no.
            #[inline(always)]
            pub(super) fn is_clear(&self, dt: $Count, is_long: bool) -> bool {
                let (mut timer, mut earliest) =
                    (1, if const { TIMERS > 0 } { self.timers[0] } else { Self::OFF });
                while const { TIMERS > 1 } && timer < TIMERS {
                    let left = self.timers[timer];
                    earliest = if left < earliest { left } else { earliest };
                    timer += 1;
                }
                let needed = if is_long { Self::OFF } else { dt.wrapping_add(Self::DUE) };
                TIMERS + WATCHES == 0 || earliest > needed
            }

            /// Lets time pass that [is clear](Self::is_clear).
            #[inline(always)]
            pub(super) fn advance_clear(&mut self, dt: $Count) {
                let mut timers: &mut [$Count] = &mut self.timers;
                while let [left, later @ ..] = timers {
                    *left = if *left == Self::OFF { *left } else { *left - dt };
                    timers = later;
                }
                if const { WATCHES > 0 } {
                    self.advance_watches(dt);
                }
            }

            #[inline(always)]
            pub(super) fn advance_watches(&mut self, dt: $Count) {
                let mut watch = 0;
                while watch < WATCHES {
                    let elapsed = self.watches[watch];
                    if elapsed != Self::OFF {
                        let is_full = dt >= Self::LONGEST - elapsed;
                        self.watches[watch] = if is_full { Self::LONGEST } else { elapsed + dt };
                    }
                    watch += 1;
                }
            }
        }

        impl<const TICK: u64, const TIMERS: usize, const WATCHES: usize> Empty
            for Counters<$Count, TICK, TIMERS, WATCHES>
        {
            const EMPTY: Self = Self::STOPPED;
        }
    };
}

/// Exchanges the `others` with as many of the `slots`, from the `first` on.
#[inline(always)]
fn exchange<Count: Copy, const N: usize>(
    slots: &mut [Count],
    first: usize,
    others: &mut [Count; N],
) {
    let mut at = 0;
    while at < N {
        (slots[first + at], others[at]) = (others[at], slots[first + at]);
        at += 1;
    }
}

counters!(u64);
counters!(u32);
