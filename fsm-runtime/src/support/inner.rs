//! How a machine is driven by an outer one, or through [`Run`](crate::Run).

use core::time::Duration;

/// One call on a machine, as data. Every machine serves these with one function that takes its
/// context as a tuple, so the caller need not know the machine's own signatures.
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
    Update(&'m mut M, Duration),
    /// A piece of the outer machine's `update`.
    Piece(&'m mut M, Duration),
    /// `stop_mut`.
    Stop(&'m mut M),
    /// Runs one kind of hook of every active state, and leaves the states where they are.
    Notify(&'m mut M, Notice),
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

/// An outer machine's event on its way to an inner machine, and back if that ignores it.
pub struct Parcel<Outer, Inner> {
    /// The event, if the inner machine takes none.
    withheld: Option<Outer>,
    /// The event as the inner machine takes it.
    pub event: Option<Inner>,
}

/// The events of an inner machine that can stand in an outer machine with these events. `How` only
/// keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this inner machine takes `{Self}`, but the outer machine's events are `{Outer}`",
    note = "give both the same type with `events = Type;`, or put `#[fsm(own_events)]` on this member and call its `handle` from rows"
)]
pub trait InnerEvents<Outer, How>: Sized {
    /// Wraps an outer event.
    fn wrap(event: Outer) -> Parcel<Outer, Self>;

    /// The event, unless the inner machine took it.
    fn unwrap(parcel: Parcel<Outer, Self>) -> Option<Outer>;
}

#[diagnostic::do_not_recommend]
impl<Event> InnerEvents<Event, ()> for Event {
    #[inline(always)]
    fn wrap(event: Event) -> Parcel<Event, Event> {
        Parcel { withheld: None, event: Some(event) }
    }

    #[inline(always)]
    fn unwrap(parcel: Parcel<Event, Event>) -> Option<Event> {
        parcel.event
    }
}

/// The event enum of a machine that has no events.
pub trait NoEvents {}

#[diagnostic::do_not_recommend]
impl<Outer, Inner: NoEvents> InnerEvents<Outer, ((),)> for Inner {
    #[inline(always)]
    fn wrap(event: Outer) -> Parcel<Outer, Inner> {
        Parcel { withheld: Some(event), event: None }
    }

    #[inline(always)]
    fn unwrap(parcel: Parcel<Outer, Inner>) -> Option<Outer> {
        parcel.withheld
    }
}

/// Whether every piece of time that an outer machine passes on is whole ticks of the inner one.
pub const fn ticks_fit(outer: Option<Duration>, inner: Option<Duration>) -> bool {
    match (outer, inner) {
        (_, None) => true,
        (Some(outer), Some(inner)) => outer.as_nanos().is_multiple_of(inner.as_nanos()),
        (None, Some(inner)) => inner.as_nanos() == 1,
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
