//! What a machine needs only while one call runs, and so does not store.

use core::fmt;

use super::signals::{Signal, Signals};
use super::{Queue, Set};
use crate::{Machine, Outcome, StateId};

/// How many raised events, `done` events and timers may follow each other at one instant.
const MAX_ROUNDS: u32 = 10_000;

/// The scratch space of one call. `SLOTS` and `LIMIT` size the queue of signals.
pub struct Step<Event, Error, const SLOTS: usize, const LIMIT: usize, const WORDS: usize> {
    /// The active states while a transition is under way. Only those that code asks about are
    /// kept current.
    pub active: Set<WORDS>,
    /// The most that any row of this call did.
    pub outcome: Outcome,
    signals: Signals<Event, SLOTS, LIMIT>,
    error: Option<Error>,
    rounds: u32,
    offers: Offers,
}

/// A pass over the deferred events, which takes them from the front of their queue and puts those
/// that are deferred again at its back.
struct Offers {
    /// A transition has happened since the pass began.
    stale: bool,
    /// How many events at the front this pass has yet to offer.
    left: usize,
    /// How many events at the back were deferred again.
    kept: usize,
    /// The event in hand came from the queue.
    in_hand: bool,
    /// The fewest events that the queue has held during this call.
    low_water: usize,
}

impl<Event, Error, const SLOTS: usize, const LIMIT: usize, const WORDS: usize>
    Step<Event, Error, SLOTS, LIMIT, WORDS>
{
    /// A call begins in these states.
    #[inline]
    pub fn new(active: Set<WORDS>) -> Self {
        Self {
            active,
            outcome: Outcome::Ignored,
            signals: Signals::EMPTY,
            error: None,
            rounds: 0,
            offers: Offers {
                stale: false,
                left: 0,
                kept: 0,
                in_hand: false,
                low_water: usize::MAX,
            },
        }
    }

    /// Queues an event.
    #[inline]
    #[track_caller]
    pub fn raise(&mut self, event: Event) {
        self.signals.push(Signal::Raised(event));
    }

    /// Queues the `done` of the state at this position.
    #[inline]
    pub fn complete(&mut self, state: usize) {
        self.signals.push(Signal::Done(state));
    }

    /// Takes the oldest signal, as a round of its own.
    #[inline]
    pub fn next_signal(&mut self, machine: &impl Machine) -> Option<Signal<Event>> {
        let signal = self.signals.pop()?;
        self.count_round(machine);
        Some(signal)
    }

    /// Counts a round.
    ///
    /// # Panics
    ///
    /// When there have been too many since time last passed.
    #[inline]
    pub fn count_round(&mut self, machine: &impl Machine) {
        self.rounds += 1;
        if self.rounds > MAX_ROUNDS {
            endless(machine);
        }
    }

    /// Time has passed.
    #[inline]
    pub fn reset_rounds(&mut self) {
        self.rounds = 0;
    }

    /// Notes what an event, a timer or a round of conditions did, and passes it on.
    #[inline]
    pub fn record(&mut self, outcome: Outcome) -> Outcome {
        if outcome != Outcome::Deferred {
            self.outcome = self.outcome.max(outcome);
        }
        self.offers.stale |= outcome == Outcome::Transitioned;
        self.offers.in_hand = false;
        outcome
    }

    /// [`record`](Self::record) where a guard may have failed, which picks nothing.
    #[inline]
    pub fn try_record(&mut self, outcome: Result<Outcome, Error>) -> Outcome {
        let picked = *outcome.as_ref().unwrap_or(&Outcome::Ignored);
        self.check(outcome.map(drop));
        self.record(picked)
    }

    /// Keeps the first error.
    #[inline]
    pub fn check(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.error.get_or_insert(error);
        }
    }

    /// The result of the call.
    #[inline]
    pub fn finish<T>(&mut self, value: T) -> Result<T, Error> {
        self.error.take().map_or(Ok(value), Err)
    }

    /// Keeps an event for later, in its place by arrival. The queue must have room.
    pub fn defer<Q: Queue>(&mut self, queue: &mut Q, event: Q::Item) {
        let offers = &mut self.offers;
        if offers.in_hand {
            queue.push(event);
            offers.kept += 1;
        } else {
            // The newest belongs before the kept events, which are older and return to the front.
            queue.rewind(offers.kept);
            queue.push(event);
            for _ in 0..offers.kept {
                if let Some(kept) = queue.pop() {
                    queue.push(kept);
                }
            }
        }
    }

    /// The next deferred event to offer, now that the machine has settled.
    #[inline]
    pub fn next_deferred<Q: Queue>(&mut self, queue: &mut Q) -> Option<Q::Item> {
        let offers = &mut self.offers;
        if offers.stale || offers.left == 0 {
            queue.rewind(core::mem::take(&mut offers.kept));
        }
        if core::mem::take(&mut offers.stale) {
            offers.left = queue.waiting();
        }
        offers.left = offers.left.checked_sub(1)?;
        offers.in_hand = true;
        // A backlog that shrinks is progress, however long it is.
        if queue.waiting() < offers.low_water {
            offers.low_water = queue.waiting();
            self.rounds = 0;
        }
        queue.pop()
    }
}

#[cold]
fn endless<M: Machine>(machine: &M) -> ! {
    let states = fmt::from_fn(|f| {
        let mut names = machine.active().map(StateId::name);
        f.write_str(names.next().unwrap_or_default())?;
        names.try_for_each(|name| write!(f, ", {name}"))
    });
    panic!(
        "`{}` did not settle after 10,000 rounds at one instant, and is in {states}; \
         look for events that raise each other, or a ring of zero-length timers",
        M::CHART.name
    )
}
