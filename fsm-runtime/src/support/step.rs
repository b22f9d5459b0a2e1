//! What a machine needs only while one call runs, and so does not store.

use core::convert::Infallible;

use super::{Empty, Errors, Queue, Set, Signals, Span};
use crate::{Machine, Outcome};

/// The scratch space of one call. A machine leaves the parts that it does not use as `()`.
// The optimizer would pack a smaller one into one integer, and then lose track of its flags.
#[repr(align(16))]
pub struct Step<Error = Infallible, Signals = (), Offers = (), Caught = (), const WORDS: usize = 0>
{
    /// The most that any row of this call did.
    pub outcome: Outcome,
    /// The raised and `done` events that wait.
    pub signals: Signals,
    /// How far the deferred events have been offered again.
    pub offers: Offers,
    /// The errors that wait to be offered to `error` rows.
    pub caught: Caught,
    /// The active states while a transition is under way. Only those that code asks about are
    /// kept current.
    pub active: Set<WORDS>,
    /// An outer machine is passing on a piece of its own `dt`, so the frame goes on afterwards.
    pub is_piece: bool,
    /// The time of this call holds no deadline, not even of an inner machine.
    pub is_quiet: bool,
    /// A transition has happened since the deferred events were last offered.
    has_moved: bool,
    is_committed: bool,
    error: Option<Error>,
}

impl<Error, Signals, Offers, Caught, const WORDS: usize> Step<Error, Signals, Offers, Caught, WORDS>
where
    Signals: Empty,
    Offers: Empty,
    Caught: Errors<Error>,
{
    /// The step of a call that begins.
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code calls it")]
    pub fn new() -> Self {
        // A constant is quicker in a debug build, but would be copied with all its room for queues.
        if const { size_of::<Self>() <= 128 } {
            const { Self::with(Signals::EMPTY) }
        } else {
            Self::with(Signals::empty())
        }
    }

    #[inline(always)]
    const fn with(signals: Signals) -> Self {
        Self {
            outcome: Outcome::Ignored,
            signals,
            offers: Offers::EMPTY,
            caught: Caught::EMPTY,
            active: Set::EMPTY,
            is_piece: false,
            is_quiet: false,
            has_moved: false,
            is_committed: false,
            error: None,
        }
    }

    /// From here on the call must run to its end, or else the machine is interrupted.
    #[inline(always)]
    pub fn commit(&mut self) {
        self.is_committed = true;
    }

    /// Notes what an event, a timer or a round of conditions did, and passes it on.
    #[inline(always)]
    pub fn record(&mut self, outcome: Outcome) -> Outcome {
        if matches!(outcome, Outcome::Handled | Outcome::Transitioned) {
            let has_moved = matches!(outcome, Outcome::Transitioned);
            self.has_moved |= has_moved;
            self.is_committed |= has_moved;
            self.outcome =
                if matches!(self.outcome, Outcome::Transitioned) { self.outcome } else { outcome };
        }
        outcome
    }

    /// [`record`](Self::record) where a guard may have failed, which picks nothing.
    #[inline]
    pub fn try_record(&mut self, outcome: Result<Outcome, Error>) -> Outcome {
        match outcome {
            Ok(outcome) => self.record(outcome),
            Err(error) => {
                self.fail(error);
                Outcome::Ignored
            }
        }
    }

    /// Notes what an inner machine did. One that failed may have changed its state.
    #[inline(always)]
    pub fn record_inner(&mut self, outcome: Result<Outcome, Error>) -> Outcome {
        match outcome {
            Ok(outcome) => self.record(outcome),
            Err(error) => {
                self.fail(error);
                self.record(Outcome::Transitioned)
            }
        }
    }

    /// What an inner machine is told of a piece that ends at its deadline or before.
    #[inline(always)]
    pub fn piece(&self) -> Span {
        if self.is_quiet { Span::QuietPiece } else { Span::Piece }
    }

    /// Whether a transition has happened since this was last asked.
    #[inline(always)]
    pub fn take_has_moved(&mut self) -> bool {
        core::mem::replace(&mut self.has_moved, false)
    }

    /// Whether a transition has happened and there are deferred events, to be offered again.
    #[inline(always)]
    pub fn must_offer(&mut self, deferred: &impl Queue) -> bool {
        self.has_moved = self.has_moved && deferred.waiting() > 0;
        self.has_moved
    }

    /// Keeps the error of a hook or an action.
    #[inline]
    pub fn check(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.fail(error);
        }
    }

    fn fail(&mut self, error: Error) {
        self.is_committed = true;
        if let Err(error) = self.caught.catch(error) {
            self.give_up(error);
        }
    }

    /// No row takes this error, so the call returns it unless there was an earlier one.
    pub fn give_up(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// The result of the call.
    #[inline(always)]
    pub fn end<T>(&mut self, value: T) -> Result<T, Error> {
        self.is_committed = false;
        // Debug builds pay for each call, and most machines cannot fail.
        if const { size_of::<Option<Error>>() == 0 } {
            return Ok(value);
        }
        self.error.take().or_else(|| self.caught.next()).map_or(Ok(value), Err)
    }
}

impl<Error, Event, Id, Offers, Caught, const MORE: usize, const LIMIT: usize, const WORDS: usize>
    Step<Error, Signals<Event, Id, MORE, LIMIT>, Offers, Caught, WORDS>
{
    /// Queues an event, which would be lost if the call did not end.
    #[inline(always)]
    #[track_caller]
    pub fn raise(&mut self, event: Event) {
        self.is_committed = true;
        self.signals.raise(event);
    }

    /// Queues the `done` of a state.
    #[inline(always)]
    pub fn complete(&mut self, state: Id) {
        self.is_committed = true;
        self.signals.complete(state);
    }
}

/// A call on a machine. If it is dropped after its step was committed and before it has ended,
/// the machine is marked as interrupted. That costs nothing unless it happens.
pub struct Call<'m, M: Machine, Error, Signals, Offers, Caught, const WORDS: usize> {
    /// The machine.
    pub machine: &'m mut M,
    /// Its scratch space.
    pub step: &'m mut Step<Error, Signals, Offers, Caught, WORDS>,
}

impl<M: Machine, Error, Signals, Offers, Caught, const WORDS: usize> Drop
    for Call<'_, M, Error, Signals, Offers, Caught, WORDS>
{
    #[inline(always)]
    fn drop(&mut self) {
        if self.step.is_committed {
            self.machine.__interrupt();
        }
    }
}
