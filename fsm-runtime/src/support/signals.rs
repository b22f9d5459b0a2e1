//! The raised and `done` events that wait while a step runs.

use super::{Queue, Ring};

/// An event that the machine sent to itself.
pub enum Signal<Event> {
    /// From `raise!`.
    Raised(Event),
    /// The state at this position has completed.
    Done(usize),
}

/// `SLOTS` signals wait inline, and more on the heap if there is one.
///
/// `LIMIT` is the `N` of `#[fsm(queue = N)]`, or zero without it. It counts raised events alone,
/// and keeps the queue off the heap.
pub(super) struct Signals<Event, const SLOTS: usize, const LIMIT: usize> {
    inline: Ring<Signal<Event>, SLOTS>,
    /// All of these are newer than those in `inline`.
    #[cfg(feature = "alloc")]
    spilled: alloc::collections::VecDeque<Signal<Event>>,
    raised: usize,
}

impl<Event, const SLOTS: usize, const LIMIT: usize> Signals<Event, SLOTS, LIMIT> {
    pub(super) const EMPTY: Self = Self {
        inline: Ring::EMPTY,
        #[cfg(feature = "alloc")]
        spilled: Queue::EMPTY,
        raised: 0,
    };

    #[inline]
    #[track_caller]
    pub(super) fn push(&mut self, signal: Signal<Event>) {
        #[cfg(feature = "alloc")]
        if LIMIT == 0 && !(self.inline.has_room() && self.spilled.is_empty()) {
            return self.spilled.push(signal);
        }
        if LIMIT > 0 && matches!(signal, Signal::Raised(_)) {
            self.raised += 1;
        }
        assert!(
            self.inline.has_room() && self.raised <= LIMIT,
            "too many raised events are waiting; give the machine `#[fsm(queue = N)]` with a larger N"
        );
        self.inline.push(signal);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Signal<Event>> {
        let signal = self.inline.pop();
        #[cfg(feature = "alloc")]
        let signal = signal.or_else(|| self.spilled.pop());
        if LIMIT > 0 && matches!(signal, Some(Signal::Raised(_))) {
            self.raised -= 1;
        }
        signal
    }
}
