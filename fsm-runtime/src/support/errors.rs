//! The errors of a machine that can fail.

use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::Deref;

use super::{Empty, Queue, Ring};

/// Where a step puts an error first.
pub trait Errors<Error>: Empty {
    /// Keeps an error for the `error` rows, or gives it back.
    fn catch(&mut self, error: Error) -> Result<(), Error>;

    /// Takes the oldest error that is kept.
    fn next(&mut self) -> Option<Error>;
}

/// A machine without `error` rows keeps none.
impl<Error> Errors<Error> for () {
    #[inline(always)]
    fn catch(&mut self, error: Error) -> Result<(), Error> {
        Err(error)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Error> {
        None
    }
}

/// Up to `N` errors of one transition. Any more are returned from the call.
pub struct Caught<Error, const N: usize> {
    waiting: Ring<Error, N>,
    /// An `error` row is running. Its own errors are returned, so that it cannot set itself off.
    pub is_recovering: bool,
}

impl<Error, const N: usize> Caught<Error, N> {
    /// Whether no error waits.
    pub fn is_empty(&self) -> bool {
        self.waiting.waiting() == 0
    }
}

impl<Error, const N: usize> Empty for Caught<Error, N> {
    const EMPTY: Self = Self { waiting: Ring::EMPTY, is_recovering: false };
}

impl<Error, const N: usize> Errors<Error> for Caught<Error, N> {
    fn catch(&mut self, error: Error) -> Result<(), Error> {
        if self.is_recovering || !self.waiting.has_room() {
            return Err(error);
        }
        self.waiting.push(error);
        Ok(())
    }

    #[inline]
    fn next(&mut self) -> Option<Error> {
        self.waiting.pop()
    }
}

/// Finds the error type behind an alias such as `io::Result<()>`.
#[diagnostic::on_unimplemented(message = "a machine's return type must be `Result<(), E>`")]
pub trait Fallible {
    /// The `E` of `Result<(), E>`.
    type Error;
}

impl<E> Fallible for Result<(), E> {
    type Error = E;
}

/// What a block of a fallible machine may end in.
#[diagnostic::on_unimplemented(
    message = "this block ends in `{Self}`, not in `()` or `Result<(), {E}>`",
    label = "end its last line with `;`, or with `?;` if that gives a `Result`"
)]
pub trait Tail<E> {
    /// The block's result, with `Ok(())` implied.
    fn into_result(self) -> Result<(), E>;
}

impl<E> Tail<E> for () {
    #[inline(always)]
    fn into_result(self) -> Result<(), E> {
        Ok(())
    }
}

impl<E> Tail<E> for Result<(), E> {
    #[inline(always)]
    fn into_result(self) -> Self {
        self
    }
}

/// A block that always returns early has the type `!`, which stable Rust names only this way.
impl<E> Tail<E> for <fn() -> ! as Function>::Output {
    fn into_result(self) -> Result<(), E> {
        self
    }
}

/// Names the return type of a function pointer.
pub trait Function {
    /// That type.
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

/// Converts the error of an inner machine to the outer one's.
///
/// Few error types are `From<Infallible>`. A type's own method is chosen before one behind `Deref`,
/// so an inner machine that cannot fail needs no conversion.
pub struct InnerError<Error>(RealError<Error>);

/// [`InnerError`] for a machine that can fail.
pub struct RealError<Error>(PhantomData<Error>);

impl<Error> InnerError<Error> {
    /// The converter for this error's type.
    #[inline(always)]
    pub fn of(_: &Error) -> Self {
        Self(RealError(PhantomData))
    }
}

impl InnerError<Infallible> {
    /// Never runs.
    #[inline(always)]
    pub fn convert<Outer>(&self, error: Infallible) -> Outer {
        match error {}
    }
}

impl<Error> Deref for InnerError<Error> {
    type Target = RealError<Error>;

    fn deref(&self) -> &RealError<Error> {
        &self.0
    }
}

impl<Error> RealError<Error> {
    /// The outer machine's error.
    pub fn convert<Outer: FromInner<Error>>(&self, error: Error) -> Outer {
        Outer::from_inner(error)
    }
}

/// `From`, with a message that speaks of machines.
#[diagnostic::on_unimplemented(
    message = "this inner machine can fail with `{Error}`, which the outer machine cannot return",
    note = "declare the outer machine with `-> Result<(), E>`, where `E: From<{Error}>`"
)]
pub trait FromInner<Error> {
    /// The converted error.
    fn from_inner(error: Error) -> Self;
}

#[diagnostic::do_not_recommend]
impl<Error, Outer: From<Error>> FromInner<Error> for Outer {
    fn from_inner(error: Error) -> Self {
        error.into()
    }
}
