//! Running a machine without knowing its type.

use core::time::Duration;

use crate::__private::{Request, present};
use crate::{Machine, Outcome};

/// The calls that run a machine's code, for a driver or a test harness that serves any machine.
///
/// `fsm!` implements this for every machine that is not async. `Context` is the machine's one
/// parameter, or a tuple of its parameters. A machine that has none runs with any context, and one
/// that has no events ignores those of any type.
///
/// ```
/// use std::time::Duration;
/// use fsm_runtime::{Run, fsm};
///
/// /// How long a machine takes to finish, to the second.
/// fn time_to_finish<M>(log: &mut String) -> Result<u32, std::convert::Infallible>
/// where
///     M: for<'a> Run<&'a mut String, (), Error = std::convert::Infallible>,
/// {
///     let mut machine = M::start(log)?;
///     let mut seconds = 0;
///     while !machine.is_finished() {
///         machine.update(Duration::from_secs(1), log)?;
///         seconds += 1;
///     }
///     Ok(seconds)
/// }
///
/// fsm! {
///     machine Fuse(log: &mut String) {
///         states { Lit, final Burnt { enter { log.push_str("bang"); } } }
///         transitions { Lit + after(3s) => Burnt; }
///     }
/// }
///
/// let mut log = String::new();
/// assert_eq!(time_to_finish::<Fuse>(&mut log), Ok(3));
/// assert_eq!(log, "bang");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not run with the context `{Context}` and the events `{Event}`",
    note = "the context is the machine's one parameter, or a tuple of them; an async machine is not `Run`"
)]
pub trait Run<Context, Event, Dt: Time = Duration>: Machine + Sized {
    /// The `E` of a machine that returns `Result<(), E>`, and otherwise `Infallible`.
    type Error;

    /// Enters the initial states, and settles. This does not compile for a machine whose `start`
    /// takes values for its fields.
    ///
    /// # Errors
    ///
    /// The first error of a guard, a hook or an action.
    #[inline]
    fn start(context: Context) -> Result<Self, Self::Error> {
        const {
            assert!(
                Self::__STARTS_ALONE,
                "this machine has a field without a default, so only its own `start` can make it"
            );
        }
        let mut machine = None;
        Self::__serve(Request::Start(&mut machine), context)?;
        Ok(present(machine))
    }

    /// Gives the machine one event, and says what became of it.
    ///
    /// # Errors
    ///
    /// The first error of a guard, a hook or an action.
    #[inline]
    fn handle(&mut self, event: Event, context: Context) -> Result<Outcome, Self::Error> {
        Self::__serve(Request::Handle(self, event), context)
    }

    /// Lets `dt` pass.
    ///
    /// # Errors
    ///
    /// The first error of a guard, a hook or an action.
    #[inline]
    fn update(&mut self, dt: Dt, context: Context) -> Result<Outcome, Self::Error> {
        let dt = dt.to_duration(Self::TICK);
        Self::__serve(
            Request::Update { machine: self, dt, span: crate::__private::Span::Frame },
            context,
        )
    }

    /// Runs the `exit` hooks, and drops the machine.
    ///
    /// # Errors
    ///
    /// The first error of a hook.
    #[inline]
    fn stop(mut self, context: Context) -> Result<(), Self::Error> {
        Run::stop_mut(&mut self, context)
    }

    /// Runs the `exit` hooks. Afterwards the machine is in no state, and ignores events and time.
    ///
    /// # Errors
    ///
    /// The first error of a hook.
    #[inline]
    fn stop_mut(&mut self, context: Context) -> Result<(), Self::Error> {
        Self::__serve(Request::Stop(self), context).map(drop)
    }

    #[doc(hidden)]
    fn __serve(request: Request<'_, Self, Event>, context: Context)
    -> Result<Outcome, Self::Error>;
}

/// What a machine's `update` takes: a `Duration`, or a `u32` of ticks with `#[fsm(tick = …)]`.
pub trait Time {
    /// The time, for a machine with this [`TICK`](Machine::TICK).
    fn to_duration(self, tick: Option<Duration>) -> Duration;
}

impl Time for Duration {
    #[inline(always)]
    fn to_duration(self, _: Option<Duration>) -> Duration {
        self
    }
}

impl Time for u32 {
    #[inline]
    fn to_duration(self, tick: Option<Duration>) -> Duration {
        tick.unwrap_or_default().saturating_mul(self)
    }
}
