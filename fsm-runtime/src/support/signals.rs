//! The raised and `done` events that wait while a step runs.

use core::fmt;

use super::{Empty, Queue, Ring, present};
use crate::{Machine, StateId};

/// How many events may each be raised by the one before.
const MAX_CHAIN: u32 = 10_000;
/// How many events one step may raise.
const MAX_HANDLED: u32 = 10_000_000;

/// An event that the machine sent to itself.
pub enum Signal<Event, Id> {
    /// From `raise!`.
    Raised(Event),
    /// This state has completed.
    Done(Id),
}

/// One signal waits in place. A queue of `MORE` is set up only when a second one comes, and it
/// spills onto the heap if there is one. With a `MORE` of zero no second one ever comes.
///
/// `LIMIT` is the `N` of `#[fsm(queue = N)]`, or zero without it. It counts raised events alone,
/// and keeps the queue off the heap.
pub struct Signals<Event, Id, const MORE: usize, const LIMIT: usize = 0> {
    first: Option<Signal<Event, Id>>,
    later: Option<Later<Signal<Event, Id>, MORE>>,
    /// How many raised events wait, if there is a limit.
    raised: usize,
    /// The length of the chain that led to the latest signal.
    chain: u32,
    handled: u32,
    /// States that complete send no `done`, as in an inner machine that is only being resumed.
    pub is_muted: bool,
}

/// The signals behind the first.
struct Later<Signal, const N: usize> {
    inline: Ring<Signal, N>,
    /// All of these are newer than those in `inline`.
    #[cfg(feature = "alloc")]
    spilled: alloc::collections::VecDeque<Signal>,
    /// How many more signals end a chain of the same length as the latest one did.
    peers: usize,
}

impl<Event, Id, const MORE: usize, const LIMIT: usize> Empty for Signals<Event, Id, MORE, LIMIT> {
    const EMPTY: Self = Self::new();

    #[inline(always)]
    fn empty() -> Self {
        Self::new()
    }
}

impl<Event, Id, const MORE: usize, const LIMIT: usize> Signals<Event, Id, MORE, LIMIT> {
    #[inline(always)]
    const fn new() -> Self {
        Self { first: None, later: None, raised: 0, chain: 0, handled: 0, is_muted: false }
    }

    /// Queues the `done` of a state.
    #[inline(always)]
    pub fn complete(&mut self, state: Id) {
        if !self.is_muted {
            self.push(Signal::Done(state));
        }
    }

    /// Queues an event.
    #[inline(always)]
    #[track_caller]
    pub fn raise(&mut self, event: Event) {
        if LIMIT > 0 {
            self.raised += 1;
            if self.raised > LIMIT {
                overflow();
            }
        }
        self.push(Signal::Raised(event));
    }

    #[inline(always)]
    #[track_caller]
    fn push(&mut self, signal: Signal<Event, Id>) {
        if MORE == 0 || self.first.is_none() {
            self.first = Some(signal);
        } else {
            Later::push(&mut self.later, signal, LIMIT == 0);
        }
    }

    /// Whether no signal waits.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// Takes the oldest signal.
    ///
    /// # Panics
    ///
    /// When the step does not end.
    #[inline(always)]
    pub fn next(&mut self, machine: &impl Machine) -> Option<Signal<Event, Id>> {
        let signal = self.first.take()?;
        if LIMIT > 0 && matches!(signal, Signal::Raised(_)) {
            self.raised -= 1;
        }
        let mut lengthens_chain = true;
        if MORE > 0
            && let Some(later) = &mut self.later
        {
            lengthens_chain = later.peers == 0;
            later.peers = later.peers.checked_sub(1).unwrap_or_else(|| later.waiting());
            self.first = later.pop();
        }
        self.chain += lengthens_chain as u32;
        self.handled += 1;
        if self.chain > MAX_CHAIN || self.handled > MAX_HANDLED {
            endless(machine, self.chain > MAX_CHAIN);
        }
        Some(signal)
    }

    /// A deferred event is offered again, so what is raised next was not raised by the last signal.
    #[inline(always)]
    pub fn begin_chain(&mut self) {
        self.chain = 0;
    }

    /// A timer or a piece of time begins a step of its own.
    #[inline(always)]
    pub fn begin_step(&mut self) {
        (self.chain, self.handled) = (0, 0);
    }
}

impl<Signal, const N: usize> Later<Signal, N> {
    const FRESH: Option<Self> = Some(Self {
        inline: Ring::EMPTY,
        #[cfg(feature = "alloc")]
        spilled: Queue::EMPTY,
        peers: 0,
    });

    #[track_caller]
    #[cfg_attr(not(feature = "alloc"), expect(unused_variables))]
    fn push(later: &mut Option<Self>, signal: Signal, may_spill: bool) {
        if later.is_none() {
            // Written in place, where `get_or_insert` would build it and then copy it.
            *later = Self::FRESH;
        }
        let later = present(later.as_mut());
        #[cfg(feature = "alloc")]
        if may_spill && !(later.inline.has_room() && later.spilled.is_empty()) {
            return later.spilled.push(signal);
        }
        if !later.inline.has_room() {
            overflow();
        }
        later.inline.push(signal);
    }

    #[inline]
    fn waiting(&self) -> usize {
        #[cfg(feature = "alloc")]
        return self.inline.waiting() + self.spilled.len();
        #[cfg(not(feature = "alloc"))]
        self.inline.waiting()
    }

    #[inline]
    fn pop(&mut self) -> Option<Signal> {
        let signal = self.inline.pop();
        #[cfg(feature = "alloc")]
        let signal = signal.or_else(|| self.spilled.pop());
        signal
    }
}

#[cold]
#[track_caller]
fn overflow() -> ! {
    panic!(
        "too many raised events are waiting; give the machine `#[fsm(queue = N)]` with a larger N"
    )
}

#[cold]
fn endless<M: Machine>(machine: &M, is_chain: bool) -> ! {
    let states = fmt::from_fn(|f| {
        let mut names = machine.active().map(StateId::name);
        f.write_str(names.next().unwrap_or_default())?;
        names.try_for_each(|name| write!(f, ", {name}"))
    });
    let limit = if is_chain { "a chain of 10,000 events" } else { "ten million events" };
    panic!(
        "`{}` did not settle after {limit} in one step, and is in {states}; \
         look for events that raise each other",
        M::CHART.name
    )
}
