//! How a machine is driven by an outer one, or through [`Run`](crate::Run).

use core::time::Duration;

use super::{Shared, interrupted};
use crate::{Machine, Outcome};

/// One call on a machine, as data. Every machine serves these with one function that takes its
/// context as a tuple, so the caller need not know the machine's own signatures.
// With its tag hidden in a payload, the optimizer could not tell which request it is.
#[repr(u8)]
pub enum Request<'m, M, Event> {
    /// Starts a machine in this place, which is filled even if a hook fails.
    Start(&'m mut Option<M>),
    /// `handle`.
    Handle(&'m mut M, Event),
    /// Takes the event from this place, if there is one, and puts it back if it is ignored.
    Offer(&'m mut M, &'m mut Option<Event>),
    /// `can`, for the event in this place. It gives `Ignored` or `Handled`.
    Can(&'m M, &'m mut Option<Event>),
    /// `update`.
    Update {
        /// What the time is. It stands first, beside the tag, to keep a request small.
        span: Span,
        /// The machine.
        machine: &'m mut M,
        /// The time that passes.
        dt: Duration,
    },
    /// `update` for these nanoseconds, which the outer machine has not cut at this one's deadlines.
    /// If it finishes at one, it leaves the rest here.
    Spend(&'m mut M, &'m mut u128),
    /// `stop_mut`.
    Stop(&'m mut M),
    /// Runs one kind of hook of every active state, and leaves the states where they are.
    Notify(&'m mut M, Notice),
}

impl<'m, M, Event> Request<'m, M, Event> {
    /// The same request for a machine that has no events, unless it is about one.
    #[inline(always)]
    pub fn without_events<Other>(self) -> Option<Request<'m, M, Other>> {
        Some(match self {
            Self::Handle(..) | Self::Offer(..) | Self::Can(..) => return None,
            Self::Start(place) => Request::Start(place),
            Self::Update { machine, dt, span } => Request::Update { machine, dt, span },
            Self::Spend(machine, nanos) => Request::Spend(machine, nanos),
            Self::Stop(machine) => Request::Stop(machine),
            Self::Notify(machine, notice) => Request::Notify(machine, notice),
        })
    }
}

/// What the time of an `update` is.
#[derive(Clone, Copy)]
pub enum Span {
    /// A whole frame.
    Frame,
    /// A piece of an outer machine's `dt`, so the frame goes on afterwards.
    Piece,
    /// Such a piece, in which the outer machine has found no deadline of this one.
    QuietPiece,
}

/// What an outer machine does with the state that holds an inner one.
#[derive(Clone, Copy)]
pub enum Notice {
    /// It exits the state.
    Exit,
    /// It pauses the state.
    Pause,
    /// It resumes the state.
    Resume,
}

/// The events of an inner machine that can stand in an outer machine with these events. `How` only
/// keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this inner machine takes `{Self}`, but the outer machine's events are `{Outer}`",
    note = "give both the same type with `events = Type;`, or put `#[fsm(own_events)]` on this member and call its `handle` from rows"
)]
pub trait InnerEvents<Outer, How>: Sized {
    /// The place that the inner machine takes its event from: the outer one's, or an `empty` one.
    fn place<'p>(outer: &'p mut Option<Outer>, empty: &'p mut Option<Self>)
    -> &'p mut Option<Self>;

    /// The inner machine's copy of an event that another region could take too.
    fn copy(outer: &Outer) -> Option<Self>
    where
        Self: Shared;
}

#[diagnostic::do_not_recommend]
impl<Event> InnerEvents<Event, ()> for Event {
    #[inline(always)]
    fn place<'p>(outer: &'p mut Option<Event>, _: &'p mut Option<Event>) -> &'p mut Option<Event> {
        outer
    }

    #[inline(always)]
    fn copy(outer: &Event) -> Option<Event>
    where
        Event: Shared,
    {
        Some(outer.share())
    }
}

/// The event enum of a machine that has no events.
pub trait NoEvents {}

#[diagnostic::do_not_recommend]
impl<Outer, Inner: NoEvents> InnerEvents<Outer, ((),)> for Inner {
    #[inline(always)]
    fn place<'p>(_: &'p mut Option<Outer>, empty: &'p mut Option<Inner>) -> &'p mut Option<Inner> {
        empty
    }

    #[inline(always)]
    fn copy(_: &Outer) -> Option<Inner> {
        None
    }
}

/// Whether an inner machine has finished or was stopped, which is rare and takes one comparison.
///
/// # Panics
///
/// If it was interrupted.
#[inline(always)]
pub fn has_ended(inner: &impl Machine) -> bool {
    if inner.__is_running() & !inner.__has_finished() {
        return false;
    }
    core::hint::cold_path();
    if cfg!(panic = "unwind") && inner.is_interrupted() {
        interrupted();
    }
    true
}

/// Whether an inner machine has finished in a call with this outcome. The optimizer mostly knows
/// the outcome, and then need not look at the machine.
#[inline(always)]
pub fn finishes<M: Machine>(inner: &M, outcome: Outcome) -> bool {
    (M::__SETTLES || matches!(outcome, Outcome::Transitioned)) && inner.__has_finished()
}

/// Whether every piece of time that an outer machine passes on is whole ticks of the inner one.
pub const fn ticks_fit(outer: Option<Duration>, inner: Option<Duration>) -> bool {
    match (outer, inner) {
        (_, None) => true,
        (Some(outer), Some(inner)) => outer.as_nanos().is_multiple_of(inner.as_nanos()),
        (None, Some(_)) => false,
    }
}

/// Calls a function through the caller's `Fn` bound. `Run` names its context only in such a bound,
/// because an `impl` header refuses a type that hides a lifetime, and a `fn` type allows it.
#[inline(always)]
pub fn forward<Request, Context, Output>(
    serve: impl Fn(Request, Context) -> Output,
    request: Request,
    context: Context,
) -> Output {
    serve(request, context)
}
